"""Trains a network through scattering: the gradient reaches the convolution that comes before it."""

import torch
from sklearn.datasets import load_digits
from torch import nn

from scatterscope.torch import Scattering2D

torch.manual_seed(0)
device = "cuda" if torch.cuda.is_available() else "cpu"
digits = load_digits()
images = torch.tensor(digits.images / 16, dtype=torch.float32, device=device).unsqueeze(1)
labels = torch.tensor(digits.target, device=device)
train, test = torch.randperm(len(images)).split(1400)

first_layer = nn.Conv2d(1, 2, kernel_size=3, padding=1)
model = nn.Sequential(
    first_layer,
    Scattering2D(J=2, shape=(8, 8)),  # [B, 2, 8, 8] becomes [B, 2, 81, 2, 2].
    nn.Flatten(1, 2),
    nn.BatchNorm2d(2 * 81),
    nn.Flatten(),
    nn.Linear(2 * 81 * 2 * 2, 10),
).to(device)
start = first_layer.weight.detach().clone()
optimiser = torch.optim.Adam(model.parameters(), lr=0.003)

for _ in range(8):
    for batch in train[torch.randperm(len(train))].split(50):
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(images[batch]), labels[batch]).backward()
        optimiser.step()

with torch.no_grad():
    guesses = model.eval()(images[test]).argmax(dim=1)
    print(f"accuracy: {(guesses == labels[test]).float().mean():.1%}")
    print(f"change in the first layer: {(first_layer.weight - start).norm() / start.norm():.1%}")
