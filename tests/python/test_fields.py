"""Masks, crossed channels, noise and gaps."""

import numpy as np
import pytest
import torch
from support import ROOT, assert_near, cli, noise, run_python

import scatterscope
from scatterscope import Pipeline, Refusal, denoise, synthesize

DUST = np.load(ROOT / "docs/examples/dust.npy")[np.newaxis, np.newaxis]
FIELDS = noise(2, 2, 24, 28) ** 3
MASK = np.hypot(*(np.indices((24, 28)) - 10)) > 3


def test_noise_is_removed_from_dust_within_bounds():
    table = run_python(ROOT / "tests/benchmarks/denoising.py")
    means = [[float(cell.split()[0]) for cell in row.split("|")[3:6]] for row in table.splitlines()]
    assert (
        np.less_equal(means[1], [0.38, 0.1, 0.14]).all() and np.less_equal(means[3], [0.5, 0.24, 0.25]).all()
    )
    assert np.greater(means[0], [0.69, 1.2, 0.45]).all()


def test_denoise_gives_the_commands_bytes(tmp_path):
    samples = noise(20, 2, 24, 28, seed=1) / 4
    for name, array in {"x": FIELDS, "noise": samples, "mask": MASK}.items():
        np.save(tmp_path / f"{name}.npy", array)
    options = [f"--{name}={tmp_path / name}.npy" for name in ("noise", "mask")]
    done = cli(
        "denoise",
        tmp_path / "x.npy",
        *options,
        "--iterations=12",
        "-s",
        "covariance",
        "-o",
        tmp_path / "o.npy",
    )
    assert done.returncode == 0, done.stderr
    made = denoise(Pipeline("covariance"), FIELDS, noise=samples, mask=MASK, iterations=12)
    np.testing.assert_array_equal([each.image for each in made], np.load(tmp_path / "o.npy"))
    assert (np.isnan(made[0].image) != MASK).all()
    assert np.nanmean(made[0].image - FIELDS[0]) == pytest.approx(-1 / 8, abs=0.02)


def test_data_with_no_signal_gives_a_warning_and_bad_noise_a_refusal():
    pure = np.random.default_rng(0).normal(size=(1, 1, 32, 32))
    with pytest.warns(RuntimeWarning, match="no more power than its noise at any wavelength"):
        denoise(Pipeline("covariance"), pure, noise_sigma=1, iterations=1)
    for keywords, cause in [
        ({}, "either noise"),
        ({"noise": pure[0, 0]}, "another size"),
        ({"noise": pure[..., 1:]}, "another size"),
        ({"noise": 0 * pure}, "no variance"),
        ({"noise_sigma": -1}, "above 0"),
        ({"noise_sigma": []}, "give one"),
    ]:
        with pytest.raises(Refusal, match=cause):
            denoise(Pipeline("covariance"), pure, **keywords)


def test_each_image_has_its_gaps_filled_by_each_seed():
    made = synthesize(Pipeline("covariance"), FIELDS, mask=MASK, fill_gaps=True, count=2, iterations=3)
    images = np.array([each.image for each in made])
    np.testing.assert_array_equal(images[..., MASK], FIELDS.repeat(2, axis=0)[..., MASK])
    assert np.isfinite(images).all() and (images[0][..., ~MASK] != images[1][..., ~MASK]).all()
    with pytest.raises(Refusal, match="no gaps"):
        synthesize(Pipeline("covariance"), FIELDS, fill_gaps=True)
    with pytest.raises(Refusal, match="mask=True"):
        synthesize(Pipeline("covariance"), np.where(MASK, FIELDS, np.nan))


def test_filled_gaps_grow_no_ripples_that_the_wavelets_cannot_see():
    def chequering(pixels):
        return np.std(np.diff(np.diff(pixels, 2, axis=-1), 2, axis=-2))

    data = (DUST + np.random.default_rng(0).normal(scale=0.7, size=DUST.shape)).astype(np.float32)
    present = np.hypot(*(np.indices((128, 128)) - np.reshape([30, 95], (2, 1, 1)))) > 14
    (made,) = synthesize(Pipeline("covariance:J=4"), data, mask=present, fill_gaps=True)
    assert chequering(made.image[..., 20:40, 85:105]) == pytest.approx(chequering(data), rel=0.3)


def test_pytorch_differentiates_crossed_channels_with_a_mask():
    step = "covariance:L=2,cross=true"
    x = torch.tensor(FIELDS, requires_grad=True)
    entries = scatterscope.torch.Pipeline(step)(x, mask=torch.tensor(MASK))
    assert entries.shape == (2, 1, len(Pipeline(step).paths(FIELDS.shape)), 1, 1)
    entries.square().sum().backward()
    assert_near(x.grad, Pipeline(step).backward(FIELDS, 2 * entries.detach().numpy(), mask=MASK))


def test_a_fits_file_is_written_with_the_header_of_another(tmp_path):
    cards = {"SIMPLE": "T", "BITPIX": -32, "NAXIS": 2, "NAXIS1": 28, "NAXIS2": 24, "CRVAL1": 83.6}
    header = "".join(f"{key:8}= {value:>20}".ljust(80) for key, value in cards.items()) + "END"
    sky, out = tmp_path / "sky.fits", tmp_path / "out.fits"
    sky.write_bytes(header.ljust(2880).encode() + FIELDS[0, 0].astype(">f4").tobytes().ljust(2880, b"\0"))
    scatterscope.write_fits(out, 2 * scatterscope.read(sky), like=sky)
    assert b"CRVAL1  =                 83.6" in out.read_bytes()
    assert (2 * FIELDS[0, 0]).astype(">f4").tobytes() in out.read_bytes()
    for target, x, cause in [(sky, FIELDS, "also an input"), (out, FIELDS[..., 1:], "not theirs")]:
        with pytest.raises(Refusal, match=cause):
            scatterscope.write_fits(target, x, like=sky)
