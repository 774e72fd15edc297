# Locates DejaVu Sans, the font that src/render/font.cpp embeds: the system's copy, or else the pinned
# upstream release. Include this file in the directory whose target compiles that source.
include(FetchContent)

find_file(BRUSHFIRE_FONT_FILE DejaVuSans.ttf PATH_SUFFIXES share/fonts/truetype/dejavu
          DOC "DejaVuSans.ttf, which is embedded in the library")
if(NOT BRUSHFIRE_FONT_FILE)
  FetchContent_Declare(dejavu
    URL https://github.com/dejavu-fonts/dejavu-fonts/releases/download/version_2_37/dejavu-fonts-ttf-2.37.tar.bz2
    URL_HASH SHA256=fa9ca4d13871dd122f61258a80d01751d603b4d3ee14095d65453b4e846e17d7)
  FetchContent_MakeAvailable(dejavu)
  set(BRUSHFIRE_FONT_FILE ${dejavu_SOURCE_DIR}/ttf/DejaVuSans.ttf)
endif()

# The license requires its notice in every binary distribution; pyproject.toml lists it for wheels.
if(NOT SKBUILD AND PROJECT_IS_TOP_LEVEL)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE-DejaVu TYPE DOC)
endif()

set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/render/font.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS BRUSHFIRE_FONT_FILE="${BRUSHFIRE_FONT_FILE}")
