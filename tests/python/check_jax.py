"""test_frameworks.py runs these in a process of their own."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.test_util import check_grads
from kymatio.scattering1d.frontend.jax_frontend import ScatteringJax1D
from kymatio.scattering1d.frontend.numpy_frontend import ScatteringNumPy1D
from kymatio.scattering2d.frontend.jax_frontend import ScatteringJax2D as Kymatio
from support import assert_near, kymatio_3d, noise

import scatterscope
from scatterscope import Refusal, _twin
from scatterscope.jax import Scattering2D


def energy(transform):
    return lambda x: jnp.square(transform(x)).sum()


def test_the_engine_gives_kymatios_values_and_gradients(monkeypatch):
    monkeypatch.setattr(_twin, "scatter", lambda *_: pytest.fail("the engine should have served"))
    ours, x = scatterscope.Scattering2D(2, (9, 12), L=2, frontend="jax"), noise(3, 2, 9, 12)
    theirs = Kymatio(2, (9, 12), L=2)
    maps, gradient = jax.jit(lambda x: (theirs(x), jax.grad(energy(theirs))(x)))(x)
    for form in (
        ours,
        jax.jit(ours),
        jax.vmap(ours, 1, 1),
        jax.jit(jax.vmap(jax.vmap(ours))),
        jax.checkpoint(ours),
    ):
        assert_near(form(x), maps)
        assert_near(jax.grad(energy(form))(x), gradient)
    assert_near(jax.jit(jax.vmap(jax.grad(energy(ours))))(x), gradient)
    assert_near(jax.jacrev(lambda x: jnp.stack([energy(ours)(x)] * 2))(x)[1], gradient)
    assert_near(jax.grad(energy(lambda x: jax.lax.map(ours, x)))(x), gradient)


def test_both_modes_pass_jaxs_check_to_the_second_order():
    with jax.enable_x64():
        ours, x = Scattering2D(2, (4, 6), L=2, max_order=1, border="zero"), noise(2, 4, 6, dtype=np.float64)
        assert ours(x).dtype == np.float64
        check_grads(jax.jit(ours), (x,), order=2, eps=1e-6)


def test_a_hessian_is_kymatios():
    ours, theirs = (jax.jit(jax.hessian(energy(kind(1, (4, 4), L=2)))) for kind in (Scattering2D, Kymatio))
    assert_near(ours(noise(4, 4)), theirs(noise(4, 4)), 1e-4)


def test_an_exported_program_needs_no_callback():
    ours = jax.jit(jax.value_and_grad(energy(Scattering2D(1, (4, 4), L=2))))
    exported = jax.export.export(ours)(
        jax.ShapeDtypeStruct(jax.export.symbolic_shape("batch, 4, 4"), "float32")
    )
    for found, expected in zip(exported.call(noise(3, 4, 4)), ours(noise(3, 4, 4)), strict=True):
        assert_near(found, expected)


def test_large_and_empty_batches_are_numpys():
    for x in (noise(16, 256, 256), noise(0, 256, 256)):
        maps = jax.jit(lambda x: Scattering2D(2, (256, 256), L=2)(2 * x))(x)
        np.testing.assert_array_equal(maps, scatterscope.Scattering2D(2, (256, 256), L=2)(2 * x), strict=True)


def test_a_list_has_kymatios_keys():
    ours, theirs = (kind(1, (8, 8), L=2, out_type="list")(noise(2, 8, 8)) for kind in (Scattering2D, Kymatio))
    assert [path | {"coef": 0} for path in ours] == [path | {"coef": 0} for path in theirs]
    assert_near(ours[2]["coef"], theirs[2]["coef"])


def test_signals_have_kymatios_values_and_derivatives():
    ours, theirs = scatterscope.Scattering1D(2, 13, frontend="jax"), ScatteringJax1D(2, 13)
    x = noise(3, 2, 13)

    def derivatives(transform):
        return jax.jit(lambda x: (transform(x), *jax.jvp(jax.grad(energy(transform)), (x,), (x**2,))))(x)

    for found, expected in zip(derivatives(jax.vmap(ours)), derivatives(theirs), strict=True):
        assert_near(found, expected)


def test_unaveraged_signals_are_kymatios():
    ours = scatterscope.Scattering1D(3, 21, T=0, out_type="dict", frontend="jax")(noise(3, 2, 21))
    theirs = ScatteringNumPy1D(3, 21, T=0, out_type="dict")(noise(3, 2, 21))
    assert list(ours) == list(theirs)
    for key in theirs:
        assert_near(ours[key], theirs[key])


def test_volumes_are_kymatios_and_the_twin_has_the_engines_gradient():
    ours, x = scatterscope.HarmonicScattering3D(1, (4, 6, 4), 1, frontend="jax"), noise(3, 4, 6, 4)
    assert_near(jax.jit(jax.vmap(ours))(x), kymatio_3d("numpy")(1, (4, 6, 4), 1)(x))
    assert_near(jax.jvp(energy(ours), (x,), (x**2,))[1], jnp.vdot(jax.grad(energy(ours))(x), x**2))


def test_a_refusal_names_its_cause():
    with pytest.raises(Refusal, match="not int32"):
        Scattering2D(1, (8, 8))(jnp.ones((8, 8), int))
    with pytest.raises(Refusal, match="spatial size"):
        jax.jit(Scattering2D(1, (8, 8)))(noise(8, 9))
    with pytest.raises(Refusal, match="masked values"):
        Scattering2D(1, (8, 8))(np.ma.masked_less(noise(8, 8), 0.5))
    with pytest.raises(Refusal, match="without tiles"):
        jax.jvp(Scattering2D(1, (8, 8), tile=16), (noise(8, 8),), (noise(8, 8),))
