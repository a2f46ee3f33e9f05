# shellcheck shell=bash
# Sourced by each test here. It stops at the first failure, and works in a folder outside the checkout.
set -euo pipefail
trap 'echo "FAILED at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
checkout=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CUDA_VISIBLE_DEVICES=-1

# The first fenced block that holds some text, by default in the library's page, so that the manual is tested.
manual_block() {
  awk -v wanted="$1" '
    /^```/ { if (inside && index(block, wanted)) { printf "%s", block; exit } inside = !inside; block = ""; next }
    inside { block = block $0 "\n" }' "$checkout/${2:-docs/library.md}"
}

# The checkout's files as they stand, committed or not, as a repository of their own.
snapshot_into() {
  mkdir -p "$1"
  tar -C "$checkout" --exclude=./.git --exclude=./build -c . | tar -C "$1" --no-same-owner -x
  git -C "$1" init --quiet --initial-branch=main
  git -C "$1" add --all
  git -C "$1" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m Snapshot
}
