import itertools
import json
import shutil
import warnings
from functools import partial

import dask.array
import numpy as np
import pytest
import torch
from support import cli, noise

import scatterscope
import scatterscope.dask
import scatterscope.torch
from scatterscope import Pipeline, Refusal
from scatterscope.torch import Pipeline as TorchPipeline

GLOBAL = "scatter:J=2,L=2,average=global"


@pytest.fixture
def mask():
    flags = np.ones((24, 24), bool)
    flags[2:6, 3:9] = False
    return flags


def test_a_mask_gives_the_command_lines_numbers(tmp_path, mask):
    x = noise(2, 3, 24, 24)
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "mask.npy", mask)
    options = ["-s", GLOBAL, "--mask", tmp_path / "mask.npy"]
    cli("run", tmp_path / "x.npy", *options, "-o", tmp_path / "out.npy")
    expected = np.load(tmp_path / "out.npy")
    np.testing.assert_array_equal(Pipeline(GLOBAL)(x, mask=mask), expected)
    holed = scatterscope.read(tmp_path / "x.npy", mask=tmp_path / "mask.npy")
    np.testing.assert_array_equal(Pipeline(GLOBAL)(holed, mask=True), expected)
    table = scatterscope.dask.features(
        Pipeline("scatter:J=2,L=2"), tmp_path / "x.npy", mask=tmp_path / "mask.npy"
    )
    np.testing.assert_array_equal(table.values, expected.reshape(2, -1))
    assert table.labels == ["x", "x"]
    with pytest.raises(Refusal, match="does not fit"):
        Pipeline(GLOBAL)(x, mask=mask[1:])
    with pytest.raises(Refusal, match="cannot honour a mask"):
        Pipeline("scatter", "pool:size=1")(x, mask=mask)


@pytest.mark.parametrize("tensors", [False, True])
def test_a_mask_is_never_stretched_over_a_plane(mask, tensors):
    x = noise(2, 3, 24, 24)
    pipeline = (
        partial(TorchPipeline(GLOBAL), torch.from_numpy(x)) if tensors else partial(Pipeline(GLOBAL), x)
    )
    for shape in [(24,), (1, 1), (24, 1), (2, 3, 1, 24), (3, 24, 24), (2, 2, 24, 24)]:
        with pytest.raises(Refusal, match="does not fit"):
            pipeline(mask=np.ones(shape, bool))
    np.testing.assert_array_equal(pipeline(mask=mask[None, None]), pipeline(mask=mask))
    np.testing.assert_array_equal(pipeline(mask=False), pipeline())


def test_masked_values_are_refused_wherever_arrays_are_taken(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: "/bin/true")
    x, pipeline = np.ma.masked_greater(noise(2, 1, 8, 8), 0.9), Pipeline("scatter:J=1,average=global")
    takers = [
        pipeline,
        scatterscope.Scattering2D(1, (8, 8)),
        scatterscope.Scattering2D(1, (8, 8), frontend="sklearn").fit,
        scatterscope.Scattering2D(1, (8, 8), frontend="sklearn").transform,
        scatterscope.show,
        partial(scatterscope.synthesize, pipeline),
        lambda values: pipeline(x.data, mask=values),
        lambda values: TorchPipeline(*pipeline.steps)(torch.from_numpy(x.data), mask=values),
        lambda values: scatterscope.dask.apply(pipeline, values).compute(),
        lambda values: scatterscope.dask.apply(Pipeline("scatter:J=1,tile=auto"), values).compute(),
    ]
    lazy = dask.array.from_array(x, chunks=(1, 1, 4, 4))
    for take, values in itertools.product(takers, [x, list(x), [(x[0, 0],), (x[1, 0],)], lazy, list(lazy)]):
        with pytest.raises(Refusal, match="masked values"):
            take(values)
    np.testing.assert_array_equal(pipeline(list(np.ma.array(x.data, mask=False))), pipeline(x.data))


def test_autograd_goes_through_a_mask_and_a_covariance(mask):
    x = torch.from_numpy(noise(1, 1, 24, 24)).double().requires_grad_()
    masked = scatterscope.torch.Pipeline(GLOBAL)
    assert torch.autograd.gradcheck(lambda x: masked(x, mask=torch.from_numpy(mask)), x, fast_mode=True)
    assert torch.autograd.gradcheck(scatterscope.torch.Pipeline("covariance:L=2"), x, fast_mode=True)
    gradient = Pipeline(GLOBAL).backward(x.detach().numpy(), np.ones((1, 1, 9, 1, 1)), mask=mask)
    np.testing.assert_array_equal(gradient[0, 0] != 0, mask)
    assert Pipeline("covariance").paths(x.shape)[:2] == ["mean_over_std", "P00_j0_l0"]


def test_score_gives_the_command_lines_runs(tmp_path):
    stacks = [tmp_path / "plain.npy", tmp_path / "peaked.npy"]
    np.save(stacks[0], noise(12, 1, 16, 16))
    np.save(stacks[1], noise(12, 1, 16, 16, seed=1) ** 2)
    with pytest.warns(UserWarning, match="J=7 is too large"), pytest.warns(match="pages are independent"):
        runs = scatterscope.score(Pipeline("scatter:L=2"), stacks, sweep={"J": [1, 2, 7]}, folds=3)
    cli("score", *stacks, "-s", "scatter:L=2", "--sweep", "J=1,2", "--folds", "3", "-o", tmp_path / "s.json")
    written = json.loads((tmp_path / "s.json").read_text())["runs"]
    for key in ("steps", "accuracy", "chance", "balanced_accuracy", "confusion", "classes"):
        assert [run[key] for run in runs] == [run[key] for run in written]
    assert runs[1]["accuracy"] == 1
    np.save(stacks[1], (255 * noise(12, 1, 16, 16)).astype(np.int16))
    with pytest.raises(Refusal, match="by their type alone"):
        scatterscope.score(Pipeline("scatter:L=2"), stacks)


def test_dask_skips_and_names_a_file_whose_features_are_not_finite(tmp_path):
    np.save(tmp_path / "blank.npy", np.zeros((16, 16)))
    np.save(tmp_path / "noise.npy", noise(16, 16))
    with pytest.warns(UserWarning, match="blank.npy': it has features that are NaN"):
        table = scatterscope.dask.features(Pipeline("scatter"), tmp_path, reduce="isotropic")
    assert table.files == ["noise.npy"]


def test_a_map_of_bad_pixels_is_inverted(tmp_path):
    bad = np.zeros((16, 16), bool)
    bad[2, 3] = True
    np.save(tmp_path / "bad.npy", bad)
    np.save(tmp_path / "field.npy", np.ones((16, 16)))
    with pytest.raises(Refusal, match="no usable pixel"):
        scatterscope.read(tmp_path / "field.npy", mask=tmp_path / "bad.npy")
    image = scatterscope.read(tmp_path / "field.npy", mask=tmp_path / "bad.npy", invert_mask=True)
    np.testing.assert_array_equal(np.isnan(image[0, 0]), bad)
    with pytest.raises(Refusal, match="needs a mask"):
        scatterscope.read(tmp_path / "field.npy", invert_mask=True)


def test_means_of_filled_holes_warn_as_on_the_command_line(tmp_path):
    field = noise(16, 16)
    field[2, 3] = np.nan
    np.save(tmp_path / "field.npy", field)
    with pytest.raises(Refusal, match='pass non_finite="mask" or "zero"'):
        scatterscope.read(tmp_path / "field.npy")
    x = scatterscope.read(tmp_path / "field.npy", non_finite="mean")
    for means in (
        lambda: Pipeline(GLOBAL)(x),
        lambda: scatterscope.torch.Pipeline(GLOBAL)(torch.from_numpy(x)),
    ):
        with pytest.warns(UserWarning, match='field.npy\' has holes that were filled.*non_finite="mask"'):
            means()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        Pipeline("scatter:J=2")(x)
