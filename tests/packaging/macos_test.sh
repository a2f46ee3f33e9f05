#!/usr/bin/env bash
# Compiles the engine and the command line for Arm macOS with Zig, against Debian's headers of their libraries. It links
# them, and checks that only those libraries' symbols are left. Nothing is run.
set -euo pipefail
source packaging/dependencies.sh
install_debian_tools python3-venv "llvm-$clang_version"

make_zig() {
  /usr/bin/python3 -m venv build/zig
  build/zig/bin/pip install --quiet --requirement "$1"
  printf '#!/bin/sh\nexec "%s" -m ziglang c++ -target aarch64-macos "$@"\n' "$PWD/build/zig/bin/python" >build/zig/c++
  chmod +x build/zig/c++
}
unless_current build/zig make_zig packaging/python/zig.txt
export ZIG_GLOBAL_CACHE_DIR=$PWD/build/zig/cache

CXX=$PWD/build/zig/c++ CXXFLAGS='-DFMT_HEADER_ONLY -DBOOST_NO_CXX98_FUNCTION_BASE -idirafter /usr/include -Wno-unused-command-line-argument' cmake --preset release -B build/macos \
  -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 -DCMAKE_LIBRARY_ARCHITECTURE="$(c++ -print-multiarch)" \
  -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_INSTALL_NAME_TOOL=true -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g0 -DNDEBUG' \
  -DSCATTERSCOPE_{WINDOW,TESTS,CUDA,ONEDNN}=OFF >/dev/null
mapfile -t objects < <(ninja -C build/macos -t targets all | sed -n 's/^\(.*\.o\): .*/\1/p' |
  grep -vE 'engine/io/(sound|encoders)/|engine/io/decoders/CMakeFiles/scatterscope_[^r]')
ninja -C build/macos -k 0 -j "$(nproc)" "${objects[@]}"

cd build/macos
../zig/c++ -o scatterscope-cli -Wl,-undefined,dynamic_lookup "${objects[@]}"
"llvm-readobj-$clang_version" --file-header scatterscope-cli | grep -F 'Mach-O arm64'
"llvm-nm-$clang_version" -m --undefined-only scatterscope-cli | grep -vF '(from libSystem)' >missing.txt
if grep -vE ' (_fftwf?_|__ZN3hwy|_lbfgs|_gz|_crc32)' missing.txt; then
  exit 1
fi
echo "macos: compiled"
