"""Files as arrays."""

import os
import warnings

import numpy as np
from numpy.typing import DTypeLike

from scatterscope import _engine
from scatterscope._arguments import Array, is_float64


def read(
    path: str | os.PathLike[str],
    *,
    colour: str = "keep",
    non_finite: str = "refuse",
    axes: str = "",
    fits_rows: str = "flipped",
    dtype: DTypeLike = np.float32,
) -> Array:
    """Reads an image or a .npy file as `[B,C,H,W]` or `[B,C,D,H,W]`, just as the window does.

    Args:
        path: The file. Its content decides its format. Unsigned samples are scaled to lie from 0 to 1.
        colour: "keep" or "grey".
        non_finite: What becomes of NaN and infinity: "refuse", "zero", "mean" or "keep".
        axes: An array's axes, such as "bhwc", where they cannot be guessed.
        fits_rows: "flipped" gives the picture as DS9 shows it, and "stored" the array as astropy reads it.
        dtype: float32 or float64.
    """
    options = _engine.InputOptions(
        str(colour), str(non_finite), axes or "", str(fits_rows), is_float64("dtype", dtype)
    )
    image, warning = _engine.read(os.fspath(path), options)
    if warning:
        warnings.warn(warning, stacklevel=2)
    return image
