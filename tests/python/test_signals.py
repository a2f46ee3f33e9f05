"""Signals in the rest of the package."""

import json
import pickle
import wave

import dask.array as da
import numpy as np
import pytest
import torch
from support import assert_near, cli, noise
from test_torch import assert_alike, tensor
from torch.nn import functional

import scatterscope
import scatterscope.dask
import scatterscope.torch
from scatterscope import Pipeline, Refusal, read, read_signal

STEP = "scatter1d:J=5,Q=4"
PIPELINE = Pipeline(STEP)
TONES = {"high": 1500, "low": 400}


def write_tone(path, hertz, rate=8000, seconds=0.1, seed=0):
    times = np.arange(round(rate * seconds)) / rate
    samples = (10_000 * np.sin(2 * np.pi * hertz * times) + 300 * noise(len(times), seed=seed)).astype("<i2")
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return samples


@pytest.fixture
def tones(tmp_path):
    for label, hertz in TONES.items():
        for number in range(10):
            path = tmp_path / "tones" / label / f"{number}.wav"
            write_tone(path, hertz + 5 * number, seconds=0.1 + number / 100, seed=hertz + number)
    return tmp_path / "tones"


def test_a_recording_is_read_with_its_rate(tmp_path):
    stored = write_tone(tmp_path / "a.wav", 400)
    samples, rate = read_signal(tmp_path / "a.wav")
    assert rate == 8000
    np.testing.assert_array_equal(samples, (stored / np.float32(32768))[None, None], strict=True)
    np.testing.assert_array_equal(read(tmp_path / "a.wav"), samples)
    halved, rate = read_signal(tmp_path / "a.wav", sample_rate=4000)
    assert rate == 4000
    assert_near(halved[..., 50:-50], samples[..., 100:-100:2], 0.02)


def test_tables_and_arrays_are_read_as_signals(tmp_path):
    (tmp_path / "a.csv").write_text("time (ms),I,II,V5\n0,5,2,3\n4,1,7,8\n8,3,4,1\n")
    samples, rate = read_signal(tmp_path / "a.csv", columns=["V5", 2], dtype=np.float64)
    assert (samples.tolist(), rate) == ([[[3, 8, 1], [5, 1, 3]]], 250)
    assert read(tmp_path / "a.csv", columns="II").tolist() == [[[2, 7, 4]]]
    np.save(tmp_path / "a.npy", noise(50, 2))
    assert read_signal(tmp_path / "a.npy", axes="tc")[1] is None
    assert read_signal(tmp_path / "a.npy", axes="tc", sample_rate="2.5")[1] == 2.5
    with pytest.raises(Refusal, match="holds images"):
        read_signal(tmp_path / "a.npy")
    with pytest.raises(Refusal, match="sample_rate"):
        read_signal(tmp_path / "a.csv", sample_rate=0)


def test_pooling_and_resizing_are_pytorchs():
    def theirs(x):
        return functional.max_pool1d(functional.interpolate(x, 50, mode="linear"), 3)

    ours = scatterscope.torch.Pipeline("resize:size=50,dims=1", "pool:kernel=3,dims=1")
    assert_alike(ours, theirs, tensor(2, 3, 37))


def test_steps_follow_scattering_in_numpy_and_dask():
    x, pipeline = noise(5, 2, 100), Pipeline(STEP, "pool:mode=avg,size=1,dims=1")
    means = pipeline(x)
    assert_near(means, PIPELINE(x).mean(-1, keepdims=True))
    assert_near(scatterscope.dask.apply(pipeline, da.from_array(x, (2, 1, 30))).compute(), means)
    assert pipeline.backward(x, means).shape == x.shape and pipeline(x[:0]).shape == means[:0].shape
    assert pipeline.paths(x.shape)[:2] == ["S0", "S1_n0"]


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: PIPELINE(noise(1, 1, 64, 64)), "must be signals"),
        (lambda: PIPELINE(noise(2, 64)), r"\[B,C,N\]"),
        (lambda: PIPELINE(noise(1, 1, 64), mask=True), "mask"),
        (lambda: Pipeline("pool:kernel=2")(noise(3, 8, 8)), r"dims=1; .*images are \[B,C,H,W\]"),
        (lambda: scatterscope.torch.Pipeline("scatter")(torch.ones(3, 8, 8)), r"images are \[B,C,H,W\]"),
        (lambda: scatterscope.synthesize(PIPELINE, noise(1, 1, 64, 64)), "must be signals"),
    ],
)
def test_a_refusal_names_its_cause(action, cause):
    with pytest.raises(Refusal, match=cause):
        action()


def test_dasks_table_is_the_command_lines_and_skips_an_odd_rate(tones, tmp_path):
    write_tone(tones / "low/odd.wav", 400, rate=16000)
    with pytest.warns(UserWarning, match="odd.wav.*16000 Hz"):
        table = scatterscope.dask.features(PIPELINE, tones, reduce="log")
    assert cli("features", tones, "-s", STEP, "--reduce=log", "-o", tmp_path / "table.npy").stdout
    np.testing.assert_array_equal(table.values, np.load(tmp_path / "table.npy"), strict=True)
    assert table.files == json.loads((tmp_path / "table.json").read_text())["files"]
    assert (len(table.files), table.sample_rate, table.columns[1]) == (20, 8000, "c0_S1_n0")


def test_a_folder_of_mixed_rates_needs_one_rate(tones):
    for number in range(10):
        write_tone(tones / f"low/{number}.wav", 400, rate=16000, seed=number)
    for function in (scatterscope.dask.features, scatterscope.score, scatterscope.train):
        with pytest.raises(Refusal, match='pass sample_rate="8000"'):
            function(PIPELINE, tones)
    assert len(scatterscope.dask.features(PIPELINE, tones, sample_rate=8000).files) == 20
    runs = scatterscope.score(PIPELINE, tones, sample_rate=8000, sweep={"Q": [1, 2]})
    assert [run["accuracy"] for run in runs] == [1, 1]
    assert scatterscope.train(PIPELINE, tones, sample_rate=4000).sample_rate == 4000


def test_a_model_answers_for_recordings_at_any_rate_and_for_arrays(tones, tmp_path):
    model = pickle.loads(pickle.dumps(scatterscope.train(PIPELINE, tones, reduce="log")))
    write_tone(tmp_path / "new.wav", 1520, rate=16000)
    samples, _ = read_signal(tmp_path / "new.wav", sample_rate=model.sample_rate)
    found = [model.predict(tmp_path / "new.wav", sample_rate=None), model.predict(samples, sample_rate=8000)]
    assert found[0].labels == ["high"]
    assert_near(found[1].anomaly, found[0].anomaly)
    for action, cause in (
        (lambda: model.predict(samples, sample_rate=16000), "for signals at 8000 Hz"),
        (lambda: model.predict(samples[0]), r"must be \[B,C,N\]"),
        (lambda: model.map(samples), "whole recordings"),
    ):
        with pytest.raises(Refusal, match=cause):
            action()


def test_a_texture_of_any_length_is_made_from_several_signals():
    inputs = [np.sin(np.arange(length) / 2)[None, None] + noise(1, 1, length) for length in (200, 301)]
    for size in (256, [256]):
        (made,) = scatterscope.synthesize(
            Pipeline(f"{STEP},average=global"), inputs, size=size, iterations=30
        )
        assert made.image.shape == (1, 256) and made.losses[-1] < 0.1 * made.losses[0]


def test_signals_are_profiled():
    calls = {"module": scatterscope.torch.Scattering1D(5, 256, 4)}
    runs = scatterscope.Profile().time((2, 1, 256), STEP, calls=calls, backward=True, rounds=1)
    assert runs["cpu"].median_ms > 0 and runs["module"].median_ms > 0 and runs["cpu"].stages
