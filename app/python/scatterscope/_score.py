"""How well a pipeline's features tell labelled images or recordings apart."""

import json
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scatterscope import _engine
from scatterscope._arguments import whole_number
from scatterscope._files import (
    Columns,
    FilePath,
    absolute_paths,
    label_options,
    optional_path,
    reading_options,
)
from scatterscope.numpy import Pipeline, _require_pipeline


def score(
    pipeline: Pipeline,
    inputs: FilePath | Sequence[FilePath],
    *,
    sweep: Mapping[str, Sequence[object]] | None = None,
    folds: int = 5,
    labels: FilePath | None = None,
    label_column: str | int | None = None,
    group_column: str | int | None = None,
    predictions: FilePath | None = None,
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
) -> list[dict[str, Any]]:
    """Returns the `runs` that `scatterscope-cli score` would write, and warns of whatever was skipped.

    Args:
        pipeline: The steps, and where they run.
        inputs: A folder with a subfolder for each class, or a stack for each. With `labels`, any images.
        sweep: The values to try for each key, as in `{"J": [2, 3]}`.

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
    sweeps = [
        f"{key}={values if isinstance(values, str) else ','.join(str(value).lower() for value in values)}"
        for key, values in (sweep or {}).items()
    ]
    wanted = _engine.FeatureRequest(
        absolute_paths(inputs), pipeline.steps, str(reduce), log_floor, options, *pipeline._where()
    )
    wanted.label(*label_options(labels, label_column, group_column))
    scores = json.loads(
        _engine.score(wanted, sweeps, whole_number("folds", folds, least=2), optional_path(predictions))
    )
    runs: list[dict[str, Any]] = scores["runs"]
    notes = [f"skipped: {run['reason']}" for run in scores["skipped"]]
    for run in runs:
        notes += run["notes"]
        if files := run["skipped_files"]:
            notes.append(f"{len(files)} files were skipped, first: {files[0]}")
    for note in dict.fromkeys(notes):
        warnings.warn(note, stacklevel=2)
    return runs
