// Reads rasters and TIFF stacks with GDAL.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/array_reader.hpp"
#include "brushfire/cancellation.hpp"
#include "brushfire/grid.hpp"
#include "io/gis/isolation.hpp"
#include "io/gis/raster.hpp"
#include "io/readers.hpp"

namespace brushfire::detail {
namespace {

void read_transform(const Gdal& gdal, void* dataset, ParsedMap& parsed) {
  Georeference georeference{};
  if (gdal->GDALGetGeoTransform(dataset, georeference.transform.data()) == 0) {
    georeference.crs = gdal->GDALGetProjectionRef(dataset);
  } else if (const int point_count = gdal->GDALGetGCPCount(dataset);
             point_count > 0 &&
             gdal->GDALGCPsToGeoTransform(point_count, gdal->GDALGetGCPs(dataset),
                                          georeference.transform.data(), 0) != 0) {
    georeference.crs = gdal->GDALGetGCPProjection(dataset);
  } else {
    parsed.is_irregular = point_count > 0 || gdal->GDALGetMetadata(dataset, "RPC") != nullptr ||
                          gdal->GDALGetMetadata(dataset, "GEOLOCATION") != nullptr;
    gdal->CPLErrorReset();
    return;
  }
  if (georeference.crs.contains("Undefined ") &&
      gdal.filter_undefined_crs(gdal.parse_crs(georeference.crs).get()) == nullptr)
    georeference.crs.clear();
  parsed.georeference = georeference;
}

// Opens a raster, and stores its georeference in `parsed`.
Gdal::Handle open_raster(Gdal& gdal, const std::filesystem::path& path, ParsedMap& parsed) {
  Gdal::Handle dataset = gdal.open(path, Gdal::raster);
  read_transform(gdal, dataset.get(), parsed);
  if (gdal.get_driver_name(dataset.get()) == "netCDF" &&
      gdal->GDALGetRasterCount(dataset.get()) > 0 &&
      read_netcdf_axes(gdal, path, gdal->GDALGetRasterBand(dataset.get(), 1), parsed)) {
    gdal.set_option("GDAL_NETCDF_BOTTOMUP", "NO");
    dataset = gdal.open(path, Gdal::raster);
  }
  return dataset;
}

void* select_band(const Gdal& gdal, const InputFile& file, void* dataset, int requested) {
  const int band_count = gdal->GDALGetRasterCount(dataset);
  if (band_count == 0)
    file.throw_format_error(
        "the file holds several rasters, or none; extract one with gdal_translate");
  constexpr int kAlpha = 6;
  const bool has_one_data_band =
      band_count == 1 || (band_count == 2 && gdal->GDALGetRasterColorInterpretation(
                                                 gdal->GDALGetRasterBand(dataset, 2)) == kAlpha);
  if (requested == 0 ? !has_one_data_band : requested < 1 || requested > band_count)
    file.throw_format_error("the raster has {} bands; select one from 1 to {} with {}", band_count,
                            band_count, Option{"band", "N"});
  return gdal->GDALGetRasterBand(dataset, std::max(requested, 1));
}

// Reads the values and the nodata mask of a raster, one plane at a time.
class PlaneReader {
 public:
  PlaneReader(const Gdal& gdal, const InputFile& file, void* band, const Shape& shape)
      : gdal_(gdal),
        shape_(shape),
        height_(static_cast<int>(shape[shape.ndim() - 2])),
        width_(static_cast<int>(shape[shape.ndim() - 1])),
        scale_(gdal->GDALGetRasterScale(band, nullptr)),
        offset_(gdal->GDALGetRasterOffset(band, nullptr)) {
    const auto stored = Gdal::to_dtype(gdal->GDALGetRasterDataType(band));
    if (!stored) file.throw_format_error("the raster's values are not real numbers");
    type_code_ = Gdal::to_type_code(*stored);
    dtype_ = gdal.get_metadata_item(band, "PIXELTYPE", "IMAGE_STRUCTURE") == "SIGNEDBYTE"
                 ? DType::int8
                 : *stored;
    check_cell_count(file.name, shape, static_cast<double>(2 * get_element_size(dtype_) + 9));
    values_->ensure_capacity<std::byte>(get_element_count(shape) * get_element_size(dtype_));
  }

  // Reads in strips, to poll for cancellation between them.
  void read_plane(void* band, std::size_t plane) {
    constexpr int kCellsPerStrip = 1 << 21;
    const int strip_height = std::max(kCellsPerStrip / width_, 1);
    for (int top = 0; top < height_; top += std::min(strip_height, height_ - top)) {
      poll_cancellation();
      read_strip(band, plane, top, std::min(strip_height, height_ - top));
    }
  }

  void store_arrays(ParsedMap& parsed) const {
    parsed.cost = {values_, view(values_->as<void>(), dtype_, shape_)};
    if (nodata_mask_->capacity() > 0)
      parsed.nodata_mask = {nodata_mask_, view(nodata_mask_->as<void>(), DType::boolean, shape_)};
    if (scale_ != 1 || offset_ != 0)
      parsed.cost = transform_array<double>(parsed.cost.view, [&](auto value, std::size_t) {
        return static_cast<double>(value) * scale_ + offset_;
      });
  }

 private:
  void read_strip(void* band, std::size_t plane, int top, int row_count) {
    const std::size_t first = (plane * height_ + top) * width_;
    const std::size_t size = static_cast<std::size_t>(row_count) * width_;
    const auto read_into = [&](void* source, void* output, int type_code) {
      gdal_.check(gdal_->GDALRasterIO(source, 0, 0, top, width_, row_count, output, width_,
                                      row_count, type_code, 0, 0) == 0);
    };
    read_into(band, values_->as<std::byte>() + first * get_element_size(dtype_), type_code_);
    constexpr int kAllValid = 1;
    constexpr int kNodataValue = 8;
    int has_nodata = 0;
    const double nodata = gdal_->GDALGetRasterNoDataValue(band, &has_nodata);
    // Before version 3.7, the mask of GDAL interprets int8 as uint8.
    const int flags =
        dtype_ == DType::int8 && has_nodata != 0 ? kNodataValue : gdal_->GDALGetMaskFlags(band);
    if (flags == kAllValid) return;
    if (nodata_mask_->capacity() == 0)
      std::fill_n(nodata_mask_->ensure_capacity<std::uint8_t>(get_element_count(shape_)),
                  shape_.ndim() == 3 ? get_element_count(shape_) : 0, 0);
    std::uint8_t* nodata_mask = nodata_mask_->as<std::uint8_t>() + first;

    // Writers round the lowest float differently, and the mask band of GDAL tolerates that.
    const bool reads_mask = flags != kNodataValue || std::abs(nodata) > 1e15;
    if (reads_mask)
      read_into(gdal_->GDALGetMaskBand(band), nodata_mask, Gdal::to_type_code(DType::uint8));
    dispatch_dtype(dtype_, [&]<class T>(T) {
      const T* values = values_->as<T>() + first;
      // A mask band takes precedence over nodata in GDAL, but both are walls.
      const double nodata_value = has_nodata == 0            ? NAN
                                  : std::is_same_v<T, float> ? static_cast<float>(nodata)
                                                             : nodata;
      if (reads_mask) {
        std::transform(values, values + size, nodata_mask, nodata_mask, [&](T value, auto valid) {
          return valid == 0 || static_cast<double>(value) == nodata_value;
        });
      } else {
        std::transform(values, values + size, nodata_mask,
                       [&](T value) { return static_cast<double>(value) == nodata_value; });
      }
    });
  }

  const Gdal& gdal_;
  Shape shape_;
  int height_;
  int width_;
  double scale_;
  double offset_;
  int type_code_;
  DType dtype_;
  std::shared_ptr<Buffer> values_ = std::make_shared<Buffer>();
  std::shared_ptr<Buffer> nodata_mask_ = std::make_shared<Buffer>();
};

void read_description(const Gdal& gdal, const InputFile& file, void* dataset, const Shape& shape,
                      ParsedMap& parsed) {
  const auto get_resolution = [&](const char* tag) {
    return parse<double>(gdal.get_metadata_item(dataset, tag)).value_or(0);
  };
  read_voxel_size(file, gdal.get_metadata_item(dataset, "TIFFTAG_IMAGEDESCRIPTION"), shape,
                  gdal->GDALGetRasterCount(dataset),
                  {get_resolution("TIFFTAG_XRESOLUTION"), get_resolution("TIFFTAG_YRESOLUTION")},
                  gdal.get_metadata_item(dataset, "TIFFTAG_RESOLUTIONUNIT").starts_with('3'),
                  parsed);
  parsed.is_image = true;
}

// Reads the pages from `first_page` on, as many as `shape` has planes.
void read_pages(const Gdal& gdal, const InputFile& file, TiffPages& pages, std::size_t first_page,
                const Shape& shape, int requested_band, ParsedMap& parsed) {
  std::optional<PlaneReader> reader;
  for (std::int64_t plane = 0; plane < (shape.ndim() == 3 ? shape[0] : 1); ++plane) {
    const Gdal::Handle page = pages.open_page(first_page + plane);
    if (gdal->GDALGetRasterYSize(page.get()) != shape[shape.ndim() - 2] ||
        gdal->GDALGetRasterXSize(page.get()) != shape[shape.ndim() - 1])
      file.throw_format_error("page {} differs in size from the first", first_page + plane + 1);
    void* band = select_band(gdal, file, page.get(), requested_band);
    if (!reader) reader.emplace(gdal, file, band, shape);
    reader->read_plane(band, plane);
  }
  reader.value().store_arrays(parsed);
}

ParsedMap read_dataset(const std::filesystem::path& path, int requested_band) {
  const InputFile file = {path.string(), {}, {}};
  Gdal gdal(file.name);
  ParsedMap parsed;
  const Gdal::Handle dataset = open_raster(gdal, path, parsed);
  // The list includes the sources of a virtual raster.
  parsed.input_files = gdal.take_strings(gdal->GDALGetFileList(dataset.get()));
  TiffPages pages(gdal, dataset.get());
  gdal->CPLErrorReset();
  const std::size_t page_count = pages.get_page_count();
  const Shape plane_shape = {gdal->GDALGetRasterYSize(dataset.get()),
                             gdal->GDALGetRasterXSize(dataset.get())};
  const Shape shape =
      page_count > 1 ? Shape{page_count, plane_shape[0], plane_shape[1]} : plane_shape;
  if (!parsed.georeference) read_description(gdal, file, dataset.get(), shape, parsed);

  if (page_count == 1) {
    void* band = select_band(gdal, file, dataset.get(), requested_band);
    PlaneReader reader(gdal, file, band, shape);
    if (read_ascii_grid_with_words(gdal, dataset.get(), shape, parsed)) return parsed;
    reader.read_plane(band, 0);
    reader.store_arrays(parsed);
  } else if (parsed.georeference || (!parsed.plane_meaning.empty() && requested_band != 0 &&
                                     gdal->GDALGetRasterCount(dataset.get()) == 1)) {
    if (requested_band < 1 || std::cmp_greater(requested_band, page_count))
      file.throw_format_error("the file has {} pages; select one from 1 to {} with {}", page_count,
                              page_count, Option{"band", "N"});
    parsed.plane_meaning.clear();
    if (parsed.spacing) parsed.spacing.axes.erase(parsed.spacing.axes.begin());
    read_pages(gdal, file, pages, requested_band - 1, plane_shape, 0, parsed);
  } else {
    read_pages(gdal, file, pages, 0, shape, requested_band, parsed);
  }
  return parsed;
}

}  // namespace

std::optional<Georeference> read_georeference(const std::filesystem::path& path) {
  return run_isolated([&] {
    Gdal gdal(path.string());
    ParsedMap parsed;
    open_raster(gdal, path, parsed);
    return resolve_georeference(parsed.georeference, {.coordinate_unit = parsed.coordinate_unit});
  });
}

ParsedMap read_raster(const std::filesystem::path& path, int requested_band) {
  return run_isolated([&] { return read_dataset(path, requested_band); });
}

}  // namespace brushfire::detail
