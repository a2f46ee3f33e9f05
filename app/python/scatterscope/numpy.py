"""Scattering, and any other steps, on NumPy arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scatterscope import _engine, _masks, _planes, _twin
from scatterscope._arguments import (
    PICKLE_VERSION,
    Array,
    checked_shape,
    dense,
    migrated_pipeline,
    pipeline_steps,
    require_batch,
    trace,
    whole_number,
)
from scatterscope._errors import Refusal, TypeRefusal
from scatterscope._files import warn_of_result
from scatterscope._operators import default_threads, operator_for
from scatterscope._scattering import ScatteringBase
from scatterscope._scattering1d import Base1D
from scatterscope._scattering2d import Base2D
from scatterscope._scattering3d import Base3D

__all__ = ["HarmonicScattering3D", "Pipeline", "Scattering1D", "Scattering2D"]

_OPERATIONS = _twin.operations_of(np)


class _Scattering(ScatteringBase):
    def scattering(self, input: ArrayLike) -> Any:
        """Returns the maps of all K paths as an array, or one by one if `out_type` says so."""
        x = dense("the input", input)
        step, plane = self._checked(x.shape)
        if not self._averages():
            paths = _twin.unaveraged(_OPERATIONS, x, step, x.shape[:-1])
            return self._by_path(path.astype(x.dtype) for path in paths)  # NumPy 1 has only float64 FFTs.
        warn_of_result((step,), (1, 1, *plane), x.ctypes.data)
        maps = _planes.forward(step, x)
        return self._arranged(_OPERATIONS, maps, x.shape)

    def __call__(self, input: ArrayLike) -> Any:
        """The same as `scattering`."""
        return self.scattering(input)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._described()})"


class Scattering1D(Base1D, _Scattering):
    """Kymatio's 1-D scattering transform, from `[..., N]` to `[..., K, n]`, in its input's type."""


class Scattering2D(Base2D, _Scattering):
    """Kymatio's 2-D scattering transform, from `[..., H, W]` to `[..., K, h, w]`, in its input's type."""


class HarmonicScattering3D(Base3D, _Scattering):
    """Kymatio's solid harmonic scattering, from `[..., D, H, W]` to `[..., P, L + 1, Q]`."""


class Pipeline:
    """Steps, one after another, on batches of float32 or float64 images or signals of any size.

    Args:
        steps: Each as on the command line, such as "resize:size=224" or "scatter:J=3".
        backend: "cpu", "cuda" or "reference".
        device: Which GPU.
        threads: By default, OMP_NUM_THREADS or every core that the process may use.
    """

    def __init__(
        self, *steps: str, backend: str = "cpu", device: int = 0, threads: int | None = None
    ) -> None:
        self._version_of_pickle = PICKLE_VERSION
        self.steps = pipeline_steps(steps)
        self.backend = str(backend)
        self.device = whole_number("device", device, least=0)
        self.threads = None if threads is None else whole_number("threads", threads, least=1)

    def __call__(self, x: ArrayLike, out: Array | None = None, *, mask: ArrayLike | None = None) -> Array:
        """Transforms `[B,C,N]`, `[B,C,H,W]` or `[B,C,D,H,W]`, into `out` if it is given.

        Scattering adds an axis of paths, and gives `[B,C,K,n]` or `[B,C,K,h,w]`. In `mask`, 0 marks a missing
        pixel. With any mask, even `True`, NaN and infinity in `x` are missing too.
        """
        x = dense("the input", x)
        operator = self._operator(x, mask)
        shape = (len(x), *operator.output_shape)
        if out is None:
            out = np.empty(shape, x.dtype)
        elif not isinstance(out, np.ndarray):
            raise TypeRefusal(f"out must be a NumPy array, not {type(out).__name__}")
        else:
            _require_like("out", out, shape, x)
            if not out.flags.writeable:
                raise Refusal("out is read-only")
        if out.flags.carray:
            warn_of_result(self.steps, x.shape, x.ctypes.data)
            operator.forward(x, out, _mask_bytes(mask, x))
        else:
            out[...] = self(x, mask=mask)
        return out

    def backward(self, x: ArrayLike, output_gradient: ArrayLike, *, mask: ArrayLike | None = None) -> Array:
        """The gradient at `x` of the sum of `output_gradient` times the output. It needs no forward call."""
        x, output_gradient = dense("the input", x), dense("the output gradient", output_gradient)
        operator = self._operator(x, mask)
        _require_like("the output gradient", output_gradient, (len(x), *operator.output_shape), x)
        gradient = np.empty(x.shape, x.dtype)
        operator.backward(x, output_gradient, gradient, _mask_bytes(mask, x))
        return gradient

    def paths(self, shape: Sequence[int]) -> list[str]:
        """For inputs of this shape, each map's name along K, such as "S1_j0_l3". None without scattering."""
        return trace(self.steps, checked_shape(shape))[1]

    def _operator(self, x: Array, mask: ArrayLike | None) -> _engine.Operator:
        require_batch(x.shape)
        return operator_for(self.steps, x.shape[1:], x.itemsize == 8, *self._where(), _masks.is_given(mask))

    def _where(self) -> tuple[str, int, int]:
        return self.backend, self.device, self.threads or default_threads()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(migrated_pipeline(state))

    def __repr__(self) -> str:
        return f"Pipeline({', '.join(map(repr, self.steps))}, backend={self.backend!r})"


def _mask_bytes(mask: ArrayLike | None, x: Array) -> NDArray[np.uint8] | None:
    if not _masks.is_given(mask) or mask is True:
        return None
    return np.broadcast_to(_masks.present_pixels(mask, x.shape), x.shape).astype(np.uint8, order="C")


def _require_like(name: str, array: Array, shape: Sequence[int], x: Array) -> None:
    if array.shape != shape:
        raise Refusal(f"{name} must have the shape {shape}, not {array.shape}")
    if array.dtype != x.dtype:
        raise TypeRefusal(f"{name} must be {x.dtype}, as the input is, not {array.dtype}")


def _require_pipeline(pipeline: object) -> None:
    if not isinstance(pipeline, Pipeline):
        raise TypeRefusal(f"the first argument must be a scatterscope.Pipeline, not {pipeline!r}")
