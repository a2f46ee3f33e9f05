#!/usr/bin/env bash
# usage: libraries.sh
# Builds every library for Windows into build/mingw/libraries, since no registry of ours has them for MinGW. The sources
# are Debian 13's, which apt checks and patches. A library is built again only when its line below changes.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
home=$(readlink -m "$here/../../build/mingw")
prefix=$home/libraries
target=x86_64-w64-mingw32
export CFLAGS='-O2 -w -std=gnu11 -fpermissive' CXXFLAGS='-O1 -w' # The time goes in our own code, and in the C codecs.
mkdir -p "$home"/{apt/lists/partial,built} "$prefix"/{bin,include,lib/pkgconfig,licences}

echo 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian trixie main' \
  >"$home/apt/sources.list"
apt=(apt-get -qq -o Dir::Etc::SourceList="$home/apt/sources.list" -o Dir::Etc::SourceParts=- -o APT::Sandbox::User="$(id -un)"
  -o Dir::State::Lists="$home/apt/lists" -o Dir::Cache="$home/apt")
"${apt[@]}" update

# usage: library PACKAGE COMMAND...  The command runs in that package's sources.
library() {
  local recipe log=$home/built/$1.log status
  recipe="$* $(declare -f "$2" || true)"
  [[ ! -f $home/built/$1 || $(<"$home/built/$1") != "$recipe" ]] || return 0
  echo "Building $1 for Windows"
  rm -rf "$home/sources" && mkdir "$home/sources"
  set +e
  (
    set -e
    cd "$home/sources"
    "${apt[@]}" --only-source source "$1"
    cd ./*/
    cp debian/copyright "$prefix/licences/$1.txt"
    "${@:2}"
  ) >"$log" 2>&1
  status=$?
  set -e
  ((status == 0)) || { tail -n 30 "$log" && echo "$1 did not build; see $log" && exit 1; } >&2
  rm -rf "$home/sources"
  echo "$recipe" >"$home/built/$1"
}

with_cmake() {
  cmake -S . -B ../built -G Ninja --toolchain "$here/toolchain.cmake" --install-prefix "$prefix" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE=-DNDEBUG -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=OFF "$@"
  cmake --build ../built --parallel "$(nproc)" --target install
}

# usage: by_hand NAME HEADERS ARGUMENT...  For a few C files whose own build cannot make a DLL.
# shellcheck disable=SC2068,SC2086 # The flags and the headers are words, and the arguments hold patterns.
by_hand() {
  $target-gcc $CFLAGS -shared -o "$prefix/bin/lib$1.dll" -Wl,--out-implib,"$prefix/lib/lib$1.dll.a" ${@:3}
  cp -r $2 "$prefix/include"
}

# usage: add_pkg_config NAME LIBRARY
add_pkg_config() {
  printf '%s\n' "Name: $1" Description: Version: "Libs: -L$prefix/lib -l$2" "Cflags: -I$prefix/include" >"$prefix/lib/pkgconfig/$1.pc"
}

# The compiler's package has only the half of this library that links.
winpthreads() {
  cd mingw-w64-libraries/winpthreads
  ./configure --host=$target --disable-static
  make -j "$(nproc)"
  cp .libs/libwinpthread-1.dll "$prefix/bin"
}

highway() {
  with_cmake -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF -DBUILD_SHARED_LIBS=OFF
  cp -r hwy/contrib "$prefix/include/hwy" # We need only its headers, and its sorting is slow to compile.
}

fftw() {
  local precision
  for precision in OFF ON; do
    CFLAGS="$CFLAGS -DWITH_OUR_MALLOC" with_cmake -DENABLE_FLOAT=$precision -DENABLE_{SSE2,THREADS}=ON -DWITH_COMBINED_THREADS=ON \
      -DBUILD_TESTS=OFF -DDISABLE_FORTRAN=ON
  done
}

exif() {
  echo '#define GETTEXT_PACKAGE "libexif"' >config.h
  echo '#include <stdint.h>' >libexif/_stdint.h
  by_hand exif libexif -I. libexif/*.c libexif/{canon,fuji,olympus,pentax}/*.c
  add_pkg_config libexif exif
}

cfitsio() {
  truncate --size 0 f77_wrap?.c # Debian takes Fortran's header from another package.
  # We read files on several threads. Without its locks, two of them can get the same slot in its table of files.
  CFLAGS+=' -D_REENTRANT -pthread' with_cmake -DUSE_{CURL,BZIP2}=OFF -D{TESTS,UTILS}=OFF
}

lame() {
  ./configure --host=$target --prefix="$prefix" --disable-{shared,frontend,decoder}
  make -C libmp3lame -j "$(nproc)" install
  make -C include install
}

boost() {
  with_cmake -DBOOST_INCLUDE_LIBRARIES=iostreams -DBOOST_INSTALL_LAYOUT=system -DBUILD_SHARED_LIBS=OFF
  cp -r libs/*/include/boost libs/numeric/*/include/boost "$prefix/include"
}

qt() {
  with_cmake -DQT_UNITY_BUILD=ON -DBUILD_WITH_PCH=OFF -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON -DQT_BUILD_{EXAMPLES,TESTS}=OFF \
    -DQT_GENERATE_SBOM=OFF "$@"
}

library mingw-w64 winpthreads
library zlib by_hand z 'zlib.h zconf.h' './*.c'
library bzip2 by_hand bz2 bzlib.h blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c
library fmtlib with_cmake -DFMT_{DOC,TEST}=OFF -DBUILD_SHARED_LIBS=OFF
library highway highway
library fftw3 fftw
library liblbfgs by_hand lbfgs include/lbfgs.h -Iinclude lib/lbfgs.c
library nlohmann-json3 with_cmake -DJSON_BuildTests=OFF
library cli11 with_cmake -DCLI11_BUILD_{DOCS,EXAMPLES,TESTS}=OFF
library eigen3 with_cmake -DEIGEN_BUILD_DOC=OFF
library boost1.83 boost
library googletest with_cmake -DBUILD_SHARED_LIBS=OFF

library libpng1.6 with_cmake -DPNG_{STATIC,TESTS,TOOLS}=OFF
library libjpeg-turbo with_cmake -DENABLE_STATIC=OFF -DWITH_{SIMD,TURBOJPEG}=OFF
library libwebp with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
library tiff with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF
library giflib by_hand gif gif_lib.h '?gif_lib.c' gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c quantize.c
library libexif exif
library openjpeg2 with_cmake -DBUILD_{CODEC,STATIC_LIBS}=OFF
library cfitsio cfitsio
library pugixml with_cmake -DBUILD_SHARED_LIBS=OFF
library nifticlib with_cmake -DCMAKE_C_STANDARD_INCLUDE_DIRECTORIES="$prefix/include" -DNIFTI_BUILD_APPLICATIONS=OFF -DUSE_{NIFTI2,NIFTICDF,CIFTI,FSL}_CODE=OFF -DNIFTI_INSTALL_NO_DOCS=ON
library gemmi cp -r include/gemmi "$prefix/include"
library dcmtk with_cmake '-DDCMTK_MODULES=oficonv;ofstd;oflog;dcmdata;dcmimgle;dcmimage;dcmjpeg;dcmjpls' -DBUILD_APPS=OFF \
  -DDCMTK_WITH_{TIFF,PNG,XML,OPENSSL,SNDFILE,ICONV,OPENJPEG,DOXYGEN}=OFF -DDCMTK_DEFAULT_DICT=builtin -DDCMTK_USE_FIND_PACKAGE=ON \
  -DDCMTK_WINEPREFIX="$WINEPREFIX" -DWINE_CPP_RUNTIME="$home/tools/$target/lib"
library opencv with_cmake -DBUILD_LIST=core,imgproc,imgcodecs -DCPU_DISPATCH= -DOPENCV_{INCLUDE_INSTALL_PATH=include,LIB_INSTALL_PATH=lib} \
  -DOPENCV_{BIN_INSTALL_PATH=bin,LIB_ARCHIVE_INSTALL_PATH=lib,DLLVERSION=} -DCV_TRACE=OFF -DBUILD_{TESTS,PERF_TESTS,opencv_apps,JAVA}=OFF \
  -DBUILD_{ZLIB,PNG,TIFF,JPEG,WEBP,OPENJPEG}=OFF -DWITH_{ADE,DIRECTML,DIRECTX,DSHOW,EIGEN,FFMPEG,FLATBUFFERS,GSTREAMER,IPP,ITT,JASPER}=OFF \
  -DWITH_{LAPACK,MSMF,OBSENSOR,OPENCL,OPENEXR,OPENJPEG,PROTOBUF,QUIRC,VTK,WIN32UI}=OFF -DENABLE_PRECOMPILED_HEADERS=OFF

library libogg with_cmake -DINSTALL_DOCS=OFF -DBUILD_SHARED_LIBS=OFF
library libvorbis with_cmake -DBUILD_SHARED_LIBS=OFF
library flac with_cmake -DBUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS,SHARED_LIBS}=OFF -DINSTALL_MANPAGES=OFF -DWITH_{ASM,STACK_PROTECTOR}=OFF \
  -DENABLE_MULTITHREADING=OFF
library opus with_cmake -DOPUS_DISABLE_INTRINSICS=ON
library mpg123 with_cmake -S ports/cmake -DBUILD_{LIBOUT123,PROGRAMS}=OFF
library lame lame
library libsndfile with_cmake -DBUILD_{EXAMPLES,PROGRAMS}=OFF -DENABLE_CPACK=OFF -DCMAKE_C_FLAGS="$CFLAGS -DFLAC__NO_DLL"
library libsoxr with_cmake -DBUILD_{EXAMPLES,TESTS}=OFF -DWITH_{OPENMP,LSR_BINDINGS}=OFF
add_pkg_config soxr soxr

# Debian leaves out the headers for tablets.
library qt6-base qt -DFEATURE_{concurrent,dbus,network,opengl,sql,tabletevent,vulkan,xml}=OFF -DINPUT_opengl=no -DFEATURE_system_{zlib,png,jpeg}=ON
library qt6-svg qt
library qcustomplot cp qcustomplot.h qcustomplot.cpp "$prefix/include"
