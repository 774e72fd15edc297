#include "io/gis/locator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/progress.hpp"
#include "brushfire/cancellation.hpp"
#include "brushfire/state.hpp"
#include "io/gis/ground_metric.hpp"
#include "io/readers.hpp"
#include "io/text/row.hpp"

namespace brushfire::detail {

Locator::Locator(const Grid& grid, const SiteOptions& options, const std::string& crs,
                 FeatureLocation input)
    : grid_(grid), options_(options), location_(std::move(input)) {
  if (!grid.georeference())
    throw_feature_error(ErrorCode::invalid_value,
                        "{}{}the map has no coordinates; pass rows and columns");
  if (options.snap && !(*options.snap >= 0))
    throw_error(ErrorCode::invalid_value, "{} must not be negative, not {}", Argument("snap"),
                *options.snap);
  const std::string& grid_crs = grid.georeference()->crs;
  if (crs.empty() || are_same_crs(to_wkt(crs), grid_crs)) return;
  if (grid_crs.empty())
    throw_feature_error(
        ErrorCode::invalid_value,
        "{}{}the map has no coordinate system; pass the points as x and y in its own coordinates");
  transformation_ = gdal_.emplace(location_.file).create_transformation(crs, grid_crs);
}

std::pair<MessagePart, std::string> Locator::get_feature_name() const {
  const auto& [file, line, argument, index] = location_;
  if (argument.empty()) return {"", index ? std::format("feature {}: ", *index) : ""};
  return {Argument(argument), index ? std::format("[{}]: ", *index) : ": "};
}

void Locator::begin_feature(std::size_t line, std::optional<std::size_t> index,
                            std::optional<std::string> id) {
  poll_cancellation();
  location_.line = line;
  location_.index = index;
  ++feature_count_;
  if (id && id->empty())
    throw_feature_error(ErrorCode::malformed_file, "{}{}the id is empty; to ignore ids, pass {}",
                        Option{"id", "none"});
  if (id) ids_.push_back(std::move(*id));
}

bool Locator::is_inside(const std::array<double, 2>& position) const {
  return position[0] >= 0 && position[0] <= static_cast<double>(grid_.shape()[0]) &&
         position[1] >= 0 && position[1] <= static_cast<double>(grid_.shape()[1]) &&
         get_element_count(grid_.shape()) > 0;
}

// Returns the fractional cell of `point`, at the equivalent longitude that is closest to the map.
std::array<double, 2> Locator::find_position(XY point) {
  if (transformation_) point = gdal_->reproject(*transformation_, point);
  const Georeference& map = *grid_.georeference();
  if (const auto position = map.get_fractional_cell(point); is_inside(position)) return position;
  if (!longitude_period_) longitude_period_ = describe_crs(map.crs).get_longitude_period();
  const double period = *longitude_period_;
  const Cell last = {grid_.shape()[0] - 1, grid_.shape()[1] - 1};
  const double center = (map.get_cell_center({0, 0}).x + map.get_cell_center(last).x) / 2;
  // A larger value is a coordinate of another system.
  if (std::abs(point.x) <= period && period > 0)
    point.x -= period * std::round((point.x - center) / period);
  return map.get_fractional_cell(point);
}

void Locator::throw_outside_error(const std::string& coordinates) const {
  const auto format_corner = [&](std::int64_t row, std::int64_t column) {
    const auto& t = grid_.georeference()->transform;
    const XY center = grid_.georeference()->get_cell_center({row, column});
    // The addition removes the rounding error of a coordinate that is 0.
    const auto round = [](double value) { return std::round(value * 1e9) / 1e9 + 0.0; };
    return std::format("({:.12g}, {:.12g})", round(center.x - (t[1] + t[2]) / 2),
                       round(center.y - (t[4] + t[5]) / 2));
  };
  throw_feature_error(ErrorCode::out_of_bounds,
                      "{}{}the point {} is outside the map, which extends from {} to {}; check "
                      "that x is first and that the coordinate systems match{}{}",
                      coordinates, format_corner(0, 0),
                      format_corner(grid_.shape()[0], grid_.shape()[1]),
                      location_.file.empty() ? "" : ", or omit such points with ",
                      location_.file.empty() ? MessagePart("") : Option{"on_wall", "skip"});
}

void Locator::add_point(XY point) {
  const std::array<double, 2> position = find_position(point);
  const bool skips = options_.on_wall == OnWall::skip;
  if (is_inside(position)) {
    const Cell cell = {std::min(static_cast<std::int64_t>(position[0]), grid_.shape()[0] - 1),
                       std::min(static_cast<std::int64_t>(position[1]), grid_.shape()[1] - 1)};
    if (grid_.passable(cell) || (!options_.snap && skips)) return add_cell(cell);
  }
  const std::string coordinates = std::format("({}, {})", point.x, point.y);
  const std::string_view problem = is_inside(position) ? "on a wall" : "outside the map";
  const ErrorCode code = is_inside(position) ? ErrorCode::on_wall : ErrorCode::out_of_bounds;
  if (const auto nearest = options_.snap ? find_nearest_passable(position) : std::nullopt) {
    const auto& [cell, distance] = *nearest;
    const XY center = grid_.georeference()->get_cell_center(cell);
    warnings_.push_back(MessageFormatter().format_message(
        describe_feature(code, "{}{}the point {} is {}; moved by {} to ({}, {})", coordinates,
                         problem, std::round(distance * 1000) / 1000, center.x, center.y)));
    return add_cell(cell);
  }
  if (skips) return;
  if (options_.snap)
    throw_feature_error(code,
                        "{}{}the point {} is {}, with no open cell within {} that is not isolated",
                        coordinates, problem, *options_.snap);
  if (is_inside(position))
    throw_feature_error(code, "{}{}the point {} is on a wall; {} moves such points", coordinates,
                        Option{"snap", "DISTANCE"});
  throw_outside_error(coordinates);
}

// Unless corners are cut, a diagonal move or a knight's move implies a passable adjacent cell.
bool Locator::is_isolated(const Cell& cell) {
  const auto is_open = [&](const Cell& offset) {
    return grid_.passable({cell[0] + offset[0], cell[1] + offset[1]});
  };
  if (std::ranges::any_of(std::array<Cell, 4>{{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}}, is_open))
    return false;
  if (std::ranges::none_of(grid_.moves(), is_open, &Move::offset)) return true;
  if (!cuts_corners_) cuts_corners_ = export_state(grid_).options.corners == Corners::cut;
  return !*cuts_corners_;
}

// Scans rows and columns outward from `position`, until their distance exceeds the best one.
std::optional<std::pair<Cell, double>> Locator::find_nearest_passable(
    const std::array<double, 2>& position) {
  if (!std::isfinite(position[0] + position[1]) || get_element_count(grid_.shape()) == 0)
    return std::nullopt;
  const auto clamp_to_grid = [&](std::size_t axis) {
    return static_cast<std::int64_t>(
        std::clamp(position[axis], 0.0, static_cast<double>(grid_.shape()[axis] - 1)));
  };
  const auto cell_size = grid_.get_cell_size(clamp_to_grid(0));
  std::optional<std::pair<Cell, double>> best;
  const auto scan_outward = [&](std::size_t axis, double lateral_distance, const auto& visit) {
    for (const std::int64_t direction : {-1, 1}) {
      for (std::int64_t index = clamp_to_grid(axis) + std::max<std::int64_t>(direction, 0);
           index >= 0 && index < grid_.shape()[axis]; index += direction) {
        const double distance =
            std::hypot(lateral_distance,
                       (static_cast<double>(index) + 0.5 - position[axis]) * cell_size[axis + 1]);
        if (best ? distance >= best->second : distance > *options_.snap) break;
        visit(index, distance);
        progress_.poll(1);
      }
    }
  };
  scan_outward(0, 0, [&](std::int64_t row, double lateral_distance) {
    scan_outward(1, lateral_distance, [&](std::int64_t column, double distance) {
      if (grid_.passable({row, column}) && !is_isolated({row, column}))
        best = {{row, column}, distance};
    });
  });
  return best;
}

void Locator::add_cell(const Cell& cell) {
  progress_.poll(1);
  cells_.insert(cells_.end(), cell.begin(), cell.end());
  feature_indices_.push_back(static_cast<std::int64_t>(feature_count_) - 1);
}

Sites Locator::build_sites(bool are_points, bool are_ids_distinct) {
  const std::size_t count = feature_indices_.size();
  // The indices are in ascending order.
  std::size_t located_count = 0;
  for (std::size_t i = 0; i < count; ++i)
    located_count += i == 0 || feature_indices_[i] != feature_indices_[i - 1] ? 1 : 0;
  location_.line = 0;
  location_.index = std::nullopt;
  if (count == 0 && !location_.file.empty())
    throw_feature_error(ErrorCode::malformed_file, "{}{}the file lists no {}",
                        feature_count_ == 0 ? "points or shapes" : "feature on the map");
  if (located_count < feature_count_)
    warnings_.push_back(MessageFormatter().format_message(describe_feature(
        ErrorCode::out_of_bounds, "{}{}omitted {} of {} features, which are not on the map{}",
        feature_count_ - located_count, feature_count_,
        ids_.empty() ? "; the labels are the positions in the input, from 1" : "")));
  Sites sites = {.cells = make_owned_array(std::move(cells_), {count, 2}),
                 .notes = std::move(warnings_),
                 .are_points = are_points && count == located_count};
  if (ids_.empty() && sites.are_points && count == feature_count_) return sites;
  const std::vector<std::int64_t> labels =
      assign_labels(ids_, are_ids_distinct, options_, sites.names);
  for (std::int64_t& label : feature_indices_) label = ids_.empty() ? label + 1 : labels[label];
  sites.labels = make_owned_array(std::move(feature_indices_), {count});
  return sites;
}

std::vector<std::int64_t> assign_labels(const std::vector<std::string>& ids, bool are_distinct,
                                        const SiteOptions& options,
                                        std::vector<std::string>& names) {
  std::vector<std::int64_t> labels;
  std::set<std::int64_t> numbers;
  ProgressReporter progress;
  for (const std::string& id : ids) {
    progress.poll(id.size());
    const std::optional<std::int64_t> number = parse_integer_id(id);
    if (!number || (*number == 0 && !options.keeps_zero_id) ||
        (are_distinct && !numbers.insert(*number).second))
      break;
    labels.push_back(*number);
  }
  if (labels.size() == ids.size()) return labels;

  labels.clear();
  std::map<std::string, std::int64_t> label_by_name;
  std::map<std::string_view, std::size_t> occurrence_counts;
  for (const std::string& id : ids) {
    progress.poll(id.size());
    std::string name = id;
    while (are_distinct && label_by_name.contains(name))
      name = std::format("{} ({})", id, ++occurrence_counts[id] + 1);
    const auto [entry, is_new] = label_by_name.try_emplace(name, label_by_name.size() + 1);
    if (is_new) names.push_back(name);
    labels.push_back(entry->second);
  }
  return labels;
}

}  // namespace brushfire::detail
