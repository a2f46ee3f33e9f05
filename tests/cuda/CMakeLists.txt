# The CUDA module's own source, compiled as C++ against a stand-in for the runtime and cuFFT. It lives in a
# folder of its own with its test program, which loads it just as the real programs load the real one.
set(home ${PROJECT_BINARY_DIR}/stand-in/bin)
set(module ${PROJECT_SOURCE_DIR}/engine/backends/cuda/module)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTWF REQUIRED IMPORTED_TARGET fftw3f)

add_library(cuda_stand_in SHARED stand_in/blocks.cpp stand_in/cufft.cpp stand_in/device.cpp stand_in/launches.cpp
  stand_in/runtime.cpp)
target_include_directories(cuda_stand_in SYSTEM PUBLIC stand_in/include)
compile_by_folder(cuda_stand_in)
target_compile_options(cuda_stand_in PRIVATE -O2) # Under the sanitizers too, since it runs at every barrier.
target_link_libraries(cuda_stand_in PRIVATE PkgConfig::FFTWF)

add_library(cuda_stand_in_module MODULE
  ${module}/driver.cpp ${module}/fft_plans.cpp ${module}/session.cpp ${module}/status.cpp
  stand_in/fused_kernels.cpp stand_in/kernels.cpp)
target_link_libraries(cuda_stand_in_module PRIVATE cuda_stand_in)
target_compile_definitions(cuda_stand_in_module PRIVATE SCATTERSCOPE_GPUS=75,86,120)
target_compile_options(cuda_stand_in_module PRIVATE -Wno-unknown-pragmas -fno-strict-aliasing)
if(NOT SCATTERSCOPE_SANITIZE)
  target_compile_options(cuda_stand_in_module PRIVATE -O1) # More takes longer to build than it saves.
endif()
set_target_properties(cuda_stand_in_module PROPERTIES
  OUTPUT_NAME scatterscope_cuda
  LIBRARY_OUTPUT_DIRECTORY ${home}/${SCATTERSCOPE_LIBRARY_FOLDER}/${SCATTERSCOPE_MODULE_FOLDER})

# The cases that every back end runs are here too, so that cuda is one of them.
file(GLOB own_tests CONFIGURE_DEPENDS *.cpp)
add_test_program(backend "${own_tests};${every_backend_tests}" scatterscope_api cuda_stand_in GTest::gtest_main)
set_target_properties(backend_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${home})
add_dependencies(backend_tests cuda_stand_in_module)

if(TARGET scatterscope_cudnn)
  add_test_program(cudnn "cudnn/library_test.cpp;${PROJECT_SOURCE_DIR}/engine/rivals/cudnn/library.cpp"
    ${CUDNN_LIBRARY} GTest::gtest_main)
  target_include_directories(cudnn_tests SYSTEM PRIVATE ${CUDNN_INCLUDE_DIR} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
endif()
