// All writes to standard output and standard error. A failed write throws filesystem_error.
#pragma once

#include <format>
#include <string>
#include <string_view>
#include <utility>

namespace cli {

void write_stdout(std::string_view text);
void write_stderr(std::string_view text);
void flush_stdout();

template <class... Values>
void print_output(std::format_string<Values...> format, Values&&... values) {
  write_stdout(std::format(format, std::forward<Values>(values)...));
}

/// Writes an error or a warning to standard error as one line, with control characters escaped.
void print_diagnostic(std::string_view message);

bool is_stdout_terminal();
/// Returns a node or site name for standard output: escaped for a terminal, and otherwise exact.
std::string format_name(std::string_view name);

/// Returns the shortest text that parses as `value`, without an exponent if `value` is an integer
/// below 1e16.
std::string format_real(double value);

}  // namespace cli
