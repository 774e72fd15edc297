// Reads the values of an Esri or GRASS ASCII grid that marks missing cells with words.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/progress.hpp"
#include "io/gis/raster.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

constexpr std::string_view kWhitespace = " \t\r\n";

std::string_view take_token(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kWhitespace), text.size()));
  const std::string_view token = text.substr(0, text.find_first_of(kWhitespace));
  text.remove_prefix(token.size());
  return token;
}

std::optional<double> parse_value(std::string_view token) {
  if (const auto value = parse<double>(token)) return value;
  constexpr std::array kMissingWords = {"na", "n/a", "null", "none", "*"};
  std::string text = to_lowercase(token);
  if (std::ranges::contains(kMissingWords, text)) return NAN;
  std::ranges::replace(text, ',', '.');
  return parse<double>(text);
}

}  // namespace

bool read_ascii_grid_with_words(const Gdal& gdal, void* dataset, const Shape& shape,
                                ParsedMap& parsed) {
  const std::string_view driver = gdal.get_driver_name(dataset);
  if (driver != "AAIGrid" && driver != "GRASSASCIIGrid") return false;
  Gdal::Handle owner(nullptr, nullptr);
  std::string_view text(gdal.read_bytes(dataset, owner));
  // Each line of the header starts with a keyword.
  std::string_view nodata_token;
  for (std::string_view remaining = text; !text.empty(); text = remaining) {
    const std::string keyword = to_lowercase(take_token(remaining));
    if (parse_value(keyword) || keyword == to_lowercase(nodata_token)) break;
    std::string_view line = remaining.substr(0, remaining.find_first_of("\r\n"));
    remaining.remove_prefix(line.size());
    if (keyword == "nodata_value" || keyword == "null:") nodata_token = take_token(line);
  }
  if (std::ranges::none_of(text, [](char symbol) {
        return symbol == '*' || (symbol > '9' && symbol != 'e' && symbol != 'E');
      }))
    return false;

  const InputFile file = {gdal.get_file_name(), {}, {}};
  const std::optional<double> nodata = parse_value(nodata_token);
  std::vector<double> values;
  ProgressReporter progress;
  while (values.size() < get_element_count(shape)) {
    progress.poll(1);
    const std::string_view token = take_token(text);
    if (token.empty()) file.throw_format_error("the grid is truncated");
    const std::optional<double> value = token == nodata_token ? NAN : parse_value(token);
    if (!value)
      file.throw_format_error("expected a number at {}, not {}",
                              unravel_index(shape, values.size()), quote(token));
    values.push_back(value == nodata ? NAN : *value);
  }
  parsed.cost = make_owned_array(std::move(values), shape);
  return true;
}

}  // namespace brushfire::detail
