cmake_minimum_required(VERSION 3.25)
project(Scatterscope VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Explore and profile the 2-D wavelet scattering transform")

# Inside another project, only the engine's public library is built.
option(SCATTERSCOPE_PROGRAMS "Build the window and the command line, not only the engine" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
cmake_dependent_option(SCATTERSCOPE_WINDOW "Build the window, which needs Qt" ON SCATTERSCOPE_PROGRAMS OFF)
option(SCATTERSCOPE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SCATTERSCOPE_CUDA "Build the CUDA module if a working nvcc is found" ON)
option(SCATTERSCOPE_ONEDNN "Build the baseline networks for the CPU if oneDNN is found" ON)
option(SCATTERSCOPE_UNITY "Compile several files at a time, which nearly halves a first build" ON)
option(SCATTERSCOPE_SANITIZE "Instrument with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(packaging/cmake/BuildSettings.cmake)

# pip sets SKBUILD, and pyproject.toml the options above.
if(SKBUILD)
  include(packaging/cmake/PythonPackage.cmake)
endif()

add_subdirectory(engine)
if(SKBUILD)
  add_subdirectory(app/python)
endif()
if(SCATTERSCOPE_PROGRAMS)
  add_subdirectory(app/cli)
endif()
if(SCATTERSCOPE_WINDOW)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg)
  add_subdirectory(ui)
  add_subdirectory(app/gui)
  add_subdirectory(packaging)
endif()
if(SCATTERSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
