#include "io/file_io.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "brushfire/cancellation.hpp"

namespace brushfire::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_read_error(const fs::path& path) {
  throw fs::filesystem_error("cannot read", path, std::error_code(errno, std::generic_category()));
}

// Fills `buffer` unless the file ends first. Returns the number of bytes read.
std::size_t read_bytes(std::FILE* file, const fs::path& path, std::span<char> buffer) {
  std::size_t size = 0;
  while (size < buffer.size()) {
    poll_cancellation();
    const std::size_t requested_size = std::min(buffer.size() - size, kMaxTransferSize);
    size += std::fread(buffer.data() + size, 1, requested_size, file);
    if (std::ferror(file) != 0) {
      if (errno != EINTR) throw_read_error(path);
      std::clearerr(file);
      check_cancellation();
    }
    if (std::feof(file) != 0) break;
  }
  return size;
}

// Calls fill(buffer), which returns the number of bytes stored, until it leaves a buffer unfilled.
template <class Fill>
InputFile read_stream(std::string name, std::size_t capacity, Fill fill) {
  InputFile input = {std::move(name), nullptr, {}};
  for (std::size_t size = 0;; capacity *= 2) {
    require_memory(static_cast<double>(capacity), input.name);
    auto grown = std::make_shared<Buffer>();
    char* bytes = grown->ensure_capacity<char>(capacity);
    input.bytes.copy(bytes, size);
    size += fill(std::span(bytes + size, capacity - size));
    input.storage = grown;
    input.bytes = {bytes, size};
    if (size < capacity) return input;
  }
}

InputFile decompress_gzip(const InputFile& file) {
  constexpr int kGzipWindowBits = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  std::string_view remaining = file.bytes;
  bool is_finished = false;
  return read_stream(file.name, 4 * file.bytes.size(), [&](std::span<char> buffer) {
    std::size_t size = 0;
    while (size < buffer.size() && !is_finished) {
      poll_cancellation();
      auto* input = reinterpret_cast<Bytef*>(const_cast<char*>(remaining.data()));
      stream.next_in = input;
      stream.avail_in = std::min(remaining.size(), kMaxTransferSize);
      stream.next_out = reinterpret_cast<Bytef*>(buffer.data() + size);
      stream.avail_out = std::min(buffer.size() - size, kMaxTransferSize);
      const int status = inflate(&stream, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END)
        file.throw_format_error("the gzip stream is malformed: {}",
                                stream.msg != nullptr ? stream.msg : "the file is truncated");
      remaining.remove_prefix(stream.next_in - input);
      size = reinterpret_cast<char*>(stream.next_out) - buffer.data();
      if (status == Z_STREAM_END) {
        // A member is followed by another member, by zero padding, or by the end of the file.
        is_finished = remaining.find_first_not_of('\0') == std::string_view::npos;
        inflateReset(&stream);
      }
    }
    return size;
  });
}

}  // namespace

InputFile read_file(const fs::path& path) {
  const bool is_stdin = path == "-";
  const std::unique_ptr<std::FILE, FileCloser> opened(is_stdin ? nullptr
                                                               : std::fopen(path.c_str(), "rb"));
  std::FILE* file = is_stdin ? stdin : opened.get();
  if (file == nullptr) throw_read_error(path);

  const InputFile input =
      read_stream(is_stdin ? "standard input" : path.string(),
                  fs::is_regular_file(path) ? fs::file_size(path) + 1 : std::size_t{1} << 16,
                  [&](std::span<char> buffer) { return read_bytes(file, path, buffer); });
  return input.bytes.starts_with("\x1f\x8b") ? decompress_gzip(input) : input;
}

std::string get_content_extension(const fs::path& path) {
  return get_extension(get_extension(path) == ".gz" ? path.stem() : path);
}

void reject_argument(const std::string& file_name, bool is_set, std::string_view argument,
                     std::string_view requirement) {
  if (is_set)
    throw_file_error(ErrorCode::incompatible_arguments, file_name, "{} applies only to {}",
                     Argument(argument), requirement);
}

}  // namespace brushfire::detail
