"""Checks of the masks that callers pass."""

from collections.abc import Sequence
from typing import TypeGuard, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scatterscope._arguments import unmasked
from scatterscope._errors import Refusal

_Mask = TypeVar("_Mask")


def is_given(mask: _Mask | None) -> TypeGuard[_Mask]:
    """False is the opposite of True, which asks for masking."""
    return mask is not None and mask is not False and mask is not np.False_


def require_fit(mask: Sequence[int], x: Sequence[int]) -> None:
    """Broadcasting may repeat a mask for each plane, but must not stretch one across a plane."""
    fits = len(mask) in (2, len(x)) and mask[-2:] == x[-2:]
    if not fits or any(own != 1 and own != length for own, length in zip(mask[:-2], x, strict=False)):
        raise Refusal(
            f"a mask of {tuple(mask)} does not fit an input of {tuple(x)}; it must be True, or "
            f"{tuple(x[-2:])}, or have all the input's axes, where any but the last two may be 1"
        )


def present_pixels(mask: ArrayLike, shape: Sequence[int]) -> NDArray[np.bool_]:
    """Where the mask is neither 0 nor NaN. It can be broadcast to `shape`."""
    present = np.asarray(np.abs(np.asarray(unmasked("the mask", mask))) > 0)
    if present.ndim > 0 or not present:
        require_fit(present.shape, shape)
    return present
