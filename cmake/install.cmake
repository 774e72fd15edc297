include(CMakePackageConfigHelpers)

set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/brushfire)
install(TARGETS brushfire_core EXPORT brushfire-targets)
if(BRUSHFIRE_FILES)
  install(TARGETS brushfire EXPORT brushfire-targets)
endif()
configure_file(cmake/brushfire-config.cmake.in brushfire-config.cmake @ONLY)
install(DIRECTORY include/brushfire TYPE INCLUDE)
install(EXPORT brushfire-targets NAMESPACE brushfire:: DESTINATION ${config_directory})
write_basic_package_version_file(brushfire-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/brushfire-config.cmake
              ${PROJECT_BINARY_DIR}/brushfire-config-version.cmake
        DESTINATION ${config_directory})
