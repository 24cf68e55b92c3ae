"""The command and the Python package give the same values."""

import numpy as np
import pytest
from command import in_empty_folder  # noqa: F401
from command import ffmpeg, kfft, measured, noise, numbers, table, tone, write_wav

package = pytest.importorskip("kfft")
SOUND = np.stack([noise(3, 44100) / 9 + tone(3, 440, 44100), tone(3, 3000, 44100)], axis=1)
WORDS = np.round(SOUND * 32767).astype("i2")


def flags(options):
    return [word for name, value in options.items() for word in ("--" + name.replace("_", "-"), value)]


@pytest.mark.parametrize("options", [{}, {"weighting": "a"}, {"freq_scale": "mel", "bands": 20, "input_channel": 2}])
def test_measure_gives_every_figure_of_the_command(options):
    [line] = measured(write_wav("a.wav", SOUND, 44100), *flags(options))
    figures = package.measure(WORDS, 44100, **options)
    assert line.keys() - figures.keys() <= {"file", "media", "format", "depth", "bit_rate"}
    for key, value in figures.items():
        assert value == pytest.approx(line[key], rel=1e-4, abs=1e-3), key


def test_measure_gives_the_rows_of_the_command():
    heading, rows = table(kfft("measure", write_wav("a.wav", SOUND, 44100), "--every", 0.4).stdout)
    figures = package.measure(WORDS, 44100, every=0.4)
    columns = [figures[name] for name in heading[:-len(figures["frequencies"])]]
    np.testing.assert_allclose(np.column_stack([*columns, figures["bands"]]), rows, rtol=1e-4, atol=1e-3)


def test_measure_frames_gives_the_rows_of_the_command():
    scene = np.random.default_rng(1).integers(0, 256, (96, 128), "u1")
    frames = np.stack([np.roll(scene, step * step, 1) for step in range(5)])
    frames.tofile("a.gray")
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", "128x96", "-i", "a.gray", "-c:v", "png", "a.mov")
    heading, rows = table(kfft("measure", "a.mov", "--frames").stdout)
    figures = package.measure_frames(frames)
    np.testing.assert_allclose(np.column_stack([figures[name] for name in heading[1:]]), rows[:, 1:], atol=1e-3)


@pytest.mark.parametrize("options", [{"preset": "welch"}, {"view": "average", "freq_scale": "octave"}])
def test_an_average_is_one_frame_of_numbers(options):
    values = numbers(write_wav("a.wav", SOUND, 44100), *flags(options))
    assert len(values) == 1 and np.array_equal(values, package.spectrum(WORDS, 44100, **options).values)
