import json
import os
import signal

import numpy as np
import pytest
from support import cli, noise

from scatterscope import Pipeline, Refusal, synthesize

IMAGE = noise(1, 1, 32, 32) ** 3


def test_it_gives_the_commands_bytes_and_losses(tmp_path):
    np.save(tmp_path / "in.npy", IMAGE)
    options = ["--iterations=6", "--seed=3", "--count=2", "--size=24x40", "-s", "covariance"]
    assert cli("synthesize", tmp_path / "in.npy", *options, "-o", tmp_path / "out.npy").returncode == 0
    made = synthesize(Pipeline("covariance"), IMAGE, iterations=6, seed=3, count=2, size=(24, 40))
    np.testing.assert_array_equal([each.image for each in made], np.load(tmp_path / "out.npy"))
    runs = json.loads((tmp_path / "out.json").read_text())["synthesis"]["runs"]
    assert [list(each.losses) for each in made] == [run["loss"] for run in runs]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_callback_sees_each_iteration_and_can_stop(dtype):
    seen = []

    def until_the_third(latest):
        seen.append(latest)
        return len(latest.losses) > 3

    pipeline, x = Pipeline("scatter"), IMAGE.astype(dtype)
    (made,) = synthesize(pipeline, x, callback=until_the_third)
    assert (made.ending, made.image.dtype) == ("stopped", dtype)
    assert [len(each.losses) for each in seen] == [1, 2, 3, 4]
    np.testing.assert_array_equal(made.image, seen[-1].image)
    for each in seen:
        assert each.losses[-1] == pytest.approx(np.sum((pipeline(each.image[None]) - pipeline(x)) ** 2), 1e-3)


def test_ctrl_c_keeps_the_best_image(request):
    # A shell's background job starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))

    def interrupt(latest):
        if len(latest.losses) == 5:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.warns(RuntimeWarning, match="best images so far"):
        (made,) = synthesize(Pipeline("scatter"), IMAGE, count=3, callback=interrupt)
    assert made.ending == "stopped" and made.losses[-1] < made.losses[0]


def test_a_callbacks_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        synthesize(Pipeline("scatter"), IMAGE, callback=lambda latest: 1 / (3 - len(latest.losses)))


def test_inputs_may_differ_in_size():
    (made,) = synthesize(Pipeline("scatter:average=global"), [IMAGE, noise(2, 1, 20, 24)], iterations=30)
    assert made.image.shape == (1, 32, 32) and made.losses[-1] < 0.1 * made.losses[0]


@pytest.mark.parametrize(
    ("step", "x", "options", "cause"),
    [
        ("scatter", IMAGE, {"size": 64}, "local maps"),
        ("scatter", np.ones_like(IMAGE), {}, "constant"),
        ("scatter", IMAGE[0, 0], {}, "B,C,H,W"),
        ("scatter", IMAGE[:0], {}, "no images"),
        ("covariance", IMAGE, {"size": (8, 8, 8)}, "size"),
        ("scatter", IMAGE, {"seed": -1}, "seed"),
    ],
)
def test_mistakes_are_refused(step, x, options, cause):
    with pytest.raises(Refusal, match=cause):
        synthesize(Pipeline(step), x, **options)
