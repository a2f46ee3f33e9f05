foreach(library sndfile soxr ogg)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET GLOBAL ${library})
endforeach()

add_module(sound sound_file.cpp sound_library.cpp)
target_link_libraries(scatterscope_sound PRIVATE scatterscope_raster Boost::headers PkgConfig::sndfile PkgConfig::soxr PkgConfig::ogg)
add_dependencies(scatterscope_io scatterscope_sound)
