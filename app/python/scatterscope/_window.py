"""From a notebook to the window."""

import hashlib
import math
import numbers
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scatterscope import _engine
from scatterscope._arguments import checked_steps, unmasked
from scatterscope._errors import Refusal
from scatterscope._profile import Profile

_SECONDS_TO_FAIL = 1


def show(x: Any, *steps: str, sample_rate: float | None = None) -> None:
    """Opens the window on an array, a tensor, a file or a `Profile`, and returns while it stays open.

    An array is read as a .npy file would be. With a `scatter1d` step or a `sample_rate` in hertz, it is one
    recording: `[N]`, `[C,N]` or `[1,C,N]`. The `scatterscope` program must be on the PATH.
    """
    _engine.check_steps(checked_steps(steps))
    program = shutil.which("scatterscope")
    if program is None:
        raise Refusal("the window is not part of this package; install the scatterscope program on the PATH")
    if sample_rate is not None and isinstance(x, str | os.PathLike | Profile):
        raise Refusal("sample_rate is for an array; set that of a file in the window")
    if isinstance(x, str | os.PathLike):
        path = Path(x).resolve(strict=True)
    elif isinstance(x, Profile):
        path = _store("profile", ".json", x.save)
    else:
        array = np.asarray(x.numpy(force=True) if hasattr(x, "requires_grad") else unmasked("x", x))
        if array.dtype.kind not in "biuf" or not 1 <= array.ndim <= 5 or array.size == 0:
            raise Refusal(
                f"the window shows real numbers on 1 to 5 axes, not {array.dtype} of shape {array.shape}"
            )
        if sample_rate is not None or (array.ndim > 1 and _engine.space_axes(steps) == 1):
            path = _store_recording(array, sample_rate)
        else:
            if array.ndim > 2 and _engine.space_axes(steps) == 3:
                array = array.reshape(-1, 1, *array.shape[-3:]) if array.ndim < 5 else array
            path = _store("array", ".npy", lambda target: np.save(target, array))
    _start([program, *(f"--step={step}" for step in steps), str(path)])


def _store_recording(array: NDArray[Any], sample_rate: float | None) -> Path:
    """As a table with a column of times, since a .npy file can state neither its axes nor its rate."""
    if array.ndim > 3 or math.prod(array.shape[:-2]) > 1:
        raise Refusal(f"the window shows one recording, as [N], [C,N] or [1,C,N], not {array.shape}")
    if sample_rate is not None and not (isinstance(sample_rate, numbers.Real) and 0 < sample_rate < math.inf):
        raise Refusal(f"sample_rate must be a number of hertz over 0, not {sample_rate!r}")
    channels = array.reshape(-1, array.shape[-1]) / (
        np.iinfo(array.dtype).max if array.dtype.kind == "u" else 1
    )
    table = np.column_stack((np.arange(array.shape[-1]) / (sample_rate or 1), *channels))
    headings = ["time (s)" if sample_rate else "time", *(f"c{number}" for number in range(len(channels)))]
    return _store(
        "array",
        ".csv",
        lambda target: np.savetxt(target, table, "%.17g", ",", header=",".join(headings), comments=""),
    )


def _store(kind: str, suffix: str, write: Callable[[Path], None]) -> Path:
    """Beside the window's pasted images, and named by its content, so that a saved document can name it."""
    folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "scatterscope").absolute()
    if (folder / "unsaved").is_dir():  # Its windows clear this one of whatever nothing saved refers to.
        folder /= "unsaved"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
        staged = Path(scratch, kind + suffix)
        write(staged)
        return staged.replace(
            folder / f"{kind}-{hashlib.sha256(staged.read_bytes()).hexdigest()[:12]}{suffix}"
        )


def _start(command: list[str]) -> None:
    # Importing cv2 points this at the plug-ins of its own Qt, which ours cannot load.
    environment = {key: value for key, value in os.environ.items() if key != "QT_QPA_PLATFORM_PLUGIN_PATH"}
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        # In a session of its own, interrupting the notebook does not close it.
        window = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
        )
        waiter = threading.Thread(target=window.wait, daemon=True)
        waiter.start()
        waiter.join(_SECONDS_TO_FAIL)
        if window.returncode:
            errors.seek(0)
            raise Refusal(f"the window did not open: {errors.read().strip()}")
