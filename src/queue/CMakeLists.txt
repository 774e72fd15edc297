brushfire_add_layer(queue DEPENDS engine SOURCES
  graph/bellman_ford.cpp
  graph/edge_scan.cpp
  graph/forest.cpp
  graph/graph_bfs.cpp
  graph/graph_relaxer.cpp
  grid/cell_states.cpp
  grid/edge_filter.cpp
  grid/grid_bfs.cpp
  grid/grid_relaxer.cpp
  grid/rank_propagation.cpp
  queue_astar.cpp
  queue_engines.cpp
  recorded_search.cpp)
