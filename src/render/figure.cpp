// Renders a figure: the field scaled to a legible size, with a legend on its right.
#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "brushfire/cancellation.hpp"
#include "brushfire/picture.hpp"
#include "render/font.hpp"
#include "render/image_plane.hpp"
#include "render/palette.hpp"
#include "render/rasterizer.hpp"
#include "render/utf8.hpp"

namespace brushfire {
namespace detail {
namespace {

constexpr Colour kTextColor = {30, 30, 34};
constexpr Colour kBackgroundColor = {255, 255, 255};
constexpr std::int64_t kFigureMargin = 24;
constexpr std::int64_t kLineHeight = 26;
constexpr std::int64_t kSwatchSize = 18;
constexpr std::int64_t kColorBarHeight = 300;
constexpr double kPathWidth = 2.8;
constexpr std::size_t kMaxLegendRegionCount = 20;
constexpr std::size_t kMaxSourceDiscCount = 500;
constexpr std::size_t kMaxLegendNameLength = 28;

struct LegendEntry {
  enum class Symbol : std::uint8_t { swatch, disc, line, none };
  Symbol symbol;
  Colour color;
  std::string text;
};

// Returns about five multiples of 1, 2 or 5 times a power of ten in [min_value, max_value].
std::vector<double> compute_ticks(double min_value, double max_value) {
  const double target_step = max_value / 5 - min_value / 5;
  if (!(target_step > 1e-9 * std::abs(max_value) && target_step > 1e-300)) return {min_value};
  const double power = std::pow(10, std::floor(std::log10(target_step)));
  const double step = power * (target_step < 1.5 * power   ? 1
                               : target_step < 3.5 * power ? 2
                               : target_step < 7.5 * power ? 5
                                                           : 10);
  std::vector<double> ticks;
  const double first_multiple = std::ceil(min_value / step);
  const auto last_index = static_cast<int>(std::floor(max_value / step) - first_multiple);
  for (int index = 0; index <= last_index; ++index)
    ticks.push_back((first_multiple + index) * step);
  return ticks;
}

// Returns the truncated names[id - 1], or the id if that name is absent or cannot be rendered.
std::string format_region_name(std::int64_t id, std::span<const std::string> names) {
  if (id < 1 || id > std::ssize(names) || !can_render_text(names[id - 1]))
    return std::to_string(id);
  std::string name;
  for (const Utf8Character& character :
       decode_utf8(names[id - 1]) | std::views::take(kMaxLegendNameLength))
    name += character.bytes;
  return name;
}

std::int64_t compute_chebyshev_norm(const Point& offset) {
  return std::max({std::abs(offset.plane), std::abs(offset.row), std::abs(offset.column)});
}

class FigureRenderer {
 public:
  FigureRenderer(const AnyField& field, const PictureOptions& options,
                 std::span<const std::string> names)
      : field_(field),
        grid_(field.get_space().as_grid("an image")),
        extent_(get_grid_extent(field)),
        sources_(field.get_source_indices()),
        options_(options),
        plane_(select_plane(field, options)),
        palette_(field, options.layer) {
    if (extent_.get_cell_count() == 0)
      throw_error(ErrorCode::invalid_value, "cannot render the empty grid of shape {}",
                  grid_.shape());
    const auto row_count = static_cast<double>(extent_.get_row_count());
    const auto column_count = static_cast<double>(extent_.get_column_count());
    const auto cell_size = grid_.get_cell_size(extent_.get_row_count() / 2);
    const double aspect_ratio = std::clamp(cell_size[1] / cell_size[2], 0.1, 10.0);
    const double longest_side = std::max(row_count * aspect_ratio, column_count);
    const double zoom = longest_side <= 1000 ? std::floor(std::min(1000 / longest_side, 48.0))
                                             : std::min(1600 / longest_side, 1.0);
    pixels_per_cell_ = {zoom, zoom * aspect_ratio};
    map_width_ = std::max<std::int64_t>(std::lround(pixels_per_cell_.x * column_count), 1);
    map_height_ = std::max<std::int64_t>(std::lround(pixels_per_cell_.y * row_count), 1);
    build_legend(names);
  }

  Picture render_figure() {
    const bool has_color_bar = options_.layer != Layer::nearest;
    const std::string title = format_title();
    double legend_width = std::max(measure_text_width(title), 160.0);
    for (const LegendEntry& entry : legend_)
      legend_width = std::max(legend_width, measure_text_width(entry.text) + kLineHeight);
    const std::int64_t legend_height = kLineHeight * (std::ssize(legend_) + 1) +
                                       (has_color_bar ? kColorBarHeight + kLineHeight : 0);
    image_ = {std::max(map_height_, legend_height) + 2 * kFigureMargin,
              map_width_ + std::lround(legend_width) + 3 * kFigureMargin};
    image_.pixels.assign(image_.height * image_.width, kBackgroundColor);

    draw_map();
    if (!has_source_discs()) draw_source_cells();
    draw_path();
    if (has_source_discs()) draw_source_discs();
    std::int64_t top = kFigureMargin;
    draw_legend_text(0, top + kSwatchSize / 2, title);
    top += kLineHeight;
    if (has_color_bar) top = draw_color_bar(top + kLineHeight / 4);
    for (const LegendEntry& entry : legend_)
      draw_legend_entry(entry, std::exchange(top, top + kLineHeight));
    return std::move(image_);
  }

 private:
  using enum LegendEntry::Symbol;

  bool has_source_discs() const { return sources_.size() <= kMaxSourceDiscCount; }
  std::int64_t get_legend_left() const { return map_width_ + 2 * kFigureMargin; }

  std::string format_title() const {
    if (options_.layer == Layer::nearest) return "Nearest source";
    const std::string& unit = grid_.get_metadata().distance_unit;
    const bool is_time = unit == "s" || unit == "min" || unit == "h" || unit == "d";
    const char* quantity = field_.is_departure() ? "Last departure" : is_time ? "Time" : "Distance";
    return unit.empty() ? quantity : std::format("{} ({})", quantity, unit);
  }

  void build_legend(std::span<const std::string> names) {
    if (options_.layer == Layer::nearest) {
      const View nearest_ids = field_.nearest_view();
      std::set<std::int64_t> listed_ids;
      for (const VertexIndex source : sources_) {
        if (palette_.get_cell_states().is_reached(source) &&
            listed_ids.size() <= kMaxLegendRegionCount)
          listed_ids.insert(read_source_id(nearest_ids, source));
      }
      for (const std::int64_t id : listed_ids)
        legend_.push_back({swatch, get_region_color(id), format_region_name(id, names)});
      if (legend_.size() > kMaxLegendRegionCount) legend_.back() = {none, kTextColor, "and more"};
    }
    if (!sources_.empty())
      legend_.push_back({has_source_discs() ? disc : swatch, kSourceColor,
                         field_.is_departure() ? "Exit" : "Source"});
    if (!options_.path.empty()) legend_.push_back({line, kPathColor, "Route"});
    legend_.push_back({swatch, kWallColor, "Wall"});
    legend_.push_back({swatch, kUnreachedColor, "Unreached"});
    if (grid_.shape().ndim() == 3)
      legend_.push_back({none, kTextColor, std::format("Plane {}", plane_)});
  }

  bool has_region_borders() const {
    if (!field_.has_labels() && !has_source_discs()) return false;
    const Array source_ids = field_.get_source_ids();
    return std::ranges::any_of(std::views::iota(0UZ, sources_.size()), [&](std::size_t i) {
      return read_source_id(source_ids.view, i) != read_source_id(source_ids.view, 0);
    });
  }

  std::size_t get_cell_index(double x, double y) const {
    return extent_.to_index(
        {plane_,
         std::min(static_cast<std::int64_t>(y / pixels_per_cell_.y), extent_.get_row_count() - 1),
         std::min(static_cast<std::int64_t>(x / pixels_per_cell_.x),
                  extent_.get_column_count() - 1)});
  }

  void draw_map() {
    const View nearest_ids = has_region_borders() ? field_.nearest_view() : View{};
    const CellStates& states = palette_.get_cell_states();
    const auto is_border = [&](std::size_t index, std::size_t neighbor) {
      return index != neighbor && states.is_reached(index) && states.is_reached(neighbor) &&
             read_source_id(nearest_ids, index) != read_source_id(nearest_ids, neighbor);
    };
    for (std::int64_t row = 0; row < map_height_; ++row) {
      poll_cancellation();
      for (std::int64_t column = 0; column < map_width_; ++column) {
        const auto x = static_cast<double>(column) + 0.25;
        const auto y = static_cast<double>(row) + 0.25;
        const std::size_t index = get_cell_index(x, y);
        Colour color = palette_.get_cell_color(index);
        if (pixels_per_cell_.x < 1)
          color =
              blend_colors(color, palette_.get_cell_color(get_cell_index(x + 0.5, y + 0.5)), 0.5);
        if (nearest_ids && (is_border(index, get_cell_index(x + 1, y)) ||
                            is_border(index, get_cell_index(x, y + 1))))
          color = blend_colors(color, kBackgroundColor, 0.75);
        image_.pixels[(row + kFigureMargin) * image_.width + column + kFigureMargin] = color;
      }
    }
  }

  XY get_cell_center(const Point& point) const {
    return {kFigureMargin + (static_cast<double>(point.column) + 0.5) * pixels_per_cell_.x,
            kFigureMargin + (static_cast<double>(point.row) + 0.5) * pixels_per_cell_.y};
  }

  void draw_source_disc(XY center) {
    rasterizer_.draw_disc(center, 12, kTextColor);
    rasterizer_.draw_disc(center, 8, kSourceColor);
  }

  void draw_source_discs() {
    for (const VertexIndex source : sources_) {
      const Point point = extent_.to_point(source);
      if (point.plane == plane_) draw_source_disc(get_cell_center(point));
    }
  }

  void draw_source_cells() {
    if (sources_.size() >= extent_.get_cell_count() / 10) return;
    for (const VertexIndex source : sources_) {
      poll_cancellation();
      const Point point = extent_.to_point(source);
      if (point.plane == plane_)
        rasterizer_.draw_disc(get_cell_center(point), pixels_per_cell_.x, kSourceColor);
    }
  }

  void draw_path() {
    std::int64_t stencil_radius = 0;
    for (const Move& move : grid_.moves())
      stencil_radius = std::max(stencil_radius, compute_chebyshev_norm(to_point(move.offset)));
    const auto get_path_point = [&](std::size_t i) {
      return extent_.to_point(
          static_cast<VertexIndex>(get_path_cell_index(grid_.shape(), options_.path[i])));
    };
    for (const auto& [width, color] :
         {std::pair(5.0, kBackgroundColor), std::pair(kPathWidth, kPathColor)}) {
      for (std::size_t i = 0; i < options_.path.size(); ++i) {
        poll_cancellation();
        const Point from = get_path_point(i > 0 ? i - 1 : 0);
        const Point to = get_path_point(i);
        // A link or a wrapping edge does not cross the cells between its ends.
        const bool is_outside_stencil = compute_chebyshev_norm(to - from) > stencil_radius;
        rasterizer_.draw_line(get_cell_center(is_outside_stencil ? to : from), get_cell_center(to),
                              width, color);
      }
    }
  }

  void draw_legend_text(std::int64_t indent, std::int64_t center_row, std::string_view text) {
    rasterizer_.draw_text(
        {static_cast<double>(get_legend_left() + indent), static_cast<double>(center_row)}, text,
        kTextColor);
  }

  // Returns the top row of the next legend entry.
  std::int64_t draw_color_bar(std::int64_t top) {
    const std::int64_t left = get_legend_left();
    for (std::int64_t row = 0; row < kColorBarHeight; ++row)
      rasterizer_.fill_rectangle(
          left, top + row, kSwatchSize, 1,
          scale_colour(1 - static_cast<double>(row) / (kColorBarHeight - 1)));
    const auto [min_value, max_value] = palette_.get_value_range();
    for (const double tick : compute_ticks(min_value, max_value)) {
      const double fraction =
          max_value > min_value ? (tick - min_value) / (max_value - min_value) : 0;
      const std::int64_t row = top + std::lround((kColorBarHeight - 1) * (1 - fraction));
      rasterizer_.fill_rectangle(left + kSwatchSize, row, 5, 1, kTextColor);
      draw_legend_text(kLineHeight, row, std::format("{:.9g}", tick));
    }
    return top + kColorBarHeight + kLineHeight * 3 / 4;
  }

  void draw_legend_entry(const LegendEntry& entry, std::int64_t top) {
    const std::int64_t left = get_legend_left();
    const XY center = {static_cast<double>(left) + kSwatchSize / 2.0,
                       static_cast<double>(top) + kSwatchSize / 2.0};
    if (entry.symbol == disc) draw_source_disc(center);
    if (entry.symbol == line)
      rasterizer_.draw_line({center.x - 7, center.y}, {center.x + 7, center.y}, kPathWidth,
                            entry.color);
    if (entry.symbol == swatch) {
      rasterizer_.fill_rectangle(left, top, kSwatchSize, kSwatchSize, kTextColor);
      rasterizer_.fill_rectangle(left + 1, top + 1, kSwatchSize - 2, kSwatchSize - 2, entry.color);
    }
    draw_legend_text(entry.symbol == none ? 0 : kLineHeight, top + kSwatchSize / 2, entry.text);
  }

  const AnyField& field_;
  Grid grid_;
  Extent extent_;
  std::span<const VertexIndex> sources_;
  const PictureOptions& options_;
  std::int64_t plane_;
  Palette palette_;
  XY pixels_per_cell_{};
  std::int64_t map_width_;
  std::int64_t map_height_;
  std::vector<LegendEntry> legend_;
  Picture image_;
  Rasterizer rasterizer_{image_};
};

}  // namespace
}  // namespace detail

Picture draw_figure(const AnyField& field, const PictureOptions& options,
                    std::span<const std::string> names) {
  if (options.layer == Layer::direction)
    detail::throw_error(ErrorCode::invalid_value,
                        "an image supports the layers 'distance' and 'nearest', not 'direction'");
  return detail::FigureRenderer(field, options, names).render_figure();
}

}  // namespace brushfire
