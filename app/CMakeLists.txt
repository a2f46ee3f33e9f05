find_package(CLI11 REQUIRED)

# A library, so that the man page and the tests can read the commands' declarations.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(scatterscope_cli STATIC ${cli_sources})
target_link_libraries(scatterscope_cli PUBLIC scatterscope_study scatterscope_synthesis CLI11::CLI11)

add_executable(scatterscope-cli cli/main.cpp)
target_link_libraries(scatterscope-cli PRIVATE scatterscope_cli)

add_executable(scatterscope gui/main.cpp)
target_link_libraries(scatterscope PRIVATE scatterscope_ui)
qt_add_resources(scatterscope icon PREFIX / BASE ../resources FILES ../resources/icon.png)

install(TARGETS scatterscope scatterscope-cli COMPONENT programs)
