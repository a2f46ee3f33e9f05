"""Stacks of images or signals, and folders of files, on Dask's threads or on a cluster.

A worker plans once for each size of image. Dask gives each of a worker's threads one core, so a task computes
on one thread unless its pipeline names a number.
"""

import copy
import math
import os
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import dask.array
import numpy as np
from dask.base import compute, is_dask_collection
from dask.delayed import delayed
from numpy.typing import DTypeLike

from scatterscope import _engine
from scatterscope._arguments import Array, Shape, checked_type, dense, trace, unmasked
from scatterscope._errors import Refusal
from scatterscope._files import Columns, FilePath, absolute_paths, label_options, reading_options
from scatterscope.numpy import Pipeline, _require_pipeline

__all__ = ["FeatureTable", "apply", "features"]

# Enough tasks to keep a cluster busy, and each short enough to be repeated when a worker is lost.
_LEAST_TASKS = 256
_MOST_FILES_A_TASK = 256

_of_thread = threading.local()


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """What `scatterscope-cli features` would write.

    Attributes:
        values: A row for each image, page or recording.
        files: Each row's path from the folder, with "#N" after it for a page.
        labels: The name of the folder that holds each row's file, or its label in a table.
        columns: The name of each column.
        skipped: A message for each file that was left out, which names it and says why.
        groups: Each row's value in `group_column`, if one was given.
        sample_rate: That of all the recordings, in hertz, if it is known.
        voxel_size: That of all the volumes, as in "0.7mm", if it is known.
    """

    values: Array
    files: list[str]
    labels: list[str]
    columns: list[str]
    skipped: list[str]
    groups: list[str] = field(default_factory=list)
    sample_rate: float | None = None
    voxel_size: str | None = None


def apply(pipeline: Pipeline, stack: Any) -> dask.array.Array:
    """`pipeline(stack)` as a lazy array, in the stack's chunks along the batch.

    If the only step is a `scatter` with a `tile`, each task takes a few tiles, and no worker holds a whole
    image. Otherwise images and signals are kept whole.
    """
    task, stack = _for_a_task(pipeline), _lazy(stack)
    dtype = checked_type("the stack", stack.dtype)
    if any(map(math.isnan, stack.shape[1:])):
        raise Refusal(
            f"the stack's shape is {stack.shape}, and only the length of its batch may be unknown; "
            "call its compute_chunk_sizes() first"
        )
    output, _ = trace(task.steps, stack.shape)
    meta = np.empty((0,) * (1 + len(output)), dtype)
    if parts := _engine.parts(task.steps, (1, *stack.shape[1:])):
        return _apply_in_parts(task, stack, parts, output, meta)
    result: dask.array.Array = stack.rechunk(dict.fromkeys(range(1, stack.ndim), -1)).map_blocks(
        task,
        chunks=(stack.chunks[0], *output),
        new_axis=list(range(stack.ndim, 1 + len(output))),
        meta=meta,
        token="scatterscope",
    )
    return result


def features(
    pipeline: Pipeline,
    folder: FilePath | Sequence[FilePath],
    *,
    labels: FilePath | None = None,
    label_column: str | int | None = None,
    group_column: str | int | None = None,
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
    dtype: DTypeLike = np.float32,
) -> FeatureTable:
    """Computes a row for each image or recording under a folder, or in some files.

    The keywords are the options of `scatterscope-cli features`. Every worker must see the same paths. A file
    that cannot be read or computed, or whose row, sample rate or voxel size is unusual, is skipped with a
    warning.
    """
    task, reducing = _for_a_task(pipeline), (str(reduce), float(log_floor))
    reading = reading_options(
        dtype,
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
    # Only the workers need the pipeline's back end.
    wanted = _engine.FeatureRequest(absolute_paths(folder), task.steps, *reducing, reading, "reference", 0, 1)
    wanted.label(*label_options(labels, label_column, group_column))
    table = _engine.FolderTable(wanted)
    task.steps, root = tuple(table.steps()), Path(table.folder())
    files = [os.fsdecode(name) for name in table.images()]
    count = min(math.ceil(len(files) / _LEAST_TASKS), _MOST_FILES_A_TASK)
    rows_of = partial(
        _rows_of_files, task, root, reducing, reading, table.required_rate(), table.required_voxels()
    )
    tasks = [
        delayed(partial(rows_of, files[first : first + count]))() for first in range(0, len(files), count)
    ]
    used = []
    for image, rows in enumerate(outcome for part in compute(*tasks) for outcome in part):
        if isinstance(rows, str):
            table.skip(rows)
        elif table.add_rows(image, rows.shape, len(rows.values), rows.floored, rows.warning):
            used.append(rows.values)
    row_files, row_labels, groups, headings, skipped, notes = table.describe()
    if skipped:
        notes.append(f"{len(skipped)} of {len(skipped) + len(used)} files were skipped, first: {skipped[0]}")
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return FeatureTable(
        np.concatenate(used),
        row_files,
        row_labels,
        headings,
        skipped,
        groups,
        table.sample_rate() or None,
        table.voxel_size() or None,
    )


@dataclass(frozen=True, eq=False)
class _Rows:
    shape: Sequence[int]
    values: Array
    floored: int
    warning: str


def _for_a_task(pipeline: Pipeline) -> Pipeline:
    _require_pipeline(pipeline)
    task = copy.copy(pipeline)
    task.threads = pipeline.threads or 1
    return task


def _worker() -> _engine.TaskWorker:
    worker: _engine.TaskWorker = vars(_of_thread).setdefault("worker", _engine.TaskWorker())
    return worker


def _lazy(stack: Any) -> Any:
    """Each task checks its chunk for masked values, but a list would have lost its masks by then."""
    if isinstance(stack, list | tuple) and any(map(is_dask_collection, stack)):
        return dask.array.stack(list(map(_lazy, stack)))
    return dask.array.asarray(stack if is_dask_collection(stack) else unmasked("the stack", stack))


def _apply_in_parts(
    pipeline: Pipeline,
    stack: dask.array.Array,
    parts: Sequence[Sequence[tuple[Sequence[tuple[int, int]], int]]],
    output: Shape,
    meta: Array,
) -> dask.array.Array:
    """For each part along each axis, `parts` has the stretches that it takes and the samples it gives."""
    pixels = stack
    for axis, along in enumerate(parts, start=2):
        before = (slice(None),) * axis
        pieces = [pixels[(*before, slice(*stretch))] for stretches, _ in along for stretch in stretches]
        lengths = tuple(sum(end - start for start, end in stretches) for stretches, _ in along)
        pixels = dask.array.concatenate(pieces, axis, allow_unknown_chunksizes=True).rechunk({axis: lengths})
    samples = [tuple(count for _, count in along) for along in parts]
    maps: dask.array.Array = pixels.map_blocks(
        _maps_of_part,
        pipeline=pipeline,
        shape=(1, *stack.shape[1:]),
        paths=output[1],
        samples=samples,
        chunks=(*pixels.chunks[:2], output[1], *samples),
        new_axis=2,
        meta=meta,
        token="scatterscope",
    )
    if maps.shape[3:] != output[2:]:  # Each part gave its share of a global mean.
        maps = maps.sum(axis=(3, 4), keepdims=True)
    return maps


def _maps_of_part(
    block: Array, pipeline: Pipeline, shape: Shape, paths: int, samples: Sequence[Shape], block_id: Shape = ()
) -> Array:
    x = dense("the stack", block)
    _engine.check_backend(pipeline.backend, pipeline.device, x.itemsize == 8)
    row, column = block_id[-2:]
    if x.size == 0:
        return np.empty((*x.shape[:2], paths, samples[0][row], samples[1][column]), x.dtype)
    return _worker().compute_part(pipeline.steps, shape, row, column, x, *pipeline._where())


def _rows_of_files(
    pipeline: Pipeline,
    folder: Path,
    reducing: tuple[str, float],
    reading: dict[str, str],
    required_rate: tuple[float, str] | None,
    required_voxels: tuple[list[float], list[str], str] | None,
    files: list[str],
) -> list[_Rows | str]:
    """For each file, its rows or why it was skipped."""
    # What is wrong with the worker must fail the task, and not pass for a fault of each file.
    if not folder.is_dir():
        raise Refusal(f"a worker cannot see the folder '{folder}'; put it where all of them can")
    _engine.check_backend(pipeline.backend, pipeline.device, reading["dtype"] == "float64")
    reduction, log_floor = reducing
    wanted = _engine.FeatureRequest([], pipeline.steps, reduction, log_floor, reading, *pipeline._where())
    if required_rate:
        wanted.require_rate(*required_rate)
    if required_voxels:
        wanted.require_voxels(*required_voxels)

    def rows_of(file: str) -> _Rows | str:
        try:
            shape, values, floored, warning = _worker().rows_of(wanted, str(folder / file))
        except Refusal as refusal:
            return str(refusal)
        return _Rows(shape, values.astype(reading["dtype"]), floored, warning)

    return [rows_of(file) for file in files]
