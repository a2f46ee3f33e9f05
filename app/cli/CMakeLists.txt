find_package(CLI11 REQUIRED)

# A library, so that the man page and the tests can read the commands' declarations.
file(GLOB cli_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(scatterscope_cli STATIC ${cli_sources})
set_target_properties(scatterscope_cli PROPERTIES UNITY_BUILD ${SCATTERSCOPE_UNITY})
target_link_libraries(scatterscope_cli PUBLIC scatterscope_study scatterscope_synthesis CLI11::CLI11)

add_executable(scatterscope-cli main.cpp)
target_link_libraries(scatterscope-cli PRIVATE scatterscope_cli)
install(TARGETS scatterscope-cli COMPONENT cli)
