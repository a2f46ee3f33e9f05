"""Filters as Kymatio's PyTorch module saves them: `tensor0` and so on, each with a last axis of 1."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from scatterscope._filters import Filter, Filters, filter_bank, level_count

_ROUNDING = 1e-5  # Kymatio makes its filters in float32. Their peak is 1.


def as_buffers(filters: Iterable[Filter]) -> dict[str, Tensor]:
    spectra = (spectrum for filter in filters for spectrum in filter["levels"])
    return {f"tensor{number}": torch.tensor(spectrum[..., None]) for number, spectrum in enumerate(spectra)}


def held_by(module: torch.nn.Module, J: int, L: int) -> Filters:
    counts = [level_count(j, J) for j in range(J)]
    spectra = iter([getattr(module, f"tensor{number}")[..., 0] for number in range(J + L * sum(counts))])
    low_pass = [next(spectra) for _ in range(J)]
    scales = [[[next(spectra) for _ in range(count)] for _ in range(L)] for count in counts]
    return Filters(low_pass, [[torch.stack(level) for level in zip(*scale, strict=True)] for scale in scales])


def on_host(filters: Filters) -> Filters:
    def arrays(levels: list[Tensor]) -> list[Any]:
        return [level.float().numpy(force=True) for level in levels]

    return Filters(arrays(filters.low_pass), list(map(arrays, filters.wavelets)))


def are_unaltered(saved: dict[str, Tensor], J: int, L: int) -> bool:
    """Whether they are Kymatio's, to within its rounding. They may be for another size of image."""
    rows, columns, *_ = max(saved.values(), key=Tensor.numel).shape
    bank = filter_bank(rows, columns, J, L)
    expected = as_buffers((bank["phi"], *bank["psi"]))
    return all(
        name in expected
        and tensor.shape == expected[name].shape
        and torch.allclose(tensor.cpu().float(), expected[name], torch.finfo(tensor.dtype).eps, _ROUNDING)
        for name, tensor in saved.items()
    )
