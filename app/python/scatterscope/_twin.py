"""The engine's twin: scattering in a framework's plain operations, on the engine's filters and cascade.

It is slow, but the framework can differentiate it in every way, and export it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from scatterscope import _engine
from scatterscope._arguments import Shape
from scatterscope._errors import Refusal
from scatterscope._filters import Filters, filters_of


class Operations(NamedTuple):
    """What the frameworks spell differently. The second argument of the first two may be NumPy's."""

    multiply: Callable[[Any, Any], Any]  # By real values, keeping the first argument's type and device.
    take: Callable[[Any, Any, int], Any]
    reshape: Callable[..., Any]
    concatenate: Callable[..., Any]
    mean: Callable[..., Any]
    real: Callable[..., Any]
    modulus: Callable[..., Any]
    fft2: Callable[..., Any]
    ifft2: Callable[..., Any]


class Layer(NamedTuple):
    """The signals whose paths have the same scales. They are subsampled by 2**level."""

    parent: int
    scale: int
    level: int
    maps: list[int]  # Each signal's place in the output.
    rows: list[int]  # The start and the end of what is kept of a map, or averaged of a signal.
    columns: list[int]


class Cascade(NamedTuple):
    rows: list[int]  # The input's row for each padded one, or -1 for zeros.
    columns: list[int]
    layers: list[Layer]  # Parents come first.
    output_level: int | None  # None for global averages.


def cascade_of(steps: Sequence[str], plane: Shape, purpose: str) -> Cascade:
    """Refuses steps that have no twin, and says for what `purpose` it was needed."""
    if len(steps) != 1 or not _engine.is_whole_scatter(steps[0]):
        raise Refusal(f"only one scatter step, without tiles, can serve for {purpose}, not {' '.join(steps)}")
    rows, columns, layers, output_level = _engine.cascade(steps[0], plane)
    return Cascade(rows, columns, [Layer(*layer) for layer in layers], output_level)


def as_engine(do: Operations, x: Any, steps: Sequence[str], purpose: str) -> Any:
    """From `[P,H,W]` to `[P,K,h,w]`."""
    cascade = cascade_of(steps, tuple(map(int, x.shape[1:])), purpose)
    return scatter(do, x, cascade, filters_of(steps[0], (len(cascade.rows), len(cascade.columns))))


def scatter(do: Operations, x: Any, cascade: Cascade, filters: Filters) -> Any:
    """The same, with any filters."""

    def convolve(spectra: Any, gains: Any, halvings: int) -> Any:
        """Gives `[P,S,h,w]`. Subsampling in space is periodizing in frequency."""
        product, stride = do.multiply(spectra[:, :, None], gains), 2**halvings
        signals = product.shape[1] * product.shape[2]
        rows, columns = (length // stride for length in product.shape[3:])
        for alias in (rows * stride * columns, columns) if stride > 1 else ():  # Quicker than both at once.
            product = do.mean(do.reshape(product, (-1, stride, alias)), 1)
        return do.ifft2(do.reshape(product, (-1, signals, rows, columns)))

    signals = _padded(do, x, cascade)[:, None]
    spectra: list[Any] = []
    maps = []
    for layer in cascade.layers:
        if spectra:
            level = cascade.layers[layer.parent].level
            wavelets = filters.wavelets[layer.scale][level]
            signals = do.modulus(convolve(spectra[layer.parent], wavelets, layer.level - level))
        spectra.append(do.fft2(signals))
        kept = (..., slice(*layer.rows), slice(*layer.columns))
        if cascade.output_level is None:
            maps.append(do.mean(signals[kept], (2, 3))[..., None, None])
        else:
            halvings = cascade.output_level - layer.level
            maps.append(do.real(convolve(spectra[-1], filters.low_pass[layer.level], halvings))[kept])
    places = [place for layer in cascade.layers for place in layer.maps]
    return do.take(do.concatenate(maps, 1), np.argsort(places), 1)


def _padded(do: Operations, x: Any, cascade: Cascade) -> Any:
    rows, columns = np.array(cascade.rows), np.array(cascade.columns)
    repeated = do.take(do.take(x, rows.clip(0), 1), columns.clip(0), 2)
    return do.multiply(repeated, np.outer(rows >= 0, columns >= 0)) if -1 in cascade.rows else repeated
