"""kfft.measure and kfft.measure_frames. tests/tool compares them with the command."""

import kfft
import numpy as np
import pytest


@pytest.mark.parametrize("rate", [48000, 173.61, 1 / 60])
def test_a_tone_has_its_level_and_frequency_at_any_rate(rate):
    figures = kfft.measure(0.5 * np.sin(2 * np.pi * 0.06 * np.arange(50000)), rate)
    assert [figures["rate"], figures["duration"]] == pytest.approx([rate, 50000 / rate])
    assert figures["peak_frequency"] == pytest.approx(0.06 * rate, rel=1e-3) and figures["cutoff"] is None
    assert [figures["level"], figures["peak_level"]] == pytest.approx([-6.02] * 2, abs=0.05)
    assert figures["frequencies"][figures["bands"].argmax()] == pytest.approx(0.06 * rate, rel=0.13)


def test_every_gives_arrays_over_time_and_channels_may_stay_apart():
    sound = np.sin(np.arange(20000) / 2)[:, None] * np.repeat([[1, 0], [0.1, 0]], 10000, axis=0)
    figures = kfft.measure(sound, 8000, every=1, channel_mode="separate")
    assert figures["time"].tolist() == [0, 1, 2] and figures["bands"].shape == (3, 2, len(figures["frequencies"]))
    assert figures["level"][0] - figures["level"][2] == pytest.approx(20, abs=0.01)
    assert (figures["bands"][:, 1] == -200).all()


def test_the_frames_of_a_generator_that_reuses_its_array_give_their_shifts():
    scene = np.random.default_rng(1).random((120, 160), "f4")

    def frames():
        frame = np.empty_like(scene)
        for step in range(4):
            frame[...] = np.roll(scene, (-2 * step, 3 * step), (0, 1))
            yield frame

    figures = kfft.measure_frames(frames())
    assert figures["shift_x"] == pytest.approx([0, 3, 3, 3], abs=0.05)
    assert figures["shift_y"] == pytest.approx([0, -2, -2, -2], abs=0.05)
    assert figures["brightness"] == pytest.approx([0.5] * 4, abs=0.02) and len(figures["radial"]) == 4


@pytest.mark.parametrize("side", [16, 24, 32, 48, 64, 80])
def test_unrelated_small_frames_are_cuts_and_related_ones_move(side):
    frames = np.random.default_rng(1).random((300, side, side))
    figures = kfft.measure_frames(frames)
    assert figures["shift_confidence"].max() < 0.25 and not figures["shift_x"].any()
    if side >= 32:
        moved = kfft.measure_frames([frames[0], np.roll(frames[0], 2, axis=1)])
        assert moved["shift_x"][1] == pytest.approx(2, abs=0.2)


def test_hourly_data_has_its_bands():
    day = np.sin(2 * np.pi * np.arange(24 * 365) / 24)
    figures = kfft.measure(day, 1 / 3600)
    assert figures["frequencies"][figures["bands"].argmax()] == pytest.approx(1 / 86400, rel=0.13)


@pytest.mark.parametrize("call, words", [
    (lambda: kfft.measure([0.0], 8000, every=1, interval=5), "only one"),
    (lambda: kfft.measure([], 8000), "no samples"),
    (lambda: kfft.measure(np.zeros((2, 999)), 8000), r"\(2, 999\)"),
    (lambda: kfft.measure([0.0], 8000, every=0), "every must be"),
    (lambda: kfft.measure([0.0], 8000, colormap="gray"), "does not apply"),
    (lambda: kfft.measure_frames([]), "no frames"),
    (lambda: kfft.measure_frames(np.zeros((64, 64, 3))), r"\(64, 64, 3\); for one image, pass \[image\]"),
    (lambda: kfft.measure_frames([np.zeros((64, 64)), np.zeros((32, 64))]), "frame 1 differs"),
    (lambda: kfft.measure_frames([np.full((64, 64), np.nan)]), "NaN"),
])
def test_an_error_says_what_was_given_and_what_is_taken(call, words):
    with pytest.raises(kfft.Error, match=words):
        call()


@pytest.mark.parametrize("weighting", ["a", "c"])
def test_the_weighted_level_of_an_odd_count_of_channels_is_the_mean_of_their_own(weighting):
    sound = np.random.default_rng(1).uniform(-1, 1, (9001, 3)).cumsum(axis=0).astype("f4") * np.float32([1, 2, 3]) / 500
    own = [kfft.measure(channel, 8000, weighting=weighting)["level"] for channel in sound.T]
    expected = 10 * np.log10(np.mean(10 ** (np.array(own) / 10)))
    assert kfft.measure(sound, 8000, weighting=weighting)["level"] == pytest.approx(expected, abs=1e-5)
