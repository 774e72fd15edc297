#include "planner/cost_subtraction.hpp"

#include <array>
#include <cstddef>
#include <type_traits>

#include "base/array_reader.hpp"
#include "base/simd_dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "planner/cost_subtraction.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/widen-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {
namespace {

template <class Cost, class Dist>
void subtract_costs(const Cost* costs, std::size_t count, Dist weight, Dist limit,
                    Dist* distances) {
  const hn::ScalableTag<Dist> tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  const auto unreached = hn::Set(tag, kUnreached<Dist>);
  const auto compute_distances = [&](std::size_t vertex) HWY_ATTR {
    const auto distance = hn::LoadU(tag, distances + vertex);
    const auto cost =
        hn::IfThenZeroElse(hn::Eq(distance, unreached), load_widened(tag, costs + vertex));
    const auto difference = hn::Sub(distance, hn::Mul(hn::Set(tag, weight), cost));
    return hn::IfThenElse(hn::Gt(difference, hn::Set(tag, limit)), unreached, difference);
  };
  std::size_t vertex = 0;
  for (; vertex + kLanes <= count; vertex += kLanes)
    hn::StoreU(compute_distances(vertex), tag, distances + vertex);
  if (vertex == count) return;
  hn::BlendedStore(compute_distances(vertex), hn::FirstN(tag, count - vertex), tag,
                   distances + vertex);
}

void subtract_grid_costs(const GridData& grid, Number weight, Number limit,
                         const DistanceArray& distances) {
  dispatch_distance_type(distances.dtype, [&]<class Dist>(Dist) HWY_ATTR {
    grid.cells.dispatch_storage([&]<class Cost>(const Cost* costs) HWY_ATTR {
      // Floating-point costs never give integer distances.
      if constexpr (std::is_integral_v<Cost> || !std::is_integral_v<Dist>)
        subtract_costs(costs, grid.extent.get_cell_count(), weight.as<Dist>(), limit.as<Dist>(),
                       distances.as<Dist>());
    });
  });
}

}  // namespace
}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

void subtract_cell_costs(const GridData& grid, Number weight, Number limit,
                         const DistanceArray& distances) {
  BRUSHFIRE_DISPATCH(subtract_grid_costs)(grid, weight, limit, distances);
}

}  // namespace brushfire::detail
#endif
