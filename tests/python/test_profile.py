import itertools
import json
import math

import pytest
import torch
from support import cli

from scatterscope import Profile, Refusal

SHAPE = (2, 1, 16, 16)


def test_a_callable_stands_beside_our_back_ends_in_an_ordinary_profile(tmp_path):
    profile, path = Profile(), tmp_path / "profile.json"
    times = itertools.chain([50, 40], itertools.repeat(2))  # The first call, the warm-up and the rest.
    runs = profile.time(
        SHAPE, "scatter", calls={"mine": times.__next__}, clock=lambda call: call(), threads=1, rounds=3
    )
    assert list(runs) == ["cpu", "mine"]
    assert (runs["mine"].samples_ms, runs["mine"].median_ms) == ([2, 2, 2], 2)
    profile.time(SHAPE, calls={"model": list}, calls_device="a card", rounds=3)
    profile.save(path)

    ours, mine, model = json.loads(path.read_text())["runs"]
    assert (mine["backend"], mine["first_ms"], mine["external"]) == ("mine", 50, True)
    assert [mine[key] for key in ("shape", "steps", "flops")] == [
        ours[key] for key in ("shape", "steps", "flops")
    ]
    assert ours["stages"] and not mine["stages"]
    assert (model["steps"], model["device"]) == ([], "a card")
    compared = cli("compare", path, path)
    assert compared.returncode == 0 and "mine" in compared.stdout and "model" in compared.stdout


def test_float64_is_timed_on_the_cpu_back_end(tmp_path):
    seen, module, profile = set(), torch.nn.ReLU(), Profile()
    module.register_forward_hook(lambda _module, _inputs, output: seen.add(output.dtype))
    profile.time(SHAPE, "scatter", calls={"mine": module}, dtype="float64", rounds=1)
    profile.save(tmp_path / "profile.json")
    ours = json.loads((tmp_path / "profile.json").read_text())["runs"][0]
    assert (ours["backend"], ours["dtype"], seen) == ("cpu", "float64", {torch.float64})
    assert ours["reference_difference"] < 1e-12
    with pytest.raises(Refusal, match="dtype must be float32 or float64"):
        profile.time(SHAPE, "scatter", dtype="int8")


def test_a_callable_runs_with_its_callers_settings():
    modes = set()
    with torch.no_grad():
        Profile().time(SHAPE, calls={"mine": lambda: modes.add(torch.is_grad_enabled())}, rounds=1)
    assert modes == {False}


def test_a_callables_error_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        Profile().time(SHAPE, "scatter", calls={"mine": lambda: 1 / 0})


def test_a_back_end_that_cannot_run_is_skipped_with_its_reason():
    runs = Profile().time(SHAPE, "scatter", backends=["cpu", "cuda"], device=999, rounds=1)
    assert not runs["cpu"].skipped and runs["cuda"].skipped and math.isnan(runs["cuda"].median_ms)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: Profile().time(SHAPE), "nothing to time"),
        (lambda: Profile().time((8, 8), "scatter"), r"not \[8,8\]"),
        (lambda: Profile().time(SHAPE, "scatter:J=9", calls={"a": list}, backends=[]), "J=9"),
        (lambda: Profile().time(SHAPE, "scatter", calls={"cpu": list}), "name of its own"),
        (lambda: Profile().time(SHAPE, calls={"a": 3}), "must be a function"),
        (lambda: Profile().time(SHAPE, calls={"a": list}, clock=lambda call: math.nan), "not nan"),
        (lambda: Profile().save("empty.json"), "no runs"),
        (lambda: Profile().time(SHAPE, "scatter", seconds=math.nan), "seconds must be"),
        (lambda: Profile().time(SHAPE, "scatter", sweeps={"batch": 4}), "must be a list"),
        (lambda: Profile().time(SHAPE, "scatter", sweeps={"K": [4]}), "cannot sweep 'K'"),
        (lambda: Profile().remove(3), "no run #3"),
        (lambda: Profile().save_trace("empty.json"), "has a timeline"),
    ],
)
def test_a_refusal_names_its_cause(action, cause):
    with pytest.raises(Refusal, match=cause):
        action()


def test_a_sweep_gives_a_list_of_runs_with_a_baseline_and_a_budget(tmp_path):
    profile = Profile(budget_ms=1e6)
    runs = profile.time(SHAPE, "scatter:L=2", sweeps={"scatter.J": [1, 2], "size": [16, (16, 32)]}, rounds=20)
    small, wide = runs["scatter, J=1, 16×16, batch 2, cpu"], runs["scatter, J=2, 16×32, batch 2, cpu"]
    assert (
        small.output_bytes == 4 * 2 * 3 * 8 * 8
        and small.p95_ms >= small.median_ms
        and math.isnan(small.p99_ms)
    )
    assert {(stage.order, stage.scale) for stage in wide.stages if stage.name == "FFT"} == {
        (0, None),
        (1, 0),
        (1, 1),
        (2, 1),
    }
    profile.baseline = wide
    profile.rename(wide, "wide")
    ratio = profile.ratio(small)
    assert ratio.low < ratio.value < ratio.high and ratio.baseline == "#4 wide"
    assert ratio.value == pytest.approx(small.median_ms / wide.median_ms)
    profile.hide(2)
    profile.remove(3)
    assert [line.split()[0] for line in str(profile).splitlines() if "fits" in line] == ["1", "4"]
    assert [run.number for run in profile.runs] == [1, 2, 4]
    assert "order 2" in profile.explain(wide) and "as long as in #4" in profile.compare(small)
    profile.save_trace(tmp_path / "trace.json")
    assert {event["pid"] for event in json.loads((tmp_path / "trace.json").read_text())["traceEvents"]} == {
        1,
        4,
    }


def test_advice_can_be_tried():
    profile = Profile()
    advice = profile.time((1, 1, 228, 228), "scatter:L=2", threads=1, rounds=5)["cpu"].advice[0]
    assert advice.changes_numbers and "59" in advice.text
    assert advice.change in profile.try_advice(advice, rounds=3).description
    assert len(profile.runs) == 2


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_module_is_shown_layer_by_layer(wrapped):
    block = torch.nn.Sequential(torch.nn.BatchNorm2d(4), torch.nn.ReLU(inplace=True))
    model = torch.nn.Sequential(torch.nn.Conv2d(1, 4, 3), block, torch.nn.Identity())
    call = (lambda: model(torch.ones(SHAPE)).sum().backward()) if wrapped else model
    run = Profile().time(SHAPE, calls={"model": call}, backward=True, rounds=3)["model"]
    stages = {stage.name: stage for stage in run.stages}
    assert {"0 Conv2d", "1.0 BatchNorm2d", "1.1 ReLU", "0 Conv2d backward"} <= stages.keys()
    assert stages["0 Conv2d"].flops == 2 * 2 * 4 * 14 * 14 * 9
    assert "1.1 ReLU backward" in stages and "2 Identity backward" not in stages
    assert stages["1.1 ReLU"].step == "1"
    if not wrapped:
        assert block[0].num_batches_tracked == 0 and model[0].weight.grad is None
