"""Scattering, and any other steps, as PyTorch modules: on the CPU and on CUDA, with autograd."""

import re
from collections.abc import Sequence
from typing import Any

from scatterscope import _masks
from scatterscope._arguments import (
    PICKLE_VERSION,
    checked_shape,
    migrated_pipeline,
    pipeline_steps,
    require_batch,
    trace,
)
from scatterscope._errors import Refusal, TypeRefusal, needing
from scatterscope._filters import Banks
from scatterscope._scattering import ScatteringBase, keys_of_paths
from scatterscope._scattering1d import Base1D
from scatterscope._scattering2d import Base2D
from scatterscope._scattering3d import Base3D

with needing("torch"):
    import torch
    from torch import Tensor

from scatterscope import _checkpoints
from scatterscope._torch_operators import apply, apply_with_filters, unaveraged
from scatterscope._torch_twin import COMPLEX

__all__ = ["HarmonicScattering3D", "Pipeline", "Scattering1D", "Scattering2D"]

torch.compiler.assume_constant_result(keys_of_paths)


def _checked(x: Tensor) -> Tensor:
    if not isinstance(x, Tensor):
        raise TypeRefusal(f"the input must be a PyTorch tensor, not {type(x).__name__}")
    if x.layout != torch.strided or x.is_nested:
        raise TypeRefusal(
            f"the input must be a dense tensor, not {'a nested one' if x.is_nested else x.layout}"
        )
    if x.device.type not in ("cpu", "cuda", "meta"):
        raise Refusal(f"the input must be on the CPU or on a CUDA device, not on {x.device}")
    if x.dtype in (torch.float32, torch.float64):
        return x
    if x.is_floating_point() and not x.is_meta and torch.is_autocast_enabled(x.device.type):
        return x
    raise TypeRefusal(f"the input must be float32 or float64, not {x.dtype}")


def _present_pixels(mask: Tensor | bool, x: Tensor) -> Tensor:
    if mask is True:
        return x.new_ones((), dtype=torch.bool)
    if not isinstance(mask, Tensor) or mask.ndim == 0:
        return torch.from_numpy(
            _masks.present_pixels(mask.item() if isinstance(mask, Tensor) else mask, x.shape)
        )
    _masks.require_fit(mask.shape, x.shape)
    return (mask != 0) & ~mask.isnan()


class _Scattering(ScatteringBase, torch.nn.Module):
    def scattering(self, input: Tensor) -> Any:
        """Returns the maps of all K paths as a tensor, or one by one if `out_type` says so."""
        x = _checked(input)
        step, plane = self._checked(x.shape)
        held = _checkpoints.held_by(self, step) if self._holds_filters() else None
        if not self._averages():
            return self._by_path(unaveraged(x, step, held))
        if held is None:
            maps = apply(x.reshape(-1, 1, *plane), (step,))
        else:
            maps = apply_with_filters(x.reshape(-1, *plane), step, plane, held)
        maps = maps.reshape(x.shape[: -len(plane)] + maps.shape[-1 - len(plane) :])
        return self._arranged(COMPLEX, maps, x.shape)

    def forward(self, input: Tensor) -> Any:
        """The same as `scattering`."""
        return self.scattering(input)

    def register_filters(self) -> None:
        """Makes the filters buffers, with Kymatio's names: `tensor0` and so on. They can then be altered.

        From now on the module computes with those buffers, in plain PyTorch operations, which are slower.
        """
        if not self._holds_filters():
            for name, spectrum in _checkpoints.as_buffers(self._banks()).items():
                self.register_buffer(name, spectrum)

    def extra_repr(self) -> str:
        return self._described()

    def _holds_filters(self) -> bool:
        return hasattr(self, "tensor0")

    def _banks(self) -> Banks:
        return _checkpoints.shown_by(self, self._step()) if self._holds_filters() else super()._banks()

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, *rest: Any, **named: Any
    ) -> None:
        """Kymatio's module keeps its filters in the state. Only altered ones are taken."""
        is_filter = re.compile(re.escape(prefix) + r"tensor\d+").fullmatch
        saved = {key.removeprefix(prefix): value for key, value in state_dict.items() if is_filter(key)}
        if saved and not self._holds_filters():
            if _checkpoints.are_unaltered(saved, self._kymatios_step(), len(self._plane())):
                state_dict = {key: value for key, value in state_dict.items() if not is_filter(key)}
            else:
                self.register_filters()
                for name in saved.keys() & self._buffers.keys():
                    setattr(self, name, getattr(self, name).to(saved[name]))
        super()._load_from_state_dict(state_dict, prefix, *rest, **named)


class Scattering1D(Base1D, _Scattering):
    """Kymatio's 1-D scattering transform as a module, from `[..., N]` to `[..., K, n]`.

    It computes where its input lies, and in its input's type. It has no parameters, and no buffers unless
    its filters were altered.
    """


class Scattering2D(Base2D, _Scattering):
    """Kymatio's 2-D scattering transform as a module, from `[..., H, W]` to `[..., K, h, w]`.

    It computes where its input lies, and in its input's type. It has no parameters, and no buffers unless
    its filters were altered.
    """


class HarmonicScattering3D(Base3D, _Scattering):
    """Kymatio's solid harmonic scattering as a module, from `[..., D, H, W]` to `[..., P, L + 1, Q]`.

    It computes where its input lies, and in its input's type. It has no parameters and no buffers.
    """

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, *rest: Any, **named: Any
    ) -> None:
        """Kymatio's module keeps its filters in the state. They must be the ones that this computes."""
        is_filter = re.compile(re.escape(prefix) + r"tensor(\d+|_gaussian_filter)").fullmatch
        saved = {key.removeprefix(prefix): value for key, value in state_dict.items() if is_filter(key)}
        _checkpoints.require_own_harmonics(saved, self._step())
        others = {key: value for key, value in state_dict.items() if not is_filter(key)}
        super()._load_from_state_dict(others, prefix, *rest, **named)


class Pipeline(torch.nn.Module):
    """Steps, each as on the command line, as a module. It computes where its input lies."""

    def __init__(self, *steps: str) -> None:
        super().__init__()
        self._version_of_pickle = PICKLE_VERSION
        self.steps = pipeline_steps(steps)

    def forward(self, x: Tensor, *, mask: Tensor | bool | None = None) -> Tensor:
        """Transforms `[B,C,N]`, `[B,C,H,W]` or `[B,C,D,H,W]`. Scattering adds an axis of paths after C.

        In `mask`, 0 marks a missing pixel. With any mask, even `True`, NaN and infinity are missing too.
        """
        x = _checked(x)
        require_batch(x.shape)
        return apply(x, self.steps, _present_pixels(mask, x) if _masks.is_given(mask) else None)

    def paths(self, shape: Sequence[int]) -> list[str]:
        """For inputs of this shape, each map's name along K, such as "S1_j0_l3". None without scattering."""
        return trace(self.steps, checked_shape(shape))[1]

    def extra_repr(self) -> str:
        return ", ".join(map(repr, self.steps))

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(migrated_pipeline(state))  # type: ignore[no-untyped-call]
