"""Each case as calls to Kymatio, PyTorch, oneDNN and OpenCV."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import torch
from cases import Case
from networks import network
from torch.nn import functional

Call = Callable[[], object]


@cache
def kymatio_transform(scales: int, plane: tuple[int, ...], device: str) -> Any:
    # Kymatio's usual imports fail with current SciPy; this one does not touch the part that fails.
    from kymatio.scattering2d.frontend.torch_frontend import ScatteringTorch2D

    return ScatteringTorch2D(scales, plane).to(device)


def torch_function(case: Case, device: str = "cpu") -> Callable[[Any], Any]:
    settings = dict(case.settings)
    if case.step == "scatter":
        return partial(kymatio_transform(settings["J"], case.shape[-2:], device))
    if case.step == "net":
        layout = torch.channels_last if case.channels_last else torch.contiguous_format
        model: Callable[[Any], Any] = network(settings["model"], settings.get("stride", 0)).to(
            device, memory_format=layout
        )
        return model
    if case.step == "fft":
        return lambda data: torch.fft.fft2(data.to(torch.complex64))
    mode, dims = settings.pop("mode"), settings.pop("dims")
    if case.step == "resize":
        prefix = "" if mode == "nearest" else {2: "bi", 3: "tri"}[dims]
        return partial(functional.interpolate, mode=prefix + mode, **settings)
    settings["kernel_size"] = settings.pop("kernel")
    if case.indices:
        settings["return_indices"] = True
    if dims == 1 and case.channels_last:  # PyTorch has that layout only from two dimensions up.
        dims = 2
        settings |= {key: (1, settings[key]) for key in ("kernel_size", "stride")}
    pool = partial(getattr(functional, f"{mode}_pool{dims}d"), **settings)
    return (lambda data: pool(data.squeeze(2))) if dims == 1 else pool


def as_channels_last(data: Any) -> Any:
    return data.contiguous(memory_format=torch.channels_last if data.dim() == 4 else torch.channels_last_3d)


def torch_call(case: Case, device: str = "cpu") -> Call:
    """PyTorch doing just what the case does, in the same layout."""
    function, data = torch_function(case, device), torch.rand(case.shape, device=device)
    data = as_channels_last(data) if case.channels_last else data
    if not case.backward:
        return partial(function, data)
    gradient = torch.rand_like(function(data))
    data.requires_grad_()
    weights = (
        list(function.requires_grad_().parameters()) if isinstance(function, torch.nn.Sequential) else []
    )
    return lambda: torch.autograd.grad(function(data), [data, *weights], gradient)


def peer_calls(case: Case) -> Iterator[tuple[str, Call]]:
    """Every way that the peers have to get the case's result."""
    yield "Kymatio" if case.step == "scatter" else "PyTorch", torch_call(case)
    if case.step == "net":
        yield "PyTorch, channels last", torch_call(replace(case, channels_last=True))
    if case.settings.get("dims") != 2:
        return
    if case.step == "pool":
        yield "PyTorch, channels last", torch_call(replace(case, channels_last=True))
        if "dilation" not in case.settings:
            yield "oneDNN", partial(torch_function(case), torch.rand(case.shape).to_mkldnn())
    elif "antialias" not in case.settings:
        import cv2  # The GPU script uses this file without OpenCV.

        sources = torch.rand(case.shape).flatten(0, 1).numpy()
        rows, columns = case.settings["size"]
        targets = np.zeros((len(sources), rows, columns), np.float32)
        scale = partial(cv2.resize, interpolation=getattr(cv2, "INTER_" + case.settings["mode"].upper()))
        pairs = list(zip(sources, targets, strict=True))
        yield "OpenCV", lambda: [scale(source, (columns, rows), target) for source, target in pairs]
