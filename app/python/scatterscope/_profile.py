"""Timing any Python callable beside our back ends."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from numpy.typing import DTypeLike

from scatterscope import _engine
from scatterscope._arguments import checked_shape, checked_steps, checked_type, whole_number
from scatterscope._errors import Refusal, TypeRefusal
from scatterscope._layers import Call, needs_input, on_random_input, record_layers
from scatterscope._operators import default_threads

_SHORTEST_MS = 1e-6  # A coarse clock can say 0, which no profile may hold.


class Stage(NamedTuple):
    """Where some of a call's time went. Its time is the median over many calls, with the quartiles."""

    name: str
    step: str
    order: int | None
    scale: int | None
    ms: float
    low_ms: float
    high_ms: float
    flops: float
    bytes: float


class Advice(NamedTuple):
    """A nearby setting that should be much faster, for `Profile.try_advice`."""

    change: str
    text: str
    changes_numbers: bool
    run: int


class Ratio(NamedTuple):
    """A run's time for an image over a baseline's, with a 95% interval. That is NaN under three samples."""

    value: float
    low: float
    high: float
    baseline: str


@dataclass(frozen=True)
class Run:
    """The timings of one back end or one callable.

    Attributes:
        name: The back end's or the callable's, until it is renamed.
        median_ms: Of the samples, or NaN if there are none.
        samples_ms: The time of each warm call.
        skipped: Why a back end could not run, or else empty.
        number: By which its profile knows it.
        description: What it timed.
        p95_ms: NaN under 20 samples.
        p99_ms: NaN under 100 samples.
        output_bytes: Of one call, or 0 if its steps are not known.
        doubt: Why its stages cannot be trusted, or else empty.
    """

    name: str
    median_ms: float
    samples_ms: list[float] = field(repr=False)
    skipped: str
    number: int = 0
    description: str = ""
    p95_ms: float = math.nan
    p99_ms: float = math.nan
    output_bytes: int = 0
    doubt: str = ""
    stages: Sequence[Stage] = field(default=(), repr=False)
    advice: Sequence[Advice] = field(default=(), repr=False)


def _wall_ms(call: Call) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def _sample_ms(clock: Callable[[Call], float], call: Call) -> float:
    sample = float(clock(call))
    if not 0 <= sample < 1e15:
        raise Refusal(f"the clock must return a call's milliseconds, not {sample}")
    return max(sample, _SHORTEST_MS)


def _number(run: Run | int) -> int:
    return run.number if isinstance(run, Run) else whole_number("a run's number", run)


def _sweep_text(key: str, values: Iterable[object]) -> str:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeRefusal(f"a sweep's values must be a list, as in {{'batch': [1, 4]}}, not {values!r}")
    words = (
        "x".join(map(str, value)) if isinstance(value, tuple) else str(value).lower() for value in values
    )
    return f"{key}={','.join(words)}"


class Profile:
    """A list of runs, which the window's Profiler draws and `scatterscope-cli compare` reads.

    Printing it gives the list. Its methods take a `Run`, or a run's number.

    Args:
        budget_ms: What you can afford for one call. The list then says which runs fit.
    """

    def __init__(self, budget_ms: float = 0) -> None:
        if not 0 <= budget_ms <= 1e9:
            raise Refusal(f"budget_ms must be from 0 to 1e9, not {budget_ms}")
        self._profile = _engine.Profile()
        self._profile.budget_ms = float(budget_ms)
        self._devices: dict[int, int] = {}  # For every run that it has ever had.

    def __str__(self) -> str:
        return self._profile.report(None, None)

    @property
    def runs(self) -> list[Run]:
        """All of them, hidden or not."""
        return self._described(None)

    @property
    def baseline(self) -> int:
        """The number of the run that ratios refer to: at first, the first that was timed."""
        return self._profile.baseline

    @baseline.setter
    def baseline(self, run: Run | int) -> None:
        self._profile.baseline = _number(run)

    def time(
        self,
        shape: Sequence[int],
        *steps: str,
        calls: Mapping[str, Call] | None = None,
        backends: Sequence[str] | None = None,
        threads: int | None = None,
        layout: str = "nchw",
        backward: bool = False,
        with_indices: bool = False,
        rounds: int | None = None,
        device: int = 0,
        calls_device: str = "",
        clock: Callable[[Call], float] = _wall_ms,
        sweeps: Mapping[str, Iterable[object]] | None = None,
        seconds: float = 2,
        dtype: DTypeLike = "float32",
    ) -> dict[str, Run]:
        """Times our back ends and some callables in turns, adds their runs, and returns those by name.

        The keywords that are not listed here are the options of `scatterscope-cli bench`. For the callables
        they only describe the work: each brings its own input, and sets its own threads.

        Args:
            shape: Of the input, `[B,C,N]`, `[B,C,H,W]` or `[B,C,D,H,W]`.
            steps: What is computed. Leave them out for a callable that does something else.
            calls: Functions of no arguments, or PyTorch modules, by the names that the charts give them. A
                module gets random input of this shape. The layers of any module that runs become stages.
            backends: Ours. By default "cpu", if there are steps.
            calls_device: Where the callables compute, if it is not on the processor.
            clock: Makes one call and returns its milliseconds. Work on a GPU needs one that waits for it.
            sweeps: Values by key, as in `{"scatter.J": [2, 3], "batch": [1, 8]}`. Our back ends are timed at
                every combination, and those runs are returned by their descriptions.
        """
        calls = calls or {}
        if backends is None:
            backends = ["cpu"] if steps else []
        backends = [backends] if isinstance(backends, str) else list(backends)
        if (backends and not steps) or not (backends or calls):
            raise Refusal("there is nothing to time; give steps such as 'scatter:J=2', or calls")
        if not isinstance(calls, Mapping):
            raise TypeRefusal(f"calls must map names to functions, as in {{'mine': function}}, not {calls!r}")
        for name, call in calls.items():
            if not isinstance(name, str) or not name or name in backends or not callable(call):
                raise TypeRefusal(
                    f"each call must be a function with a name of its own, not {name!r}: {call!r}"
                )
        shape, device = checked_shape(shape), whole_number("device", device, least=0)
        float64 = checked_type("dtype", dtype).itemsize == 8
        with contextlib.ExitStack() as modules:
            named = []
            for name, call in calls.items():
                place = calls_device
                if needs_input(call):
                    on_input = on_random_input(call, shape, layout, bool(backward), float64)
                    call, gpu = modules.enter_context(on_input)
                    place = place or gpu
                named.append((name, place, partial(_sample_ms, clock, call), partial(record_layers, call)))
            benchmark = _engine.Benchmark(
                shape,
                checked_steps(steps),
                named,
                backends,
                [_sweep_text(*sweep) for sweep in (sweeps or {}).items()],
                device,
                default_threads() if threads is None else whole_number("threads", threads, least=1),
                layout,
                bool(backward),
                bool(with_indices),
                float64,
            )
            runs = self._add_runs(benchmark, device, rounds, seconds)
        return {run.description if sweeps and run.name not in calls else run.name: run for run in runs}

    def try_advice(self, advice: Advice, *, rounds: int | None = None, seconds: float = 2) -> Run:
        """Times what one of a run's `advice` suggests, and adds it as a run."""
        device = self._devices.get(advice.run, 0)
        benchmark = self._profile.alternative(advice.run, advice.change, device)
        return self._add_runs(benchmark, device, rounds, seconds)[0]

    def ratio(self, run: Run | int, baseline: Run | int | None = None) -> Ratio:
        """How long an image takes in one run, as a multiple of its time in the baseline or another run."""
        return Ratio(*self._profile.ratio(_number(run), _number(baseline or self.baseline)))

    def explain(self, run: Run | int) -> str:
        """A run's findings and advice, and its call divided by step, order, scale and stage."""
        return self._profile.report(_number(run), None)

    def compare(self, run: Run | int, baseline: Run | int | None = None) -> str:
        """A run beside the baseline or another run, stage by stage."""
        return self._profile.report(_number(run), _number(baseline or self.baseline))

    def rename(self, run: Run | int, name: str) -> None:
        """Gives a run the name that lists and charts show."""
        self._profile.rename(_number(run), str(name))

    def hide(self, run: Run | int, hidden: bool = True) -> None:
        """Leaves a run out of the printed list, the charts and the trace. It is still saved."""
        self._profile.hide(_number(run), bool(hidden))

    def remove(self, run: Run | int) -> None:
        """Forgets a run."""
        self._profile.remove(_number(run))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes every run so far, with a description of this machine, as `bench -o` does."""
        if not self.runs:
            raise Refusal("the profile has no runs yet; call its time method first")
        self._profile.save(os.fspath(path), False)

    def save_trace(self, path: str | os.PathLike[str]) -> None:
        """Writes the runs' timelines as a Chrome trace, as `bench --trace` does."""
        self._profile.save(os.fspath(path), True)

    def _add_runs(
        self, benchmark: _engine.Benchmark, device: int, rounds: int | None, seconds: float
    ) -> list[Run]:
        if not 0.001 <= seconds <= 3600:
            raise Refusal(f"seconds must be from 0.001 to 3600, not {seconds}")
        rounds = None if rounds is None else whole_number("rounds", rounds, least=1)
        numbers = self._profile.add_runs(benchmark, max(self._devices, default=0) + 1, rounds, float(seconds))
        self._devices |= dict.fromkeys(numbers, device)
        return self._described(numbers)

    def _described(self, numbers: Sequence[int] | None) -> list[Run]:
        runs = []
        for *figures, stages, advice in self._profile.describe(numbers):
            run = Run(*figures)
            stages = tuple(map(Stage._make, stages))
            advice = tuple(Advice._make((*each, run.number)) for each in advice)
            runs.append(replace(run, stages=stages, advice=advice))
        return runs
