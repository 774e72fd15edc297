# Each directory is a layer: an object library that can include only its own headers, those of the
# layers that it depends on, and the public headers. brushfire::core holds the layers that search,
# and needs only Highway. brushfire::brushfire adds files and images.

add_library(brushfire_layer_options INTERFACE)
target_compile_features(brushfire_layer_options INTERFACE cxx_std_23)
target_include_directories(brushfire_layer_options INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(brushfire_layer_options SYSTEM INTERFACE ${BRUSHFIRE_HWY_INCLUDE})
# A fused multiply-add rounds differently, and answers must be the same on every CPU.
target_compile_options(brushfire_layer_options INTERFACE -ffp-contract=off -fno-fast-math)
# Highway's assertions would need its library. The fallback target is scalar, because in-place
# tiles do not converge on EMU128 with Clang and Highway 1.0.
target_compile_definitions(brushfire_layer_options INTERFACE HWY_IS_DEBUG_BUILD=0 HWY_BROKEN_EMU128=1)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT BRUSHFIRE_ONE_TARGET)
  target_compile_definitions(brushfire_layer_options INTERFACE "HWY_DISABLED_TARGETS=(HWY_SSSE3|(HWY_AVX3-1))")
else()
  target_compile_definitions(brushfire_layer_options INTERFACE HWY_COMPILE_ONLY_STATIC)
endif()

# Defines brushfire_NAME and brushfire_NAME_headers. The include directory of a layer holds one
# symbolic link to it, so that "NAME/file.hpp" resolves and no other layer's header does.
function(brushfire_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "DEPENDS;SOURCES")
  set(include_directory ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_directory})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_directory}/${name} SYMBOLIC)
  add_library(brushfire_${name}_headers INTERFACE)
  target_include_directories(brushfire_${name}_headers INTERFACE ${include_directory})
  list(TRANSFORM layer_DEPENDS REPLACE ".+" "brushfire_\\0_headers")
  target_link_libraries(brushfire_${name}_headers INTERFACE ${layer_DEPENDS})

  add_library(brushfire_${name} OBJECT ${layer_SOURCES})
  set_target_properties(brushfire_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(brushfire_${name} PRIVATE brushfire_${name}_headers brushfire_layer_options)
endfunction()

function(brushfire_add_library target export_name)
  add_library(${target} STATIC)
  add_library(brushfire::${export_name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${export_name})
  foreach(layer IN LISTS ARGN)
    add_subdirectory(${layer})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:brushfire_${layer}>)
  endforeach()
endfunction()

brushfire_add_library(brushfire_core core
  base geo space grid graph engine queue tile cuda planner field cuda_field routing tables incremental hazards)
target_compile_features(brushfire_core PUBLIC cxx_std_23)
target_link_libraries(brushfire_core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(brushfire_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

if(BRUSHFIRE_FILES)
  add_compile_options($<$<CONFIG:Release>:-O2>)
  brushfire_add_library(brushfire brushfire render io problems)
  target_link_libraries(brushfire PUBLIC brushfire_core
                        PRIVATE PNG::PNG ZLIB::ZLIB pugixml::pugixml yaml-cpp::yaml-cpp)
endif()
