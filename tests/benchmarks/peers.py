"""Times Scatterscope and its peers in turns, and prints the ratios of their best calls as a table."""

import argparse
import ctypes
import math
import os
import resource
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from statistics import geometric_mean
from typing import Any

import cv2
import torch
from cases import Case, spell, suite, variants
from peer_calls import Call, peer_calls, torch_call

from scatterscope import Profile

SUITES = ("scatter", "signals", "volumes", "covariance", "pool", "resize", "net")
COLUMNS: dict[str, dict[str, Any]] = {
    "one-thread": {"threads": 1},
    "gradient": {"backward": True},
    "float64": {"dtype": "float64"},
}
MOST_WARM_UPS = 8
FEW_FAULTS = 100
MOST_VALUES_OF_A_VARIANT = 10**8  # The largest case, with its gradient, would need 15 GB.

# Our benchmark keeps its workspace, so the peers keep freed memory too, and reuse it without page faults.
MALLOC_SETTINGS = ("mmap_max=0", "trim_threshold=68719476736", "tcache_count=0", "mxfast=0")
TUNABLES = ":".join(f"glibc.malloc.{setting}" for setting in MALLOC_SETTINGS)


def page_faults() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt


def warm_up(call: Call) -> None:
    for _ in range(MOST_WARM_UPS):
        before = page_faults()
        call()
        if page_faults() - before < FEW_FAULTS:
            return
    print("warning: this peer's time includes page faults", file=sys.stderr)


@dataclass(frozen=True)
class Timing:
    peer: str
    our_ms: float
    ratio: float


def timing(profile: Profile, case: Case, calls: dict[str, Call]) -> Timing:
    """Against the fastest of the calls."""
    torch.set_num_threads(case.threads)
    cv2.setNumThreads(case.threads)
    for call in calls.values():
        warm_up(call)
    runs = profile.time(case.shape, case.step_text(), calls=calls, **case.options())
    if runs["cpu"].skipped:
        sys.exit(runs["cpu"].skipped)
    peer_ms, peer = min((min(runs[name].samples_ms), name) for name in calls)
    calls.clear()
    ctypes.CDLL("libc.so.6").malloc_trim(0)  # The largest cases do not fit twice.
    our_ms = min(runs["cpu"].samples_ms)
    return Timing(peer, our_ms, peer_ms / our_ms)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:#.2g}"


def print_cases(profile: Profile, cases: list[Case], columns: list[str]) -> None:
    threads = cases[0].threads
    names = ["one thread" if threads == 1 else f"{threads} threads", *columns]
    print_row("input", "step", *(name.replace("-", " ") for name in names))
    print_row("---", "---", *["---:"] * len(names))
    ratios = defaultdict(list)
    for base in cases:
        cells = []
        for name in names:
            case = replace(base, **COLUMNS.get(name, {}))
            calls = dict(peer_calls(case))
            has_choice = len(calls) > 1
            found = timing(profile, case, calls)
            ratios[name].append(found.ratio)
            peer = f", against {found.peer}" if has_choice else ""
            cells.append(f"{rounded(found.ratio)}× ({rounded(found.our_ms)} ms{peer})")
        step = base.step_text().replace(",", ", ")  # So that a long one wraps.
        print_row(spell(base.shape).replace("x", "×"), f"`{step}`", *cells)
    if len(cases) > 1:
        print_row("geometric mean", "", *(f"{rounded(geometric_mean(each))}×" for each in ratios.values()))


def print_variants(profile: Profile, cases: list[Case]) -> None:
    ratios = defaultdict(list)
    for base in (case for case in cases if math.prod(case.shape) < MOST_VALUES_OF_A_VARIANT):
        for name, case in variants(base):
            ratios[name].append(timing(profile, case, {"PyTorch": torch_call(case)}).ratio)
    print_row("variant", "lowest ratio", "geometric mean")
    print_row("---", "---:", "---:")
    for name, each in ratios.items():
        print_row(name, f"{rounded(min(each))}×", f"{rounded(geometric_mean(each))}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--also", nargs="+", default=[], choices=COLUMNS, help="further columns")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("-o", "--output", help="save the runs as a profile")
    parser.add_argument("--only", default="", help="keep the cases whose shape or step holds this text")
    parser.add_argument("--variants", action="store_true", help="layouts, indices, averages and gradients")
    options = parser.parse_args()
    if options.variants and options.suite not in ("pool", "resize"):
        parser.error("only pool and resize have variants")
    if os.environ.pop("GLIBC_TUNABLES", None) != TUNABLES:
        os.execve(sys.executable, sys.orig_argv, os.environ | {"GLIBC_TUNABLES": TUNABLES})

    profile = Profile()
    cases = [
        replace(case, threads=options.threads)
        for case in suite(options.suite)
        if options.only in f"{spell(case.shape)} {case.step_text()}"
    ]
    if not cases:
        parser.error(f"no case holds '{options.only}'")
    if options.variants:
        print_variants(profile, cases)
    else:
        print_cases(profile, cases, options.also)
    if options.output:
        profile.save(options.output)


if __name__ == "__main__":
    main()
