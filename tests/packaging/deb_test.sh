#!/usr/bin/env bash
# usage: deb_test.sh PACKAGE.deb
# Checks the package, then runs it where it is unpacked, so that the system is left as it is.
package=$(readlink -f "$1")
# shellcheck source=tests/packaging/scratch.sh
source "$(dirname "$0")/scratch.sh"

lintian --fail-on error,warning --allow-root "$package"
apt-get install --simulate --quiet "$package" >/dev/null
dpkg-deb --extract "$package" root
share=$scratch/root/usr/share
export PATH=$scratch/root/usr/bin:$PATH
desktop-file-validate "$share/applications/scatterscope.desktop"
appstreamcli validate-tree --no-net --pedantic root
has_no_foreign_search_path root
builds_the_manuals_program "$scratch/root/usr"

for program in scatterscope scatterscope-cli; do
  LC_ALL=C.UTF-8 man --warnings --local-file "$share/man/man1/$program.1.gz" >"$program.txt" 2>warnings
  [[ ! -s warnings ]]
  grep -q -- --step "$program.txt"
done
grep -q oversampling scatterscope-cli.txt

# Bash has split the line at colons and equals signs by the time that it asks.
completed=$(bash -c '
  source /usr/share/bash-completion/bash_completion
  source "$0"
  COMP_LINE="scatterscope-cli run -s resize:mode=cu" COMP_POINT=${#COMP_LINE}
  COMP_WORDS=(scatterscope-cli run -s resize : mode = cu) COMP_CWORD=7
  _scatterscope 2>/dev/null
  echo "${COMPREPLY[@]}"' "$share/bash-completion/completions/scatterscope-cli")
[[ $completed == cubic ]]

[[ -s $share/doc/scatterscope/window.md ]] # The window's Help reads it there.

photograph=$share/scatterscope/samples/chelsea.png
scatterscope-cli run "$photograph" -s scatter:J=3 -o cat.npy | grep -F '(1x3x217x37x56)'
scatters_signal_and_volume scatterscope-cli
scatterscope-cli export "$photograph" -s scatter:J=1,L=2 -o maps
[[ -s maps/mosaic.png ]]

# On closing, the window records the image that it has read.
export XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data XDG_RUNTIME_DIR=$scratch
timeout 120 xvfb-run --auto-servernum "$checkout/tests/packaging/open_and_quit.sh" scatterscope
grep -qF "$photograph" config/scatterscope/window.json
