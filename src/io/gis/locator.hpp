// Collects the cells and ids of point, line and polygon features.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/progress.hpp"
#include "brushfire/sites.hpp"
#include "io/file_io.hpp"
#include "io/gis/gdal.hpp"

namespace brushfire::detail {

/// Identifies an input, or one feature of it, in messages.
struct FeatureLocation {
  std::string file{};
  std::size_t line = 0;
  std::string argument{};              ///< Set if the features are not from a file.
  std::optional<std::size_t> index{};  ///< From 0 in an argument, and from 1 in a vector file.
};

class Locator {
 public:
  /// `crs` is the coordinate system of the features; empty means that of `grid`.
  Locator(const Grid& grid, const SiteOptions& options, const std::string& crs,
          FeatureLocation input);

  const Grid& get_grid() const { return grid_; }
  /// Returns the transformation to the coordinates of the grid, or null if none is required.
  const Gdal::Handle* get_transformation() const {
    return transformation_ ? &*transformation_ : nullptr;
  }

  /// Starts a feature, to which the following points and cells belong.
  void begin_feature(std::size_t line, std::optional<std::size_t> index,
                     std::optional<std::string> id);
  void add_point(XY point);
  void add_cell(const Cell& cell);
  /// With `are_ids_distinct`, features with equal ids get different labels.
  Sites build_sites(bool are_points, bool are_ids_distinct);

  /// Throws an error about the current feature. The first two fields of `format` receive its name.
  template <class... Values>
  [[noreturn]] void throw_feature_error(ErrorCode code,
                                        MessageFormat<MessagePart, std::string, Values...> format,
                                        const Values&... values) const {
    throw_error(describe_feature(code, format, values...));
  }

 private:
  template <class... Values>
  ErrorInfo describe_feature(ErrorCode code,
                             MessageFormat<MessagePart, std::string, Values...> format,
                             const Values&... values) const {
    const auto [name, suffix] = get_feature_name();
    ErrorInfo info = make_error_info(code, format, name, suffix, values...);
    info.file = location_.file;
    info.line = location_.line;
    return info;
  }
  std::pair<MessagePart, std::string> get_feature_name() const;
  bool is_inside(const std::array<double, 2>& position) const;
  std::array<double, 2> find_position(XY point);
  [[noreturn]] void throw_outside_error(const std::string& coordinates) const;
  bool is_isolated(const Cell& cell);
  std::optional<std::pair<Cell, double>> find_nearest_passable(
      const std::array<double, 2>& position);

  const Grid& grid_;
  const SiteOptions& options_;
  FeatureLocation location_;
  std::optional<Gdal> gdal_;
  std::optional<Gdal::Handle> transformation_;
  /// These are computed on first use.
  std::optional<double> longitude_period_;
  std::optional<bool> cuts_corners_;
  std::size_t feature_count_ = 0;
  std::vector<std::string> ids_;
  std::vector<std::int64_t> cells_;
  std::vector<std::int64_t> feature_indices_;  ///< One per cell.
  std::vector<std::string> warnings_;
  ProgressReporter progress_;
};

/// Returns a label per id. If it fills `names`, label k denotes names[k - 1]. With `are_distinct`,
/// equal ids get different labels, and their names are numbered.
std::vector<std::int64_t> assign_labels(const std::vector<std::string>& ids, bool are_distinct,
                                        const SiteOptions& options,
                                        std::vector<std::string>& names);

/// Throws if `options` has a member that applies only to map coordinates.
void reject_point_options(const std::string& file_name, const SiteOptions& options);
/// `id` replaces `options.id`.
Sites read_cell_table(const InputFile& file, const SiteOptions& options, const std::string& id);
Sites read_point_table(const InputFile& file, const Grid& grid, const SiteOptions& options);
Sites read_features(const std::filesystem::path& path, const Grid& grid,
                    const SiteOptions& options);

}  // namespace brushfire::detail
