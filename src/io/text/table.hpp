// A text table whose columns are looked up by name.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "io/readers.hpp"
#include "io/text/row.hpp"

namespace brushfire::detail {

/// Throws if the number `field` has a decimal mark other than `decimal_mark`, which is 0 until this
/// function sets it. In a file with decimal commas, the point in "1.200" would be a thousands
/// separator.
void check_decimal_mark(const InputFile& file, const Line& line, std::string_view field,
                        char& decimal_mark);

class Table {
 public:
  /// The header is the first of the leading lines for which is_header(row) is true.
  Table(const InputFile& file, const std::function<bool(const Row&)>& is_header);

  /// Returns null if the table has no header.
  const Row* get_header() const { return header_ ? &*header_ : nullptr; }
  /// Calls visit(line, row) for each line after the header. Without a header, starts at the first
  /// line that begins with a number.
  void for_each_row(const std::function<void(const Line&, const Row&)>& visit) const;
  /// Returns the number in `column`, or throws an error that says that `description` was expected.
  double read_number(const Line& line, const Row& row, std::size_t column,
                     std::string_view description) const;

 private:
  const InputFile& file_;
  std::vector<Line> lines_;
  std::optional<Row> header_;
  bool has_decimal_commas_ = false;
};

}  // namespace brushfire::detail
