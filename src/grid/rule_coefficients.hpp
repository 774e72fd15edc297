// The edge-cost rules as linear forms, for the code that needs their structure and not their value.
#pragma once

#include "grid/grid_view.hpp"

namespace brushfire::detail {

/// Operands with fixed values.
struct ConstantOperands {
  double tail = 0;
  double head = 0;
  double crossed = 0;
  double move_cost = 0;

  constexpr double load_tail() const { return tail; }
  constexpr double load_head() const { return head; }
  constexpr double load_crossed(int /*i*/) const { return crossed; }
  constexpr double load_move_cost() const { return move_cost; }
};

/// edge_cost = (tail * cost[u] + head * cost[v] + move_cost * cost[k][u] + the terms of the crossed
/// cells) * (weight / weight_divisor).
struct RuleCoefficients {
  double tail;
  double head;
  double move_cost;
  int weight_divisor;

  /// Returns whether the edge cost is the weight times one stored cost.
  constexpr bool has_single_operand() const {
    return tail + head + move_cost == 1 && weight_divisor == 1;
  }
  constexpr bool depends_only_on_head() const { return has_single_operand() && head == 1; }
  constexpr bool is_symmetric() const { return tail == head && move_cost == 0; }
};

template <class Rule>
inline constexpr RuleCoefficients kRuleCoefficients = {
    Rule::sum_costs(ConstantOperands{.tail = 1}), Rule::sum_costs(ConstantOperands{.head = 1}),
    Rule::sum_costs(ConstantOperands{.move_cost = 1}), Rule::kWeightDivisor};

constexpr RuleCoefficients get_rule_coefficients(CostRule rule, bool is_knight = false) {
  return scalar_rules::dispatch_rule(rule, is_knight,
                                     []<class Rule>(Rule) { return kRuleCoefficients<Rule>; });
}

}  // namespace brushfire::detail
