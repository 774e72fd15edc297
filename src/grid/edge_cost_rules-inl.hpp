// The edge-cost rules. Each formula is written here once, and is instantiated for scalars, Highway
// vectors and device values.
//
// The cost of an edge is sum_costs(operands) * (weight / kWeightDivisor). `operands` loads cell
// costs as any type that has operator+:
//
//   load_tail(), load_head()  the costs of the two ends, in the direction of the move
//   load_crossed(i)           the costs of the two cells that a knight's move crosses
//   load_move_cost()          the cost of this move at its tail, under CostRule::per_move
//
// A function is compiled for one SIMD target only, so this file has no include guard and no
// namespace. grid_view.hpp includes it in `scalar_rules`, and vector_rules-inl.hpp once per target.

struct EnterRule {
  static constexpr int kWeightDivisor = 1;
  static constexpr auto sum_costs(const auto& operands) { return operands.load_head(); }
};

struct MeanRule {
  static constexpr int kWeightDivisor = 2;
  static constexpr auto sum_costs(const auto& operands) {
    return operands.load_tail() + operands.load_head();
  }
};

struct KnightMeanRule {
  static constexpr int kWeightDivisor = 4;
  static constexpr auto sum_costs(const auto& operands) {
    return MeanRule::sum_costs(operands) + (operands.load_crossed(0) + operands.load_crossed(1));
  }
};

struct PerMoveRule {
  static constexpr int kWeightDivisor = 1;
  static constexpr auto sum_costs(const auto& operands) { return operands.load_move_cost(); }
};

/// Returns visit(Rule{}) for the rule that applies to one move.
template <class Visit>
[[gnu::always_inline]] constexpr auto dispatch_rule(CostRule rule, bool is_knight, Visit&& visit) {
  if (rule == CostRule::enter) return visit(EnterRule{});
  if (rule == CostRule::per_move) return visit(PerMoveRule{});
  return is_knight ? visit(KnightMeanRule{}) : visit(MeanRule{});
}
