"""Files as arrays."""

import os
import warnings
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from scatterscope import _engine
from scatterscope._arguments import Array, checked_type, dense
from scatterscope._errors import Refusal

FilePath = str | os.PathLike[str]
Columns = str | int | Sequence[str | int]


_filled_files: dict[int, str] = {}  # By the address of each array whose holes `read` filled, while it lives.


def reading_word(value: object) -> str:
    """An option's value as the engine takes it. None is the empty word."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, list | tuple | range):
        return ",".join(map(str, value))
    return "" if value is None else str(value)


def reading_options(
    dtype: DTypeLike, mask: FilePath | None, invert_mask: bool, **words: object
) -> dict[str, str]:
    """As the engine takes them, and as they can be sent to a worker."""
    if invert_mask and mask is None:
        raise Refusal("invert_mask needs a mask")
    return {key: reading_word(word) for key, word in words.items() if word is not None} | {
        "dtype": checked_type("dtype", dtype).name,
        "mask": optional_path(mask),
        "invert_mask": reading_word(bool(invert_mask)),
    }


def warn_of_result(steps: Sequence[str], shape: Sequence[int], address: int) -> None:
    """Gives the warnings that the command line would for these steps, if the array is as `read` made it."""
    for warning in _engine.warnings(steps, shape, _filled_files[address]) if address in _filled_files else ():
        warnings.warn(warning, stacklevel=3)


def absolute_paths(inputs: FilePath | Sequence[FilePath]) -> list[str]:
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return [str(Path(path).absolute()) for path in paths]


def optional_path(path: FilePath | None) -> str:
    return "" if path is None else str(Path(path).absolute())


def label_options(labels: FilePath | None, *columns: str | int | None) -> tuple[str, str, str]:
    label_column, group_column = ("" if column is None else str(column) for column in columns)
    return optional_path(labels), label_column, group_column


def read(
    path: FilePath,
    *,
    colour: str = "keep",
    non_finite: str = "refuse",
    axes: str = "",
    fits_rows: str | None = None,
    sample_rate: float | None = None,
    columns: Columns | None = None,
    voxel_size: str | float | None = None,
    stored_voxels: str | None = None,
    mask: FilePath | None = None,
    invert_mask: bool = False,
    dtype: DTypeLike = np.float32,
) -> Array:
    """Reads images as `[B,C,H,W]` or `[B,C,D,H,W]`, or signals as `[B,C,N]`, just as the window does.

    Args:
        path: The file. Its content decides its format. Unsigned samples are scaled to lie from 0 to 1.
            "a.fits[2]" or "a.fits[SCI]" is one image of a FITS file, and a folder is a DICOM series.
        colour: "keep" or "grey", which for signals is the mean of the channels.
        non_finite: What becomes of NaN and infinity: "refuse", "zero", "mean", "keep" or "mask".
        axes: An array's axes, such as "bhwc" or "bct", where they cannot be guessed.
        fits_rows: "flipped" gives the picture as DS9 shows it, and "stored" the array as astropy reads it.
            It is "flipped" by default, but must be given for a .npy mask of a FITS file, or the reverse.
        sample_rate: In hertz. A signal that has another is resampled.
        columns: Those of a CSV file that become channels, by heading or by number from 1.
        voxel_size: As in "0.7mm". A volume that has another is resampled. Without it, voxels that are not
            cubes are refused, since the array could not say so; `read_volume` gives them as they are.
        stored_voxels: Their size in the file, whatever that says: "cubes", or as in "2x0.5x0.5um".
        mask: A file in which 0 marks a missing pixel. Missing pixels are read as NaN.
        invert_mask: Takes the mask's 0 as present and the rest as missing, as in a map of bad pixels.
        dtype: float32 or float64.
    """
    options = reading_options(
        dtype,
        mask,
        invert_mask,
        colour=colour,
        non_finite=non_finite,
        axes=axes,
        fits_rows=fits_rows,
        sample_rate=sample_rate,
        columns=columns,
        voxel_size=voxel_size,
        stored_voxels=stored_voxels,
    )
    return _read(path, options)[0]


def read_signal(
    path: FilePath,
    *,
    colour: str = "keep",
    non_finite: str = "refuse",
    axes: str = "",
    sample_rate: float | None = None,
    columns: Columns | None = None,
    dtype: DTypeLike = np.float32,
) -> tuple[Array, float | None]:
    """A recording's samples as `[B,C,N]`, and their rate in hertz, or None if that is not known.

    The keywords are those of `read`.
    """
    options = reading_options(
        dtype,
        None,
        False,
        colour=colour,
        non_finite=non_finite,
        axes=axes,
        sample_rate=sample_rate,
        columns=columns,
    )
    samples, rate, _ = _read(path, options)
    if samples.ndim != 3:
        raise Refusal(
            f"'{os.fspath(path)}' holds images; use read, or pass axes such as 'ct' for an array of signals"
        )
    return samples, rate or None


def read_volume(
    path: FilePath,
    *,
    colour: str = "keep",
    non_finite: str = "refuse",
    axes: str = "",
    fits_rows: str | None = None,
    voxel_size: str | float | None = None,
    stored_voxels: str | None = None,
    dtype: DTypeLike = np.float32,
) -> tuple[Array, str | None]:
    """Volumes as `[B,C,D,H,W]`, and their voxel size, as in "2.5x0.7x0.7mm", or None if that is not known.

    A stack of slices is read as one volume. Its voxels need not be cubes. The keywords are those of `read`.
    """
    options = reading_options(
        dtype,
        None,
        False,
        colour=colour,
        non_finite=non_finite,
        axes=axes,
        fits_rows=fits_rows,
        voxel_size=voxel_size,
        stored_voxels=stored_voxels,
    )
    volumes, _, voxels = _read(path, options, as_volume=True)
    if volumes.ndim != 5:
        raise Refusal(
            f"'{os.fspath(path)}' holds no volume; use read, or pass axes='dhw' if its pages are slices"
        )
    return volumes, voxels or None


def write_fits(path: FilePath, x: ArrayLike, *, like: FilePath, fits_rows: str | None = None) -> None:
    """Writes `[H,W]`, `[C,H,W]` or `[B,C,H,W]` with the header and coordinates of the FITS file `like`.

    `x` is as `read` would give it: of that file's size, the way up that `fits_rows` says, and in its units.
    """
    images = dense("the images", x)
    if images.ndim not in (2, 3, 4) or images.size == 0:
        raise Refusal(f"the images must be [H,W], [C,H,W] or [B,C,H,W], not {images.shape}")
    options = reading_options(np.float32, None, False, non_finite="keep", fits_rows=fits_rows)
    _engine.write_fits(os.fspath(path), images.reshape(1, -1, *images.shape[-2:]), os.fspath(like), options)


def _read(path: FilePath, options: dict[str, str], *, as_volume: bool = False) -> tuple[Array, float, str]:
    values, found, filled, sample_rate, voxels = _engine.read(os.fspath(path), options, as_volume)
    for warning in found:
        warnings.warn(warning, stacklevel=3)
    if filled:
        _filled_files[values.ctypes.data] = os.fspath(path)
        weakref.finalize(values, _filled_files.pop, values.ctypes.data, None)
    return values, sample_rate, voxels
