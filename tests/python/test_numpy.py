import numpy as np
import pytest
from kymatio.scattering2d.frontend.numpy_frontend import ScatteringNumPy2D as Kymatio
from support import ROOT, assert_near, cli, in_new_process, noise, step_options

import scatterscope
from scatterscope import Pipeline, Refusal
from scatterscope.numpy import Scattering2D

STEPS = ("resize:size=24", "scatter:J=2,L=4", "pool:kernel=2")


@pytest.mark.parametrize(
    ("arguments", "shape"),
    [
        ((2, (32, 32)), (2, 3, 32, 32)),
        ((3, (17, 28), 4), (17, 28)),
        ((2, (12, 9), 3, 1), (2, 1, 2, 12, 9)),
        ((2, (14, 16), 4, 2, True), (3, 20, 24)),
    ],
)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_values_are_kymatios(arguments, shape, dtype):
    x = noise(*shape, dtype=dtype)
    maps = Scattering2D(*arguments)(x)
    assert maps.dtype == dtype
    assert_near(maps, Kymatio(*arguments)(x))


def test_a_list_has_kymatios_dictionaries():
    x = noise(2, 16, 16)
    ours, theirs = (kind(3, (16, 16), L=2, out_type="list").scattering(x) for kind in (Scattering2D, Kymatio))
    for our, their in zip(ours, theirs, strict=True):
        assert_near(our.pop("coef"), their.pop("coef"), 2e-4)
        assert our == their


def test_attributes_can_be_changed_as_kymatios_can():
    transform = Scattering2D(2, (8, 8))
    transform.max_order, transform.out_type = 1, "list"
    assert len(transform(noise(8, 8))) == 17


def test_sizes_may_be_numpy_integers_and_the_backend_is_ignored():
    transform = Scattering2D(np.array(2), np.array([8, 12]), L=np.int8(4), backend="torch_skcuda")
    np.testing.assert_array_equal(transform(noise(8, 12)), Scattering2D(2, (8, 12), 4)(noise(8, 12)))


def test_further_keys_are_keywords():
    x = noise(1, 1, 16, 16)
    expected = Pipeline("scatter:J=2,border=periodic,oversampling=1")(x)
    np.testing.assert_array_equal(Scattering2D(2, (16, 16), border="periodic", oversampling=1)(x), expected)


@pytest.mark.parametrize("frontend", ["numpy", "torch", "sklearn"])
def test_the_frontend_is_picked_by_name(frontend):
    made = scatterscope.Scattering2D(2, (8, 8), frontend=frontend)
    assert type(made) is getattr(scatterscope, frontend).Scattering2D


def test_a_missing_framework_is_named():
    said = in_new_process("""
        import sys
        for name in ("torch", "jax", "tensorflow", "keras", "sklearn"):
            sys.modules[name] = None
            try:
                scatterscope.Scattering2D(1, (8, 8), frontend=name)
            except ImportError as error:
                assert f"scatterscope.{name} needs the module {name}" in str(error)
                print(name)
    """)
    assert len(said.split()) == 5


def test_importing_needs_only_numpy():
    others = {"torch", "jax", "tensorflow", "keras", "sklearn", "dask", "scipy"}
    code = f"import sys; print({others} & set(sys.modules))"
    assert in_new_process(code) == "set()\n"


def test_any_arrangement_in_memory_gives_the_same_values():
    x = noise(2, 3, 16, 16)
    read_only = np.frombuffer(b"\0" + x.tobytes(), np.float32, offset=1).reshape(x.shape)
    reversed_twice = x[..., ::-1].copy()[..., ::-1]
    pipeline = Pipeline("scatter:J=1")
    for same in (np.asfortranarray(x), reversed_twice, x.astype(">f4"), read_only, np.ma.array(x)):
        np.testing.assert_array_equal(pipeline(same), pipeline(x))
    np.testing.assert_array_equal(pipeline(np.broadcast_to(x[:1], x.shape))[1], pipeline(x)[0])


def test_a_pipeline_gives_the_command_lines_bytes(tmp_path):
    picture = ROOT / "resources/samples/chelsea.png"
    assert (
        cli("run", picture, *step_options(STEPS), "--colour=grey", "-o", tmp_path / "a.npy").returncode == 0
    )
    x = scatterscope.read(picture, colour="grey")
    np.testing.assert_array_equal(Pipeline(*STEPS)(x), np.load(tmp_path / "a.npy"))


def test_paths_name_the_third_axis():
    assert Pipeline("scatter:J=2,L=1").paths((0, 3, 8, 8)) == ["S0", "S1_j0_l0", "S1_j1_l0", "S2_j0_l0_j1_l0"]
    assert Pipeline("pool:kernel=2").paths((1, 3, 8, 8)) == []


def test_out_is_filled_whatever_its_strides():
    x, pipeline = noise(2, 1, 8, 8), Pipeline("pool:kernel=2")
    for out in (np.zeros((2, 1, 4, 4), np.float32), np.zeros((2, 1, 4, 8), np.float32)[..., ::2]):
        assert pipeline(x, out=out) is out
        np.testing.assert_array_equal(out, x.reshape(2, 1, 4, 2, 4, 2).max(axis=(3, 5)))


def test_backward_is_the_slope():
    pipeline, x = Pipeline(*STEPS), noise(2, 1, 10, 12, dtype=np.float64)
    weights, step = noise(*pipeline(x).shape, dtype=np.float64, seed=1), 1e-7 * noise(*x.shape, seed=2)
    rise = np.vdot(weights, pipeline(x + step) - pipeline(x - step)) / 2
    assert np.vdot(pipeline.backward(x, weights), step) == pytest.approx(rise, rel=1e-5)


def test_no_images_give_an_empty_result():
    assert Scattering2D(2, (8, 8))(noise(3, 0, 8, 8)).shape == (3, 0, 81, 2, 2)
    x = noise(0, 3, 9, 9)
    maps = Pipeline(*STEPS)(x)
    assert maps.shape == (0, 3, 25, 3, 3)
    assert Pipeline(*STEPS).backward(x, maps).shape == x.shape


X = noise(1, 1, 8, 8)
SMALL, SAME = Scattering2D(1, (8, 8)), Pipeline("pool:kernel=1")


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: Scattering2D(4, (8, 8)), "J=4 is too large for a 8x8 image"),
        (lambda: Scattering2D(2**40, (8, 8)), "J must be at most"),
        (lambda: Scattering2D(2.5, (8, 8)), "J must be a whole number, not 2.5"),
        (lambda: Scattering2D(1, 8), "shape must be a sequence"),
        (lambda: Scattering2D(1, (3, 8, 8)), r"rows and columns of an image, not \(3, 8, 8\)"),
        (lambda: Scattering2D(1, (0, 8)), "at least 1, not 0"),
        (lambda: Scattering2D(1, (8, 8), boarder="zero"), "boarder"),
        (lambda: Scattering2D(1, (8, 8), out_type="dict"), "out_type .* not 'dict'"),
        (
            lambda: Scattering2D(1, (8, 8), pre_pad=True)(X),
            r"padded input must be of spatial size \(12, 12\)",
        ),
        (lambda: scatterscope.Scattering2D(1, (8, 8), frontend="cupy"), "not 'cupy'"),
        (lambda: SMALL(noise(8, 9)), r"size \(8, 8\), but its shape is \(8, 9\)"),
        (lambda: SMALL(noise(8)), r"its shape is \(8,\)"),
        (lambda: SMALL(X.astype(np.uint8)), "not uint8"),
        (lambda: SMALL(X.astype(np.complex64)), "not complex64"),
        (lambda: SMALL(None), "not object"),
        (lambda: SMALL(np.ma.masked_greater(X, 0.5)), "masked values"),
        (lambda: Pipeline(), "at least one step"),
        (lambda: Pipeline(["scatter"]), "must be a string"),
        (lambda: Pipeline("scatter", threads=0), "threads must be at least 1"),
        (lambda: Pipeline("scatter", backend="tpu")(X), "tpu"),
        (lambda: Pipeline("scatter", device=1)(X), "device 1 applies only to the cuda"),
        (lambda: Pipeline("resize:size=1000000")(X), "over the memory limit"),
        (lambda: SAME(X[0]), r"images are \[B,C,H,W\]"),
        (lambda: SAME(X[0, 0]), r"\[B,C,H,W\].* not \(8, 8\)"),
        (lambda: SAME(noise(1, 0, 8, 8)), "only B may be 0"),
        (lambda: SAME(X, out=X), "output overlaps the input"),
        (lambda: SAME(X, out=[]), "not list"),
        (lambda: SAME(X, out=noise(1, 1, 4, 16)), r"out must have the shape \(1, 1, 8, 8\)"),
        (lambda: SAME(X, out=X.astype(float)), "out must be float32"),
        (lambda: SAME(X, out=np.broadcast_to(X.copy(), X.shape)), "read-only"),
        (lambda: SAME.backward(X, X[0]), "output gradient must have the shape"),
        (lambda: scatterscope.read("caf\udce9.png"), "cannot read 'caf\udce9.png'"),
        (lambda: scatterscope.read("a.png", colour="gray"), "keep or grey, not 'gray'"),
    ],
    ids=lambda value: ascii(value) if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(action, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        action()
    assert isinstance(caught.value, ValueError) and isinstance(caught.value, RuntimeError)


def test_a_wrong_type_is_also_the_type_error_that_kymatio_raises():
    with pytest.raises(TypeError):
        SMALL(X.astype(int))


def test_a_refusal_has_the_command_lines_message():
    with pytest.raises(Refusal) as caught:
        Pipeline("scatter:L=0")
    assert str(caught.value) in cli("bench", "--shape=1x1x8x8", "-s", "scatter:L=0").stderr


def test_order_3_continues_kymatios_paths_and_the_wavelets_take_a_shape():
    x = noise(2, 24, 24)
    third = Scattering2D(J=3, shape=(24, 24), L=2, max_order=3)
    assert_near(third(x)[:, :19], Kymatio(J=3, shape=(24, 24), L=2)(x))
    third.out_type = "list"
    assert [(path["j"], path["theta"]) for path in third(x)[19:21]] == [
        ((0, 1, 2), (0, 0, 0)),
        ((0, 1, 2), (0, 0, 1)),
    ]

    usual = Scattering2D(J=2, shape=(24, 24), L=4)(x)
    assert np.array_equal(Scattering2D(J=2, shape=(24, 24), L=4, sigma=0.8, xi=0.75, slant=1)(x), usual)
    shaped = Scattering2D(J=2, shape=(24, 24), L=4, sigma=1.2, xi=0.6)(x)
    assert np.array_equal(shaped[:, 0], usual[:, 0])
    assert not np.allclose(shaped[:, 1], usual[:, 1], rtol=0.01)
    with pytest.raises(Refusal, match="sigma must be"):
        Scattering2D(J=2, shape=(24, 24), sigma=0)
