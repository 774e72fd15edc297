// Reads tables of points or cells.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/gis/locator.hpp"
#include "io/text/csv.hpp"
#include "io/text/lines.hpp"
#include "io/text/table.hpp"

namespace brushfire::detail {
namespace {

using ColumnPair = std::optional<std::array<std::size_t, 2>>;
using Names = std::initializer_list<std::string_view>;

// Returns the words of a name such as "decimalLongitude" or "location-long", in lowercase.
std::vector<std::string> split_words(std::string_view name) {
  std::vector<std::string> words(1);
  unsigned char previous = 0;
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) == 0 || (std::isupper(letter) != 0 && std::islower(previous) != 0))
      words.emplace_back();
    if (std::isalpha(letter) != 0) words.back() += static_cast<char>(std::tolower(letter));
    previous = letter;
  }
  return words;
}

// Returns the column that has one of `names`, or else the only one that has it as a word.
std::optional<std::size_t> find_coordinate_column(const Row& header, Names names) {
  if (const auto column = header.find_column(names)) return column;
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < header.fields.size(); ++column) {
    if (std::ranges::any_of(split_words(header.fields[column]), [&](const std::string& word) {
          return std::ranges::any_of(names, [&](std::string_view name) {
            return name.ends_with("itude") ? word.ends_with(name) : word == name;
          });
        }))
      columns.push_back(column);
  }
  return columns.size() == 1 ? std::optional(columns[0]) : std::nullopt;
}

ColumnPair pair_columns(std::optional<std::size_t> x, std::optional<std::size_t> y) {
  return x && y && x != y ? ColumnPair({*x, *y}) : std::nullopt;
}

ColumnPair find_geographic_columns(const Row& header) {
  return pair_columns(find_coordinate_column(header, {"lon", "longitude", "long", "lng"}),
                      find_coordinate_column(header, {"lat", "latitude"}));
}

ColumnPair find_projected_columns(const Row& header) {
  return pair_columns(
      find_coordinate_column(header, {"x", "easting", "east", "pointx", "xcoord"}),
      find_coordinate_column(header, {"y", "northing", "north", "pointy", "ycoord"}));
}

ColumnPair find_named_columns(const Row& header, const std::vector<std::string>& names) {
  const auto find_column = [&](const std::string& name) -> std::optional<std::size_t> {
    const auto found = std::ranges::find(header.fields, name);
    if (found != header.fields.end()) return found - header.fields.begin();
    return header.find_column({normalize_column_name(name)});
  };
  return pair_columns(find_column(names[0]), find_column(names[1]));
}

bool has_cell_columns(const Row& row) {
  return row.find_column({"row"}) && row.find_column({"column", "col"});
}

std::optional<std::size_t> find_id_column(const InputFile& file, const Row* header,
                                          const std::string& requested) {
  if (is_none(requested)) return std::nullopt;
  if (requested.empty())
    return header != nullptr ? header->find_column({"id", "name"}) : std::nullopt;
  const auto found =
      header != nullptr ? header->find_column({normalize_column_name(requested)}) : std::nullopt;
  if (!found)
    file.throw_format_error("{}: there is no column {}", Argument("id"), quote(requested));
  return found;
}

// Features that merely share a name stay distinct, unless the caller has chosen that column.
bool are_ids_distinct(const Row* header, const std::string& requested) {
  return requested.empty() && header != nullptr && !header->find_column({"id"});
}

// Returns the columns of x and y, and sets an empty `crs` if their names imply one.
std::array<std::size_t, 2> select_columns(const InputFile& file, const Row& header,
                                          const SiteOptions& options, std::string& crs) {
  ColumnPair columns;
  bool is_geographic = false;
  if (!options.columns.empty()) {
    columns = find_named_columns(header, options.columns);
    const Row names = {.fields = {options.columns[0], options.columns[1]}};
    is_geographic = find_geographic_columns(names).has_value();
  } else {
    const ColumnPair geographic = find_geographic_columns(header);
    const ColumnPair projected = find_projected_columns(header);
    if (!geographic && !projected)
      file.throw_format_error("{} does not apply to a table of rows and columns", Argument("crs"));
    if (geographic && projected && geographic != projected && !crs.empty())
      file.throw_format_error(
          "the file has both x and y, and lon and lat, so {} is ambiguous; select two with {}",
          Option{"crs", crs}, Argument("columns"));
    is_geographic = geographic.has_value();
    columns = geographic ? geographic : projected;
  }
  if (is_geographic && crs.empty()) crs = kLongitudeLatitude;
  return columns.value();
}

}  // namespace

void reject_point_options(const std::string& file_name, const SiteOptions& options) {
  constexpr std::string_view kRequirement = "map coordinates, and the file holds cells";
  reject_argument(file_name, !options.crs.empty(), "crs", kRequirement);
  reject_argument(file_name, options.snap.has_value(), "snap", kRequirement);
  reject_argument(file_name, !options.columns.empty(), "columns", kRequirement);
}

Sites read_cell_table(const InputFile& file, const SiteOptions& options, const std::string& id) {
  reject_point_options(file.name, options);
  Sites sites = {read_cell_list(file, split_lines(file.bytes))};
  if (is_none(id)) return sites;
  const Table table(file, [](const Row& row) {
    return row.find_column({"row", "r", "y"}) && row.find_column({"column", "col", "c", "x"});
  });
  const auto column = find_id_column(file, table.get_header(), id);
  if (!column) return sites;
  std::vector<std::string> ids;
  table.for_each_row([&](const Line& line, const Row& row) {
    if (*column >= row.fields.size() || row.fields[*column].empty())
      file.throw_line_error(line.number, "the id is empty; to ignore ids, pass {}",
                            Option{"id", "none"});
    ids.push_back(unescape_field(row.fields[*column]));
  });
  sites.labels = make_owned_array(
      assign_labels(ids, are_ids_distinct(table.get_header(), id), options, sites.names),
      {ids.size()});
  return sites;
}

Sites read_point_table(const InputFile& file, const Grid& grid, const SiteOptions& options) {
  const bool has_names = !options.columns.empty();
  if (has_names && options.columns.size() != 2)
    throw_error(ErrorCode::invalid_value, "{} must be two names, x first", Argument("columns"));
  const Table table(file, [&](const Row& row) {
    if (has_names) return find_named_columns(row, options.columns).has_value();
    return find_geographic_columns(row) || find_projected_columns(row) || has_cell_columns(row);
  });
  const Row* header = table.get_header();
  if (header == nullptr && has_names)
    file.throw_format_error("{}: no line names both {} and {}", Argument("columns"),
                            quote(options.columns[0]), quote(options.columns[1]));
  if (header != nullptr && has_cell_columns(*header) && options.crs.empty() && !has_names)
    return read_cell_table(file, options, options.id);
  if (header == nullptr && options.crs.empty())
    file.throw_format_error(
        "on a map with coordinates, name the columns x and y, lon and lat, or row and column, or "
        "select them with {}",
        Argument("columns"));

  const auto id = find_id_column(file, header, options.id);
  std::string crs = options.crs;
  const std::array columns = header != nullptr ? select_columns(file, *header, options, crs)
                                               : std::array<std::size_t, 2>{0, 1};
  Locator locator(grid, options, crs, {.file = file.name});
  table.for_each_row([&](const Line& line, const Row& row) {
    if (header == nullptr && row.fields.size() != 2)
      file.throw_line_error(line.number, "expected x and y; with more columns, add a header");
    const auto get_field = [&](std::size_t column) {
      return column < row.fields.size() ? row.fields[column] : "";
    };
    locator.begin_feature(line.number, std::nullopt,
                          id ? std::optional(unescape_field(get_field(*id))) : std::nullopt);
    if (options.on_wall == OnWall::skip && get_field(columns[0]).empty() &&
        get_field(columns[1]).empty())
      return;
    locator.add_point({table.read_number(line, row, columns[0], "a coordinate"),
                       table.read_number(line, row, columns[1], "a coordinate")});
  });
  return locator.build_sites(true, are_ids_distinct(header, options.id));
}

}  // namespace brushfire::detail
