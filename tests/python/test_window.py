import json
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from support import BUILD, noise

import scatterscope


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(scatterscope._window, "_SECONDS_TO_FAIL", 60)  # Each program here ends by itself.


@pytest.fixture
def shown(tmp_path):
    """Shows in a program that only records its arguments, and returns those."""
    program, record = tmp_path / "scatterscope", tmp_path / "arguments.json"
    program.write_text(
        f"#!{sys.executable}\nimport json, sys\njson.dump(sys.argv[1:], open({str(record)!r}, 'w'))"
    )
    program.chmod(0o755)

    def show(*arguments, **keywords):
        scatterscope.show(*arguments, **keywords)
        return json.loads(record.read_text())

    return show


def test_an_array_or_a_tensor_is_stored_once_and_opened_with_its_steps(shown):
    x = noise(3, 8, 8)
    step, path = shown(x, "scatter:J=3")
    assert step == "--step=scatter:J=3"
    np.testing.assert_array_equal(np.load(path), x, strict=True)
    assert shown(torch.from_numpy(x).requires_grad_()) == shown(path) == [path]
    assert shown(x + 1) != [path]


def test_an_array_goes_among_the_windows_unsaved_files(shown, tmp_path):
    unsaved = tmp_path / "data/scatterscope/unsaved"
    unsaved.mkdir(parents=True)
    assert Path(*shown(noise(8, 8))).parent == unsaved


@pytest.mark.parametrize(
    ("shape", "rate"), [((64,), None), ((64,), 44100), ((3, 64), None), ((1, 2, 64), 0.25)]
)
def test_a_recording_is_stored_so_that_it_is_read_as_one(shown, shape, rate):
    _, path = shown(noise(*shape), "scatter1d", sample_rate=rate)
    samples, found = scatterscope.read_signal(path)
    np.testing.assert_array_equal(samples, noise(*shape).reshape(1, -1, 64), strict=True)
    assert found == rate


def test_a_profile_is_opened(shown):
    profile = scatterscope.Profile()
    profile.time((1, 1, 8, 8), "scatter", rounds=1)
    (path,) = shown(profile)
    assert json.loads(Path(path).read_text())["format"] == "scatterscope-profile"


def test_what_cannot_be_shown_is_refused_here(shown):
    with pytest.raises(scatterscope.Refusal, match=r"shape \(0, 8\)"):
        shown(noise(0, 8))
    with pytest.raises(scatterscope.Refusal, match="one recording"):
        shown(noise(2, 1, 64), "scatter1d")
    with pytest.raises(scatterscope.Refusal, match="hertz"):
        shown(noise(64), sample_rate=0)
    with pytest.raises(scatterscope.Refusal, match="blur"):
        shown(noise(8, 8), "blur")


def test_a_missing_program_is_named():
    with pytest.raises(scatterscope.Refusal, match="install the scatterscope program"):
        scatterscope.show(noise(8, 8))


def test_the_real_program_says_why_it_cannot_open(monkeypatch):
    monkeypatch.setenv("PATH", str(BUILD / "bin"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(scatterscope.Refusal, match="there is no display"):
        scatterscope.show(noise(8, 8), "scatter:J=3")
