"""Classifies small images by ridge regression on their scattering maps, and on their pixels for comparison.

By default it takes scikit-learn's own 8x8 digits. Give it a folder in MNIST's format for real work, such as
/usr/share/datasets/fashion-mnist from Debian's dataset-fashion-mnist.
"""

import argparse
import gzip
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from scatterscope.sklearn import Scattering2D


def read_mnist(folder: Path, part: str) -> tuple[Any, Any]:
    images = gzip.decompress((folder / f"{part}-images-idx3-ubyte.gz").read_bytes())
    labels = gzip.decompress((folder / f"{part}-labels-idx1-ubyte.gz").read_bytes())
    return np.frombuffer(images, np.uint8, offset=16).reshape(-1, 28 * 28), np.frombuffer(
        labels, np.uint8, offset=8
    )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path, nargs="?")
parser.add_argument("--train", type=int, help="use only this many training images")
options = parser.parse_args()
if options.folder:
    side = 28
    (x, y), (test_x, test_y) = read_mnist(options.folder, "train"), read_mnist(options.folder, "t10k")
else:
    side = 8
    x, test_x, y, test_y = train_test_split(*load_digits(return_X_y=True), random_state=0)
x, y, test_x = x[: options.train].astype(np.float32), y[: options.train], test_x.astype(np.float32)

for name, features in {"pixels": "passthrough", "scattering": Scattering2D(J=2, shape=(side, side))}.items():
    model = make_pipeline(features, StandardScaler(), RidgeClassifier(alpha=1000 if options.folder else 10))
    print(f"{name}: {model.fit(x, y).score(test_x, test_y):.1%}")
