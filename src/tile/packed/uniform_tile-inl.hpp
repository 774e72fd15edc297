// Solves a tile that has one weight, no wall and no source in closed form, without sweeps or
// transposes: a cell's value is the minimum, over the halo cells, of their value plus the weight
// times the Manhattan distance. O(kSide^2 / kLaneCount) vector operations.
#if defined(BRUSHFIRE_TILE_PACKED_UNIFORM_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_PACKED_UNIFORM_TILE_INL
#undef BRUSHFIRE_TILE_PACKED_UNIFORM_TILE_INL
#else
#define BRUSHFIRE_TILE_PACKED_UNIFORM_TILE_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>

#include "tile/packed/rules-inl.hpp"
#include "tile/packed/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::packed {

HWY_INLINE bool has_uniform_open_weights(const LaneMatrix& weights) {
  const Vector first = hn::Set(kTag, weights.lanes[0]);
  // The first pass, over every eighth row, rejects most other tiles.
  for (std::size_t first_row = 0; first_row < 8; ++first_row) {
    Vector differences = hn::Zero(kTag);
    for (std::size_t row = first_row; row < kSide; row += 8) {
      for (std::size_t i = 0; i < kSide; i += kLaneCount)
        differences =
            hn::Or(differences, hn::Xor(first, hn::Load(kTag, weights.lanes + row * kSide + i)));
    }
    if (!hn::AllTrue(kTag, hn::Eq(differences, hn::Zero(kTag)))) return false;
  }
  return weights.lanes[0] != kInfinity;
}

/// Sets the values of the tile, and the borders of the sweeper's transposed matrices. Requires
/// weight * kSide < kInfinity.
HWY_NOINLINE inline void solve_uniform_tile(TileSweeper<DistanceRule>& sweeper) {
  const Lane weight = sweeper.row_weights.lanes[0];
  // The 1D distance transform of each halo, by doubling. Infinite padding separates the halos.
  alignas(64) Lane padded[9 * kSide];
  const auto get_halo = [&](std::size_t side) { return padded + (2 * side + 1) * kSide; };
  fill_infinity(padded, std::size(padded));
  for (std::size_t side = 0; side < 4; ++side)
    std::copy_n(sweeper.tile.halos[side], kSide, get_halo(side));
  for (std::size_t shift = 1; shift < kSide; shift *= 2) {
    Vector neighbors[4][kVectorsPerRow];
    for (std::size_t side = 0; side < 4; ++side) {
      for (std::size_t i = 0; i < kVectorsPerRow; ++i) {
        const Lane* lanes = get_halo(side) + i * kLaneCount;
        neighbors[side][i] =
            hn::Min(hn::LoadU(kTag, lanes - shift), hn::LoadU(kTag, lanes + shift));
      }
    }
    for (std::size_t side = 0; side < 4; ++side) {
      for (std::size_t i = 0; i < kVectorsPerRow; ++i) {
        Lane* lanes = get_halo(side) + i * kLaneCount;
        hn::Store(hn::Min(hn::Load(kTag, lanes),
                          hn::SaturatedAdd(neighbors[side][i], hn::Set(kTag, weight * shift))),
                  kTag, lanes);
      }
    }
  }

  // Writes every `row_step`-th row of `values`, whose first row borders the side `top`.
  const auto fill_rows = [&](Side top, LaneMatrix& values, std::size_t row_step) HWY_ATTR {
    const Lane* left = get_halo(top ^ kLeft);
    const Lane* right = get_halo(top ^ kRight);
    const Vector span = hn::Set(kTag, weight * (kSide + 1));
    for (std::size_t i = 0; i < kSide; i += kLaneCount) {
      const Vector top_halo = hn::Load(kTag, get_halo(top) + i);
      const Vector bottom_halo = hn::Load(kTag, get_halo(get_opposite(top)) + i);
      const Vector from_left = hn::Mul(hn::Iota(kTag, i + 1), hn::Set(kTag, weight));
      const Vector from_right = hn::Sub(span, from_left);
      Vector from_top = hn::Set(kTag, weight);
      for (std::size_t row = 0; row < kSide; row += row_step) {
        const Vector vertical = hn::Min(hn::SaturatedAdd(top_halo, from_top),
                                        hn::SaturatedAdd(bottom_halo, hn::Sub(span, from_top)));
        const Vector horizontal = hn::Min(hn::SaturatedAdd(hn::Set(kTag, left[row]), from_left),
                                          hn::SaturatedAdd(hn::Set(kTag, right[row]), from_right));
        hn::Store(hn::Min(vertical, horizontal), kTag, values.lanes + row * kSide + i);
        from_top = hn::Add(from_top, hn::Set(kTag, weight * row_step));
      }
    }
  };
  fill_rows(kTop, sweeper.tile.values, 1);
  fill_rows(kLeft, sweeper.transposed_values, kSide - 1);
  for (const std::size_t row : {0UZ, kSide - 1})
    std::copy_n(sweeper.row_weights.lanes, kSide, sweeper.column_weights.lanes + row * kSide);
}

}  // namespace brushfire::detail::HWY_NAMESPACE::packed
HWY_AFTER_NAMESPACE();
#endif
