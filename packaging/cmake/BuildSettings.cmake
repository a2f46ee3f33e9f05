set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Qt asks for this later. With an older C library, the second configuration would then recompile everything.
set(THREADS_PREFER_PTHREAD_FLAG ON)

# Programs find their modules, sample and manual by paths from their own folder, so the build folder is laid out
# as an installation is, and either can be moved.
if(WIN32)
  set(CMAKE_INSTALL_LIBDIR bin) # There a library lies beside its programs.
endif()
include(GNUInstallDirs)
file(RELATIVE_PATH SCATTERSCOPE_LIBRARY_FOLDER ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
set(SCATTERSCOPE_MODULE_FOLDER scatterscope/modules) # From the libraries.
if(SKBUILD)
  set(CMAKE_INSTALL_LIBDIR scatterscope) # The Python package's own folder.
  set(SCATTERSCOPE_MODULE_FOLDER _modules)
endif()
set(SCATTERSCOPE_SAMPLE_FOLDER ${to_data}/scatterscope/samples)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
cmake_path(SET SCATTERSCOPE_LIBRARY_OUTPUT NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${SCATTERSCOPE_LIBRARY_FOLDER})
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/scatterscope)
file(RELATIVE_PATH SCATTERSCOPE_MANUAL_FOLDER ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATAROOTDIR}/doc/scatterscope)

find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
  # Given relative paths, -lineinfo would name the build folder in the kernels' line tables.
  set(CMAKE_CUDA_COMPILER_LAUNCHER env CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(SCATTERSCOPE_VERSION="${PROJECT_VERSION}")
# Designated initialisers leave out the fields that keep their defaults.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-fno-semantic-interposition>")
# With no build type, CMake would leave the kernels unoptimised and many times slower.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
if(MINGW)
  # GCC does not align the stack for AVX there. A folder compiled as one has more sections than a plain object file holds.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move,-mbig-obj>")
endif()

# Most of a small file's time goes on the libraries' headers and templates, which a folder's files share.
function(compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REGEX REPLACE "^(engine/steps|engine/backends/(cpu|cuda))/.*" "\\1" folder ${folder}) # Their subfolders are small.
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SCATTERSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# For code that only drives other code. More optimising would slow the build and speed up nothing.
set(SCATTERSCOPE_LIGHTLY_OPTIMISED $<$<NOT:$<CONFIG:Debug>>:-O1>)

if(SCATTERSCOPE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
