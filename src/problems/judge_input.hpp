// Parsers for the input formats of the online judges.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "brushfire/problems.hpp"
#include "io/file_io.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {

/// The input of AtCoder and CSES problems: a header of integers, then rows of symbols.
class ContestInput {
 public:
  /// The header is the height, the width and `header_cell_count` pairs of 1-based coordinates.
  /// `symbols` lists the valid characters of the rows.
  ContestInput(const InputFile& file, std::size_t header_cell_count, std::string_view symbols);

  const problems::Board& get_board() const { return board_; }
  /// Returns header cell `cell_index`, 0-based. Throws if it is outside the grid or on `#`.
  Cell get_passable_cell(std::size_t cell_index, std::string_view description) const;
  void require_unique_symbol(char symbol, std::string_view description) const;

 private:
  void read_rows(std::string_view symbols);

  const InputFile& file_;
  std::vector<Line> lines_;
  std::span<const Line> rows_;
  std::vector<std::pair<std::int64_t, std::size_t>> numbers_;  ///< Value and line number.
  problems::Board board_;
};

/// Parses a JSON matrix of digits in [min_value, max_value], such as `[[0,1],[1,0]]` or `grid =
/// [[0]]`.
problems::Board read_json_rows(const InputFile& file, int min_value, int max_value);

}  // namespace brushfire::detail
