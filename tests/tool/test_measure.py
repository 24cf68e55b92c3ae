"""The right values of `kfft measure` for whole files."""

import numpy as np
import pytest
from command import in_empty_folder  # noqa: F401
from command import ffmpeg, kfft, measured, table, tone, write_wav
from PIL import Image


@pytest.mark.parametrize("hertz, rate, seconds", [(45000, 384000, 0.2), (10, 200, 60), (60, 192000, 0.5)])
def test_the_figures_reach_beyond_the_bands_and_pass_over_an_offset(hertz, rate, seconds):
    [line] = measured(write_wav("a.wav", 0.02 + tone(seconds, hertz, rate) / 50, rate))
    assert [line["peak_frequency"], line["centroid"]] == pytest.approx([hertz] * 2, rel=0.02)
    assert line["peak_level"] == pytest.approx(-40, abs=0.1)


@pytest.mark.parametrize("rate", [30, 200])
def test_the_bands_of_a_low_rate_hold_its_sound(rate):
    [line] = measured(write_wav("a.wav", tone(8000 / rate, rate / 20, rate), rate))
    assert max(line["bands"]) == pytest.approx(-6, abs=0.1)


def test_bands_are_on_time_and_the_ends_are_clean():
    samples = tone(3, 1000, 48000) / 2
    samples[48000:96000] += tone(1, 50, 48000) / 2
    heading, rows = table(kfft("measure", write_wav("a.wav", samples, 48000), "--every", 0.125).stdout)
    bass, treble = (rows[:, [name.partition(".")[0] for name in heading].index(hertz)] for hertz in ("50", "1995"))
    assert bass[7:12] == pytest.approx(bass[16:11:-1], abs=0.1) and bass[8] > -14
    assert treble[[0, -1]].max() < -90


def test_rows_have_the_figures_of_the_summary():
    name = write_wav("a.wav", np.concatenate([np.zeros(48000), tone(1, 1500, 48000)]), 48000)
    [line] = measured(name)
    heading, rows = table(kfft("measure", name, "--every", 0.5).stdout)
    column = dict(zip(heading, rows.T))
    assert [key for key in line if key in column] == heading[1:heading.index("cutoff") + 1]
    assert column["leq"][-1] == pytest.approx(line["level"], abs=1e-3) and line["leq"] == line["level"]
    assert column["flux"].argmax() == 2 and line["cutoff"] is None and np.isnan(column["cutoff"]).all()


@pytest.mark.parametrize("gain", [-60, -20, 12])
def test_the_cutoff_of_music_is_the_same_at_any_gain(shared, gain):
    ffmpeg("-i", shared / "media/flac-cd-44k.flac", "-b:a", "128k", "a.mp3")
    for source, name in ((shared / "media/flac-cd-44k.flac", "cd.wav"), ("a.mp3", "mp3.wav")):
        ffmpeg("-i", source, "-af", f"aformat=flt,volume={gain}dB", "-c:a", "pcm_f32le", name)
    assert [line["cutoff"] for line in measured("cd.wav", "mp3.wav")] == [None, pytest.approx(16100, abs=100)]


@pytest.mark.parametrize("first", ["anull", "aresample=osf=s16:dither_method=triangular"])
def test_a_transcode_at_a_higher_rate_keeps_its_encoders_cutoff(shared, first):
    ffmpeg("-i", shared / "media/flac-cd-44k.flac", "-b:a", "128k", "a.mp3")
    ffmpeg("-i", "a.mp3", "-af", f"{first},aformat=flt,aresample=96000", "-sample_fmt", "s32", "a.flac")
    assert measured("a.flac")[0]["cutoff"] == pytest.approx(16000, abs=500)


def scene(blur, seed=1):
    """Like a photograph, it has less power the finer the detail."""
    radius = np.hypot(*np.meshgrid(np.fft.fftfreq(400), np.fft.fftfreq(320))) + 0.002
    bins = np.fft.fft2(np.random.default_rng(seed).normal(size=radius.shape))
    values = np.fft.ifft2(bins * np.exp(-2 * (np.pi * blur * radius) ** 2) / radius ** 1.3).real
    return np.clip(128 + 35 * (values - values.mean()) / values.std(), 0, 255)


def clip_of(frames, *encoding):
    for index, frame in enumerate(frames):
        Image.fromarray(np.rint(frame[:240, :320]).astype(np.uint8)).save(f"{index}.pgm")
    ffmpeg("-i", "%d.pgm", *encoding, "clip.avi")
    return "clip.avi"


def test_a_cut_adds_nothing_to_the_total_shift():
    shots = [scene(0, seed)[:, 20 - 2 * index:] for seed in (1, 2, 3) for index in range(3)]
    [line] = measured(clip_of(shots, "-c:v", "ffv1"))
    assert [line["shift_x"], line["shift_y"]] == pytest.approx([12, 0], abs=0.05)


@pytest.mark.parametrize("blur, right, down", [(2, 2, 0), (5, 2, 0), (5, 5, -3), (5, 0, 0)])
def test_soft_motion_jpeg_follows_the_content_and_not_the_blocks(blur, right, down):
    frames = [scene(blur)[20 - down * index:, 50 - right * index:] for index in range(11)]
    [line] = measured(clip_of(frames, "-c:v", "mjpeg", "-q:v", 5))
    assert [line["shift_x"], line["shift_y"]] == pytest.approx([10 * right, 10 * down], rel=0.05, abs=0.5)


def test_a_soft_object_does_not_move_a_detailed_scene():
    cover = np.exp(-(np.hypot(*np.ogrid[-120:200, -150:250]) / 45) ** 4)
    frames = [scene(0) * (1 - np.roll(cover, step, 1)) + np.roll(cover * scene(4, 2), step, 1) for step in (0, 3, 6)]
    assert measured(clip_of(frames, "-c:v", "mjpeg", "-q:v", 5))[0]["shift_x"] == pytest.approx(0, abs=0.3)


def test_flat_frames_stay_out_of_the_mean_sharpness_and_confidence():
    [still] = measured(clip_of([scene(0)] * 2, "-c:v", "ffv1"))
    [faded] = measured(clip_of([scene(0)] * 2 + [0 * scene(0)] * 2, "-c:v", "ffv1"))
    assert faded["sharpness"] == still["sharpness"] and faded["shift_confidence"] == pytest.approx(1, abs=1e-3)
