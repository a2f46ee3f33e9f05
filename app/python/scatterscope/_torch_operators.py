"""The engine as two PyTorch operators, one for each pass. The twin gives the derivatives that they lack.

Tensors reach the engine through DLPack, so the package is not tied to a version of PyTorch.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, cast

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack  # type: ignore[attr-defined]

from scatterscope import _twin
from scatterscope._arguments import trace
from scatterscope._errors import Refusal
from scatterscope._files import warn_of_result
from scatterscope._filters import Banks
from scatterscope._operators import operator_for
from scatterscope._torch_twin import COMPLEX, PAIRED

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


def _operations() -> _twin.Operations:
    return PAIRED if torch.onnx.is_in_onnx_export() else COMPLEX


def _by_twin(
    purpose: str, steps: str, mask: Tensor | None, x: Tensor, gradient: Tensor | None = None
) -> Tensor:
    """The same as `_compute`."""
    if mask is not None:
        raise Refusal(f"a masked call cannot serve for {purpose}")
    if gradient is not None:
        return cast(Tensor, torch.func.vjp(partial(_by_twin, purpose, steps, mask), x)[1](gradient)[0])
    planes = x.to(_computed_type(x)).flatten(0, 1)
    maps: Tensor = _twin.as_engine(_operations(), planes, steps.split(_STEP_SEPARATOR), purpose)
    return maps.reshape(-1, x.shape[1], *maps.shape[1:])


class _Differentiated(torch.autograd.Function):
    """Either operator, with its arguments."""

    @staticmethod
    def forward(
        ctx: Any, operator: Callable[..., Tensor], steps: str, mask: Tensor | None, *tensors: Tensor
    ) -> Tensor:
        ctx.operator, ctx.steps = operator, steps
        ctx.save_for_backward(mask, *tensors)
        with torch._C._AutoDispatchBelowAutograd():
            return operator(*tensors, steps, mask)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        mask, *tensors = ctx.saved_tensors
        if ctx.operator is _forward:
            return None, None, None, _backward(*tensors, *gradients, ctx.steps, mask)
        twin = partial(_by_twin, "a second derivative", ctx.steps, mask)
        return None, None, None, *torch.func.vjp(twin, *tensors)[1](*gradients)


def _with_leading(length: int, argument: Any, axis: int | None) -> Any:
    if not isinstance(argument, Tensor):
        return argument
    return argument.expand(length, *argument.shape) if axis is None else argument.movedim(axis, 0)


def _define(
    name: str, schema: str, shape_of: Callable[[Tensor, str], Sequence[int]]
) -> Callable[..., Tensor]:
    """Not by `custom_op`, whose autograd kernel takes a forward-mode derivative to be zero.

    The twin takes over in that kernel: an exported or traced graph keeps nothing but the operator, and nested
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
        if any(forward_ad.unpack_dual(tensor).tangent is not None for tensor in tensors):
            return _by_twin("forward-mode differentiation", steps, mask, *tensors)
        if torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors):
            if torch._C._are_functorch_transforms_active():
                return _by_twin("torch.func's derivatives", steps, mask, *tensors)
            return cast(Tensor, _Differentiated.apply(operator, steps, mask, *tensors))  # type: ignore[no-untyped-call]
        with torch._C._AutoDispatchBelowAutograd():
            return operator(*arguments)

    def batched(info: Any, axes: Sequence[int | None], *arguments: Any) -> tuple[Tensor, int]:
        """vmap's axis joins the batch."""
        tensors, steps, mask = split(list(map(partial(_with_leading, info.batch_size), arguments, axes)))
        x = tensors[0]
        if mask is not None:
            mask = mask[(slice(None), *[None] * (x.ndim - mask.ndim))].expand(x.shape).flatten(0, 1)
        return operator(*(each.flatten(0, 1) for each in tensors), steps, mask).unflatten(0, x.shape[:2]), 0

    for device in ("CPU", "CUDA"):
        _library.impl(name, torch._disable_dynamo(compute), device)  # type: ignore[attr-defined]
    _library.impl(name, differentiate, "Autograd")
    torch.library.register_fake(f"scatterscope::{name}", fake, lib=_library)
    if hasattr(torch.library, "register_vmap"):  # PyTorch 2.4 loops instead.
        torch.library.register_vmap(f"scatterscope::{name}", batched, lib=_library)
    return operator


_library = torch.library.Library("scatterscope", "FRAGMENT")
_forward = _define("forward", "Tensor x", _output_shape)
_backward = _define("backward", "Tensor x, Tensor output_gradient", lambda x, _steps: x.shape)

torch.compiler.assume_constant_result(_twin.cascade_of)


def apply(x: Tensor, steps: Sequence[str], mask: Tensor | None = None) -> Tensor:
    text = _STEP_SEPARATOR.join(steps)
    if torch.onnx.is_in_onnx_export():
        return _by_twin("ONNX export", text, mask, x)
    through_host = x.is_cuda and x.dtype == torch.float64  # `cuda` has only float32.
    placed = x.cpu() if through_host else x
    output: Tensor = _forward(placed, text, None if mask is None else mask.to(placed.device))
    return output.to(x.device) if through_host else output


def apply_with_filters(planes: Tensor, step: str, plane: tuple[int, ...], banks: Banks) -> Tensor:
    cascade = _twin.cascade_of((step,), plane, "altered filters")
    return cast(Tensor, _twin.scatter(_operations(), planes.to(_computed_type(planes)), cascade, banks))


def unaveraged(x: Tensor, step: str, banks: Banks | None) -> list[Tensor]:
    return _unaveraged(x, step) if banks is None else _unaveraged_with(x, step, banks)


def _unaveraged_with(x: Tensor, step: str, banks: Banks | None) -> list[Tensor]:
    return _twin.unaveraged(_operations(), x.to(_computed_type(x)), step, x.shape[:-1], banks)


def _unaveraged(x: Tensor, step: str) -> list[Tensor]:
    return _unaveraged_with(x, step, None)


torch.compiler.allow_in_graph(_unaveraged)  # The compiler's first stage cannot follow the making of filters.
