brushfire_add_layer(graph DEPENDS space SOURCES
  adjacency.cpp
  graph.cpp
  graph_builder.cpp
  graph_state.cpp)
