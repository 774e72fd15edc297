// Validates the options of a grid, builds GridData, and derives the bounds on its edge costs.
#include <algorithm>
#include <cmath>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/sampling.hpp"
#include "grid/grid_data.hpp"
#include "grid/thin_network.hpp"

namespace brushfire {
namespace detail {
namespace {

Shape get_validated_shape(const GridOptions& options, Step step) {
  if (!options.passable && !options.cost && !options.regions)
    throw_error(ErrorCode::incompatible_arguments, "a Grid needs {}, {} or both",
                Argument("passable"), Argument("cost"));
  Shape shape = (options.passable ? options.passable : options.regions).shape;
  if (options.cost) {
    shape = step == Step::move ? get_slice(options.cost, 0).shape : options.cost.shape;
    if (options.passable && options.passable.shape != shape) {
      if (step == Step::move)
        throw_error(ErrorCode::wrong_shape,
                    "{} has the shape {} and {} has {}; {} needs the shape (len(moves), *shape)",
                    Argument("passable"), options.passable.shape, Argument("cost"),
                    options.cost.shape, Option{"step", "move"});
      throw_error(ErrorCode::wrong_shape, "{} has the shape {} and {} has {}", Argument("passable"),
                  options.passable.shape, Argument("cost"), options.cost.shape);
    }
  }
  if (options.cost_mask && options.cost_mask.shape != options.cost.shape) {
    throw_error(ErrorCode::wrong_shape, "{} has the shape {} and {} has {}", Argument("cost_mask"),
                options.cost_mask.shape, Argument("cost"), options.cost.shape);
  }
  const View& input = options.cost       ? options.cost
                      : options.passable ? options.passable
                                         : options.regions;
  const char* argument = options.cost ? "cost" : options.passable ? "passable" : "regions";
  if (shape.ndim() != 2 && shape.ndim() != 3) {
    if (step == Step::move && options.cost)
      throw_error(ErrorCode::wrong_shape, "{} must be shaped (len(moves), *shape) for {}, not {}",
                  Argument(argument), Option{"step", "move"}, input.shape);
    throw_error(ErrorCode::wrong_shape, "{} must be 2D or 3D, not of the shape {}",
                Argument(argument), input.shape);
  }
  if (std::ranges::min(shape) < 0)
    throw_error(ErrorCode::wrong_shape, "{} has the negative shape {}", Argument(argument),
                input.shape);
  check_cell_count(argument, shape, 0);
  if (get_element_count(shape) > 0 &&
      (input.data == nullptr || (options.passable && options.passable.data == nullptr)))
    throw_error(ErrorCode::invalid_value, "the data pointer of {} is null",
                Argument(input.data == nullptr ? argument : "passable"));
  return shape;
}

void check_regions(const View& regions, const Shape& shape) {
  if (is_floating_point(regions.dtype))
    throw_error(ErrorCode::wrong_type, "{} must be integer labels, not {}", Argument("regions"),
                regions.dtype);
  if (regions.shape != shape)
    throw_error(ErrorCode::wrong_shape, "{} has the shape {} and the grid has {}",
                Argument("regions"), regions.shape, shape);
}

void check_cuda_support(const GridOptions& options, const GridData& grid) {
  const auto reject = [](bool is_unsupported, std::string_view argument,
                         std::string_view condition = "") {
    if (is_unsupported)
      throw_error(ErrorCode::incompatible_arguments, "{}{} is not supported on a GPU; use {}",
                  Argument(argument), condition, Option{"device", "cpu"});
  };
  reject(options.wrap.axes != Wrap().axes, "wrap");
  reject(!options.links.empty(), "links");
  reject(grid.requested_step == Step::move, "step", " with per-move costs");
  const std::int64_t max_length = grid.shape.ndim() == 2 ? 2 : 1;
  const auto is_too_long = [&](const StencilMove& move) {
    return get_chebyshev_length(move.offset) > max_length;
  };
  reject(std::ranges::any_of(grid.stencil.moves, is_too_long), "moves",
         " with an offset above 2 in 2D or 1 in 3D");
}

// Returns the cost of an edge of weight `weight` if every cell costs `cost`. Rounding is monotone,
// so the extreme weights and costs bound every edge cost.
double compute_uniform_edge_cost(const GridData& grid, Number weight, Number cost) {
  const auto value = cost.as<double>();
  const bool has_knights = std::ranges::any_of(grid.stencil.moves, &StencilMove::is_knight);
  return scalar_rules::dispatch_rule(grid.rule, has_knights, [&]<class Rule>(Rule) {
    const double sum = Rule::sum_costs(ConstantOperands{value, value, value, value});
    return std::isinf(sum) ? sum : sum * (weight.as<double>() / Rule::kWeightDivisor);
  });
}

EdgeCostBounds compute_edge_cost_bounds(const GridData& grid, bool has_integer_costs) {
  const Stencil& stencil = grid.stencil;
  const CostStorage& costs = grid.get_costs();
  const RuleCoefficients coefficients = get_rule_coefficients(grid.rule, true);
  EdgeCostBounds edge_costs = {
      .min_cost = compute_uniform_edge_cost(grid, stencil.min_weight, costs.min_cost),
      .min_positive_cost =
          compute_uniform_edge_cost(grid, stencil.min_positive_weight, costs.min_positive_cost),
      .max_cost = compute_uniform_edge_cost(grid, stencil.max_weight, costs.max_cost),
      .are_integers = stencil.has_integer_weights && has_integer_costs,
      .are_integer_valued = stencil.has_integer_valued_weights && costs.is_integer_valued() &&
                            coefficients.weight_divisor == 1};
  // The sum of a knight's four costs may overflow where that of two does not.
  if (std::isinf(edge_costs.min_cost) || std::isinf(edge_costs.min_positive_cost))
    edge_costs.min_cost = edge_costs.min_positive_cost = 0;
  // A positive cost may be summed with zeros.
  if (costs.min_cost.as<double>() == 0) edge_costs.min_positive_cost /= coefficients.weight_divisor;
  for (const ExtraEdges::Link& link : grid.extra_edges.get_links()) {
    const auto edge_cost = link.edge_cost.as<double>();
    edge_costs.min_cost = std::min(edge_costs.min_cost, edge_cost);
    if (edge_cost > 0 && (edge_cost < edge_costs.min_positive_cost || edge_costs.max_cost == 0))
      edge_costs.min_positive_cost = edge_cost;
    edge_costs.max_cost = std::max(edge_costs.max_cost, edge_cost);
    edge_costs.are_integers &= link.edge_cost.is_integer();
    edge_costs.are_integer_valued &= edge_cost == std::floor(edge_cost);
  }
  // Above kMaxExactInteger, different integers may round to the same double.
  const bool is_exact = !edge_costs.are_integers || edge_costs.max_cost < kMaxExactInteger;
  edge_costs.are_equal = is_exact && edge_costs.min_cost == edge_costs.max_cost;
  edge_costs.are_zero_or_equal = is_exact && edge_costs.min_positive_cost == edge_costs.max_cost;
  return edge_costs;
}

// Returns whether Step::mean equals Step::enter. For a uniform cost c, (c + c) * (w / 2) is exactly
// w * c, unless the doubling overflows or the halving underflows.
bool is_mean_equal_to_enter(const GridData& grid) {
  const auto min_weight = grid.stencil.min_positive_weight.as<double>();
  return grid.cells.is_uniform() && grid.cells.max_cost.as<double>() < 1e300 && min_weight > 1e-300;
}

std::size_t estimate_open_cells(const CostStorage& costs, std::size_t cell_count) {
  const std::size_t sample_count = std::min<std::size_t>(cell_count / 2048, 512);
  return costs.dispatch_storage([&]<class Cost>(const Cost* values) {
    std::size_t open_count = 0;
    for (std::size_t sample = 0; sample < sample_count; ++sample)
      open_count += values[get_sample_position(sample, cell_count)] != kWall<Cost> ? 1 : 0;
    return cell_count / (sample_count + 1) * (open_count + 1);
  });
}

}  // namespace

void build_geometry(const GridOptions& options, GridData& grid) {
  const Step step =
      options.step.value_or(options.spacing || options.georeference ? Step::mean : Step::enter);
  grid.shape = get_validated_shape(options, step);
  const std::size_t ndim = grid.shape.ndim();
  grid.extent = Extent({ndim == 3 ? grid.shape[0] : 1, grid.shape[ndim - 2], grid.shape[ndim - 1]});
  if (options.georeference && ndim != 2)
    throw_error(ErrorCode::wrong_shape, "map coordinates need a 2D grid, not the shape {}",
                grid.shape);
  grid.georeference = options.georeference;
  grid.metadata = options.metadata;
  const bool derives_spacing = options.georeference && !options.spacing;
  const Spacing derived_spacing =
      derives_spacing ? compute_spacing(*options.georeference, grid.extent.get_row_count())
                      : Spacing{};
  build_stencil(options, derives_spacing ? derived_spacing : options.spacing, grid.extent, ndim,
                step, grid.stencil);

  grid.extra_edges.build(options, grid.shape, grid.extent, grid.stencil);
  if (step == Step::move && options.cost &&
      options.cost.shape[0] != std::ssize(grid.stencil.moves)) {
    throw_error(ErrorCode::wrong_shape,
                "{} has the shape {}, but {} needs one layer for each of the {} moves",
                Argument("cost"), options.cost.shape, Option{"step", "move"},
                grid.stencil.moves.size());
  }
  grid.requested_step = step;
  if (options.regions) check_regions(options.regions, grid.shape);
  grid.device = options.device;
  if (grid.device == Device::cuda) check_cuda_support(options, grid);
}

void build_grid_data(const GridOptions& options, StagingBuffers& staging, GridData& grid) {
  build_geometry(options, grid);
  grid.regions.load_labels(options.regions, staging.cost);
  grid.workspace_cache.take_workspace();
  load_cells({options.passable, options.cost, options.cost_mask,
              choose_thread_count(grid.extent.get_cell_count(), options.threads)},
             staging, grid);
  check_thin_network(options, grid);

  RetainedInputs& retained = grid.retained;
  retained.passable_dtype = retained.mask_dtype = std::nullopt;
  if (!options.passable || !options.cost) return;
  const auto retain_array = [&](const View& array, Buffer& copy) {
    copy_array(array, staging.cost, copy);
    return array.dtype;
  };
  retained.passable_dtype = retain_array(options.passable, retained.passable);
  retain_array(options.cost, retained.cost);
  if (options.cost_mask) retained.mask_dtype = retain_array(options.cost_mask, retained.cost_mask);
}

void load_cells(const CostInput& input, StagingBuffers& staging, GridData& grid) {
  const std::size_t cell_count = grid.extent.get_cell_count();
  grid.cost_dtype = input.cost ? std::optional(input.cost.dtype) : std::nullopt;
  if (grid.requested_step == Step::move && input.cost) {
    load_costs({input.passable, {}, {}, input.threads}, cell_count, staging, grid.cells);
    load_costs(input, cell_count, staging, grid.per_move_costs);
  } else {
    load_costs(input, cell_count, staging, grid.cells);
  }
  grid.open_cell_count = estimate_open_cells(grid.cells, cell_count);
  derive_edge_cost_bounds(grid);
}

void derive_edge_cost_bounds(GridData& grid) {
  // Without `cost`, the edge cost is the weight of the move under every rule.
  const bool is_enter =
      !grid.cost_dtype || (grid.requested_step == Step::mean && is_mean_equal_to_enter(grid));
  grid.rule = static_cast<CostRule>(is_enter ? Step::enter : grid.requested_step);
  grid.edge_costs = compute_edge_cost_bounds(
      grid, grid.requested_step != Step::mean &&
                !is_floating_point(grid.cost_dtype.value_or(DType::boolean)));
}

}  // namespace detail

void check_cell_count(std::string_view subject, const Shape& shape, double bytes_per_cell) {
  using namespace detail;
  double cell_count = 1;
  for (const std::int64_t extent : shape) cell_count *= static_cast<double>(extent);
  if (cell_count > kMaxCellCount) {
    throw_error(ErrorCode::grid_too_large,
                "{} has the shape {}, over the limit of {} cells; a search would need about {} GB "
                "of memory or more",
                subject, shape, kMaxCellCount,
                static_cast<std::int64_t>(std::min(cell_count * 5e-9, 1e18)));
  }
  require_memory(cell_count * bytes_per_cell, subject, ErrorCode::grid_too_large);
}

}  // namespace brushfire
