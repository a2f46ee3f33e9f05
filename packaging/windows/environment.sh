# shellcheck shell=bash
# Sourced by ./dev, in the project's root, to build for Windows on Debian.

make_mingw() {
  conda_install build/mingw/tools "$(grep ^gxx "$1")"
}

make_qt_tools() {
  conda_install build/mingw/qt-tools "$(grep ^qt6 "$1")"
}

# Only Wine's programs can use what this leaves in build/windows.
build_for_windows() {
  install_debian_tools wine wine64 zip dpkg-dev make debian-archive-keyring "$@"
  unless_current build/mingw/tools make_mingw packaging/windows/tools.txt
  unless_current build/mingw/qt-tools make_qt_tools packaging/windows/tools.txt
  export PATH=$PATH:$PWD/build/mingw/tools/bin WINEPREFIX=$PWD/build/mingw/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  packaging/windows/libraries.sh
  configure windows
  # Windows finds a program's libraries in its own folder.
  mkdir -p build/windows/bin
  cp --update build/mingw/libraries/bin/*.dll build/mingw/tools/x86_64-w64-mingw32/lib/lib{gcc_s_seh-1,stdc++-6}.dll build/windows/bin
  cp --update --recursive build/mingw/libraries/plugins/{platforms,imageformats} build/windows/bin
  cmake --build build/windows --parallel "$(nproc)" --target scatterscope scatterscope-cli
}
