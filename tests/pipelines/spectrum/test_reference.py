"""kfftspectrum against the definition of its numbers, over seeded random settings."""

import random
from functools import partial

import numpy as np
import pytest
from pipelines import analyse, array_of, push

WINDOWS = ["hann", "hamming", "blackman", "blackman-harris", "flattop", "kaiser", "rectangular"]
UNITS = ["db", "magnitude", "power", "phase", "complex"]


def shared_settings(pick):
    return dict(window=pick(WINDOWS), kaiser_beta=pick([0, 5.5, 14]), detrend=pick(["none", "mean"]),
                normalization=pick(["amplitude", "density", "none"]), unit=pick(UNITS + UNITS[:3]))


def assert_agree(actual, compute, settings, magnitude_unit):
    """Compares amplitudes, within float32 rounding of the largest. Phases are weighted by `magnitude_unit`."""
    unit = settings["unit"]
    expected = compute(**settings)
    assert actual.shape == expected.shape, settings
    if unit == "phase":
        size = abs(compute(**{**settings, "unit": magnitude_unit}))
        actual, expected = size * np.exp(1j * actual), size * np.exp(1j * expected)
    elif unit in ("db", "power"):
        actual, expected = (10 ** (x / 20) if unit == "db" else np.sqrt(x) for x in (actual, expected))
    assert abs(actual - expected).max() <= 1e-5 * abs(expected).max() + 1e-9, settings


@pytest.mark.parametrize("seed", range(300))
def test_audio(reference, seed):
    pick = random.Random(seed).choice
    size = pick([2, 3, 16, 63, 127, 400, 512, 2048, 4410])
    rate = pick([8000, 35467, 48000])
    settings = dict(shared_settings(pick), fft_size=size, window_size=pick([0, 0, size // 2 + 1, max(size - 1, 2)]),
                    hop_size=pick([0, size // 3 + 1, size, 2 * size + 1]), padding=pick(["zeros", "reflect", "none"]),
                    channel_mode=pick(["average", "separate", "downmix"]))
    if size > 16:
        settings.update(freq_scale=pick(["linear", "linear", "log", "mel", "note"]), bands=pick([0, 0, 1, 7, 200]),
                        min_freq=pick([0, 0, 310]), max_freq=pick([0, 0, 3000, 20000]))
    shape = (pick([size + 1, 3 * size, 5 * size + 7]), pick([1, 2, 3]))
    sound = np.random.default_rng(seed).uniform(-0.8, 1, shape).astype(np.float32)
    actual = analyse(sound, rate, dict(settings, frames_per_buffer=pick([1, 5])))
    assert_agree(actual, partial(reference.audio, sound, rate), settings, "complex")


@pytest.mark.parametrize("seed", range(60))
def test_video(reference, seed):
    pick = random.Random(seed).choice
    width, height = pick([(1, 1), (1, 97), (3, 3), (15, 9), (16, 1), (64, 48), (127, 31), (451, 300)])
    settings = shared_settings(pick)
    stored = np.random.default_rng(seed).integers(0, 65536, (height, width + width % 2), dtype="<u2")
    caps = f"video/x-raw,format=GRAY16_LE,width={width},height={height},framerate=0/1"
    actual = array_of(push(stored.tobytes(), caps, settings))[0]
    assert_agree(actual, partial(reference.video, stored[:, :width] / 65535), settings, "magnitude")
