add_executable(scatterscope main.cpp)
target_link_libraries(scatterscope PRIVATE scatterscope_ui)
qt_add_resources(scatterscope icon PREFIX / BASE ../../resources FILES ../../resources/icon.png)
install(TARGETS scatterscope COMPONENT programs)
