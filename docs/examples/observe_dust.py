"""Writes a noisy map of dust with holes, and samples of its noise, into the current folder."""

from pathlib import Path

import numpy as np

dust = np.load(Path(__file__).with_name("dust.npy"))
noise = np.random.default_rng(0).normal(scale=0.7, size=(25, *dust.shape)).astype(np.float32)
rows, columns = np.indices(dust.shape)
holes = (np.hypot(rows - 30, columns - 95) < 14) | (np.hypot(rows - 100, columns - 40) < 5)
np.save("observed.npy", np.where(holes, np.nan, dust + noise[0]))
np.save("noise.npy", noise[1:, np.newaxis])
