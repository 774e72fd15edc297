// Cancellation, strides and error locations of the readers and writers.
#include <gtest/gtest.h>
#include <unistd.h>

#include <brushfire/brushfire.hpp>
#include <brushfire/cancellation.hpp>
#include <chrono>
#include <filesystem>
#include <format>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

class Files : public testing::Test {
 protected:
  Files() { std::filesystem::create_directory(directory_); }
  ~Files() override { std::filesystem::remove_all(directory_); }

  std::filesystem::path write_file(const std::string& name, const std::string& text) const {
    std::ofstream(directory_ / name, std::ios::binary) << text;
    return directory_ / name;
  }
  static std::string read_file(const std::filesystem::path& path) {
    std::ifstream stream(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }
  std::ptrdiff_t count_files() const {
    return std::ranges::distance(std::filesystem::directory_iterator(directory_));
  }

  const std::filesystem::path directory_ =
      std::filesystem::temp_directory_path() / std::format("brushfire-files-{}", getpid());
};

TEST_F(Files, CancellationPreservesExistingOutputs) {
  const brushfire::Grid grid({.passable = brushfire::make_all_true_view({2, 3})});
  const auto field = brushfire::search(grid, {{0, 0}});
  const auto distances = write_file("distances.npy", "old");
  const auto table = write_file("distances.csv", "old");
  const auto image = write_file("distances.png", "old");
  const auto path = field.AnyField::path({1, 2});

  const brushfire::CancellationScope scope([] { return true; });
  EXPECT_THROW(save(field, {{distances}, {table}, {image}}), brushfire::Cancelled);
  EXPECT_THROW(save(field.distance_view(), table), brushfire::Cancelled);
  EXPECT_THROW(save(path, grid, table), brushfire::Cancelled);
  EXPECT_THROW(brushfire::save_text("new", table), brushfire::Cancelled);
  for (const auto& output : {distances, table, image}) EXPECT_EQ(read_file(output), "old");
  EXPECT_EQ(count_files(), 3);
}

TEST_F(Files, TwoOutputsCannotShareAFile) {
  const brushfire::Grid grid({.passable = brushfire::make_all_true_view({2, 3})});
  const std::vector<brushfire::Output> outputs = {
      {directory_ / "out.csv"}, {directory_ / "." / "out.csv", brushfire::Layer::nearest}};
  EXPECT_THROW(save(brushfire::search(grid, {{0, 0}}), outputs), brushfire::ValueError);
  EXPECT_EQ(count_files(), 0);
}

TEST_F(Files, ReadersPollForCancellation) {
  for (const auto& path : {write_file("map.csv", "1,2\n3,4\n"), write_file("graph.el", "1 2\n")}) {
    const brushfire::CancellationScope scope([] { return true; });
    // The first poll starts the interval between checks, which then expires.
    brushfire::poll_cancellation();
    std::this_thread::sleep_for(std::chrono::milliseconds(60));
    EXPECT_THROW(brushfire::read_space(path), brushfire::Cancelled);
  }
}

TEST_F(Files, SavingAViewRespectsItsStrides) {
  const std::vector<std::int32_t> values = {1, 4, 2, 5, 3, 6};
  const std::vector<std::pair<brushfire::View, std::string>> cases = {
      {brushfire::view(values.data(), {2, 3}, {1, 2}), "1,2,3\n4,5,6\n"},
      {brushfire::view(&values.back(), {2, 3}, {-1, -2}), "6,5,4\n3,2,1\n"},
      {brushfire::view(values.data(), {2, 3}, {0, 0}), "1,1,1\n1,1,1\n"}};
  for (const auto& [array, expected] : cases) {
    save(array, directory_ / "array.csv");
    EXPECT_EQ(read_file(directory_ / "array.csv"), expected);
    save(array, directory_ / "array.npy");
    EXPECT_EQ(to_text(brushfire::read_array(directory_ / "array.npy").view, ','), expected);
  }
}

TEST_F(Files, AnInvalidPointReportsItsFileAndLine) {
  const brushfire::Grid grid({.passable = brushfire::make_all_true_view({2, 3}),
                              .georeference = brushfire::Georeference{{0, 1, 0, 2, 0, -1}}});
  const auto path = write_file("points.csv", "x,y\n1,1\n9,9\n");
  try {
    read_sites(path, grid);
    FAIL() << "expected an error";
  } catch (const brushfire::Error& error) {
    EXPECT_EQ(error.get_info().code, brushfire::ErrorCode::out_of_bounds);
    EXPECT_EQ(error.get_info().file, path.string());
    EXPECT_EQ(error.get_info().line, 3);
  }
}

}  // namespace
