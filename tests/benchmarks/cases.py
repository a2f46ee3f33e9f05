"""The workloads in cases.txt, and their variants."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Case:
    shape: tuple[int, ...]
    step: str
    settings: dict[str, Any] = field(hash=False)
    channels_last: bool = False
    indices: bool = False
    backward: bool = False
    dtype: str = "float32"
    threads: int = 2

    def step_text(self) -> str:
        return f"{self.step}:" + ",".join(f"{key}={spell(value)}" for key, value in self.settings.items())

    def options(self) -> dict[str, Any]:
        """For `Profile.time`."""
        layout = "nhwc" if self.channels_last else "nchw"
        return {
            "layout": layout,
            "with_indices": self.indices,
            "backward": self.backward,
            "dtype": self.dtype,
            "threads": self.threads,
        }


def spell(value: object) -> str:
    return "x".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()


def unspell(text: str) -> object:
    if text[0].isdigit():
        return tuple(map(int, text.split("x"))) if "x" in text else int(text)
    return {"true": True, "false": False}.get(text, text)


def parse_case(shape: str, step: str) -> Case:
    name, _, assignments = step.partition(":")
    pairs = (assignment.split("=") for assignment in assignments.split(",") if assignment)
    return Case(tuple(map(int, shape.split("x"))), name, {key: unspell(value) for key, value in pairs})


def suite(name: str) -> list[Case]:
    lines = (line.split() for line in Path(__file__).with_name("cases.txt").read_text().splitlines())
    return [parse_case(*words[1:]) for words in lines if words[0] == name]


def variants(case: Case) -> Iterator[tuple[str, Case]]:
    """The case in each layout, with a backward pass, and as the other kinds of pooling."""
    kinds = {"forward": case, "backward": replace(case, backward=True)}
    if case.step == "pool":
        settings = {key: value for key, value in case.settings.items() if key != "dilation"}
        average = replace(case, settings=settings | {"mode": "avg"})
        kinds["indices"] = replace(case, indices=True)
        kinds["average"] = average
        kinds["average backward"] = replace(average, backward=True)
    for name, kind in kinds.items():
        yield f"{name}, nchw", kind
        yield f"{name}, nhwc", replace(kind, channels_last=True)
