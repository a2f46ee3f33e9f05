import json
import os
import re
import signal
from functools import partial

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from PIL import Image
from support import assert_near, cli, noise, step_options

import scatterscope.dask
from scatterscope import Pipeline, Refusal

STEPS = ("scatter:J=2,L=4",)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("images")
    endings = ["png", "jpg", "bmp", "tif", "webp", "gif", "ppm"]
    for index in range(28):
        path = root / ("cats", "dögs/deep", "")[index % 3] / f"{index}.{endings[index % 7]}"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray((255 * noise(16, 16, 3, seed=index)).astype(np.uint8)).save(path)
    np.save(root / "pages.npy", noise(2, 3, 16, 16))
    np.save(root / "cats/tiny.npy", noise(1, 3, 2, 2))
    np.save(root / "cats/holed.npy", np.full((1, 3, 16, 16), np.nan))
    (root / "cut.png").write_bytes((root / "cats/0.png").read_bytes()[:60])
    np.save(root / "a-grey.npy", noise(16, 16))
    return root


def in_pythons_words(remedy):
    values = " or ".join(f'"{value}"' for value in re.split(", | or ", remedy[2]))
    return f"pass {remedy[1].replace('-', '_')}={values}"


def assert_table_is_the_command_lines(folder, target, **options):
    with pytest.warns(UserWarning, match="were skipped"):
        table = scatterscope.dask.features(Pipeline(*STEPS), folder, **options)
    words = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    cli("features", folder, *step_options(STEPS), *words, "-o", target / "table.npy")
    described = json.loads((target / "table.json").read_text())
    np.testing.assert_array_equal(table.values, np.load(target / "table.npy"), strict=True)
    assert (table.files, table.labels) == (described["files"], described["labels"])
    assert table.skipped == [
        re.sub(r"choose --([\w-]+) (\w+(?:(?:,| or) \w+)*)", in_pythons_words, why)
        for why in described["skipped"]
    ]
    cli("features", folder, *step_options(STEPS), *words, "-o", target / "table.csv")
    heading = (target / "table.csv").read_text(encoding="utf-8-sig").splitlines()[0]
    assert ["file", "label", *table.columns] == heading.split(",")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"reduce": "log", "colour": "grey"},
        {"reduce": "isotropic"},
        {"reduce": "none", "non_finite": "zero"},
    ],
)
def test_a_folder_gives_the_command_lines_table(folder, tmp_path, options):
    assert_table_is_the_command_lines(folder, tmp_path, **options)


@pytest.mark.parametrize("steps", [STEPS, ("resize:size=5",)])
def test_a_stack_stays_lazy_and_keeps_its_chunks_along_the_batch(steps):
    x = noise(7, 2, 16, 16)
    result = scatterscope.dask.apply(Pipeline(*steps), da.from_array(x, ((3, 0, 4), 1, 8, 8)))
    expected = np.concatenate([Pipeline(*steps)(chunk) for chunk in (x[:3], x[3:])])
    assert result.chunks == ((3, 0, 4), *((length,) for length in expected.shape[1:]))
    np.testing.assert_array_equal(result.compute(), expected, strict=True)


@pytest.mark.parametrize("settings", ["", ",tile=32", ",tile=32,average=global"])
def test_chunks_may_be_empty_or_of_unknown_length(settings):
    x, pipeline = noise(4, 2, 64, 64), Pipeline(f"scatter:J=1,L=2{settings}")
    stack = da.from_array(x, ((2, 0, 2), (0, 2), (64, 0), 32))
    assert_near(scatterscope.dask.apply(pipeline, stack).compute(), pipeline(x))
    assert scatterscope.dask.apply(pipeline, stack[:0]).compute().shape == pipeline(x[:0]).shape
    chosen = da.from_array(x, (2, 1, 32, 32))[da.arange(4, chunks=2) > 2]
    assert_near(scatterscope.dask.apply(pipeline, chosen).compute(), pipeline(x[3:]))
    narrowed = da.from_array(x)[..., da.arange(64) < 32]
    with pytest.raises(Refusal, match="compute_chunk_sizes"):
        scatterscope.dask.apply(pipeline, narrowed)
    assert_near(scatterscope.dask.apply(pipeline, narrowed.compute_chunk_sizes()), pipeline(x[..., :32]))


@pytest.mark.parametrize("settings", ["", ",border=periodic", ",average=global"])
def test_a_tiled_image_goes_to_the_workers_in_parts(settings):
    x = noise(1, 2, 2400, 4400)
    pipeline = Pipeline(f"scatter:J=2,L=1,tile=auto{settings}")
    result = scatterscope.dask.apply(pipeline, da.from_array(x, (1, 1, 1000, 1000)))
    assert settings.endswith("global") or min(result.numblocks[3:]) > 1
    np.testing.assert_allclose(result.compute(), pipeline(x), rtol=1e-5, strict=True)


def test_what_was_passed_over_or_floored_is_told(tmp_path):
    np.save(tmp_path / "faint.npy", 1e-17 * noise(16, 16))
    with pytest.warns(UserWarning, match="24 of 25 features"):
        scatterscope.dask.features(Pipeline(*STEPS), tmp_path, reduce="log", log_floor=1e-13)
    (tmp_path / "brain.mat").touch()
    with pytest.warns(UserWarning, match="1 .mat"):
        table = scatterscope.dask.features(Pipeline(*STEPS), tmp_path, reduce="log")
    assert len(np.unique(table.values)) == 25


def test_what_cannot_work_is_refused_by_name(tmp_path):
    pipeline = Pipeline(*STEPS)
    features = partial(scatterscope.dask.features, pipeline, tmp_path)
    with pytest.raises(Refusal, match="not uint8"):
        scatterscope.dask.apply(pipeline, da.ones((2, 1, 8, 8), dtype=np.uint8))
    with pytest.raises(Refusal, match="J=2 is too large"):
        scatterscope.dask.apply(pipeline, da.ones((2, 1, 2, 2)))
    with pytest.raises(Refusal, match="there are no images"):
        features()
    with pytest.raises(Refusal, match="not 'median'"):
        features(reduce="median")
    (tmp_path / "a.png").touch()
    with pytest.raises(Refusal, match="no file could be used: .*a.png': the file is empty"):
        features()
    with pytest.raises(Refusal, match="^device 3"):
        scatterscope.dask.features(Pipeline(*STEPS, device=3), tmp_path)
    np.save(tmp_path / "grey.npy", noise(8, 8))
    np.save(tmp_path / "rgb.npy", noise(3, 8, 8))
    with pytest.raises(Refusal, match="'rgb.npy' has 3 channels but 'grey.npy' has 1"):
        features()


@pytest.fixture
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 2}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def test_a_worker_plans_once_and_a_task_takes_one_thread(client):
    def watch_plans():
        from scatterscope import _engine

        os.environ.pop("OMP_NUM_THREADS", None)  # Not every way to start a worker sets it.
        _engine.planned, real = [], _engine.Operator
        _engine.Operator = lambda *key: _engine.planned.append(key[-1]) or real(*key)

    client.run(watch_plans)
    x = da.random.default_rng(0).random((400, 1, 24, 24), np.float32, chunks=(5, 1, 24, 24))
    assert scatterscope.dask.apply(Pipeline(*STEPS), x).sum().compute() > 0
    assert list(client.run(lambda: scatterscope._engine.planned).values()) == [[1], [1]]


@pytest.fixture
def killed(client, tmp_path):
    """A file that is made when a worker of the client dies."""

    class KillOnce(WorkerPlugin):
        """The first worker to finish three tasks dies, and takes their results with it."""

        def __init__(self, mark):
            self.mark, self.finished = mark, 0

        def transition(self, key, start, finish, **details):
            self.finished += start == "executing" and finish == "memory"
            if self.finished == 3 and not self.mark.exists():
                self.mark.touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(KillOnce(tmp_path / "killed"))
    return tmp_path / "killed"


def test_a_table_survives_the_death_of_a_worker(killed, folder, tmp_path):
    assert_table_is_the_command_lines(folder, tmp_path)
    assert killed.exists()


def test_a_stack_survives_the_death_of_a_worker(killed):
    x = noise(60, 2, 16, 16)
    result = scatterscope.dask.apply(Pipeline(*STEPS), da.from_array(x, (2, 2, 16, 16)))
    np.testing.assert_array_equal(result.compute(), np.concatenate([*map(Pipeline(*STEPS), np.split(x, 30))]))
    assert killed.exists()
