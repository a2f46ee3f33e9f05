"""The 2-D wavelet scattering transform with Kymatio's numbers, and PyTorch's resizing and pooling.

This module needs only NumPy. `scatterscope.torch`, `scatterscope.sklearn` and `scatterscope.dask` each import
their own framework when they are first used.
"""

import importlib
from types import ModuleType
from typing import Any

from scatterscope import _engine
from scatterscope._errors import Refusal
from scatterscope._files import read
from scatterscope._profile import Profile, Run
from scatterscope._score import score
from scatterscope._synthesis import Synthesis, synthesize
from scatterscope._window import show
from scatterscope.numpy import Pipeline

__all__ = [
    "Pipeline",
    "Profile",
    "Refusal",
    "Run",
    "Scattering2D",
    "Synthesis",
    "read",
    "score",
    "show",
    "synthesize",
]
__version__: str = _engine.version

_FRONTENDS = ("numpy", "torch", "sklearn")


def Scattering2D(*arguments: Any, frontend: str = "numpy", **keywords: Any) -> Any:
    """Makes the `Scattering2D` of `scatterscope.numpy`, `scatterscope.torch` or `scatterscope.sklearn`."""
    name = str(frontend).lower()
    if name not in _FRONTENDS:
        raise Refusal(f"frontend must be numpy, torch or sklearn, not {frontend!r}")
    return __getattr__(name).Scattering2D(*arguments, **keywords)


def __getattr__(name: str) -> ModuleType:
    if name not in (*_FRONTENDS, "dask"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
