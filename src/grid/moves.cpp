#include "brushfire/moves.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/error.hpp"
#include "base/extent.hpp"
#include "grid/stencil.hpp"

namespace brushfire {

using detail::Point;
using detail::throw_error;

namespace {
[[noreturn]] void throw_invalid_moves(std::string_view text) {
  throw_error(ErrorCode::invalid_value,
              "{} must be 4, 8 or 16 (2D), 6, 18 or 26 (3D), 'hex', 'hex-odd-r', 'hex-even-r', "
              "'hex-odd-q', 'hex-even-q' or a list, not {}",
              Argument("moves"), text);
}
}  // namespace

Moves parse_moves(std::string_view text) {
  constexpr std::array kLayouts = {"hex", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"};
  const auto* layout = std::ranges::find(kLayouts, text);
  if (layout != kLayouts.end()) return Moves::hex(static_cast<Hex>(layout - kLayouts.begin()));
  const auto count = detail::parse<int>(text);
  if (!count) throw_invalid_moves(text);
  return Moves::numbered(*count);
}

Moves Moves::hex(Hex layout) {
  Moves moves;
  moves.hex_ = layout;
  return moves;
}

Moves Moves::numbered(int count) {
  constexpr std::array kCounts = {4, 8, 16, 6, 18, 26};
  if (std::ranges::find(kCounts, count) == kCounts.end())
    throw_invalid_moves(std::to_string(count));
  Moves moves;
  moves.number_ = count;
  return moves;
}

Moves Moves::box(int radius, Number weight, int ndim) {
  if (ndim != 2 && ndim != 3)
    throw_error(ErrorCode::invalid_value, "{} must be 2 or 3, not {}", Argument("ndim"), ndim);
  const int max_radius = ndim == 2 ? 31 : 7;
  if (radius < 1 || radius > max_radius)
    throw_error(ErrorCode::invalid_value, "{} must be 1 to {}, not {}", Argument("radius"),
                max_radius, radius);
  std::vector<Move> listed;
  detail::for_each_offset(radius, ndim, [&](const Point& offset) {
    listed.push_back({to_cell(offset, ndim), weight});
  });
  return listed;
}

Moves Moves::cross(Number weight, int ndim) {
  Moves moves = box(1, weight, ndim);
  std::erase_if(moves.listed_, [](const Move& move) {
    return count_nonzero_axes(detail::to_point(move.offset)) > 1;
  });
  return moves;
}

Moves operator+(Moves first, const Moves& second) {
  if (!first.is_listed_ || !second.is_listed_)
    throw_error(ErrorCode::incompatible_arguments, "only lists of moves can be concatenated");
  first.listed_.insert(first.listed_.end(), second.listed_.begin(), second.listed_.end());
  return first;
}

}  // namespace brushfire
