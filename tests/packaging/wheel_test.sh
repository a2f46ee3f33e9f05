#!/usr/bin/env bash
# usage: wheel_test.sh WHEEL
# Runs the README's Python example, a signal and a volume in fresh virtual environments, from the wheel and from a git URL.
wheel=$(readlink -f "$1")
# shellcheck source=tests/packaging/scratch.sh
source "$(dirname "$0")/scratch.sh"
pip=$checkout/build/tools/bin/pip

manual_block scatterscope.numpy README.md >example.py
write_signal_and_volume
install_and_run() {
  "${PYTHON:-python3}" -m venv --without-pip "$1"
  "$pip" --python "$1/bin/python" install --quiet "${@:2}"
  [[ $("$1/bin/python" example.py) == '(128, 3, 81, 8, 8)' ]]
  "$1/bin/python" -c 'from scatterscope import Pipeline, read
assert Pipeline("scatter1d:J=4,Q=1")(read("a.wav")).shape == (1, 1, 13, 256)
assert Pipeline("scatter3d:J=1,L=1")(read("a.nii")).shape == (1, 1, 21, 1, 1, 1)'
}

install_and_run 'from wheel' "$wheel"
packages=$(echo 'from wheel'/lib/python*/site-packages)
[[ -z $(find "$packages"/scatterscope* -regex '.*/lib\(cudart\|cufft\|cudnn\|nv\|Qt\|opencv\).*') ]]
has_no_foreign_search_path "$packages/scatterscope"

# Each bundled library, and each that lends a header, has its copyright file here, and any text that this points to.
licences=$(echo "$packages"/scatterscope-*/licenses)
grep -rhoP '^#include <\K(?!opencv|oneapi|cu|nanobind|scatterscope|sys/)[^>]*[./][^>]*' \
  --exclude-dir={macos,windows} "$checkout"/{engine,app/python} >borrowed
find "$packages/scatterscope.libs" -type f -printf '%f\n' | sed -E 's/-[0-9a-f]{8}\././' >>borrowed
dpkg-query -S '/usr/include/*' '*/lib/*.so*' >installed
find "$licences" -type f -exec md5sum {} + >carried
for file in $(sort -u borrowed | xargs); do
  grep -F "/$file" installed | sed 's|[:,].*||; s|.*|/usr/share/doc/&/copyright|' | sort -u >wanted
  grep -q libc6-dev wanted || xargs md5sum <wanted | cut -c-32 | grep -qFf - carried ||
    { echo "The wheel lacks the licence of $file" >&2 && false; }
done
grep -rhoP 'common-licenses/[\w.-]*\w' "$licences" | sort -u | (cd "$licences" && xargs ls >/dev/null)
grep -q 'TERMS AND CONDITIONS FOR USE' "$licences/common-licenses/Apache-2.0"
grep -q 'Redistribution and use' "$licences/nanobind"
grep -q 'OTHER DEALINGS IN THE' "$licences/robin-map"

# Only what every Linux has may come from the system. The CUDA module also needs NVIDIA's libraries.
system='lib(c|m|dl|rt|pthread|resolv|z|gcc_s|stdc\+\+)\.so|ld-linux|libcudart|libcufft'
find "$packages/scatterscope" -name '*.so' -exec ldd {} + | grep '=>' >loaded
[[ $(grep -vF scatterscope.libs loaded | grep -cvE "^\s*($system)" || true) == 0 ]]
'from wheel/bin/python' -c 'import scatterscope, sys
assert scatterscope.read(sys.argv[1]).shape == (1, 3, 300, 451)' "$checkout/resources/samples/chelsea.png"

write_implicit_dicom a.dcm
DCMDICTPATH=/nowhere 'from wheel/bin/python' -c 'import scatterscope
assert scatterscope.read("a.dcm").tolist() == [[[[0, 1]]]]'

# The CUDA module takes its runtime from where PyTorch's wheels put it.
module=$packages/scatterscope/_modules/libscatterscope_cuda.so
if [[ -f $module ]]; then
  install -D -t "$packages/nvidia/cu13/lib" "$(awk '/libcudart/ { print $3; exit }' loaded)"
  'from wheel/bin/python' -c 'import numpy, pathlib, scatterscope
try:
    scatterscope.Pipeline("scatter", backend="cuda")(numpy.ones((1, 1, 8, 8), "f"))
except scatterscope.Refusal as refusal:
    print(refusal, pathlib.Path("/proc/self/maps").read_text())' >said
  grep -qE 'unavailable: .*(NVIDIA|stub)' said
  [[ $(grep -o '[^ ]*/libcudart' said | sort -u) == */nvidia/cu13/lib/libcudart ]]
fi

snapshot_into "$scratch/scatterscope"
# The wheel has shown that pip builds the CUDA module, which would take minutes in a new folder.
install_and_run 'from git' "git+file://$scratch/scatterscope" --config-settings cmake.define.SCATTERSCOPE_CUDA=OFF

# Hiding the system's headers stands in for a machine that lacks them.
"$pip" wheel --no-deps ./scatterscope --config-settings cmake.define.CMAKE_IGNORE_PATH=/usr/include >refused 2>&1 && false
grep -q 'sudo apt install .*libfftw3-dev libhwy-dev' refused
