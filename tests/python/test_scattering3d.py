"""`HarmonicScattering3D` beside Kymatio's, in NumPy, PyTorch and scikit-learn."""

import pickle

import numpy as np
import pytest
import torch
from support import assert_near, kymatio_3d, noise
from test_torch import assert_alike, on_each_device, tensor, values_and_gradient
from torch import func

import scatterscope
import scatterscope.torch
from scatterscope import HarmonicScattering3D, Refusal, _harmonic_twin
from scatterscope.torch import HarmonicScattering3D as Module


@pytest.mark.parametrize(
    ("arguments", "leading"),
    [
        ((2, (8, 10, 12)), (2, 3)),
        ((1, (6, 4, 8), 5, 0.8, 1), ()),
        ((0, (4, 4, 4), 1, 1.5, 2, True, "integral", None, [0.8, 3]), (1,)),
    ],
)
def test_each_value_is_kymatios_on_even_sides(arguments, leading):
    x = noise(*leading, *arguments[1], dtype=np.float64) - 0.5
    ours = HarmonicScattering3D(*arguments)
    expected = kymatio_3d("numpy")(*arguments)(x)
    np.testing.assert_allclose(ours(x), expected, 1e-5)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(ours))(x.astype(np.float32)), expected, 1e-4)
    assert arguments[1] == (ours.M, ours.N, ours.O)


def test_on_odd_sides_a_constant_changes_only_degree_zero():
    x = noise(9, 7, 11, dtype=np.float64)
    ours, theirs = (kind(1, x.shape) for kind in (HarmonicScattering3D, kymatio_3d("numpy")))
    np.testing.assert_allclose(ours(x + 10)[:, 1:], ours(x)[:, 1:], 1e-9)
    assert (theirs(x + 10)[:, 1:] / theirs(x)[:, 1:]).max() > 10


def test_the_modules_gradient_is_kymatios(monkeypatch):
    monkeypatch.setattr(_harmonic_twin, "scatter", lambda *_: pytest.fail("the engine should have served"))
    ours, theirs = (kind(1, (6, 8, 4), 2) for kind in (Module, kymatio_3d("torch")))
    assert_alike(ours, theirs, tensor(2, 6, 8, 4))
    compiled = torch.compile(ours, fullgraph=True, dynamic=True, backend="aot_eager")
    assert_alike(compiled, theirs, tensor(2, 6, 8, 4))
    assert ours(tensor(0, 6, 8, 4)).shape == (0, 3, 3, 3)


@on_each_device
def test_a_module_computes_where_its_input_lies(device):
    module = Module(2, (24, 17, 20), border="smooth")
    x = tensor(3, 24, 17, 20, device=device)
    wide = x.detach().cpu().double().requires_grad_()
    for ours, expected in zip(values_and_gradient(module, x), values_and_gradient(module, wide), strict=True):
        assert_near(ours, expected, 1e-4)


@pytest.mark.parametrize("border", ["periodic", "smooth"])
def test_the_twin_gives_the_engines_gradient_and_finite_second_derivatives(border):
    module = Module(2, (4, 5, 6), 2, border=border)
    x = tensor(2, 4, 5, 6, dtype=torch.float64).detach().round().requires_grad_()  # Half of it is zero.
    (gradient,) = torch.autograd.grad(module(x).square().sum(), x, create_graph=True)
    assert_near(func.grad(lambda x: module(x).square().sum())(x.detach()), gradient.detach(), 1e-9)
    assert torch.autograd.grad(gradient.square().sum(), x)[0].isfinite().all()


def test_kymatios_checkpoint_loads_only_if_its_filters_are_ours():
    module = Module(1, (4, 6, 8), 2)
    module.load_state_dict(kymatio_3d("torch")(1, (4, 6, 8), 2).state_dict())
    for other in ((1, (4, 6, 8), 2, 1.1), (1, (4, 6, 7), 2)):
        with pytest.raises(Refusal, match="not this transform's"):
            module.load_state_dict(kymatio_3d("torch")(*other).state_dict())


def test_a_transformer_names_each_column():
    from sklearn.base import clone

    rows = noise(3, 2 * 4 * 4 * 6)
    transformer = clone(HarmonicScattering3D(1, (4, 4, 6), frontend="sklearn")).set_params(L=1).fit(rows)
    expected = HarmonicScattering3D(1, (4, 4, 6), 1)(rows.reshape(3, 2, 4, 4, 6)).reshape(3, -1)
    np.testing.assert_array_equal(transformer.transform(rows), expected)
    names = list(transformer.get_feature_names_out())
    assert (len(names), names[0], names[-1]) == (36, "c0_S1_j0_l0_q0.5", "c1_S2_j0_j1_l1_q2")


def test_a_texture_of_a_volume_takes_three_sides():
    pipeline, x = scatterscope.Pipeline("scatter3d:J=1,L=1"), noise(1, 1, 8, 8, 8) ** 4
    (made,) = scatterscope.synthesize(pipeline, x, size=(6, 8, 10), iterations=20)
    assert made.image.shape == (1, 6, 8, 10) and made.losses[-1] < made.losses[0] / 10


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"rotation_covariant": False}, "must be True"),
        ({"method": "local"}, "integral"),
        ({"shape": (8, 8)}, "three sides"),
        ({"J": 4}, "too large"),
        ({"integral_powers": [0]}, "powers"),
        ({"integral_powers": "12"}, "sequence of numbers"),
        ({"shape": (8, 8, 4)}, "last three axes"),
    ],
)
def test_a_refusal_names_its_cause(keywords, cause):
    with pytest.raises(Refusal, match=cause):
        HarmonicScattering3D(**{"J": 1, "shape": (8, 8, 8)} | keywords)(noise(8, 8, 8))


def test_a_files_voxels_are_read_and_resampled_to_cubes(tmp_path):
    """It is an MRC file, whose voxels are twice as deep as they are wide."""
    x = noise(4, 8, 8)
    header = np.zeros(256, "<i4")
    header[[0, 1, 2, 3, 7, 8, 9, 16, 17, 18, 22]] = 8, 8, 4, 2, 8, 8, 4, 1, 2, 3, 1
    header.view("<f4")[10:16] = 12, 12, 12, 90, 90, 90
    header[52:54] = np.frombuffer(b"MAP DD\0\0", "<i4")
    (path := tmp_path / "map.mrc").write_bytes(header.tobytes() + x.tobytes())
    volume, size = scatterscope.read_volume(path)
    np.testing.assert_array_equal(volume[0, 0], x)
    assert size == "3x1.5x1.5Å"
    with pytest.raises(Refusal, match="voxel_size"):
        scatterscope.read(path)
    assert scatterscope.read(path, voxel_size="1.5A").shape == (1, 1, 8, 8, 8)
