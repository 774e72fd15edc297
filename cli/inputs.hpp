// Converts command-line arguments to the library's types, and reads the files that they name.
#pragma once

#include <brushfire/files.hpp>
#include <brushfire/search.hpp>
#include <brushfire/sites.hpp>
#include <cctype>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "arguments.hpp"
#include "errors.hpp"

namespace cli {

/// Returns parse(text in lower case), or nothing if the option was not specified.
template <class Value>
std::optional<Value> parse_keyword(const OptionalText& text, Value (*parse)(std::string_view)) {
  if (!text) return std::nullopt;
  std::string keyword = *text;
  for (char& letter : keyword)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return validate_option([&] { return parse(keyword); });
}

bf::Number parse_number_option(std::string_view option, std::string_view text);
bf::OnWall parse_on_wall_option(const Arguments& arguments);

/// The space that MAP contains. It interprets the arguments whose meaning depends on that space.
class InputSpace {
 public:
  explicit InputSpace(const Arguments& arguments);

  const bf::Space& get_space() const;
  bool is_graph() const { return std::holds_alternative<bf::Graph>(contents_); }
  const bf::Graph& get_graph() const { return std::get<bf::Graph>(contents_); }
  /// Throws a UsageError that names `purpose` if MAP is a graph.
  const bf::Grid& get_grid(std::string_view purpose) const;
  const bf::Marks& get_marks() const;
  const bf::SiteOptions& get_site_options() const { return site_options_; }

  /// Converts between a cell or node and its text: ROW,COLUMN, or a node id.
  bf::Cell parse_location(std::string_view option, std::string_view text) const;
  std::string format_location(const bf::Cell& location) const;

  /// Reads the sites in `path`, without the point input options that do not apply to that file.
  /// Throws if an option applies to none of the command's inputs.
  bf::Sites read_sites(const std::string& path, std::string_view option) const;

  /// Return an empty Array if `path` is empty.
  bf::Array read_values(const OptionalText& path) const;
  bf::Array read_labels(const OptionalText& path) const;
  bf::Array read_times(const OptionalText& path) const;

 private:
  std::variant<bf::Map, bf::Graph> contents_;
  bf::SiteOptions site_options_;
  /// For each member of SiteOptions, the number of inputs that have not rejected it.
  mutable std::map<std::string, std::ptrdiff_t, std::less<>> candidate_counts_;
};

/// The cells or nodes of an option such as --from, or of its variant --from-xy or --from-file.
class LocationSet {
 public:
  LocationSet(std::string_view option, const LocationArguments& arguments, const InputSpace& input);

  bool is_empty() const { return cells_.empty() && !sites_.cells.view; }
  /// Uses `cells` if the set is empty.
  void set_default(const std::vector<bf::Cell>& cells);
  bf::Sources get_sources() const;
  const bf::Sites& get_sites() const { return sites_; }

 private:
  std::vector<bf::Cell> cells_;
  bf::Sites sites_;
};

/// Runs the search of the subcommands distance and trace.
bf::AnyField search_map(const Arguments& arguments, const InputSpace& input, LocationSet& sources,
                        const bf::Progress& progress);

}  // namespace cli
