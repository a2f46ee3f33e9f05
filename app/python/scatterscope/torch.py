"""Scattering, and any other steps, as PyTorch modules: on the CPU and on CUDA, with autograd.

Tensors reach the engine through DLPack, so the package is not tied to a version of PyTorch.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, cast

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack  # type: ignore[attr-defined]

from scatterscope import _masks
from scatterscope._arguments import (
    PICKLE_VERSION,
    checked_shape,
    migrated_pipeline,
    pipeline_steps,
    require_batch,
    trace,
)
from scatterscope._errors import Refusal, TypeRefusal
from scatterscope._files import warn_of_result
from scatterscope._operators import operator_for
from scatterscope._scattering import ScatteringBase, wavelets_of_paths

__all__ = ["Pipeline", "Scattering2D"]

_STEP_SEPARATOR = ";"  # An operator's schema has no list of strings.


def _output_shape(x: Tensor, steps: str) -> tuple[int, ...]:
    """Under torch.compile only the batch stays symbolic, since filters are made for one size of image."""
    return (x.shape[0], *trace(steps.split(_STEP_SEPARATOR), (1, *map(int, x.shape[1:])))[0])


def _computed_type(x: Tensor) -> torch.dtype:
    """Under autocast, half precision is widened, as it is for PyTorch's own FFTs."""
    return torch.float64 if x.dtype == torch.float64 else torch.float32


def _on_device_of(x: Tensor) -> AbstractContextManager[object]:
    """The engine puts the current device back only if CUDA has started there."""
    return torch.cuda.device(x.device) if x.is_cuda else nullcontext()


def _compute(steps: str, x: Tensor, mask: Tensor | None, output_gradient: Tensor | None = None) -> Tensor:
    """A backward pass if there is a gradient, and otherwise a forward one."""
    backward, x = output_gradient is not None, x.to(_computed_type(x))
    operator = operator_for(
        tuple(steps.split(_STEP_SEPARATOR)),
        tuple(x.shape[1:]),
        x.dtype == torch.float64,
        x.device.type,
        (x.device.index or 0) if x.is_cuda else 0,
        1 if x.is_cuda else torch.get_num_threads(),
        masked=mask is not None,
        capturing=x.is_cuda and torch.cuda.is_current_stream_capturing(),
    )
    result = x.new_empty(x.shape if backward else (len(x), *operator.output_shape))
    inputs = (x,) if output_gradient is None else (x, output_gradient)
    arrays = [to_dlpack(tensor.detach().contiguous()) for tensor in (*inputs, result)]
    if mask is not None:
        arrays.append(to_dlpack(mask.expand(x.shape).to(torch.uint8).contiguous()))
    if not backward:
        warn_of_result(steps.split(_STEP_SEPARATOR), x.shape, x.data_ptr())
    call: Callable[..., None] = operator.backward if backward else operator.forward
    if x.is_cuda:
        # PyTorch's allocator reuses memory in the order of the stream, so these may be freed while queued.
        workspace = x.new_empty(operator.workspace_bytes(len(x), backward), dtype=torch.uint8)
        call(
            *arrays,
            workspace=to_dlpack(workspace),
            stream=torch.cuda.current_stream(x.device).cuda_stream,
        )
    else:
        call(*arrays)
    return result


def _refuse_tangents(*tensors: Tensor) -> None:
    if any(forward_ad.unpack_dual(tensor).tangent is not None for tensor in tensors):
        raise Refusal("Scatterscope's steps have no forward-mode derivative; use backward or autograd.grad")


class _Differentiated(torch.autograd.Function):
    """Either operator, with its arguments."""

    @staticmethod
    def forward(
        ctx: Any, operator: Callable[..., Tensor], steps: str, mask: Tensor | None, *tensors: Tensor
    ) -> Tensor:
        ctx.operator, ctx.steps = operator, steps
        ctx.save_for_backward(tensors[0], mask)
        with torch._C._AutoDispatchBelowAutograd():
            return operator(*tensors, steps, mask)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[None, None, None, Tensor]:
        if ctx.operator is _backward:
            raise Refusal("Scatterscope's steps have a first derivative, but no second")
        x, mask = ctx.saved_tensors
        return None, None, None, _backward(x, gradients[0], ctx.steps, mask)


def _define(
    name: str, schema: str, shape_of: Callable[[Tensor, str], Sequence[int]]
) -> Callable[..., Tensor]:
    """Not by `custom_op`, whose autograd kernel takes a forward-mode derivative to be zero.

    The refusal must be in that kernel: an exported or traced graph keeps nothing but the operator, and nested
    transforms each show their tangent only there.
    """
    _library.define(
        f"{name}({schema}, str steps, Tensor? mask=None) -> Tensor", tags=torch.Tag.pt2_compliant_tag
    )
    operator: Callable[..., Tensor] = getattr(torch.ops.scatterscope, name).default

    count = schema.count("Tensor")

    def split(arguments: Sequence[Any]) -> tuple[Sequence[Tensor], str, Tensor | None]:
        """The dispatcher leaves out a last argument that is at its default."""
        return arguments[:count], arguments[count], (*arguments, None)[count + 1]

    def compute(*arguments: Any) -> Tensor:
        (x, *gradient), steps, mask = split(arguments)
        with _on_device_of(x):
            return _compute(steps, x, mask, *gradient)

    def fake(x: Tensor, *rest: Any) -> Tensor:
        return x.new_empty(shape_of(x, rest[count - 1]), dtype=_computed_type(x))

    def differentiate(*arguments: Any) -> Tensor:
        tensors, steps, mask = split(arguments)
        _refuse_tangents(*tensors)
        if torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors):
            return cast(Tensor, _Differentiated.apply(operator, steps, mask, *tensors))  # type: ignore[no-untyped-call]
        with torch._C._AutoDispatchBelowAutograd():
            return operator(*arguments)

    for device in ("CPU", "CUDA"):
        _library.impl(name, torch._disable_dynamo(compute), device)  # type: ignore[attr-defined]
    _library.impl(name, differentiate, "Autograd")
    torch.library.register_fake(f"scatterscope::{name}", fake, lib=_library)
    return operator


_library = torch.library.Library("scatterscope", "FRAGMENT")
_forward = _define("forward", "Tensor x", _output_shape)
_backward = _define("backward", "Tensor x, Tensor output_gradient", lambda x, _steps: x.shape)

torch.compiler.assume_constant_result(wavelets_of_paths)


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


def _apply(x: Tensor, steps: str, mask: Tensor | None = None) -> Tensor:
    through_host = x.is_cuda and x.dtype == torch.float64  # Only `reference` has float64.
    placed = x.cpu() if through_host else x
    output: Tensor = _forward(placed, steps, None if mask is None else mask.to(placed.device))
    return output.to(x.device) if through_host else output


def _present_pixels(mask: Tensor | bool, x: Tensor) -> Tensor:
    if mask is True:
        return x.new_ones((), dtype=torch.bool)
    if not isinstance(mask, Tensor) or mask.ndim == 0:
        return torch.from_numpy(
            _masks.present_pixels(mask.item() if isinstance(mask, Tensor) else mask, x.shape)
        )
    _masks.require_fit(mask.shape, x.shape)
    return (mask != 0) & ~mask.isnan()


class Scattering2D(ScatteringBase, torch.nn.Module):
    """Kymatio's 2-D scattering transform as a module, from `[..., H, W]` to `[..., K, h, w]`.

    It computes where its input lies, and in its input's type. It has no parameters and no buffers.
    """

    def scattering(self, input: Tensor) -> Any:
        """Returns the maps of all K paths as a tensor, or as dictionaries if `out_type` is "list"."""
        x = _checked(input)
        step, plane = self._step(self.pre_pad), self._checked_plane(x.shape)
        maps = _apply(x.reshape(-1, 1, *plane), step)
        maps = maps.reshape(x.shape[:-2] + maps.shape[2:])
        if self._wants_list():
            # The views themselves could not be changed in place, as Kymatio's maps can.
            return self._as_list(map(torch.clone, maps.unbind(-3)), wavelets_of_paths(step, plane))
        return maps

    def forward(self, input: Tensor) -> Any:
        """The same as `scattering`."""
        return self.scattering(input)

    def extra_repr(self) -> str:
        return self._described()

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, *rest: Any, **named: Any
    ) -> None:
        """Kymatio's module keeps its filters in the state. Ours follow from the arguments."""
        filters = re.compile(re.escape(prefix) + r"tensor\d+")
        others = {key: value for key, value in state_dict.items() if not filters.fullmatch(key)}
        super()._load_from_state_dict(others, prefix, *rest, **named)


class Pipeline(torch.nn.Module):
    """Steps, each as on the command line, as a module. It computes where its input lies."""

    def __init__(self, *steps: str) -> None:
        super().__init__()
        self._version_of_pickle = PICKLE_VERSION
        self.steps = pipeline_steps(steps)

    def forward(self, x: Tensor, *, mask: Tensor | bool | None = None) -> Tensor:
        """Transforms `[B,C,H,W]` or `[B,C,D,H,W]`. Scattering gives `[B,C,K,h,w]`.

        In `mask`, 0 marks a missing pixel. With any mask, even `True`, NaN and infinity are missing too.
        """
        x = _checked(x)
        require_batch(x.shape)
        return _apply(
            x, _STEP_SEPARATOR.join(self.steps), _present_pixels(mask, x) if _masks.is_given(mask) else None
        )

    def paths(self, shape: Sequence[int]) -> list[str]:
        """For inputs of this shape, each map's name along K, such as "S1_j0_l3". None without scattering."""
        return trace(self.steps, checked_shape(shape))[1]

    def extra_repr(self) -> str:
        return ", ".join(map(repr, self.steps))

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(migrated_pipeline(state))  # type: ignore[no-untyped-call]
