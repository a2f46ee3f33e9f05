"""Filters as Kymatio's PyTorch modules save them: `tensor0` and so on, each with a last axis of 1."""

import itertools

import torch
from torch import Tensor

from scatterscope import _engine
from scatterscope._errors import Refusal
from scatterscope._filters import Banks, filters_of, level_counts, read_only

_ROUNDING = 1e-5  # Kymatio keeps its filters in float32. Their peak is 1.

torch.compiler.assume_constant_result(level_counts)


def as_buffers(banks: Banks) -> dict[str, Tensor]:
    spectra = (spectrum for bank in banks for filter in bank for spectrum in filter["levels"])
    return {
        f"tensor{number}": torch.tensor(spectrum[..., None], dtype=torch.float32)
        for number, spectrum in enumerate(spectra)
    }


def held_by(module: torch.nn.Module, step: str) -> Banks:
    """Each filter has only its levels."""
    counts = level_counts(step)
    total = sum(itertools.chain(*counts))
    spectra = iter([getattr(module, f"tensor{number}")[..., 0] for number in range(total)])
    return tuple(
        tuple({"levels": [next(spectra) for _ in range(count)]} for count in bank) for bank in counts
    )


def shown_by(module: torch.nn.Module, step: str) -> Banks:
    """Copies on the host, with all their keys."""
    return read_only(
        [
            {"levels": [level.double().numpy(force=True) for level in filter["levels"]], **keys}
            for filter, keys in zip(*bank, strict=True)
        ]
        for bank in zip(held_by(module, step), _engine.filters(step), strict=True)
    )


def are_unaltered(saved: dict[str, Tensor], step: str, axes: int) -> bool:
    """Whether they are the step's, to within rounding. They may be for another size of input."""
    grid = tuple(max(saved.values(), key=Tensor.numel).shape[:-1])
    if len(grid) != axes or 0 in grid:
        return False
    expected = as_buffers(filters_of(step, grid))
    return all(
        name in expected
        and tensor.shape == expected[name].shape
        and torch.allclose(tensor.cpu().float(), expected[name], torch.finfo(tensor.dtype).eps, _ROUNDING)
        for name, tensor in saved.items()
    )


def require_own_harmonics(saved: dict[str, Tensor], step: str) -> None:
    """Kymatio's are complex, `[J + 1, 2l + 1, D, H, W, 2]` for each degree l, but have the same power."""
    for name, filters in saved.items():
        for j, own in enumerate(filters if name[-1].isdigit() else ()):
            spectra = _engine.harmonic_spectra(step, own.shape[1:4], j, len(own) // 2)
            power = torch.from_numpy(spectra).square().sum(0)
            tolerance = max(10 * torch.finfo(own.dtype).eps, _ROUNDING) * max(float(power.max()), 1)
            if not torch.allclose(own.cpu().double().square().sum((0, -1)), power, 0, tolerance):
                raise Refusal(
                    f"the saved filters {name} are not this transform's: they have another sigma_0, were "
                    "altered, or are for an odd side, where Kymatio's are wrong"
                )
