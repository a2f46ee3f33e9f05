"""Writes a folder of recordings of machines that hum, in two classes, and a table that names the machines.

Both classes have the same tones. They differ in how quickly the loudness wavers, which order 2 measures.
"""

import wave
from pathlib import Path

import numpy as np

RATE = 8000


def main() -> None:
    generator = np.random.default_rng(0)
    rows = ["file,state,machine"]
    for number in range(40):
        state, machine = ("steady", "rattling")[number % 2], number // 8
        time = np.arange(generator.integers(RATE // 2, RATE)) / RATE
        wavering = 2 + np.sin(2 * np.pi * (8, 40)[number % 2] * time + generator.uniform(0, 7))
        sound = wavering * np.sin(2 * np.pi * (900 + 40 * machine) * time) + generator.normal(size=len(time))
        path = Path("hums", state, f"{number}.wav")
        path.parent.mkdir(parents=True, exist_ok=True)
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((3000 * sound).astype("<i2").tobytes())
        rows.append(f"{state}/{number}.wav,{state},{machine}")
    Path("hums.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
