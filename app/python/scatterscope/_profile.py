"""Timing any Python callable beside our back ends."""

import math
import os
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from scatterscope import _engine
from scatterscope._arguments import checked_shape, checked_steps, whole_number
from scatterscope._errors import Refusal, TypeRefusal
from scatterscope._operators import default_threads, load_cuda_libraries

Call = Callable[[], object]

_SHORTEST_MS = 1e-6  # A coarse clock can say 0, which no profile may hold.


@dataclass(frozen=True)
class Run:
    """The timings of one back end or one callable.

    Attributes:
        name: The back end's or the callable's.
        median_ms: Of the samples, or NaN if there are none.
        samples_ms: The time of each warm call.
        skipped: Why a back end could not run, or else empty.
    """

    name: str
    median_ms: float
    samples_ms: list[float] = field(repr=False)
    skipped: str


def _wall_ms(call: Call) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def _sample_ms(clock: Callable[[Call], float], call: Call) -> float:
    sample = float(clock(call))
    if not 0 <= sample < 1e15:
        raise Refusal(f"the clock must return a call's milliseconds, not {sample}")
    return max(sample, _SHORTEST_MS)


class Profile:
    """Timings, which the window's Profiler draws and `scatterscope-cli compare` reads."""

    def __init__(self) -> None:
        self._runs: list[_engine.Run] = []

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
    ) -> dict[str, Run]:
        """Times our back ends and some callables in turns, adds their runs, and returns those by name.

        The keywords that are not listed here are the options of `scatterscope-cli bench`. For the callables
        they only describe the work: each brings its own input, and sets its own threads.

        Args:
            shape: Of the input, `[B,C,H,W]` or `[B,C,D,H,W]`.
            steps: What is computed. Leave them out for a callable that does something else.
            calls: Functions of no arguments, by the names that the charts give them.
            backends: Ours. By default "cpu", if there are steps.
            calls_device: Where the callables compute, if it is not on the processor.
            clock: Makes one call and returns its milliseconds. Work on a GPU needs one that waits for it.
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
        if "cuda" in backends:
            load_cuda_libraries()
        runs = _engine.measure(
            checked_shape(shape),
            checked_steps(steps),
            [(name, partial(_sample_ms, clock, call)) for name, call in calls.items()],
            calls_device,
            backends,
            whole_number("device", device, least=0),
            default_threads() if threads is None else whole_number("threads", threads, least=1),
            layout,
            bool(backward),
            bool(with_indices),
            None if rounds is None else whole_number("rounds", rounds, least=1),
        )
        self._runs += runs
        return {
            run.name: Run(
                run.name, statistics.median(run.samples_ms or [math.nan]), run.samples_ms, run.skipped
            )
            for run in runs
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes every run so far, with a description of this machine, as `bench -o` does."""
        if not self._runs:
            raise Refusal("the profile has no runs yet; call its time method first")
        _engine.save_profile(os.fspath(path), self._runs)
