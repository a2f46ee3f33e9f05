# Built whenever nvcc is on the path. Nothing links it: the programs load it when a GPU is asked about.
find_program(SCATTERSCOPE_NVCC nvcc PATHS /usr/local/cuda/bin)
if(NOT SCATTERSCOPE_CUDA OR NOT SCATTERSCOPE_NVCC)
  return()
endif()

# CMake stops at a toolkit that refuses the C++ compiler, so one small file is tried first. check_language would
# do that too, but it does not tell the reason.
set(CMAKE_CUDA_COMPILER ${SCATTERSCOPE_NVCC})
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 90) # 8.9 runs 8.6's code, and later cards 9.0's PTX.
set(trial ${CMAKE_CURRENT_BINARY_DIR}/trial)
file(WRITE ${trial}/trial.cu "#include <cufft.h>\n#include <cmath>\n#include <functional>\n__global__ void kernel() {}\n")
if(DEFINED ENV{CUDAHOSTCXX})
  set(CMAKE_CUDA_HOST_COMPILER $ENV{CUDAHOSTCXX})
endif()
list(TRANSFORM CMAKE_CUDA_HOST_COMPILER PREPEND -ccbin= OUTPUT_VARIABLE host_compiler)
execute_process(COMMAND ${SCATTERSCOPE_NVCC} ${host_compiler} -std=c++17 -arch=sm_90 -c trial.cu
  WORKING_DIRECTORY ${trial} RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
if(failed)
  string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" first_error "${said}")
  message(NOTICE "The GPU module is left out, because ${SCATTERSCOPE_NVCC} fails here:\n  ${first_error}\n"
    "It needs CUDA 12 or later, and a compiler that the toolkit accepts. CUDAHOSTCXX names another, such as g++-12.")
  return()
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cu)
add_module(cuda driver.cpp fft_plans.cpp session.cpp status.cpp ${kernels})
set_target_properties(scatterscope_cuda PROPERTIES
  CUDA_STANDARD 17 # CMake 3.25 knows no later one for CUDA.
  CUDA_RUNTIME_LIBRARY Shared)
# No -lineinfo, which would make the module three times as large.
target_compile_options(scatterscope_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warn-on-spills>")
# At its usual level, ptxas hoists loads out of these kernels' loops until registers spill.
set_source_files_properties(kernels/fused_forward.cu kernels/fused_backward.cu PROPERTIES
  COMPILE_OPTIONS -Xptxas=--register-usage-level=3)
if(DEFINED ENV{CI}) # Elsewhere, another version of nvcc should not break the build.
  target_compile_options(scatterscope_cuda PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xptxas=--warning-as-error>")
endif()
target_link_libraries(scatterscope_cuda PRIVATE CUDA::cudart CUDA::cufft)
add_dependencies(scatterscope_pipeline scatterscope_cuda)

find_path(CUDNN_INCLUDE_DIR cudnn_graph.h HINTS ${CUDAToolkit_INCLUDE_DIRS}) # Version 9 or later has it.
find_library(CUDNN_LIBRARY cudnn HINTS ${CUDAToolkit_LIBRARY_DIR})
if(CUDNN_INCLUDE_DIR AND CUDNN_LIBRARY)
  add_subdirectory(${PROJECT_SOURCE_DIR}/engine/baselines/cudnn cudnn)
endif()
