"""Times PyTorch or Kymatio on the case of a profile, prints the ratios, and saves a profile beside that one.

Both sides are judged by their best call, compute against compute: on a GPU, neither counts its copies.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import torch
from cases import Case, parse_case
from peer_calls import Call, torch_call

from scatterscope import Profile


def device_ms(call: Call) -> float:
    start, end = (torch.Event("cuda", enable_timing=True) for _ in range(2))
    start.record()
    call()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end))


def best_peer_ms(profile: Profile, peer: str, case: Case, device: str, threads: int) -> float:
    torch.set_num_threads(threads)
    on_gpu: dict[str, Any] = {}
    if device != "cpu":
        torch.cuda.set_device(device)
        on_gpu = {"clock": device_ms, "calls_device": torch.cuda.get_device_name()}
    name = f"{peer} on {device}"
    calls = {name: torch_call(case, device)}
    runs = profile.time(case.shape, case.step_text(), calls=calls, backends=[], threads=threads, **on_gpu)
    return min(runs[name].samples_ms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("shape", "step", "profile"):
        parser.add_argument(name)
    parser.add_argument("--device", type=int, default=0)
    options = parser.parse_args()
    case, ours, theirs = parse_case(options.shape, options.step), Path(options.profile), Profile()
    peer = "Kymatio" if case.step.startswith("scatter") else "PyTorch"
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False  # As ours computes.
    for run in json.loads(ours.read_text())["runs"]:
        if "skipped" in run:
            continue
        device = f"cuda:{options.device}" if run["backend"] == "cuda" else "cpu"
        try:
            peer_ms = best_peer_ms(theirs, peer, case, device, run["threads"])
        except (ImportError, RuntimeError, AssertionError, AttributeError) as error:
            print(f"{peer} on {device} is skipped: {str(error).splitlines()[0]}")
            continue
        ratio = peer_ms / min(run["compute_samples_ms"])
        print(f"{peer} on {device}: {peer_ms:.4g} ms, {ratio:.2f}x our compute time")
        theirs.save(ours.with_suffix(".peers.json"))


if __name__ == "__main__":
    main()
