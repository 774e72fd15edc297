brushfire_add_layer(hazards DEPENDS routing SOURCES
  closing_times.cpp
  escape.cpp
  exits.cpp
  last_departure.cpp)
