"""What the transforms of signals, images and volumes have in common, in every front end."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

from scatterscope import _engine
from scatterscope._arguments import PICKLE_VERSION, Shape, trace
from scatterscope._errors import Refusal
from scatterscope._filters import Banks, filters_of, read_only
from scatterscope._twin import Operations


def keys_of_paths(step: str, plane: Shape) -> tuple[tuple[tuple[str, Shape], ...], ...]:
    """Kymatio's keys of each path, as pairs, from names such as "S2_j0_l3_j1_l1" and "S2_n12_n3"."""
    names = trace((step,), (1, 1, *plane))[1]
    paths = [tuple(int(part[1:]) for part in name.split("_")[1:]) for name in names]
    _, *banks = _engine.filters(step)
    if len(plane) == 1:
        scales = (tuple(banks[order][n]["j"] for order, n in enumerate(path)) for path in paths)
        return tuple((("j", j), ("n", n)) for j, n in zip(scales, paths, strict=True))
    numbers = {(wavelet["j"], wavelet["theta"]): n for n, wavelet in enumerate(banks[0])}
    return tuple(
        (("j", j), ("n", tuple(numbers[pair] for pair in zip(j, theta, strict=True))), ("theta", theta))
        for j, theta in ((path[::2], path[1::2]) for path in paths)
    )


@functools.lru_cache(maxsize=4)
def _shown_filters(step: str, grid: Shape) -> Banks:
    """They are kept, since scripts index the wavelets in loops."""
    return read_only(filters_of(step, grid))


class ScatteringBase:
    """Kymatio's arguments as a step. A subclass knows the arguments, and another the framework."""

    _OUT_TYPES: tuple[str, ...]

    def __init__(self, out_type: str, settings: dict[str, object]) -> None:
        super().__init__()
        self._version_of_pickle = PICKLE_VERSION
        self.out_type = out_type
        self._settings = {
            key: str(value).lower() if isinstance(value, bool) else str(value)
            for key, value in settings.items()
        }
        self._require_out_type()

    def _step(self) -> str:
        """It is made for each call, since Kymatio's users change attributes such as `max_order`."""
        raise NotImplementedError

    def _kymatios_step(self) -> str:
        """One with the filters that Kymatio would have for these arguments."""
        raise NotImplementedError

    def _plane(self) -> Shape:
        """The last lengths of an input."""
        raise NotImplementedError

    def _checked_plane(self, shape: Sequence[int]) -> Shape:
        raise NotImplementedError

    def _grid(self) -> Shape:
        """The same after padding."""
        raise NotImplementedError

    def _described(self) -> str:
        raise NotImplementedError

    def _averages(self) -> bool:
        return True

    def _further_keys(self, separator: str) -> str:
        return "".join([f"{separator}{key}={value}" for key, value in self._settings.items()])

    def _banks(self) -> Banks:
        return _shown_filters(self._step(), self._grid())

    def _require_out_type(self) -> None:
        if self.out_type not in self._OUT_TYPES:
            choices = " or ".join(map(repr, self._OUT_TYPES))
            raise Refusal(f"out_type must be {choices}, not {self.out_type!r}")

    def _checked(self, shape: Sequence[int]) -> tuple[str, Shape]:
        """The step and the plane, for an input of this shape."""
        step, plane = self._step(), self._checked_plane(shape)
        self._require_out_type()
        if self.out_type == "array" and not self._averages():
            raise Refusal(
                "with T=0 or average=False, the paths differ in length and make no array; "
                "out_type must be 'list' or 'dict'"
            )
        return step, plane

    def _output_lengths(self) -> Shape:
        """Of what `_arranged` gives for one plane."""
        return trace((self._step(),), (1, 1, *self._plane()))[0][1:]

    def _arranged(self, do: Operations, maps: Any, shape: Sequence[Any]) -> Any:
        """What Kymatio returns, from the step's output for an input of this `shape`."""
        return maps if self.out_type == "array" else self._by_path(do.unstack(maps, -1 - len(self._plane())))

    def _by_path(self, maps: Iterable[Any]) -> Any:
        keys = keys_of_paths(self._step(), self._plane())
        paths = [{"coef": coef, **dict(own)} for coef, own in zip(maps, keys, strict=True)]
        return {path["n"]: path["coef"] for path in paths} if self.out_type == "dict" else paths
