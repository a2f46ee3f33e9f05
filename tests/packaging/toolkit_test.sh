#!/usr/bin/env bash
# A CUDA toolkit that refuses the compiler must leave its module out, with the reason. A script plays such a toolkit.
# shellcheck source=tests/packaging/scratch.sh
source "$(dirname "$0")/scratch.sh"

cat >nvcc <<'END'
#!/bin/sh
echo "host_config.h:132:2: error: unsupported GNU version, given $1" >&2
exit 1
END
chmod +x nvcc
CUDAHOSTCXX=g++-99 cmake -S "$checkout" -B build -G Ninja -DSCATTERSCOPE_NVCC="$scratch/nvcc" \
  -DSCATTERSCOPE_{PROGRAMS,TESTS}=OFF --log-level=NOTICE >/dev/null 2>said
grep -q 'The GPU module is left out' said
grep -q 'unsupported GNU version, given -ccbin=g++-99' said
grep -q scatterscope_engine build/build.ninja
[[ $(grep -c scatterscope_cuda build/build.ninja) == 0 ]]
