# Without the fuzzers it is still compiled and linted.
add_library(fuzzed_readers OBJECT readers.cpp)
target_link_libraries(fuzzed_readers PUBLIC brushfire::brushfire PRIVATE brushfire_problems_headers)
if(BRUSHFIRE_FUZZ)
  add_executable(fuzz_readers)
  target_link_libraries(fuzz_readers PRIVATE fuzzed_readers)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()
