brushfire_add_layer(geo DEPENDS base SOURCES
  crs.cpp)
