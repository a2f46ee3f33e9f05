import os
from collections.abc import Callable, Sequence
from typing import Any, final

from numpy.typing import NDArray

_RowShape = Sequence[int]

version: str

def available_threads() -> int: ...
def prefer_cuda_libraries(paths: Sequence[str]) -> None: ...
def memory_limit() -> float: ...
def check_steps(steps: Sequence[str], /) -> None: ...
def migrated_step(step: str, /) -> str: ...
def check_backend(backend: str, device: int, float64: bool, /) -> None: ...
def trace(steps: Sequence[str], shape: Sequence[int], /) -> tuple[list[int], list[str]]: ...
def spectra(scatter: str, rows: int, columns: int, /) -> tuple[int, NDArray[Any]]: ...
def cascade(scatter: str, plane: Sequence[int], /) -> tuple[list[int], list[int], list[Any], int | None]: ...
def is_whole_scatter(step: str, /) -> bool: ...

@final
class Operator:
    def __init__(
        self,
        steps: Sequence[str],
        image: Sequence[int],
        float64: bool,
        masked: bool,
        backend: str,
        device: int,
        threads: int,
        /,
    ) -> None: ...
    @property
    def output_shape(self) -> list[int]: ...
    @property
    def bytes(self) -> float: ...
    def workspace_bytes(self, batch: int, backward: bool, /) -> int: ...
    def forward(
        self, x: object, output: object, /, mask: object = None, workspace: object = None, stream: int = 0
    ) -> None: ...
    def backward(
        self,
        x: object,
        output_gradient: object,
        gradient: object,
        /,
        mask: object = None,
        workspace: object = None,
        stream: int = 0,
    ) -> None: ...

@final
class FeatureRequest:
    def label(self, table: str, label_column: str, group_column: str, /) -> None: ...
    def __init__(
        self,
        inputs: Sequence[str],
        steps: Sequence[str],
        reduction: str,
        log_floor: float,
        reading: dict[str, str],
        backend: str,
        device: int,
        threads: int,
        /,
    ) -> None: ...

@final
class TaskWorker:
    def compute_part(
        self,
        steps: Sequence[str],
        shape: Sequence[int],
        row: int,
        column: int,
        x: NDArray[Any],
        backend: str,
        device: int,
        threads: int,
        /,
    ) -> NDArray[Any]: ...
    def rows_of(self, wanted: FeatureRequest, file: str, /) -> tuple[_RowShape, NDArray[Any], int, str]: ...

def parts(steps: Sequence[str], shape: Sequence[int], /) -> list[list[tuple[list[tuple[int, int]], int]]]: ...
def score(wanted: FeatureRequest, sweeps: Sequence[str], folds: int, predictions: str, /) -> str: ...

@final
class FolderTable:
    def __init__(self, wanted: FeatureRequest, /) -> None: ...
    def steps(self) -> list[str]: ...
    def folder(self) -> os.PathLike[str]: ...
    def images(self) -> list[bytes]: ...
    def add_rows(self, image: int, shape: _RowShape, pages: int, floored: int, warning: str, /) -> bool: ...
    def skip(self, reason: str, /) -> None: ...
    def describe(self) -> tuple[list[str], list[str], list[str], list[str], list[str], list[str]]: ...

@final
class Model:
    @staticmethod
    def read(path: str, /) -> Model: ...
    @staticmethod
    def parse(text: str, /) -> Model: ...
    def text(self) -> str: ...
    def write(self, path: str, /) -> None: ...
    def classes(self) -> list[str]: ...
    def steps(self) -> list[str]: ...
    def score(self) -> str: ...

@final
class Predictor:
    def __init__(
        self, model: Model, reading: dict[str, str], backend: str, device: int, threads: int, stride: int, /
    ) -> None: ...
    def predict(
        self, inputs: NDArray[Any] | list[str], /
    ) -> tuple[list[str], NDArray[Any], list[str], list[str], list[str]]: ...
    def map(self, inputs: NDArray[Any] | list[str], /) -> tuple[NDArray[Any], list[str]]: ...

most_painted_classes: int

def train(
    wanted: FeatureRequest, folds: int, predictions: str, anomalies: bool, strokes: str, patch: int, /
) -> tuple[Model, list[str], list[str]]: ...
def train_on_array(
    wanted: FeatureRequest, image: NDArray[Any], numbers: bytes, classes: Sequence[str], patch: int, /
) -> Model: ...
def read(path: str, reading: dict[str, str], /) -> tuple[NDArray[Any], list[str], bool]: ...
def warnings(steps: Sequence[str], shape: Sequence[int], filled_file: str, /) -> list[str]: ...

_Layers = Callable[[], Sequence[tuple[str, str, Sequence[int], float, float, float]]]

@final
class Benchmark:
    def __init__(
        self,
        shape: Sequence[int],
        steps: Sequence[str],
        calls: Sequence[tuple[str, str, Callable[[], float], _Layers]],
        backends: Sequence[str],
        sweeps: Sequence[str],
        device: int,
        threads: int,
        layout: str,
        backward: bool,
        with_indices: bool,
        float64: bool,
        /,
    ) -> None: ...

@final
class Profile:
    budget_ms: float
    baseline: int
    def add_runs(
        self, benchmark: Benchmark, first: int, rounds: int | None, seconds: float, /
    ) -> list[int]: ...
    def describe(self, runs: Sequence[int] | None, /) -> list[tuple[Any, ...]]: ...
    def report(self, run: int | None, baseline: int | None, /) -> str: ...
    def save(self, path: str, as_trace: bool, /) -> None: ...
    def rename(self, run: int, name: str, /) -> None: ...
    def hide(self, run: int, hidden: bool, /) -> None: ...
    def remove(self, run: int, /) -> None: ...
    def ratio(self, run: int, baseline: int, /) -> tuple[float, float, float, str]: ...
    def alternative(self, run: int, change: str, device: int, /) -> Benchmark: ...

class Synthesis:
    image: NDArray[Any]
    losses: list[float]
    psnr_db: float | None
    seed: int
    ending: str
    ending_in_words: str

class Synthesizer:
    white_noise_loss: float
    def __init__(
        self,
        steps: Sequence[str],
        inputs: Sequence[NDArray[Any]],
        size: Sequence[int],
        count: int,
        backend: str,
        device: int,
        threads: int,
    ) -> None: ...
    def make(self, seed: int, iterations: int, go_on: Callable[[Synthesis], bool], /) -> Synthesis: ...
