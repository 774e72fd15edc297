#include "cases.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <ranges>
#include <utility>

namespace {

using bf::DType;

template <class Visitor>
void dispatch_dtype(DType dtype, Visitor&& visitor) {
  const auto visit_matching_type = [&](auto... values) {
    ((bf::get_dtype<decltype(values)>() == dtype ? visitor(values) : void()), ...);
  };
  visit_matching_type(bool{}, std::int8_t{}, std::uint8_t{}, std::int16_t{}, std::uint16_t{},
                      std::int32_t{}, std::uint32_t{}, std::int64_t{}, std::uint64_t{}, float{},
                      double{});
}

const std::vector<DType> kWideIntegerDTypes = {DType::int32, DType::uint32, DType::int64,
                                               DType::uint64};
const std::vector<DType> kNumericDTypes = {
    DType::int8,   DType::uint8, DType::int16,  DType::uint16,  DType::int32,
    DType::uint32, DType::int64, DType::uint64, DType::float32, DType::float64};

std::vector<bool> generate_mask(const bf::Shape& shape, Random& random) {
  const auto density = random.choose<double>({0, 0.05, 0.2, 0.3, 0.4, 0.6, 0.6, 1});
  const auto block_size = random.choose<std::int64_t>({1, 1, 1, 3, 9});
  const bool has_stripes = random.generate_bool(0.15);
  std::vector<bool> mask(get_element_count(shape));
  for (std::size_t index = 0; index < mask.size(); ++index) {
    bf::Cell corner = unravel_index(shape, index);
    const std::int64_t row = corner[std::max<std::size_t>(shape.ndim(), 2) - 2];
    for (std::size_t axis = 0; axis < shape.ndim(); ++axis)
      corner[axis] -= corner[axis] % block_size;
    const std::size_t corner_index = ravel_index(shape, corner);
    mask[index] = has_stripes             ? row % 2 == 1 && random.generate_bool(0.95)
                  : corner_index == index ? random.generate_bool(density)
                                          : mask[corner_index];
  }
  return mask;
}

ArrayData generate_costs(const bf::Shape& shape, CostKind kind, Random& random) {
  ArrayData cost = {{}, random.choose(kNumericDTypes), shape};
  if (kind == CostKind::zero_one && random.generate_bool(0.2)) cost.dtype = DType::boolean;
  if (kind == CostKind::large) cost.dtype = random.choose(kWideIntegerDTypes);
  if (kind == CostKind::huge) cost.dtype = DType::int64;
  if (kind == CostKind::floating)
    cost.dtype = random.choose<DType>({DType::float32, DType::float64});
  if (kind == CostKind::extreme) cost.dtype = DType::float64;
  const std::int64_t min_cost = random.generate_integer(0, 1);
  const std::int64_t nonzero_cost =
      cost.dtype == DType::boolean ? 1 : random.choose<int>({1, 1, 1, 7});
  const auto max_cost = kind == CostKind::small ? random.choose<std::int64_t>({2, 9, 127})
                        : kind == CostKind::large
                            ? random.choose<std::int64_t>({254, 255, 1000, 65535, 1 << 30})
                            : std::int64_t{1} << random.generate_integer(36, 44);
  const bool uses_tenths = random.generate_bool(0.4);
  const auto wall_probability = random.choose<double>({0, 0.1});
  for (const bool is_marked : generate_mask(shape, random)) {
    auto value = static_cast<long double>(random.generate_integer(min_cost, max_cost));
    if (kind == CostKind::unit) value = nonzero_cost;
    if (kind == CostKind::zero_one) value = is_marked ? nonzero_cost : 0;
    if (kind == CostKind::floating)
      value = uses_tenths ? static_cast<double>(random.generate_integer(min_cost, 4)) / 10
                          : random.generate_double(0.5, 9);
    if (kind == CostKind::extreme)
      value = is_marked ? 0 : std::pow(10.0, random.generate_integer(-300, 300));
    if (cost.dtype == DType::float32) value = static_cast<float>(value);
    if (cost.is_floating_point() && random.generate_bool(wall_probability))
      value = random.generate_bool(0.5) ? NAN : INFINITY;
    cost.values.push_back(value);
  }
  return cost;
}

std::vector<bf::Move> generate_moves(std::size_t ndim, bool allows_duplicates, Random& random) {
  const auto generate_weight = [&, is_floating = random.generate_bool(0.3)]() -> bf::Number {
    if (is_floating) return random.choose<double>({0, 0.1, 0.7, 1, 2.5});
    return random.generate_integer(0, 3);
  };
  const int axis_count = static_cast<int>(ndim);
  const std::int64_t kind = random.generate_integer(0, 5);
  if (kind == 0) return bf::Moves::cross(generate_weight(), axis_count).get_list();
  if (kind == 1) return bf::Moves::box(1, generate_weight(), axis_count).get_list();
  if (kind == 2 && allows_duplicates)
    return (bf::Moves::cross(0, axis_count) +
            bf::Moves::box(4 - axis_count, generate_weight(), axis_count))
        .get_list();
  if (kind == 3) {
    std::vector<bf::Move> selected_moves = {};
    const bf::Moves cross = bf::Moves::cross(1, axis_count);
    for (const bf::Move& move : cross.get_list()) {
      if (selected_moves.empty() || random.generate_bool(0.7))
        selected_moves.push_back({move.offset, generate_weight()});
    }
    return selected_moves;
  }
  const int radius = random.choose<int>({1, 1, 2, 4});
  const auto box_moves = bf::Moves::box(radius, 1, axis_count).get_list();
  std::vector<bf::Move> moves;
  for (const bf::Move& move : box_moves) {
    if (random.generate_bool(5.0 / static_cast<double>(box_moves.size())))
      moves.push_back({move.offset, generate_weight()});
  }
  if (moves.empty() || random.generate_bool(0.1))
    moves.push_back({ndim == 2 ? bf::Cell{-1, 40} : bf::Cell{0, 9, -30}, generate_weight()});
  return moves;
}

}  // namespace

bf::Array make_random_layout(const ArrayData& data, Random& random) {
  if (!data) return {};
  const std::size_t ndim = data.shape.ndim();
  const bool is_contiguous = random.generate_bool(0.5);
  std::vector<std::size_t> order(ndim);
  std::ranges::iota(order | std::views::reverse, 0);
  if (!is_contiguous) std::swap(order[0], order[random.generate_integer(0, std::ssize(order) - 1)]);
  bf::Array array = {nullptr, bf::view(nullptr, data.dtype, data.shape)};
  std::int64_t size = 1;
  std::int64_t origin = 0;
  for (const std::size_t axis : order) {
    size *= !is_contiguous && random.generate_bool(0.3) ? 2 : 1;
    const bool is_reversed = !is_contiguous && random.generate_bool(0.3);
    array.view.strides[axis] = is_reversed ? -size : size;
    origin += is_reversed ? size * std::max<std::int64_t>(data.shape[axis] - 1, 0) : 0;
    size *= std::max<std::int64_t>(data.shape[axis], 1);
  }
  dispatch_dtype(data.dtype, [&]<class T>(T) {
    const std::shared_ptr<T[]> memory(new T[size]());
    for (std::size_t index = 0; index < data.values.size(); ++index) {
      const bf::Cell cell = unravel_index(data.shape, index);
      memory[std::inner_product(cell.begin(), cell.end(), array.view.strides.begin(), origin)] =
          static_cast<T>(data.values[index]);
    }
    array.owner = memory;
    array.view.data = memory.get() + origin;
  });
  return array;
}

long double get_element(const bf::View& array, std::size_t index) {
  long double value = 0;
  dispatch_dtype(array.dtype,
                 [&]<class T>(T) { value = static_cast<const T*>(array.data)[index]; });
  return value;
}

std::span<const std::byte> get_bytes(const bf::View& array) {
  std::size_t element_size = 0;
  dispatch_dtype(array.dtype, [&]<class T>(T) { element_size = sizeof(T); });
  return {static_cast<const std::byte*>(array.data), get_element_count(array.shape) * element_size};
}

long double ArrayData::find_max_magnitude() const {
  long double max_magnitude = 1;
  for (const long double value : values) {
    if (std::isfinite(value)) max_magnitude = std::max(max_magnitude, std::abs(value));
  }
  return max_magnitude;
}

void GridCase::set_step(bf::Step rule, CostKind costs, Random& random) {
  step = rule;
  if (step != bf::Step::move) return;
  bf::Shape cost_shape = {move_count > 0 ? move_count : std::ssize(listed_moves)};
  for (const std::int64_t extent : shape) cost_shape.push_back(extent);
  cost = generate_costs(cost_shape, costs, random);
}

long double GridCase::compute_max_edge_cost() const {
  long double max_weight = 1;
  for (const bf::Move& move : listed_moves)
    max_weight = std::max(max_weight, move.weight.as<long double>());
  long double max_cost = max_weight * cost.find_max_magnitude();
  for (const bf::Link& link : links) max_cost = std::max(max_cost, link.price.as<long double>());
  return max_cost;
}

bf::GridOptions GridCase::make_options(std::vector<bf::Array>& arrays, Random& random) const {
  const bf::Array mask = make_random_layout(passable, random);
  const bf::Array costs = make_random_layout(cost, random);
  const bf::Array labels = make_random_layout(regions, random);
  arrays.insert(arrays.end(), {mask, costs, labels});
  return {.passable = mask.view,
          .cost = costs.view,
          .moves = hex              ? bf::Moves::hex(*hex)
                   : move_count > 0 ? bf::Moves::numbered(move_count)
                                    : bf::Moves(listed_moves),
          .step = step,
          .spacing = spacing,
          .corners = corners,
          .wrap = wrap,
          .links = links,
          .regions = labels.view};
}

bf::Grid GridCase::build_space(Random& random) const {
  std::vector<bf::Array> arrays;
  return bf::Grid(make_options(arrays, random));
}

GridCase generate_grid(const bf::Shape& shape, CostKind costs, Random& random) {
  GridCase grid = {.shape = shape, .move_count = shape.ndim() == 2 ? 4 : 6};
  if (costs != CostKind::unit || random.generate_bool(0.2))
    grid.cost = generate_costs(shape, costs, random);
  if (!grid.cost || random.generate_bool(0.5)) {
    grid.passable = {
        {}, random.generate_bool(0.5) ? DType::boolean : random.choose(kNumericDTypes), shape};
    const int passable_value =
        grid.passable.dtype == DType::boolean ? 1 : random.choose<int>({1, 100});
    for (const bool is_wall : generate_mask(shape, random))
      grid.passable.values.push_back(is_wall ? 0 : passable_value);
  }
  return grid;
}

void randomize_regions(GridCase& grid, Random& random) {
  // The labels of each set are equal in their low bits, which a narrowing would confuse.
  grid.regions = random.choose<ArrayData>({{{1, 2, 255}, DType::uint8},
                                           {{1, -1, 257}, DType::int16},
                                           {{7, 8, 9}, DType::int64},
                                           {{1, 65537, -65535}, DType::int32},
                                           {{1, 0x1p32L + 1, 0x1p63L + 1}, DType::uint64},
                                           {{1, 1, 1}, DType::boolean}});
  std::vector<long double> labels = std::exchange(grid.regions.values, {});
  labels.insert(labels.end(), {labels[0], 0});
  grid.regions.shape = grid.shape;
  const std::int64_t block_side = random.choose<std::int64_t>({2, 7, 40});
  const double noise = random.choose<double>({0, 0.02, 0.3});
  std::vector<long double> block_labels(101);
  for (long double& label : block_labels) label = random.choose(labels);
  for (std::size_t index = 0; index < get_element_count(grid.shape); ++index) {
    std::size_t block = 0;
    for (const std::int64_t coordinate : unravel_index(grid.shape, index))
      block = 13 * block + coordinate / block_side;
    grid.regions.values.push_back(random.generate_bool(noise)
                                      ? random.choose(labels)
                                      : block_labels[block % block_labels.size()]);
  }
}

void randomize_move_options(GridCase& grid, CostKind costs, Random& random) {
  const std::size_t ndim = grid.shape.ndim();
  grid.move_count =
      random.choose(ndim == 2 ? std::vector{0, 4, 8, 8, 16} : std::vector{0, 6, 18, 26});
  grid.step = random.choose<bf::Step>(
      {bf::Step::enter, bf::Step::enter, bf::Step::mean, bf::Step::mean, bf::Step::move});
  grid.corners =
      random.choose<bf::Corners>({bf::Corners::sealed, bf::Corners::clear, bf::Corners::cut});
  if (grid.move_count == 0)
    grid.listed_moves = generate_moves(ndim, grid.step != bf::Step::move, random);
  if (random.generate_bool(0.4)) {
    const bool has_column_widths = ndim == 2 && random.generate_bool(0.3);
    for (std::size_t axis = has_column_widths ? 1 : 0; axis < ndim; ++axis)
      grid.spacing.axes.push_back(random.choose<double>({0.3, 1, 2, 30.5}));
    for (std::int64_t row = 0; has_column_widths && row < grid.shape[0]; ++row)
      grid.spacing.column_widths.push_back(random.generate_double(0.5, 2));
  }
  if (ndim == 2 && random.generate_bool(0.15)) {
    grid.hex = static_cast<bf::Hex>(random.generate_integer(0, 4));
    grid.move_count = grid.hex == bf::Hex::axial ? 6 : 8;
    grid.spacing = {std::vector(random.generate_integer(0, 1), 0.7)};
  }
  grid.set_step(grid.step, costs, random);
}

void randomize_extra_edges(GridCase& grid, Random& random) {
  for (std::size_t axis = 0; axis < grid.shape.ndim(); ++axis) {
    const bool can_wrap = (axis > 0 || grid.spacing.column_widths.empty()) &&
                          (!grid.hex || grid.shape[axis] % 2 == 0);
    grid.wrap.axes.at(axis + 3 - grid.shape.ndim()) = can_wrap && random.generate_bool(0.5);
  }
  const auto generate_cell = [&] {
    return unravel_index(
        grid.shape,
        random.generate_integer(0, static_cast<std::int64_t>(get_element_count(grid.shape)) - 1));
  };
  const auto link_costs =
      random.choose<std::vector<bf::Number>>({{1}, {0, 1}, {0, 3, 40}, {0.1, 2}});
  for (int count = random.choose<int>({0, 1, 3, 40}); count > 0; --count) {
    const bf::Cell from = !grid.links.empty() && random.generate_bool(0.3)
                              ? random.choose(grid.links).to
                              : generate_cell();
    grid.links.push_back({from, generate_cell(), random.choose(link_costs)});
  }
}

GridCase generate_small_grid(Random& random) {
  const auto generate_extent = [&] {
    return random.choose<std::int64_t>({1, 2, 8, 13, 16, 34, 50});
  };
  const auto costs = static_cast<CostKind>(random.generate_integer(0, 6));
  GridCase grid = generate_grid(
      random.generate_bool(0.2)
          ? bf::Shape{generate_extent() % 11, generate_extent() % 20, generate_extent() % 20}
          : bf::Shape{generate_extent(), generate_extent()},
      costs, random);
  if (random.generate_bool(0.7)) randomize_move_options(grid, costs, random);
  if (random.generate_bool(0.4)) randomize_extra_edges(grid, random);
  if (random.generate_bool(0.2)) randomize_regions(grid, random);
  return grid;
}

GridCase generate_region_grid(int move_count, CostKind costs, Random& random) {
  const bool is_3d = move_count == 6 || move_count == 26;
  const auto generate_extent = [&] {
    return is_3d ? random.generate_integer(9, 19) : random.generate_integer(33, 70);
  };
  bf::Shape shape = {generate_extent(), generate_extent()};
  if (is_3d) shape.push_back(generate_extent());
  GridCase grid = generate_grid(shape, costs, random);
  grid.move_count = move_count;
  randomize_regions(grid, random);
  if (random.generate_bool(0.5)) grid.passable = {};
  if (random.generate_bool(0.2)) randomize_extra_edges(grid, random);
  return grid;
}

GridCase generate_region_grid(Random& random) {
  const auto costs = static_cast<CostKind>(random.generate_integer(0, 5));
  const int move_count = random.choose<int>({4, 4, 8, 16, 6, 26});
  GridCase grid = generate_region_grid(move_count, costs, random);
  grid.corners = static_cast<bf::Corners>(random.generate_integer(0, 2));
  grid.set_step(static_cast<bf::Step>(random.generate_integer(0, 2)), costs, random);
  return grid;
}

GridCase make_serpentine_grid(std::int64_t side) {
  GridCase grid = {.shape = {side, side}};
  grid.passable = {{}, bf::DType::boolean, grid.shape};
  for (std::int64_t row = 0; row < side; ++row) {
    for (std::int64_t column = 0; column < side; ++column)
      grid.passable.values.push_back(row % 2 == 0 || column == (row % 4 == 1 ? side - 1 : 0));
  }
  return grid;
}

ArrayData generate_deadlines(const bf::Shape& shape, Random& random) {
  ArrayData deadlines = {
      {}, random.choose<DType>({DType::int32, DType::float32, DType::float64}), shape};
  const auto max_deadline = random.choose<std::int64_t>({20, 200, 5000});
  for (const bool is_infinite : generate_mask(shape, random)) {
    const double deadline = static_cast<double>(random.generate_integer(-2, max_deadline)) /
                            (deadlines.is_floating_point() ? 2 : 1);
    deadlines.values.push_back(!is_infinite                    ? deadline
                               : deadlines.is_floating_point() ? bf::kUnreached<double>
                                                               : INT32_MAX);
  }
  return deadlines;
}

bf::Graph GraphCase::build_space(Random& random) const {
  const std::array arrays = {make_random_layout(tails, random), make_random_layout(heads, random),
                             make_random_layout(weights, random)};
  return bf::Graph({arrays[0].view, arrays[1].view, arrays[2].view, shape[0], directed});
}

std::set<double> GraphCase::list_possible_edge_costs() const {
  std::set<double> edge_costs;
  for (const auto& out_edges : list_edges<double>()) {
    for (const auto& edge : out_edges) edge_costs.insert(edge.cost);
  }
  return edge_costs;
}

GraphCase generate_graph(CostKind costs, Random& random) {
  const auto node_count = random.choose<std::int64_t>({1, 2, 9, 63, 64, 65, 300, 1500});
  const std::int64_t edge_count = node_count * random.choose<int>({0, 1, 3, 6, 6, 24}) / 2;
  const ArrayData endpoints = {{}, random.choose(kWideIntegerDTypes), {edge_count}};
  GraphCase graph = {{node_count}, endpoints, endpoints, {}, random.generate_bool(0.7)};
  const std::int64_t max_offset = random.choose<std::int64_t>({3, node_count, node_count});
  const auto hub_probability = random.choose<double>({0, 0.3});
  for (std::int64_t edge = 0; edge < edge_count; ++edge) {
    const std::int64_t tail = random.generate_integer(
        0, random.generate_bool(hub_probability) ? node_count / 100 : node_count - 1);
    graph.tails.values.push_back(tail);
    graph.heads.values.push_back((tail + random.generate_integer(0, max_offset)) % node_count);
  }
  if (costs != CostKind::unit || random.generate_bool(0.5))
    graph.weights = generate_costs({edge_count}, costs, random);
  return graph;
}

GraphCase generate_potential_graph(Random& random) {
  GraphCase graph = generate_graph(CostKind::small, random);
  graph.directed = true;
  graph.weights.dtype = random.choose<DType>({DType::int32, DType::int64, DType::float64});
  std::vector<std::int64_t> potentials(graph.shape[0]);
  const auto max_potential = random.choose<std::int64_t>({3, 200, 1 << 29});
  for (std::int64_t& potential : potentials) potential = random.generate_integer(0, max_potential);
  for (std::size_t edge = 0; edge < graph.weights.values.size(); ++edge) {
    long double& weight = graph.weights.values[edge];
    weight = (std::isfinite(weight) ? weight : 0) + potentials[graph.heads.values[edge]] -
             potentials[graph.tails.values[edge]];
  }
  return graph;
}
