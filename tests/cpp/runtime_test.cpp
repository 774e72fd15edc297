// Resource limits, cancellation, re-entry from callbacks, and fork().
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/fork_safe_mutex.hpp"
#include "base/system_limits.hpp"
#include "checks.hpp"

namespace {

// Mocks /proc and /sys in a temporary directory.
class SystemLimits : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(root_.data()), nullptr);
    write_file("proc/meminfo", "MemTotal: 4000 kB\nMemFree: 10 kB\nMemAvailable: 1000 kB\n");
  }
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write_file(const std::string& relative_path, const std::string& text) const {
    const std::filesystem::path path = root_ + "/" + relative_path;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
  }
  double get_available_memory() const { return bf::detail::get_available_memory(root_); }
  std::size_t get_cpu_count() const { return bf::detail::get_usable_cpu_count(root_); }

 private:
  std::string root_ = testing::TempDir() + "brushfire-XXXXXX";
};

TEST_F(SystemLimits, UseMachineMemoryWithoutCgroupLimit) {
  EXPECT_EQ(get_available_memory(), 1000 * 1024);
  write_file("proc/self/cgroup", "0::/\n");
  write_file("sys/fs/cgroup/memory.max", "max\n");
  EXPECT_EQ(get_available_memory(), 1000 * 1024);
}

TEST_F(SystemLimits, SubtractUsageWithoutPageCacheInCgroupV1) {
  write_file("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/job\n");
  write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  write_file("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
  write_file("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "9000\n");
  write_file("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "7000\n");
  EXPECT_EQ(get_available_memory(), 2000);
  write_file("sys/fs/cgroup/memory/job/memory.stat",
             "active_file 1\ntotal_inactive_file 300\ntotal_active_file 40\n");
  EXPECT_EQ(get_available_memory(), 2340);
}

TEST_F(SystemLimits, UseMinimumOverNestedCgroupsV2) {
  write_file("proc/self/cgroup", "0::/outer/middle/inner\n");
  write_file("sys/fs/cgroup/outer/middle/inner/memory.max", "5000\n");
  write_file("sys/fs/cgroup/outer/middle/inner/memory.current", "1000\n");
  write_file("sys/fs/cgroup/outer/middle/memory.max", "max\n");
  EXPECT_EQ(get_available_memory(), 4000);
  write_file("sys/fs/cgroup/outer/memory.max", "9000\n");
  write_file("sys/fs/cgroup/outer/memory.current", "8000\n");
  write_file("sys/fs/cgroup/outer/memory.stat", "anon 7000\ninactive_file 300\nactive_file 40\n");
  EXPECT_EQ(get_available_memory(), 1340);
  // A container mounts its own cgroup at the root. The usage may exceed the limit.
  write_file("sys/fs/cgroup/memory.max", "100\n");
  write_file("sys/fs/cgroup/memory.current", "200\n");
  EXPECT_EQ(get_available_memory(), 0);
}

TEST_F(SystemLimits, RoundUpTheCpuQuota) {
  const std::size_t affinity_count = get_cpu_count();
  if (affinity_count < 2) GTEST_SKIP() << "a quota has no effect on one CPU";
  write_file("proc/self/cgroup", "0::/outer/inner\n");
  write_file("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
  EXPECT_EQ(get_cpu_count(), affinity_count);
  write_file("sys/fs/cgroup/outer/cpu.max", "150000 100000\n");
  EXPECT_EQ(get_cpu_count(), 2);
  write_file("sys/fs/cgroup/outer/cpu.max", "20000 100000\n");
  EXPECT_EQ(get_cpu_count(), 1);

  write_file("proc/self/cgroup", "6:cpuset:/other\n5:cpu,cpuacct:/job\n");
  write_file("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  write_file("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(get_cpu_count(), affinity_count);
  write_file("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "100000\n");
  EXPECT_EQ(get_cpu_count(), 1);
}

// Asserts that `check` has no test failure in a child process, and does not deadlock there.
void expect_success_in_child(const std::function<void()>& check) {
  std::fflush(nullptr);
  const pid_t child = fork();
  ASSERT_NE(child, -1);
  if (child == 0) {
    constexpr unsigned kTimeoutSeconds = 120;
    alarm(kTimeoutSeconds);
    EXPECT_NO_THROW(check());
    std::fflush(nullptr);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

bf::Graph generate_regular_graph(int node_count, int degree) {
  Random random(1);
  std::vector<int> offsets(node_count + 1);
  for (int node = 0; node <= node_count; ++node) offsets[node] = node * degree;
  std::vector<int> heads(offsets.back());
  for (int& head : heads) head = random.generate_integer(0, node_count - 1);
  return bf::Graph({.heads = bf::view(heads), .offsets = bf::view(offsets)});
}

// The transpose needs more than 64 MiB, the smallest size for which the limits are read.
TEST(AddressSpaceLimit, DoesNotFailForwardSearchesWhenTheTransposeDoesNotFit) {
  expect_success_in_child([] {
    const bf::Graph graph = generate_regular_graph(100'000, 80);
    const bf::AnyField expected = bf::search(graph, 0, {.threads = 1});
    std::size_t mapped_page_count = 0;
    std::ifstream("/proc/self/statm") >> mapped_page_count;
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = mapped_page_count * getpagesize() + (48 << 20);
    ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
    EXPECT_LE(bf::detail::get_available_memory(), 49 << 20);
    for (int iteration = 0; iteration < 4; ++iteration)
      EXPECT_EQ(bf::search(graph, 0, {.threads = 1}).farthest()->first, expected.farthest()->first);
    EXPECT_THROW(bf::search(graph, 0, {.reverse = true, .threads = 1}), bf::TooLarge);
  });
}

// Runs `operation` in a CancellationScope whose timer has expired, so that its first poll invokes
// `callback`. Later polls never cancel.
void run_with_callback(const std::function<void()>& operation, std::function<bool()> callback) {
  const bf::CancellationScope scope([&] { return callback && std::exchange(callback, {})(); });
  bf::poll_cancellation();
  std::this_thread::sleep_for(std::chrono::milliseconds(51));
  operation();
}

void expect_cancellable(const std::function<void()>& operation) {
  EXPECT_THROW(run_with_callback(operation, [] { return true; }), bf::Cancelled);
}

constexpr bf::Shape kLargeShape = {600, 600};

bf::Grid make_large_grid() { return bf::Grid({.passable = bf::make_all_true_view(kLargeShape)}); }

bf::AnyField search_large_grid() {
  return bf::search(make_large_grid(), {{0, 0}, {500, 300}}, {.threads = 1});
}

TEST(CancellationScope, NestsAndPropagatesExceptions) {
  const bf::CancellationScope outer([] { return true; });
  {
    const bf::CancellationScope disabled;
    EXPECT_NO_THROW(bf::check_cancellation());
    const bf::CancellationScope throwing([]() -> bool { throw std::domain_error("callback"); });
    EXPECT_THROW(bf::check_cancellation(), std::domain_error);
  }
  std::jthread([] { EXPECT_NO_THROW(bf::check_cancellation()); }).join();
  EXPECT_THROW(bf::check_cancellation(), bf::Cancelled);
}

TEST(CancellationScope, CancelsConstructors) {
  const std::vector<float> costs(get_element_count(kLargeShape), 1.5);
  expect_cancellable([&] { bf::Grid({.cost = bf::view(costs, kLargeShape)}); });
  expect_cancellable(make_large_grid);
  std::vector<int> endpoints(costs.size());
  std::ranges::iota(endpoints, 0);
  expect_cancellable([&] { bf::Graph({bf::view(endpoints), bf::view(endpoints)}); });
}

TEST(CancellationScope, LeavesGridUnchangedAfterCancelledAssign) {
  bf::Grid grid({.passable = bf::make_all_true_view({2, 3})});
  expect_cancellable([&] { grid.assign({.passable = bf::make_all_true_view(kLargeShape)}); });
  EXPECT_EQ(bf::search<int>(grid, {0, 0}).farthest()->second, 3);
}

TEST(CancellationScope, CancelsLabelledSearch) {
  const bf::Grid grid = make_large_grid();
  std::vector<std::int64_t> labels(get_element_count(kLargeShape));
  std::ranges::iota(labels, 1);
  const bf::SearchOptions options = {.labels = bf::view(labels, kLargeShape)};
  expect_cancellable([&] { bf::search(grid, bf::Sources(), options); });
}

TEST(CancellationScope, LetsACancelledLazyArrayBeComputedAgain) {
  const bf::AnyField field = search_large_grid();
  expect_cancellable([&] { field.nearest_view(); });
  expect_cancellable([&] { field.parent(); });
  expect_same_field(field, search_large_grid());
}

TEST(CancellationScope, RollsBackLiveEdits) {
  bf::LiveField live(make_large_grid(), {{0, 0}, {500, 300}}, {.threads = 1});
  const bf::AnyField expected = search_large_grid();
  const std::vector<std::function<void()>> edits = {
      [&] { live.set_cost({{0, 1}, {1, 0}}, 9); }, [&] { live.set_cost({0, 1}, 0.5); },
      [&] { live.set_passable({0, 0}, false); },   [&] { live.add_sources({0, 599}); },
      [&] { live.remove_sources({0, 0}); },        [&] { live.set_sources({9, 9}); }};
  for (const auto& edit : edits) {
    expect_cancellable(edit);
    ASSERT_NO_FATAL_FAILURE(expect_same_field(live, expected)) << "edit " << &edit - edits.data();
  }
  EXPECT_EQ(live.add_sources({0, 599}), 2);
  expect_same_field(live, bf::search(make_large_grid(), {{0, 0}, {500, 300}, {0, 599}}));
}

TEST(Reentry, IntoALiveFieldThrowsStateError) {
  bf::LiveField live(make_large_grid(), {0, 0}, {.threads = 1});
  bool was_called = false;
  run_with_callback([&] { live.set_cost({{0, 1}, {1, 0}}, 9); },
                    [&] {
                      EXPECT_THROW(live.set_cost({5, 5}, 2), bf::StateError);
                      EXPECT_THROW(live.add_sources({5, 5}), bf::StateError);
                      EXPECT_THROW(live.snapshot(), bf::StateError);
                      EXPECT_THROW(bf::export_state(live), bf::StateError);
                      was_called = true;
                      return false;
                    });
  EXPECT_TRUE(was_called);
  EXPECT_EQ(live.distance_at({5, 5})->as<int>(), 18);
}

// Method::dijkstra has a repair budget that is large enough for repair to poll.
TEST(Reentry, ThatReadsALiveFieldDuringRepairThrowsStateError) {
  bf::LiveField live(make_large_grid(), {0, 0}, {.method = bf::Method::dijkstra, .threads = 1});
  const auto read_live_field = [&] {
    EXPECT_THROW(live.distance_view(), bf::StateError);
    return true;
  };
  EXPECT_THROW(run_with_callback([&] { live.set_cost({{0, 1}, {1, 0}}, 9); }, read_live_field),
               bf::Cancelled);
}

// Runs `check` in a child that is forked while another thread holds the lock of `operation`.
void expect_success_after_fork_during(const std::function<void()>& operation,
                                      const std::function<void()>& check) {
  std::promise<bool> is_locked;
  std::promise<void> child_exited;
  const std::jthread worker([&] {
    bool was_called = false;
    run_with_callback(operation, [&] {
      was_called = true;
      EXPECT_THROW(operation(), bf::StateError) << "re-entry shows that the lock is held";
      is_locked.set_value(true);
      child_exited.get_future().wait();
      return false;
    });
    if (!was_called) is_locked.set_value(false);
  });
  ASSERT_TRUE(is_locked.get_future().get());
  expect_success_in_child(check);
  child_exited.set_value();
}

TEST(Reentry, IntoALazyArrayThrowsStateError) {
  const bf::AnyField field = search_large_grid();
  EXPECT_THROW(run_with_callback([&] { field.parent(); }, [&] { return field.flow().empty(); }),
               bf::StateError);
  expect_same_field(field, search_large_grid());
}

TEST(Fork, WhileAnotherThreadComputesParent) {
  const bf::AnyField field = search_large_grid();
  const auto check = [&] { expect_same_field(field, search_large_grid()); };
  expect_success_after_fork_during([&] { field.parent(); }, check);
  check();
}

TEST(Fork, WhileAnotherThreadTransposesAGraph) {
  const auto search_in_reverse = [](const bf::Graph& graph) {
    return bf::search(graph, 0, {.reverse = true, .threads = 1});
  };
  const bf::Graph graph = generate_regular_graph(5000, 60);
  const bf::AnyField expected = search_in_reverse(generate_regular_graph(5000, 60));
  const auto check = [&] { expect_same_field(search_in_reverse(graph), expected); };
  expect_success_after_fork_during([&] { search_in_reverse(graph); }, check);
  check();
}

TEST(ForkSafeLock, IsAbandonedOnlyInTheChildAndCanBeCancelled) {
  bf::detail::ForkSafeMutex mutex;
  const bf::detail::ForkSafeLock lock(mutex);
  const auto acquire_lock = [&] { return bf::detail::ForkSafeLock(mutex).was_abandoned(); };
  EXPECT_FALSE(lock.was_abandoned());
  EXPECT_THROW(acquire_lock(), bf::StateError);
  expect_success_in_child([&] {
    EXPECT_TRUE(acquire_lock());
    EXPECT_FALSE(acquire_lock());
  });
  std::jthread([&] { expect_cancellable(acquire_lock); }).join();
}

}  // namespace
