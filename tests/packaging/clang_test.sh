#!/usr/bin/env bash
# Builds with Clang and libc++, and runs the back ends' tests and the self-test.
set -euo pipefail
source packaging/dependencies.sh
install_debian_tools "clang-$tidy_version" googletest

# Debian's libc++ would remove any other release of it from the system.
libcxx=build/clang/libc++
make_libcxx() {
  conda_install $libcxx "libcxx-devel $tidy_version.*"
}
unless_current $libcxx make_libcxx /dev/null

# Debian's C++ libraries are built for libstdc++. So GoogleTest and fmt are compiled here, and the modules that need
# Boost, DCMTK or OpenCV are compiled but cannot be loaded. The window is compiled but cannot be linked to Qt.
export CC=clang-$tidy_version CXX=clang++-$tidy_version CXXFLAGS="-nostdinc++ -isystem $PWD/$libcxx/include/c++/v1 -DFMT_HEADER_ONLY -DBOOST_NO_CXX98_FUNCTION_BASE"
mkdir -p build/clang/runtime && cp -P $libcxx/lib/libc++* build/clang/runtime # Without conda's other libraries.
export LDFLAGS="-stdlib=libc++ -L$PWD/build/clang/runtime -Wl,-rpath,$PWD/build/clang/runtime"
cmake -S /usr/src/googletest -B build/clang/googletest -G Ninja --install-prefix "$PWD/build/clang/googletest" >/dev/null
cmake --build build/clang/googletest --target install >/dev/null
# libc++ compares types by address, so a module must share those of the program, such as its exceptions.
cmake --preset release -B build/clang -DCMAKE_PREFIX_PATH="$PWD/build/clang/googletest" -DSCATTERSCOPE_NATIVE=ON \
  -DSCATTERSCOPE_CUDA=OFF -DSCATTERSCOPE_ONEDNN=OFF -DCMAKE_EXE_LINKER_FLAGS="$LDFLAGS -rdynamic" \
  -DCMAKE_MODULE_LINKER_FLAGS="$LDFLAGS -Wl,--unresolved-symbols=ignore-in-object-files,--noinhibit-exec" >/dev/null
cmake --build build/clang --parallel "$(nproc)" --target scatterscope_ui scatterscope-cli backend_tests
build/clang/stand-in/bin/backend_tests --gtest_brief=1
build/clang/bin/scatterscope-cli selftest | tail -n 1 | grep -F ' 0 failed'
build/clang/bin/scatterscope-cli run resources/samples/chelsea.png -s scatter:J=3 -o build/clang/cat.npy
echo "clang: passed"
