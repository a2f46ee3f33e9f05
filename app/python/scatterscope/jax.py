"""Scattering on JAX arrays. The engine runs on the host, as a callback."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from scatterscope import _planes, _twin
from scatterscope._arguments import Shape, checked_type, unmasked
from scatterscope._errors import needing
from scatterscope._planes import maps_shape
from scatterscope._scattering import ScatteringBase, wavelets_of_paths

with needing("jax"):
    import jax
    import jax.numpy as jnp
    from jax.extend.core import Primitive
    from jax.interpreters import ad, batching, mlir

__all__ = ["Scattering2D"]

_OPERATIONS = _twin.Operations(
    multiply=lambda signals, gains: signals * gains.astype(np.finfo(signals.dtype).dtype),
    take=jnp.take,
    reshape=jnp.reshape,
    concatenate=jnp.concatenate,
    mean=jnp.mean,
    real=jnp.real,
    modulus=jnp.abs,
    fft2=jnp.fft.fft2,
    ifft2=jnp.fft.ifft2,
)


class Scattering2D(ScatteringBase):
    """Kymatio's 2-D scattering transform, from `[..., H, W]` to `[..., K, h, w]`."""

    def scattering(self, input: jax.typing.ArrayLike) -> Any:
        """Returns the maps of all K paths as an array, or as dictionaries if `out_type` is "list"."""
        x = jnp.asarray(unmasked("the input", input))
        checked_type("the input", x.dtype)
        step, plane = self._step(self.pre_pad), self._checked_plane(x.shape)
        maps = _maps.bind(x, step=step)
        if self._wants_list():
            return self._as_list(jnp.moveaxis(maps, -3, 0), wavelets_of_paths(step, plane))
        return maps

    def __call__(self, input: jax.typing.ArrayLike) -> Any:
        """The same as `scattering`."""
        return self.scattering(input)

    def __repr__(self) -> str:
        return f"Scattering2D({self._described()})"


@partial(jax.jit, static_argnames="step")
def _twins_maps(x: jax.Array, *, step: str) -> Any:
    planes = x.reshape(-1, *x.shape[-2:])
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
