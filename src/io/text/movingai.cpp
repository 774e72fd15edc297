// Reads MovingAI benchmark maps: `type`, `height`, `width` and `map` lines, then the rows. A volume
// has `voxel X Y Z`, then one wall per line.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/progress.hpp"
#include "brushfire/errors.hpp"
#include "brushfire/grid.hpp"
#include "io/readers.hpp"
#include "io/text/lines.hpp"
#include "io/text/row.hpp"

namespace brushfire::detail {
namespace {

constexpr std::uint8_t kInvalidTerrain = 2;

// Water (W) is a wall, because the benchmark forbids entering it from land. E is an emitter of the
// League of Robot Runners.
constexpr std::array<std::uint8_t, 256> kTerrainTable = [] {
  std::array<std::uint8_t, 256> table{};
  table.fill(kInvalidTerrain);
  for (const unsigned char symbol : std::string_view(".GSEgse")) table[symbol] = 1;
  for (const unsigned char symbol : std::string_view("@OTWotw")) table[symbol] = 0;
  return table;
}();

std::pair<std::string, std::string_view> split_key_value(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of(" \t"), text.size());
  return {to_lowercase(text.substr(0, std::min<std::size_t>(end, 16))), trim(text.substr(end))};
}

const Line* find_voxel_header(const std::vector<Line>& lines) {
  const auto first = std::span(lines).first(std::min<std::size_t>(lines.size(), 4));
  const auto found = std::ranges::find_if(first, [](const Line& line) {
    const auto [key, value] = split_key_value(line.text);
    return key == "voxel" && value.find_first_of("0123456789") == 0;
  });
  return found != first.end() ? &*found : nullptr;
}

}  // namespace

bool is_voxel_map(const std::vector<Line>& lines) { return find_voxel_header(lines) != nullptr; }

ParsedMap read_voxel_map(const InputFile& file, const std::vector<Line>& lines) {
  Row row = {.delimiter = ' '};
  const auto parse_cell = [&](const Line& line, std::string_view text) {
    row.split_with_delimiter(text);
    Cell cell;
    for (std::size_t axis = 3; axis-- > 0;) {
      const auto value =
          row.fields.size() == 3 ? parse<std::uint32_t>(row.fields[axis]) : std::nullopt;
      if (!value) file.throw_line_error(line.number, "expected X Y Z, not {}", quote(text));
      cell.push_back(*value);
    }
    return cell;
  };
  const Line* header = find_voxel_header(lines);
  const Cell size = parse_cell(*header, split_key_value(header->text).second);
  const Shape shape = {size[0], size[1], size[2]};
  check_cell_count(file.name, shape, 2);
  std::vector<std::uint8_t> passable(get_element_count(shape), 1);
  for (const Line& line : std::span(header + 1, lines.data() + lines.size())) {
    const Cell wall = parse_cell(line, line.text);
    if (!contains(shape, wall))
      file.throw_line_error(line.number, "{} is outside the map", quote(line.text));
    passable[ravel_index(shape, wall)] = 0;
  }
  return {.passable = make_owned_array(std::move(passable), shape, DType::boolean),
          .moves = Moves::twenty_six(),
          .corners = Corners::clear};
}

bool is_movingai(const std::vector<Line>& lines) {
  // A title may precede the header.
  constexpr std::size_t kMaxHeaderLines = 8;
  const auto has_key = [&](std::string_view key) {
    return std::ranges::any_of(
        std::span(lines).first(std::min(lines.size(), kMaxHeaderLines)),
        [&](const Line& line) { return split_key_value(line.text).first == key; });
  };
  return int{has_key("type")} + int{has_key("height")} + int{has_key("width")} >= 2;
}

ParsedMap read_movingai(const InputFile& file, const std::vector<Line>& lines) {
  std::size_t height = 0;
  std::size_t width = 0;
  auto line = lines.begin();
  for (;; ++line) {
    if (line == lines.end()) file.throw_format_error("the MovingAI header has no 'map' line");
    const auto [key, value] = split_key_value(line->text);
    if (key == "map" && value.empty() && height + width > 0) break;
    if (key != "height" && key != "width") continue;
    const auto size = parse<std::size_t>(value);
    if (!size || *size == 0)
      file.throw_line_error(line->number, "the {} must be a positive integer, not {}", key,
                            quote(value));
    (key == "height" ? height : width) = *size;
  }
  if (height == 0 || width == 0)
    file.throw_line_error(line->number, "the header has no {}", height == 0 ? "height" : "width");

  const std::span<const Line> rows(line + 1, lines.end());
  for (const Line& row : rows) {
    if (row.text.size() != width)
      file.throw_line_error(row.number, "the row has {} cells, but the header says the width is {}",
                            row.text.size(), width);
  }
  if (rows.size() != height)
    file.throw_line_error(lines.back().number,
                          "the map has {} rows, but the header says the height is {}", rows.size(),
                          height);

  const auto storage = std::make_shared<Buffer>();
  std::uint8_t* passable = storage->ensure_capacity<std::uint8_t>(height * width);
  ProgressReporter progress;
  for (const Line& row : rows) {
    progress.poll(width);
    std::ranges::transform(row.text, passable,
                           [](unsigned char symbol) { return kTerrainTable[symbol]; });
    const std::size_t column =
        std::string_view(reinterpret_cast<const char*>(passable), width).find(kInvalidTerrain);
    if (column != std::string_view::npos) {
      file.throw_line_error(row.number,
                            "unknown terrain {} in column {}; expected one of . G S E @ O T W",
                            quote(row.text.substr(column, 1)), column + 1);
    }
    passable += width;
  }
  return {.passable = {storage, view(storage->as<void>(), DType::boolean, {height, width})},
          .moves = Moves::eight(),
          .corners = Corners::clear};
}

}  // namespace brushfire::detail
