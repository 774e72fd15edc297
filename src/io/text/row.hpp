// One line of a text table, split into fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.hpp"
#include "brushfire/array.hpp"

namespace brushfire::detail {

struct Row {
  std::vector<std::string_view> fields{};
  char delimiter = 0;  ///< 0 if the line has no delimiter.
  std::size_t width =
      0;  ///< The number of fields, including the trailing empty ones that `fields` omits.

  bool has_decimal_commas = false;
  ProgressReporter progress{};  ///< Polls for cancellation in a loop that reuses this row.

  /// Detects the delimiter and splits `text`. Without a delimiter, `text` is one field, or with
  /// `by_character` one field per character.
  void split(std::string_view text, bool by_character);

  /// Splits `text` at the current `delimiter`.
  void split_with_delimiter(std::string_view text);

  /// Returns the index of the first of `names` that equals a normalized field of this header.
  std::optional<std::size_t> find_column(std::initializer_list<std::string_view> names) const;

  /// Returns whether this header is A, B, C, ..., in which "u" or "x" has no meaning.
  bool is_alphabet() const;

  /// Parses `field`. The missing-value markers of R and pandas are NaN.
  std::optional<Number> parse_number(std::string_view field) const;
};

/// Returns whether `text`, a line below `header`, is a comment. A line that starts with "# " is
/// data if it has the columns of `header`, with a name in the first and a number in another.
bool is_table_comment(std::string_view text, const Row* header);

/// Returns whether `text` starts with an error value such as #REF!, and so is not a comment.
bool starts_with_spreadsheet_error(std::string_view text);

/// Returns `field` in lowercase, without spaces, dashes, underscores or a unit in brackets.
std::string normalize_column_name(std::string_view field);
/// Returns whether `column_name` is "none", which disables an optional column.
inline bool is_none(std::string_view column_name) {
  return normalize_column_name(column_name) == "none";
}

/// Returns the integer value of an id, or nothing if the id is a name.
std::optional<std::int64_t> parse_integer_id(std::string_view field);

/// Returns whether `text` contains letters that cannot be a sequence of map symbols.
bool has_word(std::string_view text);

inline constexpr std::string_view kMapSymbols = "#.*AMam";

}  // namespace brushfire::detail
