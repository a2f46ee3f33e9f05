#!/bin/sh
# usage: prove-gpu.sh [FOLDER]
#
# Checks and times the GPU back end, in under 8 minutes. FOLDER, ./gpu-proof by default, takes each result as it comes.
# It fails if anything fails, is skipped, falls back or runs out of time. DEVICE picks the GPU, and PYTHON the
# interpreter that has PyTorch.
set -u
home=$(dirname "$(readlink -f "$0")")
cli=$home/scatterscope-cli
python=${PYTHON:-python3}
results=${1:-gpu-proof}
started=$(date +%s)
running=

say() {
  echo "$*" | tee -a "$results/report.txt"
}

# usage: start NAME DEADLINE COMMAND...  The deadline is in seconds from the start of the whole run.
start() {
  name=$1
  seconds=$((started + $2 - $(date +%s)))
  shift 2
  timeout --kill-after=5 $((seconds > 0 ? seconds : 1)) "$@" >"$results/$name.txt" 2>&1 </dev/null &
  running="$running $name:$!"
}

# Each step's own words for what it left out, or did another way.
left_out='^not checked|^FAILED|will use cuFFT|[0-9] skipped|^skipped'

finish() {
  for job in $running; do
    name=${job%:*}
    wait "${job#*:}"
    status=$?
    if [ $status = 124 ] || [ $status = 137 ]; then
      say "FAILED $name: it ran out of time"
    elif [ $status != 0 ] || grep -qE "$left_out" "$results/$name.txt"; then
      say "FAILED $name: $({ grep -E "$left_out" "$results/$name.txt" || tail -n 1 "$results/$name.txt"; } | head -n 1 | sed 's/^FAILED //')"
    else
      say "passed $name, by second $(($(date +%s) - started))"
    fi
  done
  running=
}

stop() {
  for job in $running; do kill "${job#*:}" 2>/dev/null; done
  wait
  say "FAILED: it was stopped. What had been done is in $results."
  exit 1
}

if [ -n "$(ls -A -- "$results" 2>/dev/null)" ]; then
  echo "prove-gpu.sh: $results is not empty; name another folder" >&2
  exit 2
fi
mkdir -p -- "$results" || exit 2
results=$(readlink -f -- "$results")
trap stop INT TERM HUP

# Every step then finds that GPU as its first.
export CUDA_VISIBLE_DEVICES="${DEVICE:-${CUDA_VISIBLE_DEVICES:-0}}"
export PYTHONPATH="$home/python" PYTHONDONTWRITEBYTECODE=1 PYTHONUNBUFFERED=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
"$python" -c 'import scipy' 2>/dev/null || PYTHONPATH=$PYTHONPATH:$home/python/without-scipy
# shellcheck source=packaging/headless/cuda-libraries.sh
. "$home/libexec/cuda-libraries.sh"

devices=$("$cli" devices | sed -n '/^cuda/,$p')
say "$devices"
if ! echo "$devices" | grep -q '^cuda  *available'; then
  say "FAILED: there is no GPU to prove"
  exit 1
fi

# The rival networks are another's kernels, so they are checked only where cuDNN is.
set -- --only scatter --only covariance --only pool --only resize --only fft
if echo "$devices" | grep -q 'without net'; then
  start selftest 90 "$cli" selftest --backend cuda "$@"
else
  start selftest 90 "$cli" selftest --backend cuda
fi
finish

start pytorch 120 "$python" -c 'import scatterscope.torch'
finish
if grep -q '^passed pytorch' "$results/report.txt"; then
  rm "$results/pytorch.txt"
  start timings 330 "$python" "$home/benchmarks/gpu_figures.py" "$results"
  finish
  cat "$results/figures.md"
  start python-tests 460 "$python" -m pytest --rootdir "$home/tests" -p no:cacheprovider -o markers=gpu -m gpu "$home/tests"
else
  # shellcheck disable=SC2016
  start timings-without-peers 330 sh -ec 'grep -Ev "^#|net:" "$1" | while read -r _ shape step; do
    "$0" bench --shape "$shape" -s "$step" --backend cuda --rounds 5; done' "$cli" "$home/benchmarks/cases.txt"
  finish
fi

if sanitizer=$(command -v compute-sanitizer || command -v /usr/local/cuda/bin/compute-sanitizer); then
  for tool in memcheck initcheck synccheck racecheck; do
    # This one is too slow for every case. The checks at first use still run each kind of kernel.
    [ $tool != racecheck ] || set -- --only scatter:L=6
    start $tool 460 "$sanitizer" --tool $tool --error-exitcode 1 --target-processes all "$cli" selftest --backend cuda "$@"
  done
  finish
  (cd "$results" && tail -n +1 ./*check.txt >sanitizers.txt && rm ./*check.txt)
else
  finish
fi

[ -n "$sanitizer" ] || say "compute-sanitizer is not installed, so nothing was checked for races or memory faults."
if grep -q '^FAILED' "$results/report.txt"; then
  say "The GPU back end is not proved. Each step's output is in $results."
  exit 1
fi
say "The GPU back end is proved on this card${sanitizer:+, and clean under compute-sanitizer}. Its figures are in $results/figures.md."
