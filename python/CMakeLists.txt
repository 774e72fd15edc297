find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)

# STABLE_ABI takes effect in a wheel for Python 3.12 or later.
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS
  bindings/chunk_solver.cpp
  bindings/cuda.cpp
  bindings/errors.cpp
  bindings/escape.cpp
  bindings/files.cpp
  bindings/geography.cpp
  bindings/gil.cpp
  bindings/graph.cpp
  bindings/grid.cpp
  bindings/live.cpp
  bindings/module.cpp
  bindings/routes.cpp
  bindings/search.cpp
  bindings/state.cpp
  bindings/values.cpp)
get_target_property(nanobind_library _core LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w)
target_link_libraries(_core PRIVATE brushfire::brushfire brushfire_incremental_headers)
target_compile_definitions(_core PRIVATE BRUSHFIRE_VERSION="${PROJECT_VERSION}")

if(SKBUILD)
  brushfire_install_in_wheel(_core brushfire)
else()
  # The checkout's python/ directory can then be put on PYTHONPATH.
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/brushfire)
endif()
