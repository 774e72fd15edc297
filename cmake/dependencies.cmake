# Provides each library from the system's package if there is one, and otherwise from a pinned release.
include(FetchContent)

# Downloads `revision` of a GitHub repository. Further arguments go to FetchContent_Declare.
macro(brushfire_fetch_package package repository revision)
  FetchContent_Declare(${package} URL https://github.com/${repository}/archive/${revision}.tar.gz
                       SYSTEM ${ARGN})
  FetchContent_MakeAvailable(${package})
endmacro()

macro(brushfire_require_package package)
  find_package(${package} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    brushfire_fetch_package(${package} ${ARGN})
  endif()
endmacro()

find_package(Threads REQUIRED)

# Only Highway's headers are used (see src/base/simd_dispatch.hpp), so a fetched copy is not built.
brushfire_require_package(hwy google/highway 1.4.0 SOURCE_SUBDIR headers-only)
if(hwy_FOUND)
  get_target_property(BRUSHFIRE_HWY_INCLUDE hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)
else()
  set(BRUSHFIRE_HWY_INCLUDE ${hwy_SOURCE_DIR})
endif()

if(BRUSHFIRE_TESTS)
  set(INSTALL_GTEST OFF)
  brushfire_require_package(GTest google/googletest v1.18.0 EXCLUDE_FROM_ALL)
endif()

if(NOT BRUSHFIRE_FILES)
  return()
endif()

if(BRUSHFIRE_CLI)
  brushfire_require_package(CLI11 CLIUtils/CLI11 v2.7.2 EXCLUDE_FROM_ALL)
endif()

brushfire_require_package(nlohmann_json nlohmann/json v3.12.0 EXCLUDE_FROM_ALL)

# stb has neither releases nor a CMake package, and its repository has no stb/ directory.
find_path(BRUSHFIRE_STB_INCLUDE stb/stb_truetype.h)
if(NOT BRUSHFIRE_STB_INCLUDE)
  set(BRUSHFIRE_STB_INCLUDE ${FETCHCONTENT_BASE_DIR}/stb-include)
  brushfire_fetch_package(stb nothings/stb f1c79c02822848a9bed4315b12c8c8f3761e1296
                          SOURCE_DIR ${BRUSHFIRE_STB_INCLUDE}/stb)
endif()
add_library(stb::stb INTERFACE IMPORTED)
target_include_directories(stb::stb INTERFACE ${BRUSHFIRE_STB_INCLUDE})

# Imports the static archive of a C++ library, if it is installed. The library's CMake package names
# the shared library, which would load a second libstdc++ into a wheel.
function(brushfire_import_archive library header)
  find_library(BRUSHFIRE_${library}_ARCHIVE lib${library}.a)
  find_path(BRUSHFIRE_${library}_INCLUDE ${header})
  if(BRUSHFIRE_${library}_ARCHIVE AND BRUSHFIRE_${library}_INCLUDE)
    add_library(${library} INTERFACE IMPORTED)
    target_link_libraries(${library} INTERFACE ${BRUSHFIRE_${library}_ARCHIVE})
    target_include_directories(${library} INTERFACE ${BRUSHFIRE_${library}_INCLUDE})
    add_library(${library}::${library} ALIAS ${library})
  endif()
endfunction()

if(SKBUILD)
  # A wheel links static archives. Where libpng or zlib has none, it links the shared library.
  list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
  brushfire_import_archive(yaml-cpp yaml-cpp/yaml.h)
  brushfire_import_archive(pugixml pugixml.hpp)
else()
  find_package(yaml-cpp CONFIG QUIET)
  find_package(pugixml CONFIG QUIET)
endif()
# The installed static library of brushfire needs the fetched libraries beside it.
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(YAML_CPP_INSTALL ON)
else()
  set(YAML_CPP_INSTALL OFF)
endif()
set(PUGIXML_INSTALL ${YAML_CPP_INSTALL})
if(NOT TARGET pugixml::pugixml)
  brushfire_fetch_package(pugixml zeux/pugixml v1.15)
endif()
if(NOT TARGET yaml-cpp AND NOT TARGET yaml-cpp::yaml-cpp)
  set(YAML_CPP_BUILD_TOOLS OFF)
  brushfire_fetch_package(yaml-cpp jbeder/yaml-cpp yaml-cpp-0.9.0)
  set_target_properties(yaml-cpp PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
