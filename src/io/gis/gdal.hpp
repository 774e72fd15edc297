// GDAL's C interface, loaded on first use, because linking it would add 60 ms to every start.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "brushfire/georeference.hpp"

namespace brushfire::detail {

// clang-format off
#define BRUSHFIRE_GDAL_FUNCTIONS(F)                                                                \
  F(CPLPushErrorHandler, void(void*))                                                              \
  F(CPLPopErrorHandler, void())                                                                    \
  F(CPLErrorReset, void())                                                                         \
  F(CPLGetLastErrorType, int())                                                                    \
  F(CPLGetLastErrorMsg, const char*())                                                             \
  F(CPLSetThreadLocalConfigOption, void(const char*, const char*))                                 \
  F(CPLGetThreadLocalConfigOption, const char*(const char*, const char*))                          \
  F(CPLParseXMLString, void*(const char*))                                                         \
  F(CPLDestroyXMLNode, void(void*))                                                                \
  F(CPLSearchXMLNode, void*(void*, const char*))                                                   \
  F(CPLGetXMLValue, const char*(const void*, const char*, const char*))                            \
  F(CPLHTTPPushFetchCallback, int(void* (*)(const char*, const void*, void*, void*, void*,         \
                                 void*, void*), void*))                                            \
  F(CPLHTTPPopFetchCallback, int())                                                                \
  F(CSLDestroy, void(char**))                                                                      \
  F(GDALAllRegister, void())                                                                       \
  F(GDALOpenEx, void*(const char*, unsigned, const char* const*, const char* const*,               \
                                 const char* const*))                                              \
  F(GDALGetFileList, char**(void*))                                                                \
  F(GDALClose, void(void*))                                                                        \
  F(GDALGetDriverByName, void*(const char*))                                                       \
  F(GDALCreate, void*(void*, const char*, int, int, int, int, const char* const*))                 \
  F(GDALGetRasterXSize, int(void*))                                                                \
  F(GDALGetRasterYSize, int(void*))                                                                \
  F(GDALGetRasterCount, int(void*))                                                                \
  F(GDALGetRasterBand, void*(void*, int))                                                          \
  F(GDALGetGeoTransform, int(void*, double*))                                                      \
  F(GDALSetGeoTransform, int(void*, const double*))                                                \
  F(GDALGetProjectionRef, const char*(void*))                                                      \
  F(GDALSetProjection, int(void*, const char*))                                                    \
  F(GDALGetMetadataItem, const char*(void*, const char*, const char*))                             \
  F(GDALSetMetadataItem, int(void*, const char*, const char*, const char*))                        \
  F(GDALGetRasterDataType, int(void*))                                                             \
  F(GDALGetRasterColorInterpretation, int(void*))                                                  \
  F(GDALGetRasterNoDataValue, double(void*, int*))                                                 \
  F(GDALSetRasterNoDataValue, int(void*, double))                                                  \
  F(GDALGetRasterScale, double(void*, int*))                                                       \
  F(GDALGetRasterOffset, double(void*, int*))                                                      \
  F(GDALSetRasterUnitType, int(void*, const char*))                                                \
  F(GDALGetMaskFlags, int(void*))                                                                  \
  F(GDALGetMaskBand, void*(void*))                                                                 \
  F(GDALRasterIO, int(void*, int, int, int, int, int, void*, int, int, int, int, int))             \
  F(GDALWriteBlock, int(void*, int, int, void*))                                                   \
  F(GDALRasterizeGeometries, int(void*, int, const int*, int, void* const*, void*, void*,          \
                                 const double*, const char* const*, void*, void*))                 \
  F(GDALDatasetGetLayerCount, int(void*))                                                          \
  F(GDALDatasetGetLayer, void*(void*, int))                                                        \
  F(GDALIdentifyDriverEx, void*(const char*, unsigned, const void*, const void*))                  \
  F(GDALGetDatasetDriver, void*(void*))                                                            \
  F(GDALGetDescription, const char*(void*))                                                        \
  F(GDALGetMetadata, char**(void*, const char*))                                                   \
  F(GDALGetGCPCount, int(void*))                                                                   \
  F(GDALGetGCPs, const void*(void*))                                                               \
  F(GDALGetGCPProjection, const char*(void*))                                                      \
  F(GDALGCPsToGeoTransform, int(int, const void*, double*, int))                                   \
  F(GDALDatasetGetRootGroup, void*(void*))                                                         \
  F(GDALGroupRelease, void(void*))                                                                 \
  F(GDALGroupOpenMDArray, void*(void*, const char*, const void*))                                  \
  F(GDALMDArrayRelease, void(void*))                                                               \
  F(GDALMDArrayGetDimensions, void**(void*, std::size_t*))                                         \
  F(GDALReleaseDimensions, void(void**, std::size_t))                                              \
  F(GDALDimensionGetName, const char*(void*))                                                      \
  F(GDALDimensionGetIndexingVariable, void*(void*))                                                \
  F(GDALMDArrayGetDimensionCount, std::size_t(void*))                                              \
  F(GDALMDArrayGetUnit, const char*(void*))                                                        \
  F(GDALMDArrayGetUnscaled, void*(void*))                                                          \
  F(GDALMDArrayAsClassicDataset, void*(void*, std::size_t, std::size_t))                           \
  F(OCTNewCoordinateTransformation, void*(void*, void*))                                           \
  F(OCTDestroyCoordinateTransformation, void(void*))                                               \
  F(OCTTransformEx, int(void*, int, double*, double*, double*, int*))                              \
  F(OGR_F_Destroy, void(void*))                                                                    \
  F(OGR_F_GetFID, long long(void*))                                                                \
  F(OGR_F_GetFieldIndex, int(void*, const char*))                                                  \
  F(OGR_F_GetFieldAsString, const char*(void*, int))                                               \
  F(OGR_F_GetGeometryRef, void*(void*))                                                            \
  F(OGR_F_GetNativeData, const char*(void*))                                                       \
  F(OGR_G_IsEmpty, int(void*))                                                                     \
  F(OGR_G_GetDimension, int(void*))                                                                \
  F(OGR_G_GetGeometryCount, int(void*))                                                            \
  F(OGR_G_GetGeometryRef, void*(void*, int))                                                       \
  F(OGR_G_CreateGeometry, void*(int))                                                              \
  F(OGR_G_DestroyGeometry, void(void*))                                                            \
  F(OGR_G_AddGeometryDirectly, int(void*, void*))                                                  \
  F(OGR_G_GetLinearGeometry, void*(void*, double, char**))                                         \
  F(OGR_G_GetGeometryName, const char*(void*))                                                     \
  F(OGR_G_HasCurveGeometry, int(void*, int))                                                       \
  F(OGR_G_GetPointCount, int(void*))                                                               \
  F(OGR_G_GetPoints, int(void*, void*, int, void*, int, void*, int))                               \
  F(OGR_G_SetPoints, void(void*, int, const void*, int, const void*, int, const void*, int))       \
  F(OGR_L_GetName, const char*(void*))                                                             \
  F(OGR_L_GetSpatialRef, void*(void*))                                                             \
  F(OGR_L_GetFIDColumn, const char*(void*))                                                        \
  F(OGR_L_GetNextFeature, void*(void*))                                                            \
  F(OSRNewSpatialReference, void*(const char*))                                                    \
  F(OSRRelease, void(void*))                                                                       \
  F(OSRSetFromUserInput, int(void*, const char*))                                                  \
  F(OSRSetAxisMappingStrategy, void(void*, int))                                                   \
  F(OSRSetPROJEnableNetwork, void(int))                                                            \
  F(OSRExportToWktEx, int(void*, char**, const char* const*))                                      \
  F(OSRGetName, const char*(void*))                                                                \
  F(OSRIsGeographic, int(void*))                                                                   \
  F(OSRIsProjected, int(void*))                                                                    \
  F(OSRGetLinearUnits, double(void*, char**))                                                      \
  F(OSRGetAngularUnits, double(void*, char**))                                                     \
  F(OSRGetSemiMajor, double(void*, int*))                                                          \
  F(OSRGetInvFlattening, double(void*, int*))                                                      \
  F(OSRCloneGeogCS, void*(void*))                                                                  \
  F(VSIFree, void(void*))                                                                          \
  F(VSICalloc, void*(std::size_t, std::size_t))                                                    \
  F(VSIStrdup, char*(const char*))                                                                 \
  F(VSIIngestFile, int(void*, const char*, char**, std::uint64_t*, long long))                     \
  F(VSIFileFromMemBuffer, void*(const char*, void*, std::uint64_t, int))                           \
  F(VSIFCloseL, int(void*))                                                                        \
  F(VSIUnlink, int(const char*))                                                                   \
  F(VSIReadDirRecursive, char**(const char*))
// clang-format on

/// While an instance exists, the GDAL errors of this thread are stored for check() and not printed,
/// and its HTTP requests fail.
class Gdal {
 public:
  struct Functions {
#define BRUSHFIRE_DECLARE(name, type) \
  std::add_pointer_t<type> name;  // NOLINT(bugprone-macro-parentheses)
    BRUSHFIRE_GDAL_FUNCTIONS(BRUSHFIRE_DECLARE)
#undef BRUSHFIRE_DECLARE
    void* quiet_handler;
  };
  using Handle = std::unique_ptr<void, void (*)(void*)>;
  enum DatasetKind : std::uint8_t { raster = 2, vector = 4, multidimensional = 16 };

  /// Errors name `file_name`, which may be empty. Throws UnavailableError if GDAL is not installed.
  explicit Gdal(std::string file_name);
  Gdal(const Gdal&) = delete;
  Gdal& operator=(const Gdal&) = delete;
  ~Gdal();

  static bool is_installed();

  const Functions* operator->() const { return &functions_; }
  const std::string& get_file_name() const { return file_name_; }

  /// Throws the message of GDAL unless `succeeded` is true and GDAL reports no failure.
  void check(bool succeeded) const;
  /// Sets a configuration option of this thread until the instance is destroyed.
  void set_option(const char* name, const char* value);

  /// Returns the name under which GDAL reads a dataset of `kind` from the local file `path`, which
  /// may be a zip or gzip archive, or "" if no driver identifies one.
  std::string find_dataset(const std::filesystem::path& path, DatasetKind kind) const;
  /// Opens the result of find_dataset(). Call it inside run_isolated().
  Handle open(const std::filesystem::path& path, DatasetKind kind) const;
  std::string_view get_driver_name(void* dataset) const;
  /// Returns "" if the item is missing.
  std::string_view get_metadata_item(void* object, const char* name,
                                     const char* domain = nullptr) const;
  /// Copies and frees a list of strings.
  std::vector<std::string> take_strings(char** list) const;
  /// Returns the bytes of the main file of `dataset`. `owner` receives their memory.
  std::span<char> read_bytes(void* dataset, Handle& owner) const;
  Handle wrap_dataset(void* opened) const;

  /// Parses a name such as "EPSG:4326". The axis order is x, y.
  Handle parse_crs(const std::string& text) const;
  std::string export_wkt(void* crs) const;
  /// Returns null if `crs` is the placeholder that some formats store for a missing CRS.
  void* filter_undefined_crs(void* crs) const;
  Handle create_transformation(void* from, void* to) const;
  Handle create_transformation(const std::string& from, const std::string& to) const;
  /// Returns infinite coordinates if `point` cannot be transformed.
  XY reproject(const Handle& transformation, XY point) const;

  /// Convert between DType and GDALDataType.
  static int to_type_code(DType dtype);
  static std::optional<DType> to_dtype(int code);

 private:
  std::string file_name_;
  const Functions& functions_;
  std::vector<std::pair<const char*, std::optional<std::string>>> previous_options_;
};

}  // namespace brushfire::detail
