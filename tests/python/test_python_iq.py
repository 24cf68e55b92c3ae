"""Complex samples, and the option iq."""

import kfft
import numpy as np
import pytest
from scipy import signal

RATE = 2_400_000


def carrier(hertz, length=20000):
    return np.exp(2j * np.pi * hertz * np.arange(length) / RATE)


def noise(length=6000):
    return np.random.default_rng(1).normal(0, 0.2, 2 * length).view(complex)


@pytest.mark.parametrize("centre", [0, 145e6, 5.8e9])
@pytest.mark.parametrize("hertz, size", [(300000, 2048), (-240000, 1000), (800000, 999)])
def test_a_tone_reads_0_db_at_its_frequency_and_has_no_mirror_image(centre, hertz, size):
    for view in ("spectrogram", "average"):
        spectrum = kfft.spectrum(carrier(hertz).astype("c8"), RATE, center_freq=centre, fft_size=size, view=view)
        assert spectrum.frequencies == pytest.approx(centre + np.fft.fftshift(np.fft.fftfreq(size, 1 / RATE)), abs=1e-5)
        levels = spectrum.values[len(spectrum.values) // 2, 0]
        own, mirror = (abs(spectrum.frequencies - centre - side).argmin() for side in (hertz, -hertz))
        assert levels[own] == pytest.approx(0, abs=1e-3) and levels[mirror] < -120


@pytest.mark.parametrize("size", [2, 255, 1024])
def test_values_equal_the_reference(reference, size):
    values = kfft.spectrum(noise(), RATE, fft_size=size, hop_size=100, unit="complex").values[:, 0]
    assert values == pytest.approx(reference.iq(noise(), size, 100, unit="complex"), abs=1e-6)


def test_welch_equals_scipys_on_both_sides():
    expected = np.fft.fftshift(signal.welch(noise() + 1, RATE, return_onesided=False)[1])
    assert kfft.spectrum(noise() + 1, RATE, preset="welch").values[0, 0] == pytest.approx(expected, rel=1e-4)


def test_every_form_of_the_samples_gives_the_same_values():
    stored = np.random.default_rng(1).integers(0, 256, (5000, 2), "u1")
    parts = (stored - 127.5) / 128
    joined = parts @ [1, 1j]
    expected = kfft.spectrum(joined, RATE).values
    for samples in (stored, parts, np.asfortranarray(parts), joined.astype(">c8"), joined[:, None],
                    joined.repeat(2)[::2]):
        assert np.array_equal(kfft.spectrum(samples, RATE, iq=True).values, expected)
    stream = kfft.Analyser(RATE, iq=True)
    pieces = [stream.push(stored[:999]), stream.push(joined[999:]), stream.finish()]
    assert np.array_equal(np.concatenate([piece.values for piece in pieces]), expected)


@pytest.mark.parametrize("limits, ends", [
    ({"min_freq": 0}, [0, 1.05e6]), ({"max_freq": 0}, [-1.2e6, 0]),
    ({"min_freq": -4e5, "max_freq": -1e5}, [-3e5, -1.5e5]),
    ({"center_freq": 5.8e9, "min_freq": 5.8002e9, "max_freq": 9e9}, [5.8003e9, 5.80105e9])])
def test_the_limits_lie_on_the_axis_and_a_0_counts(limits, ends):
    assert kfft.spectrum(noise(), RATE, fft_size=16, **limits).frequencies[[0, -1]].tolist() == ends


def test_bands_and_a_lower_rate_keep_the_side_and_the_level():
    for options in ({"bands": 12}, {"input_rate": RATE // 4, "fft_size": 600}):
        spectrum = kfft.spectrum(carrier(-1e5), RATE, center_freq=1e8, view="average", **options)
        assert spectrum.frequencies[spectrum.values.argmax()] == pytest.approx(1e8 - 1e5)
        assert spectrum.values.max() == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("hertz", [0, 123456.7, -1199900, 1198500])
def test_the_meter_finds_a_peak_between_the_bins_of_either_side(hertz):
    figures = kfft.measure(0.5 * carrier(hertz), RATE, center_freq=5.8e9)
    assert figures["peak_frequency"] - 5.8e9 == pytest.approx(hertz, abs=1)
    assert [figures["peak_level"], figures["level"]] == pytest.approx([-6.02] * 2, abs=0.01)
    assert len(figures["bands"]) == 2048 and figures["cutoff"] is None


@pytest.mark.parametrize("view", ["spectrogram", "overview", "bars", "line", "average"])
def test_every_view_shows_a_signal_on_its_own_side_from_end_to_end(view):
    wavering = carrier(-6e5) * np.exp(20j * np.sin(np.arange(20000) / 300)) + noise(20000) / 20
    picture = kfft.draw(wavering, RATE, view=view, center_freq=5.8e9, legend=False, size=(200, 200),
                        min_db=-50, max_db=0)
    lit = picture[..., :3].max(axis=2) > 60
    along = lit[::-1].any(axis=1) if view in ("spectrogram", "overview") else lit[:190].any(axis=0)
    assert along[48:52].any() and not along[100:].any()


def test_a_curve_of_one_channel_parts_its_sidebands():
    picture = kfft.draw(carrier(3e5, 600000) + carrier(301000, 600000), RATE, view="average", min_freq=290000,
                        max_freq=310000, legend=False, size=(1000, 100), min_db=-40, max_db=0)
    assert (picture[50, [500, 525, 550], :3].max(axis=1) > 40).tolist() == [True, False, True]


@pytest.mark.parametrize("options", [
    {"freq_scale": "log"}, {"freq_scale": "mel"}, {"transform": "cqt"}, {"weighting": "a"}, {"tilt": 3}, {"iq": False},
    {"input_channel": 1}, {"figures": "tone"}, {"min_freq": 2e6}], ids=str)
def test_what_has_no_meaning_is_refused_by_name(options):
    with pytest.raises(kfft.Error, match=next(iter(options)).replace("_", "-")):
        kfft.measure(noise(), RATE, **options)


def test_real_samples_take_no_centre_and_complex_ones_have_no_inverse():
    for options in ({"center_freq": 1e8}, {"min_freq": -5}, {"iq": True}):
        with pytest.raises(kfft.Error, match="iq"):
            kfft.spectrum(noise().real, RATE, **options)
    with pytest.raises(kfft.Error, match="complex samples"):
        kfft.inverse(kfft.spectrum(noise(), RATE, unit="complex"))
