"""Checks of what callers pass, shared by the front ends."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from scatterscope import _engine
from scatterscope._errors import Refusal, TypeRefusal

Array = NDArray[np.floating[Any]]
Shape = tuple[int, ...]

# It is in every pickle, so that a later release can tell which attributes to expect.
PICKLE_VERSION = 2

_LARGEST = 2**31 - 1


def whole_number(name: str, value: SupportsIndex, least: int = -_LARGEST) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeRefusal(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= _LARGEST:
        bound = f"at least {least}" if number < least else f"at most {_LARGEST}"
        raise Refusal(f"{name} must be {bound}, not {number}")
    return number


def checked_shape(shape: Sequence[SupportsIndex], least: int = 0) -> Shape:
    if not np.iterable(shape):
        raise TypeRefusal(f"a shape must be a sequence of lengths, not {shape!r}")
    return tuple(whole_number("each length of a shape", length, least) for length in shape)


def checked_steps(steps: Sequence[object]) -> tuple[str, ...]:
    for step in steps:
        if not isinstance(step, str):
            raise TypeRefusal(f"each step must be a string, as in 'scatter:J=2', not {step!r}")
    return tuple(map(str, steps))


def pipeline_steps(steps: Sequence[object]) -> tuple[str, ...]:
    texts = checked_steps(steps)
    if not texts:
        raise Refusal("a Pipeline needs at least one step, such as 'scatter:J=2'")
    _engine.check_steps(texts)
    return texts


def migrated_pipeline(state: dict[str, Any]) -> dict[str, Any]:
    """A pickled pipeline's attributes. Before version 2, a covariance was always periodic."""
    if state["_version_of_pickle"] > 1:
        return state
    return state | {
        "_version_of_pickle": PICKLE_VERSION,
        "steps": tuple(map(_engine.migrated_step, state["steps"])),
    }


def require_batch(shape: Sequence[int]) -> None:
    if len(shape) not in (3, 4, 5) or 0 in shape[1:]:
        raise Refusal(
            f"the input must be [B,C,N], [B,C,H,W] or [B,C,D,H,W], where only B may be 0, not {tuple(shape)}"
        )


def batch_of(steps: Sequence[str]) -> tuple[str, str]:
    """What the steps take, and its axes."""
    kinds = ("signals", "B,C,N"), ("images", "B,C,H,W"), ("volumes", "B,C,D,H,W")
    return kinds[_engine.space_axes(steps) - 1]


def trace(steps: Sequence[str], shape: Sequence[int]) -> tuple[Shape, list[str]]:
    """The shape of one image's output, and its paths. Nothing is planned or computed."""
    require_batch(shape)
    lengths = checked_shape((1, *shape[1:]))
    try:
        output, paths = _engine.trace(steps, lengths)
    except Refusal as refusal:
        if len(shape) > 3 or _engine.space_axes(steps) == 1:
            raise
        # It may well be one image or volume without its batch.
        kind, axes = batch_of(steps)
        raise Refusal(f"{refusal}; three axes are signals, [B,C,N], and {kind} are [{axes}]") from None
    return tuple(output[1:]), paths


def checked_type(name: str, dtype: DTypeLike) -> np.dtype[np.floating[Any]]:
    """Refuses any type but float32 and float64. Integers are not scaled, since their range is not known."""
    code = np.dtype(dtype).char
    if code not in "fd":
        raise TypeRefusal(f"{name} must be float32 or float64, not {np.dtype(dtype)}")
    return np.dtype(code)


def unmasked(name: str, values: Any) -> Any:
    """The values, with any lazy ones computed. Refuses a mask at any depth, which conversion would drop."""
    if type(values) is np.ndarray:
        return values
    if isinstance(values, list | tuple):
        numbers = set(map(type, values)) <= {float, int, bool}
        return values if numbers else [unmasked(name, item) for item in values]
    if hasattr(values, "__dask_graph__"):
        values = values.compute()
    if isinstance(values, np.ndarray) and np.ma.is_masked(values):
        raise Refusal(f"{name} has masked values, which would be taken as data; fill them first")
    return values


def dense(name: str, values: ArrayLike) -> Array:
    """The values as the engine reads them. They are copied only if they are not arranged so already."""
    array = np.asarray(unmasked(name, values))
    native = checked_type(name, array.dtype)
    if array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative:
        return array
    return np.array(array, native, order="C")
