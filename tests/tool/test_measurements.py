"""--figures and --reference."""

import numpy as np
import pytest
from command import ffmpeg, in_empty_folder, kfft, measured, noise, table, tone, write_wav  # noqa: F401
from PIL import Image
from scipy import signal
from scipy.io import wavfile

SOUNDS = ["jfk.flac", "librispeech-198-209-0000.ogg", "trumpet.ogg", "brahms-hungarian-5.ogg", "vibe-ace.ogg"]


def test_a_tone_in_json_and_in_rows_for_one_channel_and_for_each():
    write_wav("a.wav", np.column_stack([tone(4, 997) + tone(4, 2991) / 100, np.zeros(64000)]))
    [one], [each] = (measured("a.wav", "--figures=tone", flag)
                     for flag in ("--input-channel=1", "--channel-mode=separate"))
    assert [one["thd"], one["harmonics"][1], one["tone_frequency"]] == pytest.approx([-40, -40, 997], abs=0.01)
    assert each["thd"] == [one["thd"], None] and each["harmonics"] == [one["harmonics"], [None] * 5]
    heading, rows = table(kfft("measure", "a.wav", "--figures=tone", "--channel-mode=separate", "--every=2").stdout)
    assert rows[:, heading.index("harmonic_3")] == pytest.approx([-40, np.nan] * 2, abs=0.01, nan_ok=True)
    assert rows[0, heading.index("tone_level")] == pytest.approx(-6.02, abs=0.01)


def test_music_and_speech_have_no_tone_and_nothing_in_common(shared):
    paths = [shared / "media" / name for name in SOUNDS]
    assert {(each["thd_n"], each["harmonics"]) for each in measured(*paths, "--figures=tone")} == {(None, None)}
    for index, path in enumerate(paths[:-1]):
        assert {each["delay"] for each in measured(*paths[index + 1:], "--reference", path)} == {None}


@pytest.mark.parametrize("name", SOUNDS)
def test_speech_and_music_have_their_delay_after_a_filter_an_encoder_or_an_inversion(shared, name):
    ffmpeg("-i", shared / "media" / name, "-t", 8, "-ac", 1, "-ar", 44100, "-af", "volume=0.5", "a.wav")
    sound = np.pad(wavfile.read("a.wav")[1] / 32768, (777, 0))
    write_wav("b/filtered.wav", signal.sosfiltfilt(signal.butter(4, 0.05, output="sos"), sound), 44100)
    ffmpeg("-i", write_wav("b/inverted.wav", -sound, 44100), "-af", "volume=-1", "-b:a", "64k", "b/lossy.mp3")
    results = measured("b", "--reference", "a.wav")
    assert [each["delay"] * 44100 for each in results] == pytest.approx([777] * 3, abs=1)
    assert [each["inverted"] for each in results] == [False, True, False]


@pytest.mark.parametrize("heard", [slice(0, 30000), slice(0, None), slice(9000, None)])
def test_recordings_of_other_lengths_are_compared_where_both_have_sound(heard):
    write_wav("reference.wav", np.column_stack([noise(4), noise(4)]))
    write_wav("a.wav", np.concatenate([np.zeros(500), noise(4) / 2, noise(3)[::-1]])[heard])
    [figures] = measured("a.wav", "--reference", "reference.wav", "--freq-scale=linear")
    assert figures["delay"] * 16000 == pytest.approx(500 - heard.start, abs=0.01) and figures["inverted"] is False
    assert figures["gain"] == pytest.approx([-6.02] * 1025, abs=0.01) and min(figures["coherence"]) > 0.999


def test_a_reference_at_another_rate_is_converted_and_has_nothing_above_its_own():
    write_wav("reference.wav", noise(3))
    write_wav("a.wav", np.pad(signal.resample(noise(3), 3 * 48000), (4801, 0)) / 2, 48000)
    [figures] = measured("a.wav", "--reference", "reference.wav")
    assert figures["delay"] * 48000 == pytest.approx(4801, abs=0.1)
    assert figures["gain"][10:25] == pytest.approx([-6.02] * 15, abs=0.02) and figures["gain"][-2:] == [None, None]


def test_raw_describes_only_the_reference_if_only_that_is_named_so():
    np.round(noise(2) * 32767).astype("<i2").tofile("reference.raw")
    write_wav("a.wav", np.pad(noise(2), (160, 0)))
    assert measured("a.wav", "--reference=reference.raw", "--raw=s16", "--rate=16000")[0]["delay"] == 0.01
    assert "header" in kfft("measure", "a.wav", "--raw=s16", "--rate=16000").stderr


def test_a_long_delay_keeps_its_samples_in_json():
    write_wav("reference.wav", noise(130, 8000)[-80000:], 8000)
    write_wav("a.wav", noise(130, 8000)[1:], 8000)
    assert measured("a.wav", "--reference=reference.wav", "--max-delay=600")[0]["delay"] == 119.999875


def test_rows_and_pictures_of_a_pair():
    write_wav("reference.wav", noise(2))
    write_wav("a.wav", -np.pad(noise(2), (16, 0))[:32000] / 2)
    heading, rows = table(kfft("measure", "a.wav", "--reference=reference.wav", "--every=1").stdout)
    columns = [heading.index(name) for name in ("delay", "inverted", "gain_1000", "coherence_1000")]
    assert rows[:, columns] == pytest.approx(np.array([[0.001, 1, -6.02, 1]] * 2), abs=1e-3)
    kfft("draw", "a.wav", "--reference=reference.wav", "--no-legend", "--min-db=-12.04", "--max-db=0")
    pixels = np.asarray(Image.open("a.png").convert("RGB"))
    assert pixels[:360, 900, 0].argmax() == pytest.approx(180, abs=2)


@pytest.mark.parametrize("words, status, cause", [
    ("measure a.wav --figures transfer", 2, "mono"),
    ("measure a.wav --reference none.wav", 1, "the reference none.wav"),
    ("measure a.wav --reference -", 2, "standard input"), ("live --reference a.wav", 2, "needs a file"),
    ("measure a.wav --reference b.wav --force -o b.wav", 1, "is an input"),
    ("draw a.wav --figures tone --view bars", 2, "--view average"),
    ("measure a.wav --reference b.wav", 0, "--max-delay"),
    ("draw a.wav --reference b.wav --media video", 2, "applies to sound")])
def test_a_wrong_call_names_its_cause(words, status, cause):
    write_wav("a.wav", noise(1))
    write_wav("b.wav", noise(1)[::-1])
    assert cause in kfft(*words.split(), status=status).stderr
