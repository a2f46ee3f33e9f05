"""How soon the window scores a folder of 32×32 PNG files, made from Debian's dataset-fashion-mnist."""

import gzip
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

SOURCE = Path("/usr/share/datasets/fashion-mnist")
PROGRAM = Path(__file__).resolve().parents[2] / "build/release/bin/data_set_speed"


def write_images(folder: Path, count: int, in_colour: bool) -> None:
    pixels, labels = (
        np.frombuffer(
            gzip.decompress((SOURCE / f"train-{name}-ubyte.gz").read_bytes()), np.uint8, offset=offset
        )
        for name, offset in (("images-idx3", 16), ("labels-idx1", 8))
    )
    tints = np.random.default_rng(0).uniform(0.4, 1, (count, 3))
    for number, grey in enumerate(pixels.reshape(-1, 28, 28)[:count]):
        image = np.pad(grey, 2)
        path = folder / str(labels[number]) / f"{number}.png"
        path.parent.mkdir(exist_ok=True)
        Image.fromarray((image[..., None] * tints[number]).astype(np.uint8) if in_colour else image).save(
            path
        )


def main() -> None:
    print("| images | J = 2 | J = 3 | J = 4 | longest stall | peak memory |\n| --- " + "| ---: " * 5 + "|")
    for count, in_colour in ((5000, False), (5000, True), (50000, False)):
        with tempfile.TemporaryDirectory() as folder:
            write_images(Path(folder), count, in_colour)
            cells = subprocess.check_output([str(PROGRAM), folder, "2", "3", "4"], text=True)
        print(f"| {count:,} {'in colour' if in_colour else 'grey'} {cells}", end="")


if __name__ == "__main__":
    main()
