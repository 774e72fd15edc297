// Reads a ROS map: a YAML file that refers to an occupancy image.
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/images/image.hpp"
#include "io/text/csv.hpp"
#include "io/text/lines.hpp"
#include "io/text/row.hpp"

namespace brushfire::detail {
namespace {

class MapYaml {
 public:
  explicit MapYaml(const InputFile& file) : file_(file) {
    // A title above the keys is not YAML.
    const std::vector<Line> lines = split_lines(file.bytes, 8);
    const auto first = std::ranges::find_if(
        lines, [](const Line& line) { return line.text.find(':') != std::string_view::npos; });
    std::string text(file.bytes);
    if (detect_line_ending(text) == '\r') std::ranges::replace(text, '\r', '\n');
    if (first != lines.end()) {
      const std::size_t title_size = text.rfind('\n', first->text.data() - file.bytes.data()) + 1;
      std::ranges::replace_if(
          std::span(text).first(title_size), [](char character) { return character != '\n'; }, ' ');
    }
    const YAML::Node root = YAML::Load(text);
    if (!root.IsMap())
      file.throw_format_error("expected a ROS map, with image, resolution and origin");
    for (const auto& entry : root) keys_.emplace(to_lowercase(entry.first.Scalar()), entry.second);
  }

  bool has_key(const std::string& key) const { return keys_.contains(key); }
  const YAML::Node& get_node(const std::string& key) const {
    if (!has_key(key)) file_.throw_format_error("the ROS map has no '{}'", key);
    return keys_.at(key);
  }
  std::size_t get_line(const std::string& key) const { return get_node(key).Mark().line + 1; }
  double parse_number(const std::string& key, const YAML::Node& node) const {
    const double value = Row().parse_number(node.Scalar()).value_or(NAN).as<double>();
    if (!std::isfinite(value))
      file_.throw_line_error(get_line(key), "{}: expected a number, not {}", key,
                             quote(node.Scalar()));
    return value;
  }
  double parse_fraction(const std::string& key) const {
    const double value = parse_number(key, get_node(key));
    if (value < 0 || value > 1)
      file_.throw_line_error(get_line(key), "{} must be 0 to 1, not {}", key, value);
    return value;
  }

 private:
  const InputFile& file_;
  std::map<std::string, YAML::Node> keys_;
};

constexpr int kOccupied = 100;
constexpr int kUnknown = -1;

// Returns the Rec. 601 luma of `color` as an 8-bit gray level.
int compute_luma(std::span<const std::uint16_t> color, double white) {
  const double luma =
      color.size() == 1 ? color[0] : 0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2];
  return static_cast<int>(std::lround(luma * 255 / white));
}

// Converts a pixel to an occupancy as nav2_map_server does from Jazzy onward, which computes in
// single precision and includes the thresholds.
struct OccupancyRules {
  enum Mode : std::uint8_t { trinary, scale, raw };

  OccupancyRules(const InputFile& file, const MapYaml& yaml) {
    const std::string name =
        yaml.has_key("mode") ? to_lowercase(yaml.get_node("mode").Scalar()) : "trinary";
    if (name != "trinary" && name != "scale" && name != "raw")
      file.throw_line_error(yaml.get_line("mode"), "mode must be trinary, scale or raw, not {}",
                            quote(name));
    mode = name == "trinary" ? trinary : name == "scale" ? scale : raw;
    if (mode == raw) return;
    if (yaml.has_key("negate") && !YAML::convert<bool>::decode(yaml.get_node("negate"), negates))
      negates = yaml.parse_number("negate", yaml.get_node("negate")) != 0;
    occupied = static_cast<float>(yaml.parse_fraction("occupied_thresh"));
    free = static_cast<float>(yaml.parse_fraction("free_thresh"));
  }

  int compute_occupancy(int gray, double opacity) const {
    if (mode == raw) return gray <= kOccupied ? gray : kUnknown;
    if (opacity < 1) return kUnknown;
    const float shade = static_cast<float>(gray) / 255;
    const float probability = negates ? shade : 1 - shade;
    if (probability <= free) return 0;
    if (probability >= occupied) return kOccupied;
    if (mode == trinary) return kUnknown;
    return static_cast<int>(std::lround((probability - free) / (occupied - free) * kOccupied));
  }

  Mode mode;
  bool negates = false;
  float occupied = 0;
  float free = 0;
};

ParsedMap read_yaml(const InputFile& file, const std::filesystem::path& directory,
                    const ReadOptions& read_options) {
  const MapYaml yaml(file);
  const OccupancyRules rules(file, yaml);
  const double resolution = yaml.parse_number("resolution", yaml.get_node("resolution"));
  if (resolution <= 0)
    file.throw_line_error(yaml.get_line("resolution"), "resolution must be positive, not {}",
                          resolution);
  const YAML::Node& origin = yaml.get_node("origin");
  if (!origin.IsSequence() || origin.size() != 3)
    file.throw_line_error(yaml.get_line("origin"),
                          "origin must be [x, y, yaw], with decimal points");
  const std::filesystem::path image_path = directory / yaml.get_node("image").Scalar();
  if (!is_regular_file(image_path))
    file.throw_line_error(yaml.get_line("image"), "image: there is no file {}",
                          image_path.string());
  const Image image = read_image(read_file(image_path));

  std::size_t freed_unknown_count = 0;
  const auto occupancies =
      image.classify_pixels([&](auto color, double opacity, std::size_t pixel_count) {
        const int gray = compute_luma(color, image.white);
        const int occupancy = rules.compute_occupancy(gray, opacity);
        if (gray == kRosUnknownGray && occupancy == 0) freed_unknown_count += pixel_count;
        return occupancy != kUnknown                   ? occupancy
               : read_options.unknown == Unknown::free ? 0
                                                       : kOccupied;
      });
  auto costs =
      generate_vector<double>(read_options.format == Format::cost ? occupancies.size() : 0,
                              [&](std::size_t pixel) { return 1 + occupancies[pixel] / 100.0; });
  auto passable = generate_vector<std::uint8_t>(
      occupancies.size(), [&](std::size_t pixel) { return occupancies[pixel] < kOccupied; });

  // The origin is the lower left corner, and rows count from the top.
  const double yaw = yaml.parse_number("origin", origin[2]);
  const XY right = {resolution * std::cos(yaw), resolution * std::sin(yaw)};
  const auto rows = static_cast<double>(image.shape[0]);
  ParsedMap parsed = {
      .passable = make_owned_array(std::move(passable), image.shape, DType::boolean),
      .corners = Corners::clear,
      .georeference =
          Georeference{{yaml.parse_number("origin", origin[0]) - rows * right.y, right.x, right.y,
                        yaml.parse_number("origin", origin[1]) + rows * right.x, right.y,
                        -right.x}},
      .spacing = {{resolution}},
      .length_unit = "m",
      .input_files = {image_path.string()}};
  if (!costs.empty()) parsed.cost = make_owned_array(std::move(costs), image.shape);
  if (freed_unknown_count > 0 && rules.mode == OccupancyRules::trinary && image.white == 255 &&
      read_options.unknown == Unknown::wall)
    parsed.warnings.push_back(
        std::format("{}: free_thresh {} makes {} cells of gray 205 free, as in ROS; if they are "
                    "unknown space, lower it to 0.196",
                    file.name, rules.free, freed_unknown_count));
  return parsed;
}

}  // namespace

ParsedMap read_ros_map(const InputFile& file, const std::filesystem::path& directory,
                       const ReadOptions& read_options) try {
  return read_yaml(file, directory, read_options);
} catch (const YAML::Exception& error) {
  file.throw_line_error(error.mark.line + 1, "{}", error.msg);
}

}  // namespace brushfire::detail
