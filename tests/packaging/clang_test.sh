#!/usr/bin/env bash
# Builds both programs with Clang and libc++, and runs the back ends' tests and the self-test.
set -euo pipefail
source packaging/dependencies.sh
install_debian_tools "clang-$tidy_version" "libc++-$tidy_version-dev" "libc++abi-$tidy_version-dev" googletest

# Debian's C++ libraries are built for libstdc++. So GoogleTest and fmt are compiled here, and the modules that need
# Boost, DCMTK or OpenCV are compiled but cannot be loaded.
export CXX=clang++-$tidy_version CXXFLAGS='-stdlib=libc++ -DFMT_HEADER_ONLY'
cmake -S /usr/src/googletest -B build/clang/googletest -G Ninja --install-prefix "$PWD/build/clang/googletest" >/dev/null
cmake --build build/clang/googletest --target install >/dev/null
cmake --preset release -B build/clang -DCMAKE_PREFIX_PATH="$PWD/build/clang/googletest" -DSCATTERSCOPE_NATIVE=ON \
  -DSCATTERSCOPE_CUDA=OFF -DSCATTERSCOPE_ONEDNN=OFF -DCMAKE_MODULE_LINKER_FLAGS=-Wl,--unresolved-symbols=ignore-in-object-files,--noinhibit-exec >/dev/null
cmake --build build/clang --parallel "$(nproc)" --target scatterscope scatterscope-cli backend_tests
build/clang/stand-in/bin/backend_tests --gtest_brief=1
build/clang/bin/scatterscope-cli selftest | tail -n 1 | grep -F ' 0 failed'
build/clang/bin/scatterscope-cli run resources/samples/chelsea.png -s scatter:J=3 -o build/clang/cat.npy
build/clang/bin/scatterscope --version
echo "clang: passed"
