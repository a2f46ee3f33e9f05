"""Models that label new images or recordings, or find anomalies in them."""

import contextlib
import json
import math
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scatterscope import _engine
from scatterscope._arguments import Array, batch_of, dense, whole_number
from scatterscope._errors import Refusal
from scatterscope._files import (
    Columns,
    FilePath,
    absolute_paths,
    label_options,
    optional_path,
    reading_options,
    reading_word,
)
from scatterscope.numpy import Pipeline, _require_pipeline

Inputs = FilePath | Sequence[FilePath] | ArrayLike


@dataclass(frozen=True, eq=False)
class Predictions:
    """What `scatterscope-cli predict` would write, with a row for each image or page.

    Attributes:
        files: Each row's name. An array's images are named by their numbers.
        labels: Each row's likeliest class. It is empty if the model has no classes.
        scores: Each row's probability of each of the model's classes.
        anomaly: Each row's anomaly score, which is over 1 for an image that is unlike those of the training.
        skipped: A message for each file that was left out, which names it and says why.
    """

    files: list[str]
    labels: list[str]
    scores: Array
    anomaly: Array
    skipped: list[str]


class Model:
    """A model that `train`, the command line or the window saved.

    Args:
        path: Its JSON file.
        backend: "cpu", "cuda" or "reference".
        device: Which GPU.
        threads: By default, OMP_NUM_THREADS or every core that the process may use.
    """

    def __init__(
        self, path: FilePath, *, backend: str = "cpu", device: int = 0, threads: int | None = None
    ) -> None:
        self._model = _engine.Model.read(os.fspath(path))
        self._pipeline = Pipeline(*self.steps, backend=backend, device=device, threads=threads)

    @property
    def steps(self) -> list[str]:
        """Those that make its features."""
        return self._model.steps()

    @property
    def classes(self) -> list[str]:
        """In the order of its scores and of a map's indices. There are none if it only finds anomalies."""
        return self._model.classes()

    @property
    def sample_rate(self) -> float | None:
        """In hertz, of the recordings that it learnt from. Files are resampled to it; arrays must be."""
        return self._model.sample_rate() or None

    @property
    def voxel_size(self) -> str | None:
        """As in "0.7mm", of the volumes that it learnt from. Files are resampled to it; arrays must be."""
        return self._model.voxel_size() or None

    @property
    def score(self) -> dict[str, Any] | None:
        """Its cross-validated accuracy, as in a run of `score`. None if it learnt from patches."""
        found: dict[str, Any] | None = json.loads(self._model.score())
        return found

    def save(self, path: FilePath) -> None:
        """Writes the JSON file that the command line and the window read too."""
        self._model.write(os.fspath(path))

    def predict(self, inputs: Inputs, *, stride: int | None = None, **reading: object) -> Predictions:
        """Answers for each image, and warns of those that were skipped or are unlike its own.

        Args:
            inputs: Files and folders, or a `[B,C,H,W]` or `[B,C,N]` array on the scale that `read` gives.
            stride: The pixels from one patch to the next, for a model of patches.
            reading: Options of `read`, in place of those that the model was trained with.

        A model without classes puts the most unusual files first.
        """
        given = _files_or_array(inputs, self.steps)
        files, answers, unlike, skipped, notes = self._predictor(given, stride, reading).predict(given)
        if unlike:
            notes.append(unlike[0] + (f"; so are {len(unlike) - 1} more" if unlike[1:] else ""))
        _warn(skipped, notes)
        classes, scores = self.classes, answers[:, :-1]
        labels = [classes[index] for index in scores.argmax(axis=1)] if classes else []
        return Predictions(files, labels, scores, answers[:, -1], skipped)

    def map(
        self, image: FilePath | ArrayLike, *, stride: int | None = None, **reading: object
    ) -> NDArray[Any]:
        """Gives each pixel of a file or a `[B,C,H,W]` array its class's index, or else its anomaly score.

        The result is `[H,W]`, or `[B,H,W]` for several pages. The keywords are those of `predict`.
        """
        given = _files_or_array(image, self.steps)
        if isinstance(given, list) and len(given) != 1:
            raise Refusal("a map is of one image, so name just that one")
        pixels, notes = self._predictor(given, stride, reading).map(given)
        _warn([], notes)
        return pixels.astype(np.int32) if self.classes else pixels

    def _predictor(
        self, given: list[str] | Array, stride: int | None, reading: dict[str, object]
    ) -> _engine.Predictor:
        words = {key: reading_word(value) for key, value in reading.items()}
        if self.sample_rate:
            _require_rate(self.sample_rate, words.pop("sample_rate", ""))
        if not isinstance(given, list):
            _require_only_masks(words)
        if "mask" in words:
            words.setdefault("invert_mask", "false")
        step = 0 if stride is None else whole_number("stride", stride, least=1)
        return _engine.Predictor(self._model, words, *self._pipeline._where(), step)

    def __getstate__(self) -> tuple[str, Pipeline]:
        return self._model.text(), self._pipeline

    def __setstate__(self, state: tuple[str, Pipeline]) -> None:
        self._model, self._pipeline = _engine.Model.parse(state[0]), state[1]

    def __repr__(self) -> str:
        return f"<Model of {self.classes or 'anomalies'}>"


def train(
    pipeline: Pipeline,
    inputs: Inputs,
    *,
    labels: FilePath | None = None,
    label_column: str | int | None = None,
    group_column: str | int | None = None,
    folds: int = 5,
    predictions: FilePath | None = None,
    anomaly: bool = False,
    strokes: FilePath | ArrayLike | None = None,
    patch: int | None = None,
    reduce: str = "mean",
    log_floor: float = 1e-12,
    colour: str = "keep",
    non_finite: str = "refuse",
    axes: str = "",
    fits_rows: str | None = None,
    sample_rate: float | None = None,
    columns: Columns | None = None,
    voxel_size: str | float | None = None,
    stored_voxels: str | None = None,
    mask: FilePath | None = None,
    invert_mask: bool = False,
) -> Model:
    """Returns the model that `scatterscope-cli train` would write, and warns of whatever was skipped.

    Args:
        pipeline: The steps, and where they run.
        inputs: Folders and files, as for `score`. With `strokes`, one image.
        anomaly: Takes all the images as good examples.
        strokes: A file, or an `[H,W]` array in which 0 is unpainted and each other number is a class. With an
            array, the image may be a `[1,C,H,W]` array too.

    The other keywords are the command's options.
    """
    _require_pipeline(pipeline)
    options = reading_options(
        np.float32,
        mask,
        invert_mask,
        colour=colour,
        non_finite=non_finite,
        axes=axes,
        fits_rows=fits_rows,
        sample_rate=sample_rate,
        columns=columns,
        voxel_size=voxel_size,
        stored_voxels=stored_voxels,
    )
    given = _files_or_array(inputs, pipeline.steps)
    side = 0 if patch is None else whole_number("patch", patch, least=2)
    files = given if isinstance(given, list) else []
    wanted = _engine.FeatureRequest(
        files, pipeline.steps, str(reduce), log_floor, options, *pipeline._where()
    )
    wanted.label(*label_options(labels, label_column, group_column))
    model = Model.__new__(Model)
    model._pipeline = pipeline
    if strokes is None or isinstance(strokes, str | os.PathLike):
        if not isinstance(given, list):
            raise Refusal("train takes files and folders, or one image's array with an array of strokes")
        scoring = whole_number("folds", folds, least=2), optional_path(predictions)
        model._model, skipped, notes = _engine.train(
            wanted, *scoring, bool(anomaly), optional_path(strokes), side
        )
        _warn(skipped, notes)
    elif anomaly or labels is not None or predictions is not None or len(files) > 1:
        raise Refusal("strokes are of one image, and go with neither anomaly, labels nor predictions")
    else:
        image = _engine.read(given[0], options, False)[0] if isinstance(given, list) else given
        if not isinstance(given, list):
            _require_only_masks(
                {"non_finite": non_finite} | ({"colour": colour} if image.shape[1] > 1 else {})
            )
        model._model = _engine.train_on_array(wanted, image, *_numbered(strokes, image), side)
    return model


def _require_rate(trained: float, given: str) -> None:
    """At another rate, each path would stand for other frequencies. The engine prints rates to six digits."""
    with contextlib.suppress(ValueError):
        if math.isclose(float(given or trained), trained, rel_tol=1e-5):
            return
    raise Refusal(
        f"the model is for signals at {trained:.6g} Hz, not at sample_rate={given}; "
        "it resamples a file that states its rate, but anything else must have that one"
    )


def _require_only_masks(reading: dict[str, str]) -> None:
    for key, word in reading.items():
        if not key.endswith("mask") and word not in ("keep", "refuse", "mask"):
            raise Refusal(f"{key} is for files; pass the array as `read` would give it with that option")


def _numbered(strokes: ArrayLike, image: Array) -> tuple[bytes, list[str]]:
    """Each pixel's class from 1, and the classes' names."""
    paint = np.asarray(strokes)
    if image.ndim != 4 or len(image) != 1 or paint.shape != image.shape[2:]:
        raise Refusal(
            f"strokes of {paint.shape} do not fit an image of {image.shape}; they must be [H,W] and [1,C,H,W]"
        )
    used = np.unique(paint[paint != 0]) if paint.dtype.kind in "biu" else None
    if used is None or len(used) > _engine.most_painted_classes:
        raise Refusal(f"strokes must be integers, of at most {_engine.most_painted_classes} classes")
    numbers = np.where(paint != 0, np.searchsorted(used, paint) + 1, 0)
    return numbers.astype(np.uint8).tobytes(), [str(int(each)) for each in used]


def _files_or_array(inputs: Any, steps: Sequence[str]) -> list[str] | Array:
    names = inputs if isinstance(inputs, list | tuple) else [inputs]
    if names and all(isinstance(name, str | os.PathLike) for name in names):
        return absolute_paths(names)
    images = dense("the input", inputs)
    kind, axes = batch_of(steps)
    if images.ndim != len(axes.split(",")):
        raise Refusal(f"an array of {kind} must be [{axes}], not {images.shape}")
    return images


def _warn(skipped: list[str], notes: list[str]) -> None:
    if skipped:
        notes.append(f"{len(skipped)} files were skipped, first: {skipped[0]}")
    for note in notes:
        warnings.warn(note, stacklevel=3)
