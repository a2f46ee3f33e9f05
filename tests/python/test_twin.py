"""What PyTorch's module does in plain operations."""

import copy
import pickle

import onnx
import onnxruntime
import pytest
import torch
from kymatio.scattering2d.frontend.torch_frontend import ScatteringTorch2D as Kymatio
from support import assert_near
from test_torch import assert_alike, tensor, values_and_gradient
from torch import func, nn

from scatterscope import Refusal, _twin
from scatterscope.torch import Pipeline, Scattering2D


@pytest.fixture
def no_twin(monkeypatch):
    monkeypatch.setattr(_twin, "scatter", lambda *_: pytest.fail("the engine should have served"))


def doubles(*shape, seed=0):
    return tensor(*shape, seed=seed, dtype=torch.float64)


@pytest.mark.parametrize(
    "keys",
    [
        "J=1",
        "J=3,L=3,order=3",
        "J=3,L=2,order=0",
        "J=2,order=1,border=zero",
        "J=3,L=2,border=periodic,oversampling=1",
        "J=2,L=2,oversampling=2",
        "J=2,L=4,pre_pad=true",
        "J=2,L=5,sigma=1.1,xi=0.6,slant=0.7",
        "J=3,L=2,average=global",
        "J=2,L=2,average=global,pre_pad=true,oversampling=1",
        "J=4,L=2",
    ],
)
def test_the_twin_is_the_engine(keys):
    module = Pipeline(f"scatter:{keys}")
    x = doubles(2, 2, 16, 24) if "periodic" in keys or "pre_pad" in keys else doubles(2, 2, 16, 27)
    maps, gradient = values_and_gradient(module, x)
    twins_maps, pull_back = func.vjp(module, x.detach())
    assert_near(twins_maps, maps, 1e-12)
    assert_near(pull_back(tensor(*maps.shape, seed=1).detach().double())[0], gradient, 1e-11)


def test_every_order_and_mode_passes_gradcheck():
    module, x = Scattering2D(2, (4, 6), L=2), doubles(2, 4, 6)
    assert torch.autograd.gradcheck(module, x, check_forward_ad=True, check_batched_grad=True, fast_mode=True)
    assert torch.autograd.gradgradcheck(module, x, check_fwd_over_rev=True, fast_mode=True)

    def gradient(x):
        return torch.autograd.grad(module(x).square().sum(), x, create_graph=True)

    assert torch.autograd.gradgradcheck(gradient, x, fast_mode=True)


@pytest.mark.parametrize(
    ("transform", "order"),
    [
        (func.grad, 1),
        (func.jacfwd, 1),
        (func.jacrev, 1),
        (lambda f: lambda x: func.vmap(func.grad(f))(torch.stack((x, 2 * x)))[0], 1),
        (lambda f: func.grad(lambda x: func.vmap(f)(x[None])[0]), 1),
        (lambda f: torch.compile(func.grad(f), backend="aot_eager", fullgraph=True), 1),
        (func.hessian, 2),
        (lambda f: func.jacrev(func.jacrev(f)), 2),
        (lambda f: func.jacrev(func.jacfwd(f)), 2),
        (lambda f: func.jacfwd(func.jacfwd(f)), 2),
        (lambda f: lambda x: torch.autograd.functional.hessian(f, x, vectorize=True), 2),
    ],
)
def test_torch_func_gives_kymatios_derivatives(transform, order):
    ours, theirs = (kind(2, (4, 5), L=2).double() for kind in (Scattering2D, Kymatio))
    derivative, x = (
        (torch.autograd.functional.jacobian, torch.autograd.functional.hessian)[order - 1],
        doubles(4, 5),
    )
    expected = derivative(lambda x: theirs(x).square().sum(), x)
    assert_near(transform(lambda x: ours(x).square().sum())(x.detach()), expected)


def test_a_black_image_has_finite_derivatives():
    module = Scattering2D(2, (4, 4), L=2)
    for derivative in (func.hessian, torch.func.grad):
        assert derivative(lambda x: module(x).square().sum())(torch.zeros(4, 4)).isfinite().all()


def test_the_engine_serves_wherever_it_can(no_twin):
    module, x = Scattering2D(1, (8, 8)), tensor(3, 2, 8, 8)
    assert_alike(func.vmap(module, 1, 1), module, x)
    assert torch.equal(
        *(torch.autograd.grad(module(x).sum(), x, create_graph=keep)[0] for keep in (True, False))
    )
    x = x.detach()
    per_image = func.vmap(func.grad(lambda weight, image: (weight * module(image)).sum()), (None, 0))
    assert_near(per_image(torch.ones(()), x), module(x).sum((1, 2, 3, 4)))


@pytest.mark.parametrize("axes", [(0, 0), (0, None), (None, 0)])
def test_vmap_takes_masks(axes):
    module, x, masks = Pipeline("scatter:J=1,average=global"), tensor(2, 3, 1, 16, 16), torch.ones(2, 16, 16)
    masks[0, :3] = masks[1, :, :2] = 0
    given = [each[0] if axis is None else each for each, axis in zip((x.detach(), masks), axes, strict=True)]
    found = func.vmap(lambda x, mask: module(x, mask=mask), axes)(*given)
    assert_near(
        found[1], module(x[0 if axes[0] is None else 1].detach(), mask=masks[0 if axes[1] is None else 1])
    )


@pytest.mark.parametrize("steps", [["scatter:tile=16"], ["resize:size=8", "scatter"], ["covariance:J=1"]])
def test_steps_without_a_twin_are_refused_by_name(steps):
    module, x = Pipeline(*steps), tensor(1, 1, 16, 16)
    (gradient,) = torch.autograd.grad(module(x).sum(), x, create_graph=True)
    with pytest.raises(Refusal, match=f"a second derivative, not {steps[0]}"):
        gradient.square().sum().backward()
    with pytest.raises(Refusal, match=f"forward-mode differentiation, not {steps[0]}"):
        func.jvp(module, (x,), (x,))
    with pytest.raises(Refusal, match=f"torch.func's derivatives, not {steps[0]}"):
        func.vjp(module, x)


def altered_kymatio(dtype=torch.float32):
    theirs = Kymatio(3, (8, 12), L=2).to(dtype)
    for number, spectrum in enumerate(theirs.buffers()):
        spectrum *= 1 + tensor(*spectrum.shape, seed=number).detach()
    return theirs


def loaded(state):
    ours = Scattering2D(3, (8, 12), L=2)
    ours.load_state_dict(state)
    return ours


def test_altered_filters_are_used_and_kept():
    theirs, x = altered_kymatio(), tensor(2, 8, 12)
    ours = loaded(theirs.state_dict())
    for module in (
        ours,
        loaded(ours.state_dict()),
        copy.deepcopy(ours),
        pickle.loads(pickle.dumps(ours)),
        copy.deepcopy(ours).double().float(),
        torch.compile(ours, fullgraph=True, backend="aot_eager"),
        torch.export.export(ours, (x,)).module(),
    ):
        assert_alike(module, theirs, x)
    assert_near(ours.psi[3]["levels"][1], theirs.psi[3]["levels"][1], 0)
    Kymatio(3, (8, 12), L=2).load_state_dict(ours.state_dict())


def test_altered_filters_keep_their_precision():
    theirs, x = altered_kymatio(torch.float64), doubles(8, 12).detach()
    assert_near(loaded(theirs.state_dict())(x), theirs(x), 1e-13)


def test_one_slightly_altered_value_is_noticed():
    state = Kymatio(3, (8, 12), L=2).state_dict()
    state["tensor9"][1, 1] += 1e-4
    assert torch.equal(loaded(state).tensor9, state["tensor9"])


def test_altered_filters_that_do_not_fit_are_refused():
    with pytest.raises(RuntimeError, match="size mismatch for tensor0"):
        Scattering2D(3, (32, 32), L=2).load_state_dict(altered_kymatio().state_dict())
    with pytest.raises(RuntimeError, match="Missing key"):
        Scattering2D(3, (8, 12), L=4).load_state_dict(altered_kymatio().state_dict())


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
@pytest.mark.parametrize(("J", "shape", "L"), [(1, (8, 8), 8), (5, (32, 40), 3), (2, (9, 4), 16)])
def test_an_unaltered_checkpoint_keeps_the_engine(J, shape, L, dtype, no_twin):
    for ours in (Scattering2D(J, shape, L), Scattering2D(J, (64, 64), L)):
        ours.load_state_dict(Kymatio(J, shape, L).to(dtype).state_dict())
        assert not ours.state_dict() and ours(torch.ones(ours.shape)).isfinite().all()


def test_registered_filters_can_be_learnt():
    ours, theirs, x = Scattering2D(2, (8, 8), L=2), Kymatio(2, (8, 8), L=2), tensor(8, 8)
    ours.register_filters()
    assert_alike(ours, theirs, x)
    ours.tensor3 = nn.Parameter(ours.tensor3)
    assert torch.autograd.gradcheck(
        lambda spectrum: func.functional_call(ours, {"tensor3": spectrum}, x.double()),
        ours.tensor3.double(),
        fast_mode=True,
    )
    ours(x).sum().backward()
    assert ours.tensor3.grad.any()


@pytest.mark.filterwarnings("ignore")  # PyTorch warns of tracing, and of what it has deprecated.
@pytest.mark.parametrize(
    ("make", "dynamo"),
    [
        pytest.param(
            lambda: Scattering2D(2, (8, 12), L=2, border="zero"),
            True,
            marks=pytest.mark.skipif(
                torch.__version__ < "2.7", reason="that exporter does not announce itself"
            ),
        ),
        (lambda: Scattering2D(2, (8, 12), L=2), False),
        (lambda: loaded(altered_kymatio().state_dict()), False),
        (lambda: Pipeline("scatter:J=2,average=global"), False),
    ],
)
def test_an_onnx_model_computes_any_batch(make, dynamo, tmp_path):
    model, file = nn.Sequential(make(), nn.Flatten()).eval(), tmp_path / "model.onnx"
    batch = {"dynamic_shapes": [{0: "batch"}]} if dynamo else {"dynamic_axes": {"x": [0]}}
    torch.onnx.export(model, (tensor(2, 3, 8, 12),), file, input_names=["x"], dynamo=dynamo, **batch)
    onnx.checker.check_model(file, full_check=True)
    x = tensor(5, 3, 8, 12, seed=1).detach()
    assert_near(onnxruntime.InferenceSession(file).run(None, {"x": x.numpy()})[0], model(x))
