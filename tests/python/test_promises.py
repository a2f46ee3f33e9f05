"""What is released keeps working. The fixtures here may grow, and never shrink."""

import inspect
import pickle

import numpy as np
import torch
from support import ROOT, noise

import scatterscope

FIXTURES = ROOT / "tests/fixtures"


def described(name, function):
    assert function.__doc__ or name.endswith("__"), f"{name} needs a docstring"
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = place if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else parameter.kind.name.lower()
        default = getattr(parameter.default, "__name__", repr(parameter.default))
        if parameter.name != "self":
            yield f"{name} {place} {parameter.name}" + ("" if default == "_empty" else f" = {default}")


def interface():
    for module in (
        scatterscope,
        *(getattr(scatterscope, name) for name in (*scatterscope._FRONTENDS, "dask")),
    ):
        for name in module.__all__:
            value, name = getattr(module, name), f"{module.__name__}.{name}"
            assert value.__doc__, f"{name} needs a docstring"
            yield name
            if inspect.isfunction(value):
                yield from described(name, value)
                continue
            for key, method in inspect.getmembers(value, inspect.isfunction):
                public = key in ("__init__", "__call__") or not key.startswith("_")
                if public and method.__module__.startswith("scatterscope") and key != "extra_repr":
                    yield from described(f"{name}.{key}", method)


def test_the_public_names_and_arguments_are_pinned():
    pinned = (FIXTURES / "python-interface.txt").read_text().splitlines()[1:]
    assert set(interface()) == set(pinned)


def test_pickles_of_version_1_still_compute():
    arrays, pipeline, rows, module, layers = pickle.loads(
        (FIXTURES / "version-1/objects.pickle").read_bytes()
    )
    x = noise(2, 1, 8, 12)
    expected = scatterscope.Pipeline("scatter:J=2,L=3,border=zero")(x)
    for maps in (arrays(x), pipeline(x), rows.transform(x), module(torch.tensor(x)), layers(torch.tensor(x))):
        np.testing.assert_array_equal(np.ravel(maps), expected.ravel())


def test_a_pickled_covariance_keeps_its_border():
    x = noise(1, 1, 8, 12)
    pipeline, layers = pickle.loads((FIXTURES / "version-1/covariance.pickle").read_bytes())
    periodic = scatterscope.Pipeline("covariance:J=1,border=periodic")(x)
    np.testing.assert_array_equal(pipeline(x), periodic)
    np.testing.assert_array_equal(layers(torch.tensor(x)), periodic)
    smooth = scatterscope.Pipeline("covariance:J=1")
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(smooth))(x), smooth(x))
    assert not np.allclose(smooth(x), periodic)
