// SIMD transpose of a square matrix by perfect shuffles within 128-bit blocks: log2(lanes per
// block) interleaves per vector.
#if defined(BRUSHFIRE_TILE_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_TRANSPOSE_INL
#undef BRUSHFIRE_TILE_TRANSPOSE_INL
#else
#define BRUSHFIRE_TILE_TRANSPOSE_INL
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET != HWY_SCALAR
// Returns a vector of 128-bit blocks that are `stride` lanes apart in memory. Separate loads
// perform the cross-block part of the transpose on the load ports instead of the shuffle port.
template <class D>
HWY_INLINE hn::Vec<D> gather_blocks(D d, const hn::TFromD<D>* first, std::size_t stride) {
  constexpr std::size_t kBlockCount = hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) / 16;
  if constexpr (kBlockCount == 1) {
    return hn::LoadU(d, first);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, gather_blocks(half, first + kBlockCount / 2 * stride, stride),
                       gather_blocks(half, first, stride));
  }
}
#endif

/// Writes the transpose of the kSide x kSide matrix `in` to `out`. Their row strides are kInStride
/// and kOutStride lanes; the rows of `out` must be vector-aligned.
template <std::size_t kSide, std::size_t kInStride = kSide, std::size_t kOutStride = kSide,
          class Lane>
HWY_INLINE void transpose(const Lane* HWY_RESTRICT in, Lane* HWY_RESTRICT out) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < kSide * kSide; ++i)
    out[i / kSide * kOutStride + i % kSide] = in[i % kSide * kInStride + i / kSide];
#else
  const hn::CappedTag<Lane, kSide> d;
  constexpr std::size_t kLaneCount = hn::MaxLanes(d);
  constexpr std::size_t kLanesPerBlock = 16 / sizeof(Lane);
  for (std::size_t column = 0; column < kSide; column += kLanesPerBlock) {
    for (std::size_t row = 0; row < kSide; row += kLaneCount) {
      hn::Vec<decltype(d)> rows[kLanesPerBlock];
      for (std::size_t i = 0; i < kLanesPerBlock; ++i)
        rows[i] = gather_blocks(d, in + (row + i) * kInStride + column, kLanesPerBlock * kInStride);
      // Each perfect shuffle moves one bit of the row index into the column index.
      for (std::size_t round = 1; round < kLanesPerBlock; round *= 2) {
        hn::Vec<decltype(d)> interleaved[kLanesPerBlock];
        for (std::size_t i = 0; i < kLanesPerBlock / 2; ++i) {
          interleaved[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + kLanesPerBlock / 2]);
          interleaved[2 * i + 1] = hn::InterleaveUpper(d, rows[i], rows[i + kLanesPerBlock / 2]);
        }
        for (std::size_t i = 0; i < kLanesPerBlock; ++i) rows[i] = interleaved[i];
      }
      for (std::size_t i = 0; i < kLanesPerBlock; ++i)
        hn::Store(rows[i], d, out + (column + i) * kOutStride + row);
    }
  }
#endif
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
