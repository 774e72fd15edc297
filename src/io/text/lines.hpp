// Splits text into numbered lines, and provides string utilities.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.hpp"

namespace brushfire::detail {

struct Line {
  std::size_t number;
  std::string_view text;
};

/// Returns trimmed lines, except blank lines and Markdown fences. Accepts any line ending and a
/// byte-order mark, and polls for cancellation.
class LineReader {
 public:
  /// With a `delimiter`, leading and trailing delimiters are preserved, and so are lines of only
  /// delimiters.
  explicit LineReader(std::string_view text, char delimiter = 0);
  std::optional<Line> read_line();

 private:
  std::string_view remaining_;
  char delimiter_;
  char line_ending_;
  bool has_quotes_;
  std::size_t line_number_ = 0;
  ProgressReporter progress_;
};

std::vector<Line> split_lines(std::string_view text, std::size_t max_line_count = SIZE_MAX);

inline bool is_space(char character) {
  return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}
std::string_view trim(std::string_view text);
std::string to_lowercase(std::string_view text);

/// Returns `text` in quotes for a message, truncated and with non-printable bytes escaped.
std::string quote(std::string_view text);

}  // namespace brushfire::detail
