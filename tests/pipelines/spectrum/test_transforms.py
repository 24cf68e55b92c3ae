"""Multi-resolution, constant-Q, octave bands, chroma and weighting against their definitions and against librosa."""

import os
import random
import subprocess

import numpy as np
import pytest
from pipelines import SINK, analyse, bytes_of, push_audio, run


def mixed_sound(generator, count, rate, channels=1):
    """Noise that falls with frequency, tones and a click."""
    time = np.arange(count)[:, None] / rate
    sound = np.cumsum(generator.normal(size=(count, channels)), axis=0) * 1e-3
    sound += generator.normal(size=sound.shape) * 0.01
    for hertz in np.geomspace(30, rate * 0.4, 5) * generator.uniform(0.8, 1.2, 5):
        sound += 0.1 * np.sin(2 * np.pi * hertz * time + generator.uniform(0, 6, channels))
    sound[count // 3] += 0.9
    return sound.astype(np.float32)


def decoded(path, rate):
    caps = f"audio/x-raw,format=F32LE,channels=1,rate={rate}"
    return np.frombuffer(bytes_of(run(f'filesrc location="{path}" ! decodebin ! audio/x-raw ! audioconvert'
                                      f" ! audioresample ! {caps} ! {SINK}")), "<f4")


@pytest.mark.parametrize("seed", range(30))
def test_multi_equals_its_definition(reference, seed):
    pick = random.Random(seed).choice
    rate = pick([8000, 22050, 44100, 48000, 96000])
    settings = dict(freq_scale=pick(["octave", "octave", "log", "note", "mel"]), fft_size=pick([256, 1000, 1001, 2048]),
                    hop_size=pick([441, 512, 777, 3000]), max_window=pick([0.1, 0.5]), bands=pick([0, 40]),
                    bands_per_octave=pick([0, 1, 6]), window=pick(["hann", "hann", "hamming", "blackman", "kaiser"]),
                    padding=pick(["zeros", "reflect"]), channel_mode=pick(["average", "separate", "downmix"]),
                    normalization=pick(["amplitude", "density", "none"]), weighting=pick(["none", "a", "c"]),
                    tilt=pick([0, 3]), detrend=pick(["none", "none", "none", "mean"]))
    sound = mixed_sound(np.random.default_rng(seed), rate * 6 // 10 + seed, rate, pick([1, 2]))
    expected = reference.multi(sound, rate, **settings)
    actual = analyse(sound, rate, {"transform": "multi", **settings})
    assert actual.shape == expected.shape, settings
    counted = expected > expected.max(axis=-1, keepdims=True) - 50
    assert abs(actual - expected)[counted].max() < 0.2, settings


@pytest.mark.parametrize("hop", [512, 777])
def test_multi_takes_a_large_offset_out_of_its_long_windows(reference, hop):
    settings = dict(freq_scale="octave", min_freq=2, hop_size=hop, detrend="mean", padding="reflect")
    sound = mixed_sound(np.random.default_rng(hop), 60000, 44100, 2) + np.float32(20)
    expected = reference.multi(sound, 44100, **settings)
    counted = expected > expected.max(axis=-1, keepdims=True) - 50
    assert abs(analyse(sound, 44100, settings) - expected)[counted].max() < 0.05
    assert (analyse(np.full_like(sound, 0.3), 44100, settings) == -200).all()


@pytest.mark.parametrize("seed", range(20))
def test_constant_q_equals_its_definition(reference, seed):
    pick = random.Random(seed).choice
    rate = pick([8000, 11025, 22050, 44100, 96000])
    settings = dict(hop_size=pick([100, 441, 512, 5001]), bands_per_octave=pick([0, 1, 5, 36]),
                    min_freq=pick([0, 100]), max_freq=pick([0, 900, 30000]), max_window=pick([0.05, 1]))
    sound = mixed_sound(np.random.default_rng(seed), rate // 2 + seed, rate)
    expected = reference.constant_q(sound[:, 0], rate, **settings)
    actual = analyse(sound, rate, {"transform": "cqt", "unit": "complex", **settings})[:, 0]
    assert actual.shape == expected.shape, settings
    assert abs(actual - expected).max() < 3e-3 * abs(expected).max(), settings
    power = analyse(sound, rate, {"transform": "cqt", "unit": "magnitude", **settings})[:, 0]
    assert abs(power - abs(expected)).max() < 3e-3 * abs(expected).max(), settings


@pytest.mark.parametrize("seed", range(12))
def test_weighting_and_octave_bands_of_the_plain_transform_equal_their_definition(reference, seed):
    pick = random.Random(seed).choice
    rate = pick([16000, 44100])
    settings = dict(freq_scale=pick(["linear", "octave", "mel"]), bands_per_octave=pick([0, 2, 12]),
                    min_freq=pick([0, 125]), max_freq=pick([0, 6300]), weighting=pick(["none", "a", "c"]),
                    tilt=pick([0, -1.5, 3]), fft_size=pick([512, 999]))
    sound = mixed_sound(np.random.default_rng(seed), 5000, rate)
    expected = reference.audio(sound, rate, unit="power", **settings)
    actual = analyse(sound, rate, {"transform": "stft", "unit": "power", "calibration": 20, **settings})
    assert np.allclose(actual / 100, expected, rtol=1e-3, atol=1e-9 * expected.max()), settings


def test_chroma_equals_its_definition_on_real_music(reference, shared):
    sound = decoded(shared / "media/trumpet.ogg", 22050)
    expected = reference.chroma(sound, 22050)
    assert abs(analyse(sound, 22050, "freq-scale=chroma unit=power")[:, 0] - expected).max() < 3e-3 * expected.max()


def test_constant_q_agrees_with_librosa_on_real_music(shared, tmp_path):
    python = os.environ.get("KFFT_TORCH_PYTHON", "python3")
    sound = decoded(shared / "media/brahms-hungarian-5.ogg", 22050)[:22050 * 15]
    np.save(tmp_path / "sound.npy", sound)
    program = "import librosa, numpy as np; np.save('cqt.npy', librosa.cqt(np.load('sound.npy'), sr=22050).T)"
    done = subprocess.run([python, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    if "ModuleNotFoundError" in done.stderr:
        pytest.skip("KFFT_TORCH_PYTHON names no Python that has librosa")
    expected = abs(np.load(tmp_path / "cqt.npy"))
    actual = analyse(sound, 22050, "transform=cqt min-freq=32.7 max-freq=3951 normalization=none unit=magnitude")[:, 0]
    assert abs(actual - expected).max() < 1e-2 * expected.max()


def test_caps_name_the_new_options_only_where_they_are_in_use():
    def fields_of(properties):
        text = push_audio(np.zeros(100), 48000, properties)[0].get_caps().to_string()
        return {name for name in ("transform", "bands-per-octave", "weighting", "tilt") if f" {name}=" in text}

    assert fields_of("") == fields_of("unit=complex weighting=a bands-per-octave=6") == set()
    assert fields_of("freq-scale=octave") == fields_of("transform=cqt") == {"transform", "bands-per-octave"}
    assert fields_of("weighting=a tilt=3") == {"weighting", "tilt"}
