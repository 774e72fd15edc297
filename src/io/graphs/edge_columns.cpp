// Interprets the column names of an edge table.
#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/graphs/edge_layout.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr Names kWeightNames = {"weight", "weights", "cost", "w"};
// clang-format off
constexpr Names kLengthNames = {
    "length", "len", "lengthm", "lengthkm", "distance", "dist", "distancem", "distancekm", "km",
    "miles", "meters", "metres", "time", "traveltime", "freeflowtime", "duration", "minutes",
    "seconds", "value", "price"};  // Users' files name the edge cost as Link::price does.
// Numeric attributes of a road that are not an alternative to its length.
constexpr Names kRoadAttributeNames = {
    "lanes", "capacity", "maxspeed", "speed", "freespeed", "speedkph", "width", "estwidth", "ref",
    "name", "layer", "level", "bearing", "grade", "gradeabs", "type", "linktype", "from", "to"};
constexpr Names kIdNames = {
    "", "id", "index", "key", "fid", "gid", "objectid", "osmid", "link", "linkid", "edge", "edgeid",
    "geometryid", "unnamed:0"};

// An endpoint column is named by a marker, with an optional noun before or after it. Earlier
// markers take precedence.
constexpr std::array<std::pair<std::string_view, std::string_view>, 21> kEndpointMarkers = {{
    {"source", "target"}, {"from", "to"}, {"tail", "head"}, {"src", "dst"}, {"src", "dest"},
    {"src", "tgt"}, {"source", "destination"}, {"source", "dest"}, {"source", "sink"},
    {"origin", "destination"}, {"origin", "dest"}, {"orig", "dest"}, {"init", "term"},
    {"u", "v"}, {"1", "2"}, {"start", "end"}, {"a", "b"}, {"i", "j"}, {"o", "d"}, {"f", "t"},
    {"s", "t"}}};
constexpr Names kEndpointNouns = {
    "", "node", "nodeid", "nodeno", "id", "vertex", "stop", "stopid", "station", "stationid",
    "zone", "zoneid", "city", "name"};
// clang-format on

bool is_one_of(std::string_view key, Names names) { return std::ranges::contains(names, key); }

std::vector<std::string> normalize_header(const Row& header) {
  return header.fields | std::views::transform(normalize_column_name) |
         std::ranges::to<std::vector>();
}

// Without conventional names, the endpoints are the first two columns after any edge ids, provided
// that no later column could be an endpoint instead.
EdgeColumns infer_endpoint_columns(const InputFile& file, std::size_t line, const Row& header,
                                   std::string_view requested_weight) {
  const std::vector<std::string> keys = normalize_header(header);
  std::size_t tail = 0;
  while (tail + 2 < keys.size() && is_one_of(keys[tail], kIdNames) &&
         !is_weight_name(keys[tail + 2]))
    ++tail;
  const auto is_weight = [&](const std::string& key) {
    return is_weight_name(key) || key == normalize_column_name(requested_weight);
  };
  const auto get_stem = [](std::string_view key) { return key.substr(0, key.size() - 1); };
  const bool are_endpoints =
      keys.size() == tail + 2 ||
      (keys.size() > tail + 2 && !is_weight(keys[tail]) && !is_weight(keys[tail + 1]) &&
       (is_weight(keys[tail + 2]) ||
        (keys[tail].size() > 1 && get_stem(keys[tail]) == get_stem(keys[tail + 1]))));
  if (!are_endpoints)
    file.throw_line_error(line, "the endpoint columns are ambiguous; name them source and target");
  return {tail, tail + 1};
}

}  // namespace

bool is_weight_name(std::string_view key) {
  return is_one_of(key, kWeightNames) || is_one_of(key, kLengthNames);
}

std::optional<EdgeColumns> find_endpoint_columns(const Row& row, bool allows_letters) {
  if (row.fields.size() < 2 || (!allows_letters && row.is_alphabet()) ||
      std::ranges::any_of(row.fields, [](auto field) { return parse_number(field).has_value(); }))
    return std::nullopt;
  const std::vector<std::string> keys = normalize_header(row);
  const auto find_column = [&](std::string_view marker, std::string_view noun) -> std::size_t {
    return std::ranges::find_if(keys,
                                [&](std::string_view key) {
                                  return key.size() == marker.size() + noun.size() &&
                                         ((key.starts_with(marker) && key.ends_with(noun)) ||
                                          (key.starts_with(noun) && key.ends_with(marker)));
                                }) -
           keys.begin();
  };
  for (const auto& [tail_marker, head_marker] : kEndpointMarkers) {
    for (const std::string_view noun : kEndpointNouns) {
      if (noun.empty() && tail_marker.size() == 1 && tail_marker != "u" && !allows_letters)
        continue;
      const std::size_t tail = find_column(tail_marker, noun);
      const std::size_t head = find_column(head_marker, noun);
      if (tail < keys.size() && head < keys.size()) return EdgeColumns{tail, head};
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> select_weight(const InputFile& file, std::size_t line,
                                         std::span<const EdgeAttribute> attributes,
                                         std::string_view requested) {
  if (is_none(requested)) return std::nullopt;
  Row names;
  for (const EdgeAttribute& attribute : attributes) names.fields.push_back(attribute.name);
  if (!requested.empty()) {
    // Columns such as "time (min)" and "time (h)" have the same normalized name.
    const auto exact = std::ranges::find(names.fields, requested);
    if (exact != names.fields.end()) return exact - names.fields.begin();
    const auto found = names.find_column({normalize_column_name(requested)});
    if (!found)
      file.throw_line_error(line, "{}: there is no column {}", Argument("weight"),
                            quote(requested));
    return found;
  }
  if (const auto found = names.find_column(kWeightNames)) return found;

  const std::vector<std::string> keys = normalize_header(names);
  const bool has_length = names.find_column(kLengthNames).has_value();
  std::vector<std::size_t> candidates;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const std::string& key = keys[index];
    if (is_one_of(key, kLengthNames) ||
        (attributes[index].is_numeric && !is_one_of(key, kIdNames) &&
         !is_one_of(key, {"oneway", "directed", "reversed"}) &&
         !(has_length && is_one_of(key, kRoadAttributeNames))))
      candidates.push_back(index);
  }
  if (candidates.empty()) return std::nullopt;
  if (candidates.size() == 1 && has_length) return candidates[0];
  std::string choices = quote(names.fields[candidates[0]]);
  constexpr std::size_t kMaxChoiceCount = 6;
  for (const std::size_t index :
       candidates | std::views::take(kMaxChoiceCount) | std::views::drop(1))
    choices += " or " + quote(names.fields[index]);
  file.throw_line_error(
      line, "it is not clear whether {} holds the weights; name the column, or 'none', with {}",
      choices, Option{"weight", "COLUMN"});
}

std::optional<Number> get_default_weight(std::string_view attribute) {
  return attribute == "weight" ? std::optional<Number>(1) : std::nullopt;
}

EdgeColumns select_columns(const InputFile& file, std::size_t line, const Row& header,
                           std::span<const Row> rows, std::string_view requested_weight) {
  const std::optional<EdgeColumns> named_columns = find_endpoint_columns(header, true);
  EdgeColumns columns =
      named_columns ? *named_columns : infer_endpoint_columns(file, line, header, requested_weight);
  std::vector<EdgeAttribute> attributes(header.fields.size());
  for (std::size_t column = 0; column < attributes.size(); ++column) {
    if (column == columns.tail || column == columns.head) continue;
    attributes[column] = {
        header.fields[column], std::ranges::any_of(rows, [&](const Row& row) {
          // A decimal or thousands comma still makes a field numeric.
          return column < row.fields.size() &&
                 (row.parse_number(row.fields[column]) ||
                  (row.fields[column].contains(',') &&
                   row.fields[column].find_first_not_of("0123456789,.") == std::string_view::npos));
        })};
  }
  columns.weight = select_weight(file, line, attributes, requested_weight);
  if (columns.weight && columns.weight == header.find_column({"cost"}))
    columns.reverse_weight = header.find_column({"reversecost"});
  columns.type = header.find_column({"type"});
  // OSMnx, whose tables have the column "key", lists both directions of a two-way street.
  if (!columns.reverse_weight)
    columns.is_directed = header.find_column({"key"}) ? header.find_column({"directed"})
                                                      : header.find_column({"directed", "oneway"});
  return columns;
}

}  // namespace brushfire::detail
