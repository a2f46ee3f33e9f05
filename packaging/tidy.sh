#!/usr/bin/env bash
# usage: tidy.sh CLANG_TIDY FILE.cpp
# clang-tidy is slow, so a file that passed is skipped until it, a header of ours or the checks change.
set -euo pipefail
stamp=build/tidy/$2.passed
inputs=$(g++ -std=c++20 -MM -MG -nostdinc -I. -Iengine/api/include "$2" | tr -s ' ' '\n' | grep -E '^(app|engine|ui|tests|packaging)/')
key=$({ "$1" --version && echo "$inputs" | xargs cat .clang-tidy; } | sha256sum)
if [[ ! -f $stamp || $(<"$stamp") != "$key" ]]; then
  if [[ $2 == app/python/* ]]; then build=build/python; else build=build/lint; fi
  "$1" -p $build --quiet "$2" 2>&1 | sed -e '/ warnings\? generated\.$/d' -e '/) Processing file /d'
  mkdir -p "$(dirname "$stamp")"
  echo "$key" >"$stamp"
fi
