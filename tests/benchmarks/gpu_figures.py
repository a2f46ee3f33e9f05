"""Times the GPU back end beside Kymatio and PyTorch, and writes figures.md and two profiles as it goes."""

import argparse
import json
import math
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from beside_profile import device_ms
from cases import Case, suite
from peer_calls import Call, torch_call

import scatterscope.torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
ROUNDS = 6
SCATTERING_TARGETS = {"128x3x256x256 scatter:J=2": 7.5, "64x3x224x224 scatter:J=3": 20}
MOST_ERROR = 1e-3  # Where a modulus is nearly zero, rounding can turn its gradient.
OUR_MODULE = "scatterscope.torch"
METHOD = f"""\
Each time is the best of {ROUNDS} warm calls, in ms. All but the last are by the GPU's events, and leave out
copies. "Kernels" adds up ours over the chunks of a host array. "Module" is `{OUR_MODULE}` on a CUDA
tensor, with its time in Python. The ratio is the peer's time over the lesser of those two. The error is
relative to the `cpu` back end.

| case | peer | its time | kernels | module | ratio | target | host to host | error | served by |
| --- | --- | ---: | ---: | ---: | ---: | --- | ---: | ---: | --- |"""


def title(case: Case) -> str:
    return f"{'x'.join(map(str, case.shape))} {case.step_text()}" + (
        ", with its gradient" if case.backward else ""
    )


def peer_of(case: Case) -> str:
    return "Kymatio" if case.step.startswith("scatter") else "PyTorch"


def target(case: Case) -> float:
    return 1 if case.step in ("pool", "resize") else SCATTERING_TARGETS.get(title(case), 0)


def all_cases() -> list[Case]:
    """Those with a target come first, in case the time runs out."""
    cases = [
        case for name in ("large", "pool", "resize", "scatter", "signals", "volumes") for case in suite(name)
    ]
    cases = [case for case in cases if case.step not in ("net", "fft")]
    gradients = [case for case in cases if case.step == "covariance" or title(case) in SCATTERING_TARGETS]
    return sorted(
        cases + [replace(case, backward=True) for case in gradients], key=lambda case: -target(case)
    )


def error_of(case: Case) -> float:
    """Of a second call, which replays graphs. The self-test's inputs are too small to travel in chunks."""
    images = max(min(case.shape[0], 2**23 // math.prod(case.shape[1:])), 1)
    generator = np.random.default_rng(0)
    x = generator.random((images, *case.shape[1:]), np.float32)
    cpu, gpu = (scatterscope.Pipeline(case.step_text(), backend=backend) for backend in ("cpu", "cuda"))
    expected = cpu(x)
    if case.backward:
        gradient = generator.random(expected.shape, np.float32)
        expected, (_, actual) = cpu.backward(x, gradient), (gpu.backward(x, gradient) for _ in range(2))
    else:
        _, actual = gpu(x), gpu(x)
    return float(np.linalg.norm(actual - expected) / np.linalg.norm(expected))


def time_runs(
    profile: scatterscope.Profile, case: Case, backends: list[str], calls: dict[str, Call], path: Path
) -> dict[str, Any]:
    """Adds the runs to the profile, saves that, and returns them as they were saved, by name."""
    on_gpu: dict[str, Any] = (
        {"clock": device_ms, "calls_device": torch.cuda.get_device_name()} if DEVICE == "cuda" else {}
    )
    runs = profile.time(
        case.shape,
        case.step_text(),
        calls=calls,
        backends=backends,
        backward=case.backward,
        rounds=ROUNDS,
        **on_gpu,
    )
    profile.save(path)
    for run in runs.values():
        if run.skipped:
            raise RuntimeError(f"{run.name}: {run.skipped}")
    return {run["backend"]: run for run in json.loads(path.read_text())["runs"][-len(runs) :]}


class Figures:
    def __init__(self, folder: Path) -> None:
        self.folder, self.profile, self.card = folder, scatterscope.Profile(), "an unknown card"
        self.rows, self.faults = list[str](), list[str]()

    def fail(self, fault: str) -> None:
        self.faults.append(fault)
        print("FAILED", fault)

    def save_example(self, case: Case) -> None:
        calls = {peer_of(case): torch_call(case, DEVICE)}
        time_runs(scatterscope.Profile(), case, ["cpu", "cuda"], calls, self.folder / "gpu-example.json")

    def add(self, case: Case) -> None:
        module = scatterscope.torch.Pipeline(case.step_text())
        calls = {peer_of(case): torch_call(case, DEVICE), OUR_MODULE: torch_call(case, DEVICE, module)}
        runs = time_runs(self.profile, case, ["cuda"], calls, self.folder / "profile.json")
        ours, error = runs["cuda"], error_of(case)
        self.card = ours["device"]
        peer_ms, module_ms, host_ms = (min(runs[name]["samples_ms"]) for name in (*calls, "cuda"))
        kernels_ms = min(ours["compute_samples_ms"])
        ratio, wanted = peer_ms / min(kernels_ms, module_ms), target(case)
        verdict = f"{wanted:g}, {'met' if ratio >= wanted else 'missed'}" if wanted else ""
        self.rows.append(
            f"| {title(case)} | {peer_of(case)} | {peer_ms:.4g} | {kernels_ms:.4g} | {module_ms:.4g} "
            f"| {ratio:.2f} | {verdict} | {host_ms:.4g} | {error:.1g} | {ours['method']} |"
        )
        print(self.rows[-1])
        if "on cuFFT, because" in ours["method"]:
            self.fail(f"{title(case)} fell back: {ours['method']}")
        if not error <= MOST_ERROR:
            self.fail(f"{title(case)} is wrong by {error:.1g}")

    def write_page(self, cases_left: int) -> None:
        lines = [
            f"# {self.card}\n",
            f"Measured on {time.strftime('%Y-%m-%d')}, beside PyTorch {torch.__version__} and Kymatio 0.3.0.",
            METHOD,
            *self.rows,
            "",
            *(f"- Failed: {fault}" for fault in self.faults),
            *([f"- Unfinished: {cases_left} more cases were to come."] if cases_left else []),
        ]
        partial = self.folder / "figures.partial"
        partial.write_text("\n".join(lines) + "\n")
        partial.replace(self.folder / "figures.md")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    figures = Figures(parser.parse_args().folder)
    if DEVICE == "cpu":
        figures.fail("PyTorch sees no GPU, so the peers ran on the processor")
    example = max(suite("scatter"), key=lambda case: math.prod(case.shape))
    jobs = [(figures.save_example, example), *((figures.add, case) for case in all_cases())]
    for done, (job, case) in enumerate(jobs, start=1):
        try:
            job(case)
        except Exception as error:  # A chance to try a card is rare, so one case must not cost the rest.
            figures.fail(f"{title(case)} was skipped: {error!r}")
        figures.write_page(len(jobs) - done)
        torch.cuda.empty_cache()
    sys.exit(bool(figures.faults))


if __name__ == "__main__":
    main()
