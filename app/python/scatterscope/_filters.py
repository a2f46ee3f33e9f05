"""The engine's filters, and Kymatio's layout of them."""

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple, NoReturn, SupportsIndex

import numpy as np

from scatterscope import _engine
from scatterscope._arguments import Array, Shape, whole_number
from scatterscope._errors import Refusal

Filter = dict[str, Any]


class Filters(NamedTuple):
    """Spectra, as any framework's arrays. Those of level r are for signals that are subsampled by 2**r."""

    low_pass: list[Any]  # By level.
    wavelets: list[list[Any]]  # By scale and level, each with an axis of orientations.


def filter_bank(M: SupportsIndex, N: SupportsIndex, J: SupportsIndex, L: SupportsIndex = 8) -> dict[str, Any]:
    """The filters' spectra on a grid of M by N, as `{"phi": ..., "psi": [...]}` in Kymatio's layout.

    Each filter is a dictionary, with its scale `j`, a wavelet's angle `theta`, and its `levels`. Level r is
    the float32 spectrum for signals that are subsampled by 2**r.
    """
    step = f"scatter:J={whole_number('J', J)},L={whole_number('L', L)}"
    grid = whole_number("M", M, least=1), whole_number("N", N, least=1)
    phi, *psi = in_kymatios_layout(filters_of(step, grid))
    return {"phi": phi, "psi": psi}


def compute_padding(M: int, N: int, J: int) -> tuple[int, int]:
    """The size to which an image of M by N is padded, which is the size that `pre_pad` takes."""
    stride = 1 << whole_number("J", J, least=0)
    return (M // stride + 2) * stride, (N // stride + 2) * stride


@functools.lru_cache(maxsize=4)
def filters_of(step: str, grid: Shape) -> Filters:
    """In float64. Callers share them, so none may change them."""
    scales, spectra = _engine.spectra(step, *grid)
    return Filters(
        [_cropped(spectra[0], level) for level in range(scales)],
        [
            [_cropped(wavelets, level) for level in range(level_count(j, scales))]
            for j, wavelets in enumerate(np.split(spectra[1:], scales))
        ],
    )


def in_kymatios_layout(filters: Filters) -> list[Filter]:
    """Copies of φ and then of each ψ."""

    def entry(levels: Iterable[Array], **place: int) -> Filter:
        return {"levels": [level.astype(np.float32) for level in levels], **place}

    return [entry(filters.low_pass, j=len(filters.wavelets))] + [
        entry(levels, j=j, theta=theta)
        for j, scale in enumerate(filters.wavelets)
        for theta, levels in enumerate(zip(*scale, strict=True))
    ]


def read_only(filters: Filters) -> tuple[Filter, ...]:
    return tuple(map(_ReadOnlyFilter, in_kymatios_layout(filters)))


class _ReadOnlyFilter(dict[str, Any]):
    """A transform would not notice a change to its filter, so none is allowed. A copy is an ordinary one."""

    def __init__(self, filter: Filter) -> None:
        super().__init__(filter, levels=tuple(filter["levels"]))
        for level in self["levels"]:
            level.flags.writeable = False

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise Refusal(
            "phi and psi are read-only; to alter filters, use the PyTorch module's register_filters"
        )

    __setitem__ = __ior__ = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self | {"levels": list(self["levels"])},)


def level_count(j: int, J: int) -> int:
    """A wavelet filters only signals of finer scales, but Kymatio keeps one level more for most."""
    return max(min(j + 1, J - 1), 1)


def _cropped(spectra: Array, level: int) -> Array:
    """The low frequencies, folded onto a grid 2**level times smaller. It rounds as Kymatio's crop does."""
    for _ in range(2 if level else 0):
        *rest, length = spectra.shape
        kept, start = length >> level, length >> (level + 1)
        high = range(start, start + (length * (2**level - 1) >> level))
        low = np.where(np.isin(np.arange(length), high), 0, spectra)
        spectra = low[..., : kept << level].reshape(*rest, 2**level, kept).sum(-2).swapaxes(-1, -2)
    return np.ascontiguousarray(spectra)
