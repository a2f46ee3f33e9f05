"""Computing with missing pixels, which goes through the host whatever the back end."""

import threading

import numpy as np
from numpy.typing import ArrayLike

from scatterscope import _engine
from scatterscope._arguments import Array
from scatterscope._errors import Refusal
from scatterscope._operators import checked_backend

_own = threading.local()  # An executor keeps its plans, and serves one thread.


def with_holes(x: Array, mask: ArrayLike) -> Array:
    """A copy of `x` with NaN wherever the mask is 0 or NaN, or `x` is not finite."""
    flags = np.asarray(mask)
    if flags.ndim == 3 or flags.ndim > x.ndim:
        raise Refusal(f"the mask must be [H,W], or have all the input's axes, not {flags.shape}")
    try:
        present = np.broadcast_to(np.abs(flags) > 0, x.shape)
    except ValueError:
        raise Refusal(f"a mask of {flags.shape} does not fit an input of {x.shape}") from None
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
