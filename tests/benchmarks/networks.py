"""The rival networks in PyTorch.

As a script, it holds the net step's output against them: build the dump_weights target first.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

PROGRAMS = Path(__file__).resolve().parents[2] / "build/release/bin"

# c is a convolution, m a max pool, a an average pool, d a dense layer and i an Inception module.
MODELS = {
    "alexnet": (224, "c64,11,4,2 m3,2 c192,5 m3,2 c384,3 c256,3 c256,3 m3,2 d4096 d4096"),
    "overfeat": (231, "c96,11,4,0 m2,2 c256,5,1,0 m2,2 c512,3 c1024,3 c1024,3 m2,2 d3072 d4096"),
    "vgg-a": (231, "c64,3 m2,2 c128,3 m2,2 c256,3 c256,3 m2,2 " + 2 * "c512,3 c512,3 m2,2 " + "d4096 d4096"),
    "inception": (
        224,
        "c64,7,2,3 m3,2,1 c64,1 c192,3 m3,2,1 i64,96,128,16,32,32 i128,128,192,32,96,64 m3,2,1 "
        "i192,96,208,16,48,64 i160,112,224,24,64,64 i128,128,256,24,64,64 i112,144,288,32,64,64 "
        "i256,160,320,32,128,128 m3,2,1 i256,160,320,32,128,128 i384,192,384,48,128,128 a7,1",
    ),
}
RESNETS = {"resnet18": ((2, 2, 2, 2), False), "resnet50": ((3, 4, 6, 3), True)}
BRANCHES = ("c{0},1", "c{1},1 c{2},3", "c{3},1 c{4},5", "m3,1,1 c{5},1")


class Join(nn.ModuleList):
    def forward(self, data: Any) -> Any:
        return torch.cat([branch(data) for branch in self], dim=1)


class Residual(nn.Module):
    """A ResNet's block, with each batch normalisation folded into its convolution."""

    def __init__(self, width: int, stride: int, bottleneck: bool, projects: bool) -> None:
        super().__init__()
        channels = 4 * width if bottleneck else width
        self.shortcut = nn.LazyConv2d(channels, 1, stride) if projects else nn.Identity()
        recipe = (
            f"c{width},1 c{width},3,{stride},1 c{channels},1"
            if bottleneck
            else f"c{width},3,{stride},1 c{width},3"
        )
        self.body = nn.Sequential(*layers(recipe))[:-1]

    def forward(self, data: Any) -> Any:
        return self.body(data).add_(self.shortcut(data)).relu_()


def resnet(model: str, last_stride: int) -> Iterator[Any]:
    blocks, bottleneck = RESNETS[model]
    yield from layers("c64,7,2,3 m3,2,1")
    for group, count in enumerate(blocks):
        for block in range(count):
            first = block == 0
            yield Residual(
                64 << group, 2 if first and group else 1, bottleneck, first and (bottleneck or group > 0)
            )
        if 4 << group == last_stride:
            return
    yield nn.AdaptiveAvgPool2d(1)


def layers(recipe: str) -> Iterator[Any]:
    for word in recipe.split():
        kind = word[0]
        numbers: list[Any] = [int(number) for number in word[1:].split(",")]
        if kind == "c":
            stride, padding = numbers[2:] or (1, numbers[1] // 2)
            yield nn.LazyConv2d(numbers[0], numbers[1], stride, padding)
        elif kind == "d":
            yield from (nn.Flatten(), nn.LazyLinear(*numbers))
        elif kind == "i":
            yield Join(nn.Sequential(*layers(branch.format(*numbers))) for branch in BRANCHES)
        else:
            yield (nn.MaxPool2d if kind == "m" else nn.AvgPool2d)(*numbers)
        if kind in "cd":
            yield nn.ReLU(inplace=True)


def side_of(model: str) -> int:
    return MODELS[model][0] if model in MODELS else 224


def network(model: str, stride: int = 0) -> Any:
    side = side_of(model)
    body = layers(MODELS[model][1]) if model in MODELS else resnet(model, stride)
    whole = nn.Sequential(*body, *([] if stride else [nn.Flatten(), nn.LazyLinear(1000), nn.Softmax(dim=1)]))
    whole(torch.zeros(1, 3, side, side))  # This gives the lazy layers their sizes.
    return whole.requires_grad_(False)


def relative_error(model: str, stride: int, folder: Path) -> float:
    step, side = f"net:model={model}" + (f",stride={stride}" if stride else ""), side_of(model)
    images = torch.rand(2, 3, side, side)
    np.save(folder / "in.npy", images.numpy())
    subprocess.run([PROGRAMS / "dump_weights", step, folder / "weights.npy"], check=True)
    run = ["run", "in.npy", "-s", step, "-o", "out.npy"]
    subprocess.run([PROGRAMS / "scatterscope-cli", *run], check=True, cwd=folder, stdout=subprocess.DEVNULL)
    peer = network(model, stride)
    nn.utils.vector_to_parameters(torch.from_numpy(np.load(folder / "weights.npy")), peer.parameters())
    expected = peer(images).numpy()
    return float(np.linalg.norm(np.load(folder / "out.npy") - expected) / np.linalg.norm(expected))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        cases = [*((model, 0) for model in MODELS | RESNETS), *((model, 8) for model in RESNETS)]
        errors = {case: relative_error(*case, Path(scratch)) for case in cases}
    print(*(f"{model}: {error:.1e}" for model, error in errors.items()), sep="\n")
    raise SystemExit(not all(error < 1e-4 for error in errors.values()))
