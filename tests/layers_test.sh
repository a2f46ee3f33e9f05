#!/usr/bin/env bash
# A folder may include only itself and those before it. The linker would not notice a header that broke this.
set -euo pipefail
cd "$(dirname "$0")/.."
layers=(
  engine/{system,core,steps,backends,rivals,pipeline,io,profile,render,analysis,features,study,models,synthesis,api}
  ui/{document,controls,viewer,plots,explorer,synthesis,study,profiler,window}
  app/{cli,gui,python}
)
diff <(printf '%s\n' "${layers[@]}" | sort) <(find app engine ui -mindepth 1 -maxdepth 1 -type d | sort)
allowed=
for layer in "${layers[@]}"; do
  allowed+=${allowed:+|}$layer
  if grep -rnE '#include "(app|engine|tests|ui)/' "$layer" | grep -vE "#include \"($allowed)/"; then
    exit 1
  fi
done

# Only engine/system knows the operating system. Any other header that ends in .h must be a library's.
libraries='fmt/|hwy/|nanobind/|dcmtk/|scatterscope/|webp/|ogg/|libexif/|oneapi/|cuda_|cufft|cudnn|fftw3|fitsio|gif_lib|jpeglib|jerror'
libraries+='|lbfgs|nifti1_io|openjpeg|png|qcustomplot|sndfile|soxr|tiffio|zlib'
search=(grep -rnE --include='*.cpp' --include='*.h' --include='*.cu*' --exclude-dir=system)
if "${search[@]}" '#include <.*\.h>' app engine ui | grep -vE "#include <($libraries)" ||
  "${search[@]}" '\b(_WIN32|__linux__|__APPLE__|Q_OS_[A-Z]+)\b|"/(proc|sys|dev)/|<csignal>' app engine ui; then
  exit 1
fi
