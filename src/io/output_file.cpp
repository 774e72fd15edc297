#include "io/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <format>
#include <span>
#include <string_view>
#include <system_error>

#include "brushfire/cancellation.hpp"
#include "io/file_io.hpp"

namespace brushfire::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_write_error(const fs::path& path, int error_number = errno) {
  throw fs::filesystem_error("cannot write", path,
                             std::error_code(error_number, std::generic_category()));
}

}  // namespace

fs::path resolve_output(const fs::path& path) {
  // fs::weakly_canonical does not follow a dangling link.
  constexpr int kMaxLinkCount = 40;
  fs::path target = fs::absolute(path);
  for (int link_count = 0; fs::is_symlink(target); ++link_count) {
    if (link_count == kMaxLinkCount) throw_write_error(path, ELOOP);
    target = target.parent_path() / fs::read_symlink(target);
  }
  if (!fs::is_directory(target.parent_path())) throw_write_error(path, ENOENT);
  if (fs::exists(path)) {
    if (!fs::is_regular_file(path))
      throw_file_error(ErrorCode::invalid_value, path.string(),
                       "the output exists and is not a regular file");
    // A rename checks only the permissions of the directory.
    if (faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) != 0) throw_write_error(path);
  }
  return fs::canonical(target.parent_path()) / target.filename();
}

OutputFile::OutputFile(const fs::path& path) : path_(path), target_(resolve_output(path)) {
  static std::atomic<unsigned> file_count = 0;
  temporary_path_ =
      target_.parent_path() / std::format(".brushfire-{}-{}.part", getpid(), file_count++);
  file_.reset(std::fopen(temporary_path_.c_str(), "wbxe"));
  if (!file_) throw_write_error(path_);
  // The new contents of a private file must not be readable by others before the commit.
  std::error_code ignored;
  if (const fs::file_status status = fs::status(target_, ignored); fs::exists(status))
    fs::permissions(temporary_path_,
                    status.permissions() | fs::perms::owner_read | fs::perms::owner_write, ignored);
}

OutputFile::~OutputFile() {
  if (!temporary_path_.empty()) std::remove(temporary_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), kMaxTransferSize);
    if (std::fwrite(bytes.data(), 1, size, file_.get()) != size) throw_write_error(path_);
    bytes.remove_prefix(size);
    progress_.poll(size);
  }
}

void OutputFile::commit_all(std::span<OutputFile* const> files) {
  for (OutputFile* file : files) {
    if (std::fclose(file->file_.release()) != 0) throw_write_error(file->path_);
    if (fs::exists(file->target_))
      fs::permissions(file->temporary_path_, fs::status(file->target_).permissions());
  }
  check_cancellation();
  for (OutputFile* file : files) {
    if (std::rename(file->temporary_path_.c_str(), file->target_.c_str()) != 0)
      throw_write_error(file->path_);
    file->temporary_path_.clear();
  }
}

}  // namespace brushfire::detail
