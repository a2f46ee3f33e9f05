"""Images or signals whose transform matches that of others, and fields without their gaps or their noise."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from scatterscope import _engine, _masks
from scatterscope._arguments import Array, checked_shape, dense, trace, whole_number
from scatterscope._errors import Refusal
from scatterscope.numpy import Pipeline, _require_pipeline


@dataclass(frozen=True, eq=False)
class Synthesis:
    """One image that is being made, or at the end of that."""

    image: Array
    """The best so far, `[C,N]`, `[C,H,W]` or `[C,D,H,W]`."""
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
    mask: ArrayLike | None = None,
    fill_gaps: bool = False,
    callback: Callable[[Synthesis], object] | None = None,
) -> list[Synthesis]:
    """Rebuilds an image from its maps, or makes `count` new textures from its statistics.

    Args:
        pipeline: The steps to match, and where they run.
        x: A batch of signals, images or volumes, or a list of any sizes. The target is their mean output.
        iterations: Of L-BFGS, for each image.
        seed: Of the first image's noise. Each further image takes the next.
        size: The sides of a texture, or a signal's samples. By default, the input's.
        count: How many images to make.
        mask: As for a `Pipeline`: 0 marks a missing pixel. With any mask, even `True`, so does NaN.
        fill_gaps: Keeps each image of `x`, and makes texture only in its holes. NaN then needs no mask.
        callback: Is called with the noise, and after each iteration. It ends that image by returning True.

    Ctrl-C, or a loss that stops being finite, gives a warning and returns the best images so far.
    """
    _require_pipeline(pipeline)
    count = whole_number("count", count, least=1)
    masked = bool(fill_gaps) or _masks.is_given(mask)
    batches = _batches(x, pipeline.steps, mask)
    finite = all(np.isfinite(batch).all() for batch in batches)
    if fill_gaps and finite:
        raise Refusal("the input has no gaps to fill; mark them with NaN, or with mask")
    if not masked and not finite:
        raise Refusal(
            "the input has NaN or infinity, which cannot be matched; pass mask=True to leave them out"
        )
    targets = _each_image(batches) if fill_gaps else [batches]
    options = _engine.SynthesisOptions.synthesis(bool(fill_gaps))
    synthesizers = (_synthesizer_for(pipeline, each, size, count, options, masked) for each in targets)
    return _make(synthesizers, iterations, seed, count, callback)


def denoise(
    pipeline: Pipeline,
    x: ArrayLike,
    *,
    noise: ArrayLike | None = None,
    noise_sigma: float | Sequence[float] | None = None,
    mask: ArrayLike | None = None,
    iterations: int = 100,
    seed: int = 0,
    callback: Callable[[Synthesis], object] | None = None,
) -> list[Synthesis]:
    """For each image of `x`, one with the statistics that it would have without its noise.

    The finest details of such an image are not the true ones. Scales at which the data holds nothing but
    noise give a warning.

    Args:
        pipeline: A covariance, or global averages, and where they run.
        x: `[B,C,H,W]`. NaN marks a missing pixel, which stays NaN.
        noise: Samples of the noise alone, `[N,C,H,W]`.
        noise_sigma: In their place, the standard deviation of white Gaussian noise, or one for each channel.
        mask: 0 marks a missing pixel.
        iterations: Of L-BFGS. The effect of the noise is found anew after every ten.
        seed: Of the noise that is drawn.
        callback: As for `synthesize`.
    """
    _require_pipeline(pipeline)
    if (noise is None) == (noise_sigma is None):
        raise Refusal("pass either noise, which is samples of it, or noise_sigma")
    samples = None if noise is None else dense("the noise", noise)
    if samples is not None and (samples.ndim != 4 or len(samples) == 0):
        raise Refusal(f"the noise is of another size: it must be [N,C,H,W], as x is, not {samples.shape}")
    deviations = [] if noise_sigma is None else np.asarray(noise_sigma, float).ravel().tolist()
    options = _engine.SynthesisOptions.denoising(deviations, samples)
    images = _each_image(_batches(x, pipeline.steps, mask))
    synthesizers = (_synthesizer_for(pipeline, image, None, 1, options, True) for image in images)
    return _make(synthesizers, iterations, seed, 1, callback)


def _make(
    synthesizers: Iterable[_engine.Synthesizer],
    iterations: int,
    seed: int,
    count: int,
    callback: Callable[[Synthesis], object] | None,
) -> list[Synthesis]:
    iterations, seed = whole_number("iterations", iterations, least=0), whole_number("seed", seed, least=0)
    begun: list[tuple[_engine.Synthesis, float]] = []

    def described(own: _engine.Synthesis, white_noise_loss: float, ending: str | None) -> Synthesis:
        return Synthesis(own.image[0], np.array(own.losses), white_noise_loss, own.psnr_db, own.seed, ending)

    def make(synthesizer: _engine.Synthesizer, each: int) -> _engine.Synthesis:
        place = slice(len(begun), None)

        def go_on(latest: _engine.Synthesis) -> bool:
            begun[place] = [(latest, synthesizer.white_noise_loss)]
            answer = callback and callback(described(*begun[-1], None))
            return answer is not True and answer is not np.True_

        begun[place] = [(synthesizer.make(each, iterations, go_on), synthesizer.white_noise_loss)]
        return begun[-1][0]

    try:
        for synthesizer in synthesizers:
            for caution in synthesizer.warnings:
                warnings.warn(caution, RuntimeWarning, stacklevel=3)
            for each in range(seed, seed + count):
                if (made := make(synthesizer, each)).ending == "not finite":
                    warnings.warn(made.ending_in_words, RuntimeWarning, stacklevel=3)
                    break
    except KeyboardInterrupt:
        if not begun:
            raise
        warnings.warn("interrupted; the best images so far are kept", RuntimeWarning, stacklevel=3)
    return [described(own, white_noise_loss, own.ending) for own, white_noise_loss in begun]


def _each_image(batches: list[Array]) -> list[list[Array]]:
    return [[image[np.newaxis]] for batch in batches for image in batch]


def _batches(x: ArrayLike | Sequence[ArrayLike], steps: Sequence[str], mask: ArrayLike | None) -> list[Array]:
    least_axes = 2 + _engine.space_axes(steps)
    several = isinstance(x, list | tuple) and len(x) > 0 and np.ndim(x[0]) >= least_axes
    batches = [dense("the input", batch) for batch in (x if several else [x])]  # type: ignore[union-attr]
    for batch in batches:
        trace(steps, batch.shape)
        if len(batch) == 0:
            raise Refusal("the input has no images")
        if batch.dtype != batches[0].dtype:
            raise Refusal("the inputs must all be float32, or all float64")
    if _masks.is_given(mask):
        return [
            np.where(_masks.present_pixels(mask, each.shape), each, each.dtype.type(np.nan))
            for each in batches
        ]
    return batches


def _synthesizer_for(
    pipeline: Pipeline,
    batches: list[Array],
    size: int | Sequence[SupportsIndex] | None,
    count: int,
    options: _engine.SynthesisOptions,
    masked: bool,
) -> _engine.Synthesizer:
    axes = batches[0].ndim - 2
    sides = () if size is None else checked_shape(size if np.iterable(size) else (size,) * axes, least=1)
    if size is not None and len(sides) not in (axes, max(axes, 2)):
        each = "a volume's three sides" if axes == 3 else "an image's rows and columns"
        raise Refusal(f"size must be one number, or {each}, not {size!r}")
    _engine.check_backend(pipeline.backend, pipeline.device, batches[0].itemsize == 8)
    return _engine.Synthesizer(pipeline.steps, batches, sides, count, options, masked, *pipeline._where())
