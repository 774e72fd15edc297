#include "render/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "render/rasterizer.hpp"

namespace brushfire {
namespace detail {
namespace {

template <class Result>
Result read_element(const View& array, std::size_t index) {
  return dispatch_dtype(array.dtype, [&]<class T>(T) {
    return static_cast<Result>(static_cast<const T*>(array.data)[index]);
  });
}

}  // namespace

std::int64_t read_source_id(const View& ids, std::size_t index) {
  return read_element<std::int64_t>(ids, index);
}

// Fibonacci hashing: the hues of consecutive ids differ by the golden angle.
Colour get_region_color(std::int64_t source_id) {
  const double hue =
      static_cast<double>(static_cast<std::uint64_t>(source_id) * 0x9E3779B97F4A7C15) * 0x1p-64;
  const auto compute_channel = [&](double phase) {
    return static_cast<std::uint8_t>(165 + 80 * std::cos(2 * std::numbers::pi * (hue - phase)));
  };
  return {compute_channel(0.58), compute_channel(0.91), compute_channel(0.25)};
}

std::size_t get_path_cell_index(const Shape& shape, const Cell& cell) {
  if (!contains(shape, cell))
    throw_error(ErrorCode::out_of_bounds, "{}: {} is outside the grid of shape {}",
                Argument("path"), cell, shape);
  return ravel_index(shape, cell);
}

Palette::Palette(const AnyField& field, Layer layer)
    : field_(field),
      cell_states_(field),
      distances_(field.distance_view()),
      value_range_(value_range(field)) {
  if (layer == Layer::nearest) nearest_ids_ = field.nearest_view();
}

Colour Palette::get_cell_color(std::size_t index) const {
  if (!cell_states_.is_reached(index))
    return cell_states_.is_wall(index) ? kWallColor : kUnreachedColor;
  const auto [min_value, max_value] = value_range_;
  const double fraction = std::clamp((read_element<double>(distances_, index) - min_value) /
                                         (max_value > min_value ? max_value - min_value : 1),
                                     0.0, 1.0);
  if (!nearest_ids_) return scale_colour(fraction);
  return blend_colors(get_region_color(read_source_id(nearest_ids_, index)), kWallColor,
                      0.5 * fraction);
}

void Palette::for_each_marker(std::span<const Cell> path,
                              const std::function<void(std::size_t, Colour)>& visit) const {
  for (const Cell& cell : path) visit(get_path_cell_index(field_.shape(), cell), kPathColor);
  // Markers on more than 1% of the cells would cover the regions of the sources.
  const std::span sources = field_.get_source_indices();
  if (sources.size() > 16 && sources.size() > get_element_count(field_.shape()) / 100) return;
  for (const std::size_t index : sources) visit(index, kSourceColor);
}

}  // namespace detail

Colour scale_colour(double fraction) {
  constexpr std::array<Colour, 6> kStops = {{{62, 40, 130},
                                             {48, 96, 168},
                                             {32, 146, 160},
                                             {70, 186, 118},
                                             {164, 214, 72},
                                             {250, 232, 70}}};
  const double position = std::clamp(fraction, 0.0, 1.0) * (kStops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(position), kStops.size() - 2);
  return detail::blend_colors(kStops[stop], kStops[stop + 1], position - static_cast<double>(stop));
}

std::pair<double, double> value_range(const AnyField& field) {
  const View values = field.distance_view();
  return detail::dispatch_dtype(values.dtype, [&]<class T>(T) {
    T min_value = kUnreached<T>;
    T max_value = std::numeric_limits<T>::lowest();
    detail::for_each_block(
        0, get_element_count(values.shape), [&](std::size_t first, std::size_t count) {
          for (const T value : std::span(static_cast<const T*>(values.data) + first, count)) {
            if (value == kUnreached<T> || value < std::numeric_limits<T>::lowest()) continue;
            min_value = std::min(min_value, value);
            max_value = std::max(max_value, value);
          }
        });
    return min_value <= max_value ? std::pair<double, double>(min_value, max_value)
                                  : std::pair(0.0, 0.0);
  });
}

}  // namespace brushfire
