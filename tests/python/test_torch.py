import copy
import io

import pytest
import torch
from kymatio.scattering2d.frontend.torch_frontend import ScatteringTorch2D as Kymatio
from support import ROOT, assert_near, noise, run_python
from torch import nn
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.autograd import forward_ad

from scatterscope import Refusal
from scatterscope.torch import Pipeline, Scattering2D

ONE = torch.ones(())

GPU_MARKS = pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=GPU_MARKS)])


def needs_gpu(test):
    return GPU_MARKS[0](GPU_MARKS[1](test))


def tensor(*shape, seed=0, **options):
    return torch.from_numpy(noise(*shape, seed=seed)).to(**options).requires_grad_()


def values_and_gradient(module, x):
    output = module(x)
    (gradient,) = torch.autograd.grad(output, x, tensor(*output.shape, seed=1).to(output))
    assert (output.device, output.dtype) == (x.device, x.dtype)
    return output.detach().cpu(), gradient.cpu()


def assert_alike(ours, theirs, x):
    for our, their in zip(values_and_gradient(ours, x), values_and_gradient(theirs, x), strict=True):
        assert_near(our, their, 1e-4)


@on_each_device
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize(
    ("arguments", "shape"),
    [((2, (32, 32)), (2, 3, 32, 32)), ((3, (17, 28), 4), (17, 28)), ((2, (14, 16), 4, 1, True), (3, 20, 24))],
)
def test_values_and_gradients_are_kymatios(arguments, shape, dtype, device):
    ours, theirs = (kind(*arguments).to(device, dtype) for kind in (Scattering2D, Kymatio))
    assert_alike(ours, theirs, tensor(*shape, device=device, dtype=dtype))


@on_each_device
def test_a_pipeline_is_pytorchs_layers_on_any_strides(device):
    ours = Pipeline("resize:size=20x14,mode=linear", "pool:kernel=3,stride=2")
    theirs = nn.Sequential(nn.Upsample((20, 14), mode="bilinear"), nn.MaxPool2d(3, 2))
    x = tensor(2, 3, 9, 11, device=device)
    for view in (
        x,
        x.contiguous(memory_format=torch.channels_last),
        x.mT,
        x[:, :1].expand(2, 4, 9, 11),
        x[1:],
    ):
        assert_alike(ours, theirs, view)


def test_a_list_has_kymatios_keys_and_carries_gradients():
    x = tensor(2, 8, 8)
    ours, theirs = (kind(2, (8, 8), L=2, out_type="list") for kind in (Scattering2D, Kymatio))
    assert [path | {"coef": 0} for path in ours(x)] == [path | {"coef": 0} for path in theirs(x)]
    assert_alike(lambda x: ours(x)[5]["coef"].mul_(2), lambda x: theirs(x)[5]["coef"].mul_(2), x)


@pytest.mark.parametrize("module", [Scattering2D(2, (6, 8), L=2), Pipeline("resize:size=9", "pool:kernel=2")])
def test_gradcheck(module):
    assert torch.autograd.gradcheck(module.double(), tensor(2, 1, 6, 8, dtype=torch.float64))


@on_each_device
def test_opcheck(device):
    x, step = tensor(3, 2, 8, 12, device=device), "scatter:J=2,L=2"
    gradient = tensor(3, 2, 9, 2, 3, device=device).detach()
    results = torch.library.opcheck(torch.ops.scatterscope.forward.default, (x, step))
    results |= torch.library.opcheck(torch.ops.scatterscope.backward.default, (x.detach(), gradient, step))
    assert set(results.values()) == {"SUCCESS"}


@pytest.mark.parametrize("dynamic", [None, True])
def test_it_compiles_as_one_graph_for_any_batch(dynamic):
    torch.compiler.reset()
    model = nn.Sequential(Pipeline("resize:size=8"), Scattering2D(1, (8, 8), border="zero"), nn.Flatten())
    compiled = torch.compile(model, fullgraph=True, dynamic=dynamic, backend="aot_eager")
    for batch in (2, 3, 5):
        assert_alike(compiled, model, tensor(batch, 2, 10, 12))


def test_it_compiles_where_a_modules_integers_are_symbolic():
    """They are so by default in PyTorch 2.4."""
    torch.compiler.reset()
    with torch._dynamo.config.patch(allow_unspec_int_on_nn_module=True):
        for scales in (1, 2):
            module = Scattering2D(scales, (8, 8), L=2 + scales)
            compiled = torch.compile(module, fullgraph=True, dynamic=True, backend="aot_eager")
            assert_alike(compiled, module, tensor(2, 8, 8))


def test_a_list_compiles_too():
    module, x = Scattering2D(1, (8, 8), out_type="list"), tensor(2, 8, 8)
    last = torch.compile(module, fullgraph=True, backend="aot_eager")(x)[-1]
    assert last["theta"] == (7,) and torch.equal(last["coef"], module(x)[-1]["coef"])


@on_each_device
def test_under_autocast_it_computes_in_float32(device):
    x = tensor(2, 1, 8, 8, device=device)
    model = nn.Sequential(nn.Conv2d(1, 1, 1, bias=False, device=device), Scattering2D(1, (8, 8)))
    nn.init.constant_(model[0].weight, 0.7)
    for form in (model, torch.export.export(model, (x,)).module()):
        with torch.autocast(device):
            mixed = values_and_gradient(form, x)
        assert_near(mixed[0], values_and_gradient(model, x)[0], 0.02)
        assert_near(mixed[1], values_and_gradient(model, x)[1], 0.1)


def test_shapes_are_known_without_data():
    assert Scattering2D(2, (8, 12))(torch.empty(5, 8, 12, device="meta")).shape == (5, 81, 2, 3)
    with FakeTensorMode():
        maps = Pipeline("scatter:J=2")(torch.empty(5, 3, 8, 12, device="cuda"))
    assert (maps.shape, maps.device.type) == ((5, 3, 81, 2, 3), "cuda")


def test_a_state_saved_with_kymatio_loads_strictly():
    theirs = nn.Sequential(Kymatio(1, (8, 8)), nn.Linear(4, 2))
    ours = nn.Sequential(Scattering2D(1, (8, 8)), nn.Linear(4, 2))
    ours.load_state_dict(theirs.state_dict(), strict=True)
    assert_alike(ours, theirs, tensor(2, 8, 8))
    with pytest.raises(RuntimeError, match="0.weight"):
        ours.load_state_dict(theirs.state_dict() | {"0.weight": torch.ones(1)})


def test_a_module_is_copied_and_saved_whole():
    module, x, file = Scattering2D(1, (8, 8), border="zero"), tensor(8, 8), io.BytesIO()
    torch.save(module, file)
    for other in (copy.deepcopy(module), torch.load(io.BytesIO(file.getvalue()), weights_only=False)):
        assert torch.equal(other(x), module(x))


def test_a_data_loaders_workers_compute_after_their_parent_has():
    module, images = Scattering2D(2, (32, 32)), tensor(4, 8, 32, 32).detach()
    expected = torch.stack([module(batch) for batch in images])
    loader = torch.utils.data.DataLoader(
        images, None, collate_fn=module, num_workers=2, multiprocessing_context="fork", timeout=60
    )
    assert torch.equal(torch.stack(list(loader)), expected)


@on_each_device
def test_no_images_give_an_empty_result_and_gradient(device):
    maps, gradient = values_and_gradient(Scattering2D(2, (8, 8)), tensor(0, 3, 8, 8, device=device))
    assert (maps.shape, gradient.shape) == ((0, 3, 81, 2, 2), (0, 3, 8, 8))


@needs_gpu
def test_work_follows_the_current_stream_without_waiting():
    module, x = Scattering2D(2, (32, 32)), tensor(64, 32, 32, device="cuda").detach()
    expected, stream = module(x + 1), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        module(x + 2)  # The allocator now has this stream's memory.
        torch.cuda._sleep(10**9)
        maps = module(x + 1)
    assert not stream.query()
    stream.synchronize()
    assert torch.equal(maps, expected)


@needs_gpu
@pytest.mark.parametrize("step", ["scatter:J=2", "covariance:J=2,L=2", "pool:kernel=3,stride=2"])
def test_a_graph_replays_both_passes_after_many_other_plans(step):
    module, x = Pipeline(step), tensor(4, 1, 32, 32, device="cuda")
    graphed = torch.cuda.make_graphed_callables(Pipeline(step), (x,))
    for side in range(40, 110):
        Pipeline("pool:kernel=2")(torch.ones(1, 1, 2, side, device="cuda"))
    assert_alike(graphed, module, tensor(4, 1, 32, 32, seed=5, device="cuda"))


@needs_gpu
@pytest.mark.filterwarnings("ignore:The CUDA Graph is empty")
def test_a_first_call_cannot_be_captured():
    x = torch.ones(1, 1, 12, 14, device="cuda")
    with (
        torch.cuda.graph(torch.cuda.CUDAGraph()),
        pytest.raises(Refusal, match="call the module once before"),
    ):
        Pipeline("scatter:J=1,L=5")(x)


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (noise(1, 1, 8, 8), "not ndarray"),
        (torch.ones(1, 1, 8, 8, dtype=torch.int64), "not torch.int64"),
        (torch.ones(1, 1, 8, 8, dtype=torch.float16), "not torch.float16"),
        (torch.ones(1, 1, 8, 8).to_sparse(), "not torch.sparse_coo"),
        (torch.ones(8), r"(its shape is|not) \(8,\)"),
        (torch.ones(1, 1, 2, 2), "2, 2|2x2"),
    ],
)
def test_a_refusal_names_its_cause(x, cause):
    for module in (Scattering2D(2, (8, 8)), Pipeline("scatter:J=2")):
        with pytest.raises(Refusal, match=cause):
            module(x)


@pytest.mark.filterwarnings("ignore")  # PyTorch warns of tracing, and of what it has deprecated.
@pytest.mark.parametrize(
    "form",
    [
        lambda module, x: module,
        lambda module, x: torch.export.export(module, (x,)).module(),
        lambda module, x: torch.export.export(module, (x,)).run_decompositions().module(),
        torch.jit.trace,
        lambda module, x: lambda y: torch.func.jvp(lambda s: s * module(y), (ONE,), (ONE,))[1],
    ],
    ids=["module", "exported", "decomposed", "traced", "nested"],
)
def test_forward_mode_is_kymatios_and_not_zero(form):
    x, direction = tensor(2, 8, 8).detach(), tensor(2, 8, 8, seed=1).detach()
    tangent = torch.func.jvp(form(Scattering2D(1, (8, 8)), x), (x,), (direction,))[1]
    assert_near(tangent, torch.autograd.functional.jvp(Kymatio(1, (8, 8)), x, direction)[1])


def test_forward_mode_through_a_gradient_is_right_or_refused():
    x, module = tensor(1, 1, 16, 16), Pipeline("scatter:J=1,average=global")
    weights = module(x).detach()
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(weights, 2 * weights)
        gradient, tangent = forward_ad.unpack_dual(torch.autograd.grad(module(x), x, dual)[0])
        assert_near(tangent, 2 * gradient)
        with pytest.raises(Refusal, match="masked call cannot serve for forward-mode"):
            torch.autograd.grad(module(x, mask=True), x, dual)


def test_forward_mode_works_beside_the_module():
    module, x = Scattering2D(1, (8, 8)), tensor(8, 8).detach()
    assert torch.equal(torch.func.jvp(lambda scale: scale * module(x), (ONE,), (ONE,))[1], module(x))


@on_each_device
def test_a_gradient_penalty_is_kymatios(device):
    def gradient_of(module):
        return lambda x: torch.autograd.grad(module.to(device)(x).square().sum(), x, create_graph=True)[0]

    ours, theirs = (gradient_of(kind(2, (12, 16), L=4)) for kind in (Scattering2D, Kymatio))
    assert_alike(ours, theirs, tensor(2, 12, 16, device=device))


def test_the_fixtures_are_what_pytorch_gives(tmp_path):
    run_python(ROOT / "tests/fixtures/make_pytorch_fixtures.py", tmp_path / "made.json")
    assert (tmp_path / "made.json").read_text() == (ROOT / "tests/fixtures/pytorch.json").read_text()


@on_each_device
def test_a_mask_compiles_as_one_graph(device):
    module = Pipeline("scatter:J=2,L=2,average=global")
    x, mask = tensor(2, 1, 16, 20, device=device), torch.ones(16, 20, device=device)
    mask[3:6, 4:8] = 0
    compiled = torch.compile(module, fullgraph=True, backend="aot_eager")
    for given in (mask, True):
        expected, found = module(x, mask=given), compiled(x, mask=given)
        torch.testing.assert_close(found, expected, rtol=0, atol=0)
        torch.testing.assert_close(*(torch.autograd.grad(each.sum(), x) for each in (found, expected)))
    (gradient,) = torch.autograd.grad(compiled(x, mask=mask).sum(), x)
    assert torch.equal(gradient[0, 0] != 0, mask != 0)
