#include "io/text/table.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>

#include "io/text/lines.hpp"

namespace brushfire::detail {

void check_decimal_mark(const InputFile& file, const Line& line, std::string_view field,
                        char& decimal_mark) {
  const auto found = std::ranges::find_if(
      field, [](char character) { return character == '.' || character == ','; });
  if (found == field.end()) return;
  if (decimal_mark != 0 && decimal_mark != *found)
    file.throw_line_error(line.number,
                          "{} is ambiguous, since the file has numbers with points and with commas",
                          quote(field));
  decimal_mark = *found;
}

Table::Table(const InputFile& file, const std::function<bool(const Row&)>& is_header)
    : file_(file), lines_(split_lines(file.bytes)) {
  if (file.is_binary())
    file.throw_format_error("expected a table as text; save it as CSV in UTF-8");
  constexpr std::size_t kMaxTitleLines = 12;
  Row row;
  auto first = lines_.end();
  for (auto line = lines_.begin();
       line != lines_.begin() + std::min(lines_.size(), kMaxTitleLines) && !header_; ++line) {
    row.split(line->text, false);
    if (is_header(row)) {
      header_ = row;
      first = line + 1;
    } else if (first == lines_.end() && !row.fields.empty() && row.parse_number(row.fields[0])) {
      first = line;
    }
  }
  lines_.erase(lines_.begin(), first);
  std::erase_if(lines_,
                [&](const Line& line) { return is_table_comment(line.text, get_header()); });
  // One unambiguous decimal comma determines the meaning of fields such as 1,234.
  for_each_row([&](const Line&, const Row& data_row) {
    has_decimal_commas_ =
        has_decimal_commas_ || std::ranges::any_of(data_row.fields, [&](auto field) {
          return field.find(',') != std::string_view::npos && data_row.parse_number(field);
        });
  });
}

void Table::for_each_row(const std::function<void(const Line&, const Row&)>& visit) const {
  Row row = {.delimiter = header_ ? header_->delimiter : '\0',
             .has_decimal_commas = has_decimal_commas_};
  for (const Line& line : lines_) {
    header_ ? row.split_with_delimiter(line.text) : row.split(line.text, false);
    if (header_ && row.fields.size() > header_->fields.size() && row.delimiter != ' ')
      file_.throw_line_error(line.number, "the line has {} values, but the header has {} columns",
                             row.fields.size(), header_->fields.size());
    visit(line, row);
  }
}

double Table::read_number(const Line& line, const Row& row, std::size_t column,
                          std::string_view description) const {
  const std::string_view field = column < row.fields.size() ? row.fields[column] : "";
  const auto value = row.parse_number(field);
  if (!value) {
    file_.throw_line_error(line.number, "expected {}, not {}{}", description,
                           field.empty() ? "an empty field" : quote(field),
                           field.find(',') != std::string_view::npos
                               ? "; write a decimal point and no thousands separator"
                               : "");
  }
  return value->as<double>();
}

}  // namespace brushfire::detail
