// The delimiter, header and columns of an edge list, as detected from its first lines.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "io/graphs/edges.hpp"

namespace brushfire::detail {

/// The column indices of an edge list.
struct EdgeColumns {
  std::size_t tail = 0;
  std::size_t head = 1;
  std::optional<std::size_t> weight{};
  /// pgRouting's "reverse_cost". With this column, a negative cost denotes no edge.
  std::optional<std::size_t> reverse_weight{};
  /// Says whether an edge is directed: Gephi's "Type", or "directed" or "oneway".
  std::optional<std::size_t> type{};
  std::optional<std::size_t> is_directed{};
};

struct EdgeLayout {
  std::size_t first_line = 0;
  char delimiter = 0;
  std::size_t column_count = 0;  ///< The maximum number of fields.
  EdgeColumns columns{};
  bool is_directed = true;
  /// If true, tails and heads are numbered separately.
  bool is_bipartite = false;
  std::string_view header{};  ///< The line of column names, if any.
};

/// Returns the endpoint columns if `row` is a header that names them. Pairs of letters such as
/// "a,b", which also head the columns of a grid, count only with `allows_letters`.
std::optional<EdgeColumns> find_endpoint_columns(const Row& row, bool allows_letters);
/// Returns whether the normalized column name `key` denotes the cost of an edge.
bool is_weight_name(std::string_view key);
/// Returns the columns that `header`, on `line`, names. `rows` are the first rows of data.
EdgeColumns select_columns(const InputFile& file, std::size_t line, const Row& header,
                           std::span<const Row> rows, std::string_view requested_weight);

/// A line that starts with # or % is a comment, unless the character is part of a field that ends
/// at `delimiter`: "#tag,other" is an edge.
inline bool is_edge_comment(std::string_view text, char delimiter = 0) {
  if (text[0] != '#' && text[0] != '%') return false;
  return delimiter == 0 || text.size() == 1 || is_space(text[1]) ||
         (delimiter != ' ' && !text.contains(delimiter));
}
/// Removes a comment that follows numeric fields. After a name, # may be part of the name.
std::string_view strip_trailing_comment(std::string_view text);

/// Returns whether the lines have a header, names or comments that only an edge list has.
bool is_edge_list(std::span<const Line> first_lines);
/// Returns whether the lines are a table of numbers that is plausible as an edge list.
bool may_be_edge_list(std::span<const Line> first_lines);
EdgeLayout detect_edge_layout(const InputFile& file, const ReadOptions& read_options);

}  // namespace brushfire::detail
