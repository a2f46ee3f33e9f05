# The Python binding and the GPU's tests build these in, so that they find modules of their own.
add_library(scatterscope_api OBJECT operator.cpp transform.cpp)
target_include_directories(scatterscope_api PUBLIC include)
target_link_libraries(scatterscope_api PUBLIC scatterscope_pipeline)

# The one library that is installed. It holds the layers below it, so its users need no other package.
add_library(scatterscope_engine SHARED)
add_library(Scatterscope::engine ALIAS scatterscope_engine)
target_sources(scatterscope_engine PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/scatterscope/scatterscope.h)
target_compile_features(scatterscope_engine PUBLIC cxx_std_20)
target_link_libraries(scatterscope_engine PRIVATE scatterscope_api)
if(NOT APPLE)
  target_link_options(scatterscope_engine PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
if(LINUX)
  target_link_options(scatterscope_engine PRIVATE LINKER:-z,nodelete) # FFTW keeps hooks into a library that it loads.
endif()
set_target_properties(scatterscope_engine PROPERTIES
  OUTPUT_NAME scatterscope
  EXPORT_NAME engine
  SOVERSION 1 # It must rise if the layout of Options or Call ever changes.
  LIBRARY_OUTPUT_DIRECTORY ${SCATTERSCOPE_LIBRARY_OUTPUT}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(ScatterscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Scatterscope)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME engine)
install(TARGETS scatterscope_engine EXPORT Scatterscope FILE_SET HEADERS)
install(EXPORT Scatterscope NAMESPACE Scatterscope:: FILE ScatterscopeConfig.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ScatterscopeConfigVersion.cmake DESTINATION ${package_folder})
