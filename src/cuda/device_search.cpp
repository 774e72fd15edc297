// The host side of the GPU engine: it specializes the kernels of relax_tiles.hpp for a stencil, and
// launches one per round until no tile is active, the budget is exhausted or the caller cancels.
#include "cuda/device_search.hpp"

#include <algorithm>

#include <format>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "cuda/compiler.hpp"
#include "cuda/kernels/parameters.hpp"
#include "engine/cost_model.hpp"

namespace brushfire::detail::cuda {
namespace {

DistanceBits to_distance_bits(Number value, DType dtype) {
  if (dtype == DType::float64) return {.real = value.as<double>()};
  return {.integer = value.as<std::int64_t>()};
}

class DeviceSearch {
 public:
  DeviceSearch(const GridProblem& problem, const DeviceCells& cells, Stream& stream,
               ExecutionContext& context)
      : problem_(problem),
        grid_(problem.grid),
        cells_(cells),
        stream_(stream),
        context_(context),
        axis_count_(grid_.extent.get_plane_count() == 1 ? 2 : 3),
        mask_dtype_(grid_.stencil.moves.size() <= 8    ? DType::uint8
                    : grid_.stencil.moves.size() <= 16 ? DType::uint16
                                                       : DType::uint32) {
    if (!grid_.stencil.row_weights.empty())
      row_weights_ = stream.upload_array<double>(grid_.stencil.row_weights);
    create_worklist();
  }

  RunStatus compute_distances(void* distances, const WorkBudget& budget) {
    fill_device_unreached(distances, problem_.dtype, grid_.get_vertex_count(), stream_);
    // An edge from outside the grid needs no mask, since its tail is unreached.
    const bool needs_mask = cells_.has_walls || cells_.region_ids || grid_.stencil.is_staggered;
    const DeviceBuffer edge_masks = needs_mask ? mark_edges(nullptr) : nullptr;
    seed_tiles(std::format("SeedSources<{}, {}>", get_type_name(problem_.dtype), axis_count_),
               distances, nullptr, nullptr);
    const std::string policy =
        std::format("DistancePolicy<{}, {}, CostRule{{{}}}, {}, {}>", get_type_name(problem_.dtype),
                    get_type_name(grid_.cells.dtype), std::to_underlying(grid_.rule),
                    problem_.reverse, row_weights_ != nullptr);
    return run_rounds(policy, distances, edge_masks.get(), budget);
  }

  void compute_ranks(const void* distances, void* ranks) {
    stream_.set_bytes(ranks, 0xFF, grid_.get_vertex_count() * sizeof(std::int32_t));
    const DeviceBuffer edge_masks = mark_edges(distances);
    seed_tiles(std::format("SeedRoots<{}, {}, {}>", get_type_name(problem_.dtype),
                           get_type_name(mask_dtype_), axis_count_),
               const_cast<void*>(distances), ranks, edge_masks.get());
    run_rounds("RankPolicy", ranks, edge_masks.get(), {});
  }

 private:
  void create_worklist() {
    const Point& size = grid_.extent.size();
    const std::int64_t side = get_tile_side(axis_count_);
    const Extent tiles({(size.plane + side - 1) / side, (size.row + side - 1) / side,
                        (size.column + side - 1) / side});
    const std::size_t tile_count = tiles.get_cell_count();
    worklist_storage_ = stream_.allocate(5 * tile_count * sizeof(unsigned) + sizeof(RoundCounters));
    auto* words = static_cast<unsigned*>(worklist_storage_.get());
    worklist_ = {size,
                 tiles.size(),
                 static_cast<unsigned>(tile_count),
                 words,
                 words + 2 * tile_count,
                 words + 4 * tile_count,
                 reinterpret_cast<RoundCounters*>(words + 5 * tile_count)};
    stream_.set_bytes(worklist_.keys, 0xFF, 2 * tile_count * sizeof(unsigned));
    stream_.set_bytes(worklist_.reached_counts, 0,
                      tile_count * sizeof(unsigned) + sizeof(RoundCounters));
    stream_.set_bytes(
        reinterpret_cast<std::byte*>(worklist_.counters) + offsetof(RoundCounters, min_keys), 0xFF,
        sizeof(RoundCounters::min_keys));
  }

  // Marks the open edges, or with `distances` the tight ones.
  DeviceBuffer mark_edges(const void* distances) {
    const Stencil& stencil = grid_.stencil;
    const std::size_t cell_count = grid_.get_vertex_count();
    DeviceBuffer edge_masks = stream_.allocate(cell_count * get_element_size(mask_dtype_));
    const DeviceBuffer moves = stream_.upload_array<StencilMove>(stencil.moves);
    const DeviceBuffer required_cells = stream_.upload_array<RequiredCell>(stencil.required_cells);
    RegionView regions;
    if (cells_.has_u16_region_ids) {
      regions.ids_u16 = static_cast<const std::uint16_t*>(cells_.region_ids.get());
    } else {
      regions.ids_u32 = static_cast<const std::uint32_t*>(cells_.region_ids.get());
    }
    // The layout does not depend on the cost type.
    const MarkParameters<std::uint8_t> parameters = {
        {grid_.extent.size(), static_cast<std::ptrdiff_t>(cell_count), grid_.rule,
         static_cast<const std::uint8_t*>(cells_.costs.get()), nullptr,
         static_cast<const StencilMove*>(moves.get()),
         static_cast<const RequiredCell*>(required_cells.get()),
         static_cast<const double*>(row_weights_.get()), regions},
        static_cast<int>(stencil.moves.size()),
        problem_.reverse,
        distances,
        edge_masks.get()};
    stream_.launch_for_elements(
        std::format("MarkEdges<{}, {}, {}>", get_type_name(grid_.cells.dtype),
                    get_type_name(problem_.dtype), get_type_name(mask_dtype_)),
        cell_count, &parameters);
    return edge_masks;
  }

  void seed_tiles(const std::string& kernel_type, void* distances, void* ranks, void* edge_masks) {
    const SourceSet& source_set = problem_.source_set;
    std::vector<DistanceBits> starts;
    starts.reserve(source_set.starts.size());
    for (const Number start : source_set.starts)
      starts.push_back(to_distance_bits(start, problem_.dtype));
    const DeviceBuffer device_vertices = stream_.upload_array<VertexIndex>(source_set.vertices);
    const DeviceBuffer device_starts = stream_.upload_array<DistanceBits>(starts);
    const DeviceBuffer device_ranks = ranks != nullptr && !source_set.ranks.empty()
                                          ? stream_.upload_array<std::int32_t>(source_set.ranks)
                                          : nullptr;
    const SeedParameters parameters = {worklist_,
                                       source_set.size(),
                                       static_cast<const VertexIndex*>(device_vertices.get()),
                                       static_cast<const DistanceBits*>(device_starts.get()),
                                       source_set.has_uniform_start() ? 0U : 1U,
                                       to_distance_bits(source_set.min_start, problem_.dtype),
                                       to_distance_bits(problem_.limit, problem_.dtype),
                                       distances,
                                       static_cast<const std::int32_t*>(device_ranks.get()),
                                       static_cast<std::uint32_t*>(ranks),
                                       edge_masks};
    stream_.launch_for_elements(kernel_type, source_set.size(), &parameters);
  }

  std::string format_relax_kernel(std::string_view policy) const {
    const Stencil& stencil = grid_.stencil;
    const auto format_point = [](const Point& point) {
      return std::format("{{{}, {}, {}}}", point.plane, point.row, point.column);
    };
    std::string moves;
    std::int64_t radius = 1;
    for (std::size_t k = 0; k < stencil.moves.size(); ++k) {
      const StencilMove& move = stencil.moves[k];
      // Such a move leaves the grid from every cell.
      if (move.delta == 0) continue;
      radius = std::max(radius, get_chebyshev_length(move.offset));
      const auto get_crossed = [&](std::size_t i) {
        return move.is_knight ? stencil.required_cells[move.first_required_cell + i].offset
                              : Point{};
      };
      moves +=
          std::format(", DeviceMove{{{}, {}, {}, {{{}, {}}}}}", k,
                      format_point(problem_.reverse ? -move.offset : move.offset), move.is_knight,
                      format_point(get_crossed(0)), format_point(get_crossed(1)));
    }
    return std::format("RelaxTiles<{}, {}, {}, {}{}>", policy, get_type_name(mask_dtype_),
                       axis_count_, radius, moves);
  }

  // Returns about the distance across one tile.
  float choose_delta() const {
    const EdgeCostBounds& costs = grid_.edge_costs;

    return static_cast<float>(get_tile_side(axis_count_) * (costs.min_cost + costs.max_cost) / 2);
  }

  RunStatus run_rounds(std::string_view policy, void* values, const void* edge_masks,
                       const WorkBudget& budget) {
    const Kernel kernel =
        stream_.get_kernel(format_relax_kernel(policy), get_tile_thread_count(axis_count_));
    const int block_count =
        static_cast<int>(std::min<unsigned>(kernel.resident_block_count, worklist_.tile_count));
    RelaxParameters parameters = {worklist_,
                                  0,
                                  choose_delta(),
                                  values,
                                  edge_masks,
                                  cells_.costs.get(),
                                  static_cast<const double*>(row_weights_.get()),
                                  {},
                                  to_distance_bits(problem_.source_set.min_start, problem_.dtype),
                                  to_distance_bits(problem_.limit, problem_.dtype)};
    for (std::size_t k = 0; k < grid_.stencil.moves.size(); ++k)
      parameters.weights[k] =
          to_distance_bits(get_move_weight(grid_.stencil.moves[k]), problem_.dtype);

    // Reading the counters synchronizes the stream, so rounds are launched in batches.
    constexpr unsigned kMaxBatchSize = 48;
    std::size_t reached_count = 0;
    for (unsigned batch_size = 6;; batch_size = std::min(2 * batch_size, kMaxBatchSize)) {
      // The kernel uses the round modulo 2 and 3, and every batch is a multiple of 6.
      for (parameters.round = 0; parameters.round < batch_size; ++parameters.round)
        stream_.launch(kernel, block_count, &parameters);
      const auto counters = stream_.download_value<RoundCounters>(worklist_.counters);
      context_.counters.tile_visit_count = counters.visit_count;
      context_.counters.tile_ns = cost_model::kCudaRoundNs * counters.round_count +
                                  cost_model::kCudaPassNs * counters.critical_pass_count;

      context_.reporter.advance(counters.reached_count -
                                std::exchange(reached_count, counters.reached_count));
      context_.reporter.poll(cost_model::kCudaBatchWork);
      if (counters.list_sizes[0] == 0) return RunStatus::finished;
      WorkBudget device_budget = budget;
      device_budget.fixed_budget_ns +=
          cost_model::kCudaStartBudgetNs +
          cost_model::kTransferNs * static_cast<double>(grid_.get_vertex_count());
      if (device_budget.is_exhausted(context_.counters.tile_ns, reached_count))
        return RunStatus::over_budget;
    }
  }

  const GridProblem& problem_;
  const GridData& grid_;
  const DeviceCells& cells_;
  Stream& stream_;
  ExecutionContext& context_;
  int axis_count_;
  DType mask_dtype_;
  DeviceBuffer row_weights_;
  DeviceBuffer worklist_storage_;
  Worklist worklist_{};
};

DeviceCells upload_cells(const GridData& grid, Stream& stream) {
  const std::size_t cell_count = grid.get_vertex_count();
  DeviceCells cells = {grid.cells.dispatch_storage(
      [&](const auto* costs) { return stream.upload_array(std::span(costs, cell_count)); })};
  if (const RegionView regions = grid.regions.get_view()) {
    cells.has_u16_region_ids = regions.ids_u16 != nullptr;
    cells.region_ids = cells.has_u16_region_ids
                           ? stream.upload_array(std::span(regions.ids_u16, cell_count))
                           : stream.upload_array(std::span(regions.ids_u32, cell_count));
  }
  return cells;
}

std::optional<double> estimate_cuda_ns(const DistanceProblem& problem) {
  const bool is_supported = !problem.space.is_graph() &&
                            problem.space.get_grid().device == Device::cuda && !problem.bounds &&
                            !problem.is_warm_start && problem.range.cannot_overflow();
  // The caller chose the device, so it precedes every other engine.
  return is_supported ? std::optional(0.0) : std::nullopt;
}

RunStatus run_cuda_engine(const DistanceProblem& problem, DistanceOutput& output,
                          const WorkBudget& budget, ExecutionContext& context) {
  Stream stream({}, context.thread_count);
  const DeviceCells cells = upload_cells(problem.space.get_grid(), stream);
  const std::size_t byte_count = problem.space.get_vertex_count() * get_element_size(problem.dtype);
  const DeviceBuffer distances = stream.allocate(byte_count);
  const RunStatus status = compute_device_distances(GridProblem(problem), cells, distances.get(),
                                                    budget, stream, context);
  if (status == RunStatus::finished)
    stream.download(output.array.data, distances.get(), byte_count);
  return status;
}

}  // namespace

void fill_device_unreached(void* distances, DType dtype, std::size_t count, Stream& stream) {
  const MapParameters parameters = {.count = count, .output = distances};
  stream.launch_for_elements(std::format("FillUnreached<{}>", get_type_name(dtype)), count,
                             &parameters);
}

RunStatus compute_device_distances(const GridProblem& problem, const DeviceCells& cells,
                                   void* distances, const WorkBudget& budget, Stream& stream,
                                   ExecutionContext& context) {
  return DeviceSearch(problem, cells, stream, context).compute_distances(distances, budget);
}

void compute_device_ranks(const GridProblem& problem, const DeviceCells& cells,
                          const void* distances, void* ranks, Stream& stream,
                          ExecutionContext& context) {
  DeviceSearch(problem, cells, stream, context).compute_ranks(distances, ranks);
}

const DistanceEngine kCudaTileEngine = {
    "cuda-tiles", {Method::tiles}, estimate_cuda_ns, run_cuda_engine};

}  // namespace brushfire::detail::cuda
