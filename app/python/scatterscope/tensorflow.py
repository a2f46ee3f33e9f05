"""Scattering on TensorFlow's tensors. The engine runs on the host, as a callback."""

from collections.abc import Sequence
from functools import partial
from typing import Any, SupportsIndex

from scatterscope import _planes, _twin
from scatterscope._arguments import checked_type, unmasked
from scatterscope._errors import needing
from scatterscope._scattering import ScatteringBase
from scatterscope._scattering1d import Base1D, Numbers
from scatterscope._scattering2d import Base2D
from scatterscope._scattering3d import Base3D

with needing("tensorflow"):
    import tensorflow as tf
    from tensorflow.python.saved_model import save_context

__all__ = ["HarmonicScattering3D", "Scattering1D", "Scattering2D"]

_OPERATIONS = _twin.Operations(
    multiply=lambda signals, gains: signals * tf.constant(gains.astype(signals.dtype.as_numpy_dtype)),
    take=lambda x, indices, axis: tf.gather(x, indices, axis=axis),
    reshape=tf.reshape,
    concatenate=tf.concat,
    unstack=lambda x, axis: tf.unstack(x, axis=axis),
    mean=tf.reduce_mean,
    real=tf.math.real,
    modulus=tf.abs,
    sign=tf.sign,
    fft=[
        lambda x, fft=fft: fft(tf.complex(x, tf.zeros_like(x)))
        for fft in (tf.signal.fft, tf.signal.fft2d, tf.signal.fft3d)
    ],
    ifft=(tf.signal.ifft, tf.signal.ifft2d, tf.signal.ifft3d),
)


class _Scattering(ScatteringBase, tf.Module):  # type: ignore[misc]
    @tf.autograph.experimental.do_not_convert  # type: ignore[untyped-decorator]
    def scattering(self, input: Any) -> Any:
        """Returns the maps of all K paths as a tensor, or one by one if `out_type` says so."""
        x = tf.convert_to_tensor(unmasked("the input", input))
        checked_type("the input", x.dtype.as_numpy_dtype)
        step, _ = self._checked(x.shape)
        if not self._averages():
            return self._by_path(_twin.unaveraged(_OPERATIONS, x, step, _lengths(x)[:-1]))
        maps = _by_twin(step, x) if _leaves_python() else _by_engine(step, x)
        return self._arranged(_OPERATIONS, maps, _lengths(x))

    def __call__(self, input: Any) -> Any:
        """The same as `scattering`."""
        return self.scattering(input)


class Scattering1D(Base1D, _Scattering):
    """Kymatio's 1-D scattering transform as a module, from `[..., N]` to `[..., K, n]`."""

    def __init__(
        self,
        J: SupportsIndex,
        shape: Numbers,
        Q: Numbers = 1,
        T: float | None = None,
        max_order: SupportsIndex = 2,
        average: bool | str | None = None,
        oversampling: SupportsIndex = 0,
        out_type: str = "array",
        backend: object = None,
        name: str = "Scattering1D",
        *,
        gain: str = "kymatio",
        **settings: object,
    ) -> None:
        """The arguments are those of `scatterscope.numpy.Scattering1D`, and the module's `name`."""
        super().__init__(
            J, shape, Q, T, max_order, average, oversampling, out_type, backend, gain=gain, **settings
        )
        tf.Module.__init__(self, name)


class Scattering2D(Base2D, _Scattering):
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


class HarmonicScattering3D(Base3D, _Scattering):
    """Kymatio's solid harmonic scattering as a module, from `[..., D, H, W]` to `[..., P, L + 1, Q]`."""

    def __init__(
        self,
        J: SupportsIndex,
        shape: Sequence[SupportsIndex],
        L: SupportsIndex = 3,
        sigma_0: float = 1,
        max_order: SupportsIndex = 2,
        rotation_covariant: bool = True,
        method: str = "integral",
        points: object = None,
        integral_powers: Sequence[float] = (0.5, 1.0, 2.0),
        backend: object = None,
        name: str = "HarmonicScattering3D",
        **settings: object,
    ) -> None:
        """The arguments are those of `scatterscope.numpy.HarmonicScattering3D`, and the module's `name`."""
        super().__init__(
            J,
            shape,
            L,
            sigma_0,
            max_order,
            rotation_covariant,
            method,
            points,
            integral_powers,
            backend,
            **settings,
        )
        tf.Module.__init__(self, name)


def _lengths(x: Any) -> list[Any]:
    """Those that are not known yet are tensors."""
    return [tf.shape(x)[axis] if length is None else length for axis, length in enumerate(x.shape)]


def _leaves_python() -> bool:
    """Whether the graph is for XLA or for a SavedModel, neither of which can call back."""
    return bool(tf.__internal__.get_enclosing_xla_context() or save_context.in_save_context())


def _by_twin(step: str, x: Any) -> Any:
    axes = _planes.axes_of(step)
    planes = tf.reshape(x, (-1, *x.shape[-axes:]))
    maps = _twin.as_engine(
        _OPERATIONS, planes, (step,), "XLA, a SavedModel, or forward-mode or second derivatives"
    )
    return tf.reshape(maps, tf.concat((tf.shape(x)[:-axes], maps.shape[1:]), 0))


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
