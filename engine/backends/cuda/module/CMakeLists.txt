# Nothing links it: the programs load it when a GPU is asked about.
include(${PROJECT_SOURCE_DIR}/packaging/cmake/CudaToolkit.cmake)
if(NOT gpus)
  # The programs would load what an earlier configuration built.
  foreach(module cuda cudnn)
    file(REMOVE ${SCATTERSCOPE_LIBRARY_OUTPUT}/${SCATTERSCOPE_MODULE_FOLDER}/libscatterscope_${module}.so)
  endforeach()
  return()
endif()

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cu)
add_module(cuda driver.cpp fft_plans.cpp session.cpp status.cpp ${kernels})
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(scatterscope_cuda PROPERTIES
  CUDA_STANDARD 17 # CMake 3.25 knows no later one for CUDA.
  CUDA_RUNTIME_LIBRARY Shared)
if(SCATTERSCOPE_NATIVE)
  set_target_properties(scatterscope_cuda PROPERTIES INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()

# Making PTX takes longest, so it is made once, for the oldest card. From it comes each card's machine code, and it
# is kept for the cards that have none. No -lineinfo, which would make the module three times as large.
list(JOIN gpus "," numbers)
list(JOIN gpus ",sm_" codes)
target_compile_definitions(scatterscope_cuda PRIVATE $<$<COMPILE_LANGUAGE:CXX>:SCATTERSCOPE_GPUS=${numbers}>)
set(options --gpu-architecture=compute_75 --gpu-code=compute_75,sm_${codes} -Xfatbin=-compress-all
  -Xptxas=--warn-on-spills)
if(DEFINED ENV{CI}) # Elsewhere, another version of nvcc should not break the build.
  # Not through -Xptxas, whose options are kept with the PTX, so that a driver would refuse it over a spill.
  list(APPEND options -Werror=all-warnings)
endif()
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "${options}")
# At its usual level, ptxas hoists loads out of these kernels' loops until registers spill.
set_property(SOURCE kernels/fused_forward.cu kernels/fused_backward.cu APPEND PROPERTY
  COMPILE_OPTIONS -Xptxas=--register-usage-level=3)
target_link_libraries(scatterscope_cuda PRIVATE CUDA::cudart CUDA::cufft)
add_dependencies(scatterscope_pipeline scatterscope_cuda)

find_path(CUDNN_INCLUDE_DIR cudnn_graph.h HINTS ${CUDAToolkit_INCLUDE_DIRS}) # Version 9 or later has it.
find_library(CUDNN_LIBRARY cudnn HINTS ${CUDAToolkit_LIBRARY_DIR})
if(CUDNN_INCLUDE_DIR AND CUDNN_LIBRARY)
  add_subdirectory(${PROJECT_SOURCE_DIR}/engine/rivals/cudnn cudnn)
endif()
