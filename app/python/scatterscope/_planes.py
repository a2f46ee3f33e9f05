"""A scattering step on the last axes of host arrays, for the front ends that take NumPy's.

A plane is one channel of a signal, an image or a volume.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scatterscope import _engine
from scatterscope._arguments import Array, dense, trace
from scatterscope._operators import default_threads, operator_for


@functools.lru_cache(maxsize=256)
def axes_of(step: str) -> int:
    return _engine.space_axes((step,))


def maps_shape(step: str, shape: Sequence[Any]) -> tuple[Any, ...]:
    """Any length but the plane's may be unknown."""
    axes = axes_of(step)
    return (*shape[:-axes], *trace((step,), (1, 1, *shape[-axes:]))[0][1:])


def forward(step: str, input: ArrayLike) -> Array:
    x = dense("the input", input)
    operator = _operator(step, x)
    maps = np.empty((*x.shape[: -axes_of(step)], *operator.output_shape[1:]), x.dtype)
    operator.forward(x, maps)
    return maps


def backward(step: str, input: ArrayLike, output_gradient: ArrayLike) -> Array:
    x = dense("the input", input)
    gradient = np.empty_like(x)
    _operator(step, x).backward(x, dense("the output gradient", output_gradient), gradient)
    return gradient


def _operator(step: str, x: Array) -> _engine.Operator:
    return operator_for(
        (step,), (1, *x.shape[-axes_of(step) :]), x.itemsize == 8, "cpu", 0, default_threads()
    )
