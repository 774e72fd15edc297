brushfire_add_layer(field DEPENDS planner SOURCES
  conversions.cpp
  distance_types.cpp
  field.cpp
  field_data.cpp
  field_state.cpp
  parents.cpp
  scans.cpp
  search.cpp
  sources.cpp
  tight_edges.cpp
  trace_recorder.cpp
  vertex_bounds.cpp)
