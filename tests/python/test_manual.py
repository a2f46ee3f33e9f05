"""Runs the manual's examples. Each block of code is either run here, or listed with the test that runs it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import BUILD, CLI, ROOT, run_python

import scatterscope

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")

# These build or install something, so a script in tests/packaging runs them. Each entry is how the block
# starts, that script, and the text in it that does the same.
RUN_ELSEWHERE = [
    ("./dev run", "bare_systems_test.sh", "./dev test"),
    ("SCATTERSCOPE_QCUSTOMPLOT=", "bare_systems_test.sh", "SCATTERSCOPE_QCUSTOMPLOT="),
    ("CMAKE_PREFIX_PATH=", "bare_systems_test.sh", "manual_block CMAKE_PREFIX_PATH="),
    ("CUDAHOSTCXX=", "toolkit_test.sh", "CUDAHOSTCXX="),
    ("./dev package\nsudo apt install", "bare_systems_test.sh", "./scatterscope.deb"),
    ("./dev package\npip install", "wheel_test.sh", "'from wheel' \"$wheel\""),
    ("pip install .", "wheel_test.sh", "git+file://"),
    ("./dev build everything\ncmake --install", "install_test.sh", "cmake --install"),
    ("tar xf scatterscope-headless", "headless_test.sh", "measure.sh"),
    ("tar xf scatterscope-gpu-proof", "bundle_test.sh", "prove-gpu.sh"),
    ("#include <scatterscope/", "install_test.sh", "builds_the_manuals_program"),
    ("cmake_minimum_required", "fetch_test.sh", "manual_block FetchContent"),
]
BENCHMARKS = "./dev benchmark"  # How the block starts that a test below runs in short.


def blocks(page):
    """Each one's language and text."""
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def blocks_to_run(page):
    elsewhere = (BENCHMARKS, *(start for start, _, _ in RUN_ELSEWHERE))
    return [
        (language, text) for language, text in blocks(page) if language and not text.startswith(elsewhere)
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Like the root of a checkout, with a folder of photographs in two classes."""
    for name in ("resources", "docs", "build"):
        (tmp_path / name).symlink_to(ROOT / name)
    cat = Image.open(ROOT / "resources/samples/chelsea.png")
    for number in range(6):
        group = tmp_path / "photos" / ("cats", "dogs")[number % 2]
        group.mkdir(parents=True, exist_ok=True)
        cat.crop((60 * number, 100, 60 * number + 64, 164)).save(group / f"{number}.png")
    monkeypatch.setenv("PATH", f"{Path(CLI).parent}:{Path(sys.executable).parent}", prepend=os.pathsep)
    monkeypatch.setenv("SLURM_ARRAY_TASK_ID", "1")
    return tmp_path


def check_data_sets(folder):
    assert len((folder / "fields.csv").read_text().splitlines()) == 301
    assert min(run["accuracy"] for run in json.loads((folder / "scores.json").read_text())["runs"]) > 0.95


def check_features(folder):
    assert len((folder / "merged.csv").read_text().splitlines()) == 7
    assert len(np.load(folder / "table.npy")) == 6


def check_models(folder):
    assert (folder / "ranked.csv").read_text().splitlines()[1].startswith("2.npy,")
    assert "'rib.npy': 'rib'" in (folder / "printed.txt").read_text()


def check_synthesis(folder):
    assert sorted(file.name for file in folder.glob("*.png")) == ["cat.png", "fur-1.png", "fur-2.png"]
    assert "stopped" in (folder / "printed.txt").read_text()


def check_fields(folder):
    true = scatterscope.Pipeline("covariance:J=3,isotropic=true")(
        np.load(ROOT / "docs/examples/dust.npy")[None, None],
        mask=np.isfinite(np.load(folder / "observed.npy")),
    )
    printed = re.findall(r"P00_j\d = (\S+) ± (\S+)", (folder / "printed.txt").read_text())
    values, errors = np.array(printed, float).T
    assert (abs(values - true.ravel()[1:4]) < 3 * errors).all() and (errors < 0.1).all()
    assert (folder / "filled.fits").exists()


def check_signals(folder):
    assert "1.wav,rattling" in (folder / "states.csv").read_text()
    assert (folder / "new.wav").stat().st_size > 4 * 16000


def check_volumes(folder):
    assert json.loads((folder / "scores.json").read_text())["runs"][0]["accuracy"] > 0.95
    assert np.load(folder / "new.npy").shape == (1, 1, 40, 40, 40)
    assert "(1, 6, 4, 3)" in (folder / "printed.txt").read_text()


def check_python(folder):
    assert (folder / "profile.json").exists()


def check_readme(folder):
    assert "(128, 3, 81, 8, 8)" in (folder / "printed.txt").read_text()


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_to_run(page)], ids=lambda page: page.stem)
def test_a_pages_examples_run(page, folder):
    """The commands run first. The Python blocks then share one interpreter, as in a notebook."""
    texts = {"sh": "", "python": ""}
    for language, text in blocks_to_run(page):
        texts[language] += text
    done = subprocess.run(["bash", "-ec", texts["sh"]], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    if texts["python"]:
        no_window = "import scatterscope; scatterscope.show = print\n"
        (folder / "printed.txt").write_text(run_python("-c", no_window + texts["python"], cwd=folder))
    for output in re.findall(r" -o (\S+\.(?:npy|csv|json))$", texts["sh"], re.MULTILINE):
        assert (folder / output).stat().st_size > 0
    checks = {
        "data-sets": check_data_sets,
        "features": check_features,
        "models": check_models,
        "synthesis": check_synthesis,
        "fields": check_fields,
        "signals": check_signals,
        "volumes": check_volumes,
        "python": check_python,
        "README": check_readme,
    }
    if page.stem in checks:
        checks[page.stem](folder)


@pytest.mark.parametrize(("start", "script", "same"), RUN_ELSEWHERE)
def test_what_is_run_elsewhere_still_is(start, script, same):
    assert any(text.startswith(start) for page in PAGES for _, text in blocks(page))
    assert same in (ROOT / "tests/packaging" / script).read_text()


def test_no_command_hides_in_a_block_without_a_language():
    for page in PAGES:
        for text in (text for language, text in blocks(page) if not language):
            assert not re.search(r"^(\./dev|scatterscope-cli|python|pip|cmake) ", text, re.MULTILINE), page


def test_the_benchmarks_start():
    """In full they take many minutes of a quiet machine. Each script is loaded, and one case is timed."""
    names = set(re.findall(r"^<!-- (\S+)", (ROOT / "docs/performance.md").read_text(), re.MULTILINE))
    scripts = {name.removesuffix(".py") for name in names if name.endswith(".py")}
    run_python("-c", f"import {', '.join(scripts)}", cwd=ROOT / "tests/benchmarks")
    assert "| 1×1×256×256 | `covariance:" in run_python("tests/benchmarks/figures.py", "covariance", cwd=ROOT)
    for target in ("responsiveness", "data_set_speed"):
        assert f"build {target}: " in (BUILD / "build.ninja").read_text()


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
                assert anchor in anchors, f"{page.name}: {file}#{anchor}"


def percentages(example, *arguments):
    said = run_python(ROOT / "docs/examples" / example, *arguments)
    return [float(number) for number in re.findall(r"([\d.]+)%", said)]


@pytest.mark.parametrize(("arguments", "least"), [([], 97), ([FASHION_MNIST, "--train=3000"], 85)])
def test_scattering_classifies_better_than_pixels(arguments, least):
    if arguments and not FASHION_MNIST.exists() and "CI" not in os.environ:
        pytest.skip("only apt has Fashion-MNIST, as dataset-fashion-mnist")
    pixels, scattering = percentages("digits.py", *arguments)
    assert scattering > max(least, pixels + 2)


def test_a_network_trains_through_scattering():
    accuracy, change = percentages("network.py")
    assert accuracy > 95 and change > 5
