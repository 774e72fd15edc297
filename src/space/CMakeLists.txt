brushfire_add_layer(space DEPENDS base SOURCES
  space.cpp)
