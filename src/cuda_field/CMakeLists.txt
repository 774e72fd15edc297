brushfire_add_layer(cuda_field DEPENDS field SOURCES
  cuda_field.cpp
  cuda_grid.cpp)
