"""`Scattering1D` beside Kymatio's, in NumPy, PyTorch and scikit-learn."""

import copy
import pickle

import numpy as np
import onnxruntime
import pytest
import torch
from kymatio.scattering1d.frontend.numpy_frontend import ScatteringNumPy1D as Kymatio
from kymatio.scattering1d.frontend.torch_frontend import ScatteringTorch1D as KymatiosModule
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from support import assert_near, noise
from test_torch import assert_alike, on_each_device, tensor, values_and_gradient
from test_twin import doubles, no_twin  # noqa: F401
from torch import func, nn

import scatterscope
import scatterscope.torch
from scatterscope import Refusal, Scattering1D
from scatterscope.sklearn import Scattering1D as Transformer
from scatterscope.torch import Scattering1D as Module

pytestmark = pytest.mark.filterwarnings(
    "ignore:Signal support is too small", "ignore:The (attribute|average option).* is deprecated"
)
by_engine = pytest.mark.usefixtures("no_twin")


def drawn(seed):
    """Kymatio's arguments, in its order."""
    random = np.random.default_rng(seed)

    def one_of(*choices):
        return choices[random.integers(len(choices))]

    J = int(random.integers(1, 8))
    N = int(random.integers(2**J, 2**J + 700))
    Q = one_of(1, 2, 8, 12, (5,), (4, 2), (3, 3))
    T = one_of(None, None, int(random.integers(1, N + 1)), int(random.integers(1, 2**J + 1)))
    return J, one_of(N, (N,)), Q, T, one_of(1, 2, 2), None, one_of(0, 0, 1, 2, 50)


def signed(*shape, dtype=np.float64):
    return noise(*shape, dtype=dtype) - 0.5


def assert_same_paths(ours, theirs, tolerance):
    assert [path | {"coef": 0} for path in ours] == [path | {"coef": 0} for path in theirs]
    for our, their in zip(ours, theirs, strict=True):
        assert_near(our["coef"], their["coef"], tolerance)


@by_engine
@pytest.mark.parametrize("seed", range(24))
def test_values_and_all_that_describes_them_are_kymatios(seed):
    ours, theirs = Scattering1D(*drawn(seed)), Kymatio(*drawn(seed))
    x = signed(2, 1, ours.N)
    assert_near(ours(x), theirs(x), 1e-12)
    single = ours(x[0, 0].astype(np.float32))
    assert single.dtype == np.float32
    assert_near(single, theirs(x[0, 0]), 2e-6)
    for name in (
        *("J", "shape", "Q", "T", "max_order", "average", "oversampling", "out_type", "N", "J_pad", "log2_T"),
        *("pad_left", "pad_right", "ind_start", "ind_end", "r_psi", "sigma0", "alpha"),
    ):
        assert getattr(ours, name) == getattr(theirs, name), name
    assert [ours.output_size(), ours.output_size(True)] == [theirs.output_size(), theirs.output_size(True)]
    meta, expected = ours.meta(), theirs.meta()
    assert list(meta) == list(expected) and meta.pop("key") == expected["key"]
    for field, values in meta.items():
        np.testing.assert_allclose(values, expected[field], rtol=1e-13, strict=True)
    for our, their in zip(
        *([each.phi_f, *each.psi1_f, *each.psi2_f] for each in (ours, theirs)), strict=True
    ):
        assert our | {"levels": 0} == pytest.approx(their | {"levels": 0}, rel=1e-13)
        for our_level, their_level in zip(our["levels"], their["levels"], strict=True):
            np.testing.assert_allclose(our_level, their_level, rtol=0, atol=1e-12, strict=True)


@pytest.mark.parametrize("average", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_each_path_is_kymatios_after_attributes_change(seed, average):
    ours, theirs = both = Scattering1D(*drawn(seed)), Kymatio(*drawn(seed))
    x = signed(3, 2, ours.N)
    for each in both:
        each.average, each.out_type, each.max_order, each.oversampling = average, "list", 2, seed % 2
    assert_same_paths(ours(x), theirs(x), 1e-10)
    ours.out_type = theirs.out_type = "dict"
    assert list(ours(x)) == list(theirs(x)) == ours.meta()["key"]
    assert_near(ours(x[0, 0])[1,], theirs(x[0, 0])[1,], 1e-10)


@pytest.mark.parametrize("keywords", [{"T": 0}, {"average": False}])
def test_unaveraged_paths_keep_their_type_and_make_no_array(keywords):
    ours, x = Scattering1D(4, 75, 2, **keywords), signed(2, 75, dtype=np.float32)
    assert (ours.T, ours.average) == (16, False)
    with pytest.raises(Refusal, match="differ in length"):
        ours(x)
    ours.out_type = "list"
    assert {path["coef"].dtype for path in ours(x)} == {x.dtype}
    assert_same_paths(ours(x), Kymatio(4, 75, 2, out_type="list", **keywords)(x), 1e-5)


def test_unit_gain_undoes_kymatios_weakening():
    unit, theirs, x = Scattering1D(5, 301, 4, gain="unit"), Kymatio(5, 301, 4), signed(2, 301)
    assert_near(unit(x), theirs(x) * 2 ** np.nansum(unit.meta()["j"], 1)[:, None], 1e-12)
    np.testing.assert_array_equal(unit(x), scatterscope.Pipeline("scatter1d:J=5,Q=4")(x[None])[0])
    assert_near(unit.phi_f["levels"][2], 4 * theirs.phi_f["levels"][2], 1e-12)


@by_engine
@on_each_device
@pytest.mark.parametrize("seed", range(8))
def test_a_modules_values_and_gradients_are_kymatios(seed, device):
    dtype = (torch.float32, torch.float64)[seed % 2]
    ours, theirs = (kind(*drawn(seed)).to(device, dtype) for kind in (Module, KymatiosModule))
    assert_alike(ours, theirs, tensor(2, 3, ours.N, device=device, dtype=dtype))


@pytest.mark.parametrize(
    "keys",
    [
        "J=4,Q=3,Q2=2",
        "J=4,Q=2,T=5,gain=kymatio",
        "J=3,T=40,order=1,border=zero",
        "J=3,order=0",
        "J=4,Q=2,oversampling=1,gain=kymatio",
        "J=4,Q=2,average=global",
        "J=4,Q=2,average=global,gain=kymatio",
    ],
)
def test_the_twin_is_the_engine(keys):
    module, x = scatterscope.torch.Pipeline(f"scatter1d:{keys}"), doubles(2, 2, 91)
    maps, gradient = values_and_gradient(module, x)
    twins_maps, pull_back = func.vjp(module, x.detach())
    assert_near(twins_maps, maps, 1e-12)
    assert_near(pull_back(tensor(*maps.shape, seed=1).detach().double())[0], gradient, 1e-10)


def test_every_order_and_mode_passes_gradcheck():
    module, x = Module(3, 21, 2), doubles(2, 21)
    assert torch.autograd.gradcheck(module, x, check_forward_ad=True, check_batched_grad=True, fast_mode=True)
    assert torch.autograd.gradgradcheck(module, x, check_fwd_over_rev=True, fast_mode=True)


class Joined(nn.Module):
    """The paths of any output, one after another."""

    def __init__(self, transform):
        super().__init__()
        self.transform = transform

    def forward(self, x):
        return torch.cat([path["coef"] for path in self.transform(x)], -1)


@pytest.mark.parametrize(("T", "holds_filters"), [(6, False), (0, False), (0, True)])
def test_a_module_is_compiled_exported_mapped_and_copied(T, holds_filters):
    ours, theirs = (Joined(kind(3, 37, T=T, out_type="list")) for kind in (Module, KymatiosModule))
    if holds_filters:
        ours.transform.register_filters()
    x = tensor(3, 2, 37)
    for form in (
        ours,
        torch.compile(ours, fullgraph=True, backend="aot_eager"),
        torch.export.export(ours, (x,)).module(),
        func.vmap(ours, 1, 1),
        copy.deepcopy(ours),
        pickle.loads(pickle.dumps(ours)),
    ):
        assert_alike(form, theirs, x)


@pytest.mark.filterwarnings("ignore")  # PyTorch warns of tracing, and of what it has deprecated.
@pytest.mark.parametrize("T", [None, 0])
def test_an_onnx_model_of_a_long_signal_is_small(T, tmp_path):
    model, file = Joined(Module(2, 9001, T=T, out_type="list")), tmp_path / "model.onnx"
    torch.onnx.export(
        model, (tensor(2, 9001),), file, input_names=["x"], dynamo=False, dynamic_axes={"x": [0]}
    )
    x = tensor(3, 9001, seed=1).detach()
    assert file.stat().st_size < 1e7
    assert_near(onnxruntime.InferenceSession(file).run(None, {"x": x.numpy()})[0], model(x))


@by_engine
@pytest.mark.parametrize("seed", range(8))
def test_checkpoints_load_both_ways(seed):
    ours, theirs = Module(*drawn(seed)), KymatiosModule(*drawn(seed))
    state = copy.deepcopy(theirs).to((torch.float32, torch.float64, torch.float16)[seed % 3]).state_dict()
    ours.load_state_dict(state)
    x = tensor(2, ours.N)
    expected = theirs(x).detach()
    assert not ours.state_dict()
    assert_near(ours(x.detach()), expected)
    ours.register_filters()
    for spectrum in theirs.buffers():
        spectrum.zero_()
    theirs.load_state_dict(ours.state_dict())
    assert_near(theirs(x.detach()), expected, 1e-6)


def test_altered_filters_are_used_and_kept():
    ours, theirs, x = Module(4, 75, (3, 2)), KymatiosModule(4, 75, (3, 2)), tensor(2, 75)
    for number, spectrum in enumerate(theirs.buffers()):
        spectrum *= 1 + tensor(*spectrum.shape, seed=number).detach()
    ours.load_state_dict(theirs.state_dict())
    assert_alike(ours, theirs, x)
    assert_alike(pickle.loads(pickle.dumps(ours)), theirs, x)
    assert_near(ours.psi2_f[-1]["levels"][1], theirs.psi2_f[-1]["levels"][1][:, 0], 0)
    for other in (Module(4, 75, 2), Module(4, 75, (3, 2), T=4), scatterscope.torch.Scattering2D(2, (8, 8))):
        with pytest.raises(RuntimeError, match="loading state_dict"):
            other.load_state_dict(KymatiosModule(4, 75, (3, 2)).state_dict())


def test_a_module_keeps_its_own_gain_with_kymatios_checkpoint():
    ours, x = Module(4, 75, gain="unit"), tensor(75).detach()
    expected = ours(x)
    ours.load_state_dict(KymatiosModule(4, 75).state_dict())
    assert torch.equal(ours(x), expected)
    ours.register_filters()
    assert_near(ours(x), expected)


@pytest.mark.parametrize("shape", [(3, 75), (3, 150), (3, 2, 75)])
def test_a_transformers_rows_are_kymatios(shape):
    x, ours, theirs = signed(*shape), Transformer(4, 75, (3, 2), T=10.0), Kymatio(4, 75, (3, 2), T=10)
    rows = pickle.loads(pickle.dumps(clone(ours))).fit_transform(x)
    assert_near(rows, theirs(x.reshape(-1, 75)).reshape(3, -1), 1e-12)
    names = ours.fit(x).get_feature_names_out()
    assert len(names) == rows.shape[1] and names[theirs(x.reshape(-1, 75)).shape[-1] + 2] == "c0_S1_n0_t2"
    assert ours.meta()["key"] == theirs.meta()["key"] and ours.pad_left == theirs.pad_left


def test_a_transformers_arguments_can_be_searched():
    labels = np.arange(16) % 2
    x = np.sin(np.outer(0.5 + labels, np.arange(64)) + 6 * noise(16, 1))
    grid = {
        "scattering1d__max_order": [0, 1],
        "scattering1d__gain": ["unit"],
        "scattering1d__border": ["zero"],
    }
    model = make_pipeline(Transformer(4, 64, average="global"), RidgeClassifier())
    search = GridSearchCV(model, grid, cv=2, error_score="raise").fit(x, labels)
    assert search.best_params_["scattering1d__max_order"] == 1 and search.best_score_ == 1


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: Scattering1D(3, (64, 64)), "shape must be the samples of a signal"),
        (lambda: Scattering1D(3, 64.5), "shape must be a whole number"),
        (lambda: Scattering1D(3, 64, 0), "Q must be at least 1"),
        (lambda: Scattering1D(3, 64, (8, 2, 1)), "one for each of the two orders"),
        (lambda: Scattering1D(3, 64, T=65), "T=65 is longer than the signal"),
        (lambda: Scattering1D(3, 64, T=2.5), "T must be a whole number"),
        (lambda: Scattering1D(3, 64, T=-1), "T must be at least 0"),
        (lambda: Scattering1D(3, 64, T=0, average=True), "contradicts"),
        (lambda: Scattering1D(3, 64, T=8, average=False), "contradicts"),
        (lambda: Scattering1D(7, 64), "lower J to 6"),
        (lambda: Scattering1D(2**31 - 1, 64), "J"),
        (lambda: Scattering1D(3, 64, max_order=3), "order"),
        (lambda: Scattering1D(3, 64, oversampling=-1), "oversampling must be at least 0"),
        (lambda: Scattering1D(3, 64, out_type="tuple"), "'dict', not 'tuple'"),
        (lambda: Scattering1D(3, 64, gain="loud"), "unit or kymatio"),
        (lambda: Scattering1D(3, 64, vectorize=False), "vectorize"),
        (lambda: Scattering1D(3, 64)(noise(64, 2)), "last axis must have 64 samples"),
        (lambda: Scattering1D(3, 64)(np.ones(64, np.int16)), "not int16"),
        (lambda: Scattering1D(3, 64).psi1_f[0].update(j=2), "read-only"),
        (lambda: Module(3, 64)(torch.ones(())), "last axis must have 64 samples"),
        (lambda: Transformer(3, 64).fit(noise(2, 96)), "signals of 64 samples, not 96"),
        (lambda: Transformer(3, 64, T=0).fit(), "must average"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(action, cause):
    with pytest.raises(Refusal, match=cause):
        action()
