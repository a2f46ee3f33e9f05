"""The process's plans, so that copies of one transform, such as a Dask worker's, share their filters."""

import importlib.util
import itertools
import os
import threading
from dataclasses import dataclass
from pathlib import Path

from scatterscope import _engine
from scatterscope._arguments import Shape, trace
from scatterscope._errors import Refusal

_Key = tuple[tuple[str, ...], Shape, bool, bool, str, int, int]

_MOST_OPERATORS = 64
_MOST_BYTES = _engine.memory_limit() / 8


@dataclass
class _Entry:
    operator: _engine.Operator
    last_use: int
    captured: bool = False  # A CUDA graph reads its filters, and replaying one runs no Python.


_entries: dict[_Key, _Entry] = {}  # Reading it takes no lock, so no call waits for another's set-up.
_uses = itertools.count()
_planning = threading.RLock()


def _renew_lock() -> None:
    global _planning
    _planning = threading.RLock()


os.register_at_fork(after_in_child=_renew_lock)  # Its holder would not exist in the child.


def _cuda_libraries() -> list[str]:
    """Those of NVIDIA's wheels, which PyTorch installs."""
    nvidia = importlib.util.find_spec("nvidia")
    folders = map(Path, (nvidia and nvidia.submodule_search_locations) or ())
    patterns = ("*/lib/libcudart.so.*", "*/lib/libcufft.so.*")
    return [str(path) for folder in folders for pattern in patterns for path in folder.glob(pattern)]


_engine.prefer_cuda_libraries(_cuda_libraries())  # The engine looks for GPUs once, for whoever asks first.


def default_threads() -> int:
    """joblib, Slurm and the like give each process its share of the cores as OMP_NUM_THREADS."""
    cores, share = _engine.available_threads(), os.environ.get("OMP_NUM_THREADS", "")
    return min(int(share) or cores, cores) if share.isdecimal() else cores


def operator_for(
    steps: tuple[str, ...],
    image: Shape,
    float64: bool,
    backend: str,
    device: int,
    threads: int,
    masked: bool = False,
    capturing: bool = False,
) -> _engine.Operator:
    """One that a CUDA graph is `capturing` is kept for as long as the process lives."""
    key = (steps, image, float64, masked, backend, device, threads)
    if capturing:
        with _planning:
            if key not in _entries:
                raise Refusal(
                    "filters cannot be made while a CUDA graph is captured; call the module once before"
                )
            _entries[key].captured = True
    entry = _entries.get(key) or _plan(key)
    entry.last_use = next(_uses)
    return entry.operator


def _plan(key: _Key) -> _Entry:
    with _planning:
        if key not in _entries:
            steps, image, float64, masked, backend, device, threads = key
            _engine.check_backend(backend, device, float64)
            trace(steps, (1, *image))  # For its refusals, which say more.
            _drop_least_used()
            operator = _engine.Operator(steps, image, float64, masked, backend, device, threads)
            _entries[key] = _Entry(operator, next(_uses))
        return _entries[key]


def _drop_least_used() -> None:
    """Work may still be queued on a GPU. Freeing a plan's memory there waits for it."""
    kept_bytes = 0.0
    droppable = (key for key, entry in _entries.items() if not entry.captured)
    for rank, key in enumerate(sorted(droppable, key=lambda key: -_entries[key].last_use), start=1):
        kept_bytes += _entries[key].operator.bytes
        if rank >= _MOST_OPERATORS or kept_bytes > _MOST_BYTES:
            del _entries[key]
