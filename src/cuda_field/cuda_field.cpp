// A search whose distances stay on the device. If the GPU engine exceeds its budget, as on a maze,
// or the distances may overflow, the CPU searches a host copy of the grid and uploads the result.
#include <format>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "cuda/compiler.hpp"
#include "cuda/kernels/parameters.hpp"
#include "cuda_field/cuda_grid_data.hpp"
#include "field/distance_types.hpp"
#include "field/search.hpp"
#include "planner/planner.hpp"

namespace brushfire {
namespace detail {

class CudaFieldData {
 public:
  CudaFieldData(std::shared_ptr<const CudaGridData> grid, const Sources& sources,
                const SearchOptions& options, std::uintptr_t stream_handle)
      : grid_(std::move(grid)),
        reverse_(options.reverse),
        thread_count_(choose_thread_count(4 * get_count(), options.threads)) {
    check_cuda_options(options);
    check_search_options(get_geometry(), options, options.dtype);
    cuda::Stream stream = open_stream(stream_handle);
    Buffer staging;
    const bool has_integer_starts = collect_sources(
        get_geometry(), sources, options, staging, source_set_, labels_,
        [&](std::span<const VertexIndex> vertices) { return find_walls(vertices, stream); });
    dtype_ = choose_distance_type(get_geometry(), source_set_, has_integer_starts, options.dtype);
    output_dtype_ = options.dtype.value_or(dtype_);
    distances_ = stream.allocate(get_count() * get_element_size(dtype_));
    if (!search_on_device(options, stream)) search_on_host(options, stream);
    // A distance that does not fit the output type is an error of the search, as on the host.
    if (output_dtype_ != dtype_) converted_distance_ = convert_distance(stream);
  }

  Array copy_distance(std::uintptr_t stream_handle) {
    cuda::Stream stream = open_stream(stream_handle);
    const ForkSafeLock lock(mutex_);
    return converted_distance_.owner ? std::exchange(converted_distance_, {})
                                     : convert_distance(stream);
  }

  Array copy_reached(std::uintptr_t stream_handle) const {
    cuda::Stream stream = open_stream(stream_handle);
    return map_cells(std::format("IsReached<{}>", cuda::get_type_name(dtype_)),
                     {.input = distances_.get()}, DType::boolean, stream);
  }

  Array copy_nearest(std::uintptr_t stream_handle) {
    cuda::Stream stream = open_stream(stream_handle);
    const DType id_dtype = labels_.dtype.value_or(DType::int32);
    if (log_.get_runs().empty() || log_.get_runs().back().engine != cuda::kCudaTileEngine.name) {
      const Array ids = allocate_output(id_dtype, stream);
      stream.upload(const_cast<void*>(ids.view.data), get_host_field().nearest_view().data,
                    get_count() * get_element_size(id_dtype));
      return ids;
    }
    Array ranks = compute_ranks(stream);
    if (!labels_.dtype) return ranks;
    return dispatch_dtype(id_dtype, [&]<class Label>(Label) {
      std::vector<Label> label_by_rank(source_set_.max_rank + 1);
      for (std::int32_t rank = 0; rank <= source_set_.max_rank; ++rank)
        label_by_rank[rank] = labels_.get_label<Label>(rank);
      const cuda::DeviceBuffer table = stream.upload_array<Label>(label_by_rank);
      return map_cells(std::format("Gather<{}>", cuda::get_type_name(id_dtype)),
                       {.input = ranks.view.data, .table = table.get()}, id_dtype, stream);
    });
  }

  const AnyField& get_host_field() {
    const ForkSafeLock lock(host_mutex_);
    if (host_field_) return *host_field_;
    AnyField field;
    FieldData& data = create_host_data(field);
    const std::shared_ptr<const SpaceData> space = SpaceAccess::share_data(grid_->get_host_grid());
    require_memory(static_cast<double>(get_count() * get_element_size(dtype_)), "the host copy");
    data.distances = allocate_distances(get_count(), dtype_, data.distance_storage);
    open_stream(0).download(data.distances.data, distances_.get(),
                            get_count() * get_element_size(dtype_));
    data.log = log_;
    data.thread_count = thread_count_;
    data.set_direction(*space, reverse_);
    data.convert_output(*space);
    data.space = space;
    return host_field_.emplace(std::move(field));
  }

  int get_device_index() const { return grid_->device_index; }
  const RunLog& get_log() const { return log_; }
  SearchStatistics get_statistics() {
    const ForkSafeLock lock(mutex_);
    SearchStatistics statistics = {{}, nearest_runs_};
    statistics.runs.assign_range(log_.get_runs());
    return statistics;
  }

 private:
  const GridData& get_geometry() const { return grid_->geometry; }
  std::size_t get_count() const { return get_geometry().get_vertex_count(); }
  cuda::Stream open_stream(std::uintptr_t handle) const {
    return cuda::Stream({grid_->device_index, handle}, thread_count_);
  }

  GridProblem make_problem(Number limit) const {
    const GridData& grid = get_geometry();
    return GridProblem({grid, source_set_, reverse_ && !grid.is_symmetric(), dtype_, limit,
                        compute_value_range(grid, source_set_)});
  }

  std::vector<bool> find_walls(std::span<const VertexIndex> vertices, cuda::Stream& stream) const {
    std::vector<bool> is_wall(vertices.size());
    if (!grid_->cells.has_walls) return is_wall;
    const DType dtype = get_geometry().cells.dtype;
    const cuda::DeviceBuffer indices = stream.upload_array(vertices);
    const cuda::DeviceBuffer device_costs =
        stream.allocate(vertices.size() * get_element_size(dtype));
    const cuda::MapParameters parameters = {.count = vertices.size(),
                                            .input = indices.get(),
                                            .output = device_costs.get(),
                                            .table = grid_->cells.costs.get()};
    stream.launch_for_elements(std::format("MapElements<Gather<{}>>", cuda::get_type_name(dtype)),
                               vertices.size(), &parameters);
    const Array costs = download_array(stream, device_costs.get(), dtype, {vertices.size()});
    dispatch_dtype(dtype, [&]<class Cost>(Cost) {
      for (std::size_t i = 0; i < vertices.size(); ++i)
        is_wall[i] = static_cast<const Cost*>(costs.view.data)[i] == kWall<Cost>;
    });
    return is_wall;
  }

  // Returns whether the distances are final.
  bool search_on_device(const SearchOptions& options, cuda::Stream& stream) {
    const std::optional<Number> limit = convert_limit(dtype_, options.limit, source_set_);
    if (!limit || source_set_.size() == 0) {
      cuda::fill_device_unreached(distances_.get(), dtype_, get_count(), stream);
      log_.method = Method::tiles;
      return true;
    }
    const GridProblem problem = make_problem(*limit);
    const PlanStep<DistanceEngine> step =
        plan_distances(problem, options.method).get_steps().front();
    if (step.engine != &cuda::kCudaTileEngine) return false;
    ProgressReporter reporter(options.progress, get_count());
    EngineScratch scratch;
    ExecutionContext context = {thread_count_, reporter, scratch};
    const RunStatus status = cuda::compute_device_distances(problem, grid_->cells, distances_.get(),
                                                            step.budget, stream, context);
    log_.append_run({step.engine->name, status, reporter.get_completed_count(),
                     context.counters.tile_visit_count});
    log_.method = step.method;
    return status == RunStatus::finished;
  }

  FieldData& create_host_data(AnyField& field) const {
    FieldData& data = FieldAccess::get_or_create_data(field);
    data.source_set = source_set_;
    data.labels = labels_;
    data.output_dtype = output_dtype_;
    return data;
  }

  void search_on_host(const SearchOptions& options, cuda::Stream& stream) {
    FieldData& data = create_host_data(host_field_.emplace());
    SearchScratch scratch;
    solve_field(SpaceAccess::share_data(grid_->get_host_grid()), options, dtype_, {}, data,
                scratch);
    stream.upload(distances_.get(), data.distances.data, get_count() * get_element_size(dtype_));
    for (const EngineRun& run : data.log.get_runs()) log_.append_run(run);
    log_.method = data.log.method;
  }

  Array allocate_output(DType dtype, cuda::Stream& stream) const {
    const cuda::DeviceBuffer buffer =
        stream.allocate_for_caller(get_count() * get_element_size(dtype));
    return {buffer, view(buffer.get(), dtype, get_geometry().shape)};
  }

  // Runs MapElements<function> over all cells into a new array.
  Array map_cells(std::string_view function, cuda::MapParameters parameters, DType dtype,
                  cuda::Stream& stream) const {
    Array output = allocate_output(dtype, stream);
    parameters.count = get_count();
    parameters.output = const_cast<void*>(output.view.data);
    stream.launch_for_elements(std::format("MapElements<{}>", function), get_count(), &parameters);
    stream.synchronize();
    return output;
  }

  Array convert_distance(cuda::Stream& stream) {
    if (output_dtype_ == dtype_) {
      Array output = allocate_output(dtype_, stream);
      stream.copy_on_device(const_cast<void*>(output.view.data), distances_.get(),
                            get_count() * get_element_size(dtype_));
      stream.synchronize();
      return output;
    }
    const cuda::DeviceBuffer has_failed = stream.allocate(sizeof(unsigned));
    stream.set_bytes(has_failed.get(), 0, sizeof(unsigned));
    const std::uint64_t unreached = dispatch_dtype(output_dtype_, []<class T>(T) {
      return std::is_integral_v<T> ? static_cast<std::uint64_t>(kUnreached<T>) : 0;
    });
    Array output = map_cells(std::format("ConvertDistance<{}, {}>", cuda::get_type_name(dtype_),
                                         cuda::get_type_name(output_dtype_)),
                             {.input = distances_.get(),
                              .constant = unreached,
                              .has_failed = static_cast<unsigned*>(has_failed.get())},
                             output_dtype_, stream);
    // The host's conversion names the distance that does not fit, or handles the extreme ones that
    // do.
    if (stream.download_value<unsigned>(has_failed.get()) != 0)
      stream.upload(const_cast<void*>(output.view.data), get_host_field().distance_view().data,
                    get_count() * get_element_size(output_dtype_));
    return output;
  }

  Array compute_ranks(cuda::Stream& stream) {
    if (source_set_.size() == 1 || source_set_.max_rank == 0)
      return map_cells(
          std::format("AssignSingleRank<{}>", cuda::get_type_name(dtype_)),
          {.input = distances_.get(), .constant = static_cast<std::uint64_t>(source_set_.max_rank)},
          DType::int32, stream);
    Array ranks = allocate_output(DType::int32, stream);
    ProgressReporter reporter;
    EngineScratch scratch;
    ExecutionContext context = {thread_count_, reporter, scratch};
    cuda::compute_device_ranks(make_problem(0), grid_->cells, distances_.get(),
                               const_cast<void*>(ranks.view.data), stream, context);
    const ForkSafeLock lock(mutex_);
    nearest_runs_ = {{cuda::kCudaTileEngine.name, RunStatus::finished,
                      reporter.get_completed_count(), context.counters.tile_visit_count}};
    return ranks;
  }

  std::shared_ptr<const CudaGridData> grid_;
  bool reverse_;
  int thread_count_;
  SourceSet source_set_;
  Labels labels_;
  DType dtype_ = DType::int32;
  DType output_dtype_ = DType::int32;
  cuda::DeviceBuffer distances_;
  RunLog log_;

  ForkSafeMutex mutex_;  ///< Guards the next two members.
  Array converted_distance_;
  std::vector<EngineRun> nearest_runs_;
  ForkSafeMutex host_mutex_;
  std::optional<AnyField> host_field_;
};

}  // namespace detail

CudaField search(const CudaGrid& grid, const Sources& sources, const SearchOptions& options,
                 std::uintptr_t stream) {
  CudaField field;
  field.data_ = std::make_shared<detail::CudaFieldData>(grid.data_, sources, options, stream);
  return field;
}

Array CudaField::copy_distance(std::uintptr_t stream) const { return data_->copy_distance(stream); }
Array CudaField::copy_nearest(std::uintptr_t stream) const { return data_->copy_nearest(stream); }
Array CudaField::copy_reached(std::uintptr_t stream) const { return data_->copy_reached(stream); }
const AnyField& CudaField::copy_to_host() const { return data_->get_host_field(); }

int CudaField::get_device_index() const { return data_->get_device_index(); }
Method CudaField::method() const { return data_->get_log().method; }
SearchStatistics CudaField::statistics() const { return data_->get_statistics(); }

}  // namespace brushfire
