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
from scatterscope._errors import Refusal

FilePath = str | os.PathLike[str]


class Reading(NamedTuple):
    """The arguments of `_engine.InputOptions`, in a form that can be sent to a worker."""

    colour: str
    non_finite: str
    axes: str
    fits_rows: str | None
    mask: str | None
    invert_mask: bool
    float64: bool

    @classmethod
    def of(
        cls,
        colour: str,
        non_finite: str,
        axes: str,
        fits_rows: str | None,
        mask: FilePath | None,
        invert_mask: bool,
        dtype: DTypeLike,
    ) -> "Reading":
        if invert_mask and mask is None:
            raise Refusal("invert_mask needs a mask")
        rows = None if fits_rows is None else str(fits_rows)
        place = None if mask is None else str(Path(mask).absolute())
        float64 = checked_type("dtype", dtype).itemsize == 8
        return cls(str(colour), str(non_finite), axes or "", rows, place, bool(invert_mask), float64)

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
    fits_rows: str | None = None,
    mask: FilePath | None = None,
    invert_mask: bool = False,
    dtype: DTypeLike = np.float32,
) -> Array:
    """Reads an image or a .npy file as `[B,C,H,W]` or `[B,C,D,H,W]`, just as the window does.

    Args:
        path: The file. Its content decides its format. Unsigned samples are scaled to lie from 0 to 1.
            "a.fits[2]" or "a.fits[SCI]" is one image of a FITS file.
        colour: "keep" or "grey".
        non_finite: What becomes of NaN and infinity: "refuse", "zero", "mean", "keep" or "mask".
        axes: An array's axes, such as "bhwc", where they cannot be guessed.
        fits_rows: "flipped" gives the picture as DS9 shows it, and "stored" the array as astropy reads it.
            It is "flipped" by default, but must be given for a .npy mask of a FITS file, or the reverse.
        mask: A file in which 0 marks a missing pixel. Missing pixels are read as NaN.
        invert_mask: Takes the mask's 0 as present and the rest as missing, as in a map of bad pixels.
        dtype: float32 or float64.
    """
    options = Reading.of(colour, non_finite, axes, fits_rows, mask, invert_mask, dtype).options()
    image, warning = _engine.read(os.fspath(path), options, False)
    if warning:
        warnings.warn(warning, stacklevel=2)
    return image
