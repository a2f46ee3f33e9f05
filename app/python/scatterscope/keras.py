"""Scattering as a Keras 3 layer, on the front end of whichever back end Keras has."""

from collections.abc import Sequence
from typing import Any

import scatterscope
from scatterscope._arguments import whole_number
from scatterscope._errors import Refusal, needing
from scatterscope._scattering1d import Attributes1D, Numbers, average_width, wavelets_per_octave
from scatterscope._scattering2d import Attributes2D
from scatterscope._scattering3d import Attributes3D, real_numbers

with needing("keras"):
    import keras

__all__ = ["HarmonicScattering3D", "Scattering1D", "Scattering2D"]

_LAYERS_OWN = ("name", "dtype", "trainable", "input_shape", "activity_regularizer")


class _Scattering(keras.layers.Layer):  # type: ignore[misc]
    _ARGUMENTS: tuple[str, ...]

    def __init__(self, keywords: dict[str, Any]) -> None:
        super().__init__(autocast=False, **{key: keywords.pop(key) for key in _LAYERS_OWN if key in keywords})
        self._settings = keywords

    def build(self, input_shape: Sequence[int | None]) -> None:
        """Makes `S`, the transform of Keras's back end."""
        # Keras would take a PyTorch module for a layer, and try to save it.
        object.__setattr__(self, "S", self._made_for(input_shape, keras.backend.backend()))

    def scattering(self, input: Any) -> Any:
        """The same as calling the layer."""
        return self(input)

    def call(self, input: Any) -> Any:
        """Under mixed precision, it computes in float32."""
        return self.S(keras.ops.cast(input, self.variable_dtype))

    def compute_output_spec(self, input: Any) -> Any:
        """The output's shape and type."""
        return keras.KerasTensor(self.compute_output_shape(input.shape), self.variable_dtype)

    def compute_output_shape(self, input_shape: Sequence[int | None]) -> tuple[int | None, ...]:
        """`[..., K, n]`, `[..., K, h, w]` or `[..., P, L + 1, Q]`."""
        transform = self._made_for(input_shape, "numpy")
        axes = len(transform._plane())
        return (*input_shape[:-axes], *transform._output_lengths())

    def get_config(self) -> dict[str, Any]:
        """The arguments."""
        return {**super().get_config(), **self._arguments()}

    def _arguments(self) -> dict[str, Any]:
        return {**{name: getattr(self, name) for name in self._ARGUMENTS}, **self._settings}

    def _made_for(self, input_shape: Sequence[int | None], frontend: str) -> Any:
        raise NotImplementedError

    def _transform(self) -> Any:
        if not self.built:
            raise AttributeError("the layer has no filters or paths until it is built")
        return self.S


@keras.saving.register_keras_serializable("scatterscope")
class Scattering1D(_Scattering, Attributes1D):
    """Kymatio's 1-D scattering transform as a layer, from `[..., N]` to `[..., K, n]`.

    The arguments are those of `scatterscope.numpy.Scattering1D`, but the shape comes from the first input.
    `keywords` are further keys of the `scatter1d` step, or any layer's, such as `name`.
    """

    _ARGUMENTS = ("J", "Q", "T", "max_order", "oversampling", "gain")

    def __init__(
        self,
        J: int,
        Q: Numbers = 1,
        T: float | None = None,
        max_order: int = 2,
        oversampling: int = 0,
        *,
        gain: str = "kymatio",
        **keywords: Any,
    ) -> None:
        super().__init__(keywords)
        self.J, self.Q, self.T = whole_number("J", J), wavelets_per_octave(Q), average_width(T)
        self.max_order = whole_number("max_order", max_order)
        self.oversampling, self.gain = whole_number("oversampling", oversampling), gain

    def _made_for(self, input_shape: Sequence[int | None], frontend: str) -> Any:
        if not input_shape or input_shape[-1] is None:
            raise Refusal(f"the input must be [..., N] with N known, not {tuple(input_shape)}")
        transform = scatterscope.Scattering1D(
            shape=input_shape[-1], out_type="array", frontend=frontend, **self._arguments()
        )
        if not transform.average:
            raise Refusal("a layer gives one array, so it must average; T cannot be 0")
        return transform


@keras.saving.register_keras_serializable("scatterscope")
class Scattering2D(_Scattering, Attributes2D):
    """Kymatio's 2-D scattering transform as a layer, from `[..., H, W]` to `[..., K, h, w]`.

    The arguments are those of `scatterscope.numpy.Scattering2D`, but the shape comes from the first input.
    `keywords` are further keys of the `scatter` step, or any layer's, such as `name`.
    """

    _ARGUMENTS = ("J", "L", "max_order", "pre_pad")

    def __init__(
        self, J: int, L: int = 8, max_order: int = 2, pre_pad: bool = False, **keywords: Any
    ) -> None:
        super().__init__(keywords)
        self.J, self.L = whole_number("J", J), whole_number("L", L)
        self.max_order, self.pre_pad = whole_number("max_order", max_order), bool(pre_pad)

    def _made_for(self, input_shape: Sequence[int | None], frontend: str) -> Any:
        plane = [length for length in input_shape[-2:] if length is not None]
        if len(plane) < 2:
            raise Refusal(f"the input must be [..., H, W] with H and W known, not {tuple(input_shape)}")
        if self.pre_pad and self._settings.get("border") != "periodic":
            plane = [length - 2 * 2**self.J for length in plane]
        return scatterscope.Scattering2D(
            shape=plane, out_type="array", frontend=frontend, **self._arguments()
        )


@keras.saving.register_keras_serializable("scatterscope")
class HarmonicScattering3D(_Scattering, Attributes3D):
    """Kymatio's solid harmonic scattering as a layer, from `[..., D, H, W]` to `[..., P, L + 1, Q]`.

    The arguments are those of `scatterscope.numpy.HarmonicScattering3D`, but the shape comes from the first
    input. `keywords` are further keys of the `scatter3d` step, or any layer's, such as `name`.
    """

    _ARGUMENTS = ("J", "L", "sigma_0", "max_order", "integral_powers")

    def __init__(
        self,
        J: int,
        L: int = 3,
        sigma_0: float = 1,
        max_order: int = 2,
        integral_powers: Sequence[float] = (0.5, 1.0, 2.0),
        **keywords: Any,
    ) -> None:
        super().__init__(keywords)
        self.J, self.L = whole_number("J", J), whole_number("L", L)
        self.sigma_0 = float(sigma_0)
        self.max_order = whole_number("max_order", max_order)
        self.integral_powers = real_numbers("integral_powers", integral_powers)

    def _made_for(self, input_shape: Sequence[int | None], frontend: str) -> Any:
        if len(input_shape) < 3 or None in input_shape[-3:]:
            raise Refusal(
                f"the input must be [..., D, H, W] with those three known, not {tuple(input_shape)}"
            )
        return scatterscope.HarmonicScattering3D(
            shape=input_shape[-3:], frontend=frontend, **self._arguments()
        )
