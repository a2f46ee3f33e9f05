# shellcheck shell=bash
# Sourced by each test here. It stops at the first failure, and works in a folder outside the checkout.
set -Eeuo pipefail
trap 'echo "FAILED at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
checkout=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CUDA_VISIBLE_DEVICES=-1

# The first fenced block that holds some text, by default in the library's page, so that the manual is tested.
manual_block() {
  awk -v wanted="$1" '
    /^```/ { if (inside && index(block, wanted)) { printf "%s", block; exit } inside = !inside; block = ""; next }
    inside { block = block $0 "\n" }' "$checkout/${2:-docs/library.md}"
}

# The checkout's files as they stand, committed or not, as a repository of their own.
snapshot_into() {
  mkdir -p "$1"
  tar -C "$checkout" --exclude=./.git --exclude=./build -c . | tar -C "$1" --no-same-owner -x
  git -C "$1" init --quiet --initial-branch=main
  git -C "$1" add --all
  git -C "$1" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m Snapshot
}

# Fails if a binary under a folder would look for libraries anywhere but relative to itself. An empty entry is the
# current folder.
has_no_foreign_search_path() {
  local entries
  entries=$(find "$1" -type f -exec readelf --dynamic {} + 2>/dev/null | sed -nE 's/.*\((RUNPATH|RPATH)\).*\[(.*)\]$/\2/p' |
    tr : '\n' | grep -nvE '^[$]ORIGIN') || true
  [[ -z $entries ]] || { echo "Foreign search paths under $1: $entries" >&2 && false; }
}

# usage: unpack_archive ARCHIVE MOST_BYTES
# Unpacks it into $home, after checking its size. It must not hold the libraries of NVIDIA, Qt or OpenCV.
unpack_archive() {
  (($(stat -c %s "$1") < $2))
  home="$scratch/moved elsewhere"
  mkdir "$home"
  tar -C "$home" --strip-components=1 -xf "$1"
  [[ -z $(find "$home" -name 'libcu*' ! -name 'libcurl*' -o -name 'libnv*' -o -name 'libQt*' -o -name 'libopencv*') ]]
  has_no_foreign_search_path "$home"
}

# A DICOM file of two pixels, 0 and 1. Its types are implicit, so reading it needs DCMTK's dictionary.
write_implicit_dicom() {
  python3 -c 'import struct, sys
def element(group, tag, value): return struct.pack("<HHI", group, tag, len(value)) + value
sizes = {0x10: 1, 0x11: 2, 0x100: 8, 0x101: 8, 0x102: 7}
sys.stdout.buffer.write(bytes(128) + b"DICM\2\0\x10\0UI\x12\x001.2.840.10008.1.2\0" +
    element(0x28, 4, b"MONOCHROME2 ") + b"".join(element(0x28, tag, bytes([n, 0])) for tag, n in sizes.items()) +
    element(0x7FE0, 0x10, b"\0\xFF"))' >"$1"
}

# Writes a.wav, of 4096 samples, and a.nii, of 16×16×16 voxels.
write_signal_and_volume() {
  python3 -c 'import random, struct, wave
random.seed(0)
with wave.open("a.wav", "w") as sound:
    sound.setparams((1, 2, 8000, 0, "NONE", ""))
    sound.writeframes(random.randbytes(8192))
header = struct.pack("<i36x8h14x2h2x9f232x4s4x", 348, 3, 16, 16, 16, 1, 1, 1, 1, 2, 8, *[1] * 8, 352, b"n+1")
open("a.nii", "wb").write(header + random.randbytes(4096))'
}

# usage: scatters_signal_and_volume COMMAND_LINE...
scatters_signal_and_volume() {
  write_signal_and_volume
  "$@" run a.wav -s scatter1d:J=4,Q=1 -o signal.npy | grep -F '(1x1x13x256)'
  "$@" run a.nii -s scatter3d:J=1,L=1 -o volume.npy | grep -F '(1x1x21x1x1x1)'
}

# usage: builds_the_manuals_program PREFIX [CMAKE_TEXT]
builds_the_manuals_program() {
  manual_block 'int main' >main.cpp
  { manual_block find_package && echo "${2:-}"; } >CMakeLists.txt
  cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$1" >/dev/null
  cmake --build build >/dev/null
  [[ $(build/example) == "$(manual_block '81 maps')" ]]
}
