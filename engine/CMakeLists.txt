find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
foreach(library fftw3 fftw3f) # These have no pkg-config files, and on Windows are part of the main ones.
  find_library(${library}_threads_LIBRARY NAMES ${library}_threads ${library} HINTS ${FFTW_LIBRARY_DIRS} REQUIRED)
  list(APPEND fftw_threads ${${library}_threads_LIBRARY})
endforeach()

# One library for each folder. It can link only the layers named after it, which keeps dependencies one way.
function(add_engine_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/engine/(io/encoders|io/decoders|io/sound|backends/cuda/module|rivals/onednn|rivals/cudnn)/")
  add_library(scatterscope_${folder} STATIC ${sources})
  compile_by_folder(scatterscope_${folder})
  list(TRANSFORM ARGN PREPEND scatterscope_)
  target_link_libraries(scatterscope_${folder} PUBLIC ${ARGN})
endfunction()

# A library that is loaded when it is first needed.
function(add_module name)
  add_library(scatterscope_${name} MODULE ${ARGN})
  compile_by_folder(scatterscope_${name})
  set_target_properties(scatterscope_${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${SCATTERSCOPE_LIBRARY_OUTPUT}/${SCATTERSCOPE_MODULE_FOLDER})
  install(TARGETS scatterscope_${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${SCATTERSCOPE_MODULE_FOLDER} COMPONENT modules)
  if(WIN32)
    target_link_options(scatterscope_${name} PRIVATE LINKER:--exclude-libs,ALL) # A DLL can export only so much.
  elseif(LINUX AND NOT SCATTERSCOPE_SANITIZE)
    target_link_options(scatterscope_${name} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

add_subdirectory(system)
add_engine_layer(core system)
add_engine_layer(steps core)
add_engine_layer(backends steps)
add_engine_layer(rivals backends)
add_engine_layer(pipeline rivals)

target_link_libraries(scatterscope_core PUBLIC fmt::fmt PRIVATE ${fftw_threads} PkgConfig::FFTW)
target_compile_definitions(scatterscope_core PRIVATE
  SCATTERSCOPE_LIBRARY_FOLDER="${SCATTERSCOPE_LIBRARY_FOLDER}" SCATTERSCOPE_MODULE_FOLDER="${SCATTERSCOPE_MODULE_FOLDER}"
  SCATTERSCOPE_MODULE_ENDING="${CMAKE_SHARED_MODULE_SUFFIX}")

# Highway includes each of these files once for each instruction set.
include(../packaging/cmake/InstructionSets.cmake)
file(GLOB simd_sources CONFIGURE_DEPENDS backends/cpu/peak.cpp backends/cpu/simd.cpp backends/cpu/*/kernels.cpp)
set_source_files_properties(${simd_sources} PROPERTIES
  COMPILE_DEFINITIONS "${SCATTERSCOPE_HIGHWAY_DEFINITIONS}" SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(scatterscope_backends PRIVATE hwy::hwy)

# The tuned steps once more, for float64.
file(GLOB_RECURSE tuned_sources CONFIGURE_DEPENDS backends/cpu/*.cpp)
list(FILTER tuned_sources EXCLUDE REGEX "/(peak|simd|factorisation).cpp$")
add_library(scatterscope_float64 OBJECT ${tuned_sources})
compile_by_folder(scatterscope_float64)
target_compile_definitions(scatterscope_float64 PRIVATE SCATTERSCOPE_FLOAT64)
target_link_libraries(scatterscope_float64 PRIVATE scatterscope_steps hwy::hwy)
set_target_properties(scatterscope_float64 PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # The linter would read each file twice.
target_sources(scatterscope_backends PRIVATE $<TARGET_OBJECTS:scatterscope_float64>)

add_subdirectory(backends/cuda/module)
add_subdirectory(rivals/onednn)
add_subdirectory(api)

# The public library needs none of the layers above, nor the libraries of their file formats.
if(NOT SCATTERSCOPE_PROGRAMS AND NOT SCATTERSCOPE_TESTS AND NOT SKBUILD)
  return()
endif()

add_engine_layer(io pipeline)
add_engine_layer(profile io)
add_engine_layer(render io)
add_engine_layer(analysis pipeline)
add_engine_layer(features io analysis)
add_engine_layer(study features profile)
add_engine_layer(models study)
add_engine_layer(synthesis render)

target_compile_definitions(scatterscope_profile PRIVATE
  SCATTERSCOPE_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Boost REQUIRED CONFIG COMPONENTS iostreams)
find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(scatterscope_study PRIVATE Eigen3::Eigen)
target_link_libraries(scatterscope_models PRIVATE Eigen3::Eigen)
find_path(LBFGS_INCLUDE_DIR lbfgs.h REQUIRED) # Not every build of it has a pkg-config file.
find_library(LBFGS_LIBRARY lbfgs REQUIRED)
target_include_directories(scatterscope_synthesis SYSTEM PRIVATE ${LBFGS_INCLUDE_DIR})
target_link_libraries(scatterscope_synthesis PRIVATE Eigen3::Eigen ${LBFGS_LIBRARY})
target_link_libraries(scatterscope_io PUBLIC nlohmann_json::nlohmann_json PRIVATE ZLIB::ZLIB Boost::headers Eigen3::Eigen)
add_subdirectory(io/decoders)
add_subdirectory(io/sound)
if(NOT SKBUILD) # Python writes no pictures, and so needs no OpenCV.
  add_subdirectory(io/encoders)
endif()
