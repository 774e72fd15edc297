// The modelled duration of a tile visit, which a WorkBudget limits. A model is used instead of a
// clock so that the choice of engine is deterministic.
#pragma once

namespace brushfire::detail::visit_time {

// Packed tiles, with one vector per row. With n vectors per row, the sum is scaled by (n + 1) / 2.
namespace packed {
inline constexpr int kVisitNs = 70;
inline constexpr int kSweepNs = 45;
}  // namespace packed

// In-place tiles, per vector of a window.
namespace in_place {
inline constexpr double kCostWindowNs = 0.6;  ///< Per edge-cost window.
inline constexpr double kLoadStoreNs = 5;     ///< Per load of the values.
inline constexpr double kSweepNs = 0.8;       ///< Per sweep.
inline constexpr double kTapNs = 0.4;         ///< Per tap of each sweep.
}  // namespace in_place

}  // namespace brushfire::detail::visit_time
