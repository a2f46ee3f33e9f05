#!/usr/bin/env bash
# usage: make-deb.sh BUILD_FOLDER OUTPUT_FOLDER
# CPack works in a scratch folder, so that a failure leaves the last package whole.
set -euo pipefail
mkdir -p "$2"
scratch=$(mktemp -d "$(readlink -f "$2")/.partial-XXXXXX")
trap 'rm -rf "$scratch"' EXIT
umask 022
cpack --config "$1/CPackConfig.cmake" -B "$scratch" >/dev/null
for package in "$scratch"/*.deb; do
  # CPack calls ldconfig from two scripts, where Debian asks for a trigger.
  dpkg-deb --raw-extract "$package" "$scratch/tree"
  rm -f "$scratch"/tree/DEBIAN/{postinst,postrm}
  echo 'activate-noawait ldconfig' >"$scratch/tree/DEBIAN/triggers"
  # Its own list of libraries would warn of each module.
  echo "libscatterscope 1 scatterscope (>= $(dpkg-deb --field "$package" Version))" >"$scratch/tree/DEBIAN/shlibs"
  dpkg-deb --root-owner-group --build "$scratch/tree" "$package" >/dev/null
  mv "$package" "$2"
  echo "$2/${package##*/}"
done
