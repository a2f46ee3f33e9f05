"""The twin's operations in PyTorch."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from scatterscope._twin import Operations


def _multiply(signals: Tensor, gains: Any) -> Tensor:
    real_type = torch.float64 if signals.dtype in (torch.float64, torch.complex128) else torch.float32
    return signals * torch.as_tensor(gains).to(signals.device, real_type)


COMPLEX = Operations(
    multiply=_multiply,
    take=lambda x, indices, axis: x.index_select(axis, torch.as_tensor(indices).to(x.device)),
    reshape=torch.reshape,
    concatenate=torch.cat,
    mean=torch.mean,
    real=torch.real,
    modulus=torch.abs,
    fft2=torch.fft.fft2,
    ifft2=torch.fft.ifft2,
)


def _parts(pairs: Tensor) -> tuple[Tensor, Tensor]:
    real, imaginary = pairs.reshape(-1, 2, *pairs.shape[1:]).unbind(1)
    return real, imaginary


def _dft(real: Tensor, imaginary: Tensor, inverse: bool) -> Tensor:
    for _ in range(2):
        length = int(real.shape[-1])
        matrix = (np.fft.ifft if inverse else np.fft.fft)(np.eye(length))
        cos, sin = (
            torch.tensor(part, dtype=real.dtype, device=real.device) for part in (matrix.real, matrix.imag)
        )
        real, imaginary = real @ cos - imaginary @ sin, real @ sin + imaginary @ cos
        real, imaginary = real.transpose(2, 3), imaginary.transpose(2, 3)
    return torch.stack((real, imaginary), 1).flatten(0, 1)


# ONNX has no complex numbers, and few of its runtimes have a DFT. So real and imaginary parts alternate
# along the first axis, and a DFT is a product with a matrix.
PAIRED = COMPLEX._replace(
    real=lambda pairs: _parts(pairs)[0],
    modulus=lambda pairs: torch.stack(_parts(pairs)).square().sum(0).sqrt(),
    fft2=lambda x: _dft(x, torch.zeros_like(x), inverse=False),
    ifft2=lambda pairs: _dft(*_parts(pairs), inverse=True),
)
