"""Sound at any rate, converted to that of a preset or of input_rate."""

import kfft
import numpy as np
import pytest

# With these, each frame's first value is one sample.
SAMPLES = dict(fft_size=2, window_size=1, hop_size=1, window="rectangular", unit="complex", normalization="none",
               padding="none")


def noise(*shape):
    return np.random.default_rng(1).uniform(-0.5, 0.5, shape).astype("f4")


@pytest.mark.parametrize("style", ["soxr", "ffmpeg", "torchaudio"])
@pytest.mark.parametrize("rate, new_rate", [(44100, 16000), (35467, 16000), (48000, 22050), (8000, 22050)])
def test_every_sample_is_within_90_decibels_of_the_reference(reference, style, rate, new_rate):
    sound = noise(9001)
    ours = kfft.spectrum(sound, rate, input_rate=new_rate, resampler=style, **SAMPLES).values[:, 0, 0].real
    expected = reference.resample(sound, rate, new_rate, style)
    assert len(ours) == len(expected) and np.abs(ours - expected).max() < expected.std() * 10 ** (-90 / 20)


def test_a_preset_takes_any_rate_and_tells_its_own():
    s = kfft.spectrum(noise(44100, 2), 44100, preset="whisper")
    assert (s.values.shape, s.rate, s.source_shape) == ((100, 1, 80), 16000, (16000, 2))
    assert s.times == pytest.approx(np.arange(100) / 100)


def test_a_stream_equals_the_clip():
    sound = noise(30000, 2)
    options = dict(input_rate=16000, channel_mode="separate")
    analyser = kfft.Analyser(44100, 2, **options)
    pieces = [*map(analyser.push, np.array_split(sound, 7)), analyser.finish()]
    whole = kfft.spectrum(sound, 44100, **options)
    assert np.array_equal(np.concatenate([piece.values for piece in pieces]), whole.values)
    assert np.array_equal(np.concatenate([piece.times for piece in pieces]), whole.times)


def test_the_inverse_gives_the_sound_at_the_rate_of_the_analysis():
    def sine(rate):
        return np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
    back = kfft.inverse(kfft.spectrum(sine(44100), 44100, input_rate=8000, unit="complex"))
    assert back.shape == (8000, 1) and back[200:-200, 0] == pytest.approx(sine(8000)[200:-200], abs=1e-4)
