"""The twin's operations in PyTorch."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from scatterscope._twin import Operations

_Parts = tuple[Tensor, Tensor]  # Real and imaginary.


def _multiply(signals: Tensor, gains: Any) -> Tensor:
    real_type = torch.float64 if signals.dtype in (torch.float64, torch.complex128) else torch.float32
    return signals * torch.as_tensor(gains).to(signals.device, real_type)


COMPLEX = Operations(
    multiply=_multiply,
    take=lambda x, indices, axis: x.index_select(axis, torch.as_tensor(indices).to(x.device)),
    reshape=torch.reshape,
    concatenate=torch.cat,
    # The views themselves could not be changed in place, as Kymatio's maps can.
    unstack=lambda x, axis: [part.clone() for part in x.unbind(axis)],
    mean=torch.mean,
    real=torch.real,
    modulus=torch.abs,
    sign=torch.sign,
    fft=(torch.fft.fft, torch.fft.fft2, partial(torch.fft.fftn, dim=(-3, -2, -1))),
    ifft=(torch.fft.ifft, torch.fft.ifft2, partial(torch.fft.ifftn, dim=(-3, -2, -1))),
)


def _parts(pairs: Tensor) -> _Parts:
    real, imaginary = pairs.reshape(-1, 2, *pairs.shape[1:]).unbind(1)
    return real, imaginary


def _times(parts: _Parts, factors: Any, product: Callable[[Tensor, Tensor], Tensor]) -> _Parts:
    real, imaginary = parts
    cos, sin = (
        torch.tensor(part, dtype=real.dtype, device=real.device) for part in (factors.real, factors.imag)
    )
    return product(real, cos) - product(imaginary, sin), product(real, sin) + product(imaginary, cos)


def _along_rows(parts: _Parts, inverse: bool) -> _Parts:
    matrix = (np.fft.ifft if inverse else np.fft.fft)(np.eye(int(parts[0].shape[3])))
    return _times(parts, matrix, torch.matmul)


def _along_columns(parts: _Parts, inverse: bool) -> _Parts:
    """The result is transposed."""
    return _along_rows((parts[0].transpose(2, 3), parts[1].transpose(2, 3)), inverse)


def _dft_2d(parts: _Parts, inverse: bool) -> Tensor:
    return torch.stack(_along_columns(_along_columns(parts, inverse), inverse), 1).flatten(0, 1)


def _dft_1d(parts: _Parts, inverse: bool) -> Tensor:
    """By one step of Cooley and Tukey's, since a matrix for a whole signal would take gigabytes."""
    count, length = map(int, parts[0].shape[1:])
    rows = 2 ** (length.bit_length() // 2)
    real, imaginary = (part.reshape(-1, count, rows, length // rows) for part in parts)
    turns = np.outer(np.arange(length // rows), np.arange(rows)) / length
    twiddles = np.exp((2j if inverse else -2j) * np.pi * turns)
    parts = _along_columns(_times(_along_columns((real, imaginary), inverse), twiddles, torch.mul), inverse)
    return torch.stack(parts, 1).transpose(3, 4).reshape(-1, count, length)


# ONNX has no complex numbers, and few of its runtimes have a DFT. So real and imaginary parts alternate
# along the first axis, and a DFT is made of products with matrices.
PAIRED = COMPLEX._replace(
    real=lambda pairs: _parts(pairs)[0],
    modulus=lambda pairs: torch.stack(_parts(pairs)).square().sum(0).sqrt(),
    fft=[lambda x, dft=dft: dft((x, torch.zeros_like(x)), False) for dft in (_dft_1d, _dft_2d)],
    ifft=[lambda pairs, dft=dft: dft(_parts(pairs), True) for dft in (_dft_1d, _dft_2d)],
)
