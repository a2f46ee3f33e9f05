# ThreadSanitizer cannot share a program with ASan, and sees only instrumented code. So the code that threads share is
# built once more, for one instruction set and unoptimised, which is quickest. The usual libraries supply the rest.
find_package(hwy REQUIRED)
set(engine ${PROJECT_SOURCE_DIR}/engine)
set(shared_code ${engine}/api/operator.cpp)
foreach(layer system core steps backends pipeline)
  get_target_property(sources scatterscope_${layer} SOURCES)
  list(APPEND shared_code ${sources})
endforeach()
list(FILTER shared_code EXCLUDE REGEX "/engine/backends/cuda/|TARGET_OBJECTS")

add_executable(race_tests
  ${shared_code} ../engine/api/shared_plans_test.cpp ../engine/core/parallel_test.cpp ../engine/pipeline/worker_test.cpp)
get_directory_property(highway_definitions DIRECTORY ${engine} DEFINITION SCATTERSCOPE_HIGHWAY_DEFINITIONS)
target_include_directories(race_tests PRIVATE ${engine}/api/include)
target_compile_definitions(race_tests PRIVATE HWY_COMPILE_ONLY_STATIC ${highway_definitions}
  $<TARGET_PROPERTY:scatterscope_core,COMPILE_DEFINITIONS>)
get_directory_property(simd_sources DIRECTORY ${engine} DEFINITION simd_sources)
set_source_files_properties(${simd_sources} ${engine}/api/operator.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
compile_by_folder(race_tests)
target_compile_options(race_tests PRIVATE -fsanitize=thread -O0 -g1 -U_FORTIFY_SOURCE)
target_link_libraries(race_tests PRIVATE -fsanitize=thread scatterscope_io hwy::hwy GTest::gmock GTest::gtest_main)
set_target_properties(race_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # The linter would read each file twice.

if(SCATTERSCOPE_WINDOW)
  set(document ${PROJECT_SOURCE_DIR}/ui/document)
  qt_wrap_cpp(signals ${document}/task_runner.h)
  target_sources(race_tests PRIVATE
    ../ui/task_runner_test.cpp ${document}/task_runner.cpp ${signals})
  target_link_libraries(race_tests PRIVATE Qt6::Core)
endif()

# GCC 12's runtime cannot start under the wider address randomisation of newer kernels.
add_test(NAME Races.NoneInWorkersThreadsOrSharedPlans
  COMMAND sh -c "if setarch -R true; then setarch -R $0; else $0; fi" $<TARGET_FILE:race_tests>)
