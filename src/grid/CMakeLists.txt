brushfire_add_layer(grid DEPENDS geo space SOURCES
  clearance.cpp
  cost_storage.cpp
  extra_edges.cpp
  grid.cpp
  grid_builder.cpp
  grid_editor.cpp
  grid_state.cpp
  moves.cpp
  regions.cpp
  stencil.cpp
  thin_network.cpp)
