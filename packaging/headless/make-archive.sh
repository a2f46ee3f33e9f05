#!/usr/bin/env bash
# usage: make-archive.sh BUILD_FOLDER OUTPUT_FOLDER
# Packs the command line for servers without Qt, OpenCV, FFTW or a package manager. NVIDIA's libraries are left
# out, because their licence and the GPL do not mix.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
root=$here/../..
program=$1/bin/scatterscope-cli
modules=lib/scatterscope/modules
name=scatterscope-headless-$("$program" --version)-$(uname -m)
mkdir -p "$2"
scratch=$(mktemp -d "$2/.partial-XXXXXX")
trap 'rm -rf "$scratch"' EXIT
stage=$scratch/$name

bundle() {
  install -D "$1" "$stage/$2"
  "$root/packaging/copy-licence.sh" "$1" "$stage/licences"
}

install -D -s "$program" "$stage/libexec/scatterscope-cli"
if [[ -f $1/$modules/libscatterscope_cuda.so ]]; then
  install -D -s -t "$stage/$modules" "$1/$modules"/libscatterscope_cud*.so
else
  echo "This build has no CUDA module, so the archive will run on the CPU only." >&2
fi
while read -r library arrow path _; do
  case $library in
    /*) bundle "$library" libexec/loader ;;
    libc.so*)
      # NVIDIA's libraries ask for the parts that older C libraries kept apart.
      for part in "$library" libdl.so.2 libpthread.so.0 librt.so.1; do
        bundle "${path%/*}/$part" "lib/fallback/$part"
      done
      ;;
    libm.so* | libstdc++* | libgcc_s*) bundle "$path" "lib/fallback/$library" ;;
    *) [[ $arrow != '=>' ]] || bundle "$path" "lib/$library" ;;
  esac
done < <(ldd "$program")
install "$here"/{scatterscope-cli,measure.sh} "$stage"
install -m 644 "$root"/{LICENSE,docs/gpu.md,docs/commands.md} "$stage"
install -D -m 644 -t "$stage/benchmarks" "$root"/tests/benchmarks/{cases.txt,cases.py,networks.py,peer_calls.py,beside_profile.py}

tar -C "$scratch" --owner=0 --group=0 -czf "$scratch/archive" "$name"
mv "$scratch/archive" "$2/$name.tar.gz"
echo "$2/$name.tar.gz"
