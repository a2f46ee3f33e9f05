#!/usr/bin/env bash
# usage: headless_test.sh ARCHIVE
archive=$(readlink -f "$1")
# shellcheck source=tests/packaging/scratch.sh
source "$(dirname "$0")/scratch.sh"

(($(stat -c %s "$archive") < 40000000))
home="$scratch/moved elsewhere"
mkdir "$home"
tar -C "$home" --strip-components=1 -xf "$archive"
[[ -z $(find "$home" -name 'libcu*' -o -name 'libnv*' -o -name 'libQt*' -o -name 'libopencv*') ]]

export CUDA_VISIBLE_DEVICES=-1 PYTHON=false
"$home/measure.sh" results 'linear,dims=2,size=256'
grep -q 'selftest: .* 0 failed' results/report.txt
grep -q compute_samples_ms results/1x3x320x320-resize-*.json

# With the fallback, nothing comes from the system.
"$home/libexec/loader" --library-path "$home/lib/fallback:$home/lib" --list "$home/libexec/scatterscope-cli" >loaded
[[ $(grep -c '=>' loaded) == $(grep -cF "=> $home/" loaded) ]]
