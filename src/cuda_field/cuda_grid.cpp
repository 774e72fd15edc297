// Loads a grid from device arrays, and downloads it.
#include <algorithm>
#include <bit>
#include <format>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/system_limits.hpp"
#include "cuda/compiler.hpp"
#include "cuda/kernels/parameters.hpp"
#include "cuda_field/cuda_grid_data.hpp"
#include "grid/grid_state.hpp"
#include "grid/thin_network.hpp"

namespace brushfire {
namespace detail {
namespace {

// Returns a type that holds every valid cost of the input beside kWall.
DType choose_storage_type(const View& cost) {
  if (!cost || cost.dtype == DType::boolean || cost.dtype == DType::int8) return DType::uint8;
  if (is_floating_point(cost.dtype)) return cost.dtype;
  if (cost.dtype == DType::uint8 || cost.dtype == DType::int16) return DType::uint16;
  return cost.dtype == DType::uint16 || cost.dtype == DType::int32 ? DType::uint32 : DType::uint64;
}

cuda::StridedArray to_strided_array(const View& array) {
  const Strides& strides = array.strides;
  if (strides.ndim() == 2) return {array.data, {0, strides[0], strides[1]}};
  return {array.data, {strides[0], strides[1], strides[2]}};
}

std::string_view get_input_type_name(const View& array) {
  return array ? cuda::get_type_name(array.dtype) : "Absent";
}

// Downloads the memory that a strided view spans.
Array download_view(cuda::Stream& stream, const View& array) {
  if (!array) return {};
  std::int64_t first = 0;
  std::int64_t last = 0;
  for (std::size_t axis = 0; axis < array.shape.ndim(); ++axis)
    (array.strides[axis] < 0 ? first : last) += array.strides[axis] * (array.shape[axis] - 1);
  const auto element_size = static_cast<std::int64_t>(get_element_size(array.dtype));
  const Array memory =
      download_array(stream, static_cast<const std::byte*>(array.data) + first * element_size,
                     array.dtype, {last - first + 1});
  return {memory.owner,
          {static_cast<const std::byte*>(memory.view.data) - first * element_size, array.dtype,
           array.shape, array.strides}};
}

// The host's constructor names the invalid value and its cell.
[[noreturn]] void throw_invalid_input(cuda::Stream& stream, GridOptions options) {
  const Array passable = download_view(stream, options.passable);
  const Array cost = download_view(stream, options.cost);
  options.passable = passable.view;
  options.cost = cost.view;
  options.regions = {};
  const Grid grid(options);
  throw_error(ErrorCode::invalid_state, "the arrays of a Grid changed while it read them");
}

void load_device_cells(const GridOptions& options, cuda::Stream& stream, CudaGridData& data) {
  GridData& grid = data.geometry;
  const std::size_t cell_count = grid.get_vertex_count();
  grid.cost_dtype = options.cost ? std::optional(options.cost.dtype) : std::nullopt;
  grid.cells.dtype = choose_storage_type(options.cost);
  data.cells.costs = stream.allocate(cell_count * get_element_size(grid.cells.dtype));
  if (options.regions) data.cells.region_ids = stream.allocate(cell_count * sizeof(std::uint32_t));
  const cuda::InputStatistics initial = {UINT64_MAX, UINT64_MAX, 0, UINT64_MAX, 0, 0, 0, 0, 0};
  const cuda::DeviceBuffer device_statistics = stream.upload_array(std::span(&initial, 1));
  const cuda::LoadParameters parameters = {
      grid.extent.size(),
      to_strided_array(options.passable),
      to_strided_array(options.cost),
      to_strided_array(options.regions),
      data.cells.costs.get(),
      static_cast<std::uint32_t*>(data.cells.region_ids.get()),
      static_cast<cuda::InputStatistics*>(device_statistics.get())};
  stream.launch_for_elements(
      std::format("LoadInputs<{}, {}, {}, {}>", get_input_type_name(options.passable),
                  get_input_type_name(options.cost), get_input_type_name(options.regions),
                  cuda::get_type_name(grid.cells.dtype)),
      cell_count, &parameters);

  const auto statistics = stream.download_value<cuda::InputStatistics>(device_statistics.get());
  if (statistics.is_invalid != 0 || statistics.min_passable < statistics.max_passable)
    throw_invalid_input(stream, options);
  if (statistics.has_wide_region != 0)
    throw_error(ErrorCode::overflow, "{}: on a device, 64-bit labels must fit int32",
                Argument("regions"));
  grid.cells.set_range(statistics.min_cost, statistics.min_positive_cost, statistics.max_cost);
  grid.open_cell_count = cell_count - statistics.wall_count;
  data.cells.has_walls = statistics.wall_count > 0;
  derive_edge_cost_bounds(grid);
  const std::size_t connected_count = grid.open_cell_count - statistics.unlabeled_count;
  if (may_be_thin_network({.corners = options.corners}, grid, connected_count))
    check_thin_network(options, SpaceAccess::get_data(data.get_host_grid()).get_grid());
}

}  // namespace

Array download_array(cuda::Stream& stream, const void* device_address, DType dtype,
                     const Shape& shape) {
  const std::size_t byte_count = get_element_count(shape) * get_element_size(dtype);
  require_memory(static_cast<double>(byte_count), "the host copy");
  const auto storage = std::make_shared<Buffer>();
  stream.download(storage->ensure_capacity<std::byte>(byte_count + 1), device_address, byte_count);
  return {storage, view(storage->as<void>(), dtype, shape)};
}

const Grid& CudaGridData::get_host_grid() const {
  const ForkSafeLock lock(mutex_);
  if (host_grid_) return *host_grid_;
  cuda::Stream stream({device_index}, static_cast<int>(get_usable_cpu_count()));
  GridOptions options;
  export_geometry(geometry, options);
  const Array costs =
      download_array(stream, cells.costs.get(), geometry.cells.dtype, geometry.shape);
  const Array regions = cells.region_ids ? download_array(stream, cells.region_ids.get(),
                                                          DType::uint32, geometry.shape)
                                         : Array{};
  options.regions = regions.view;
  // Without costs this is `passable`, and otherwise `cost_mask`.
  std::vector<std::uint8_t> flags(geometry.get_vertex_count() + 1);
  dispatch_dtype(costs.view.dtype, [&]<class Cost>(Cost) {
    std::ranges::transform(std::span(static_cast<const Cost*>(costs.view.data), flags.size() - 1),
                           flags.begin(), [has_costs = geometry.cost_dtype.has_value()](Cost cost) {
                             return (cost == kWall<Cost>) == has_costs;
                           });
  });
  (geometry.cost_dtype ? options.cost_mask : options.passable) =
      view(flags.data(), DType::boolean, geometry.shape);
  if (geometry.cost_dtype) options.cost = costs.view;
  return host_grid_.emplace(options);
}

}  // namespace detail

CudaGrid::CudaGrid(const GridOptions& options, const CudaStream& cuda_stream) {
  if (options.cost_mask)
    detail::throw_error(ErrorCode::incompatible_arguments,
                        "{} is not supported for device arrays; use {}", Argument("cost_mask"),
                        Argument("passable"));
  const auto data = std::make_shared<detail::CudaGridData>();
  data->device_index = cuda_stream.device_index;
  GridOptions device_options = options;
  device_options.device = Device::cuda;
  detail::build_geometry(device_options, data->geometry);
  detail::cuda::Stream stream(cuda_stream);
  detail::load_device_cells(options, stream, *data);
  data_ = data;
}

const Shape& CudaGrid::shape() const { return data_->geometry.shape; }

Grid CudaGrid::copy_to_host() const { return data_->get_host_grid(); }

}  // namespace brushfire
