"""Scattering on JAX arrays. The engine runs on the host, as a callback."""

from collections.abc import Callable
from functools import partial
from typing import Any

from scatterscope import _planes, _twin
from scatterscope._arguments import Shape, checked_type, unmasked
from scatterscope._errors import needing
from scatterscope._planes import maps_shape
from scatterscope._scattering import ScatteringBase
from scatterscope._scattering1d import Base1D
from scatterscope._scattering2d import Base2D
from scatterscope._scattering3d import Base3D

with needing("jax"):
    import jax
    import jax.numpy as jnp
    from jax.extend.core import Primitive
    from jax.interpreters import ad, batching, mlir

__all__ = ["HarmonicScattering3D", "Scattering1D", "Scattering2D"]

_OPERATIONS = _twin.operations_of(jnp)


class _Scattering(ScatteringBase):
    def scattering(self, input: jax.typing.ArrayLike) -> Any:
        """Returns the maps of all K paths as an array, or one by one if `out_type` says so."""
        x = jnp.asarray(unmasked("the input", input))
        checked_type("the input", x.dtype)
        step, _ = self._checked(x.shape)
        if not self._averages():
            return self._by_path(_unaveraged(x, step=step))
        maps = _maps.bind(x, step=step)
        return self._arranged(_OPERATIONS, maps, x.shape)

    def __call__(self, input: jax.typing.ArrayLike) -> Any:
        """The same as `scattering`."""
        return self.scattering(input)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._described()})"


class Scattering1D(Base1D, _Scattering):
    """Kymatio's 1-D scattering transform, from `[..., N]` to `[..., K, n]`."""


class Scattering2D(Base2D, _Scattering):
    """Kymatio's 2-D scattering transform, from `[..., H, W]` to `[..., K, h, w]`."""


class HarmonicScattering3D(Base3D, _Scattering):
    """Kymatio's solid harmonic scattering, from `[..., D, H, W]` to `[..., P, L + 1, Q]`."""


@partial(jax.jit, static_argnames="step")
def _unaveraged(x: jax.Array, *, step: str) -> list[Any]:
    return _twin.unaveraged(_OPERATIONS, x, step, x.shape[:-1])


@partial(jax.jit, static_argnames="step")
def _twins_maps(x: jax.Array, *, step: str) -> Any:
    planes = x.reshape(-1, *x.shape[-_planes.axes_of(step) :])
    maps = _twin.as_engine(_OPERATIONS, planes, (step,), "export, or forward-mode or second derivatives")
    return maps.reshape(maps_shape(step, x.shape))


def _twins_tangent(x: jax.Array, tangent: jax.Array, *, step: str) -> Any:
    return jax.jvp(partial(_twins_maps, step=step), (x,), (tangent,))[1]


def _twins_gradient(x: jax.Array, gradient: jax.Array, *, step: str) -> Any:
    return jax.vjp(partial(_twins_maps, step=step), x)[1](gradient)[0]


def _define(
    name: str,
    shape_of: Callable[[str, Shape], Shape],
    twin: Callable[..., Any],
    engine: Callable[..., Any] | None = None,
) -> Primitive:
    """The twin gives its derivatives, and its values in an exported program, which cannot call back."""
    primitive = Primitive(f"scatterscope_{name}")

    def compute(*arrays: jax.Array, step: str) -> Any:
        if engine is None:
            return twin(*arrays, step=step)
        result = jax.ShapeDtypeStruct(shape_of(step, arrays[0].shape), arrays[0].dtype)
        return jax.pure_callback(partial(engine, step), result, *arrays)

    def lower(context: Any, *arrays: Any, step: str) -> Any:
        function = twin if context.module_context.lowering_parameters.for_export else compute
        return mlir.lower_fun(partial(function, step=step), multiple_results=False)(context, *arrays)

    def differentiate(primals: Any, tangents: Any, *, step: str) -> Any:
        return jax.jvp(partial(twin, step=step), list(primals), list(map(ad.instantiate_zeros, tangents)))

    def batched(arrays: Any, axes: Any, *, step: str) -> tuple[Any, int]:
        pairs = list(zip(arrays, axes, strict=True))
        size = next(array.shape[axis] for array, axis in pairs if axis is not None)
        return primitive.bind(*(batching.bdim_at_front(*pair, size) for pair in pairs), step=step), 0

    primitive.def_impl(jax.jit(compute, static_argnames="step"))
    primitive.def_abstract_eval(lambda x, *_, step: jax.core.ShapedArray(shape_of(step, x.shape), x.dtype))
    mlir.register_lowering(primitive, lower)
    ad.primitive_jvps[primitive] = differentiate
    batching.primitive_batchers[primitive] = batched
    return primitive


_maps = _define("maps", maps_shape, _twins_maps, _planes.forward)
_tangent = _define("tangent", maps_shape, _twins_tangent)
_gradient = _define("gradient", lambda _step, shape: shape, _twins_gradient, _planes.backward)


def _maps_and_tangent(primals: Any, tangents: Any, *, step: str) -> tuple[Any, Any]:
    return _maps.bind(*primals, step=step), _tangent.bind(*primals, *tangents, step=step)


def _transposed_tangent(weights: Any, x: jax.Array, _: object, *, step: str) -> tuple[None, Any]:
    return None, _gradient.bind(x, ad.instantiate_zeros(weights), step=step)


# JAX finds a gradient by transposing a tangent, which it never evaluates. So the engine serves for that.
ad.primitive_jvps[_maps] = _maps_and_tangent
ad.primitive_transposes[_tangent] = _transposed_tangent
