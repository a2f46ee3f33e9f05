"""Each case as calls to Kymatio, PyTorch, oneDNN and OpenCV."""

import importlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any
from unittest import mock

import numpy as np
import torch
from cases import Case
from covariance import covariance
from networks import network
from torch.nn import functional

Call = Callable[[], object]


def flat_filter_bank(rows: int, columns: int, scales: int, angles: int) -> Any:
    """Kymatio takes minutes to make a megapixel's filters, and their values do not change its time."""
    from kymatio.scattering2d.filter_bank import filter_bank

    bank = filter_bank(2**scales, 2**scales, scales, angles)
    for each in (bank["phi"], *bank["psi"]):
        each["levels"] = [np.ones((rows >> n, columns >> n), np.float32) for n in range(len(each["levels"]))]
    return bank


@cache
def kymatio_transform(scales: int, plane: tuple[int, ...], device: str, dtype: str = "float32") -> Any:
    # Kymatio's usual imports fail with current SciPy; this one does not touch the part that fails.
    from kymatio.scattering2d.frontend.torch_frontend import ScatteringTorch2D

    if plane[0] * plane[1] < 2**20:
        return ScatteringTorch2D(scales, plane).to(device, getattr(torch, dtype))
    with mock.patch("kymatio.scattering2d.frontend.base_frontend.filter_bank", flat_filter_bank):
        return ScatteringTorch2D(scales, plane).to(device, getattr(torch, dtype))


def kymatio_harmonics(scales: int, sides: tuple[int, ...], degrees: int) -> Any:
    """Kymatio 0.3.0 needs a function that SciPy has replaced. The filters' values do not change its time."""
    special: Any = importlib.import_module("scipy.special")
    special.sph_harm = lambda _m, _degree, azimuth, _polar: np.ones_like(azimuth)
    from kymatio.scattering3d.frontend.torch_frontend import HarmonicScatteringTorch3D

    return HarmonicScatteringTorch3D(scales, sides, degrees)


def torch_function(case: Case, device: str = "cpu") -> Callable[[Any], Any]:
    settings = dict(case.settings)
    if case.step == "scatter":
        transform = partial(kymatio_transform(settings["J"], case.shape[-2:], device, case.dtype))
        return (lambda data: transform(data).mean((-2, -1))) if "average" in settings else transform
    if case.step == "scatter1d":
        from kymatio.scattering1d.frontend.torch_frontend import ScatteringTorch1D

        return partial(ScatteringTorch1D(settings["J"], case.shape[-1], settings["Q"]).to(device))
    if case.step == "scatter3d":
        return partial(kymatio_harmonics(settings["J"], case.shape[-3:], settings["L"]).to(device))
    if case.step == "covariance":
        return covariance(case.shape[-2:], settings["J"], settings["L"], device)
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
    if "size" in settings:
        return partial(getattr(functional, f"adaptive_{mode}_pool{dims}d"), output_size=settings["size"])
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


def torch_call(case: Case, device: str = "cpu", function: Callable[[Any], Any] | None = None) -> Call:
    """PyTorch, or the given function of a tensor, doing just what the case does, in the same layout."""
    function = function or torch_function(case, device)
    data = torch.rand(case.shape, device=device, dtype=getattr(torch, case.dtype))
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
    yield "Kymatio" if case.step.startswith("scatter") else "PyTorch", torch_call(case)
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
