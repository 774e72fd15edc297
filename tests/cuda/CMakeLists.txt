# Stand-ins for the CUDA driver and NVRTC, with the file names that the library loads. They compile
# the kernels for the host, so that the whole GPU engine runs without a GPU.
add_library(emulated_driver SHARED emulated_driver.cpp)
add_library(emulated_nvrtc SHARED emulated_nvrtc.cpp)
set_target_properties(emulated_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(emulated_nvrtc PROPERTIES OUTPUT_NAME nvrtc SOVERSION 13)
target_compile_features(emulated_driver PRIVATE cxx_std_23)
target_compile_features(emulated_nvrtc PRIVATE cxx_std_23)
target_compile_definitions(emulated_nvrtc PRIVATE HOST_COMPILER="${CMAKE_CXX_COMPILER}")

add_executable(brushfire_cuda_tests cuda_test.cpp)
target_link_libraries(brushfire_cuda_tests PRIVATE brushfire_test_support emulated_driver emulated_nvrtc)
target_link_options(brushfire_cuda_tests PRIVATE LINKER:--no-as-needed)
gtest_discover_tests(brushfire_cuda_tests DISCOVERY_MODE PRE_TEST
                     PROPERTIES TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
