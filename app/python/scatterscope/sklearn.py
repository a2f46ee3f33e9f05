"""Scattering as a scikit-learn transformer."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scatterscope import numpy as numpy_frontend
from scatterscope._arguments import PICKLE_VERSION, Array, Shape, trace, unmasked
from scatterscope._errors import Refusal, needing
from scatterscope._filters import Filter
from scatterscope._scattering import HasFilters

with needing("sklearn"):
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_array, validate_data

__all__ = ["Scattering2D"]


class Scattering2D(HasFilters, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Rows of H·W pixels in, rows of K·h·w features out. A row may hold several channels, one after another.

    The arguments are those of `scatterscope.numpy.Scattering2D`, and all can be searched over. It learns
    nothing, so it needs no `fit`. It keeps float32 and float64, and integers become float32.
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
            images = _images(_checked(X, least_rows=1), transform)
            self._check_names(X, reset=True)
            self.n_features_in_ = math.prod(images.shape[1:])
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Returns a row of features for each row, or for each `[..., H, W]` array, of `X`."""
        self._check_names(X, reset=False)
        transform, x = self._transform(), _checked(X, least_rows=0)
        width = math.prod(x.shape[1:])
        if width != (fitted := getattr(self, "n_features_in_", width)):
            raise Refusal(f"X has {width} features, but Scattering2D is expecting {fitted} features as input")
        maps: Array = transform(_images(x, transform))
        if not hasattr(self, "n_features_in_"):
            self._latest_width = width  # `set_output` asks for the columns' names next, and does not pass X.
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

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> NDArray[np.object_]:
        """The columns' names, as the command line gives them: "c0_S1_j0_l3_y2_x5"."""
        transform = self._transform()
        plane = transform._plane()
        (_, _, rows, columns), paths = trace((transform._step(transform.pre_pad),), (1, 1, *plane))
        channels = _channels(self._width(input_features) or math.prod(plane), plane)
        cells = [f"y{row}_x{column}" for row in range(rows) for column in range(columns)]
        return np.array(
            [f"c{c}_{path}_{cell}" for c in range(channels) for path in paths for cell in cells], object
        )

    def _width(self, input_features: Sequence[str] | None) -> int | None:
        fitted = getattr(self, "n_features_in_", None)
        if input_features is None:
            return fitted or getattr(self, "_latest_width", None)
        if not np.array_equal(input_features, getattr(self, "feature_names_in_", input_features)):
            raise Refusal("input_features is not equal to feature_names_in_")
        if fitted not in (None, len(input_features)):
            raise Refusal(f"input_features should have length equal to {fitted}, not {len(input_features)}")
        return len(input_features)

    def _check_names(self, X: ArrayLike, reset: bool) -> None:
        if reset or hasattr(self, "n_features_in_"):
            # With `ensure_2d`, it would also take an image's rows for its features.
            validate_data(self, X, reset=reset, skip_check_array=True, ensure_2d=False)

    def _filters(self) -> tuple[Filter, ...]:
        return self._transform()._filters()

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


def _checked(table: ArrayLike, least_rows: int) -> Array:
    # Given a list of types, it would round big-endian or long doubles to the first.
    x = check_array(unmasked("X", table), allow_nd=True, ensure_min_samples=least_rows)
    return np.asarray(x, np.float64 if x.dtype.char in "dg" else np.float32)


def _images(x: Array, transform: numpy_frontend.Scattering2D) -> Array:
    """As `[B,C,H,W]`."""
    plane = transform._plane() if x.ndim == 2 else transform._checked_plane(x.shape)
    return x.reshape(len(x), _channels(math.prod(x.shape[1:]), plane), *plane)


def _channels(width: int, plane: Shape) -> int:
    channels, rest = divmod(width, math.prod(plane))
    if rest:
        raise Refusal(f"each row must hold images of {math.prod(plane)} pixels, not {width} feature(s)")
    return channels
