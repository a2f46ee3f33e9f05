include(${PROJECT_SOURCE_DIR}/packaging/cmake/QCustomPlot.cmake)
find_package(GIF REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(scatterscope_ui STATIC ${sources})
set_target_properties(scatterscope_ui PROPERTIES AUTOMOC ON UNITY_BUILD ${SCATTERSCOPE_UNITY})
target_link_libraries(scatterscope_ui PUBLIC scatterscope_study scatterscope_synthesis Qt6::Widgets
  PRIVATE GIF::GIF Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)

foreach(sample chelsea.png h200-3dd8aa3.json)
  configure_file(../resources/samples/${sample} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${SCATTERSCOPE_SAMPLE_FOLDER}/${sample} COPYONLY)
endforeach()
target_compile_definitions(scatterscope_ui PRIVATE SCATTERSCOPE_SAMPLE_FOLDER="${SCATTERSCOPE_SAMPLE_FOLDER}")
install(DIRECTORY ../resources/samples DESTINATION ${CMAKE_INSTALL_DATADIR}/scatterscope COMPONENT programs)
