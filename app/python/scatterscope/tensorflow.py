"""Scattering on TensorFlow's tensors. The engine runs on the host, as a callback."""

from collections.abc import Sequence
from functools import partial
from typing import Any, SupportsIndex

from scatterscope import _planes, _twin
from scatterscope._arguments import checked_type, unmasked
from scatterscope._errors import needing
from scatterscope._scattering import ScatteringBase, wavelets_of_paths

with needing("tensorflow"):
    import tensorflow as tf
    from tensorflow.python.saved_model import save_context

__all__ = ["Scattering2D"]

_OPERATIONS = _twin.Operations(
    multiply=lambda signals, gains: signals * tf.constant(gains.astype(signals.dtype.as_numpy_dtype)),
    take=lambda x, indices, axis: tf.gather(x, indices, axis=axis),
    reshape=tf.reshape,
    concatenate=tf.concat,
    mean=tf.reduce_mean,
    real=tf.math.real,
    modulus=tf.abs,
    fft2=lambda x: tf.signal.fft2d(tf.complex(x, tf.zeros_like(x))),
    ifft2=tf.signal.ifft2d,
)


class Scattering2D(ScatteringBase, tf.Module):  # type: ignore[misc]
    """Kymatio's 2-D scattering transform as a module, from `[..., H, W]` to `[..., K, h, w]`."""

    def __init__(
        self,
        J: SupportsIndex,
        shape: Sequence[SupportsIndex],
        L: SupportsIndex = 8,
        max_order: SupportsIndex = 2,
        pre_pad: bool = False,
        backend: object = None,
        name: str = "Scattering2D",
        out_type: str = "array",
        **settings: object,
    ) -> None:
        """The arguments are those of `scatterscope.numpy.Scattering2D`, and the module's `name`."""
        super().__init__(J, shape, L, max_order, pre_pad, backend, out_type, **settings)
        tf.Module.__init__(self, name)

    @tf.autograph.experimental.do_not_convert  # type: ignore[untyped-decorator]
    def scattering(self, input: Any) -> Any:
        """Returns the maps of all K paths as a tensor, or as dictionaries if `out_type` is "list"."""
        x = tf.convert_to_tensor(unmasked("the input", input))
        checked_type("the input", x.dtype.as_numpy_dtype)
        step, plane = self._step(self.pre_pad), self._checked_plane(x.shape)
        maps = _by_twin(step, x) if _leaves_python() else _by_engine(step, x)
        if self._wants_list():
            return self._as_list(tf.unstack(maps, axis=-3), wavelets_of_paths(step, plane))
        return maps

    def __call__(self, input: Any) -> Any:
        """The same as `scattering`."""
        return self.scattering(input)


def _leaves_python() -> bool:
    """Whether the graph is for XLA or for a SavedModel, neither of which can call back."""
    return bool(tf.__internal__.get_enclosing_xla_context() or save_context.in_save_context())


def _by_twin(step: str, x: Any) -> Any:
    planes = tf.reshape(x, (-1, *x.shape[-2:]))
    maps = _twin.as_engine(
        _OPERATIONS, planes, (step,), "XLA, a SavedModel, or forward-mode or second derivatives"
    )
    return tf.reshape(maps, tf.concat((tf.shape(x)[:-2], maps.shape[1:]), 0))


@tf.function(autograph=False)  # type: ignore[untyped-decorator]
def _second_derivative(step: str, x: Any, gradient: Any, weights: Any) -> Any:
    """Not by tapes, which record nothing while TensorFlow finds a forward-mode derivative from this."""
    return tf.gradients(tf.gradients(_by_twin(step, x), x, gradient), [x, gradient], weights)


def _by_engine(step: str, x: Any) -> Any:
    def on_host(function: Any, shape: Sequence[int | None], *arrays: Any) -> Any:
        result = tf.numpy_function(partial(function, step), arrays, x.dtype, stateful=False)
        return tf.ensure_shape(result, shape)

    def forward(x: Any) -> Any:
        maps = on_host(_planes.forward, _planes.maps_shape(step, x.shape), x)
        return maps, lambda gradient: tf.custom_gradient(backward)(x, tf.convert_to_tensor(gradient))

    def backward(x: Any, gradient: Any) -> Any:
        first = on_host(_planes.backward, x.shape, x, gradient)
        return first, lambda weights: _second_derivative(step, x, gradient, weights)

    return tf.custom_gradient(forward)(x)
