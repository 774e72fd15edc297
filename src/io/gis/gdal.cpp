#include "io/gis/gdal.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <expected>
#include <filesystem>
#include <format>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "brushfire/files.hpp"
#include "io/file_io.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

// GDALDataType values, indexed by DType. GDAL has no bool type.
constexpr std::array kTypeCodes = {1, 14, 1, 3, 2, 5, 4, 13, 12, 6, 7};

// Uses RTLD_LOCAL, because Python packages load their own copies of GDAL.
std::expected<void*, std::string> open_library() {
  std::vector<std::string> names;
  if (const char* library_path = std::getenv("BRUSHFIRE_GDAL")) {
    names.emplace_back(library_path);
  } else {
    constexpr int kOldestVersion = 30;  // GDAL 3.4
    for (int version = kOldestVersion + 20; version >= kOldestVersion; --version)
      names.push_back(std::format("libgdal.so.{}", version));
    names.emplace_back("libgdal.so");
  }
  std::string reason;
  bool has_found_file = false;
  for (const std::string& name : names) {
    if (void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) return library;
    if (has_found_file) continue;
    reason = dlerror();
    has_found_file = !reason.starts_with(name + ": cannot open shared object file");
  }
  return std::unexpected(reason);
}

const std::expected<Gdal::Functions, std::string>& load_functions() {
  static const auto loaded = []() -> std::expected<Gdal::Functions, std::string> {
    const auto library = open_library();
    if (!library) return std::unexpected(library.error());
    Gdal::Functions functions{};
#define BRUSHFIRE_FIND(name, type)                                                     \
  functions.name = reinterpret_cast<decltype(functions.name)>(dlsym(*library, #name)); \
  if (functions.name == nullptr) return std::unexpected("the library lacks " #name);
    BRUSHFIRE_GDAL_FUNCTIONS(BRUSHFIRE_FIND)
#undef BRUSHFIRE_FIND
    functions.quiet_handler = dlsym(*library, "CPLQuietErrorHandler");
    functions.GDALAllRegister();
    // PROJ would otherwise download datum grids if PROJ_NETWORK is set.
    functions.OSRSetPROJEnableNetwork(0);
    return functions;
  }();
  return loaded;
}

const Gdal::Functions& require_functions(const std::string& file_name) {
  const auto& loaded = load_functions();
  if (!loaded) {
    throw_file_error(ErrorCode::unavailable, file_name,
                     "GDAL 3.4 or later is required, and cannot be loaded ({}); install it (on "
                     "Debian, apt-get install libgdal-dev), or set BRUSHFIRE_GDAL to the path of "
                     "its library",
                     loaded.error());
  }
  return *loaded;
}

// A CPLHTTPFetchCallbackFunc that returns a failed CPLHTTPResult.
void* reject_request(const char* /*url*/, const void* /*options*/, void* /*progress*/,
                     void* /*progress_data*/, void* /*write*/, void* /*write_data*/,
                     void* /*user_data*/) {
  struct ResultPrefix {
    int status;
    char* content_type;
    char* error_message;
  };
  constexpr std::size_t kResultCapacity = 256;
  auto* result = static_cast<ResultPrefix*>(load_functions()->VSICalloc(1, kResultCapacity));
  if (result != nullptr)
    *result = {1, nullptr, load_functions()->VSIStrdup("network access is disabled")};
  return result;
}

}  // namespace

Gdal::Gdal(std::string file_name)
    : file_name_(std::move(file_name)), functions_(require_functions(file_name_)) {
  functions_.CPLPushErrorHandler(functions_.quiet_handler);
  functions_.CPLErrorReset();
  functions_.CPLHTTPPushFetchCallback(reject_request, nullptr);
  // No URL has this name, so /vsicurl/ and the cloud file systems open nothing.
  set_option("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
  set_option("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
  // Bypasses the block cache for uncompressed files.
  set_option("GTIFF_DIRECT_IO", "YES");
}

Gdal::~Gdal() {
  for (const auto& [name, value] : previous_options_)
    functions_.CPLSetThreadLocalConfigOption(name, value ? value->c_str() : nullptr);
  functions_.CPLHTTPPopFetchCallback();
  functions_.CPLPopErrorHandler();
}

bool Gdal::is_installed() { return load_functions().has_value(); }

void Gdal::set_option(const char* name, const char* value) {
  const char* previous = functions_.CPLGetThreadLocalConfigOption(name, nullptr);
  previous_options_.emplace_back(
      name, previous != nullptr ? std::optional<std::string>(previous) : std::nullopt);
  functions_.CPLSetThreadLocalConfigOption(name, value);
}

void Gdal::check(bool succeeded) const {
  constexpr int kFailure = 3;
  if (succeeded && functions_.CPLGetLastErrorType() < kFailure) return;
  const std::string_view message = functions_.CPLGetLastErrorMsg();
  throw_file_error(ErrorCode::malformed_file, file_name_, "{}",
                   message.empty() ? "GDAL cannot parse the input" : message);
}

std::string Gdal::find_dataset(const std::filesystem::path& path, DatasetKind kind) const {
  const auto is_dataset = [&](const std::string& name) {
    void* driver = functions_.GDALIdentifyDriverEx(name.c_str(), kind, nullptr, nullptr);
    functions_.CPLErrorReset();
    if (driver == nullptr) return false;
    // These drivers identify any table.
    const std::string_view driver_name = functions_.GDALGetDescription(driver);
    return driver_name != "CSV" && (driver_name != "XYZ" || to_lowercase(name).contains(".xyz"));
  };
  // A canonical path is never a URL or a connection string.
  std::string name = canonical(path).string();
  std::string signature(2, ' ');
  std::ifstream(path, std::ios::binary).read(signature.data(), std::ssize(signature));
  if (signature == "\x1f\x8b") name = "/vsigzip/" + name;
  if (is_dataset(name)) return name;
  if (signature != "PK") return "";

  const std::string archive = std::format("/vsizip/{{{}}}", name);
  std::vector<std::string> members = take_strings(functions_.VSIReadDirRecursive(archive.c_str()));
  // Removes directories, resource forks, and sidecars that a driver also identifies.
  std::erase_if(members, [&](const std::string& member) {
    constexpr std::array kSidecars = {".dbf", ".shx", ".ovr", ".msk", ".aux", ".xml", ".pdf"};
    return (member.ends_with('/') && !member.ends_with(".gdb/")) || member.contains("__MACOSX") ||
           std::ranges::contains(kSidecars, get_extension(member)) ||
           (member.contains(".gdb/") && !member.ends_with('/')) ||
           (member.ends_with(".adf") && !member.ends_with("hdr.adf")) ||
           !is_dataset(std::format("{}/{}", archive, member));
  });
  if (members.size() < 2) return members.empty() ? "" : std::format("{}/{}", archive, members[0]);
  // A directory of shapefiles is one dataset with several layers.
  const std::filesystem::path directory = std::filesystem::path(members[0]).parent_path();
  if (std::ranges::all_of(members, [&](const std::filesystem::path& member) {
        return get_extension(member) == ".shp" && member.parent_path() == directory;
      }))
    return directory.empty() ? archive : std::format("{}/{}", archive, directory.string());
  throw_file_error(ErrorCode::malformed_file, file_name_,
                   "the archive holds several datasets, such as {} and {}; extract one", members[0],
                   members[1]);
}

Gdal::Handle Gdal::open(const std::filesystem::path& path, DatasetKind kind) const {
  constexpr unsigned kVerboseErrors = 0x40;
  std::string name = find_dataset(path, kind);
  if (name.empty()) name = canonical(path).string();
  // With "@", a driver that lacks the option ignores it.
  const std::array<const char*, 4> options = {"@WRITE_GFS=NO", "@DOWNLOAD_SCHEMA=NO",
                                              "@NATIVE_DATA=YES"};
  return wrap_dataset(
      functions_.GDALOpenEx(name.c_str(), kind | kVerboseErrors, nullptr, options.data(), nullptr));
}

std::string_view Gdal::get_driver_name(void* dataset) const {
  return functions_.GDALGetDescription(functions_.GDALGetDatasetDriver(dataset));
}

std::string_view Gdal::get_metadata_item(void* object, const char* name, const char* domain) const {
  const char* value = functions_.GDALGetMetadataItem(object, name, domain);
  return value != nullptr ? value : "";
}

std::vector<std::string> Gdal::take_strings(char** list) const {
  const std::unique_ptr<char*, void (*)(char**)> owner(list, functions_.CSLDestroy);
  std::vector<std::string> strings;
  for (; list != nullptr && *list != nullptr; ++list) strings.emplace_back(*list);
  return strings;
}

std::span<char> Gdal::read_bytes(void* dataset, Handle& owner) const {
  char* bytes = nullptr;
  std::uint64_t size = 0;
  const int succeeded =
      functions_.VSIIngestFile(nullptr, functions_.GDALGetDescription(dataset), &bytes, &size, -1);
  owner = {bytes, functions_.VSIFree};
  check(succeeded != 0);
  return {bytes, size};
}

Gdal::Handle Gdal::wrap_dataset(void* opened) const {
  if (opened == nullptr) check(false);
  functions_.CPLErrorReset();
  return {opened, functions_.GDALClose};
}

Gdal::Handle Gdal::parse_crs(const std::string& text) const {
  Handle crs(functions_.OSRNewSpatialReference(nullptr), functions_.OSRRelease);
  const std::string name = parse<int>(text) ? "EPSG:" + text : text;
  // GDAL also interprets the text as a file name, which may be remote.
  if (text.contains("/vsi") || functions_.OSRSetFromUserInput(crs.get(), name.c_str()) != 0)
    throw_file_error(ErrorCode::invalid_value, file_name_,
                     "{}: '{}' is not a coordinate system, such as EPSG:4326", Argument("crs"),
                     text);
  functions_.OSRSetAxisMappingStrategy(crs.get(), 0);
  return crs;
}

std::string Gdal::export_wkt(void* crs) const {
  char* text = nullptr;
  int error = functions_.OSRExportToWktEx(crs, &text, nullptr);
  // Version 1 cannot represent every CRS.
  if (error != 0) {
    functions_.VSIFree(text);
    functions_.CPLErrorReset();
    const std::array<const char*, 2> options = {"FORMAT=WKT2_2019"};
    error = functions_.OSRExportToWktEx(crs, &text, options.data());
  }
  const Handle owner(text, functions_.VSIFree);
  check(error == 0);
  return text;
}

void* Gdal::filter_undefined_crs(void* crs) const {
  const char* name = crs != nullptr ? functions_.OSRGetName(crs) : nullptr;
  return name != nullptr && std::string_view(name).starts_with("Undefined ") ? nullptr : crs;
}

Gdal::Handle Gdal::create_transformation(void* from, void* to) const {
  Handle transformation(functions_.OCTNewCoordinateTransformation(from, to),
                        functions_.OCTDestroyCoordinateTransformation);
  if (!transformation) check(false);
  return transformation;
}

Gdal::Handle Gdal::create_transformation(const std::string& from, const std::string& to) const {
  return create_transformation(parse_crs(from).get(), parse_crs(to).get());
}

XY Gdal::reproject(const Handle& transformation, XY point) const {
  int succeeded = 0;
  functions_.OCTTransformEx(transformation.get(), 1, &point.x, &point.y, nullptr, &succeeded);
  if (succeeded != 0 && std::isfinite(point.x + point.y)) return point;
  functions_.CPLErrorReset();
  return {kUnreached<double>, kUnreached<double>};
}

int Gdal::to_type_code(DType dtype) { return kTypeCodes.at(static_cast<std::size_t>(dtype)); }

std::optional<DType> Gdal::to_dtype(int code) {
  constexpr int kFloat16 = 15;
  if (code == kFloat16) return DType::float32;
  const auto* found = std::find(kTypeCodes.begin() + 1, kTypeCodes.end(), code);
  return found != kTypeCodes.end() ? std::optional(static_cast<DType>(found - kTypeCodes.begin()))
                                   : std::nullopt;
}

}  // namespace brushfire::detail
