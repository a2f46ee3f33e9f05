"""Kymatio's arguments and attributes for images."""

from collections.abc import Sequence
from operator import index
from typing import SupportsIndex

from scatterscope._arguments import Shape, checked_shape, trace, whole_number
from scatterscope._errors import Refusal
from scatterscope._filters import Filter, compute_padding
from scatterscope._scattering import ScatteringBase


class Attributes2D:
    """What follows from the arguments, under Kymatio's names."""

    @property
    def phi(self) -> Filter:
        """The low-pass filter on the padded grid, laid out as in `filter_bank`. It is read-only."""
        return self._transform()._banks()[0][0]

    @property
    def psi(self) -> tuple[Filter, ...]:
        """The wavelets, in the same way."""
        return self._transform()._banks()[1]

    def _transform(self) -> "Base2D":
        raise NotImplementedError


class Base2D(Attributes2D, ScatteringBase):
    _OUT_TYPES = ("array", "list")

    def __init__(
        self,
        J: SupportsIndex,
        shape: Sequence[SupportsIndex],
        L: SupportsIndex = 8,
        max_order: SupportsIndex = 2,
        pre_pad: bool = False,
        backend: object = None,
        out_type: str = "array",
        **settings: object,
    ) -> None:
        """The arguments are Kymatio's.

        Args:
            J: The number of scales. Maps are averaged over 2**J pixels.
            shape: The rows and columns of an image.
            L: The number of orientations at each scale.
            max_order: The most wavelets along a path.
            pre_pad: Whether inputs come already padded, to the size that Kymatio would give them.
            backend: Ignored. The input's type and device decide where it is computed.
            out_type: "array", or "list" for a dictionary for each path, with `coef`, `j`, `n` and `theta`.
            settings: Further keys of the `scatter` step, as in `border="periodic"` or `oversampling=1`.
        """
        super().__init__(out_type, settings)
        self.J = whole_number("J", J)
        self.shape = checked_shape(shape, least=1)
        self.L = whole_number("L", L)
        self.max_order = whole_number("max_order", max_order)
        self.pre_pad = bool(pre_pad)
        if len(self.shape) != 2:
            raise Refusal(f"shape must be the rows and columns of an image, not {self.shape}")
        trace((self._step_with(pre_pad=False),), (1, 1, *self.shape))

    def _kymatios_step(self) -> str:
        # PyTorch's compiler may hold a module's integers as symbols, which `index` turns back into numbers.
        return f"scatter:J={index(self.J)},L={index(self.L)}"

    def _step(self) -> str:
        return self._step_with(self.pre_pad)

    def _step_with(self, pre_pad: bool) -> str:
        keys = f"order={index(self.max_order)},pre_pad={'true' if pre_pad else 'false'}"
        return f"{self._kymatios_step()},{keys}{self._further_keys(',')}"

    def _plane(self) -> Shape:
        return self._grid() if self.pre_pad else tuple(map(index, self.shape))

    def _grid(self) -> Shape:
        rows, columns = map(index, self.shape)
        periodic = self._settings.get("border") == "periodic"
        return (rows, columns) if periodic else compute_padding(rows, columns, self.J)

    def _checked_plane(self, shape: Sequence[int]) -> Shape:
        plane = self._plane()
        if tuple(shape[-2:]) != plane:
            kind = "padded input" if self.pre_pad else "input"
            raise Refusal(f"the {kind} must be of spatial size {plane}, but its shape is {tuple(shape)}")
        return plane

    def _described(self) -> str:
        more = self._further_keys(", ")
        return f"J={self.J}, shape={self.shape}, L={self.L}, max_order={self.max_order}{more}"

    def _transform(self) -> "Base2D":
        return self
