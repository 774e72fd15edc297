#include "engine/engine.hpp"

#include "base/array_reader.hpp"
#include "engine/fill.hpp"

namespace brushfire {

std::string_view name(RunStatus status) {
  constexpr std::array<std::string_view, 3> kNames = {"finished", "over-budget", "overflowed"};
  return kNames.at(std::to_underlying(status));
}

namespace detail {

void DistanceOutput::initialize(const DistanceProblem& problem, ExecutionContext& context) {
  if (!std::exchange(is_initialized, true) && !problem.is_warm_start)
    fill_unreached(array, problem.space.get_vertex_count(), context.thread_count);
}

DistanceArray allocate_distances(std::size_t count, DType dtype, Buffer& storage) {
  const std::size_t byte_count = count * get_element_size(dtype);
  auto* data = storage.ensure_capacity<std::byte>(byte_count + 2 * kDistancePaddingBytes) +
               kDistancePaddingBytes;
  std::fill_n(data - kDistancePaddingBytes, kDistancePaddingBytes, std::byte{});
  std::fill_n(data + byte_count, kDistancePaddingBytes, std::byte{});
  return {data, dtype};
}

}  // namespace detail
}  // namespace brushfire
