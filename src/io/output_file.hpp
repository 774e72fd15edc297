// Atomic replacement of output files.
#pragma once

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "base/progress.hpp"
#include "io/file_io.hpp"

namespace brushfire::detail {

/// Returns the file that a write to `path` replaces or creates, after following symbolic links.
/// Throws if it is read-only, is not a regular file, or has no parent directory.
std::filesystem::path resolve_output(const std::filesystem::path& path);

/// Writes a temporary file in the directory of the target, and renames it on commit. The destructor
/// removes an uncommitted temporary file.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::filesystem::path& get_path() const { return path_; }
  const std::filesystem::path& get_target() const { return target_; }
  /// Returns the path for a library that writes the file itself.
  const std::filesystem::path& get_temporary_path() const { return temporary_path_; }

  /// Appends `bytes`, and polls for cancellation.
  void write(std::string_view bytes);

  /// Flushes every file, checks for cancellation, and then renames every file to its target.
  static void commit_all(std::span<OutputFile* const> files);
  void commit() { commit_all(std::array{this}); }

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_path_;
  std::unique_ptr<std::FILE, FileCloser> file_;
  ProgressReporter progress_;
};

}  // namespace brushfire::detail
