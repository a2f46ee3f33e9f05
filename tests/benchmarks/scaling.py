"""How scattering scales: its set-up beside Kymatio's, threads, sizes, memory and instruction sets."""

import json
import os
import subprocess
import tempfile
import time
import timeit
import wave
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from peer_calls import kymatio_transform

import scatterscope

PROGRAM = Path(__file__).resolve().parents[2] / "build/release/bin/scatterscope-cli"
TURNS = 3


def bench(shape: str, scales: int, *options: str, simd: str = "", angles: int = 8) -> list[Any]:
    with tempfile.NamedTemporaryFile(suffix=".json") as profile:
        arguments = [
            "bench",
            "--shape",
            shape,
            "-s",
            f"scatter:J={scales},L={angles}",
            *options,
            "-o",
            profile.name,
        ]
        environment = os.environ | ({"SCATTERSCOPE_SIMD": simd} if simd else {})
        subprocess.run([PROGRAM, *arguments], check=True, stdout=subprocess.DEVNULL, env=environment)
        return list(json.loads(Path(profile.name).read_text())["runs"])


def best_ms(run: Any) -> float:
    return float(min(run["samples_ms"]))


def nanoseconds_a_pixel(sides: Iterable[int], rounds: int) -> dict[int, float]:
    runs = bench(
        "1x1x256x256", 3, f"--sweep=size={','.join(map(str, sides))}", "--threads=1", f"--rounds={rounds}"
    )
    return {run["shape"][-1]: 1e6 * best_ms(run) / run["shape"][-1] ** 2 for run in runs}


def set_up() -> str:
    kymatio_transform(1, (8, 8), "cpu")  # Its imports are not set-up.
    start = time.perf_counter()
    kymatio_transform(3, (256, 256), "cpu")
    theirs = 1000 * (time.perf_counter() - start)
    ours = min(bench("1x3x256x256", 3, "--rounds=1")[0]["setup_ms"] for _ in range(TURNS))
    return f"{ours:.0f} ms, against Kymatio's {theirs:.0f} ms: {theirs / ours:.0f}×"


def slowest_set_up() -> str:
    shares = {}
    for side, scales, angles in ((64, 6, 8), (256, 4, 32), (256, 6, 32), (1024, 3, 8), (1024, 10, 8)):
        runs = [bench(f"1x1x{side}x{side}", scales, "--rounds=1", angles=angles)[0] for _ in range(TURNS)]
        set_up_ms, transform_ms = min(run["setup_ms"] for run in runs), min(map(best_ms, runs))
        case = f"{set_up_ms:.0f} ms at {side}×{side}, J = {scales}, L = {angles}"
        said = f"{case}: as long as transforming one plane {set_up_ms / transform_ms:.1f} times"
        shares[said] = set_up_ms / max(transform_ms, 10)
    return max(shares, key=shares.__getitem__)


def two_threads() -> str:
    one, two = bench("1x1x256x256", 3, "--threads=1,2", "--rounds=400")
    return f"{best_ms(one) / best_ms(two):.2f}× as fast as on one"


def cliffs() -> str:
    # Sides up to the next multiple of 8 share a padded grid, so these are the worst for each grid.
    times = nanoseconds_a_pixel(range(200, 521, 8), rounds=12)
    worst = max(times, key=times.__getitem__)
    return (
        f"The slowest side, {worst}, takes {times[worst] / min(times.values()):.1f}× as long as the fastest"
    )


def cameras() -> str:
    ratios = []
    for rows, columns in ((1080, 1920), (1264, 1900), (1536, 2048), (1944, 2592), (2000, 3000), (2112, 2816)):
        small = nanoseconds_a_pixel([256], rounds=100)[256]
        (run,) = bench(f"1x1x{rows}x{columns}", 3, "--threads=1", "--rounds=3")
        ratios.append(1e6 * best_ms(run) / (rows * columns) / small)
    return f"{min(ratios):.1f}× to {max(ratios):.1f}×"


def from_file_to_file(name: str, write: Callable[[str], object], *options: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        write(f"{folder}/{name}")
        # GNU time gives the command's own peak. A child of this process would count ours too.
        command = ["time", "-f%e %M", str(PROGRAM), "run", name, *options, "-o", "out.npy"]
        timed = subprocess.run(command, cwd=folder, check=True, capture_output=True)
    seconds, kibibytes = map(float, timed.stderr.split()[-2:])
    return f"{seconds:.2g} s and {1024e-9 * kibibytes:.2f} GB"


def random_array(shape: tuple[int, ...], step: str) -> str:
    values = np.random.default_rng(0).random(shape, np.float32)
    return from_file_to_file("in.npy", lambda path: np.save(path, values), "-s", step)


def hour_of_sound() -> str:
    def write(path: str) -> None:
        with wave.open(path, "w") as sound:
            sound.setparams((1, 2, 44100, 0, "NONE", ""))
            sound.writeframes(np.random.default_rng(0).bytes(2 * 44100 * 3600))

    return from_file_to_file("in.wav", write, "-s", "scatter1d:J=10,Q=8,T=4096")


def masked_covariance() -> str:
    image = np.random.default_rng(0).random((1, 1, 256, 256), np.float32)
    mask = np.hypot(*np.ogrid[-128:128, -128:128]) > 59
    covariance = scatterscope.Pipeline("covariance:J=6")
    whole, masked = (
        min(timeit.repeat(partial(covariance, image, mask=each), number=1, repeat=10))
        for each in (None, mask)
    )
    return f"{1000 * masked:.0f} ms, or {masked / whole:.0f}× the time without it"


def memory() -> str:
    return f"{bench('1x1x4096x4096', 4, '--rounds=1')[0]['peak_memory_bytes'] / 1e9:.2f} GB"


def batch_memory() -> str:
    runs = bench("1x3x128x128", 2, "--sweep=batch=8,512", "--rounds=1")
    # A run's bytes are those of its input and its output.
    return " and ".join(f"{(run['peak_memory_bytes'] - run['bytes']) / 1e6:.0f} MB" for run in runs)


def avx2() -> str:
    widest, capped = (bench("2x3x256x256", 3, "--rounds=50", simd=simd)[0] for simd in ("", "avx2"))
    if widest["device"] == capped["device"]:
        return "This processor has nothing wider"
    return f"{best_ms(widest) / best_ms(capped):.0%} of the speed with the widest instruction set"


MEASURES: dict[str, Callable[[], str]] = {
    "Set-up at 256×256": set_up,
    "The slowest set-up of five, up to L = 32 and J = 10": slowest_set_up,
    "One grey 256×256 image on two threads": two_threads,
    "Time per pixel on one thread, for sides from 200 to 520": cliffs,
    "The same for photographs of 2 to 6 megapixels, over that at 256×256": cameras,
    "Peak memory at 4096×4096 without tiles, J = 4": memory,
    "Memory beyond the input and output, for 8 and for 512 images of 3×128×128": batch_memory,
    "Limited to AVX2": avx2,
    "`covariance:J=6` at 256×256, with a mask": masked_covariance,
    "`run` of 96 megapixels in tiles, J = 4": partial(random_array, (8000, 12000), "scatter:J=4,tile=auto"),
    "`run` of an hour of mono WAV at 44.1 kHz, with `scatter1d:J=10,Q=8,T=4096`": hour_of_sound,
    "`run` of 256³ voxels, J = 4, L = 4": partial(random_array, (1, 1, 256, 256, 256), "scatter3d:J=4,L=4"),
}

if __name__ == "__main__":
    print("| measure | result |\n| --- | --- |")
    for name, measure in MEASURES.items():
        print(f"| {name} | {measure()} |", flush=True)
