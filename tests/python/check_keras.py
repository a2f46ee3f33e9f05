"""test_frameworks.py runs these on each of Keras's back ends."""

import keras
import numpy as np
import pytest
from kymatio.scattering1d.frontend.numpy_frontend import ScatteringNumPy1D
from kymatio.scattering2d.frontend.numpy_frontend import ScatteringNumPy2D as Kymatio
from support import assert_near, kymatio_3d, noise

import scatterscope
from scatterscope import Refusal, _twin
from scatterscope.keras import Scattering1D, Scattering2D


@pytest.fixture(autouse=True)
def no_twin(monkeypatch):
    monkeypatch.setattr(_twin, "scatter", lambda *_: pytest.fail("the engine should have served"))


@pytest.mark.parametrize(("pre_pad", "shape"), [(False, (3, 9, 12)), (True, (16, 20))])
def test_a_model_predicts_kymatios_maps(pre_pad, shape):
    layer, x = scatterscope.Scattering2D(2, 3, 2, pre_pad, frontend="keras"), noise(5, *shape)
    model, theirs = keras.Sequential([keras.Input(shape), layer]), Kymatio(2, (9, 12), 3, 2, pre_pad)
    assert model.output_shape == (None, *theirs(x).shape[1:])
    assert_near(model.predict(x, batch_size=3, verbose=0), theirs(x))
    assert_near(layer.psi[4]["levels"][0], theirs.psi[4]["levels"][0])


def test_a_layer_before_it_takes_the_step_that_the_gradient_asks_for():
    x, dense = noise(4, 1, 8, 8), keras.layers.Dense(8, use_bias=False, kernel_initializer="identity")
    model = keras.Sequential([keras.Input((1, 8, 8)), dense, Scattering2D(1, L=2)])
    model.compile(keras.optimizers.SGD(1.0), "mse")
    pipeline = scatterscope.Pipeline("scatter:J=1,L=2")
    maps = pipeline(x)
    model.train_on_batch(x, np.zeros_like(maps))
    gradient = x.reshape(-1, 8).T @ pipeline.backward(x, 2 * maps / maps.size).reshape(-1, 8)
    assert_near(np.eye(8) - dense.get_weights()[0], gradient, 1e-4)


def test_a_model_is_saved_and_loaded(tmp_path):
    layer = Scattering2D(J=np.int64(2), L=2, max_order=1, border="zero", name="maps")
    model, x = keras.Sequential([keras.Input((8, 8)), layer, keras.layers.Dense(2)]), noise(2, 8, 8)
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    assert loaded.get_layer("maps").get_config() == layer.get_config()
    np.testing.assert_array_equal(*(keras.ops.convert_to_numpy(each(x)) for each in (loaded, model)))


def test_a_saved_model_of_signals_predicts_kymatios_maps(tmp_path):
    layer, theirs = (
        scatterscope.Scattering1D(3, (4, 2), 5, 2, 1, frontend="keras"),
        ScatteringNumPy1D(3, 41, (4, 2), 5, oversampling=1),
    )
    keras.Sequential([keras.Input((2, 41)), layer]).save(tmp_path / "model.keras")
    model, x = keras.saving.load_model(tmp_path / "model.keras"), noise(3, 2, 41)
    assert model.output_shape == (None, *theirs(x).shape[1:])
    assert_near(model.predict(x, verbose=0), theirs(x))
    assert model.layers[0].get_config() == layer.get_config() and layer.meta()["key"] == theirs.meta()["key"]
    with pytest.raises(Refusal, match="N known"):
        Scattering1D(3)(keras.Input((None,)))
    with pytest.raises(Refusal, match="must average"):
        Scattering1D(3, T=0)(keras.Input((41,)))


def test_a_model_predicts_kymatios_sums_for_volumes():
    layer, x = scatterscope.HarmonicScattering3D(1, 2, frontend="keras"), noise(3, 4, 6, 4)
    model = keras.Sequential([keras.Input((4, 6, 4)), type(layer).from_config(layer.get_config())])
    assert model.output_shape == (None, 3, 3, 3)
    assert_near(model.predict(x, verbose=0), kymatio_3d("numpy")(1, (4, 6, 4), 2)(x))


def test_under_mixed_precision_it_computes_in_float32():
    layer, x = Scattering2D(1, dtype="mixed_float16"), noise(2, 8, 8)
    assert layer(keras.Input((8, 8), dtype="float16")).dtype == "float32"
    assert_near(keras.ops.convert_to_numpy(layer(x)), Kymatio(1, (8, 8))(x))
    assert_near(keras.ops.convert_to_numpy(layer(x.astype(np.float16))), Kymatio(1, (8, 8))(x), 1e-3)


@pytest.mark.parametrize(
    ("keywords", "shape", "cause"),
    [({}, (None, 8), "H and W known"), ({}, (8, 8, 3), "too large"), ({"angles": 4}, (8, 8), "angles")],
)
def test_a_refusal_names_its_cause(keywords, shape, cause):
    with pytest.raises(Refusal, match=cause):
        Scattering2D(2, **keywords)(keras.Input(shape))
