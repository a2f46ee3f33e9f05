#!/usr/bin/env bash
# usage: bare_systems_test.sh [SYSTEM...]
# As root, tries the last commit in minimal systems from debootstrap, where a missing dependency or install step must
# show. The X server stays outside them. A system that fails is kept in build/bare, and the next run goes on in it.
# shellcheck source=tests/packaging/scratch.sh
source "$(dirname "$0")/scratch.sh"
systems=$checkout/build/bare

# usage: inside SYSTEM USER SHELL_TEXT. The mounts end with the command.
cat >inside <<'END'
#!/bin/sh
exec unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; mount --rbind /sys "$0/sys"
  exec chroot --userspec="$1" "$0" env -i HOME=/home PATH=/usr/local/bin:/usr/sbin:/usr/bin DISPLAY="${DISPLAY:-}" \
    SSL_CERT_FILE=/etc/host.crt PIP_CERT=/etc/host.crt DEBIAN_FRONTEND=noninteractive bash -ec "cd /home; $2"' "$@"
END
chmod +x inside

as_root() {
  ./inside "$system" root "$1"
}

shows_the_sample() {
  xvfb-run --auto-servernum --server-args='-ac -screen 0 1366x768x24' \
    "$checkout/tests/packaging/open_and_quit.sh" ./inside "$system" "$@"
}

# usage: bootstrap RELEASE
bootstrap() {
  if [[ ! -f $system/etc/host.crt ]]; then
    rm -rf "$system"
    debootstrap --variant=minbase "$1" "$system" >/dev/null
    cp /etc/ssl/certs/ca-certificates.crt "$system/etc/host.crt" # A site's proxy may sign with its own.
  fi
  echo force-unsafe-io >"$system/etc/dpkg/dpkg.cfg.d/quick"
  local clone=(git -c safe.directory='*' -C "$system/home/scatterscope")
  git init --quiet "$system/home/scatterscope"
  "${clone[@]}" fetch --quiet "$checkout" HEAD
  "${clone[@]}" update-index -q --refresh || true # Or a new owner would make every file new.
  "${clone[@]}" reset --quiet --hard FETCH_HEAD
}

# The .deb, with only what it depends on.
try_package() {
  "$checkout/dev" build everything
  bootstrap "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)"
  cp "$("$checkout/packaging/debian/make-deb.sh" "$checkout/build/release" "$scratch")" "$system/home/scatterscope.deb"
  (cd "$system/home" && write_signal_and_volume)
  as_root 'apt-get update -qq
    apt-get install -y -qq --no-install-recommends ./scatterscope.deb >/dev/null
    ldd /usr/lib/scatterscope/modules/*.so /usr/lib/libscatterscope.so | grep "not found" | grep -v libcu && exit 1
    scatterscope-cli export /usr/share/scatterscope/samples/chelsea.png -s scatter:L=2 -o /tmp/maps
    scatterscope-cli run a.wav -s scatter1d -o /tmp/signal.npy
    scatterscope-cli run a.nii -s scatter3d:J=1 -o /tmp/volume.npy
    scatterscope-cli selftest'
  shows_the_sample root scatterscope
}

try_debian() {
  bootstrap "$1"
  shows_the_sample root 'cd scatterscope; ./dev run'
  as_root 'cd scatterscope; unset DISPLAY; ./dev test'
}

# A user without root, on a system that has Python and no compiler. Debian's source package stands in for the
# archive of QCustomPlot's makers, so that the test needs no other site.
try_conda() {
  bootstrap trixie
  as_root 'sed -n "s/^deb /deb-src /p" /etc/apt/sources.list >/etc/apt/sources.list.d/source.list
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends python3-venv >/dev/null
    rm -f qcustomplot*
    apt-get source -qq --download-only -o APT::Sandbox::User=root qcustomplot
    mv qcustomplot_*.orig.tar.gz qcustomplot.tar.gz
    chown -R nobody /home'
  shows_the_sample nobody 'cd scatterscope; SCATTERSCOPE_QCUSTOMPLOT=/home/qcustomplot.tar.gz ./dev run'
  ./inside "$system" nobody 'cd scatterscope; unset DISPLAY; ./dev test'
  ./inside "$system" nobody "cd scatterscope; build/python-env/bin/python -m venv --clear ../own; source ../own/bin/activate
    $(manual_block CMAKE_PREFIX_PATH= docs/installing.md)
    python -c '$(manual_block scatterscope.numpy README.md)'"
}

# The kernel must hand Arm programs to qemu, since the tests start others.
try_arm64() {
  local formats=/proc/sys/fs/binfmt_misc
  mountpoint -q $formats || mount -t binfmt_misc binfmt_misc $formats
  [[ -f $formats/qemu-aarch64 ]] || cat /usr/lib/binfmt.d/qemu-aarch64.conf >$formats/register
  bootstrap trixie
  as_root 'cd scatterscope; tests/packaging/arm64_test.sh'
}

(($#)) || set -- package debian-12 debian-13 conda arm64
mkdir -p "$systems"
for name; do
  system=$systems/$name
  case $name in
    debian-12) try_debian bookworm ;;
    debian-13) try_debian trixie ;;
    package | conda | arm64) "try_$name" ;;
    *) echo "There is no system '$name'. See ./dev help." >&2 && exit 2 ;;
  esac
  rm -rf --one-file-system "$system"
  echo "bare $name: passed"
done
