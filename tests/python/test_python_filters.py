"""kfft.convolve against SciPy, and kfft.denoise against the reference's baseline."""

import os
import signal
import threading

import kfft
import numpy as np
import pytest
from scipy.signal import fftconvolve, stft


def snr_db(clean, result):
    return 10 * np.log10(np.sum(clean ** 2) / np.sum((result - clean) ** 2))


def noise_of(kind, length, rate, seed=1):
    white = np.random.default_rng(seed).standard_normal(length)
    if kind == "white":
        return white
    pink = np.fft.irfft(np.fft.rfft(white) / np.sqrt(np.maximum(np.fft.rfftfreq(length, 1 / rate), 20)), length)
    hum = sum(np.sin(2 * np.pi * 50 * k * np.arange(length) / rate + k) / k for k in range(1, 8))
    return (pink / pink.std() + hum / hum.std()) / np.sqrt(2)


@pytest.mark.parametrize("length, taps", [(1, 1), (5, 9000), (30000, 200), (30000, 70000)])
def test_convolve_is_the_full_convolution(length, taps):
    random = np.random.default_rng(taps)
    sound, response = random.standard_normal((2, length)).T, random.standard_normal((taps, 2))
    for given, taken in (sound[:, 0], response[:, 0]), (sound, response), (sound, response[:, :1]):
        result = kfft.convolve(given, taken)
        assert result.dtype == np.float32 and result.shape == (length + taps - 1, *given.shape[1:])
        assert snr_db(fftconvolve(given, taken, axes=0), result) > 120


def test_integers_have_their_full_scale_and_the_options_apply():
    result = kfft.convolve(np.array([16384, 0], np.int16), [0, 1.0], mix=0.25, input_gain=2)
    assert result.tolist() == [0.75, 0.25, 0]


@pytest.mark.parametrize("call, cause", [
    (lambda: kfft.convolve(np.zeros(9), []), "no samples"),
    (lambda: kfft.convolve(np.zeros(9), [1, np.nan]), "NaN"),
    (lambda: kfft.convolve(np.zeros(9), np.zeros((9, 2))), "2 channels"),
    (lambda: kfft.convolve(np.zeros((99, 2)), np.zeros((2, 99))), r"response has the shape \(2, 99\)"),
    (lambda: kfft.convolve(np.zeros(9), "room.wav"), "read or decode"),
    (lambda: kfft.denoise(np.zeros(9), 8000, np.zeros(99)), "64 ms"),
    (lambda: kfft.denoise(np.zeros(9), 8000, np.zeros(999), reduction=-1), "reduction")])
def test_what_cannot_work_is_named(call, cause):
    with pytest.raises(kfft.Error, match=cause):
        call()


def test_a_response_or_noise_of_zeros_is_a_warning():
    with pytest.warns(Warning, match="response is all zeros"):
        kfft.convolve(np.ones(9), np.zeros(3))
    with pytest.warns(Warning, match="noise is all zeros"):
        kfft.denoise(np.ones(9), 8000, np.zeros(999))


def test_ctrl_c_ends_a_long_convolution():
    # Untouched, these pages take no memory.
    sound, timer = np.zeros(2**29, np.int8), threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        kfft.convolve(sound, np.ones(2**20))


@pytest.mark.parametrize("kind", ["white", "pink and hum"])
@pytest.mark.parametrize("name", ["librispeech-198-209-0000.ogg", "trumpet.ogg", "vibe-ace.ogg"])
def test_denoise_is_at_least_as_good_as_the_baseline(shared, reference, name, kind):
    soundfile = pytest.importorskip("soundfile")
    clean, rate = soundfile.read(shared / "media" / name, frames=500000, always_2d=True)
    clean = clean.mean(axis=1)
    for level in 5, 20, 45:
        noise = noise_of(kind, rate + len(clean), rate) * clean.std() / 10 ** (level / 20)
        noisy, shown = clean + noise[rate:], noise[:rate]
        ours, baseline = kfft.denoise(noisy, rate, shown), reference.denoise(noisy, shown, rate)
        lead = snr_db(clean, ours) - snr_db(clean, baseline)
        print(f"{name}, {kind} at {level} dB: {snr_db(clean, ours):.2f} dB, {lead:+.2f} on the baseline")
        assert lead > 0


@pytest.mark.parametrize("rate", [8000, 44100, 96000])
@pytest.mark.parametrize("kind", ["white", "pink and hum"])
def test_a_pause_after_a_loud_sound_falls_with_no_blips(kind, rate):
    noise = noise_of(kind, 12 * rate, rate) / 1000
    sound = noise[rate:].copy()
    sound[:rate] += noise_of("white", rate, rate, 2) / 4
    pause = slice(rate * 13 // 10, None)
    result, before = kfft.denoise(sound, rate, noise[:rate])[pause], sound[pause]
    assert 20 * np.log10(before.std() / result.std()) == pytest.approx(20, abs=0.3)
    highest = [abs(stft(each, nperseg=1024)[2]).max(axis=1) for each in (result, before)]
    assert (highest[0] / highest[1]).max() < 0.14
