brushfire_add_layer(tile DEPENDS engine SOURCES
  in_place/in_place.cpp
  in_place/sweep_taps.cpp
  packed/packed.cpp
  tile_queue.cpp
  tile_scratch.cpp)

# In the unrolled sweeps these checks would quadruple the build time. Addresses are still checked.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address" AND NOT BRUSHFIRE_FUZZ)
  target_compile_options(brushfire_tile PRIVATE -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
                         -fno-sanitize-address-use-after-scope)
elseif(BRUSHFIRE_FUZZ)
  # The readers never reach the tiles, which would take many minutes to instrument.
  target_compile_options(brushfire_tile PRIVATE -fno-sanitize=all)
endif()
