"""The four baseline networks in PyTorch.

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
BRANCHES = ("c{0},1", "c{1},1 c{2},3", "c{3},1 c{4},5", "m3,1,1 c{5},1")


class Join(nn.ModuleList):
    def forward(self, data: Any) -> Any:
        return torch.cat([branch(data) for branch in self], dim=1)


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


def network(model: str) -> Any:
    side, recipe = MODELS[model]
    whole = nn.Sequential(*layers(recipe), nn.Flatten(), nn.LazyLinear(1000), nn.Softmax(dim=1))
    whole(torch.zeros(1, 3, side, side))  # This gives the lazy layers their sizes.
    return whole.requires_grad_(False)


def relative_error(model: str, folder: Path) -> float:
    step, side = f"net:model={model}", MODELS[model][0]
    images = torch.rand(2, 3, side, side)
    np.save(folder / "in.npy", images.numpy())
    subprocess.run([PROGRAMS / "dump_weights", step, folder / "weights.npy"], check=True)
    run = ["run", "in.npy", "-s", step, "-o", "out.npy"]
    subprocess.run([PROGRAMS / "scatterscope-cli", *run], check=True, cwd=folder, stdout=subprocess.DEVNULL)
    peer = network(model)
    nn.utils.vector_to_parameters(torch.from_numpy(np.load(folder / "weights.npy")), peer.parameters())
    expected = peer(images).numpy()
    return float(np.linalg.norm(np.load(folder / "out.npy") - expected) / np.linalg.norm(expected))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        errors = {model: relative_error(model, Path(scratch)) for model in MODELS}
    print(*(f"{model}: {error:.1e}" for model, error in errors.items()), sep="\n")
    raise SystemExit(not all(error < 1e-4 for error in errors.values()))
