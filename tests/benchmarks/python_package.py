"""What calling from Python costs: against the engine as `bench` times it, and against Kymatio in training."""

import argparse
from functools import partial
from typing import Any

import torch
from cases import suite
from peer_calls import Call, kymatio_transform
from torch import nn

import scatterscope.torch
from scatterscope import Profile, Run
from scatterscope.numpy import Scattering2D

FRONT_ENDS = ("NumPy", "PyTorch")


def best_ms(runs: dict[str, Run]) -> dict[str, float]:
    return {name: min(run.samples_ms) for name, run in runs.items()}


def forward_ms(profile: Profile, shape: tuple[int, ...], scales: int, rounds: int) -> dict[str, float]:
    x, plane = torch.rand(shape), shape[-2:]
    calls: dict[str, Call] = {
        "NumPy": partial(Scattering2D(scales, plane), x.numpy()),
        "PyTorch": partial(scatterscope.torch.Scattering2D(scales, plane), x),
    }
    return best_ms(profile.time(shape, f"scatter:J={scales}", calls=calls, rounds=rounds))


def training_step(scattering: Any, images: torch.Tensor) -> Call:
    """A convolution comes first, so that the gradient has to pass through scattering."""
    classifier = nn.Linear(scattering(images[0]).numel(), 10)
    model = nn.Sequential(nn.Conv2d(3, 3, 3, padding=1), scattering, nn.Flatten(), classifier)
    optimiser, labels = torch.optim.SGD(model.parameters(), lr=1e-4), torch.randint(10, (len(images),))

    def step() -> None:
        optimiser.zero_grad()
        torch.autograd.backward(nn.functional.cross_entropy(model(images), labels))
        optimiser.step()

    return step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", help="save the runs as a profile")
    options, profile = parser.parse_args(), Profile()

    forward = [forward_ms(profile, case.shape, case.settings["J"], rounds=40) for case in suite("scatter")]
    tiny = forward_ms(profile, (1, 1, 32, 32), 2, rounds=400)
    shares = (f"{min(times['cpu'] / times[name] for times in forward):.0%}" for name in FRONT_ENDS)
    overheads = (f"{1000 * (tiny[name] - tiny['cpu']):.0f} µs" for name in FRONT_ENDS)
    print("| measure | NumPy | PyTorch |\n| --- | ---: | ---: |")
    print(f"| Speed relative to the bare engine, in the worst of the cases above | {' | '.join(shares)} |")
    print(f"| Overhead of a call on one 32×32 image | {' | '.join(overheads)} |")

    images = torch.rand(128, 3, 32, 32)
    modules = {
        "Kymatio": kymatio_transform(2, (32, 32), "cpu"),
        "ours": scatterscope.torch.Scattering2D(2, (32, 32)),
    }
    calls = {name: training_step(module, images) for name, module in modules.items()}
    times = best_ms(profile.time(images.shape, calls=calls, backward=True, rounds=12))
    theirs, ours = times.values()
    print(f"| A training step at 128×3×32×32, against Kymatio | | {theirs / ours:.0f}× ({ours:.0f} ms) |")
    if options.output:
        profile.save(options.output)


if __name__ == "__main__":
    main()
