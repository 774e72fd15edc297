#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "brushfire/scenario.hpp"
#include "io/readers.hpp"
#include "io/text/lines.hpp"
#include "io/text/row.hpp"

namespace brushfire {

using namespace detail;

std::vector<ScenarioQuery> read_scenario(const std::filesystem::path& path, const Shape& shape) {
  const InputFile file = read_file(path);
  const std::size_t ndim = shape.ndim();
  std::vector<ScenarioQuery> queries;
  std::size_t max_decimals = 0;
  Row row = {.delimiter = ' '};
  for (const Line& line : split_lines(file.bytes)) {
    row.split_with_delimiter(line.text);
    // The version and, in 3D, the map name precede the queries.
    if (queries.empty() && (row.fields.empty() || !parse<std::int64_t>(row.fields[0]))) continue;
    if (ndim == 2 ? row.fields.size() < 9 : row.fields.size() != 8) {
      file.throw_line_error(line.number, "expected {} for a {}D map, not {}",
                            ndim == 2 ? "bucket, map, width, height, start, goal and length"
                                      : "start, goal, length and ratio",
                            ndim, quote(line.text));
    }
    // The map name may contain spaces, so the fields are indexed from the end.
    const std::span<const std::string_view> fields = std::span(row.fields).last(ndim == 2 ? 5 : 8);
    const auto parse_cell = [&](std::span<const std::string_view> coordinates) {
      Cell cell;
      for (std::size_t axis = ndim; axis-- > 0;)
        cell.push_back(parse<std::int64_t>(coordinates[axis]).value_or(-1));
      if (!contains(shape, cell))
        file.throw_line_error(line.number, "the query is outside the map, which has the shape {}",
                              shape);
      return cell;
    };
    const std::string_view length = fields[2 * ndim];
    const double value = parse<double>(length).value_or(-1);
    if (!(value >= 0))
      file.throw_line_error(line.number, "expected a length, not {}", quote(length));
    const std::size_t decimals = length.size() - std::min(length.find('.'), length.size() - 1) - 1;
    max_decimals = std::max(max_decimals, decimals);
    queries.push_back({line.number, parse_cell(fields), parse_cell(fields.subspan(ndim)), value,
                       std::pow(0.1, decimals)});
  }
  if (queries.empty()) file.throw_format_error("the file lists no queries");
  for (ScenarioQuery& query : queries) {
    // A length with six significant digits is written without trailing zeros.
    const double unit =
        std::min(query.tolerance, std::max(std::pow(10, std::floor(std::log10(query.length)) - 5),
                                           std::pow(0.1, max_decimals)));
    // The square roots in the benchmark files have about eight significant digits.
    query.tolerance = unit / 2 + 5e-8 * query.length;
  }
  return queries;
}

}  // namespace brushfire
