brushfire_add_layer(tables DEPENDS field SOURCES
  per_source_engine.cpp
  tables.cpp)
