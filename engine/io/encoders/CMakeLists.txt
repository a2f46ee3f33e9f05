# Debian ships OpenCV's CMake files only with all of OpenCV, which is over a hundred packages more.
add_library(scatterscope_opencv INTERFACE)
find_path(OPENCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv4 REQUIRED)
target_include_directories(scatterscope_opencv SYSTEM INTERFACE ${OPENCV_INCLUDE_DIR})
foreach(part core imgcodecs imgproc)
  find_library(OPENCV_${part}_LIBRARY opencv_${part} REQUIRED)
  target_link_libraries(scatterscope_opencv INTERFACE ${OPENCV_${part}_LIBRARY})
endforeach()

add_module(encoders opencv_encoders.cpp)
target_link_libraries(scatterscope_encoders PRIVATE scatterscope_core scatterscope_opencv)
add_dependencies(scatterscope_io scatterscope_encoders)
