"""Sound at any rate, and its conversion to another."""

import kfft
import numpy as np
import pytest


def noise(*shape):
    return np.random.default_rng(1).uniform(-0.5, 0.5, shape).astype("f4")


@pytest.mark.parametrize("style", ["soxr", "ffmpeg", "torchaudio"])
@pytest.mark.parametrize("rate, new_rate", [(44100, 16000), (35467, 16000), (48000, 22050), (8000, 22050)])
def test_every_sample_is_within_90_decibels_of_the_reference(reference, style, rate, new_rate):
    sound = noise(9001)
    ours = kfft.resample(sound, rate, new_rate, resampler=style)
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


@pytest.mark.parametrize("style", ["soxr", "ffmpeg", "torchaudio"])
def test_resample_gives_the_samples_that_input_rate_analyses(style):
    sound = noise(9001, 3)
    ours = kfft.resample(sound, 44100, 16000, resampler=style)
    assert (ours.shape, ours.dtype) == ((3266, 3), np.float32)
    assert np.array_equal(kfft.resample(np.asfortranarray(sound), 44100, 16000, resampler=style), ours)
    assert np.array_equal(kfft.spectrum(ours, 16000).values,
                          kfft.spectrum(sound, 44100, input_rate=16000, resampler=style).values)


def test_resample_to_the_same_rate_only_makes_floats_and_nothing_gives_nothing():
    assert kfft.resample(np.array([[-32768, 16384]], "i2"), 8000, 8000).tolist() == [[-1, 0.5]]
    assert kfft.resample(np.zeros((0, 2)), 8000, 9000).shape == (0, 2)


@pytest.mark.parametrize("rate, new_rate", [(173.61, 256), (256, 173.61), (0.5, 1 / 3), (44100 / 1.001, 48000),
                                            (100 * np.pi, 100 * np.e), (1000, 1000.001)])
def test_a_sine_stays_in_time_between_rates_that_are_fractions(rate, new_rate):
    def sine(length, its_rate):
        return np.sin(2 * np.pi * (rate / 20) * np.arange(length) / its_rate)
    ours = kfft.resample(sine(1000000, rate), rate, new_rate)
    assert len(ours) == pytest.approx(1000000 * new_rate / rate + 0.5, abs=0.501)
    assert abs(ours - sine(len(ours), new_rate))[500:-500].max() < 1e-4


@pytest.mark.parametrize("rate", [173.61, 1 / 60, 29.97])
def test_a_rate_that_is_a_fraction_gives_true_axes_and_comes_back(rate):
    sound = np.sin(2 * np.pi * np.arange(4000) / 8)
    s = kfft.spectrum(sound, rate, fft_size=256, unit="complex")
    assert s.rate == rate and s.times[10] == 640 / rate
    assert s.frequencies[abs(s.values[10, 0]).argmax()] == pytest.approx(rate / 8, rel=1e-12)
    assert kfft.inverse(s)[:, 0] == pytest.approx(sound, abs=1e-5)


@pytest.mark.parametrize("call, words", [(lambda: kfft.resample([0.0], 48000, 10), "a factor of more than 256"),
                                         (lambda: kfft.resample([0.0], 48000, -1), "new_rate .* not -1"),
                                         (lambda: kfft.resample([0.0], 1, 2, resampler="sox"), "soxr")])
def test_a_conversion_that_cannot_work_is_named(call, words):
    with pytest.raises(kfft.Error, match=words):
        call()
