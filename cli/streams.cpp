#include "streams.hpp"

#include <unistd.h>

#include <brushfire/picture.hpp>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace cli {
namespace {

[[noreturn]] void throw_write_error(const std::FILE* stream) {
  const std::error_code code(errno, std::generic_category());
  throw std::filesystem::filesystem_error(
      "cannot write", stream == stdout ? "standard output" : "standard error", code);
}

void write_stream(std::FILE* stream, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size()) throw_write_error(stream);
}

}  // namespace

void write_stdout(std::string_view text) { write_stream(stdout, text); }

void write_stderr(std::string_view text) { write_stream(stderr, text); }

void flush_stdout() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw_write_error(stdout);
}

void print_diagnostic(std::string_view message) {
  write_stderr(std::format("brushfire: {}\n", brushfire::escape_control_characters(message)));
}

bool is_stdout_terminal() {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  return is_terminal;
}

std::string format_name(std::string_view name) {
  return is_stdout_terminal() ? brushfire::escape_control_characters(name) : std::string(name);
}

std::string format_real(double value) {
  const bool is_integer = value == std::trunc(value) && std::abs(value) < 1e16;
  return is_integer ? std::format("{:.0f}", value) : std::format("{}", value);
}

}  // namespace cli
