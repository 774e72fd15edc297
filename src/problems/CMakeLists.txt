brushfire_add_layer(problems DEPENDS io SOURCES
  judge_input.cpp
  judges.cpp
  solutions.cpp)
