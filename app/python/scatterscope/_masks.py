"""Computing with missing pixels, which goes through the host whatever the back end."""

import threading
from typing import TypeGuard, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from scatterscope import _engine
from scatterscope._arguments import Array, unmasked
from scatterscope._errors import Refusal
from scatterscope._operators import checked_backend

_Mask = TypeVar("_Mask")

_own = threading.local()  # An executor keeps its plans, and serves one thread.


def is_given(mask: _Mask | None) -> TypeGuard[_Mask]:
    """False is the opposite of True, which asks for masking."""
    return mask is not None and mask is not False and mask is not np.False_


def with_holes(x: Array, mask: ArrayLike) -> Array:
    """A copy of `x` with NaN wherever the mask is 0 or NaN, or `x` is not finite."""
    present = np.abs(np.asarray(unmasked("the mask", mask))) > 0
    # Broadcasting may repeat a mask for each plane, but must not stretch one across a plane.
    fits = present.ndim in (2, x.ndim) and present.shape[-2:] == x.shape[-2:]
    fits = fits and all(own in (1, length) for own, length in zip(present.shape[:-2], x.shape, strict=False))
    if not fits and not (present.ndim == 0 and present):
        raise Refusal(
            f"a mask of {present.shape} does not fit an input of {x.shape}; it must be True, or "
            f"{x.shape[-2:]}, or have all the input's axes, where any but the last two may be 1"
        )
    return np.ascontiguousarray(np.where(present & np.isfinite(x), x, x.dtype.type(np.nan)))


def compute(
    steps: tuple[str, ...],
    holed: Array,
    output_gradient: Array | None,
    backend: str,
    device: int,
    threads: int,
) -> Array:
    """A backward pass if there is a gradient, and otherwise a forward one."""
    if not hasattr(_own, "executor"):
        _own.executor = _engine.MaskedExecutor()
    backend = checked_backend(backend, device, holed.itemsize == 8)
    result: Array = _own.executor.compute(steps, holed, output_gradient, backend, device, threads)
    return result
