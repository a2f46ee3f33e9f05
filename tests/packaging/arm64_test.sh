#!/usr/bin/env bash
# Run by bare_systems_test.sh, inside a minimal Debian that it may change. It builds the engine, the command line and
# the Python package for 64-bit Arm with a cross compiler, and runs their tests under qemu.
set -euo pipefail
source packaging/dependencies.sh

dpkg --add-architecture arm64
libraries=("${engine_packages[@]}" python3-dev)
apt_install g++-aarch64-linux-gnu binutils ca-certificates python3-pip "${tool_packages[@]}" "${header_packages[@]}" \
  "${test_packages[@]}" "${libraries[@]/%/:arm64}"
export CXX=aarch64-linux-gnu-g++ PKG_CONFIG_LIBDIR=/usr/lib/aarch64-linux-gnu/pkgconfig:/usr/share/pkgconfig
export QEMU_CPU=cortex-a72 # Newer ones sign their pointers, which is slow to emulate.

cmake --preset release -DSCATTERSCOPE_WINDOW=OFF >/dev/null
cmake --build --preset release --parallel "$(nproc)" --target engine_tests backend_tests app_tests
build/release/bin/scatterscope-cli devices | grep -w neon
# ThreadSanitizer does not run under qemu. Four tests would count qemu's memory as ours, and two allow two seconds.
ctest --preset release --parallel "$(nproc)" --timeout 1200 \
  --exclude-regex '^Races|LimitHoldsForTheProcess|OverTheMemoryLimit(GoThrough|IsStreamed)|ManyClassesKeepTo|Synthesize.AnInterrupt'

# This PyTorch is for the CPU alone on Arm. Later ones bring gigabytes of CUDA.
python3 -m venv --without-pip --system-site-packages build/python-env
python=build/python-env/bin/python
$python -m pip install --quiet --no-compile torch==2.6.0 --requirement packaging/python/test-environment.txt
$python -m pip install --quiet --no-build-isolation --no-deps . -C build-dir=build/python
export QEMU_CPU=neoverse-n1 # This PyTorch has instructions that the older processor lacks.
# These two need the window, and the manual's examples would take an hour. Two more would count qemu's thread as ours.
$python -m pytest --quiet --ignore tests/python/test_frameworks.py --ignore tests/python/test_window.py --ignore tests/python/test_manual.py \
  -k 'not forked_child_computes_on_threads and not omp_num_threads_is_kept_to'
