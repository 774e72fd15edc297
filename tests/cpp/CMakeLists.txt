add_library(brushfire_test_support STATIC cases.cpp checks.cpp grid_edges.cpp search_cases.cpp)
target_include_directories(brushfire_test_support PUBLIC .)
target_compile_options(brushfire_test_support PUBLIC -O1 -ffp-contract=off)
target_link_libraries(brushfire_test_support PUBLIC brushfire::core GTest::gmock GTest::gtest_main)

add_executable(brushfire_tests
  api_test.cpp
  cost_storage_test.cpp
  engines_test.cpp
  escape_test.cpp
  graph_test.cpp
  live_field_test.cpp
  planner_test.cpp
  properties_test.cpp
  route_test.cpp
  runtime_test.cpp
  serialization_test.cpp
  states_test.cpp
  threads_test.cpp
  trace_test.cpp)
# This one replaces operator new, so it is a program of its own.
add_executable(brushfire_allocation_tests allocation_test.cpp)

target_link_libraries(brushfire_tests PRIVATE brushfire_planner_headers)

if(BRUSHFIRE_FILES)
  target_sources(brushfire_tests PRIVATE files_test.cpp)
  target_link_libraries(brushfire_tests PRIVATE brushfire::brushfire)
endif()

include(GoogleTest)
foreach(program brushfire_tests brushfire_allocation_tests)
  target_link_libraries(${program} PRIVATE brushfire_test_support)
  gtest_discover_tests(${program} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endforeach()
