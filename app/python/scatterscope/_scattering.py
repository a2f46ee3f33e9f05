"""What the `Scattering2D` of each front end has in common: Kymatio's arguments, as a step."""

import functools
from collections.abc import Iterable, Sequence
from operator import index
from typing import Any, SupportsIndex

from scatterscope._arguments import PICKLE_VERSION, Shape, checked_shape, trace, whole_number
from scatterscope._errors import Refusal
from scatterscope._filters import Filter, compute_padding, filters_of, read_only


def wavelets_of_paths(step: str, plane: Shape) -> tuple[tuple[Shape, Shape], ...]:
    """The scales and the angles along each path, from names such as "S2_j0_l3_j1_l1"."""
    numbers = ([int(part[1:]) for part in path.split("_")[1:]] for path in trace((step,), (1, 1, *plane))[1])
    return tuple((tuple(path[::2]), tuple(path[1::2])) for path in numbers)


@functools.lru_cache(maxsize=4)
def _shown_filters(step: str, grid: Shape) -> tuple[Filter, ...]:
    """They are kept, since scripts index `psi` in loops."""
    return read_only(filters_of(step, grid))


class HasFilters:
    @property
    def phi(self) -> Filter:
        """The low-pass filter on the padded grid, laid out as in `filter_bank`. It is read-only."""
        return self._filters()[0]

    @property
    def psi(self) -> tuple[Filter, ...]:
        """The wavelets, in the same way."""
        return self._filters()[1:]

    def _filters(self) -> tuple[Filter, ...]:
        raise NotImplementedError


class ScatteringBase(HasFilters):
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
        super().__init__()
        self._version_of_pickle = PICKLE_VERSION
        self.J = whole_number("J", J)
        self.shape = checked_shape(shape, least=1)
        self.L = whole_number("L", L)
        self.max_order = whole_number("max_order", max_order)
        self.pre_pad = bool(pre_pad)
        self.out_type = out_type
        self._settings = {
            key: str(value).lower() if isinstance(value, bool) else str(value)
            for key, value in settings.items()
        }
        if len(self.shape) != 2:
            raise Refusal(f"shape must be the rows and columns of an image, not {self.shape}")
        self._wants_list()
        trace((self._step(pre_pad=False),), (1, 1, *self.shape))

    def _step(self, pre_pad: bool) -> str:
        """It is made for each call, since Kymatio's users change attributes such as `max_order`."""
        # PyTorch's compiler may hold a module's integers as symbols, which `index` turns back into numbers.
        J, L, order = index(self.J), index(self.L), index(self.max_order)
        step = f"scatter:J={J},L={L},order={order},pre_pad={'true' if pre_pad else 'false'}"
        for key, value in self._settings.items():
            step += f",{key}={value}"
        return step

    def _plane(self) -> Shape:
        return self._grid() if self.pre_pad else tuple(map(index, self.shape))

    def _grid(self) -> Shape:
        rows, columns = map(index, self.shape)
        periodic = self._settings.get("border") == "periodic"
        return (rows, columns) if periodic else compute_padding(rows, columns, self.J)

    def _filters(self) -> tuple[Filter, ...]:
        return _shown_filters(self._step(self.pre_pad), self._grid())

    def _checked_plane(self, shape: Sequence[int]) -> Shape:
        plane = self._plane()
        if tuple(shape[-2:]) != plane:
            kind = "padded input" if self.pre_pad else "input"
            raise Refusal(f"the {kind} must be of spatial size {plane}, but its shape is {tuple(shape)}")
        return plane

    def _wants_list(self) -> bool:
        if self.out_type not in ("array", "list"):
            raise Refusal(f"out_type must be 'array' or 'list', not {self.out_type!r}")
        return self.out_type == "list"

    def _as_list(self, maps: Iterable[Any], paths: Iterable[tuple[Shape, Shape]]) -> list[dict[str, Any]]:
        dictionaries = []
        for coef, (scales, angles) in zip(maps, paths, strict=True):
            wavelets = tuple(j * index(self.L) + theta for j, theta in zip(scales, angles, strict=True))
            dictionaries.append({"coef": coef, "j": scales, "n": wavelets, "theta": angles})
        return dictionaries

    def _described(self) -> str:
        more = "".join(f", {key}={value}" for key, value in self._settings.items())
        return f"J={self.J}, shape={self.shape}, L={self.L}, max_order={self.max_order}{more}"
