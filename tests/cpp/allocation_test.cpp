// Repeated searches that reuse a Grid, a Field and a Workspace allocate only in the first frame.
#include <gtest/gtest.h>

#include <array>
#include <brushfire/brushfire.hpp>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <random>
#include <vector>

namespace {
std::size_t allocation_count = 0;
}

void* operator new(std::size_t size) {
  ++allocation_count;
  void* memory = std::malloc(size + 1);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace {

namespace bf = brushfire;

struct FrameLoopCase {
  const char* name;
  int passable_percent;
  int move_count;
  bool has_costs;
};

class FrameLoop : public testing::TestWithParam<FrameLoopCase> {};

TEST_P(FrameLoop, AllocatesNothingAfterTheFirstFrame) {
  constexpr int kSide = 200;
  std::mt19937 random(1);
  std::vector<std::uint8_t> passable(std::size_t{kSide} * kSide);
  std::vector<std::uint8_t> cost(passable.size());
  for (auto& cell : passable) cell = static_cast<int>(random() % 100) < GetParam().passable_percent;
  for (auto& cell : cost) cell = random() % 3;
  const bf::GridOptions options = {
      .passable = bf::view(passable, {kSide, kSide}),
      .cost = GetParam().has_costs ? bf::view(cost, {kSide, kSide}) : bf::View{},
      .moves = bf::Moves::numbered(GetParam().move_count)};
  bf::Grid grid(options);
  bf::Workspace workspace;
  bf::Field<double> field;
  std::array<bf::Cell, 3> sources;
  for (int frame = 0; frame < 60; ++frame) {
    // In frame 0 walls enclose every source, so the buffers cannot be sized by the work done.
    for (bf::Cell& source : sources) {
      source = {1 + random() % (kSide - 2), 1 + random() % (kSide - 2)};
      for (int i = 0; i < 9; ++i)
        passable[(source[0] + i / 3 - 1) * kSide + source[1] + i % 3 - 1] = frame > 0 || i == 4;
    }
    const std::size_t initial_count = allocation_count;
    grid.assign(options);
    bf::search(grid, sources, {.reverse = true}, field, workspace);
    field.next({100, 100});
    field.nearest();
    field.flow();
    if (frame > 0) {
      ASSERT_EQ(allocation_count, initial_count) << "in frame " << frame;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Maps, FrameLoop,
    testing::Values(FrameLoopCase{"sparse_walls", 95, 4, false},
                    FrameLoopCase{"dense_walls", 62, 4, false},
                    FrameLoopCase{"weighted", 90, 4, true}, FrameLoopCase{"diagonal", 90, 8, false},
                    FrameLoopCase{"weighted_diagonal_dense_walls", 60, 8, true}),
    [](const auto& case_info) { return case_info.param.name; });

}  // namespace
