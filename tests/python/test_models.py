import csv
import pickle
import shutil

import numpy as np
import pytest
from support import ROOT, cli, run_python

import scatterscope
import scatterscope.dask
from scatterscope import Model, Pipeline, Refusal, train

PIPELINE = Pipeline("scatter:J=2,L=4")
LABELS = {"labels": "labels.csv", "group_column": "roll"}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cloth")
    run_python(ROOT / "docs/examples/cloth.py", cwd=folder)
    return folder


@pytest.fixture(autouse=True)
def folder(written, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(written, tmp_path / "own"))
    return tmp_path / "own"


def test_a_model_is_the_command_lines_and_gives_its_answers(folder):
    model = train(PIPELINE, "cloth", **LABELS)
    model.save("python.json")
    cli(
        "train",
        "cloth",
        "--labels=labels.csv",
        "--group-column=roll",
        "-s",
        *PIPELINE.steps,
        "-o",
        "cli.json",
    )
    assert (folder / "python.json").read_text() == (folder / "cli.json").read_text()
    assert model.score["accuracy"] == scatterscope.score(PIPELINE, "cloth", **LABELS)[0]["accuracy"]
    cli("predict", "cli.json", "new", "-o", "new.csv")
    _, *rows = csv.reader((folder / "new.csv").read_text().splitlines())
    found = pickle.loads(pickle.dumps(Model("cli.json"))).predict("new")
    assert found.labels == [row[1] for row in rows] == ["cord", "felt", "rib"]
    np.testing.assert_array_equal(found.scores, np.array([row[2:] for row in rows], np.float32))
    cli("predict", "cli.json", "quilt.npy", "--map", "-o", "map.npy")
    for quilt in ("quilt.npy", scatterscope.read("quilt.npy")):
        np.testing.assert_array_equal(model.map(quilt), np.load("map.npy"), strict=True)


def test_arrays_are_answered_and_the_unlike_are_named():
    model = train(PIPELINE, "cloth", **LABELS)
    x = np.concatenate([scatterscope.read("new/rib.npy")] * 2).astype(np.float64)
    x[1] *= 255
    with pytest.warns(UserWarning, match="'1' is unlike"):
        found = model.predict(x)
    assert found.labels[0] == "rib" and found.anomaly[0] < 1 < found.anomaly[1]
    with pytest.raises(Refusal, match="3 channels"):
        model.predict(x.repeat(3, axis=1))
    with pytest.raises(Refusal, match="B,C,H,W"):
        model.predict(x[0, 0])
    with pytest.raises(Refusal, match="not a scatterscope-model"):
        Model(ROOT / "tests/fixtures/version-1/profile.json")


def test_an_array_is_masked_as_its_file_is():
    np.save("mask.npy", np.tri(32, k=8, dtype=bool))
    model = train(PIPELINE, "cloth", **LABELS, mask="mask.npy")
    x = scatterscope.read("new/rib.npy")
    np.testing.assert_array_equal(model.predict(x).scores, model.predict("new/rib.npy").scores)
    with pytest.raises(Refusal, match="colour is for files"):
        model.predict(x, colour="grey")


def test_a_channel_that_was_always_empty_counts_and_holes_are_refused(folder):
    for file in (folder / "good").iterdir():
        np.save(file, np.stack([np.load(file), np.zeros((128, 128), np.float32)])[None])
    model = train(PIPELINE, "good", anomaly=True)
    x = scatterscope.read("good/0.npy").repeat(2, axis=0)
    x[1, 1, 50:70, 50:70] = 1
    assert model.predict(x).anomaly[0] < 1 < model.predict(x).anomaly[1]
    x[0, 0, :50] = np.nan
    with pytest.raises(Refusal, match="NaN"):
        model.predict(x)


def test_strokes_as_an_array_or_a_file_give_one_map():
    quilt, strokes = scatterscope.read("quilt.npy"), np.load("strokes.npy")
    model = train(PIPELINE, quilt, strokes=strokes.astype(np.int64) * 100)
    assert model.classes == ["100", "200", "300"] and model.score is None
    assert np.mean(model.map(quilt) == np.arange(384) // 128) > 0.95
    np.testing.assert_array_equal(
        train(PIPELINE, "quilt.npy", strokes="strokes.npy").map(quilt), model.map(quilt)
    )
    with pytest.raises(Refusal, match="do not fit"):
        train(PIPELINE, quilt, strokes=strokes.T)


def test_good_examples_rank_a_folder():
    found = train(PIPELINE, "good", anomaly=True).predict("check")
    assert found.files[0] == "2.npy" and found.anomaly[0] > 1 > found.anomaly[1]


def test_dask_takes_labels_and_groups_from_a_table():
    table = scatterscope.dask.features(PIPELINE, "cloth", **LABELS)
    assert (table.files[1], table.labels[1], table.groups[1]) == ("1.npy", "cord", "roll 1")
