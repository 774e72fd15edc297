#include "io/text/row.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "io/text/csv.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {

void Row::split(std::string_view text, bool by_character) {
  delimiter = detect_delimiter(text);
  if (delimiter != 0 || !by_character) return split_with_delimiter(text);
  progress.poll(text.size());
  fields.clear();
  for (const char& symbol : text) fields.emplace_back(&symbol, 1);
  width = fields.size();
}

void Row::split_with_delimiter(std::string_view text) {
  progress.poll(text.size());
  width = split_fields(text, delimiter, fields);
}

std::optional<std::size_t> Row::find_column(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(fields, name, normalize_column_name);
    if (found != fields.end()) return found - fields.begin();
  }
  return std::nullopt;
}

bool Row::is_alphabet() const {
  return fields.size() > 2 && std::ranges::equal(std::span(fields).first(3),
                                                 std::array{"a", "b", "c"}, {}, to_lowercase);
}

bool is_table_comment(std::string_view text, const Row* header) {
  if (!text.starts_with("# ")) return false;
  if (header == nullptr || header->delimiter == ' ') return true;
  Row row = {.delimiter = header->delimiter};
  row.split_with_delimiter(text.substr(2));
  const auto is_number = [&](std::string_view field) {
    return row.parse_number(field).has_value();
  };
  return row.width < header->fields.size() || row.fields.size() > header->fields.size() ||
         std::ranges::none_of(row.fields, is_number) || is_number(row.fields[0]);
}

bool starts_with_spreadsheet_error(std::string_view text) {
  constexpr std::array kErrorValues = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                       "#NUM!",   "#REF!", "#VALUE!"};
  return std::ranges::any_of(kErrorValues,
                             [&](const char* value) { return text.starts_with(value); });
}

std::string normalize_column_name(std::string_view field) {
  std::string key = to_lowercase(field.substr(0, field.find_first_of("([")));
  std::erase_if(key, [](char character) {
    return character == '_' || character == '-' || character == '#' || is_space(character);
  });
  return key;
}

std::optional<std::int64_t> parse_integer_id(std::string_view field) {
  // "007" and "+7" are names, because they would not round-trip as integers.
  const auto starts_with_digit = [](std::string_view text) {
    return !text.empty() && text[0] >= '0' && text[0] <= '9';
  };
  if (field.starts_with('+') || (field.starts_with('0') && starts_with_digit(field.substr(1))))
    return std::nullopt;
  if (const auto integer = parse<std::int64_t>(field)) return integer;
  // NumPy and pandas write 7 as 7.0, and R writes 100000 as 1e+05.
  const double value = field.find_first_of(".+") != std::string_view::npos
                           ? parse<double>(field).value_or(0.5)
                           : 0.5;
  if (value != std::floor(value) || std::abs(value) >= 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

std::optional<Number> Row::parse_number(std::string_view field) const {
  if (field == "NA" || field == "N/A" || field == "n/a" || field == "#N/A" || field == "<NA>")
    return std::nan("");
  const std::size_t comma = field.find(',');
  if (comma == std::string_view::npos) return brushfire::parse_number(field);
  // The comma in "1,234" may be a thousands separator.
  if (!has_decimal_commas && field.size() - comma == 4 && comma <= 3 && field[0] != '0')
    return std::nullopt;
  std::string with_point(field);
  with_point[comma] = '.';
  return brushfire::parse_number(with_point);
}

bool has_word(std::string_view text) {
  const auto is_non_symbol_letter = [](unsigned char letter) {
    return std::isalpha(letter) != 0 &&
           kMapSymbols.find(static_cast<char>(letter)) == std::string_view::npos;
  };
  return std::ranges::adjacent_find(text, [&](unsigned char a, unsigned char b) {
           return a != b && std::isalpha(a) != 0 && std::isalnum(b) != 0 &&
                  (is_non_symbol_letter(a) || is_non_symbol_letter(b));
         }) != text.end();
}

}  // namespace brushfire::detail
