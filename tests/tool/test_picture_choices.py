"""The window, the range and the axes that `draw` and `video` choose."""

import os
from pathlib import Path

import numpy as np
import pytest
from command import in_empty_folder  # noqa: F401
from command import ffmpeg, kfft, noise, tone, write_wav
from PIL import Image

GREY = ["--no-legend", "--colormap", "gray"]


def drawn(*words):
    kfft("draw", *words, "-o", "out.png", "--force")
    return np.asarray(Image.open("out.png").convert("L")).astype(int)


def last_frame(*words):
    kfft("video", *words, "--size", "480x270", "-o", "out.mp4", "--force")
    frames = np.frombuffer(ffmpeg("-i", "out.mp4", "-f", "rawvideo", "-pix_fmt", "gray", "-"), np.uint8)
    return frames.reshape(-1, 270, 480)[-1].astype(int)


@pytest.mark.parametrize("rate", [22050, 44100, 96000])
def test_each_key_of_a_piano_lies_in_its_own_lane(rate):
    write_wav("a.wav", np.concatenate([tone(1, 27.5 * 2 ** (key / 12), rate) for key in range(88)]), rate)
    grey = drawn("a.wav", *GREY, "--freq-scale", "note", "--size", "440x88", "--max-db", 0)
    assert list(87 - grey[:, 2::5].argmax(0)) == list(range(88))


def test_a_log_axis_reaches_a_slow_rhythm():
    grey = drawn(write_wav("a.wav", tone(60, 10, 200), 200), *GREY, "--freq-scale", "log", "--size", "100x200",
                 "--max-db", 0)
    assert 0.5 * 200 ** (1 - (grey[:, 50].argmax() + 0.5) / 200) == pytest.approx(10, rel=0.03)


@pytest.mark.parametrize("zoom", [[], ["--max-freq", 1500], ["--start", 1, "--end", 1.3]])
def test_a_dc_offset_leaves_a_quiet_tone_its_colour(zoom):
    sound = tone(2, 1200) / 100 + noise(2) / 2000
    plain, offset = (drawn(write_wav("a.wav", sound + shift), *GREY, *zoom, "--size", "400x300") for shift in (0, 0.4))
    row = plain[:, 200].argmax()
    assert plain[row, 200] > 235 and np.median(offset[row]) > 235


def test_a_transcode_shows_its_cliff():
    original = Path(os.environ.get("KFFT_SHARED", "/nonexistent")) / "media/flac-cd-44k.flac"
    if not original.exists():
        pytest.skip("the shared media are absent")
    ffmpeg("-i", original, "-b:a", "128k", "cd.mp3")
    # A row for each kilohertz.
    cd, mp3 = (np.median(drawn(name, *GREY)[:1:-1][:704].reshape(22, -1), 1) for name in (original, "cd.mp3"))
    assert cd[17:20].min() > 25 and mp3[14] > 25 and mp3[17:20].max() == 0


def test_a_video_of_a_short_sound_ends_as_its_picture():
    write_wav("a.wav", (tone(1.5) * (np.arange(24000) % 4000 < 1000) + noise(1.5) / 30) / 100)
    picture, frame = drawn("a.wav", *GREY, "--size", "480x270"), last_frame("a.wav", *GREY)
    assert frame.mean() == pytest.approx(picture.mean(), abs=20) and frame.max() > 230
    # A scrolling picture has already begun its next column.
    assert np.corrcoef(frame[:, :-1].ravel(), picture[:, 1:].ravel())[0, 1] > 0.9


def test_a_video_of_a_range_has_the_files_time_under_it():
    write_wav("a.wav", np.zeros(16000 * 63))
    early, late = (last_frame("a.wav", "--start", start, "--end", start + 1) for start in (2, 62))
    changed = np.flatnonzero(np.abs(early - late).max(1) > 60)
    assert changed.size and changed.min() > 235
