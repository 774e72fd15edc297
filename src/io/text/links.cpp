// Reads tables with the two cells and the edge cost of one link per line.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "base/array_reader.hpp"
#include "base/progress.hpp"
#include "io/readers.hpp"
#include "io/text/lines.hpp"
#include "io/text/row.hpp"

namespace brushfire {
namespace {

using namespace detail;

constexpr int kCostRank = 6;

// Returns the rank of a column such as "from_row" or "x2" in the order first cell, second cell,
// cost. Returns nothing for an unknown name.
std::optional<int> get_column_rank(std::string_view name) {
  std::string key = normalize_column_name(name);
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, key);
  };
  const auto remove_marker = [&](std::initializer_list<std::string_view> markers) {
    return std::ranges::any_of(markers, [&](std::string_view marker) {
      if (!key.starts_with(marker) && !key.ends_with(marker)) return false;
      key.erase(key.find(marker), marker.size());
      return true;
    });
  };
  if (is_one_of({"cost", "weight", "length", "time"})) return kCostRank;
  const bool is_second_cell = remove_marker({"to", "target", "end", "2"});
  if (!is_second_cell) remove_marker({"from", "source", "start", "1"});
  const int first_rank = is_second_cell ? 3 : 0;
  if (is_one_of({"plane", "p", "z"})) return first_rank;
  if (is_one_of({"row", "r", "y"})) return first_rank + 1;
  if (is_one_of({"column", "col", "c", "x"})) return first_rank + 2;
  return std::nullopt;
}

// Returns the column indices of the coordinates of both cells, and then of the cost.
std::vector<std::size_t> find_link_columns(const InputFile& file, const std::vector<Line>& lines,
                                           std::size_t row_count, std::size_t column_count) {
  auto columns = std::views::iota(std::size_t{0}, column_count) | std::ranges::to<std::vector>();
  if (lines.size() <= row_count) return columns;
  const Line& line = lines[lines.size() - row_count - 1];
  Row header;
  header.split(line.text, false);
  if (header.fields.size() != column_count) return columns;
  const auto ranks =
      header.fields | std::views::transform(get_column_rank) | std::ranges::to<std::vector>();
  const auto has_unique_rank = [&](std::optional<int> rank) {
    return rank && std::ranges::count(ranks, rank) == 1;
  };
  if (std::ranges::all_of(ranks, has_unique_rank)) {
    std::ranges::sort(columns, {}, [&](std::size_t column) { return ranks[column]; });
  } else if (std::ranges::contains(ranks, kCostRank) && ranks.back() != kCostRank) {
    file.throw_line_error(line.number,
                          "name the columns from_row, from_column, to_row, to_column and cost");
  }
  return columns;
}

}  // namespace

std::vector<Link> read_links(const std::filesystem::path& path) {
  const InputFile file = read_file(path);
  if (file.is_binary() && !is_npy(file))
    file.throw_format_error("expected a .npy array, or a table as UTF-8 text");
  const std::vector<Line> lines = split_lines(is_npy(file) ? "" : file.bytes);
  const ParsedMap parsed = is_npy(file) ? ParsedMap{.cost = read_npy(file)}
                                        : read_text_map(file, lines, TextKind::table);
  const View& table = parsed.cost.view;
  if (parsed.passable.view || table.shape.ndim() != 2 ||
      (table.shape[1] != 5 && table.shape[1] != 7))
    file.throw_format_error("expected two cells and an edge cost on each line, such as 0,0,5,7,1");
  std::vector<Link> links(table.shape[0]);
  const std::vector<std::size_t> columns =
      find_link_columns(file, lines, links.size(), table.shape[1]);
  ProgressReporter progress;
  for (std::size_t row = 0; row < links.size(); ++row) {
    progress.poll(columns.size());
    const auto read_value = [&](std::size_t index) {
      return read_number(table, row * columns.size() + columns[index]);
    };
    for (std::size_t index = 0; index + 1 < columns.size(); ++index) {
      const auto coordinate = read_value(index).as<double>();
      if (coordinate != std::floor(coordinate) || std::abs(coordinate) >= 0x1p53)
        file.throw_format_error("link {}: expected an integer, not {}", row + 1, read_value(index));
      (index < columns.size() / 2 ? links[row].from : links[row].to)
          .push_back(static_cast<std::int64_t>(coordinate));
    }
    links[row].price = read_value(columns.size() - 1);
  }
  return links;
}

}  // namespace brushfire
