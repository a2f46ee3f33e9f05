#!/usr/bin/env bash
# usage: open_and_quit.sh COMMAND...
# Runs a command that opens the window on this display, and quits by its key once its title names the sample.
set -euo pipefail
env -u QT_QPA_PLATFORM "$@" &
until window=$(xdotool search --onlyvisible --name '^chelsea\.png'); do
  kill -0 $!
  sleep 0.5
done
xdotool windowfocus --sync "$window"
while kill -0 $! 2>/dev/null; do
  xdotool key ctrl+q
  sleep 0.5
done
wait $!
