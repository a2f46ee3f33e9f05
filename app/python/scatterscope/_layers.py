"""PyTorch modules under the profiler. Nothing here imports PyTorch unless the caller has."""

import contextlib
import inspect
import resource
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

Call = Callable[[], object]


class Span(NamedTuple):
    name: str
    step: str
    shape: Sequence[int]
    flops: float
    start_ms: float
    end_ms: float


def needs_input(call: object) -> bool:
    """Whether it is a module whose `forward` takes arguments."""
    if "torch" not in sys.modules or not isinstance(call, sys.modules["torch"].nn.Module):
        return False
    try:
        return bool(inspect.signature(call.forward).parameters)
    except ValueError:  # A scripted module has no signature.
        return True


@contextlib.contextmanager
def on_random_input(
    module: Any, shape: Sequence[int], layout: str, backward: bool, float64: bool
) -> Iterator[tuple[Call, str]]:
    """A call of the module, and the name of its GPU if it has one. The module is left as it was found."""
    import torch

    weights = [weight for weight in module.parameters() if weight.requires_grad]
    default = torch.zeros((), dtype=torch.float64 if float64 else None)
    tensors = [*module.parameters(), *module.buffers(), default]
    like = next(tensor for tensor in tensors if tensor.is_floating_point())
    data = torch.rand(tuple(shape), generator=torch.Generator().manual_seed(0)).to(like.device, like.dtype)
    if layout == "nhwc":
        data = data.movedim(1, -1).contiguous().movedim(-1, 1)
    data.requires_grad_(backward)

    def call() -> None:
        with torch.set_grad_enabled(backward):
            output = module(data)
        if backward:
            torch.autograd.grad(output, [data, *weights], torch.ones_like(output), allow_unused=True)
        if like.is_cuda:
            torch.cuda.synchronize(like.device)

    # In training mode, a batch normalisation would learn from our noise.
    kept = [(buffer, buffer.clone()) for buffer in module.buffers()]
    try:
        yield call, torch.cuda.get_device_name(like.device) if like.is_cuda else ""
    finally:
        with torch.no_grad():
            for buffer, values in kept:
                buffer.copy_(values)


def _clocks() -> tuple[float, float, int]:
    switches = resource.getrusage(resource.RUSAGE_THREAD).ru_nivcsw
    return 1000 * time.perf_counter(), 1000 * time.thread_time(), switches


class _Recorder:
    """Gives each stretch of a call to the innermost module that is running."""

    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._thread = threading.get_ident()
        self._running: list[Any] = []
        self._backward: Any = None
        self._nodes: set[Any] = set()
        self._gpus: set[Any] = set()
        self._roots: dict[Any, None] = {}
        self._shapes: dict[Any, Sequence[int]] = {}
        self._stretches: list[tuple[Any, str, float, float, float]] = []
        self._last = _clocks()
        self._origin = self._last[0]

    def enter(self, module: Any, _inputs: Any) -> None:
        if not self._torch.compiler.is_compiling() and threading.get_ident() == self._thread:
            self.mark()
            if not self._running:
                self._roots[module] = None
            self._backward = None
            self._running.append(module)

    def leave(self, module: Any, _inputs: Any, output: Any) -> None:
        if self._torch.compiler.is_compiling() or threading.get_ident() != self._thread:
            return
        flops = 0.0
        if isinstance(output, self._torch.Tensor) and output.numel():
            self._shapes[module] = output.shape
            self._gpus |= {output.device} if output.is_cuda else set()
            if isinstance(
                module,
                self._torch.nn.Linear | self._torch.nn.Conv1d | self._torch.nn.Conv2d | self._torch.nn.Conv3d,
            ):
                flops = 2.0 * output.numel() * module.weight[0].numel()
            # A layer that returns its input, as Identity does, has no part in the backward pass.
            if (
                output.grad_fn is not None
                and output.grad_fn not in self._nodes
                and not any(module.children())
            ):
                self._nodes.add(output.grad_fn)
                output.grad_fn.register_prehook(lambda _gradients: self._go_back(module))
        self.mark(flops)
        self._running.pop()

    def _go_back(self, module: Any) -> None:
        self.mark()
        self._backward = module

    def mark(self, flops: float = 0) -> None:
        for gpu in self._gpus:
            self._torch.cuda.synchronize(gpu)
        (start, worked, switches), self._last = self._last, _clocks()
        end = self._last[0]
        lost_core = self._last[2] > switches and not self._gpus
        busy_until = min(start + self._last[1] - worked, end) if lost_core else end
        if self._running:
            self._stretches.append((self._running[-1], "", flops, start, busy_until))
        else:
            self._stretches.append((self._backward, " backward", 0, start, busy_until))
        if busy_until < end:
            self._stretches.append(("scheduling", "", 0, busy_until, end))

    def spans(self) -> list[Span]:
        paths: dict[Any, str] = {}
        for number, root in enumerate(self._roots):
            prefix = f"{type(root).__name__}{number + 1}" if len(self._roots) > 1 else ""
            paths = {module: path for path, module in root.named_modules(prefix=prefix)} | paths
        spans = []
        for owner, suffix, flops, start, end in self._stretches if self._roots else []:
            if owner is None or isinstance(owner, str):
                name, step = owner or "other", ""
            else:
                path, has_parts = paths.get(owner) or type(owner).__name__, any(owner.children())
                name = f"{path} {'own code' if has_parts else type(owner).__name__}{suffix}"
                step = path.split(".")[0] if "." in path or (has_parts and paths.get(owner)) else ""
            spans.append(
                Span(name, step, self._shapes.get(owner, ()), flops, start - self._origin, end - self._origin)
            )
        return spans


def record_layers(call: Call) -> list[Span]:
    """Makes the call, and returns what its modules did. Without any, that is nothing."""
    torch = sys.modules.get("torch")
    if torch is None:
        return []
    hooks, recorder = torch.nn.modules.module, _Recorder(torch)
    with (
        hooks.register_module_forward_pre_hook(recorder.enter),
        hooks.register_module_forward_hook(recorder.leave, always_call=True),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", ".*global hooks")  # A compiled module counts as one layer.
        call()
    recorder.mark()
    return recorder.spans()
