#!/usr/bin/env bash
# usage: make-archive.sh BUILD_FOLDER OUTPUT_FOLDER
# Packs the command line and its image decoders for servers without a package manager. NVIDIA's libraries are left
# out, because their licence and the GPL do not mix.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
root=$here/../..
modules=lib/scatterscope/modules
name=scatterscope-headless-$("$1/bin/scatterscope-cli" --version)-$(uname -m)
mkdir -p "$2"
scratch=$(mktemp -d "$2/.partial-XXXXXX")
trap 'rm -rf "$scratch"' EXIT
stage=$scratch/$name

bundle() {
  install -D "$1" "$stage/$2"
  "$root/packaging/copy-licence.sh" "$1" "$stage/licences"
}

# Installing removes the build folder's RUNPATH, whose empty last entry means the current folder.
for component in cli modules; do
  cmake --install "$1" --prefix "$stage" --component $component --strip >/dev/null
done
mv "$stage/bin" "$stage/libexec"
rm -f "$stage/$modules"/libscatterscope_{encoders,onednn}.so # OpenCV and oneDNN are vast.
cp /usr/share/*dcmtk*/dicom.dic "$stage/$modules"
[[ -f $stage/$modules/libscatterscope_cuda.so ]] ||
  echo "This build has no CUDA module, so the archive will run on the CPU only." >&2

while read -r library arrow path; do
  case $library in
    /*) bundle "$library" libexec/loader ;;
    libc.so*)
      # NVIDIA's libraries ask for the parts that older C libraries kept apart.
      for part in "$library" libdl.so.2 libpthread.so.0 librt.so.1; do
        bundle "${path%/*}/$part" "lib/fallback/$part"
      done
      ;;
    libicudata.so.*)
      # DCMTK links to ICU, whose tables would be a third of the archive. We convert no text, so they are left empty.
      bundle "$path" "lib/$library"
      echo "const char icudt${library##*.}_dat[256] = {0};" |
        "${CC:-cc}" -x c - -shared -nostdlib -s -Wl,-soname,"$library" -o "$stage/lib/$library"
      ;;
    libm.so* | libresolv.so* | libstdc++* | libgcc_s*) bundle "$path" "lib/fallback/$library" ;;
    *) [[ $arrow != '=>' ]] || bundle "$path" "lib/$library" ;;
  esac
done < <(find "$stage" -type f \( -name scatterscope-cli -o -name '*.so' ! -name 'libscatterscope_cud*' \) -exec ldd {} + |
  awk '/^\t/ { sub(/ \(0x.*/, ""); print }' | sort -u)
for header in /usr/include/{eigen3/Eigen/Core,nlohmann/json.hpp,gemmi/ccp4.hpp,CLI/CLI.hpp}; do
  "$root/packaging/copy-licence.sh" "$header" "$stage/licences"
done
install "$here"/{scatterscope-cli,measure.sh} "$stage"
install -m 644 "$here/cuda-libraries.sh" "$stage/libexec"
install -m 644 "$root"/{LICENSE,docs/gpu.md,docs/commands.md} "$stage"
install -D -m 644 -t "$stage/benchmarks" "$root"/tests/benchmarks/{cases.txt,cases.py,networks.py,covariance.py,peer_calls.py,beside_profile.py}

# libdeflate is quicker than gzip, and its result is 4% smaller.
tar -C "$scratch" --owner=0 --group=0 -cf - "$name" | libdeflate-gzip -10 >"$scratch/archive"
mv "$scratch/archive" "$2/$name.tar.gz"
echo "$2/$name.tar.gz"
