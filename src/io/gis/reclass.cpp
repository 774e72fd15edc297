// Reads reclassification tables, and converts the classes of a raster to costs or speeds.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "io/gis/units.hpp"
#include "io/text/lines.hpp"
#include "io/text/table.hpp"

namespace brushfire {
namespace detail {
namespace {

using Column = std::optional<std::size_t>;

struct ReclassColumns {
  Column low;
  Column high;
  Column cost;
  Column speed;
  bool may_be_range = false;  ///< `from` and `to` are taken as the class and its value.
};

Column find_column_by_prefix(const Row& header, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (const Column column = header.find_column({prefix})) return column;
    for (std::size_t column = 0; column < header.fields.size(); ++column) {
      if (normalize_column_name(header.fields[column]).starts_with(prefix)) return column;
    }
  }
  return std::nullopt;
}

std::optional<ReclassColumns> find_columns(const Row& header) {
  ReclassColumns columns = {
      .low = header.find_column({"from", "min", "minimum", "low", "lower", "start", "fromvalue"}),
      .high = header.find_column({"to", "max", "maximum", "high", "upper", "end", "tovalue"}),
      .cost = find_column_by_prefix(header, {"cost", "friction", "resistance", "impedance"}),
      .speed = find_column_by_prefix(header, {"speed", "velocity", "kmh", "km/h", "kph", "mph"})};
  if (!columns.low || !columns.high) {
    columns.low = header.find_column(
        {"class", "code", "classid", "landcover", "id", "category", "from", "old", "value"});
    columns.high = std::nullopt;
  }
  if (!columns.cost && !columns.speed) {
    Column value = header.find_column({"becomes", "new", "newvalue", "output", "value"});
    if ((!value || value == columns.low) && header.find_column({"to"})) {
      value = header.find_column({"to"});
      columns.may_be_range = std::exchange(columns.high, std::nullopt).has_value();
    }
    if (!value || value == columns.low) return std::nullopt;
    columns.cost = columns.speed = value;
  }
  return columns.low ? std::optional(columns) : std::nullopt;
}

bool is_wall_keyword(std::string_view field) {
  constexpr std::array kWallKeywords = {"wall", "barrier", "nodata", "null", "none"};
  return std::ranges::contains(kWallKeywords, to_lowercase(field));
}

// Parses a range such as "10-20".
std::optional<std::pair<double, double>> parse_range(const Row& row, std::string_view field) {
  const std::size_t dash = field.find('-', 1);
  if (dash == std::string_view::npos) return std::nullopt;
  const auto low = row.parse_number(trim(field.substr(0, dash)));
  const auto high = row.parse_number(trim(field.substr(dash + 1)));
  if (!low || !high) return std::nullopt;
  return std::pair(low->as<double>(), high->as<double>());
}

// Removes the names and separators of a line without a header, and returns its columns.
ReclassColumns reduce_unnamed_row(const InputFile& file, const Line& line, Row& row) {
  // GRASS writes a range as "1 thru 5 = 2", and ArcGIS as "1 5 : 2".
  const bool has_separator =
      std::ranges::contains(row.fields, "thru") || std::ranges::contains(row.fields, ":");
  std::erase_if(row.fields, [&](auto field) {
    return !row.parse_number(field) && !is_wall_keyword(field) && !parse_range(row, field) &&
           field.find_first_not_of("0123456789,") != std::string_view::npos;
  });
  if (row.fields.size() == 3 && has_separator) return {0, 1, 2, 2};
  if (row.fields.size() != 2)
    file.throw_line_error(line.number,
                          "expected a class and its cost, not {}; with more columns, name them "
                          "class and cost, or from, to and cost",
                          quote(line.text));
  return {0, std::nullopt, 1, 1};
}

std::string find_speed_unit(std::string_view column_name) {
  const std::string name = to_lowercase(column_name);
  for (const char* unit : {"km/h", "kmh", "kph", "mph", "knots", "m/min", "m/s", "ft/s"}) {
    if (name.contains(unit)) return unit;
  }
  return "";
}

// Returns the rules for the kind of value that `speed` selects, in ascending order.
std::vector<ClassRange> select_rules(const InputFile& file, const ReadOptions& read_options) {
  const Reclass& reclass = read_options.reclass;
  const bool expects_speeds = !read_options.speed.empty();
  std::vector<ClassRange> rules = expects_speeds ? reclass.speeds : reclass.costs;
  if (rules.empty() && expects_speeds)
    file.throw_format_error(
        "{} was given, but the {} table lists costs; omit it, or name the "
        "column speed",
        Argument("speed"), Argument("reclass"));
  if (rules.empty())
    file.throw_format_error(
        "{} is required, because the {} table lists speeds; pass their unit, such as {}",
        Argument("speed"), Argument("reclass"), Option{"speed", "km/h"});
  if (expects_speeds && !reclass.speed_unit.empty() &&
      parse_speed_unit(reclass.speed_unit) != parse_speed_unit(read_options.speed))
    file.throw_format_error("{} contradicts the {} table, whose speeds are in {}",
                            Option{"speed", read_options.speed}, Argument("reclass"),
                            reclass.speed_unit);
  for (const ClassRange& rule : rules) {
    if (!(rule.low <= rule.high))
      file.throw_format_error("{}: the range from {} to {} is empty", Argument("reclass"), rule.low,
                              rule.high);
  }
  std::ranges::sort(rules, {},
                    [](const ClassRange& rule) { return std::pair(rule.low, rule.high); });
  for (std::size_t i = 1; i < rules.size(); ++i) {
    if (rules[i].low < rules[i - 1].high)
      file.throw_format_error("{}: the ranges from {} to {} and from {} to {} overlap",
                              Argument("reclass"), rules[i - 1].low, rules[i - 1].high,
                              rules[i].low, rules[i].high);
  }
  return rules;
}

}  // namespace

void apply_reclass(const InputFile& file, const ReadOptions& read_options, ParsedMap& parsed) {
  const std::vector<ClassRange> rules = select_rules(file, read_options);
  const View& values = parsed.cost.view;
  // Walls and nodata cells require no class.
  const auto* nodata_mask = static_cast<const std::uint8_t*>(parsed.nodata_mask.view.data);
  const auto* passable = static_cast<const std::uint8_t*>(parsed.passable.view.data);
  const auto find_value = [&](double value, std::size_t index) {
    if (std::isnan(value)) return value;
    // A class such as 0.1 is rounded in a float32 raster.
    const double tolerance =
        values.dtype == DType::float32 && std::isfinite(value) ? std::abs(value) * 6e-8 : 0;
    auto found = std::ranges::lower_bound(rules, value - tolerance, {}, &ClassRange::high);
    if (found == rules.end() || found->low > value + tolerance)
      file.throw_format_error("the class {} at {} is not in the {} table", value,
                              unravel_index(values.shape, index), Argument("reclass"));
    // A single class takes precedence over the range that ends at it.
    if (found + 1 != rules.end() && found[1].high == found->high) ++found;
    return found->value;
  };
  // A direct-mapped cache avoids a table lookup per cell.
  std::array<std::pair<double, double>, 256> cache{};
  cache.fill({NAN, 0});
  parsed.cost = transform_array<double>(values, [&](auto input, std::size_t index) {
    if ((nodata_mask != nullptr && nodata_mask[index] != 0) ||
        (passable != nullptr && passable[index] == 0))
      return kUnreached<double>;
    const auto value = static_cast<double>(input);
    if constexpr (std::is_integral_v<decltype(input)>) {
      auto& slot = cache[static_cast<std::uint8_t>(input)];
      if (slot.first != value) slot = {value, find_value(value, index)};
      return slot.second;
    } else {
      return find_value(value, index);
    }
  });
  parsed.nodata_mask = {};
}

}  // namespace detail

Reclass::Reclass(const std::vector<std::pair<double, double>>& classes) {
  for (const auto& [class_value, value] : classes)
    costs.push_back({class_value, class_value, value});
  speeds = costs;
}

Reclass read_reclass(const std::filesystem::path& path) {
  using namespace detail;
  const InputFile file = read_file(path);
  const Table table(file, [](const Row& row) { return find_columns(row).has_value(); });
  const Row* header = table.get_header();
  const auto named_columns = header != nullptr ? find_columns(*header) : std::nullopt;
  Reclass reclass;
  if (named_columns && named_columns->speed)
    reclass.speed_unit = find_speed_unit(header->fields[*named_columns->speed]);
  std::map<std::tuple<const void*, double, double>, double> listed_values;
  table.for_each_row([&](const Line& line, Row row) {
    const ReclassColumns columns =
        named_columns ? *named_columns : reduce_unnamed_row(file, line, row);
    if (columns.may_be_range && std::ranges::count_if(row.fields, [&](auto field) {
                                  return row.parse_number(field).has_value();
                                }) > 2)
      file.throw_line_error(line.number,
                            "from and to may be a range, or a class and its cost; name the column "
                            "of values cost or speed");
    const std::size_t low_column = columns.low.value();
    auto range =
        low_column < row.fields.size() ? parse_range(row, row.fields[low_column]) : std::nullopt;
    if (!range)
      range = {table.read_number(line, row, low_column, "a class"),
               table.read_number(line, row, columns.high.value_or(low_column), "a class")};
    const auto add_rule = [&](Column column, std::vector<ClassRange>& rules) {
      if (!column) return;
      const double value = *column < row.fields.size() && is_wall_keyword(row.fields[*column])
                               ? NAN
                               : table.read_number(line, row, *column, "a cost, or the word wall");
      const auto [low, high] = *range;
      if (!(low <= high) || value < 0)
        file.throw_line_error(line.number,
                              "expected a class or an ascending range, and a cost that is not "
                              "negative; for a wall, write wall");
      const auto [entry, is_new] = listed_values.try_emplace({&rules, low, high}, value);
      if (is_new) return rules.push_back({low, high, value});
      if (entry->second != value && !(std::isnan(entry->second) && std::isnan(value)))
        file.throw_line_error(line.number, "the class {} is listed twice", low);
    };
    add_rule(columns.cost, reclass.costs);
    add_rule(columns.speed, reclass.speeds);
  });
  if (reclass.empty()) file.throw_format_error("the file lists no classes");
  return reclass;
}

}  // namespace brushfire
