"""How soon a reconstruction reaches the loss that Kymatio with PyTorch's L-BFGS has after 100 iterations."""

import argparse
import time

import numpy as np
import torch
from peer_calls import kymatio_transform

import scatterscope

ITERATIONS = 100


def their_run(image: np.ndarray, start: np.ndarray, scales: int) -> tuple[float, float]:
    """The seconds and the last loss. Making the filters is left out."""
    transform = kymatio_transform(scales, image.shape[-2:], "cpu")
    began, losses = time.perf_counter(), []
    target, guess = transform(torch.tensor(image)), torch.tensor(start[None], requires_grad=True)
    optimiser = torch.optim.LBFGS(
        [guess], max_iter=ITERATIONS, history_size=10, line_search_fn="strong_wolfe", tolerance_change=0
    )

    def evaluate() -> torch.Tensor:
        optimiser.zero_grad()
        loss: torch.Tensor = (transform(guess) - target).square().sum()
        loss.backward()
        losses.append(loss.item())
        return loss

    optimiser.step(evaluate)
    return time.perf_counter() - began, min(losses)


def our_run(pipeline: scatterscope.Pipeline, image: np.ndarray, goal: float) -> tuple[float, int]:
    """The seconds, with all set-up, and the iterations."""
    began = time.perf_counter()
    (made,) = scatterscope.synthesize(
        pipeline, image, iterations=10 * ITERATIONS, callback=lambda latest: latest.losses[-1] <= goal
    )
    if made.losses[-1] > goal:
        raise SystemExit(f"the loss stayed at {made.losses[-1]:.3g}, above {goal:.3g}")
    return time.perf_counter() - began, len(made.losses) - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image")
    photograph = scatterscope.read(parser.parse_args().image, colour="grey")
    print("| side | J | Kymatio's seconds | ours | our iterations | ratio |\n" + "| ---: " * 6 + "|")
    for side, scales in ((64, 2), (128, 3), (256, 3)):
        image = scatterscope.Pipeline(f"resize:size={side},antialias=true")(photograph)
        pipeline = scatterscope.Pipeline(f"scatter:J={scales}")
        (noise,) = scatterscope.synthesize(pipeline, image, iterations=0)
        theirs, goal = their_run(image, noise.image, scales)
        ours, iterations = our_run(pipeline, image, goal)
        print(f"| {side} | {scales} | {theirs:.3g} | {ours:.2g} | {iterations} | {theirs / ours:.0f}× |")


if __name__ == "__main__":
    main()
