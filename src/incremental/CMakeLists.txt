brushfire_add_layer(incremental DEPENDS field SOURCES
  chunk_solver.cpp
  live_field.cpp
  live_state.cpp
  repair.cpp
  source_table.cpp)
