#!/usr/bin/env bash
# usage: make-wheel.sh OUTPUT_FOLDER
# Makes a wheel for PYTHON, python3 by default, with the libraries that it needs. NVIDIA's are left out, because
# their licence and the GPL do not mix, and so are the rival networks, whose libraries are vast.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/../..
tools=$root/build/tools/bin
PATH=$root/build/tools/conda/bin:$PATH
mkdir -p "$1"
scratch=$(mktemp -d "$1/.partial-XXXXXX")
trap 'rm -rf "$scratch"' EXIT

"$tools/pip" --python "$(command -v "${PYTHON:-python3}")" wheel --quiet --no-deps --wheel-dir "$scratch" "$root"
"$tools/wheel" unpack --dest "$scratch/stage" "$scratch"/*.whl >/dev/null
stage=$(echo "$scratch"/stage/*)
rm -f "$scratch"/*.whl "$stage"/scatterscope/_modules/libscatterscope_{onednn,cudnn}.so
cp /usr/share/*dcmtk*/dicom.dic "$stage/scatterscope/_modules"
header_only=(/usr/include/{eigen3/Eigen/Core,nlohmann/json.hpp,gemmi/ccp4.hpp}) # Boost has one licence file for all its libraries.
{
  printf '%s\n' "${header_only[@]}"
  find "$stage" -name '*.so' -exec ldd {} + |
    awk '$2 == "=>" && $1 !~ /^lib(cudart|cufft|(c|m|dl|rt|pthread|resolv)\.|gcc_s|stdc)/ { print $1 }'
} | sort -u | xargs -I {} "$root/packaging/copy-licence.sh" {} "$(echo "$stage"/*.dist-info)/licenses"
"$tools/wheel" pack --dest-dir "$scratch" "$stage" >/dev/null
"$tools/auditwheel" repair --exclude 'libcudart.so*' --exclude 'libcufft.so*' --wheel-dir "$scratch/repaired" \
  "$scratch"/*.whl 2>"$scratch/log" || { cat "$scratch/log" >&2 && exit 1; }

wheel=$(basename "$scratch"/repaired/*.whl)
mv "$scratch/repaired/$wheel" "$1"
echo "$1/$wheel"
