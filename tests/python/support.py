import importlib
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"
CLI = os.environ.get("SCATTERSCOPE_CLI", BUILD / "bin/scatterscope-cli")


def noise(*shape, dtype=np.float32, seed=0):
    return np.random.default_rng(seed).random(shape).astype(dtype)


def assert_near(actual, expected, tolerance=2e-5):
    """In proportion to the norm, since single values can be near zero."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape
    assert np.linalg.norm(actual - expected) <= tolerance * np.linalg.norm(expected)


def kymatio_3d(frontend):
    """Kymatio 0.3.0 needs a function that SciPy has replaced, with its arguments in another order."""
    from scipy import special

    special.sph_harm = lambda m, degree, azimuth, polar: special.sph_harm_y(degree, m, polar, azimuth)
    module = importlib.import_module(f"kymatio.scattering3d.frontend.{frontend}_frontend")
    return getattr(module, module.__all__[0])


def cli(*words):
    return subprocess.run([CLI, *map(str, words)], capture_output=True, text=True, errors="surrogateescape")


def step_options(steps):
    return [f"--step={step}" for step in steps]


def run_python(*words, **options):
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_new_process(code, **options):
    return run_python("-c", "import numpy as np, scatterscope\n" + textwrap.dedent(code), **options)
