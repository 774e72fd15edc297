brushfire_add_layer(cuda DEPENDS engine SOURCES
  compiler.cpp
  device_search.cpp
  driver.cpp
  stream.cpp)

# NVRTC compiles these headers at run time, so each becomes a pair of its name and its text.
set(entries "")
foreach(header
    base/point.hpp
    cuda/kernels/array_kernels.hpp
    cuda/kernels/intrinsics.hpp
    cuda/kernels/parameters.hpp
    cuda/kernels/relax_tiles.hpp
    cuda/kernels/search_setup.hpp
    engine/tight_edge_test.hpp
    grid/edge_cost_rules-inl.hpp
    grid/grid_view.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${header})
  file(READ ${PROJECT_SOURCE_DIR}/src/${header} text)
  string(APPEND entries "{\"${header}\", R\"header(${text})header\"},\n")
endforeach()
file(CONFIGURE OUTPUT device_headers.inc CONTENT "@entries@" @ONLY)
target_include_directories(brushfire_cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
