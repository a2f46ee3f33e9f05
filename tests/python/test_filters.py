import copy
import pickle

import numpy as np
import pytest
from kymatio.scattering2d import filter_bank as kymatio_filters
from kymatio.scattering2d import utils as kymatio_utils
from kymatio.scattering2d.frontend.numpy_frontend import ScatteringNumPy2D as Kymatio
from support import assert_near, noise

from scatterscope import Refusal, Scattering2D, compute_padding, filter_bank


def assert_same_filters(ours, theirs):
    for our, their in zip(ours, theirs, strict=True):
        assert our | {"levels": 0} == their | {"levels": 0}
        for our_level, their_level in zip(our["levels"], their["levels"], strict=True):
            np.testing.assert_allclose(our_level, their_level, rtol=0, atol=2e-6, strict=True)


@pytest.mark.parametrize("arguments", [(32, 32, 3), (8, 12, 1, 3), (21, 30, 4, 2), (20, 9, 3, 5)])
def test_a_bank_is_kymatios_on_any_grid(arguments):
    ours, theirs = filter_bank(*arguments), kymatio_filters.filter_bank(*arguments)
    assert ours.keys() == theirs.keys()
    assert_same_filters([ours["phi"], *ours["psi"]], [theirs["phi"], *theirs["psi"]])
    assert compute_padding(*arguments[:3]) == kymatio_utils.compute_padding(*arguments[:3])


@pytest.mark.parametrize("frontend", ["numpy", "torch", "sklearn"])
@pytest.mark.parametrize("pre_pad", [False, True])
def test_a_transform_shows_kymatios_filters(frontend, pre_pad):
    ours, theirs = (
        Scattering2D(3, (9, 16), 2, 2, pre_pad, frontend=frontend),
        Kymatio(3, (9, 16), 2, 2, pre_pad),
    )
    assert_same_filters([ours.phi, *ours.psi], [theirs.phi, *theirs.psi])


def test_they_are_the_filters_that_it_computes_with():
    ours, x = Scattering2D(1, (8, 12), border="periodic", oversampling=1, sigma=1.3, xi=0.5), noise(8, 12)
    modulus = np.abs(np.fft.ifft2(np.fft.fft2(x) * ours.psi[2]["levels"][0]))
    assert_near(ours(x)[3], np.fft.ifft2(np.fft.fft2(modulus) * ours.phi["levels"][0]).real)


def test_a_change_is_refused_and_not_ignored():
    ours = Scattering2D(1, (8, 8))
    with pytest.raises(ValueError, match="read-only"):
        ours.psi[0]["levels"][0][:] = 0
    with pytest.raises(TypeError):
        ours.phi["levels"][0] = 0
    with pytest.raises(Refusal, match="register_filters"):
        ours.phi["levels"] = []
    with pytest.raises(AttributeError):
        ours.psi = []


def test_copies_may_be_changed():
    ours = Scattering2D(1, (8, 8))
    for phi in (copy.deepcopy(ours.phi), pickle.loads(pickle.dumps(ours.phi)), filter_bank(12, 12, 1)["phi"]):
        assert_same_filters([phi], [ours.phi])
        phi["levels"][0] *= 0
    assert ours.phi["levels"][0].any() and filter_bank(12, 12, 1)["phi"]["levels"][0].any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((0, 8, 1), "M must be"),
        ((8, 8.5, 1), "N must be"),
        ((8, 8, 0), "J"),
        ((2**30, 2**30, 1), "large|memory"),
    ],
)
def test_a_refusal_names_its_cause(arguments, cause):
    with pytest.raises(Refusal, match=cause):
        filter_bank(*arguments)
