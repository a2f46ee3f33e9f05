include(${PROJECT_SOURCE_DIR}/packaging/cmake/QCustomPlot.cmake)
find_package(GIF REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(scatterscope_ui STATIC ${sources})
set_target_properties(scatterscope_ui PROPERTIES AUTOMOC ON
  UNITY_BUILD ${SCATTERSCOPE_UNITY} UNITY_BUILD_BATCH_SIZE 40) # Qt's headers take too long to read for each folder.
target_compile_options(scatterscope_ui PRIVATE ${SCATTERSCOPE_LIGHTLY_OPTIMISED})
target_link_libraries(scatterscope_ui PUBLIC scatterscope_models scatterscope_synthesis Qt6::Widgets
  PRIVATE GIF::GIF Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)

configure_file(../resources/samples/chelsea.png ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${SCATTERSCOPE_SAMPLE_FOLDER}/chelsea.png COPYONLY)
# A link, so that a new or edited page shows without a build.
cmake_path(SET manual NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${SCATTERSCOPE_MANUAL_FOLDER})
cmake_path(GET manual PARENT_PATH above_manual)
file(MAKE_DIRECTORY ${above_manual})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${manual} SYMBOLIC)
target_compile_definitions(scatterscope_ui PRIVATE SCATTERSCOPE_SAMPLE_FOLDER="${SCATTERSCOPE_SAMPLE_FOLDER}"
  SCATTERSCOPE_MANUAL_FOLDER="${SCATTERSCOPE_MANUAL_FOLDER}")
install(DIRECTORY ../resources/samples DESTINATION ${CMAKE_INSTALL_DATADIR}/scatterscope COMPONENT programs)
install(DIRECTORY ../docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT programs)
