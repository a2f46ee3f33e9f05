#!/usr/bin/env bash
# usage: bare_debian_test.sh PACKAGE.deb
# As root, makes two minimal Debian 12 systems, where a missing dependency or install step must show. One takes
# the package, and the other a fresh clone and the README's two commands. The X server stays outside both.
package=$(readlink -f "$1")
# shellcheck source=tests/packaging/scratch.sh
source "$(dirname "$0")/scratch.sh"

# usage: inside SYSTEM SHELL_TEXT. The mounts end with the command.
cat >inside <<'END'
#!/bin/sh
exec unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
  exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin DISPLAY="${DISPLAY:-}" sh -ec "$1"' "$@"
END
chmod +x inside

shows_the_sample() {
  xvfb-run --auto-servernum --server-args='-ac -screen 0 1366x768x24' \
    "$checkout/tests/packaging/open_and_quit.sh" ./inside "$@"
}

debootstrap --variant=minbase bookworm with_package >/dev/null
cp -a with_package with_clone

cp "$package" with_package/scatterscope.deb
./inside with_package 'apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /scatterscope.deb >/dev/null
  ldd /usr/lib/scatterscope/modules/*.so | grep "not found" | grep -v libcu && exit 1
  scatterscope-cli export /usr/share/scatterscope/samples/chelsea.png -s scatter:L=2 -o /tmp/maps
  scatterscope-cli selftest'
shows_the_sample with_package scatterscope

git clone --quiet "$checkout" with_clone/scatterscope
shows_the_sample with_clone 'cd scatterscope; ./dev run'
./inside with_clone 'cd scatterscope; unset DISPLAY; ./dev test'
echo "bare Debian: passed"
