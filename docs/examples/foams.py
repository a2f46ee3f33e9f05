"""Writes foams/, with noisy volumes of threads and of sheets that have the same mean and deviation."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SIDE = 32
random = np.random.default_rng(0)
radius = np.sqrt(sum(np.ix_(*[np.fft.fftfreq(SIDE) ** 2] * 3)))


def smooth_field() -> NDArray[np.float64]:
    field = np.fft.ifftn(np.fft.fftn(random.normal(size=radius.shape)) * np.exp(-((radius * 14) ** 2))).real
    return np.asarray(field / field.std())


# A field is zero on sheets, and two fields are both zero on threads.
for kind, count in (("sheets", 1), ("threads", 2)):
    Path("foams", kind).mkdir(parents=True, exist_ok=True)
    for number in range(12):
        foam = np.exp(-8 * sum(smooth_field() ** 2 for _ in range(count)))
        noisy = (foam - foam.mean()) / foam.std() + 0.3 * random.normal(size=foam.shape)
        np.save(f"foams/{kind}/{number}.npy", noisy[None, None].astype(np.float32))
