# Gives the target QCustomPlotQt6::QCustomPlotQt6: the system's, or else one built from QCustomPlot's two source files.

set(SCATTERSCOPE_QCUSTOMPLOT "" CACHE STRING
  "A folder with qcustomplot.h and qcustomplot.cpp, or an archive of that folder, to build in place of the system's")
if(DEFINED ENV{SCATTERSCOPE_QCUSTOMPLOT})
  set_property(CACHE SCATTERSCOPE_QCUSTOMPLOT PROPERTY VALUE "$ENV{SCATTERSCOPE_QCUSTOMPLOT}")
endif()

# A system's build suits only that system's Qt. Debian's plain QCustomPlot package is its Qt 5 build.
if(NOT SCATTERSCOPE_QCUSTOMPLOT)
  find_package(QCustomPlotQt6 QUIET HINTS ${Qt6_DIR}/.. NO_DEFAULT_PATH)
  if(QCustomPlotQt6_FOUND)
    return()
  endif()
endif()

set(source ${SCATTERSCOPE_QCUSTOMPLOT})
if(NOT source)
  set(url https://www.qcustomplot.com/release/2.1.1/QCustomPlot-source.tar.gz)
  set(sha256 5e2d22dec779db8f01f357cbdb25e54fbcf971adaee75eae8d7ad2444487182f)
  set(source ${PROJECT_BINARY_DIR}/QCustomPlot-source.tar.gz)
  if(NOT EXISTS ${source})
    file(DOWNLOAD ${url} ${source}.part STATUS status INACTIVITY_TIMEOUT 30 TLS_VERIFY ON)
    list(POP_FRONT status failed reason)
    file(SHA256 ${source}.part found)
    if(NOT found STREQUAL sha256)
      if(NOT failed)
        set(reason "it has the wrong checksum")
      endif()
      message(FATAL_ERROR "QCustomPlot is not installed, and its archive could not be downloaded: ${reason}.\n"
        "Get ${url} another way, and set SCATTERSCOPE_QCUSTOMPLOT to its full path.")
    endif()
    file(RENAME ${source}.part ${source})
  endif()
endif()

cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
if(EXISTS ${source} AND NOT IS_DIRECTORY ${source})
  file(SHA256 ${source} contents)
  set(unpacked ${PROJECT_BINARY_DIR}/qcustomplot/${contents})
  file(ARCHIVE_EXTRACT INPUT ${source} DESTINATION ${unpacked})
  set(source ${unpacked})
endif()
file(GLOB headers ${source}/qcustomplot.h ${source}/*/qcustomplot.h)
list(POP_FRONT headers header)
get_filename_component(folder "${header}" DIRECTORY)
if(NOT EXISTS ${folder}/qcustomplot.cpp)
  message(FATAL_ERROR "SCATTERSCOPE_QCUSTOMPLOT is '${SCATTERSCOPE_QCUSTOMPLOT}', which is not a folder or an archive "
    "with qcustomplot.h and qcustomplot.cpp.")
endif()

# Release 2.1.0 shows moc a class in place of its namespace, and what Qt 6 makes of that does not compile.
set(copy ${PROJECT_BINARY_DIR}/qcustomplot)
file(READ ${header} text)
string(REPLACE "#ifndef Q_MOC_RUN" "#if 1" text "${text}")
file(WRITE ${copy}/mended.h "${text}")
file(COPY_FILE ${copy}/mended.h ${copy}/qcustomplot.h ONLY_IF_DIFFERENT)
file(COPY_FILE ${folder}/qcustomplot.cpp ${copy}/qcustomplot.cpp ONLY_IF_DIFFERENT)

add_library(qcustomplot STATIC ${copy}/qcustomplot.h ${copy}/qcustomplot.cpp)
add_library(QCustomPlotQt6::QCustomPlotQt6 ALIAS qcustomplot)
set_target_properties(qcustomplot PROPERTIES AUTOMOC ON)
target_include_directories(qcustomplot SYSTEM PUBLIC ${copy})
target_compile_options(qcustomplot PRIVATE -w -O1) # Qt does the drawing, and more takes minutes.
target_link_libraries(qcustomplot PUBLIC Qt6::Widgets Qt6::PrintSupport)
