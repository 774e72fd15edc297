// Renders fields as RGB images and as terminal output.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "brushfire/files.hpp"

namespace brushfire {

struct Colour {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;

  friend bool operator==(const Colour&, const Colour&) = default;
};

struct Picture {
  std::int64_t height = 0;
  std::int64_t width = 0;
  std::vector<Colour> pixels{};  ///< Row-major.
};

struct PictureOptions {
  /// Layer::nearest selects one hue per source; the other layers are colored by distance.
  Layer layer = Layer::distance;
  std::span<const Cell> path{};
  /// In pixels. draw() downsamples a larger grid by an integer factor.
  std::int64_t longest_side = INT64_MAX;
  /// The plane of a 3D grid to render; by default the plane of the first source.
  std::optional<std::int64_t> plane{};
};

/// Renders one pixel per cell. Walls are black, unreached cells gray, sources white, the path red.
Picture draw(const AnyField& field, const PictureOptions& options = {});

/// Renders `field` at up to 1,600 pixels per side, with a legend. The legend shows label k as the
/// UTF-8 text names[k - 1], or as k if that text is right-to-left or not covered by DejaVu Sans.
Picture draw_figure(const AnyField& field, const PictureOptions& options = {},
                    std::span<const std::string> names = {});
/// Returns the contents of a PNG file.
std::string to_png(const Picture& picture);

/// Returns the color of the distance at `fraction` (0 to 1) of value_range(). The lightness
/// increases with `fraction`.
Colour scale_colour(double fraction);
/// Returns the minimum and maximum finite values of `field`, or zeros if it has none.
std::pair<double, double> value_range(const AnyField& field);

/// Returns `picture` as ANSI-colored half blocks, with two pixels per character.
std::string to_ansi(const Picture& picture);
/// Returns to_text(field, options.layer) for a terminal: the cells of a grid have background
/// colors, and the node names of a graph have their control characters escaped.
std::string to_ansi(const AnyField& field, const PictureOptions& options = {});

/// Replaces each byte of a control character (C0, DEL or C1) or of malformed UTF-8 with `\xNN`.
std::string escape_control_characters(std::string_view text);

}  // namespace brushfire
