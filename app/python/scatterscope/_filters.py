"""The engine's filters, in Kymatio's layout."""

import functools
from collections.abc import Iterable
from typing import Any, NoReturn, SupportsIndex

import numpy as np

from scatterscope import _engine
from scatterscope._arguments import Array, Shape, whole_number
from scatterscope._errors import Refusal

# Its `levels` are spectra, as any framework's arrays. Level r is for signals that are subsampled by 2**r.
Filter = dict[str, Any]

# φ alone, and then the wavelets of each order. The last bank serves any later orders too.
Banks = tuple[tuple[Filter, ...], ...]


def filter_bank(M: SupportsIndex, N: SupportsIndex, J: SupportsIndex, L: SupportsIndex = 8) -> dict[str, Any]:
    """The filters' spectra on a grid of M by N, as `{"phi": ..., "psi": [...]}` in Kymatio's layout.

    Each filter is a dictionary, with its scale `j`, a wavelet's angle `theta`, and its `levels`. Level r is
    the float32 spectrum for signals that are subsampled by 2**r.
    """
    step = f"scatter:J={whole_number('J', J)},L={whole_number('L', L)}"
    grid = whole_number("M", M, least=1), whole_number("N", N, least=1)
    (phi,), psi = filters_of(step, grid)
    return {"phi": _copied(phi), "psi": list(map(_copied, psi))}


def compute_padding(M: int, N: int, J: int) -> tuple[int, int]:
    """The size to which an image of M by N is padded, which is the size that `pre_pad` takes."""
    stride = 1 << whole_number("J", J, least=0)
    return (M // stride + 2) * stride, (N // stride + 2) * stride


@functools.lru_cache(maxsize=4)
def filters_of(step: str, grid: Shape) -> Banks:
    """In float64. Callers share them, so none may change them."""
    spectra = iter(_engine.spectra(step, grid))
    fold = _cropped if len(grid) == 2 else functools.partial(_folded, mean=_engine.averages_aliases(step))

    def with_levels(keys: Filter, count: int) -> Filter:
        spectrum = next(spectra)
        return {"levels": [spectrum, *(fold(spectrum, level) for level in range(1, count))], **keys}

    banks = zip(_engine.filters(step), level_counts(step), strict=True)
    return tuple(tuple(map(with_levels, bank, counts)) for bank, counts in banks)


def level_counts(step: str) -> tuple[Shape, ...]:
    """The levels that Kymatio keeps of each filter. Those that the cascade uses are among them."""
    (widest,), *banks = ([filter["j"] for filter in bank] for bank in _engine.filters(step))
    if len(banks) == 1:
        return (widest,), tuple(max(min(j + 1, widest - 1), 1) for j in banks[0])
    first, second = banks
    return (
        (1 + min(max(first + second), widest),),
        (1,) * len(first),
        tuple(1 + max((finer for finer in first if finer < j), default=0) for j in second),
    )


def read_only(banks: Iterable[Iterable[Filter]]) -> Banks:
    return tuple(tuple(map(_ReadOnlyFilter, bank)) for bank in banks)


def _copied(filter: Filter) -> Filter:
    """In Kymatio's type, which is float32 only for images."""
    return filter | {"levels": [level.astype("f" if level.ndim == 2 else "d") for level in filter["levels"]]}


class _ReadOnlyFilter(dict[str, Any]):
    """A transform would not notice a change to its filter, so none is allowed. A copy is an ordinary one."""

    def __init__(self, filter: Filter) -> None:
        super().__init__(filter, levels=tuple(_copied(filter)["levels"]))
        for level in self["levels"]:
            level.flags.writeable = False

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise Refusal("the filters are read-only; to alter them, use the PyTorch module's register_filters")

    __setitem__ = __ior__ = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self | {"levels": list(self["levels"])},)


def _cropped(spectrum: Array, level: int) -> Array:
    """The low frequencies, folded onto a grid 2**level times smaller. It rounds as Kymatio's crop does."""
    for _ in range(2):
        length = spectrum.shape[1]
        start = length >> (level + 1)
        high = range(start, start + (length * (2**level - 1) >> level))
        spectrum = _folded(np.where(np.isin(np.arange(length), high), 0, spectrum), level).T
    return np.ascontiguousarray(spectrum)


def _folded(spectra: Array, level: int, mean: bool = False) -> Array:
    """The sum or the mean of the 2**level aliases of each frequency along the last axis."""
    *rest, length = spectra.shape
    kept = length >> level
    total: Array = spectra[..., : kept << level].reshape(*rest, 2**level, kept).sum(-2)
    return total / 2**level if mean else total
