"""Wavelet scattering in 1-D to 3-D with Kymatio's numbers, and PyTorch's resizing and pooling.

This module needs only NumPy. Each of its modules `torch`, `jax`, `tensorflow`, `keras`, `sklearn` and `dask`
imports its own framework when it is first used.
"""

import importlib
from types import ModuleType
from typing import Any

from scatterscope import _engine
from scatterscope._errors import Refusal
from scatterscope._files import read, read_signal, read_volume, write_fits
from scatterscope._filters import compute_padding, filter_bank
from scatterscope._model import Model, Predictions, train
from scatterscope._profile import Profile, Run
from scatterscope._score import score
from scatterscope._synthesis import Synthesis, denoise, synthesize
from scatterscope._window import show
from scatterscope.numpy import Pipeline

__all__ = [
    "HarmonicScattering3D",
    "Model",
    "Pipeline",
    "Predictions",
    "Profile",
    "Refusal",
    "Run",
    "Scattering1D",
    "Scattering2D",
    "Synthesis",
    "compute_padding",
    "denoise",
    "filter_bank",
    "read",
    "read_signal",
    "read_volume",
    "score",
    "show",
    "synthesize",
    "train",
    "write_fits",
]
__version__: str = _engine.version

_FRONTENDS = ("numpy", "torch", "jax", "tensorflow", "keras", "sklearn")


def Scattering1D(*arguments: Any, frontend: str = "numpy", **keywords: Any) -> Any:
    """Makes the `Scattering1D` of the module that `frontend` names, such as `scatterscope.torch`."""
    return _frontend(frontend).Scattering1D(*arguments, **keywords)


def Scattering2D(*arguments: Any, frontend: str = "numpy", **keywords: Any) -> Any:
    """Makes the `Scattering2D` of the module that `frontend` names, such as `scatterscope.torch`."""
    return _frontend(frontend).Scattering2D(*arguments, **keywords)


def HarmonicScattering3D(*arguments: Any, frontend: str = "numpy", **keywords: Any) -> Any:
    """Makes the `HarmonicScattering3D` of the module that `frontend` names, such as `scatterscope.torch`."""
    return _frontend(frontend).HarmonicScattering3D(*arguments, **keywords)


def _frontend(frontend: str) -> ModuleType:
    name = str(frontend).lower()
    if name not in _FRONTENDS:
        raise Refusal(f"frontend must be one of {', '.join(_FRONTENDS)}, not {frontend!r}")
    return __getattr__(name)


def __getattr__(name: str) -> ModuleType:
    if name not in (*_FRONTENDS, "dask"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
