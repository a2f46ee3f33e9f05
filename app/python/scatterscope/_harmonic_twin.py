"""The twin of `scatter3d`. Unlike the engine, it holds every filter, as Kymatio does."""

from typing import TYPE_CHECKING, Any

import numpy as np

from scatterscope import _engine

if TYPE_CHECKING:
    from scatterscope._twin import Operations


def scatter(do: "Operations", x: Any, step: str) -> Any:
    """From `[P,D,H,W]` to `[P,K,1,1,1]`."""
    scales, degrees, powers, order, smooth = _engine.harmonic_layout(step)
    sides = tuple(map(int, x.shape[1:]))

    def means(values: Any) -> Any:
        return do.concatenate([do.mean(_raised(do, values, q), (1, 2, 3))[:, None] for q in powers], 1)

    def modulus(spectrum: Any, filters: Any) -> Any:
        squares = do.modulus(do.ifft[2](do.multiply(spectrum[:, None], filters))) ** 2
        return _raised(do, do.mean(squares, 1) * len(filters), 0.5)

    spectrum = _periodic_spectrum(do, x, sides) if smooth else do.fft[2](x)
    by_path: dict[tuple[tuple[int, ...], int], Any] = {((), 0): means(do.modulus(x))}
    for degree in range(degrees):
        filters = [_engine.harmonic_spectra(step, sides, j, degree) for j in range(scales)]
        for j1 in range(scales):
            parent = modulus(spectrum, filters[j1])
            by_path[(j1,), degree] = means(parent)
            if order > 1 and j1 + 1 < scales:
                own = do.fft[2](parent)
                for j2 in range(j1 + 1, scales):
                    by_path[(j1, j2), degree] = means(modulus(own, filters[j2]))
    in_order = sorted(by_path, key=lambda path: (len(path[0]), path))
    return do.concatenate([by_path[path] for path in in_order], 1)[..., None, None, None]


def _raised(do: "Operations", sizes: Any, power: float) -> Any:
    """Where a size is zero, so are all its derivatives."""
    present = do.sign(sizes)
    return present * (sizes + (1 - present)) ** power


def _periodic_spectrum(do: "Operations", x: Any, sides: tuple[int, ...]) -> Any:
    jumps = 0
    for axis, length in enumerate(sides, start=1):
        on_a_face = np.isin(np.arange(length), (0, length - 1)).reshape(-1, *[1] * (3 - axis))
        jumps += do.multiply(do.take(x, np.arange(length)[::-1].copy(), axis) - x, on_a_face)
    curvatures = sum(np.ix_(*(2 - 2 * np.cos(2 * np.pi * np.fft.fftfreq(length)) for length in sides)))
    return do.fft[2](x) + do.multiply(do.fft[2](jumps), 1 / np.where(curvatures > 0, curvatures, np.inf))
