// Reads input files into memory, and throws errors that name a file.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/buffer.hpp"
#include "base/error.hpp"
#include "brushfire/files.hpp"

namespace brushfire::detail {

/// The maximum number of bytes that are read or written between two cancellation polls.
inline constexpr std::size_t kMaxTransferSize = std::size_t{1} << 22;

/// Throws the exception of `code`, with ErrorInfo::file set to `file_name`.
template <class... Values>
[[noreturn]] void throw_file_error(ErrorCode code, const std::string& file_name,
                                   MessageFormat<Values...> format, const Values&... values) {
  ErrorInfo info = make_error_info(code, format, values...);
  info.file = file_name;
  throw_error(std::move(info));
}

/// Throws an error about `argument` if `is_set`. `requirement` names the inputs that support it.
void reject_argument(const std::string& file_name, bool is_set, std::string_view argument,
                     std::string_view requirement);

struct InputFile {
  std::string name;
  std::shared_ptr<Buffer> storage;
  std::string_view bytes;

  bool is_binary() const { return bytes.substr(0, 4096).find('\0') != std::string_view::npos; }

  /// Throws the error `info` as a FormatError of this file.
  [[noreturn]] void throw_format_error(ErrorInfo info, std::size_t line = 0) const {
    info.file = name;
    info.line = line;
    throw FormatError(std::move(info));
  }
  template <class... Values>
  [[noreturn]] void throw_format_error(MessageFormat<Values...> format,
                                       const Values&... values) const {
    throw_line_error(0, format, values...);
  }
  template <class... Values>
  [[noreturn]] void throw_line_error(std::size_t line, MessageFormat<Values...> format,
                                     const Values&... values) const {
    throw_format_error(make_error_info(ErrorCode::malformed_file, format, values...), line);
  }
};

/// Reads all of `path`, or standard input if it is "-". Decompresses gzip.
InputFile read_file(const std::filesystem::path& path);

/// Returns the extension of `path` in lowercase, ignoring a final ".gz".
std::string get_content_extension(const std::filesystem::path& path);

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace brushfire::detail
