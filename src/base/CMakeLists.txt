brushfire_add_layer(base SOURCES
  array_reader.cpp
  buffer.cpp
  cancellation.cpp
  error.cpp
  fork_safe_mutex.cpp
  parallel.cpp
  simd_dispatch.cpp
  strided_copy.cpp
  system_limits.cpp)
