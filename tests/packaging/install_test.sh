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
scatterscope::Operator<double>::Operator
scatterscope::Operator<double>::backward
scatterscope::Operator<double>::backward_workspace_bytes
scatterscope::Operator<double>::forward
scatterscope::Operator<double>::forward_with_indices
scatterscope::Operator<double>::forward_workspace_bytes
scatterscope::Operator<double>::indices_shape
scatterscope::Operator<double>::masked
scatterscope::Operator<double>::output_shape
scatterscope::Operator<double>::paths
scatterscope::Operator<float>::Operator
scatterscope::Operator<float>::backward
scatterscope::Operator<float>::backward_workspace_bytes
scatterscope::Operator<float>::forward
scatterscope::Operator<float>::forward_with_indices
scatterscope::Operator<float>::forward_workspace_bytes
scatterscope::Operator<float>::indices_shape
scatterscope::Operator<float>::masked
scatterscope::Operator<float>::output_shape
scatterscope::Operator<float>::paths
scatterscope::Transform::Transform
scatterscope::Transform::operator=
scatterscope::Transform::output_shape
scatterscope::Transform::paths
scatterscope::Transform::run
scatterscope::Transform::~Transform
scatterscope::version
END

manual_block 'scatterscope::Operator' >gradient.cpp
builds_the_manuals_program "$prefix" "
  add_executable(version_1 \"$checkout/tests/packaging/version_1_program.cpp\")
  target_link_libraries(version_1 PRIVATE Scatterscope::engine)
  add_executable(gradient gradient.cpp)
  target_link_libraries(gradient PRIVATE Scatterscope::engine)"
[[ $(build/gradient) == "$(manual_block '128 in a batch')" ]]
build/version_1 >said

# The library finds its modules beside itself, as the command line does.
if [[ -f ${library%/*}/scatterscope/modules/libscatterscope_onednn.so ]]; then
  grep -qx 'net: 1000 scores' said
fi
