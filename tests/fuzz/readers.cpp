// libFuzzer targets for the parsers. Every input must be parsed, or rejected with an error of the
// library. `make fuzz` runs them; FUZZED_READER selects one.
#include <unistd.h>

#include <brushfire/brushfire.hpp>
#include <cstdlib>
#include <fstream>
#include <map>

#include "io/readers.hpp"

namespace fuzz {

namespace bf = brushfire;
namespace fs = std::filesystem;

class TemporaryDirectory {
 public:
  TemporaryDirectory() {
    // Disables GDAL, so that only the parsers of this project are fuzzed.
    setenv("BRUSHFIRE_GDAL", "none", 1);
    create_directory(path_);
    write_file("map.pgm", "P2 2 2 255 0 205 254 90");
  }
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory() { remove_all(path_); }

  fs::path write_file(const char* name, std::string_view bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  fs::path path_ = fs::temp_directory_path() / ("brushfire-fuzz-" + std::to_string(getpid()));
};

fs::path write_file(const char* name, std::string_view bytes) {
  static const TemporaryDirectory directory;
  return directory.write_file(name, bytes);
}

void ignore_input_errors(const std::function<void()>& read) {
  // NOLINTBEGIN(bugprone-empty-catch): these are the documented errors.
  try {
    read();
  } catch (const std::invalid_argument&) {
  } catch (const bf::TooLarge&) {
  } catch (const std::runtime_error&) {
  }
  // NOLINTEND(bugprone-empty-catch)
}

void fuzz_maps(std::string_view bytes) {
  const fs::path path = write_file("map.txt", bytes);
  ignore_input_errors([&] { bf::read_space(path); });
  ignore_input_errors([&] { bf::read_values(path, {2, 3}); });
  ignore_input_errors([&] { bf::read_times(path, {2, 2, 2}); });
}

void fuzz_images(std::string_view bytes) {
  const fs::path path = write_file("image", bytes);
  ignore_input_errors([&] { bf::read(path); });
  ignore_input_errors([&] { bf::read_array(path, 0); });
  bf::detail::ParsedMap parsed;
  ignore_input_errors([&] {
    read_voxel_size({"stack.tif", {}, {}}, bytes, {2, 3, 4}, 1, {2, 0.5}, false, parsed);
  });
}

void fuzz_graphs(std::string_view bytes) {
  const fs::path path = write_file("graph", bytes);
  ignore_input_errors([&] {
    const bf::Graph graph = bf::read_graph(path);
    ignore_input_errors([&] { read_nodes(path, graph); });
    read_node_values(path, graph, true);
  });
}

void fuzz_tables(std::string_view bytes) {
  const std::array<std::uint8_t, 6> passable = {1, 0, 1, 1, 1, 0};
  bf::GridOptions options = {
      .passable = bf::view(passable, {2, 3}),
      .georeference = bf::Georeference{{0, 1, 0, 2, 0, -1}, std::string(bf::kLongitudeLatitude)}};
  const fs::path path = write_file("table.csv", bytes);
  ignore_input_errors([&] { read_sites(path, bf::Grid(options), {.snap = 2e5}); });
  ignore_input_errors([&] { bf::read_sources(path); });
  ignore_input_errors([&] { bf::read_reclass(path); });
  ignore_input_errors([&] { bf::read_links(path); });
  ignore_input_errors([&] { bf::read_scenario(path, {9, 9}); });
  ignore_input_errors([&] { bf::read_scenario(path, {9, 9, 9}); });
  options.georeference->crs = bytes;
  ignore_input_errors([&] { bf::Grid{options}; });
}

void fuzz_ros_maps(std::string_view bytes) {
  ignore_input_errors([&] { bf::read(write_file("map.yaml", bytes), {}, {.radius = 0.1}); });
}

}  // namespace fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const auto reader = std::map<std::string, void (*)(std::string_view)>{
      {"maps", fuzz::fuzz_maps},
      {"images", fuzz::fuzz_images},
      {"graphs", fuzz::fuzz_graphs},
      {"tables", fuzz::fuzz_tables},
      {"ros",
       fuzz::fuzz_ros_maps}}.at(std::getenv("FUZZED_READER"));
  reader({bytes, size});
  return 0;
}
