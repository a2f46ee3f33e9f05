"""Files as arrays."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from scatterscope import _engine
from scatterscope._arguments import Array, checked_type

FilePath = str | os.PathLike[str]


class Reading(NamedTuple):
    """The arguments of `_engine.InputOptions`, in a form that can be sent to a worker."""

    colour: str
    non_finite: str
    axes: str
    fits_rows: str
    mask: str | None
    float64: bool

    @classmethod
    def of(
        cls, colour: str, non_finite: str, axes: str, fits_rows: str, mask: FilePath | None, dtype: DTypeLike
    ) -> "Reading":
        place = None if mask is None else str(Path(mask).absolute())
        float64 = checked_type("dtype", dtype).itemsize == 8
        return cls(str(colour), str(non_finite), axes or "", str(fits_rows), place, float64)

    def options(self) -> _engine.InputOptions:
        return _engine.InputOptions(*self)


def absolute_paths(inputs: FilePath | Sequence[FilePath]) -> list[str]:
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return [str(Path(path).absolute()) for path in paths]


def read(
    path: FilePath,
    *,
    colour: str = "keep",
    non_finite: str = "refuse",
    axes: str = "",
    fits_rows: str = "flipped",
    mask: FilePath | None = None,
    dtype: DTypeLike = np.float32,
) -> Array:
    """Reads an image or a .npy file as `[B,C,H,W]` or `[B,C,D,H,W]`, just as the window does.

    Args:
        path: The file. Its content decides its format. Unsigned samples are scaled to lie from 0 to 1.
        colour: "keep" or "grey".
        non_finite: What becomes of NaN and infinity: "refuse", "zero", "mean", "keep" or "mask".
        axes: An array's axes, such as "bhwc", where they cannot be guessed.
        fits_rows: "flipped" gives the picture as DS9 shows it, and "stored" the array as astropy reads it.
        mask: A file in which 0 marks a missing pixel. Missing pixels are read as NaN.
        dtype: float32 or float64.
    """
    options = Reading.of(colour, non_finite, axes, fits_rows, mask, dtype).options()
    image, warning = _engine.read(os.fspath(path), options, False)
    if warning:
        warnings.warn(warning, stacklevel=2)
    return image
