// The window of an in-place tile on the row-major arrays: an overlapping domain decomposition.
//
// Invariant: adjacent windows overlap by the stencil radius, so every edge, with the cells that its
// corner rule reads, lies inside at least one window. No halo is needed: an improved cell in the
// overlap activates the neighboring tile.
#if defined(BRUSHFIRE_TILE_IN_PLACE_WINDOW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_WINDOW_INL
#undef BRUSHFIRE_TILE_IN_PLACE_WINDOW_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_WINDOW_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/array_reader.hpp"
#include "base/extent.hpp"
#include "engine/problem.hpp"
#include "grid/grid_data.hpp"
#include "tile/in_place/sweep_taps.hpp"
#include "tile/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

/// Lanes are double or uint32. For uint32, lane <= kInfinity = INT32_MAX, so the sum of two lanes
/// is <= 2^32 - 2 and does not wrap.
template <class LaneType, int kDimensions>
struct alignas(64) Window {
  using Lane = LaneType;
  static constexpr int kAxisCount = kDimensions;
  static constexpr std::ptrdiff_t kSide = kAxisCount == 2 ? 16 : 8;
  static constexpr std::ptrdiff_t kDepth = kAxisCount == 2 ? 1 : kSide;
  static constexpr std::ptrdiff_t kCellCount = kDepth * kSide * kSide;
  static constexpr Extent kExtent{{kDepth, kSide, kSide}};

  using Tag = hn::CappedTag<Lane, kSide>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::ptrdiff_t kLaneCount = hn::MaxLanes(Tag());
  /// The value of an unreached cell and the cost of a closed edge.
  static constexpr Lane kInfinity = std::is_integral_v<Lane> ? INT32_MAX : kUnreached<Lane>;

  Lane lanes[kCellCount];

  void fill(Lane value) {
    for (std::ptrdiff_t i = 0; i < kCellCount; i += kLaneCount)
      hn::Store(hn::Set(Tag(), value), Tag(), lanes + i);
  }

  /// Swaps rows and columns in each plane.
  HWY_NOINLINE void transpose_to(Window& out) const {
    for (std::ptrdiff_t plane = 0; plane < kCellCount; plane += kSide * kSide)
      transpose<kSide>(lanes + plane, out.lanes + plane);
  }
};

/// Calls callback(Window*, Stored) with tag arguments: the window type for `extent` and `dtype`,
/// and the element type of `dtype`.
template <class Callback>
decltype(auto) dispatch_window(const Extent& extent, DType dtype, Callback&& callback) {
  return dispatch_distance_type(dtype, [&]<class Stored>(Stored) {
    using Lane = std::conditional_t<sizeof(Stored) == 4, std::uint32_t, double>;
    if (extent.get_plane_count() == 1)
      return callback(static_cast<Window<Lane, 2>*>(nullptr), Stored{});
    return callback(static_cast<Window<Lane, 3>*>(nullptr), Stored{});
  });
}

/// Maps between tile coordinates and the cells of their windows.
template <class W>
class Tiling {
 public:
  explicit Tiling(const GridData& grid)
      : extent_(grid.extent),
        overlap_(std::max<std::int64_t>(get_max_move_radius(grid), 1)),
        stride_divisor_(get_stride()) {}

  const Extent& get_extent() const { return extent_; }
  std::int64_t get_overlap() const { return overlap_; }
  std::int64_t get_stride() const { return W::kSide - overlap_; }
  Point get_tile_counts() const {
    return get_first_tile(extent_.size() - Point{1, 1, 1}) + Point{1, 1, 1};
  }
  /// Returns the first cell of the window of `tile`. The last window on each axis is shifted back
  /// to end at the grid boundary, unless the grid is smaller than a window.
  Point get_corner(const Point& tile) const {
    const auto get_coordinate = [&](std::int64_t tile_index, std::int64_t size) {
      return std::max<std::int64_t>(std::min(tile_index * get_stride(), size - W::kSide), 0);
    };
    return {get_coordinate(tile.plane, extent_.get_plane_count()),
            get_coordinate(tile.row, extent_.get_row_count()),
            get_coordinate(tile.column, extent_.get_column_count())};
  }

  /// The tiles from get_first_tile(cell) to get_last_tile(cell), inclusive, contain `cell`. The
  /// last may be out of range.
  Point get_first_tile(const Point& cell) const {
    return get_last_tile(cell - Point{overlap_, overlap_, overlap_});
  }
  Point get_last_tile(const Point& cell) const {
    const auto get_coordinate = [&](std::int64_t position) -> std::int64_t {
      return stride_divisor_.divide_above_one(
          static_cast<VertexIndex>(std::max<std::int64_t>(position, 0)));
    };
    return {get_coordinate(cell.plane), get_coordinate(cell.row), get_coordinate(cell.column)};
  }

  /// Calls callback(cells, lane) for each vector of the window at `corner`, with a pointer to its
  /// first element in `array` and its index in the window. Elements outside the grid read as
  /// `outside`.
  template <class T, class Callback>
  HWY_INLINE void for_each_vector(const Point& corner, T* array, std::remove_const_t<T> outside,
                                  Callback&& callback) const {
    const bool is_inside_grid = extent_.contains(corner + W::kExtent.size() - Point{1, 1, 1});
    std::remove_const_t<T> padded[W::kCellCount];
    if (!is_inside_grid) {
      std::fill_n(padded, W::kCellCount, outside);
      for_each_row(corner, [&](auto vertex, auto lane, auto count) {
        std::copy_n(array + vertex, count, padded + lane);
      });
    }
    T* const first = is_inside_grid ? array + extent_.to_index(corner) : padded;
    const std::ptrdiff_t row_stride = is_inside_grid ? extent_.get_column_count() : W::kSide;
    const std::ptrdiff_t plane_stride =
        row_stride * (is_inside_grid ? extent_.get_row_count() : W::kSide);
    for (std::ptrdiff_t plane = 0; plane < W::kDepth; ++plane) {
      T* cells = first + plane * plane_stride;
      HWY_UNROLL(4)
      for (std::ptrdiff_t row = 0; row < W::kSide; ++row, cells += row_stride) {
        for (std::ptrdiff_t i = 0; i < W::kSide; i += W::kLaneCount)
          callback(cells + i, (plane * W::kSide + row) * W::kSide + i);
      }
    }
    if constexpr (!std::is_const_v<T>) {
      if (is_inside_grid) return;
      for_each_row(corner, [&](auto vertex, auto lane, auto count) {
        std::copy_n(padded + lane, count, array + vertex);
      });
    }
  }

  /// Prefetches the window at `corner` of `array`, whose elements are `size` bytes.
  HWY_INLINE void prefetch(const Point& corner, const void* array, std::ptrdiff_t size) const {
    constexpr std::ptrdiff_t kCacheLineBytes = 64;
    // Addresses may lie past the array, so they are computed as integers.
    const auto first = reinterpret_cast<std::uintptr_t>(array) + extent_.to_index(corner) * size;
    const std::ptrdiff_t width = W::kSide * size;
    for (std::ptrdiff_t plane = 0; plane < W::kDepth; ++plane) {
      std::uintptr_t row = first + extent_.to_index({plane, 0, 0}) * size;
      for (std::ptrdiff_t count = 0; count < W::kSide;
           ++count, row += extent_.get_column_count() * size) {
        __builtin_prefetch(reinterpret_cast<const void*>(row), 0, 2);
        if (width > kCacheLineBytes)
          __builtin_prefetch(reinterpret_cast<const void*>(row + kCacheLineBytes), 0, 2);
        __builtin_prefetch(reinterpret_cast<const void*>(row + width - 1), 0, 2);
      }
    }
  }

  /// Calls callback(vertex, lane, count) for each row of the window at `corner`, clipped to the
  /// grid.
  template <class Callback>
  HWY_NOINLINE void for_each_row(const Point& corner, Callback&& callback) const {
    const Point remaining = extent_.size() - corner;
    for (Point position; position.plane < std::min(remaining.plane, W::kDepth); ++position.plane) {
      for (position.row = 0; position.row < std::min(remaining.row, W::kSide); ++position.row)
        callback(extent_.to_index(corner + position), W::kExtent.to_index(position),
                 std::min(remaining.column, W::kSide));
    }
  }

 private:
  const Extent& extent_;
  std::int64_t overlap_;
  Divisor stride_divisor_;
};

/// Converts between an array of distances or ranks and lanes: lane = value - origin. For int32,
/// origin = min(min_start, 0), so that 0 <= lane <= INT32_MAX; otherwise origin = 0.
template <class W, class Stored>
struct ValueArray {
  using Lane = W::Lane;
  using Vector = W::Vector;
  static constexpr typename W::Tag kTag{};
  static constexpr hn::Rebind<Stored, typename W::Tag> kStoredTag{};

  Stored* array;
  Stored unreached;
  Stored origin = 0;
  const Stored* upper_bounds = nullptr;  ///< Exclusive, per cell; null if there are none.

  static ValueArray from_distances(const DistanceArray& distances, Number min_start) {
    return {distances.as<Stored>(), kUnreached<Stored>,
            sizeof(Stored) == 4 ? std::min<Stored>(min_start.as<Stored>(), 0) : 0};
  }

  HWY_INLINE Vector load(const Stored* cells) const {
    const auto stored = hn::LoadU(kStoredTag, cells);
    if constexpr (std::is_same_v<Stored, Lane>) {
      return stored;
    } else {
      const auto is_unreached =
          hn::RebindMask(kTag, hn::Eq(stored, hn::Set(kStoredTag, unreached)));
      return hn::IfThenElse(is_unreached, hn::Set(kTag, W::kInfinity),
                            convert(kTag, hn::Sub(stored, hn::Set(kStoredTag, origin))));
    }
  }

  HWY_INLINE void store(Vector lanes, Stored* cells) const {
    if constexpr (std::is_same_v<Stored, Lane>) {
      hn::StoreU(lanes, kTag, cells);
    } else {
      const auto is_infinite =
          hn::RebindMask(kStoredTag, hn::Eq(lanes, hn::Set(kTag, W::kInfinity)));
      hn::StoreU(hn::IfThenElse(is_infinite, hn::Set(kStoredTag, unreached),
                                hn::Add(convert(kStoredTag, lanes), hn::Set(kStoredTag, origin))),
                 kStoredTag, cells);
    }
  }

  /// Returns a bit mask of the reached `lanes` whose value is >= its element of `bounds`.
  HWY_INLINE std::uint64_t find_bound_violations(Vector lanes, const Stored* bounds) const {
    Stored cells[W::kLaneCount];
    store(lanes, cells);
    const auto stored = hn::LoadU(kStoredTag, cells);
    const auto is_within_bound = hn::Or(hn::Lt(stored, hn::LoadU(kStoredTag, bounds)),
                                        hn::Eq(stored, hn::Set(kStoredTag, unreached)));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kStoredTag, hn::Not(is_within_bound), reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
  }

 private:
  template <class To, class From>
  static HWY_INLINE hn::Vec<To> convert(To to, From from) {
    if constexpr (sizeof(Stored) == 4) {
      return hn::BitCast(to, from);
    } else {
      return hn::ConvertTo(to, from);
    }
  }
};

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
