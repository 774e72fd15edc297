// Validates the arrays of a graph, selects the storage type of its weights, and builds GraphData.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/sampling.hpp"
#include "brushfire/errors.hpp"
#include "graph/graph_data.hpp"

namespace brushfire::detail {
namespace {

// Calls visit(first, values) for each block of the 1D array `list`.
template <class Visit>
void for_each_span(const View& list, Visit&& visit) {
  Buffer staging;
  BlockReader reader(list, staging);
  dispatch_dtype(list.dtype, [&]<class T>(T) {
    for_each_block(0, list.shape[0], [&](std::size_t first, std::size_t count) {
      visit(first, std::span(static_cast<const T*>(reader.read(first, count)), count));
    });
  });
}

void check_1d_shape(std::string_view argument, const View& list, std::optional<std::int64_t> size) {
  if (list.shape.ndim() != 1)
    throw_error(ErrorCode::wrong_shape, "{} must be 1D, not of the shape {}", Argument(argument),
                list.shape);
  if (size && list.shape[0] != *size)
    throw_error(ErrorCode::wrong_shape, "{} has {} values and {} has {}", Argument(argument),
                list.shape[0], Argument("heads"), *size);
}

// Copies `list`, whose values must be integers from 0 to `max_allowed`. Returns its maximum, or -1
// if it is empty.
std::int64_t load_indices(std::string_view argument, const View& list, std::int64_t max_allowed,
                          std::uint32_t* output) {
  if (list.shape[0] > 0 && (is_floating_point(list.dtype) || list.dtype == DType::boolean))
    throw_error(ErrorCode::wrong_type, "{} must be integers, not {}", Argument(argument),
                list.dtype);
  std::int64_t max_index = -1;
  for_each_span(list, [&]<class T>(std::size_t first, std::span<const T> values) {
    if constexpr (std::is_integral_v<T>) {
      T block_min = 0;
      T block_max = 0;
      for (std::size_t i = 0; i < values.size(); ++i) {
        block_min = std::min(block_min, values[i]);
        block_max = std::max(block_max, values[i]);
        output[first + i] = static_cast<std::uint32_t>(values[i]);
      }
      if (block_min < 0 || std::cmp_greater(block_max, max_allowed)) {
        const T invalid = block_min < 0 ? block_min : block_max;
        throw_error(
            ErrorCode::out_of_bounds, "{}[{}] is {}, but it must be 0 to {}", Argument(argument),
            first + (std::ranges::find(values, invalid) - values.begin()), invalid, max_allowed);
      }
      max_index = std::max(max_index, static_cast<std::int64_t>(block_max));
    }
  });
  return max_index;
}

struct WeightStatistics {
  // A long double represents every 64-bit integer exactly.
  long double min_weight = kUnreached<double>;
  long double min_positive_cost = kUnreached<double>;
  long double max_weight = -kUnreached<double>;
  bool are_integer_valued = true;
  std::size_t removed_count = 0;

  template <class T>
  void add_weights(std::span<const T> weights) {
    T block_min = kUnreached<T>;
    T block_min_positive = kUnreached<T>;
    T block_max = std::numeric_limits<T>::lowest();
    for (const T weight : weights) {
      if (std::is_floating_point_v<T> && !(weight < kUnreached<T>)) [[unlikely]] {
        ++removed_count;
        continue;
      }
      block_min = std::min(block_min, weight);
      // Indexing is never compiled to a branch.
      block_min_positive =
          std::min(block_min_positive, std::array{kUnreached<T>, weight}[weight > 0]);
      block_max = std::max(block_max, weight);
    }
    if (block_min > block_max) return;
    min_weight = std::min<long double>(min_weight, block_min);
    if (block_max > 0)
      min_positive_cost = std::min<long double>(min_positive_cost, block_min_positive);
    max_weight = std::max<long double>(max_weight, block_max);
    if constexpr (std::is_floating_point_v<T>) {
      are_integer_valued = are_integer_valued && std::ranges::all_of(weights, [](T weight) {
                             return !(std::abs(weight) < kMaxExactInteger) ||
                                    weight == static_cast<T>(static_cast<std::int64_t>(weight));
                           });
    }
  }
};

WeightStatistics compute_weight_statistics(const View& weights) {
  WeightStatistics statistics;
  for_each_span(weights, [&](std::size_t first, auto values) {
    statistics.add_weights(values);
    const auto find_index = [&](long double invalid) {
      return first + (std::ranges::find(values, invalid) - values.begin());
    };
    if (statistics.min_weight == -kUnreached<double>)
      throw_error(ErrorCode::invalid_value, "{}[{}] is -inf", Argument("weights"),
                  find_index(statistics.min_weight));
    if (!is_floating_point(weights.dtype) && statistics.max_weight > INT64_MAX)
      throw_error(ErrorCode::overflow, "{}[{}] does not fit a 64-bit signed integer",
                  Argument("weights"), find_index(statistics.max_weight));
  });
  if (statistics.min_weight > statistics.max_weight)
    statistics.min_weight = statistics.max_weight = 0;
  if (statistics.max_weight <= 0) statistics.min_positive_cost = 0;
  return statistics;
}

void set_weight_type_and_bounds(const WeightStatistics& statistics, DType input_dtype,
                                GraphData& graph) {
  const auto [min_weight, min_positive_cost, max_weight, are_integer_valued, removed_count] =
      statistics;
  const bool is_exact = is_floating_point(input_dtype) || max_weight < kMaxExactInteger;
  graph.edge_costs = {
      .min_cost = static_cast<double>(min_weight),
      .min_positive_cost = static_cast<double>(min_positive_cost),
      .max_cost = std::max(static_cast<double>(max_weight), 0.0),
      .are_integers = !is_floating_point(input_dtype),
      .are_integer_valued = are_integer_valued,
      .are_equal = is_exact && min_weight >= 0 && min_weight == max_weight,
      .are_zero_or_equal = is_exact && min_weight >= 0 && min_positive_cost == max_weight};
  graph.weight_type =
      are_integer_valued && min_weight >= 0 && max_weight <= UINT8_MAX           ? DType::uint8
      : are_integer_valued && min_weight >= INT32_MIN && max_weight <= INT32_MAX ? DType::int32
      : is_floating_point(input_dtype)                                           ? DType::float64
                                                                                 : DType::int64;
}

// Converts the weights to `storage_dtype`. If `tails` is not null, it also removes the edges whose
// weight is NaN or infinite from all three arrays.
void load_weights(const View& input, DType storage_dtype, Buffer& output, VertexIndex* tails,
                  VertexIndex* heads) {
  dispatch_weight_type(storage_dtype, [&]<class Weight>(Weight) {
    auto* weights = output.ensure_capacity<Weight>(input.shape[0] + Adjacency::kPadding);
    std::size_t kept_count = 0;
    for_each_span(input, [&]<class T>(std::size_t first, std::span<const T> values) {
      if (tails == nullptr) return void(std::ranges::copy(values, weights + first));
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (!(values[i] < kUnreached<T>)) continue;
        tails[kept_count] = tails[first + i];
        heads[kept_count] = heads[first + i];
        weights[kept_count++] = static_cast<Weight>(values[i]);
      }
    });
  });
}

double choose_bucket_width(const GraphData& graph) {
  if (graph.edge_costs.are_zero_or_equal || graph.edge_costs.min_cost < 0)
    return graph.edge_costs.max_cost;
  // Samples edges and the degrees of their heads, which weights each node by its in-degree.
  std::array<double, 64> weights;
  double degree_sum = 0;
  const Adjacency& edges = graph.outgoing;
  std::size_t sample_index = 0;
  for (double& weight : weights) {
    const std::size_t edge = get_sample_position(++sample_index, graph.directed_edge_count);
    weight = dispatch_weight_type(graph.weight_type, [&]<class Weight>(Weight) {
      return static_cast<double>(edges.weights.as<Weight>()[edge]);
    });
    degree_sum += edges.get_offsets()[edges.get_heads()[edge] + 1] -
                  edges.get_offsets()[edges.get_heads()[edge]];
  }
  std::ranges::sort(weights);
  const double degree_scaled_width = weights[16] * 2 / std::max(degree_sum / weights.size(), 1.0);
  // Most edges should fit in the circular bucket array, which must be small for a small graph.
  const double bucket_count =
      std::clamp(static_cast<double>(graph.directed_edge_count) / 32, 2.0, 2048.0);
  return std::max(
      {graph.edge_costs.min_positive_cost, degree_scaled_width, weights[56] / bucket_count});
}

void check_graph_size(const GraphOptions& options, double node_count, double directed_edge_count) {
  if (node_count < 0)
    throw_error(ErrorCode::invalid_value, "{} must not be negative, not {}", Argument("nodes"),
                *options.nodes);
  if (node_count > kMaxNodeCount || directed_edge_count > kMaxEdgeCount) {
    throw_error(ErrorCode::too_large,
                "a graph of {} nodes and {} edges is over the limits of {} and {}", node_count,
                directed_edge_count, kMaxNodeCount, kMaxEdgeCount);
  }
  require_memory(8 * node_count + 20 * directed_edge_count, "the graph");
}

}  // namespace

void build_graph_data(const GraphOptions& options, bool is_partitioned, GraphData& graph) {
  if (!options.heads || !options.tails == !options.offsets)
    throw_error(ErrorCode::incompatible_arguments, "a Graph needs {}, and either {} or {}",
                Argument("heads"), Argument("tails"), Argument("offsets"));
  check_1d_shape("heads", options.heads, {});
  const std::int64_t input_edge_count = options.heads.shape[0];
  options.tails ? check_1d_shape("tails", options.tails, input_edge_count)
                : check_1d_shape("offsets", options.offsets, {});
  const View weights = options.weights ? options.weights : make_all_true_view({input_edge_count});
  check_1d_shape("weights", weights, input_edge_count);
  std::optional<std::int64_t> node_count = options.nodes;
  if (options.offsets) node_count = std::max<std::int64_t>(options.offsets.shape[0] - 1, 0);
  const int direction_count = options.directed ? 1 : 2;
  check_graph_size(options, static_cast<double>(node_count.value_or(0)),
                   static_cast<double>(input_edge_count) * direction_count);

  Adjacency adjacency;
  Buffer tails;
  const std::int64_t max_allowed = node_count.value_or(kMaxNodeCount) - 1;
  auto* heads =
      adjacency.head_storage.ensure_capacity<VertexIndex>(input_edge_count + Adjacency::kPadding);
  std::int64_t max_index = load_indices("heads", options.heads, max_allowed, heads);
  if (options.tails) {
    max_index =
        std::max(max_index, load_indices("tails", options.tails, max_allowed,
                                         tails.ensure_capacity<VertexIndex>(input_edge_count)));
    if (!node_count)
      check_graph_size(options, static_cast<double>(max_index + 1),
                       static_cast<double>(input_edge_count) * direction_count);
  } else {
    const std::span offsets(adjacency.offset_storage.ensure_capacity<EdgeIndex>(*node_count + 1),
                            *node_count + 1);
    if (load_indices("offsets", options.offsets, input_edge_count, offsets.data()) !=
            input_edge_count ||
        offsets[0] != 0 || !std::ranges::is_sorted(offsets))
      throw_error(ErrorCode::invalid_value,
                  "{} must be non-decreasing from 0 to the number of edges, {}",
                  Argument("offsets"), input_edge_count);
  }
  graph.shape = {node_count.value_or(max_index + 1)};
  graph.is_directed = options.directed;

  const WeightStatistics statistics = compute_weight_statistics(weights);
  set_weight_type_and_bounds(statistics, weights.dtype, graph);
  const std::size_t count = input_edge_count - statistics.removed_count;
  graph.directed_edge_count = count * direction_count;
  const bool is_grouped = options.offsets && options.directed && statistics.removed_count == 0;
  if (options.offsets && !is_grouped)
    list_tails(adjacency.get_offsets(), *node_count,
               tails.ensure_capacity<VertexIndex>(input_edge_count));
  load_weights(weights, graph.weight_type, adjacency.weights,
               statistics.removed_count > 0 ? tails.as<VertexIndex>() : nullptr, heads);
  if (is_grouped) {
    graph.outgoing = std::move(adjacency);
    finish_adjacency(graph, graph.outgoing, is_partitioned);
  } else {
    group_edges(graph, {count, tails.as<VertexIndex>(), heads, adjacency.weights.as<void>()},
                !options.directed, graph.outgoing);
  }
  graph.bucket_width = choose_bucket_width(graph);
}

}  // namespace brushfire::detail
