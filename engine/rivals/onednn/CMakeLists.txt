# Debian's CMake files for oneDNN demand OpenCL, though the library itself links without it.
find_path(ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp)
find_library(ONEDNN_LIBRARY dnnl)
if(NOT SCATTERSCOPE_ONEDNN OR NOT ONEDNN_INCLUDE_DIR OR NOT ONEDNN_LIBRARY)
  return()
endif()

add_module(onednn graph.cpp network_plan.cpp)
target_include_directories(scatterscope_onednn SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
target_link_libraries(scatterscope_onednn PRIVATE scatterscope_rivals ${ONEDNN_LIBRARY} gomp)
add_dependencies(scatterscope_pipeline scatterscope_onednn)
