find_package(CLI11 REQUIRED)

# A library, so that the man page and the tests can read the commands' declarations.
file(GLOB cli_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(scatterscope_cli STATIC ${cli_sources})
compile_by_folder(scatterscope_cli)
target_compile_options(scatterscope_cli PRIVATE ${SCATTERSCOPE_LIGHTLY_OPTIMISED})
target_link_libraries(scatterscope_cli PUBLIC scatterscope_models scatterscope_synthesis CLI11::CLI11)

add_executable(scatterscope-cli main.cpp)
target_link_libraries(scatterscope-cli PRIVATE scatterscope_cli)
install(TARGETS scatterscope-cli COMPONENT cli)
