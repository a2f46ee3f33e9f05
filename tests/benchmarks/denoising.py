"""Prints the table of docs/fields.md: how well noise is removed from the map of dust."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import scatterscope

DRAWS = 8
DUST = np.load(Path(__file__).resolve().parents[2] / "docs/examples/dust.npy")[np.newaxis, np.newaxis]
COVARIANCE = scatterscope.Pipeline("covariance:J=5")


def errors(image: NDArray[np.floating]) -> tuple[float, float, float]:
    """Of the pixels, of the worst ln P00, and of C01 and C11 over their norm."""
    names = np.array(COVARIANCE.paths(DUST.shape))
    powers, covariances = np.char.startswith(names, "P00"), np.char.startswith(names, "C")
    true = COVARIANCE(DUST).ravel()
    error = COVARIANCE(image.reshape(DUST.shape)).ravel() - true
    return (
        float(np.sqrt(np.mean((image - DUST) ** 2))),
        float(np.abs(error[powers]).max()),
        float(np.linalg.norm(error[covariances]) / np.linalg.norm(true[covariances])),
    )


def main() -> None:
    for deviation in (0.7, 1.0):
        noise = np.random.default_rng(0).normal(scale=deviation, size=(DRAWS, *DUST.shape[1:]))
        data = (DUST + noise).astype(np.float32)
        estimates = [each.image for each in scatterscope.denoise(COVARIANCE, data, noise_sigma=deviation)]
        for name, images in (("the data", data), ("the estimate", estimates)):
            found = np.array([errors(image) for image in images]).T
            cells = (f"{each.mean():.2f} ({each.min():.2f} to {each.max():.2f})" for each in found)
            print(f"| {deviation} | {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
