find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
# Without a domain, our translation of exceptions would apply to every other nanobind module in the process.
nanobind_add_module(_engine STABLE_ABI NB_DOMAIN scatterscope NB_SUPPRESS_WARNINGS ${sources})
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS) # The linter needs a command for each file.
  compile_by_folder(_engine)
endif()
target_link_libraries(_engine PRIVATE scatterscope_api scatterscope_models scatterscope_synthesis)
target_link_options(_engine PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _engine DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT python)

# nanobind and its hash table are compiled in. The latter's licence is only at the top of its headers.
execute_process(COMMAND ${Python_EXECUTABLE} -c
  "from importlib.metadata import files; print(next(f.locate() for f in files('nanobind') if f.name == 'LICENSE'))"
  OUTPUT_VARIABLE nanobind_licence OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(READ ${NB_DIR}/ext/robin_map/include/tsl/robin_map.h header)
string(FIND "${header}" "#ifndef" length)
string(SUBSTRING "${header}" 0 ${length} robin_map_licence)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/licenses/robin-map "${robin_map_licence}")
file(COPY_FILE ${nanobind_licence} ${CMAKE_CURRENT_BINARY_DIR}/licenses/nanobind)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/licenses DESTINATION ${SKBUILD_METADATA_DIR} COMPONENT python)
