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
    ],
)
def test_a_refusal_names_its_cause(action, cause):
    with pytest.raises(Refusal, match=cause):
        action()
