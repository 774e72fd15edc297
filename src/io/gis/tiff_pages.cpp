// GDAL walks all directories of a TIFF whenever it opens one page. So a copy of the file in memory
// is relinked before each open, to a chain that holds only the directories of that page.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <string>
#include <string_view>

#include "io/gis/raster.hpp"

namespace brushfire::detail {

TiffPages::TiffPages(const Gdal& gdal, void* dataset) : gdal_(gdal) {
  if (gdal.get_driver_name(dataset) != "GTiff") return;
  for (char** item = gdal->GDALGetMetadata(dataset, "SUBDATASETS");
       item != nullptr && *item != nullptr; ++item) {
    constexpr std::string_view kPrefix = "_NAME=GTIFF_DIR:";
    std::string_view text = *item;
    if (!text.contains(kPrefix)) continue;
    text.remove_prefix(text.find(kPrefix) + kPrefix.size());
    directory_indices_.push_back(parse<std::size_t>(text.substr(0, text.find(':'))).value() - 1);
  }
  if (directory_indices_.size() < 2) return;

  bytes_ = gdal.read_bytes(dataset, owner_);
  constexpr std::uint64_t kBigTiffVersion = 43;
  const bool is_big = read_integer(2, 2) == kBigTiffVersion;
  const std::size_t pointer_size = is_big ? 8 : 4;
  const std::size_t count_size = is_big ? 8 : 2;
  const std::size_t entry_size = is_big ? 20 : 12;
  for (std::uint64_t pointer_offset = pointer_size;;) {
    const std::uint64_t directory = read_integer(pointer_offset, pointer_size);
    pointer_offsets_.push_back(pointer_offset);
    pointers_.emplace_back(&bytes_[pointer_offset], pointer_size);
    if (pointers_.size() > directory_indices_.back()) break;
    pointer_offset = directory + count_size + read_integer(directory, count_size) * entry_size;
  }
  memory_name_ = std::format("/vsimem/brushfire-{}.tif", static_cast<const void*>(this));
  gdal->VSIFCloseL(
      gdal->VSIFileFromMemBuffer(memory_name_.c_str(), bytes_.data(), bytes_.size(), 0));
}

TiffPages::~TiffPages() {
  if (!memory_name_.empty()) gdal_->VSIUnlink(memory_name_.c_str());
}

std::uint64_t TiffPages::read_integer(std::uint64_t offset, std::size_t size) const {
  if (offset > bytes_.size() || size > bytes_.size() - offset)
    throw_file_error(ErrorCode::malformed_file, gdal_.get_file_name(), "the TIFF is truncated");
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size; ++i)
    value = value << 8 |
            static_cast<unsigned char>(bytes_[offset + (bytes_[0] == 'M' ? i : size - 1 - i)]);
  return value;
}

Gdal::Handle TiffPages::open_page(std::size_t page) {
  const std::string& pointer = pointers_[directory_indices_[page]];
  std::ranges::copy(pointer, &bytes_[pointer_offsets_[0]]);
  if (page + 1 < directory_indices_.size())
    std::fill_n(&bytes_[pointer_offsets_[directory_indices_[page + 1]]], pointer.size(), 0);
  const std::array<const char*, 2> drivers = {"GTiff"};
  const std::array<const char*, 1> no_siblings = {};
  return gdal_.wrap_dataset(gdal_->GDALOpenEx(memory_name_.c_str(), Gdal::raster, drivers.data(),
                                              nullptr, no_siblings.data()));
}

}  // namespace brushfire::detail
