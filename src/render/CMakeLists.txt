brushfire_add_layer(render DEPENDS base SOURCES
  ansi.cpp
  figure.cpp
  font.cpp
  palette.cpp
  picture.cpp
  rasterizer.cpp
  text.cpp
  trace_html.cpp
  trace_text.cpp
  utf8.cpp)
target_link_libraries(brushfire_render PRIVATE nlohmann_json::nlohmann_json stb::stb)
include(${PROJECT_SOURCE_DIR}/cmake/font.cmake)

# The page that plays a trace becomes a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS trace_page.html)
file(READ trace_page.html page)
file(CONFIGURE OUTPUT trace_page.inc CONTENT "R\"page(@page@)page\"" @ONLY)
target_include_directories(brushfire_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
