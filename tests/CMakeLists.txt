find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(scatterscope_test_support STATIC ${support_sources})
compile_by_folder(scatterscope_test_support)
target_link_libraries(scatterscope_test_support PUBLIC scatterscope_models scatterscope_synthesis GTest::gmock)
target_compile_definitions(scatterscope_test_support PUBLIC SCATTERSCOPE_SOURCE="${PROJECT_SOURCE_DIR}")

function(add_test_program name sources)
  add_executable(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ${SCATTERSCOPE_UNITY} UNITY_BUILD_BATCH_SIZE 12)
  target_link_libraries(${name}_tests PRIVATE scatterscope_test_support ${ARGN})
  target_compile_options(${name}_tests PRIVATE -O0 -U_FORTIFY_SOURCE) # Optimising them would take far longer than running them.
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# Each folder mirrors the folder that it tests.
foreach(folder app engine ui)
  file(GLOB_RECURSE ${folder}_sources CONFIGURE_DEPENDS ${folder}/*.cpp)
endforeach()
file(GLOB every_backend_tests CONFIGURE_DEPENDS engine/backends/*.cpp engine/pipeline/*.cpp)
list(FILTER every_backend_tests EXCLUDE REGEX net_test) # It loads the real modules.
list(REMOVE_ITEM engine_sources ${every_backend_tests})
if(NOT LINUX)
  list(FILTER engine_sources EXCLUDE REGEX linux_test)
endif()

find_package(Boost REQUIRED CONFIG COMPONENTS iostreams)
find_package(GIF REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
add_test_program(engine "${engine_sources}"
  Scatterscope::engine GTest::gtest_main Boost::iostreams GIF::GIF TIFF::TIFF ZLIB::ZLIB PkgConfig::sndfile scatterscope_opencv)

add_executable(dump_weights EXCLUDE_FROM_ALL benchmarks/dump_weights.cpp)
target_link_libraries(dump_weights PRIVATE scatterscope_io)

# For the linter. Its test builds it against an installation.
add_executable(version_1_program EXCLUDE_FROM_ALL packaging/version_1_program.cpp)
target_link_libraries(version_1_program PRIVATE Scatterscope::engine)

# Only the fuzz preset can link it.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE scatterscope_test_support -fsanitize=fuzzer)

if(SCATTERSCOPE_WINDOW)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  add_test_program(ui "${ui_sources}" scatterscope_ui Qt6::Test)
  add_dependencies(ui_tests scatterscope scatterscope-cli)
endif()
if(NOT LINUX)
  add_test_program(backend "${every_backend_tests}" GTest::gtest_main)
  return()
endif()

add_subdirectory(cuda)
add_test(NAME Architecture.IncludesPointOneWay COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh)

if(NOT SCATTERSCOPE_SANITIZE)
  add_subdirectory(races)
  add_test(NAME Building.AnUnsuitableCudaToolkitIsLeftOut COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/toolkit_test.sh)
  add_test(NAME Building.TheToolkitSuitsTheDriverAndTheCards COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/cards_test.sh)
endif()
if(SCATTERSCOPE_PROGRAMS)
  add_test_program(app "${app_sources}" scatterscope_cli GTest::gtest_main)
  add_dependencies(app_tests scatterscope-cli)
endif()
if(SCATTERSCOPE_WINDOW)
  add_executable(responsiveness benchmarks/responsiveness.cpp)
  target_link_libraries(responsiveness PRIVATE scatterscope_ui Qt6::Test)
  add_executable(data_set_speed EXCLUDE_FROM_ALL benchmarks/data_set_speed.cpp)
  target_link_libraries(data_set_speed PRIVATE scatterscope_ui)
  add_test(NAME Promises.AProgramBuildsAgainstTheInstalledEngine
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/install_test.sh ${PROJECT_BINARY_DIR})
endif()
