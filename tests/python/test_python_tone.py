"""figures="tone": distortion and noise."""

import kfft
import numpy as np
import pytest

HARMONICS = [-40, -60, -80, -100, -120]
SCALARS = ["tone_frequency", "tone_level", "thd", "thd_n", "snr", "sfdr", "enob"]


def sine(hertz, seconds, rate=48000, harmonics=()):
    turn = 2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate
    return np.sin(turn + 0.3) + sum(10 ** (db / 20) * np.sin(n * turn + n) for n, db in enumerate(harmonics, 2))


def rounded(sound, bits):
    return (np.round(sound * (2 ** (bits - 1) - 1)) * 2 ** (32 - bits)).astype("i4")


def tone(sound, rate=48000, **options):
    return kfft.measure(sound, rate, figures="tone", **options)


@pytest.mark.parametrize("bits, thd_n", [(16, -98.1), (24, -146.2), (32, -194.4)])
@pytest.mark.parametrize("rate, seconds", [(44100, 1), (48000, 5), (96000, 2)])
def test_a_full_scale_sine_has_the_noise_of_its_bits(bits, thd_n, rate, seconds):
    figures = tone(rounded(sine(997, seconds, rate), bits), rate)
    assert figures["thd_n"] == pytest.approx(thd_n, abs=0.3) and figures["enob"] == pytest.approx(bits, abs=0.05)
    assert [figures["tone_frequency"], figures["tone_level"]] == pytest.approx([997, 0], abs=1e-3)


@pytest.mark.parametrize("hertz", [20, 20.3, 375, 997, 3333.3])
@pytest.mark.parametrize("rate, seconds", [(44100, 2), (48000, 4)])
def test_planted_harmonics_read_true_on_and_off_the_bins(hertz, rate, seconds):
    figures = tone(0.5 * sine(hertz, seconds, rate, HARMONICS), rate, min_freq=20)
    assert figures["harmonics"] == pytest.approx(HARMONICS, abs=0.01)
    assert [figures[key] for key in ("tone_level", "thd", "sfdr")] == pytest.approx([-6.02, -39.96, 40], abs=0.01)


def test_one_window_has_the_figures_of_the_reference(reference):
    sound = 0.5 * sine(1234.5, 65536 / 48000, harmonics=HARMONICS) + np.random.default_rng(1).normal(0, 1e-5, 65536)
    figures = tone(sound, min_freq=100, max_freq=20000)
    for name, value in reference.tone(sound, 48000, 100, 20000).items():
        assert figures[name.replace("-", "_")] == pytest.approx(value, abs=1e-4), name


@pytest.mark.parametrize("steady, fade, lead", [(0.6, 0, 0.9), (1, 0.3, 0.2), (2, 0.01, 1.3), (3, 2, 0), (4, 10, 0.5)])
def test_silence_and_fades_spoil_nothing(steady, fade, lead):
    sound = sine(997, steady + 2 * fade)
    time = np.arange(len(sound)) / 48000
    sound *= np.sin(np.pi / 2 * np.clip(np.minimum(time, time[::-1]) / (fade or 1e-9), 0, 1)) ** 2
    figures = tone(rounded(np.pad(sound, (round(lead * 48000), 30000)), 24))
    assert [figures["thd_n"], figures["tone_level"]] == pytest.approx([-146.2, 0], abs=0.3)


@pytest.mark.parametrize("lead", [3, 3.2, 3.4])
@pytest.mark.parametrize("faint", [50, 997])
def test_a_short_tone_counts_and_not_the_faint_one_around_it(lead, faint):
    sound = 1e-3 * sine(faint, 10) + np.random.default_rng(1).normal(0, 1e-5, 480000)
    sound[round(lead * 48000):][:72000] += 0.5 * sine(997, 1.5, harmonics=[-40])
    figures = tone(sound, min_freq=100 if faint == 997 else 0)
    assert [figures["tone_level"], figures["thd"]] == pytest.approx([-6.02, -40], abs=0.05)
    assert figures["snr"] == pytest.approx(53.98 if faint == 50 else 90.97, abs=0.3)


def test_a_long_tone_counts_after_louder_words():
    sound = np.concatenate([np.random.default_rng(1).normal(0, 0.3, 144000), 0.1 * sine(1000, 10, harmonics=[-70])])
    assert tone(sound)["thd_n"] == pytest.approx(-70, abs=0.01)


def test_the_band_and_the_weighting_leave_hum_out_and_hum_hides_no_harmonic():
    sound = 0.5 * (sine(3000, 4, harmonics=[-100, -110]) + 1e-3 * sine(50, 4))
    assert tone(sound)["thd_n"] == pytest.approx(-60, abs=0.05)
    assert tone(sound)["harmonics"][:2] == pytest.approx([-100, -110], abs=0.05)
    assert tone(sound, weighting="a")["snr"] == pytest.approx(60 + 30.3 + 1.2, abs=0.2)
    narrow = tone(sound, min_freq=400, max_freq=7000)
    assert narrow["thd_n"] == pytest.approx(-100, abs=0.05) and np.isnan(narrow["harmonics"][1:]).all()


@pytest.mark.parametrize("sound", [
    np.zeros(200000), np.random.default_rng(1).normal(size=200000), sine(700, 4) + sine(1209, 4), sine(997, 0.001),
    np.concatenate([sine(hertz, 3) for hertz in (300, 400, 500)])], ids=["silence", "noise", "two", "blip", "steps"])
def test_where_no_tone_dominates_there_are_no_figures(sound):
    assert [tone(sound)[key] for key in [*SCALARS, "harmonics"]] == [None] * 8


def test_separate_channels_have_one_of_each():
    sound = np.column_stack([sine(500, 3, harmonics=[-50]), np.zeros(144000), 0.1 * sine(800, 3)])
    figures = tone(sound, channel_mode="separate")
    assert figures["tone_frequency"] == pytest.approx([500, np.nan, 800], abs=1e-3, nan_ok=True)
    assert figures["harmonics"].shape == (3, 5) and figures["harmonics"][0, 0] == pytest.approx(-50, abs=0.01)
    assert tone(sound, input_channel=3)["tone_level"] == pytest.approx(-20, abs=0.01)
    assert tone(sound[:, :2], channel_mode="downmix")["tone_level"] == pytest.approx(-6.02, abs=0.01)


def test_the_window_is_long_whatever_the_interval_the_size_and_the_rate_of_the_analysis():
    figures = tone(rounded(sine(997, 3), 24), every=0.1, fft_size=256, input_rate=16000)
    assert np.isnan(figures["thd_n"][:13]).all() and figures["thd_n"][13:] == pytest.approx([-146.2] * 17, abs=0.3)
    assert figures["harmonics"].shape == (30, 5)


def test_the_picture_shows_a_harmonic_that_short_windows_would_hide():
    picture = kfft.draw(sine(100, 3, harmonics=[-120]), 48000, figures="tone", legend=False, size=(400, 200),
                        min_freq=50, max_freq=800, min_db=-200, max_db=0)
    heights = (picture[..., :3].max(axis=2) > 120).argmax(axis=0)
    assert heights[[100, 200]] == pytest.approx([0, 120], abs=2) and picture[:190, 150, :3].max() < 60
