"""Images or signals whose transform matches that of others."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from scatterscope import _engine
from scatterscope._arguments import Array, checked_shape, dense, trace, whole_number
from scatterscope._errors import Refusal
from scatterscope._operators import default_threads
from scatterscope.numpy import Pipeline, _require_pipeline


@dataclass(frozen=True, eq=False)
class Synthesis:
    """One image on its way from noise, or at the end of it."""

    image: Array
    """The best so far, `[C,H,W]` or `[C,N]`."""
    losses: Array
    """At the start, and after each iteration."""
    white_noise_loss: float
    psnr_db: float | None
    """For the reconstruction of one image."""
    seed: int
    ending: str | None
    """One of "finished", "stalled", "stopped" or "not finite". None while it runs."""


def synthesize(
    pipeline: Pipeline,
    x: ArrayLike | Sequence[ArrayLike],
    *,
    iterations: int = 200,
    seed: int = 0,
    size: int | Sequence[SupportsIndex] | None = None,
    count: int = 1,
    callback: Callable[[Synthesis], object] | None = None,
) -> list[Synthesis]:
    """Rebuilds an image from its maps, or makes `count` new textures from its statistics.

    Args:
        pipeline: The steps to match, and where they run.
        x: `[B,C,H,W]` or `[B,C,N]`, or a list of such arrays of any sizes. The target is their mean output.
        iterations: Of L-BFGS, for each image.
        seed: Of the first image's noise. Each further image takes the next.
        size: The rows and columns of a texture, or a signal's samples. By default, the input's.
        count: How many images to make.
        callback: Is called with the noise, and after each iteration. It ends that image by returning True.

    Ctrl-C, or a loss that stops being finite, gives a warning and returns the best images so far.
    """
    _require_pipeline(pipeline)
    iterations, count = whole_number("iterations", iterations, least=0), whole_number("count", count, least=1)
    seed = whole_number("seed", seed, least=0)
    synthesizer = _synthesizer_for(pipeline, _batches(x, pipeline.steps), size, count)
    begun: dict[int, _engine.Synthesis] = {}

    def described(own: _engine.Synthesis, ending: str | None) -> Synthesis:
        losses = np.array(own.losses)
        return Synthesis(own.image[0], losses, synthesizer.white_noise_loss, own.psnr_db, own.seed, ending)

    def go_on(latest: _engine.Synthesis) -> bool:
        begun[latest.seed] = latest
        answer = callback and callback(described(latest, None))
        return answer is not True and answer is not np.True_

    try:
        for each in range(seed, seed + count):
            begun[each] = synthesizer.make(each, iterations, go_on)
            if begun[each].ending == "not finite":
                warnings.warn(begun[each].ending_in_words, RuntimeWarning, stacklevel=2)
                break
    except KeyboardInterrupt:
        if not begun:
            raise
        warnings.warn("interrupted; the best images so far are kept", RuntimeWarning, stacklevel=2)
    return [described(own, own.ending) for own in begun.values()]


def _batches(x: ArrayLike | Sequence[ArrayLike], steps: Sequence[str]) -> list[Array]:
    least_axes = 3 if _engine.scatters_signals(steps) else 4
    several = isinstance(x, list | tuple) and len(x) > 0 and np.ndim(x[0]) >= least_axes
    batches = [dense("the input", batch) for batch in (x if several else [x])]  # type: ignore[union-attr]
    for batch in batches:
        trace(steps, batch.shape)
        if len(batch) == 0:
            raise Refusal("the input has no images")
        if batch.dtype != batches[0].dtype:
            raise Refusal("the inputs must all be float32, or all float64")
    return batches


def _synthesizer_for(
    pipeline: Pipeline, batches: list[Array], size: int | Sequence[SupportsIndex] | None, count: int
) -> _engine.Synthesizer:
    sides = () if size is None else checked_shape(size if np.iterable(size) else (size, size), least=1)
    if size is not None and len(sides) not in (2, min(batches[0].ndim - 2, 2)):
        raise Refusal(f"size must be one number, or an image's rows and columns, not {size!r}")
    _engine.check_backend(pipeline.backend, pipeline.device, batches[0].itemsize == 8)
    threads = pipeline.threads or default_threads()
    return _engine.Synthesizer(
        pipeline.steps, batches, sides, count, pipeline.backend, pipeline.device, threads
    )
