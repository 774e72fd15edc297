#include "io/text/csv.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// Returns the offset after the token at `offset`. A token is a quoted string, in which a quote is
// doubled, or else one character. An unterminated quote is an ordinary character.
std::size_t skip_token(std::string_view text, std::size_t offset) {
  std::size_t end = offset;
  while (end < text.size() && text[end] == '"') {
    const std::size_t closing_quote = text.find('"', end + 1);
    if (closing_quote == kNotFound) break;
    end = closing_quote + 1;
  }
  return std::max(end, offset + 1);
}

bool is_field_boundary(char character) { return std::string_view(",;\t\r\n").contains(character); }

std::string_view unquote_field(std::string_view field) {
  field = trim(field);
  const bool is_quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return is_quoted ? trim(field.substr(1, field.size() - 2)) : field;
}

}  // namespace

char detect_line_ending(std::string_view text) {
  const std::size_t line_feed = text.find('\n');
  if (line_feed == kNotFound) return '\r';
  // If records end in '\r', the first '\n' is inside a quoted field.
  const std::string_view prefix = trim(text.substr(0, line_feed));
  return prefix.contains('\r') && std::ranges::count(prefix, '"') % 2 == 1 ? '\r' : '\n';
}

char detect_delimiter(std::string_view record) {
  const bool has_quotes = record.contains('"');
  for (const char delimiter : {';', '\t', ',', ' '}) {
    if (!record.contains(delimiter)) continue;
    if (!has_quotes) return delimiter;
    for (std::size_t offset = 0; offset < record.size(); offset = skip_token(record, offset)) {
      if (record[offset] == delimiter) return delimiter;
    }
  }
  return 0;
}

std::size_t find_record_end(std::string_view text, char line_ending) {
  std::size_t end = text.find(line_ending);
  if (text.starts_with("# ") || text.starts_with("% ")) return end;
  for (std::size_t offset = 0; (offset = text.substr(0, end).find('"', offset)) != kNotFound;) {
    const std::size_t token_end = skip_token(text, offset);
    if (token_end > end) {
      // A quoted string continues on the next line only if it is a complete field.
      const std::size_t previous = text.substr(0, offset).find_last_not_of(' ');
      if ((previous != kNotFound && !is_field_boundary(text[previous])) ||
          (token_end < text.size() && !is_field_boundary(text[token_end])))
        break;
      end = text.find(line_ending, token_end);
    }
    offset = token_end;
  }
  return end;
}

std::size_t split_fields(std::string_view record, char delimiter,
                         std::vector<std::string_view>& fields) {
  fields.clear();
  if (delimiter == 0) {
    fields.push_back(unquote_field(record));
    return 1;
  }
  const bool ends_with_empty_field = delimiter != ' ' && record.ends_with(delimiter);
  const char alternative = delimiter == ' ' ? '\t' : delimiter;
  while (!record.empty()) {
    std::size_t end = record[0] == '"' ? skip_token(record, 0) : 0;
    while (end < record.size() && record[end] != delimiter && record[end] != alternative) ++end;
    if (end > 0 || delimiter != ' ') fields.push_back(unquote_field(record.substr(0, end)));
    record.remove_prefix(std::min(end + 1, record.size()));
  }
  const std::size_t field_count = fields.size() + (ends_with_empty_field ? 1 : 0);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return field_count;
}

std::string unescape_field(std::string_view field) {
  std::string text(field);
  for (std::size_t offset = 0; (offset = text.find("\"\"", offset)) != kNotFound;)
    text.erase(offset++, 1);
  return text;
}

}  // namespace brushfire::detail
