brushfire_add_layer(routing DEPENDS field SOURCES
  astar_backtrack.cpp
  greedy_path.cpp
  nearest_goal.cpp
  route.cpp)
