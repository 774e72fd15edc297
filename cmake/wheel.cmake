# Installs an executable or an extension module in the wheel, linked so that it needs only glibc.
function(brushfire_install_in_wheel target destination)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL MODULE_LIBRARY)
    set(version_script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/wheel/exports.map)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/wheel/static_linking.cpp)
    target_link_options(${target} PRIVATE LINKER:--version-script=${version_script}
                        LINKER:--wrap=stderr LINKER:--wrap=__libc_single_threaded)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${version_script})
  endif()
  install(TARGETS ${target} DESTINATION ${destination})
endfunction()
