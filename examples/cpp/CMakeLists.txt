cmake_minimum_required(VERSION 3.24)
project(farthest LANGUAGES CXX)

if(NOT TARGET brushfire::brushfire)
  find_package(brushfire REQUIRED)
endif()
add_executable(farthest farthest.cpp)
target_link_libraries(farthest PRIVATE brushfire::brushfire)
