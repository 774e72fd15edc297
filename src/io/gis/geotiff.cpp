// Writes a layer of a field as a GeoTIFF or a TIFF stack.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <format>
#include <functional>
#include <limits>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "base/extent.hpp"
#include "brushfire/cancellation.hpp"
#include "brushfire/picture.hpp"
#include "io/file_io.hpp"
#include "io/gis/gdal.hpp"
#include "io/writers.hpp"

namespace brushfire::detail {
namespace {

// Writes get_value(index) for every cell, in strips that bypass the block cache of GDAL.
template <class T, class GetValue>
void write_planes(const Gdal& gdal, const Grid& grid, const OutputFile& file,
                  std::optional<T> nodata, const std::function<void(void*)>& describe_band,
                  GetValue get_value) {
  const Shape& shape = grid.shape();
  const Extent extent(
      {shape.ndim() == 3 ? shape[0] : 1, shape[shape.ndim() - 2], shape[shape.ndim() - 1]});
  const std::string& length_unit = grid.get_metadata().length_unit;
  if (extent.get_cell_count() == 0 ||
      std::max(extent.get_row_count(), extent.get_column_count()) > INT32_MAX)
    throw_file_error(ErrorCode::wrong_shape, gdal.get_file_name(),
                     "a TIFF cannot have the shape {}", shape);
  const std::int64_t strip_height = std::clamp<std::int64_t>(
      (1 << 18) / (extent.get_column_count() * sizeof(T)), 1, extent.get_row_count());
  const std::string strip_option = std::format("BLOCKYSIZE={}", strip_height);
  std::vector<T> strip(strip_height * extent.get_column_count());
  for (std::int64_t plane = 0; plane < extent.get_plane_count(); ++plane) {
    const std::array<const char*, 4> options = {
        strip_option.c_str(),
        extent.get_cell_count() * sizeof(T) > 3'500'000'000 ? "BIGTIFF=YES" : "BIGTIFF=NO",
        plane > 0 ? "APPEND_SUBDATASET=YES" : nullptr};
    Gdal::Handle dataset = gdal.wrap_dataset(gdal->GDALCreate(
        gdal->GDALGetDriverByName("GTiff"), file.get_temporary_path().c_str(),
        static_cast<int>(extent.get_column_count()), static_cast<int>(extent.get_row_count()), 1,
        Gdal::to_type_code(get_dtype<T>()), options.data()));
    if (grid.georeference()) {
      gdal->GDALSetGeoTransform(dataset.get(), grid.georeference()->transform.data());
      gdal->GDALSetProjection(dataset.get(), grid.georeference()->crs.c_str());
    } else if (plane == 0 && grid.has_spacing()) {
      const std::array size = grid.get_cell_size();
      const auto set_tag = [&](const char* tag, const std::string& value) {
        gdal->GDALSetMetadataItem(dataset.get(), tag, value.c_str(), nullptr);
      };
      // `images` is omitted, because ImageJ would then assume that the planes are contiguous.
      set_tag(
          "TIFFTAG_IMAGEDESCRIPTION",
          std::format("ImageJ=1.11a\nslices={}\nspacing={}\nunit={}\n", extent.get_plane_count(),
                      size[0], length_unit.empty() ? "unit" : length_unit));
      set_tag("TIFFTAG_YRESOLUTION", std::format("{}", 1 / size[1]));
      set_tag("TIFFTAG_XRESOLUTION", std::format("{}", 1 / size[2]));
      set_tag("TIFFTAG_RESOLUTIONUNIT", "1");
    }
    void* band = gdal->GDALGetRasterBand(dataset.get(), 1);
    if (nodata) gdal->GDALSetRasterNoDataValue(band, static_cast<double>(*nodata));
    if (plane == 0) describe_band(band);
    for (std::int64_t top = 0; top < extent.get_row_count(); top += strip_height) {
      poll_cancellation();
      const std::size_t first = extent.to_index({plane, top, 0});
      for (std::size_t i = 0, count = std::min(strip_height, extent.get_row_count() - top) *
                                      extent.get_column_count();
           i < count; ++i)
        strip[i] = get_value(first + i);
      gdal.check(
          gdal->GDALWriteBlock(band, 0, static_cast<int>(top / strip_height), strip.data()) == 0);
    }
    dataset.reset();
    gdal.check(true);
  }
}

// Returns degrees counterclockwise from east, as if the cells were square. East is 360, and a zero
// offset is 0.
float compute_angle(const Grid& grid, double row_offset, double column_offset) {
  if (row_offset == 0 && column_offset == 0) return 0;
  const auto transform = grid.georeference() ? grid.georeference()->transform
                                             : std::array<double, 6>{0, 1, 0, 0, 0, -1};
  column_offset /= std::hypot(transform[1], transform[4]);
  row_offset /= std::hypot(transform[2], transform[5]);
  const double degrees = std::atan2(column_offset * transform[4] + row_offset * transform[5],
                                    column_offset * transform[1] + row_offset * transform[2]) *
                         180 / std::numbers::pi;
  return static_cast<float>(degrees > 0 ? degrees : degrees + 360);
}

// Older GIS tools support neither int8 nor 64-bit integers.
template <class T>
using PortableType = std::conditional_t<std::is_same_v<T, std::int8_t>, std::int16_t,
                                        std::conditional_t<sizeof(T) == 8, double, T>>;

void write_distances(const Gdal& gdal, const AnyField& field, const OutputFile& file) {
  const Grid grid = field.get_space().as_grid("a TIFF");
  const View values = field.distance_view();
  const std::string unit = grid.get_metadata().distance_unit;
  dispatch_dtype(values.dtype, [&]<class T>(T) {
    const auto* distances = static_cast<const T*>(values.data);
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      const auto [min_value, max_value] = value_range(field);
      if (std::max(-min_value, max_value) >= 0x1p53)
        throw_file_error(ErrorCode::invalid_value, gdal.get_file_name(),
                         "the distances exceed the 53-bit precision of a TIFF; save them as .npy");
    }
    using Out = PortableType<T>;
    const Out nodata =
        std::is_integral_v<Out> ? kUnreached<Out> : std::numeric_limits<Out>::quiet_NaN();
    const T unreached = field.is_departure() ? static_cast<T>(-kUnreached<T>) : kUnreached<T>;
    write_planes<Out>(
        gdal, grid, file, nodata,
        [&](void* band) { gdal->GDALSetRasterUnitType(band, unit.c_str()); },
        [=](std::size_t index) {
          return distances[index] != unreached ? static_cast<Out>(distances[index]) : nodata;
        });
  });
}

void write_nearest(const Gdal& gdal, const AnyField& field, std::span<const std::string> names,
                   const OutputFile& file) {
  const Grid grid = field.get_space().as_grid("a TIFF");
  const View values = field.nearest_view();
  const bool* reached = field.reached().data();
  const Array source_ids = field.has_labels() ? field.get_source_ids() : Array{};
  const auto describe_band = [&](void* band) {
    for (std::size_t i = 0; i < names.size(); ++i)
      gdal->GDALSetMetadataItem(band, std::format("ID_{}", i + 1).c_str(), names[i].c_str(),
                                nullptr);
  };
  dispatch_dtype(values.dtype, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      const auto* ids = static_cast<const T*>(values.data);
      // The nodata value must differ from the id of every source.
      bool has_zero = !field.has_labels();
      long double min_value = 0;
      long double max_value = 0;
      for (std::int64_t i = 0; source_ids.view && i < source_ids.view.shape[0]; ++i) {
        const T id = static_cast<const T*>(source_ids.view.data)[i];
        has_zero |= id == 0;
        std::tie(min_value, max_value) =
            std::pair(std::min<long double>(min_value, id), std::max<long double>(max_value, id));
      }
      if (std::max(-min_value, max_value) >= 0x1p53)
        throw_file_error(ErrorCode::invalid_value, gdal.get_file_name(),
                         "the ids exceed the 53-bit precision of a TIFF; save them as .npy");
      const auto write = [&]<class Out>(Out nodata) {
        write_planes<Out>(gdal, grid, file, nodata, describe_band, [=](std::size_t index) {
          return reached[index] ? static_cast<Out>(ids[index]) : nodata;
        });
      };
      const long double nodata = has_zero ? min_value - 1 : 0;
      if (std::is_unsigned_v<T> && !has_zero && max_value <= UINT16_MAX)
        return write(std::uint16_t{0});
      if (min_value > INT32_MIN && max_value <= INT32_MAX)
        return write(static_cast<std::int32_t>(nodata));
      write(static_cast<double>(nodata));
    }
  });
}

void write_directions(const Gdal& gdal, const AnyField& field, const OutputFile& file) {
  const Grid grid = field.get_space().as_grid("a TIFF");
  if (grid.shape().ndim() != 2)
    throw_file_error(ErrorCode::invalid_value, gdal.get_file_name(),
                     "3D directions cannot be stored as angles; save them as .npy");
  const View flow = field.flow_view();
  const std::span<const bool> reached = field.reached();
  std::array<float, 25> angle_table{};
  for (int row_offset = -2; row_offset <= 2; ++row_offset) {
    for (int column_offset = -2; column_offset <= 2; ++column_offset)
      angle_table[5 * row_offset + column_offset + 12] =
          compute_angle(grid, row_offset, column_offset);
  }
  const auto write = [&](const auto* offsets) {
    write_planes<float>(
        gdal, grid, file, NAN, [](void*) {},
        [&](std::size_t index) {
          const int row_offset = offsets[2 * index];
          const int column_offset = offsets[2 * index + 1];
          return !reached[index] ? NAN
                 : std::max(std::abs(row_offset), std::abs(column_offset)) <= 2
                     ? angle_table[5 * row_offset + column_offset + 12]
                     : compute_angle(grid, row_offset, column_offset);
        });
  };
  flow.dtype == DType::int8 ? write(static_cast<const std::int8_t*>(flow.data))
                            : write(static_cast<const std::int32_t*>(flow.data));
}

}  // namespace

void write_tiff(const AnyField& field, Layer layer, std::span<const std::string> names,
                const OutputFile& file) {
  field.get_space().as_grid("a TIFF");
  const Gdal gdal(file.get_path().string());
  if (layer == Layer::nearest) return write_nearest(gdal, field, names, file);
  (layer == Layer::distance ? write_distances : write_directions)(gdal, field, file);
}

}  // namespace brushfire::detail
