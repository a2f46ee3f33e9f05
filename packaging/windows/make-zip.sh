#!/usr/bin/env bash
# usage: make-zip.sh BUILD_FOLDER OUTPUT_FOLDER
# Packs the window, the command line and all their libraries, to be unpacked anywhere.
set -euo pipefail
root=$(readlink -f "$(dirname "$0")/../..")
name=scatterscope-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$1/CMakeCache.txt")-windows-x86_64
mkdir -p "$2"
scratch=$(mktemp -d "$(readlink -f "$2")/.partial-XXXXXX")
trap 'rm -rf "$scratch"' EXIT
stage=$scratch/$name

for component in programs cli modules; do
  cmake --install "$1" --prefix "$stage" --component $component >/dev/null
done
cp -r "$1"/bin/{platforms,imageformats} "$stage/bin"
# The libraries that those import, and then the ones that these do.
while
  found=0
  for library in $(find "$stage" \( -name '*.exe' -o -name '*.dll' \) -exec x86_64-w64-mingw32-objdump -p {} + | sed -n 's/.*DLL Name: //p' | sort -u); do
    if [[ -f $1/bin/$library && ! -f $stage/bin/$library ]]; then
      cp "$1/bin/$library" "$stage/bin" && found=1
    fi
  done
  ((found))
do :; done
find "$stage" \( -name '*.exe' -o -name '*.dll' \) -exec x86_64-w64-mingw32-strip {} +

cp "$root/LICENSE" "$stage/LICENSE.txt"
cp -r "$root/build/mingw/libraries/licences" "$stage"
cp /usr/share/doc/g++/copyright "$stage/licences/gcc.txt"
cp /usr/share/common-licenses/{Apache-2.0,GPL-2,LGPL-2,LGPL-2.1,LGPL-3,MPL-2.0} "$stage/licences" # The others refer to these.

(cd "$scratch" && zip -qr archive.zip "$name")
mv "$scratch/archive.zip" "$2/$name.zip"
echo "$2/$name.zip"
