// Validates output paths, and saves or prints the results of the subcommands.
#pragma once

#include <brushfire/files.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"
#include "inputs.hpp"

namespace cli {

/// Returns the path of -o, or nothing for standard output. Throws if the path cannot be written,
/// has none of `extensions`, or is an input. Call it before the search, so that no work is lost.
OptionalText validate_output_option(const Arguments& arguments, const bf::Extensions& extensions);

/// Handles -o, --nearest, --direction and --path for a subcommand that computes a field.
class FieldWriter {
 public:
  /// Validates the output paths.
  explicit FieldWriter(const Arguments& arguments);

  /// Without output options, prints a small field, or a summary of a large one. Label k is named
  /// names[k - 1].
  void write_field(const bf::AnyField& field, const InputSpace& input,
                   std::span<const std::string> names = {}) const;

 private:
  std::vector<bf::Output> output_files_;
  std::vector<bf::Layer> printed_layers_;
  OptionalText path_endpoint_;
};

/// Handles -o for a subcommand that computes one path.
class PathWriter {
 public:
  /// Validates the output path.
  explicit PathWriter(const Arguments& arguments);

  /// An image shows `path` over the distances from `background_sources`.
  void write_path(const std::optional<bf::Path<bf::Number>>& path, const InputSpace& input,
                  const LocationSet& background_sources, std::string_view no_path_message) const;

 private:
  OptionalText output_file_;
  int threads_;
};

}  // namespace cli
