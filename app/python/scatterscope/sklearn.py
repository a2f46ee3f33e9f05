"""Scattering as a scikit-learn transformer."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scatterscope import numpy as numpy_frontend
from scatterscope._arguments import PICKLE_VERSION, Array, Shape, trace, unmasked
from scatterscope._errors import Refusal, needing
from scatterscope._scattering import ScatteringBase
from scatterscope._scattering1d import Attributes1D, Numbers
from scatterscope._scattering2d import Attributes2D
from scatterscope._scattering3d import Attributes3D

with needing("sklearn"):
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_array, validate_data

__all__ = ["HarmonicScattering3D", "Scattering1D", "Scattering2D"]

_Self = TypeVar("_Self", bound="_Scattering")


class _Scattering(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    out_type: str

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._version_of_pickle = PICKLE_VERSION

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments, with any further keys of the step."""
        return {**super().get_params(deep), **self._settings}

    def set_params(self: _Self, **params: object) -> _Self:
        """Sets arguments or keys of the step. Like scikit-learn's, they are checked by `fit`."""
        named = super().get_params(deep=False)
        self._settings = self._settings | {key: params[key] for key in params if key not in named}
        super().set_params(**{key: params[key] for key in params if key in named})
        return self

    def fit(self: _Self, X: ArrayLike | None = None, y: object = None) -> _Self:
        """Checks the arguments, and that `X` fits them."""
        transform = self._transform()
        if X is not None:
            planes = _planes(_checked(X, least_rows=1), transform)
            self._check_names(X, reset=True)
            self.n_features_in_ = math.prod(planes.shape[1:])
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Returns a row of features for each row, or for each array of signals or images, of `X`."""
        self._check_names(X, reset=False)
        transform, x = self._transform(), _checked(X, least_rows=0)
        width = math.prod(x.shape[1:])
        if width != (fitted := getattr(self, "n_features_in_", width)):
            name = type(self).__name__
            raise Refusal(f"X has {width} features, but {name} is expecting {fitted} features as input")
        maps: Array = transform(_planes(x, transform))
        if not hasattr(self, "n_features_in_"):
            self._latest_width = width  # `set_output` asks for the columns' names next, and does not pass X.
        return maps.reshape(len(maps), math.prod(maps.shape[1:]))

    def predict(self, X: ArrayLike) -> Array:
        """Kymatio's other name for `transform`."""
        return self.transform(X)

    def scattering(self, input: ArrayLike) -> Any:
        """The maps, as the transform of `scatterscope.numpy` gives them."""
        return self._transform()(input)

    def __call__(self, input: ArrayLike) -> Any:
        """The same as `scattering`."""
        return self.scattering(input)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> NDArray[np.object_]:
        """The columns' names, as the command line gives them: "c0_S1_n3_t5" or "c0_S1_j0_l3_y2_x5"."""
        transform = self._transform()
        plane = transform._plane()
        (_, _, *lengths), paths = trace((transform._step(),), (1, 1, *plane))
        channels = _channels(self._width(input_features) or math.prod(plane), plane)
        place = ("_t{}", "_y{}_x{}", "")[len(plane) - 1]
        cells = [place.format(*cell) for cell in itertools.product(*map(range, lengths))]
        count = math.prod(transform._output_lengths()) // len(cells)
        kept = paths[len(paths) - count :]  # A volume has no S0.
        return np.array(
            [f"c{c}_{path}{cell}" for c in range(channels) for path in kept for cell in cells], object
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

    def _transform(self) -> Any:
        if self.out_type != "array":
            raise Refusal(f"a transformer gives rows, so out_type must be 'array', not {self.out_type!r}")
        return self._made()

    def _made(self) -> ScatteringBase:
        """Not from `get_params`, which follows a subclass's own arguments."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.transformer_tags.preserves_dtype = ["float32", "float64"]
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return True


class Scattering1D(_Scattering, Attributes1D):
    """Rows of N samples in, rows of K·n features out. A row may hold several channels, one after another.

    The arguments are those of `scatterscope.numpy.Scattering1D`, and all can be searched over. It learns
    nothing, so it needs no `fit`. It keeps float32 and float64, and integers become float32.
    """

    def __init__(
        self,
        J: int,
        shape: Numbers,
        Q: Numbers = 1,
        T: float | None = None,
        max_order: int = 2,
        average: bool | str | None = None,
        oversampling: int = 0,
        out_type: str = "array",
        backend: object = None,
        *,
        gain: str = "kymatio",
        **settings: object,
    ) -> None:
        super().__init__(settings)
        self.J = J
        self.shape = shape
        self.Q = Q
        self.T = T
        self.max_order = max_order
        self.average = average
        self.oversampling = oversampling
        self.out_type = out_type
        self.backend = backend
        self.gain = gain

    def _made(self) -> numpy_frontend.Scattering1D:
        arguments = self.J, self.shape, self.Q, self.T, self.max_order, self.average, self.oversampling
        transform = numpy_frontend.Scattering1D(*arguments, "array", None, gain=self.gain, **self._settings)
        if not transform.average:
            raise Refusal("a transformer gives rows, so it must average; T cannot be 0, nor average False")
        return transform


class Scattering2D(_Scattering, Attributes2D):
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
        super().__init__(settings)
        self.J = J
        self.shape = shape
        self.L = L
        self.max_order = max_order
        self.pre_pad = pre_pad
        self.backend = backend
        self.out_type = out_type

    def _made(self) -> numpy_frontend.Scattering2D:
        return numpy_frontend.Scattering2D(
            self.J, self.shape, self.L, self.max_order, self.pre_pad, None, "array", **self._settings
        )


class HarmonicScattering3D(_Scattering, Attributes3D):
    """Rows of D·H·W voxels in, rows of P·(L + 1)·Q features out. A row may hold several channels.

    The arguments are those of `scatterscope.numpy.HarmonicScattering3D`, and all can be searched over. It
    learns nothing, so it needs no `fit`. It keeps float32 and float64, and integers become float32.
    """

    out_type = "array"

    def __init__(
        self,
        J: int,
        shape: Sequence[int],
        L: int = 3,
        sigma_0: float = 1,
        max_order: int = 2,
        rotation_covariant: bool = True,
        method: str = "integral",
        points: object = None,
        integral_powers: Sequence[float] = (0.5, 1.0, 2.0),
        backend: object = None,
        **settings: object,
    ) -> None:
        super().__init__(settings)
        self.J = J
        self.shape = shape
        self.L = L
        self.sigma_0 = sigma_0
        self.max_order = max_order
        self.rotation_covariant = rotation_covariant
        self.method = method
        self.points = points
        self.integral_powers = integral_powers
        self.backend = backend

    def _made(self) -> numpy_frontend.HarmonicScattering3D:
        arguments = self.J, self.shape, self.L, self.sigma_0, self.max_order, self.rotation_covariant
        return numpy_frontend.HarmonicScattering3D(
            *arguments, self.method, self.points, self.integral_powers, None, **self._settings
        )


def _checked(table: ArrayLike, least_rows: int) -> Array:
    # Given a list of types, it would round big-endian or long doubles to the first.
    x = check_array(unmasked("X", table), allow_nd=True, ensure_min_samples=least_rows)
    return np.asarray(x, np.float64 if x.dtype.char in "dg" else np.float32)


def _planes(x: Array, transform: ScatteringBase) -> Array:
    """As `[B,C,N]`, `[B,C,H,W]` or `[B,C,D,H,W]`."""
    plane = transform._plane() if x.ndim == 2 else transform._checked_plane(x.shape)
    return x.reshape(len(x), _channels(math.prod(x.shape[1:]), plane), *plane)


def _channels(width: int, plane: Shape) -> int:
    channels, rest = divmod(width, math.prod(plane))
    if rest:
        kinds = "signals of {} samples", "images of {} pixels", "volumes of {} voxels"
        each = kinds[len(plane) - 1].format(math.prod(plane))
        raise Refusal(f"each row must hold {each}, not {width} feature(s)")
    return channels
