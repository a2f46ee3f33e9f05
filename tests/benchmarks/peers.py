"""Times Scatterscope and its peers in turns, and prints each side's best call as a Markdown table.

Needs, beyond the tests' environment: pip install opencv-python-headless
"""

import argparse
import ctypes
import os
import resource
import statistics
import sys
from collections import defaultdict

import cv2
import torch
from cases import Case, spell, suite, variants
from peer_calls import Call, peer_calls, torch_call

from scatterscope import Profile

MOST_WARM_UPS = 8
FEW_FAULTS = 100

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


def best_times(
    profile: Profile, case: Case, calls: dict[str, Call], threads: int
) -> tuple[str, float, float]:
    """The fastest peer, its time, and ours, in milliseconds."""
    for call in calls.values():
        warm_up(call)
    runs = profile.time(case.shape, case.step_text(), calls=calls, threads=threads, **case.options())
    if runs["cpu"].skipped:
        sys.exit(runs["cpu"].skipped)
    peer_ms, peer = min((min(runs[name].samples_ms), name) for name in calls)
    return peer, peer_ms, min(runs["cpu"].samples_ms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    of_scattering = [
        "scatter",
        "gradient",
        "float64",
        "signals",
        "signals-gradient",
        "volumes",
        "volumes-gradient",
    ]
    parser.add_argument("suite", choices=[*of_scattering, "pool", "resize", "net", "net-gradient"])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("-o", "--output", help="save the runs as a profile")
    parser.add_argument("--only", default="", help="keep the cases whose labels hold this text")
    parser.add_argument("--variants", action="store_true", help="layouts, indices, averages and gradients")
    options = parser.parse_args()
    if options.variants and options.suite not in ("pool", "resize"):
        parser.error("only pool and resize have variants")
    if os.environ.pop("GLIBC_TUNABLES", None) != TUNABLES:
        os.execve(sys.executable, sys.orig_argv, os.environ | {"GLIBC_TUNABLES": TUNABLES})
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(options.threads)

    print("| case | fastest peer | its ms | our ms | ratio |\n| --- | --- | ---: | ---: | ---: |")
    profile, ratios = Profile(), defaultdict(list)
    for base in suite(options.suite):
        for kind, case in variants(base) if options.variants else [(options.suite, base)]:
            label = f"{spell(case.shape)} {case.step_text()}" + (f" {kind}" if options.variants else "")
            if options.only not in label:
                continue
            calls = {"PyTorch": torch_call(case)} if options.variants else dict(peer_calls(case))
            peer, peer_ms, our_ms = best_times(profile, case, calls, options.threads)
            calls.clear()
            ctypes.CDLL("libc.so.6").malloc_trim(0)  # The largest cases do not fit twice.
            ratios[kind].append(peer_ms / our_ms)
            print(
                f"| `{label}` | {peer} | {peer_ms:.4g} | {our_ms:.3g} | {peer_ms / our_ms:.1f}× |", flush=True
            )
    print("\n| kind | lowest ratio | geometric mean |\n| --- | ---: | ---: |")
    for kind, values in ratios.items():
        print(f"| {kind} | {min(values):.1f}× | {statistics.geometric_mean(values):.1f}× |")
    if options.output:
        profile.save(options.output)


if __name__ == "__main__":
    main()
