#!/usr/bin/env bash
# usage: install_test.sh BUILD_FOLDER
# Installs, moves the installation, and builds programs against it with find_package.
build=$(readlink -f "$1")
# shellcheck source=tests/packaging/scratch.sh
source "$(dirname "$0")/scratch.sh"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
prefix="$scratch/moved elsewhere"
mv first "$prefix"
if grep -rlF -e "$build" -e "$scratch/first" "$prefix"/{bin,lib*}; then
  echo "Those files name the build folder or the first prefix" >&2
  exit 1
fi
[[ $(cd "$prefix/include" && find . -type f) == ./scatterscope/scatterscope.h ]]
library=$(find "$prefix" -name libscatterscope.so.1)
nm --dynamic --defined-only --demangle "$library" | sed -E 's/^[0-9a-f]+ . //; s/[[(].*//' | LC_ALL=C sort -u >exported
diff - exported <<'END'
scatterscope::Transform::Transform
scatterscope::Transform::operator=
scatterscope::Transform::output_shape
scatterscope::Transform::paths
scatterscope::Transform::run
scatterscope::Transform::~Transform
scatterscope::version
END

manual_block 'int main' >main.cpp
{
  manual_block find_package
  echo "add_executable(version_1 \"$checkout/tests/packaging/version_1_program.cpp\")"
  echo 'target_link_libraries(version_1 PRIVATE Scatterscope::engine)'
} >CMakeLists.txt
cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build build
[[ $(build/example) == "$(manual_block '81 maps')" ]]
build/version_1 >said

# The library finds its modules beside itself, as the command line does.
if [[ -f ${library%/*}/scatterscope/modules/libscatterscope_onednn.so ]]; then
  grep -qx 'net: 1000 scores' said
fi
