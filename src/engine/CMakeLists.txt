brushfire_add_layer(engine DEPENDS graph grid SOURCES
  astar/heuristic.cpp
  astar/lazy_distances.cpp
  engine.cpp
  fill.cpp
  incident_edges.cpp
  problem.cpp)
