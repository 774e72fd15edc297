brushfire_add_layer(planner DEPENDS cuda queue tile SOURCES
  cost_subtraction.cpp
  planner.cpp
  solver.cpp)
