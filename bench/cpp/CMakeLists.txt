add_executable(brushfire_bench
  baselines.cpp
  edge_lists.cpp
  graphs.cpp
  grids.cpp
  harness.cpp
  main.cpp
  maps.cpp
  options.cpp
  problems.cpp
  queries.cpp
  regions.cpp
  scalar_queue.cpp
  states.cpp
  textbook_problems.cpp)
target_link_libraries(brushfire_bench PRIVATE brushfire::brushfire)
set_target_properties(brushfire_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
