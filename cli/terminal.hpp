// Prints fields, paths and progress. Color is used only on a terminal, and never under NO_COLOR.
#pragma once

#include <brushfire/picture.hpp>

#include "inputs.hpp"

namespace cli {

bool is_color_enabled();
/// Returns whether a field of this shape is small enough to be printed as text by default.
bool fits_terminal(const bf::Shape& shape);

/// Prints the value of every cell or node.
void print_cells(const bf::AnyField& field, const bf::PictureOptions& options);
/// Prints an image that is downsampled to the terminal size, or nothing if color is disabled.
void print_image(const bf::AnyField& field, const bf::PictureOptions& options);
/// Prints the cost and the cells of `path`, and elides the middle of a long path.
void print_path(const bf::Path<bf::Number>& path, const InputSpace& input);

/// Shows the progress of a long computation on standard error, if that is a terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear_line(); }

  bf::Progress make_callback();
  void clear_line() noexcept;

 private:
  int report_count_ = 0;
};

}  // namespace cli
