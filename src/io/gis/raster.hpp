// The format-specific parts of the raster reader.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/gis/gdal.hpp"
#include "io/readers.hpp"

namespace brushfire::detail {

/// Opens each page of a multi-page TIFF in O(1).
class TiffPages {
 public:
  /// `dataset` may have any format. Unless it is a multi-page TIFF, it has one page.
  TiffPages(const Gdal& gdal, void* dataset);
  TiffPages(const TiffPages&) = delete;
  TiffPages& operator=(const TiffPages&) = delete;
  ~TiffPages();

  std::size_t get_page_count() const { return std::max<std::size_t>(directory_indices_.size(), 1); }
  /// Requires that the previous page is closed, and that pages are opened in ascending order.
  Gdal::Handle open_page(std::size_t page);

 private:
  std::uint64_t read_integer(std::uint64_t offset, std::size_t size) const;

  const Gdal& gdal_;
  std::vector<std::size_t> directory_indices_;  ///< Of each page; overviews and masks lie between.
  /// Element i is the position of the pointer to directory i.
  std::vector<std::uint64_t> pointer_offsets_;
  std::vector<std::string> pointers_;  ///< The original bytes of each pointer.
  Gdal::Handle owner_{nullptr, nullptr};
  std::span<char> bytes_;
  std::string memory_name_;
};

/// Completes the georeference of a NetCDF variable from its coordinate variables. Returns true if
/// the transform applies to the rows in the order of the file, which GDAL reverses by default.
bool read_netcdf_axes(const Gdal& gdal, const std::filesystem::path& path, void* band,
                      ParsedMap& parsed);

/// If `dataset` is an Esri or GRASS ASCII grid with words such as `nan` among its values, which
/// GDAL reads as 0, stores its values in `parsed` and returns true.
bool read_ascii_grid_with_words(const Gdal& gdal, void* dataset, const Shape& shape,
                                ParsedMap& parsed);

}  // namespace brushfire::detail
