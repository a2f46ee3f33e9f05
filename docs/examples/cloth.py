"""Writes pictures of three kinds of cloth, and all else that the manual's page on models needs."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

KINDS = {
    "felt": (1.0, 1.0),
    "cord": (3.0, 0.5),
    "rib": (0.5, 3.0),
}  # How far each is blurred, down and across.
random = np.random.default_rng(0)


def cloth(kind: str, side: int) -> NDArray[np.float32]:
    down, across = np.meshgrid(*(length * np.fft.fftfreq(side) for length in KINDS[kind]), indexing="ij")
    field = np.fft.ifft2(np.fft.fft2(random.normal(size=(side, side))) * np.exp(-20 * (down**2 + across**2)))
    values: NDArray[np.float32] = (field.real / field.real.std()).astype(np.float32)
    return values


for folder in ("cloth", "new", "good", "check"):
    Path(folder).mkdir(exist_ok=True)
rows = ["picture,kind,roll"]
for number in range(90):
    kind = list(KINDS)[number % 3]
    np.save(f"cloth/{number}.npy", cloth(kind, 32))
    rows.append(f"{number},{kind},roll {number % 15}")
Path("labels.csv").write_text("\n".join(rows) + "\n")
for kind in KINDS:
    np.save(f"new/{kind}.npy", cloth(kind, 32))

np.save("quilt.npy", np.hstack([cloth(kind, 128) for kind in KINDS]))
strokes = np.zeros((128, 384), np.uint8)
for number in range(3):
    strokes[20:108, 128 * number + 60 : 128 * number + 68] = number + 1
np.save("strokes.npy", strokes)

for number in range(4):
    np.save(f"good/{number}.npy", cloth("felt", 128))
    piece = cloth("felt", 128)
    if number == 2:
        piece[40:64, 80:104] = cloth("cord", 24)
    np.save(f"check/{number}.npy", piece)
