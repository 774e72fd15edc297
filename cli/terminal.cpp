#include "terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <format>
#include <utility>

#include "streams.hpp"

namespace cli {
namespace {

// Reports arrive every 50 ms, so the progress bar appears after 0.25 s.
constexpr int kHiddenReportCount = 5;

std::string_view get_environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

bool is_color_enabled() {
  return is_stdout_terminal() && get_environment_variable("NO_COLOR").empty() &&
         get_environment_variable("TERM") != "dumb";
}

bool fits_terminal(const bf::Shape& shape) {
  return shape[shape.ndim() - 1] <= 64 && get_element_count(shape) <= 4096;
}

void print_cells(const bf::AnyField& field, const bf::PictureOptions& options) {
  // For a graph, to_ansi adds no color and escapes the node names.
  const bool is_ansi = field.get_space().is_graph()
                           ? is_stdout_terminal()
                           : is_color_enabled() && fits_terminal(field.shape());
  write_stdout(is_ansi ? bf::to_ansi(field, options) : bf::to_text(field, options.layer));
}

void print_image(const bf::AnyField& field, const bf::PictureOptions& options) {
  if (!is_color_enabled() || field.get_space().is_graph()) return;
  winsize size{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  bf::PictureOptions scaled_options = options;
  scaled_options.longest_side =
      size.ws_col > 0
          ? std::clamp(2 * size.ws_row - 10, std::min<int>(size.ws_col, 40), int{size.ws_col})
          : 80;
  write_stdout(bf::to_ansi(bf::draw(field, scaled_options)));
}

void print_path(const bf::Path<bf::Number>& path, const InputSpace& input) {
  constexpr std::size_t kMaxPrintedCellCount = 60;
  const std::size_t move_count = path.cells.size() - 1;
  print_output("cost {}, in {} {}:", to_string(path.cost), move_count,
               move_count == 1 ? "move" : "moves");
  for (std::size_t i = 0; i <= move_count; ++i) {
    if (i == kMaxPrintedCellCount / 2 && move_count > kMaxPrintedCellCount) {
      write_stdout(" ...");
      i = move_count + 1 - kMaxPrintedCellCount / 2;
    }
    print_output(" {}", format_name(input.format_location(path.cells[i])));
  }
  write_stdout("\n");
}

bf::Progress ProgressBar::make_callback() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](double fraction) {
    constexpr int kBarWidth = 40;
    if (++report_count_ > kHiddenReportCount) {
      const std::string bar(static_cast<int>(fraction * kBarWidth), '=');
      write_stderr(std::format("\r[{:{}}] {:3.0f}%", bar, kBarWidth, 100 * fraction));
    }
    return true;
  };
}

void ProgressBar::clear_line() noexcept {
  if (std::exchange(report_count_, 0) > kHiddenReportCount) std::fputs("\r\033[K", stderr);
}

}  // namespace cli
