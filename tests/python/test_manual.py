import contextlib
import json
import re
import shutil

import pytest
from support import ROOT, cli, run_python


def percentages(example, *arguments):
    said = run_python(ROOT / "docs/examples" / example, *arguments)
    return [float(number) for number in re.findall(r"([\d.]+)%", said)]


@pytest.mark.parametrize(
    ("arguments", "least"), [([], 97), (["/usr/share/datasets/fashion-mnist", "--train=3000"], 85)]
)
def test_scattering_classifies_better_than_pixels(arguments, least):
    pixels, scattering = percentages("digits.py", *arguments)
    assert scattering > max(least, pixels + 2)


def test_a_network_trains_through_scattering():
    accuracy, change = percentages("network.py")
    assert accuracy > 95 and change > 5


def test_the_python_pages_snippets_run(tmp_path):
    for group in ("photos/cats", "photos/more cats"):
        (tmp_path / group).mkdir(parents=True)
        shutil.copy(ROOT / "resources/samples/chelsea.png", tmp_path / group)
    snippets = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    no_window = "import scatterscope; scatterscope.show = print\n"
    run_python("-c", no_window + "".join(snippets), cwd=tmp_path)
    assert (tmp_path / "profile.json").exists()


def test_the_data_sets_pages_commands_run(tmp_path):
    run_python(ROOT / "docs/examples/fields.py", cwd=tmp_path)
    commands = re.findall(r"^scatterscope-cli (.*)", (ROOT / "docs/data-sets.md").read_text(), re.MULTILINE)
    with contextlib.chdir(tmp_path):
        for command in commands:
            cli(*command.split())
    assert len((tmp_path / "fields.csv").read_text().splitlines()) == 301
    assert min(run["accuracy"] for run in json.loads((tmp_path / "scores.json").read_text())["runs"]) > 0.95


def test_the_synthesis_pages_commands_and_snippet_run(tmp_path):
    page = (ROOT / "docs/synthesis.md").read_text()
    (tmp_path / "resources").symlink_to(ROOT / "resources")
    with contextlib.chdir(tmp_path):
        for command in re.findall(r"^scatterscope-cli (.*)", page, re.MULTILINE):
            assert cli(*command.split()).returncode == 0
    assert sorted(file.name for file in tmp_path.glob("*.png")) == ["cat.png", "fur-1.png", "fur-2.png"]
    (snippet,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert "stopped" in run_python("-c", snippet, cwd=tmp_path)
