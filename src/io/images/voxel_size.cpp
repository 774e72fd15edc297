// Reads the voxel size and the axes from the ImageJ, OME-XML or tifffile description of a TIFF.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "brushfire/geography.hpp"
#include "io/gis/gdal.hpp"
#include "io/readers.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

// Reads the values of an OME-XML or ImageJ description, which use different keys.
class Description {
 public:
  Description(const InputFile& file, std::string_view text) : text_(text) {
    const std::size_t root_offset = text.find("<OME");
    if (root_offset == std::string_view::npos) return;
    const Gdal& gdal = gdal_.emplace(file.name);
    document_ = {gdal->CPLParseXMLString(std::string(text.substr(root_offset)).c_str()),
                 gdal->CPLDestroyXMLNode};
    if (!document_)
      file.throw_format_error("the OME-XML description is malformed: {}",
                              gdal->CPLGetLastErrorMsg());
    pixels_ = gdal->CPLSearchXMLNode(document_.get(), "Pixels");
  }

  bool is_ome() const { return gdal_.has_value(); }

  // Returns an attribute of the first Pixels element or the value of a `key=value` line, or "".
  std::string_view get_value(const std::string& ome_attribute, std::string_view imagej_key) const {
    if (gdal_) return trim((*gdal_)->CPLGetXMLValue(pixels_, ome_attribute.c_str(), ""));
    const std::string prefix = std::format("\n{}=", imagej_key);
    const std::size_t offset = text_.find(prefix);
    if (offset == std::string_view::npos) return {};
    const std::string_view remaining = text_.substr(offset + prefix.size());
    return trim(remaining.substr(0, remaining.find('\n')));
  }

 private:
  std::string_view text_;
  std::optional<Gdal> gdal_;
  Gdal::Handle document_{nullptr, nullptr};
  void* pixels_ = nullptr;
};

std::optional<double> to_micrometers(std::string_view unit) {
  const std::optional<double> metres = find_metres_per_unit(unit.empty() ? "um" : unit);
  return metres ? std::optional(std::round(*metres * 1e9) / 1e3) : std::nullopt;
}

// Interprets the shape and the axes that tifffile records as JSON.
void read_tifffile_axes(const InputFile& file, std::string_view text, const Shape& shape,
                        int sample_count, ParsedMap& parsed) {
  const auto description = nlohmann::json::parse(text, nullptr, false);
  if (!description.contains("shape") || !description["shape"].is_array()) return;
  const std::string axes = description.contains("axes") && description["axes"].is_string()
                               ? description["axes"].get<std::string>()
                               : "";
  std::string long_axes;
  double cell_count = 1;
  std::size_t axis = 0;
  for (const auto& size : description["shape"]) {
    if (!size.is_number()) return;
    cell_count *= size.get<double>();
    if (size.get<double>() > 1) long_axes += axis < axes.size() ? axes[axis] : 'Q';
    ++axis;
  }
  const double stored_count = static_cast<double>(get_element_count(shape)) * sample_count;
  if (cell_count > stored_count)
    file.throw_format_error("GDAL reads only part of this volume; save it with one page per plane");
  if (shape.ndim() < 3) return;
  if (long_axes.size() > (sample_count > 1 ? 4U : 3U))
    file.throw_format_error(
        "the stack has several channels or time points; save them as separate files");
  if (long_axes.contains('C') && sample_count == 1) parsed.plane_meaning = "channels";
  if (long_axes.contains('T')) parsed.plane_meaning = "time points";
  if (cell_count < stored_count && axis > 2) parsed.plane_meaning = "separate images";
}

void read_stack_axes(const InputFile& file, const Description& description, const Shape& shape,
                     int sample_count, ParsedMap& parsed) {
  const auto get_count = [&](const std::string& ome_attribute, std::string_view imagej_key) {
    return parse<std::int64_t>(description.get_value(ome_attribute, imagej_key)).value_or(1);
  };
  const std::int64_t page_count = shape.ndim() == 3 ? shape[0] : 1;
  const std::array counts = {
      get_count("SizeZ", "slices"),
      std::max<std::int64_t>(get_count("SizeC", "channels") / sample_count, 1),
      get_count("SizeT", "frames")};
  if (page_count > 1 && std::ranges::count(counts, 1) < 2)
    file.throw_format_error(
        "the stack has several channels or time points; save them as separate files");
  const std::int64_t plane_count = std::max(counts[0], get_count("SizeZ", "images"));
  if (plane_count > 1 && plane_count != page_count)
    file.throw_format_error(
        "the description has {} planes, and the file {} pages; save it as OME-TIFF, one image per "
        "file",
        plane_count, page_count);
  if (page_count == 1 || counts[0] > 1) return;
  if (counts[1] > 1 || counts[2] > 1 || description.is_ome())
    parsed.plane_meaning = counts[1] > 1   ? "channels"
                           : counts[2] > 1 ? "time points"
                                           : "separate images";
}

}  // namespace

void read_voxel_size(const InputFile& file, std::string_view text, const Shape& shape,
                     int sample_count, XY pixels_per_unit, bool is_per_centimetre,
                     ParsedMap& parsed) {
  if (text.starts_with('{')) return read_tifffile_axes(file, text, shape, sample_count, parsed);
  const Description description(file, text);
  const bool is_ome = description.is_ome();
  if (!is_ome && !text.starts_with("ImageJ=")) return;
  read_stack_axes(file, description, shape, sample_count, parsed);

  const std::array<std::string_view, 3> units = {
      description.get_value("PhysicalSizeZUnit", "zunit"),
      description.get_value("PhysicalSizeYUnit", "yunit"),
      description.get_value("PhysicalSizeXUnit", "unit")};
  // ImageJ converts a resolution per centimetre only if the unit is the micrometre.
  const double scale =
      is_per_centimetre && !units[2].empty() && to_micrometers(units[2]) == 1 ? 1e4 : 1;
  const std::array resolutions = {1.0, pixels_per_unit.y / scale, pixels_per_unit.x / scale};
  std::vector<double> sizes;
  for (std::size_t axis = 3 - shape.ndim(); axis < 3; ++axis) {
    const std::string_view size_text = description.get_value(
        std::format("PhysicalSize{}", "ZYX"[axis]), axis == 0 ? "spacing" : "none");
    if (is_ome && size_text.empty() && axis == 0 &&
        !description.get_value("PhysicalSizeX", "").empty())
      parsed.warnings.push_back(std::format(
          "{}: no distance between the planes is recorded, so the voxel size is not used",
          file.name));
    if (is_ome ? size_text.empty()
               : resolutions[axis] <= 0 ||
                     (units[2].empty() && description.get_value("", "spacing").empty()))
      return;
    double size = size_text.empty() ? 1 / resolutions[axis] : parse<double>(size_text).value_or(0);
    if (units[axis] != units[2] && (is_ome || !units[axis].empty())) {
      if (!to_micrometers(units[axis]) || !to_micrometers(units[2]))
        file.throw_format_error("the axes have the different units {} and {}", quote(units[axis]),
                                quote(units[2]));
      size *= *to_micrometers(units[axis]) / *to_micrometers(units[2]);
    }
    sizes.push_back(std::abs(size));
  }
  parsed.spacing.axes = sizes;
  parsed.length_unit = units[2].empty() && !is_ome     ? ""
                       : to_micrometers(units[2]) == 1 ? "um"
                                                       : units[2];
}

}  // namespace brushfire::detail
