"""Kymatio's arguments and attributes for volumes."""

import math
import numbers
from collections.abc import Iterable, Sequence
from operator import index
from typing import Any, SupportsIndex

import numpy as np

from scatterscope._arguments import Shape, checked_shape, trace, whole_number
from scatterscope._errors import Refusal, TypeRefusal
from scatterscope._filters import Banks
from scatterscope._scattering import ScatteringBase
from scatterscope._twin import Operations


def real_numbers(name: str, values: Iterable[float]) -> tuple[float, ...]:
    listed = np.asarray(values).tolist()
    if not isinstance(listed, list) or not all(isinstance(value, numbers.Real) for value in listed):
        raise TypeRefusal(f"{name} must be a sequence of numbers, not {values!r}")
    return tuple(map(float, listed))


class Attributes3D:
    """What follows from the arguments, under Kymatio's names."""

    @property
    def M(self) -> int:
        """The depth of a volume."""
        return self._transform().shape[0]

    @property
    def N(self) -> int:
        """Its rows."""
        return self._transform().shape[1]

    @property
    def O(self) -> int:  # noqa: E743
        """Its columns."""
        return self._transform().shape[2]

    def _transform(self) -> "Base3D":
        raise NotImplementedError


class Base3D(Attributes3D, ScatteringBase):
    _OUT_TYPES = ("array",)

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
        **settings: object,
    ) -> None:
        """The arguments are Kymatio's, up to `backend`.

        The output holds sums over the voxels. Its axes are the scales j and then the pairs j1 < j2, the
        degrees, and the powers.

        Args:
            J: The coarsest scale, counted from 0.
            shape: The depth, the rows and the columns of a volume.
            L: The highest degree, counted from 0.
            sigma_0: The width of the finest wavelets' Gaussian, in voxels.
            max_order: The most wavelets along a path.
            rotation_covariant: Must be true. Kymatio's other way keeps one m, which depends on the axes.
            method: Must be "integral", as in Kymatio.
            points: Ignored, as in Kymatio.
            integral_powers: The powers of each modulus that are summed.
            backend: Ignored. The input's type and device decide where it is computed.
            settings: Further keys of the `scatter3d` step. The border is periodic, as Kymatio's is, unless
                `border="smooth"`.
        """
        super().__init__("array", {"border": "periodic"} | settings)
        self.J, self.L = whole_number("J", J), whole_number("L", L)
        self.shape = checked_shape(shape, least=1)
        if len(self.shape) != 3:
            raise Refusal(f"shape must be a volume's three sides, not {shape!r}")
        self.sigma_0 = sigma_0
        self.max_order = whole_number("max_order", max_order)
        self.rotation_covariant, self.method, self.points = rotation_covariant, method, points
        self.integral_powers = integral_powers
        trace((self._step(),), (1, 1, *self.shape))

    # These two are kept as text, since PyTorch's compiler cannot format a float that it holds as a symbol.

    @property
    def sigma_0(self) -> float:
        """The width of the finest wavelets' Gaussian, in voxels."""
        return float(self._sigma)

    @sigma_0.setter
    def sigma_0(self, width: object) -> None:
        if not isinstance(width, numbers.Real):
            raise TypeRefusal(f"sigma_0 must be a number, not {width!r}")
        self._sigma = str(float(width))

    @property
    def integral_powers(self) -> Sequence[float]:
        """The powers of each modulus that are summed."""
        return tuple(map(float, self._powers))

    @integral_powers.setter
    def integral_powers(self, powers: Sequence[float]) -> None:
        self._powers = tuple(map(str, real_numbers("integral_powers", powers)))

    def _step(self) -> str:
        if not self.rotation_covariant:
            raise Refusal("rotation_covariant must be True: a single m would depend on the choice of axes")
        if self.method != "integral":
            raise Refusal(f"method must be 'integral', not {self.method!r}")
        powers = "x".join(self._powers)
        keys = f"J={index(self.J)},L={index(self.L)},sigma={self._sigma},order={index(self.max_order)}"
        return f"scatter3d:{keys},powers={powers}" + self._further_keys(",")

    def _plane(self) -> Shape:
        return index(self.shape[0]), index(self.shape[1]), index(self.shape[2])

    def _checked_plane(self, shape: Sequence[int]) -> Shape:
        plane = self._plane()
        if tuple(shape[-3:]) != plane:
            raise Refusal(f"the input's last three axes must be {plane}, but its shape is {tuple(shape)}")
        return plane

    def _output_lengths(self) -> Shape:
        scales = index(self.J) + 1
        paths = scales * (scales + 1) // 2 if index(self.max_order) > 1 else scales
        return paths, index(self.L) + 1, len(self._powers)

    def _arranged(self, do: Operations, maps: Any, shape: Sequence[Any]) -> Any:
        means = maps[..., len(self._powers) :, 0, 0, 0]
        return do.reshape(means, (*shape[:-3], *self._output_lengths())) * float(math.prod(self._plane()))

    def _banks(self) -> Banks:
        raise Refusal("the filters of volumes are computed as they are needed, so they cannot be altered")

    def _described(self) -> str:
        names = ("J", "shape", "L", "sigma_0", "max_order", "integral_powers")
        return ", ".join(f"{name}={getattr(self, name)}" for name in names) + self._further_keys(", ")

    def _transform(self) -> "Base3D":
        return self
