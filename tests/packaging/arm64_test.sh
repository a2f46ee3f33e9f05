#!/usr/bin/env bash
# Run by bare_systems_test.sh, inside a minimal Debian that it may change. It builds the engine, the command line and
# the Python package for 64-bit Arm with a cross compiler, and runs their tests under qemu.
set -euo pipefail
source packaging/dependencies.sh

dpkg --add-architecture arm64
libraries=("${engine_packages[@]}" python3-dev python3-venv)
apt_install g++-aarch64-linux-gnu "${tool_packages[@]}" "${test_packages[@]}" "${libraries[@]/%/:arm64}"
export CXX=aarch64-linux-gnu-g++ PKG_CONFIG=aarch64-linux-gnu-pkgconf

cmake --preset release -DSCATTERSCOPE_WINDOW=OFF >/dev/null
cmake --build --preset release --parallel "$(nproc)"
