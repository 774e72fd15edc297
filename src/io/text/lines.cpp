#include "io/text/lines.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/csv.hpp"

namespace brushfire::detail {

LineReader::LineReader(std::string_view text, char delimiter)
    : remaining_(text),
      delimiter_(delimiter),
      line_ending_(detect_line_ending(text)),
      has_quotes_(text.find('"') != std::string_view::npos) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (remaining_.starts_with(kByteOrderMark)) remaining_.remove_prefix(kByteOrderMark.size());
}

std::optional<Line> LineReader::read_line() {
  while (!remaining_.empty()) {
    const std::string_view record = remaining_.substr(
        0, has_quotes_ ? find_record_end(remaining_, line_ending_) : remaining_.find(line_ending_));
    remaining_.remove_prefix(std::min(record.size() + 1, remaining_.size()));
    progress_.poll(record.size());
    const std::size_t number = ++line_number_;
    if (has_quotes_) line_number_ += std::ranges::count(record, line_ending_);
    if (delimiter_ != 0 && record.contains(delimiter_))
      return Line{number, record.substr(0, record.find_last_not_of("\r ") + 1)};
    std::string_view line = trim(record);
    // In a tab-delimited row, a leading tab denotes an empty field.
    if (record.starts_with('\t') && line.find('\t') != std::string_view::npos)
      line = record.substr(0, line.data() - record.data() + line.size());
    // A spreadsheet exports a blank row as a line of delimiters.
    const bool is_blank = std::ranges::all_of(line, [](char character) {
      return character == ',' || character == ';' || is_space(character);
    });
    if (!is_blank && !line.starts_with("```")) return Line{number, line};
  }
  return std::nullopt;
}

std::vector<Line> split_lines(std::string_view text, std::size_t max_line_count) {
  std::vector<Line> lines;
  LineReader reader(text);
  for (std::optional<Line> line; lines.size() < max_line_count && (line = reader.read_line());)
    lines.push_back(*line);
  return lines;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string to_lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kMaxLength = 24;
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string quoted = "'";
  for (const unsigned char byte : text.substr(0, kMaxLength)) {
    if (byte >= ' ' && byte <= '~') {
      quoted += static_cast<char>(byte);
    } else {
      quoted += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    }
  }
  return quoted + (text.size() > kMaxLength ? "...'" : "'");
}

}  // namespace brushfire::detail
