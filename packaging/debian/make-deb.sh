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
  mv "$package" "$2"
  echo "$2/${package##*/}"
done
