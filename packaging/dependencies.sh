# shellcheck shell=bash disable=SC2034
# Sourced by ./dev, in the project's root. It installs what is missing: with apt where apt has all that the build
# needs and may be used, and otherwise from conda-forge into build/conda.

clang_version=19
tidy_version=22 # It skips system headers, which makes it several times faster than earlier ones.

tool_packages=(cmake ninja-build ccache pkgconf)
header_packages=(nlohmann-json3-dev libcli11-dev libeigen3-dev) # The same on every architecture.
engine_packages=(
  libfftw3-dev libhwy-dev libfmt-dev liblbfgs-dev
  libopencv-imgcodecs-dev libopencv-imgproc-dev libtiff-dev libpng-dev libjpeg-dev libwebp-dev
  libgif-dev libcfitsio-dev libdcmtk-dev libopenjp2-7-dev libexif-dev zlib1g-dev libboost-iostreams-dev libdnnl-dev
  libpugixml-dev libsndfile1-dev libsoxr-dev libogg-dev libnifti2-dev gemmi-dev libgtest-dev libgmock-dev
)
window_packages=(
  qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libqcustomplot-dev libqcustomplot2.1-qt6 fonts-dejavu-core
)
build_packages=(g++ "${tool_packages[@]}" "${header_packages[@]}" "${engine_packages[@]}" "${window_packages[@]}")
test_packages=(parallel dataset-fashion-mnist)
python_packages=(python3-venv ca-certificates time) # A benchmark measures memory with GNU time.
packaging_packages=(dpkg-dev file libdeflate-tools python3-dev)
smoke_packages=(lintian desktop-file-utils appstream bash-completion man-db git xvfb xauth xdotool)
lint_packages=("clang-format-$clang_version" "clang-tidy-$tidy_version" shellcheck)

# Where no locale is set, Python sets one for its children, and ccache then takes pip's build for another.
export PYTHONCOERCECLOCALE=0 PIP_ROOT_USER_ACTION=ignore

fail() {
  echo "$*" >&2
  exit 1
}

missing_packages() {
  local package
  for package; do
    dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || echo "$package"
  done
}

may_use_apt() {
  ((EUID == 0)) || sudo -n true 2>/dev/null || { command -v sudo >/dev/null && id -nG | grep -qwE 'sudo|admin'; }
}

# Ubuntu and its kin name the Debian that they came from: 22.04 says bookworm/sid, and 24.04 trixie/sid.
apt_is_new_enough() {
  [[ -f /etc/debian_version ]] && ! grep -qE '^([89]|1[01])\.|^(stretch|buster|bullseye|bookworm)/sid' /etc/debian_version
}

default_source() {
  if [[ ! -d build/conda ]] && apt_is_new_enough &&
    { may_use_apt || [[ -z $(missing_packages "${build_packages[@]}") ]]; }; then
    echo apt
  else
    echo conda
  fi
}

apt_install() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  may_use_apt || fail "These packages are missing, and installing them needs root: ${missing[*]}
Have them installed, or set SCATTERSCOPE_PACKAGES=conda."
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}"
}

# usage: conda_install FOLDER PACKAGE...
conda_install() {
  local client
  # The user's own client knows the site's mirrors and certificates.
  if client=$(command -v micromamba || command -v mamba || command -v conda); then
    "$client" create --yes --quiet --prefix "$PWD/$1" --override-channels --channel conda-forge "${@:2}" >/dev/null
    return
  fi
  unless_current build/rattler make_rattler packaging/python/rattler.txt
  build/rattler/bin/python packaging/python/conda_install.py "$PWD/$1" "${@:2}"
}

make_rattler() {
  python3 -m venv build/rattler >/dev/null ||
    fail "Installing from conda-forge needs micromamba, mamba or conda, or else a python3 that has venv."
  build/rattler/bin/pip install --quiet --requirement "$1"
}

# Runs a function that makes a folder from a list of requirements, unless neither has changed since.
unless_current() {
  local folder=$1 make=$2 requirements=$3 recipe
  recipe=$(declare -f "$make" && cat "$requirements")
  if [[ ! -f $folder/recipe.txt || $(<"$folder/recipe.txt") != "$recipe" ]]; then
    echo "Installing $folder"
    rm -rf "$folder"
    "$make" "$requirements"
    echo "$recipe" >"$folder/recipe.txt"
  fi
}

make_conda_environment() {
  local packages
  mapfile -t packages < <(sed -nE '/^dependencies:/,$ s/^ *- ([^#]*[^# ]).*/\1/p' "$1")
  conda_install build/conda "${packages[@]}"
  rm -rf build/{release,sanitize,python} # CMake has recorded another compiler and other libraries there.
}

# What building and testing need. With apt, that is the build's packages and those given.
install_for_build() {
  if [[ $package_source == apt ]]; then
    apt_install "${build_packages[@]}" "$@"
    return
  fi
  unless_current build/conda make_conda_environment packaging/environment.yml
  export PATH=$PWD/build/conda/bin:$PATH CMAKE_PREFIX_PATH=$PWD/build/conda CXX=c++
  # Qt calls into the environment's libstdc++, which is newer than the compiler's own copy that the linker sees.
  export LDFLAGS=-Wl,--allow-shlib-undefined
}

# The packages, the linters and the fuzzer are made with Debian's own tools.
install_debian_tools() {
  [[ $package_source == apt ]] || fail "This command needs apt, on Debian 12 or later. The others work here: see ./dev help."
  apt_install "${build_packages[@]}" "$@"
}

package_source=${SCATTERSCOPE_PACKAGES:-$(default_source)}
[[ $package_source == apt || $package_source == conda ]] ||
  fail "SCATTERSCOPE_PACKAGES must be apt or conda, not '$package_source'."
