add_executable(brushfire_cli
  distance.cpp
  errors.cpp
  escape.cpp
  inputs.cpp
  main.cpp
  outputs.cpp
  routes.cpp
  signals.cpp
  streams.cpp
  terminal.cpp
  trace.cpp)
set_target_properties(brushfire_cli PROPERTIES OUTPUT_NAME brushfire
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(brushfire_cli PRIVATE BRUSHFIRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(brushfire_cli PRIVATE brushfire::brushfire CLI11::CLI11)
# All hot loops are in the library, and -O1 halves the compile time.
target_compile_options(brushfire_cli PRIVATE -O1)

if(SKBUILD)
  brushfire_install_in_wheel(brushfire_cli ${SKBUILD_SCRIPTS_DIR})
else()
  install(TARGETS brushfire_cli)
endif()
