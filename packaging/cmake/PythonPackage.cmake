# What pip needs before the engine is configured.

find_package(Python COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)

# All that is missing is named at once, since each try makes pip start again.
set(missing)
if(NOT Python_Development.Module_FOUND)
  list(APPEND missing python3-dev)
endif()
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  list(APPEND missing pkgconf)
endif()
foreach(need
    libfftw3-dev:fftw3.h libhwy-dev:hwy/highway.h libfmt-dev:fmt/format.h nlohmann-json3-dev:nlohmann/json.hpp
    libtiff-dev:tiffio.h libpng-dev:png.h libjpeg-dev:jpeglib.h libwebp-dev:webp/demux.h libgif-dev:gif_lib.h
    libcfitsio-dev:fitsio.h libdcmtk-dev:dcmtk/dcmdata/dctk.h libexif-dev:libexif/exif-data.h
    libopenjp2-7-dev:openjpeg.h zlib1g-dev:zlib.h libeigen3-dev:Eigen/Core liblbfgs-dev:lbfgs.h
    libsndfile1-dev:sndfile.h libsoxr-dev:soxr.h libogg-dev:ogg/ogg.h
    libnifti2-dev:nifti1.h gemmi-dev:gemmi/ccp4.hpp
    libpugixml-dev:pugixml.hpp libboost-iostreams-dev:boost/iostreams/filter/gzip.hpp)
  string(REPLACE : ";" need ${need})
  list(POP_FRONT need package header)
  find_path(${package}_HEADERS ${header} PATH_SUFFIXES cfitsio eigen3 openjpeg-2.5 nifti ITK-5.4)
  if(NOT ${package}_HEADERS)
    list(APPEND missing ${package})
  endif()
endforeach()
if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "Scatterscope needs system packages that are missing. On Debian or Ubuntu:\n"
    "  sudo apt install ${missing}\n")
endif()
