"""test_frameworks.py runs these in a process of their own."""

import numpy as np
import pytest
import tensorflow as tf
from kymatio.scattering1d.frontend.tensorflow_frontend import ScatteringTensorFlow1D
from kymatio.scattering2d.frontend.tensorflow_frontend import ScatteringTensorFlow2D as Kymatio
from support import assert_near, kymatio_3d, noise

import scatterscope
from scatterscope import Refusal, _twin
from scatterscope.tensorflow import Scattering2D

X = tf.constant(noise(3, 2, 9, 12))
ANY_BATCH = [tf.TensorSpec((None, None, 9, 12))]


def gradient_of(transform):
    def gradient(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            energy = tf.reduce_sum(transform(x) ** 2)
        return tape.gradient(energy, x)

    return gradient


def assert_as_kymatio(ours, wrap=lambda transform: transform):
    theirs = wrap(Kymatio(2, (9, 12), L=2))
    assert_near(ours(X), theirs(X))
    assert_near(gradient_of(ours)(X), gradient_of(theirs)(X), 1e-4)


def test_the_engine_gives_kymatios_values_and_gradients(monkeypatch):
    monkeypatch.setattr(_twin, "scatter", lambda *_: pytest.fail("the engine should have served"))
    ours = scatterscope.Scattering2D(2, (9, 12), L=2, name="maps", frontend="tensorflow")
    assert ours.name == "maps" and len(ours.psi) == 4 and not ours.variables
    assert_as_kymatio(ours)
    assert_as_kymatio(tf.function(ours, input_signature=ANY_BATCH))
    (mapped,) = tf.data.Dataset.from_tensors(X).map(ours)
    assert_near(mapped, ours(X))


def test_a_gradient_penalty_is_kymatios():
    ours = gradient_of(Scattering2D(2, (9, 12), L=2))
    assert_as_kymatio(ours, gradient_of)
    assert_near(tf.function(gradient_of(ours))(X), gradient_of(ours)(X))


def test_forward_mode_is_kymatios():
    def tangent(transform):
        with tf.autodiff.ForwardAccumulator(X, X**2) as accumulator:
            return accumulator.jvp(transform(X))

    assert_near(*(tangent(kind(1, (9, 12), L=2)) for kind in (Scattering2D, Kymatio)))


def test_float64_passes_tensorflows_check():
    (exact,), (numeric,) = tf.test.compute_gradient(
        Scattering2D(1, (4, 4), L=2), [tf.constant(noise(4, 4, dtype=np.float64))], delta=1e-6
    )
    assert_near(exact, numeric, 1e-7)


def test_xla_and_a_saved_model_need_no_callback(tmp_path):
    ours = Scattering2D(2, (9, 12), L=2)
    assert_as_kymatio(tf.function(ours, jit_compile=True))
    ours.serve = tf.function(ours, input_signature=ANY_BATCH)
    ours.serve(X)
    tf.saved_model.save(ours, tmp_path)
    assert b"PyFunc" not in (tmp_path / "saved_model.pb").read_bytes()
    assert_as_kymatio(tf.saved_model.load(tmp_path).serve)


def test_a_list_has_kymatios_keys():
    ours, theirs = (kind(1, (9, 12), L=2, out_type="list")(X) for kind in (Scattering2D, Kymatio))
    assert [path | {"coef": 0} for path in ours] == [path | {"coef": 0} for path in theirs]
    assert_near(ours[2]["coef"], theirs[2]["coef"])


@pytest.mark.parametrize("T", [None, 0])
def test_signals_have_kymatios_values_and_derivatives(T):
    def joined(transform):
        return lambda x: tf.concat([path["coef"] for path in transform(x)], -1)

    module = scatterscope.Scattering1D(2, 12, T=T, out_type="list", name="paths", frontend="tensorflow")
    ours, theirs = joined(module), joined(ScatteringTensorFlow1D(2, 12, T=T, out_type="list"))
    assert module.name == "paths" and module.Q == (1, 1)
    assert_near(tf.function(ours, input_signature=ANY_BATCH)(X), theirs(X))
    assert_near(gradient_of(ours)(X), gradient_of(theirs)(X), 1e-4)
    assert_near(gradient_of(gradient_of(ours))(X), gradient_of(gradient_of(theirs))(X), 1e-4)


def test_a_refusal_names_its_cause():
    with pytest.raises(Refusal, match="not int32"):
        Scattering2D(1, (8, 8))(tf.ones((8, 8), tf.int32))
    with pytest.raises(Refusal, match="spatial size"):
        Scattering2D(1, (8, 8))(X)


def test_volumes_are_kymatios_by_the_engine_and_under_xla():
    ours, x = scatterscope.HarmonicScattering3D(1, (4, 6, 4), 1, frontend="tensorflow"), noise(3, 4, 6, 4)
    graph = tf.function(ours, input_signature=[tf.TensorSpec((None, 4, 6, 4))])
    assert graph.get_concrete_function().output_shapes.as_list() == [None, 3, 2, 3]
    assert_near(graph(x), kymatio_3d("numpy")(1, (4, 6, 4), 1)(x))
    assert_near(tf.function(gradient_of(ours), jit_compile=True)(x), gradient_of(ours)(tf.constant(x)), 1e-4)
