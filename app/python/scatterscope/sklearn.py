"""Scattering as a scikit-learn transformer."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_array

from scatterscope import numpy as numpy_frontend
from scatterscope._arguments import PICKLE_VERSION, Array, trace, unmasked
from scatterscope._errors import Refusal

__all__ = ["Scattering2D"]


class Scattering2D(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Rows of H·W pixels in, rows of K·h·w features out. A row may hold several channels, one after another.

    The arguments are those of `scatterscope.numpy.Scattering2D`, and all can be searched over. It learns
    nothing, so it needs no `fit`. float32 is the fast type, and integers become float32.
    """

    def __init__(
        self,
        J: int,
        shape: Sequence[int],
        L: int = 8,
        max_order: int = 2,
        pre_pad: bool = False,
        backend: object = None,
        out_type: str = "array",
        **settings: object,
    ) -> None:
        self.J = J
        self.shape = shape
        self.L = L
        self.max_order = max_order
        self.pre_pad = pre_pad
        self.backend = backend
        self.out_type = out_type
        self._settings = settings
        self._version_of_pickle = PICKLE_VERSION

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments, with any further keys of the `scatter` step."""
        return {**super().get_params(deep), **self._settings}

    def set_params(self, **params: object) -> "Scattering2D":
        """Sets arguments or keys of the `scatter` step. Like scikit-learn's, they are checked by `fit`."""
        named = super().get_params(deep=False)
        self._settings = self._settings | {key: params[key] for key in params if key not in named}
        super().set_params(**{key: params[key] for key in params if key in named})
        return self

    def fit(self, X: ArrayLike | None = None, y: object = None) -> "Scattering2D":
        """Checks the arguments, and that `X` fits them."""
        transform = self._transform()
        if X is not None:
            self.n_features_in_ = math.prod(_images(X, transform).shape[1:])
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Returns a row of features for each row, or for each `[..., H, W]` array, of `X`."""
        transform = self._transform()
        images = _images(X, transform)
        if (width := math.prod(images.shape[1:])) != getattr(self, "n_features_in_", width):
            raise Refusal(f"X has {width} features, but it was fitted on {self.n_features_in_}")
        maps: Array = transform(images)
        return maps.reshape(len(maps), math.prod(maps.shape[1:]))

    def predict(self, X: ArrayLike) -> Array:
        """Kymatio's other name for `transform`."""
        return self.transform(X)

    def scattering(self, input: ArrayLike) -> Any:
        """The maps of `[..., H, W]`, as `scatterscope.numpy.Scattering2D` gives them."""
        return self._transform()(input)

    def __call__(self, input: ArrayLike) -> Any:
        """The same as `scattering`."""
        return self.scattering(input)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The columns' names, as the command line gives them: "c0_S1_j0_l3_y2_x5"."""
        transform = self._transform()
        plane = transform._plane()
        (_, _, rows, columns), paths = trace((transform._step(transform.pre_pad),), (1, 1, *plane))
        channels = getattr(self, "n_features_in_", math.prod(plane)) // math.prod(plane)
        cells = [f"y{row}_x{column}" for row in range(rows) for column in range(columns)]
        return np.array(
            [f"c{c}_{path}_{cell}" for c in range(channels) for path in paths for cell in cells], object
        )

    def _transform(self) -> numpy_frontend.Scattering2D:
        if self.out_type != "array":
            raise Refusal(f"a transformer gives rows, so out_type must be 'array', not {self.out_type!r}")
        # Not from get_params, which follows a subclass's own arguments.
        return numpy_frontend.Scattering2D(
            self.J, self.shape, self.L, self.max_order, self.pre_pad, None, "array", **self._settings
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.transformer_tags.preserves_dtype = ["float32", "float64"]
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return True


def _images(table: ArrayLike, transform: numpy_frontend.Scattering2D) -> Array:
    """As `[B,C,H,W]`."""
    table = unmasked("X", table)
    # A type that is not listed becomes the first, which would round big-endian or long doubles to float32.
    wide = isinstance(table, np.ndarray) and table.dtype.char in "dg"
    types = np.float64 if wide else (np.float32, np.float64)
    x: Array = check_array(table, dtype=types, allow_nd=True, ensure_min_samples=0)
    plane = transform._plane() if x.ndim == 2 else transform._checked_plane(x.shape)
    channels, rest = divmod(math.prod(x.shape[1:]), math.prod(plane))
    if rest:
        raise Refusal(f"each row must hold images of {math.prod(plane)} pixels, not {x.shape[1]} values")
    return x.reshape(len(x), channels, *plane)
