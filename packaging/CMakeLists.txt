# What is installed around the programs, and the recipe of the Debian package.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
set(data ${CMAKE_INSTALL_DATAROOTDIR})
set(made ${CMAKE_CURRENT_BINARY_DIR})
set(maintainer "The Scatterscope developers <developers@scatterscope.invalid>") # The project has no address.

string(TIMESTAMP release_date "%Y-%m-%d" UTC)
string(TIMESTAMP changelog_date "%a, %d %b %Y 00:00:00 +0000" UTC)

set(metainfo org.scatterscope.scatterscope.metainfo.xml)
configure_file(desktop/${metainfo} ${metainfo} @ONLY)
install(FILES ${made}/${metainfo} DESTINATION ${data}/metainfo)
install(FILES desktop/scatterscope.desktop DESTINATION ${data}/applications)
install(FILES ../resources/icon.png DESTINATION ${data}/icons/hicolor/128x128/apps RENAME scatterscope.png)

# Bash and fish look for a file named after the command.
foreach(program scatterscope scatterscope-cli)
  install(FILES completion/scatterscope.bash DESTINATION ${data}/bash-completion/completions RENAME ${program})
  install(FILES completion/scatterscope.fish DESTINATION ${data}/fish/vendor_completions.d RENAME ${program}.fish)
endforeach()
install(FILES completion/scatterscope.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _scatterscope)

add_executable(write_cli_page man/write_cli_page.cpp)
target_link_libraries(write_cli_page PRIVATE scatterscope_cli)
target_compile_options(write_cli_page PRIVATE ${SCATTERSCOPE_LIGHTLY_OPTIMISED})
set_target_properties(write_cli_page PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${made})
add_custom_command(OUTPUT scatterscope-cli.1 COMMAND write_cli_page > scatterscope-cli.1 DEPENDS write_cli_page)
configure_file(man/scatterscope.1 scatterscope.1 @ONLY)
configure_file(debian/changelog changelog @ONLY)
foreach(page scatterscope.1 scatterscope-cli.1 changelog)
  add_custom_command(OUTPUT ${page}.gz COMMAND gzip -9nkf ${page} DEPENDS ${made}/${page})
  list(APPEND compressed ${page}.gz)
endforeach()
install(FILES ${made}/scatterscope.1.gz ${made}/scatterscope-cli.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES debian/copyright ${made}/changelog.gz DESTINATION ${CMAKE_INSTALL_DOCDIR}
  COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES debian/lintian-overrides DESTINATION ${data}/lintian/overrides RENAME scatterscope
  COMPONENT debian EXCLUDE_FROM_ALL)

# All that `cmake --install` needs, without the tests.
add_custom_target(installables ALL DEPENDS ${compressed})
add_dependencies(installables scatterscope scatterscope-cli scatterscope_engine)

if(PROJECT_IS_TOP_LEVEL)
  include(debian/Package.cmake)
endif()
