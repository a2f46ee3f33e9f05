"""Kymatio's arguments and attributes for signals."""

import math
import numbers
from collections import Counter
from collections.abc import Sequence
from operator import index
from typing import Any, SupportsIndex

import numpy as np

from scatterscope import _engine
from scatterscope._arguments import Shape, trace, whole_number
from scatterscope._errors import Refusal
from scatterscope._filters import Filter
from scatterscope._scattering import ScatteringBase, keys_of_paths

Numbers = SupportsIndex | Sequence[SupportsIndex]

_MOST_OVERSAMPLING = 24  # The step's limit, at which nothing is subsampled.


def wavelets_per_octave(Q: Numbers) -> tuple[int, int]:
    """At order 1 and at order 2."""
    first, second, *_ = *_whole_numbers("Q", Q, 2, "a number, or one for each of the two orders"), 1
    return first, second


def average_width(T: float | None) -> int | None:
    """It may be a float, since it is often a duration times a sample rate."""
    if isinstance(T, numbers.Real) and not isinstance(T, numbers.Integral) and float(T).is_integer():
        T = int(T)
    return None if T is None else whole_number("T", T, least=0)  # type: ignore[arg-type]


def _whole_numbers(name: str, given: Any, most: int, rule: str) -> Shape:
    values = tuple(given) if np.iterable(given) and not isinstance(given, str) else (given,)
    if not 1 <= len(values) <= most:
        raise Refusal(f"{name} must be {rule}, not {given!r}")
    return tuple(whole_number(name, value, least=1) for value in values)


class Attributes1D:
    """What follows from the arguments, under Kymatio's names."""

    r_psi, sigma0, alpha = math.sqrt(0.5), 0.1, 5.0

    def meta(self) -> dict[str, Any]:
        """Describes the paths: each one's `order`, and the `xi`, `sigma`, `j` and `n` of its wavelets.

        Those four have a column for each order, and NaN where a path is shorter. `key` lists the paths' `n`
        as tuples, which are the keys for `out_type="dict"`.
        """
        own = self._transform()
        keys = [dict(path)["n"] for path in keys_of_paths(own._step(), own._plane())]
        _, *banks = _engine.filters(own._step())
        meta: dict[str, Any] = {"order": np.array(list(map(len, keys)))}
        for field in ("xi", "sigma", "j", "n"):
            meta[field] = np.full((len(keys), own.max_order), np.nan)
            for row, key in zip(meta[field], keys, strict=True):
                row[: len(key)] = key if field == "n" else [banks[at][n][field] for at, n in enumerate(key)]
        return meta | {"key": keys}

    def output_size(self, detail: bool = False) -> int | list[int]:
        """The number of paths or, in `detail`, that of each order."""
        counts = Counter(map(len, self.meta()["key"]))
        return (
            [counts[order] for order in range(self._transform().max_order + 1)] if detail else counts.total()
        )

    @property
    def phi_f(self) -> Filter:
        """The low-pass filter's `xi`, `sigma` and `j`, and its spectra as `levels`. It is read-only."""
        return self._transform()._banks()[0][0]

    @property
    def psi1_f(self) -> tuple[Filter, ...]:
        """The wavelets of order 1, in the same way."""
        return self._transform()._banks()[1]

    @property
    def psi2_f(self) -> tuple[Filter, ...]:
        """Those of order 2."""
        return self._transform()._banks()[2]

    @property
    def N(self) -> int:
        """The samples of a signal."""
        return self._transform().shape[0]

    @property
    def J_pad(self) -> int:
        """A padded signal has 2**J_pad samples."""
        return self._transform()._grid()[0].bit_length() - 1

    @property
    def log2_T(self) -> int:
        """Without oversampling, frames are 2**log2_T samples apart."""
        return self._transform().T.bit_length() - 1

    @property
    def pad_left(self) -> int:
        """The samples that are put before a signal."""
        return ((1 << self.J_pad) - self.N) // 2

    @property
    def pad_right(self) -> int:
        """And after it."""
        return (1 << self.J_pad) - self.N - self.pad_left

    @property
    def ind_start(self) -> dict[int, int]:
        """For each level r, where the signal starts in the padded one, once that is subsampled by 2**r."""
        return self._at_each_level(self.pad_left)

    @property
    def ind_end(self) -> dict[int, int]:
        """And where it ends."""
        return self._at_each_level(self.pad_left + self.N)

    def _at_each_level(self, position: int) -> dict[int, int]:
        return {level: -(-position >> level) for level in range(max(self.log2_T, self._transform().J) + 1)}

    def _transform(self) -> "Base1D":
        raise NotImplementedError


class Base1D(Attributes1D, ScatteringBase):
    _OUT_TYPES = ("array", "list", "dict")

    def __init__(
        self,
        J: SupportsIndex,
        shape: Numbers,
        Q: Numbers = 1,
        T: float | None = None,
        max_order: SupportsIndex = 2,
        average: bool | str | None = None,
        oversampling: SupportsIndex = 0,
        out_type: str = "array",
        backend: object = None,
        *,
        gain: str = "kymatio",
        **settings: object,
    ) -> None:
        """The arguments are Kymatio's, up to `backend`.

        Args:
            J: The longest wavelets last about 2**J samples.
            shape: The samples of a signal.
            Q: The wavelets in each octave at order 1, or a pair for orders 1 and 2.
            T: The samples that a frame averages, 2**J by default. With 0, nothing is averaged.
            max_order: The most wavelets along a path.
            average: False is the same as `T=0`. "global" gives each path's mean over the whole signal.
            oversampling: Halves every stride this many times.
            out_type: "array", "list" for a dictionary for each path, with `coef`, `j` and `n`, or "dict" for
                each `coef` by its `n`.
            backend: Ignored. The input's type and device decide where it is computed.
            gain: "kymatio" weakens low frequencies, as Kymatio 0.3.0 does. "unit" does not.
            settings: Further keys of the `scatter1d` step, as in `border="zero"`.
        """
        super().__init__(out_type, settings)
        self.J = whole_number("J", J)
        self.shape = _whole_numbers("shape", shape, 1, "the samples of a signal, alone or in a tuple")
        self.Q = wavelets_per_octave(Q)
        self.max_order = whole_number("max_order", max_order)
        self.oversampling = whole_number("oversampling", oversampling, least=0)
        self.gain = gain
        width = average_width(T)
        self.average = width != 0 if average is None else average
        if width is not None and bool(width) != bool(self.average):
            raise Refusal(
                f"T={width} contradicts average={average!r}; give only T, which is 0 for no average"
            )
        _engine.check_steps((f"scatter1d:J={self.J}",))
        self.T = width or 1 << self.J
        trace((self._step(),), (1, 1, *self.shape))

    def _kymatios_step(self) -> str:
        return self._banks_and_gain("kymatio")

    def _banks_and_gain(self, gain: str) -> str:
        # PyTorch's compiler may hold a module's integers as symbols, which `index` turns back into numbers.
        J, Q, Q2, T = index(self.J), index(self.Q[0]), index(self.Q[1]), index(self.T)
        # Without T, the refusal of a short signal is about J, which is what the caller chose.
        return f"scatter1d:J={J},Q={Q},Q2={Q2},gain={gain}" + ("" if T == 1 << J else f",T={T}")

    def _step(self) -> str:
        oversampling = min(whole_number("oversampling", self.oversampling, least=0), _MOST_OVERSAMPLING)
        step = f"{self._banks_and_gain(self.gain)},order={index(self.max_order)},oversampling={oversampling}"
        return (
            step
            + (f",average={self.average}" if isinstance(self.average, str) else "")
            + self._further_keys(",")
        )

    def _plane(self) -> Shape:
        return (index(self.shape[0]),)

    def _checked_plane(self, shape: Sequence[int]) -> Shape:
        plane = self._plane()
        if tuple(shape[-1:]) != plane:
            raise Refusal(
                f"the input's last axis must have {plane[0]} samples, but its shape is {tuple(shape)}"
            )
        return plane

    def _grid(self) -> Shape:
        return (_engine.padded_length(self._step(), *self._plane()),)

    def _averages(self) -> bool:
        return bool(self.average)

    def _described(self) -> str:
        names = ("J", "shape", "Q", "T", "max_order", "average", "oversampling", "gain")
        return ", ".join(f"{name}={getattr(self, name)}" for name in names) + self._further_keys(", ")

    def _transform(self) -> "Base1D":
        return self
