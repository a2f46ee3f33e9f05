#!/usr/bin/env bash
# usage: make-bundle.sh HEADLESS_ARCHIVE OUTPUT_FOLDER ENGINE...
# Adds to the headless archive all that prove-gpu.sh needs, but for NVIDIA's libraries, NumPy and PyTorch. Each ENGINE is
# the Python package's extension, as built for one version of Python.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
root=$here/../..
name=$(basename "$1" .tar.gz | sed s/headless/gpu-proof/)
scratch=$(mktemp -d "$2/.partial-XXXXXX")
trap 'rm -rf "$scratch"' EXIT
stage=$scratch/$name
package=$stage/python/scatterscope

mkdir "$stage"
tar -C "$stage" --strip-components=1 -xf "$1"
[[ -f $stage/lib/scatterscope/modules/libscatterscope_cuda.so ]] || { echo "$1 has no CUDA module" >&2 && exit 1; }
install "$here/prove-gpu.sh" "$stage"
install -m 644 "$root/tests/benchmarks/gpu_figures.py" "$stage/benchmarks"
install -D -m 644 -t "$stage/tests" "$root"/tests/python/{support.py,test_torch.py}

# The package shares the command line's libraries and modules.
install -D -m 644 -t "$package" "$root"/app/python/scatterscope/*.py
install --strip -t "$package" "${@:3}"
# shellcheck disable=SC2016
"$root/build/tools/conda/bin/patchelf" --force-rpath --set-rpath '$ORIGIN/../../lib' "$package"/_engine*.so
ln -s ../../lib/scatterscope/modules "$package/_modules"

pinned() {
  grep "^$1==" "$root/packaging/python/test-environment.txt"
}
pip=("$root/build/tools/bin/pip" install --quiet --no-compile --target "$stage/python")
"${pip[@]}" "$(pinned pytest)"
"${pip[@]}" --no-deps "$(pinned kymatio)"
rm -rf "${stage:?}/python/bin"
# Timing Kymatio takes nothing else from SciPy.
install -D -m 644 /dev/stdin "$stage/python/without-scipy/scipy/fft.py" <<<'from numpy.fft import fft, fft2, ifft, ifft2'
echo 'import math; factorial = lambda n: math.gamma(n + 1)' >"$stage/python/without-scipy/scipy/special.py"

tar -C "$scratch" --owner=0 --group=0 -czf "$scratch/archive" "$name"
mv "$scratch/archive" "$2/$name.tar.gz"
echo "$2/$name.tar.gz"
