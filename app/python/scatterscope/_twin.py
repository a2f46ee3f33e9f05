"""The engine's twin: scattering in a framework's plain operations, on the engine's filters and cascade.

It is slow, but the framework can differentiate it in every way, and export it.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from scatterscope import _engine, _harmonic_twin
from scatterscope._arguments import Shape
from scatterscope._errors import Refusal
from scatterscope._filters import Banks, filters_of


class Operations(NamedTuple):
    """What the frameworks spell differently. The second argument of the first two may be NumPy's."""

    multiply: Callable[[Any, Any], Any]  # By real values, keeping the first argument's type and device.
    take: Callable[[Any, Any, int], Any]
    reshape: Callable[..., Any]
    concatenate: Callable[..., Any]
    unstack: Callable[[Any, int], Sequence[Any]]
    mean: Callable[..., Any]
    real: Callable[..., Any]
    modulus: Callable[..., Any]
    sign: Callable[..., Any]
    fft: Sequence[Callable[..., Any]]  # Along the last axis, the last two and the last three.
    ifft: Sequence[Callable[..., Any]]


def operations_of(numpy: ModuleType) -> Operations:
    """For NumPy, or a module that imitates it."""
    return Operations(
        multiply=lambda signals, gains: signals * gains.astype(np.finfo(signals.dtype).dtype),
        take=numpy.take,
        reshape=numpy.reshape,
        concatenate=numpy.concatenate,
        unstack=lambda x, axis: list(numpy.moveaxis(x, axis, 0)),
        mean=numpy.mean,
        real=numpy.real,
        modulus=numpy.abs,
        sign=numpy.sign,
        fft=(numpy.fft.fft, numpy.fft.fft2, partial(numpy.fft.fftn, axes=(-3, -2, -1))),
        ifft=(numpy.fft.ifft, numpy.fft.ifft2, partial(numpy.fft.ifftn, axes=(-3, -2, -1))),
    )


class Layer(NamedTuple):
    """The signals whose paths have the same scales. They are subsampled by 2**level."""

    parent: int
    order: int
    level: int
    wavelets: list[int]  # The start and the end of those in its order's bank.
    maps: list[int]  # Each signal's place in the output.
    kept: list[list[int]]  # Along each axis, the start and the end of what is kept of a map or of a signal.
    has_children: bool


class Cascade(NamedTuple):
    sources: list[list[int]]  # Along each axis, the input's sample for each padded one, or -1 for zeros.
    layers: list[Layer]  # Parents come first.
    output_level: int | None  # None without a local average.


def _require_twin(steps: Sequence[str], purpose: str) -> None:
    if len(steps) != 1 or not _engine.is_whole_scatter(steps[0]):
        raise Refusal(
            f"only one scattering step, without tiles, can serve for {purpose}, not {' '.join(steps)}"
        )


def cascade_of(steps: Sequence[str], plane: Shape, purpose: str, averaged: bool = True) -> Cascade:
    """Refuses steps that have no twin, and says for what `purpose` it was needed."""
    _require_twin(steps, purpose)
    sources, layers, output_level = _engine.cascade(steps[0], plane, averaged)
    return Cascade(sources, [Layer(*layer) for layer in layers], output_level)


def as_engine(do: Operations, x: Any, steps: Sequence[str], purpose: str) -> Any:
    """From `[P,N]`, `[P,H,W]` or `[P,D,H,W]` to the same with an axis of paths after P."""
    if len(x.shape) == 4:
        _require_twin(steps, purpose)
        if len(do.fft) < 3:
            raise Refusal(f"the scattering of volumes cannot serve for {purpose}")
        return _harmonic_twin.scatter(do, x, steps[0])
    cascade = cascade_of(steps, tuple(map(int, x.shape[1:])), purpose)
    return scatter(do, x, cascade, filters_of(steps[0], tuple(map(len, cascade.sources))))


def scatter(do: Operations, x: Any, cascade: Cascade, banks: Banks) -> Any:
    """The same, with any filters."""
    maps = _outputs(do, x, cascade, banks)
    if cascade.output_level is None:
        axes = tuple(range(2, 2 + len(cascade.sources)))
        maps = [do.mean(signals, axes)[(..., *[None] * len(axes))] for signals in maps]
    return do.take(do.concatenate(maps, 1), np.argsort(_places(cascade)), 1)


def unaveraged(
    do: Operations, x: Any, step: str, leading: Sequence[Any], banks: Banks | None = None
) -> list[Any]:
    """From `[*leading,N]` to each path's `[*leading,n]`, with an n of its own."""
    samples = int(x.shape[-1])
    cascade = cascade_of((step,), (samples,), "unaveraged paths", False)
    banks = banks or filters_of(step, (len(cascade.sources[0]),))
    paths = [
        path
        for signals in _outputs(do, do.reshape(x, (-1, samples)), cascade, banks)
        for path in do.unstack(do.reshape(signals, (*leading, *signals.shape[1:])), -2)
    ]
    by_place = dict(zip(_places(cascade), paths, strict=True))
    return [by_place[place] for place in range(len(paths))]


def _places(cascade: Cascade) -> list[int]:
    return [place for layer in cascade.layers for place in layer.maps]


def _outputs(do: Operations, x: Any, cascade: Cascade, banks: Banks) -> list[Any]:
    """What is kept of each layer's maps or, without a local average, of its signals."""
    signals = _padded(do, x, cascade)[:, None]
    spectra: list[Any] = []
    outputs = []
    for layer in cascade.layers:
        if layer.order:
            level = cascade.layers[layer.parent].level
            bank = banks[min(layer.order, len(banks) - 1)]
            gains = [wavelet["levels"][level][None] for wavelet in bank[slice(*layer.wavelets)]]
            wavelets = (np.concatenate if isinstance(gains[0], np.ndarray) else do.concatenate)(gains, 0)
            signals = do.modulus(_convolved(do, spectra[layer.parent], wavelets, layer.level - level))
        is_filtered = layer.has_children or cascade.output_level is not None
        spectra.append(do.fft[len(cascade.sources) - 1](signals) if is_filtered else None)
        if cascade.output_level is not None:
            low_pass = banks[0][0]["levels"][layer.level]
            signals = do.real(_convolved(do, spectra[-1], low_pass, cascade.output_level - layer.level))
        outputs.append(signals[(..., *[slice(*span) for span in layer.kept])])
    return outputs


def _convolved(do: Operations, spectra: Any, gains: Any, halvings: int) -> Any:
    """Each signal through each filter. Subsampling in space is periodizing in frequency."""
    product, stride = do.multiply(spectra[:, :, None], gains), 2**halvings
    signals = product.shape[1] * product.shape[2]
    lengths = [length // stride for length in product.shape[3:]]
    for axis in range(len(lengths) if stride > 1 else 0):  # Quicker than all at once.
        alias = math.prod(lengths[axis:]) * stride ** (len(lengths) - 1 - axis)
        product = do.mean(do.reshape(product, (-1, stride, alias)), 1)
    return do.ifft[len(lengths) - 1](do.reshape(product, (-1, signals, *lengths)))


def _padded(do: Operations, x: Any, cascade: Cascade) -> Any:
    for axis, listed in enumerate(cascade.sources, start=1):
        sources = np.array(listed)
        x = do.take(x, sources.clip(0), axis)
        if -1 in listed:
            x = do.multiply(x, (sources >= 0).reshape(-1, *[1] * (len(cascade.sources) - axis)))
    return x
