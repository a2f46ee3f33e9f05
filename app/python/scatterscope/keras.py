"""Scattering as a Keras 3 layer, on the front end of whichever back end Keras has."""

from collections.abc import Sequence
from typing import Any

import scatterscope
from scatterscope._arguments import whole_number
from scatterscope._errors import Refusal, needing
from scatterscope._filters import Filter
from scatterscope._planes import maps_shape
from scatterscope._scattering import HasFilters

with needing("keras"):
    import keras

__all__ = ["Scattering2D"]

_LAYERS_OWN = ("name", "dtype", "trainable", "input_shape", "activity_regularizer")


@keras.saving.register_keras_serializable("scatterscope")
class Scattering2D(HasFilters, keras.layers.Layer):  # type: ignore[misc]
    """Kymatio's 2-D scattering transform as a layer, from `[..., H, W]` to `[..., K, h, w]`.

    The arguments are those of `scatterscope.numpy.Scattering2D`, but the shape comes from the first input.
    `keywords` are further keys of the `scatter` step, or any layer's, such as `name`.
    """

    def __init__(
        self, J: int, L: int = 8, max_order: int = 2, pre_pad: bool = False, **keywords: Any
    ) -> None:
        super().__init__(autocast=False, **{key: keywords.pop(key) for key in _LAYERS_OWN if key in keywords})
        self.J, self.L = whole_number("J", J), whole_number("L", L)
        self.max_order, self.pre_pad = whole_number("max_order", max_order), bool(pre_pad)
        self._settings = keywords

    def build(self, input_shape: Sequence[int | None]) -> None:
        """Makes `S`, the transform of Keras's back end."""
        # Keras would take a PyTorch module for a layer, and try to save it.
        object.__setattr__(self, "S", self._transform(input_shape, keras.backend.backend()))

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
        """`[..., K, h, w]`."""
        transform = self._transform(input_shape, "numpy")
        return maps_shape(transform._step(self.pre_pad), input_shape)

    def get_config(self) -> dict[str, Any]:
        """The arguments."""
        arguments = {name: getattr(self, name) for name in ("J", "L", "max_order", "pre_pad")}
        return {**super().get_config(), **arguments, **self._settings}

    def _transform(self, input_shape: Sequence[int | None], frontend: str) -> Any:
        plane = [length for length in input_shape[-2:] if length is not None]
        if len(plane) < 2:
            raise Refusal(f"the input must be [..., H, W] with H and W known, not {tuple(input_shape)}")
        if self.pre_pad and self._settings.get("border") != "periodic":
            plane = [length - 2 * 2**self.J for length in plane]
        arguments = {"L": self.L, "max_order": self.max_order, "pre_pad": self.pre_pad, "out_type": "array"}
        return scatterscope.Scattering2D(self.J, plane, frontend=frontend, **arguments, **self._settings)

    def _filters(self) -> tuple[Filter, ...]:
        if not self.built:
            raise AttributeError("the layer has no filters until it is built")
        return self.S.phi, *self.S.psi
