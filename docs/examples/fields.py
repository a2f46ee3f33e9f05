"""Writes two populations of 128×128 fields, and a mask with one hole, into the current folder."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

COUNT, SIDE = 150, 128
random = np.random.default_rng(0)


def gaussian_fields() -> NDArray[np.float32]:
    """Periodic, with unit variance and a power spectrum that falls as the cube of the frequency."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(SIDE), np.fft.fftfreq(SIDE)))
    frequency[0, 0] = np.inf
    noise = random.normal(size=(COUNT, 1, SIDE, SIDE))
    fields = np.fft.ifft2(np.fft.fft2(noise) * frequency**-1.5).real
    return np.asarray(fields / fields.std(axis=(2, 3), keepdims=True), np.float32)


Path("fields").mkdir(exist_ok=True)
np.save("fields/gaussian.npy", gaussian_fields())
np.save("fields/lognormal.npy", np.exp(0.7 * gaussian_fields()))
rows, columns = np.mgrid[:SIDE, :SIDE]
np.save("hole.npy", np.hypot(rows - 60, columns - 70) > 30)
