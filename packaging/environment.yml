# What ./dev installs into build/conda where apt cannot serve. QCustomPlot is not here: see docs/installing.md.
name: scatterscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx 13.*  # The newest that CUDA 12.4 accepts.
  - sysroot_linux-64 2.28.*
  - binutils
  - cmake
  - ninja
  - ccache
  - pkg-config
  - python 3.12.*
  - fftw 3.*
  - libhwy 1.*
  - fmt 12.*
  - nlohmann_json 3.*
  - cli11 2.*
  - eigen
  - liblbfgs
  - libopencv 4.* headless*
  - libtiff
  - libpng
  - libjpeg-turbo
  - libwebp-base
  - giflib
  - cfitsio
  - dcmtk
  - openjpeg
  - libexif
  - zlib
  - bzip2
  - onednn 3.* omp*
  - qt6-main 6.8.*  # A long-term release, and the one that Debian 13 has.
  - libgl-devel
  - gtest
  - gmock
  - parallel
  - time
