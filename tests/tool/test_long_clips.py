"""For the command, a file is one clip."""

import subprocess

import numpy as np
import pytest
from command import in_empty_folder  # noqa: F401
from command import ENVIRONMENT, KFFT, ffmpeg, files_in, noise, numbers, tone, write_wav


def test_whispers_clamp_spans_the_file_unless_frames_per_buffer_is_set():
    write_wav("a.wav", np.concatenate([np.zeros(31 * 16000), noise(1)]))
    whole = numbers("a.wav", "--preset", "whisper")
    assert whole.shape == (3200, 1, 80)
    np.testing.assert_allclose(whole[:3000], whole.max() - 2, atol=1e-6)
    np.testing.assert_allclose(numbers("a.wav", "--preset", "whisper", "--frames-per-buffer", 3000)[:3000], -1.5,
                               atol=1e-6)


def test_nemo_normalizes_over_more_frames_than_a_buffer_has():
    write_wav("a.wav", np.concatenate([noise(8.5) / 100, noise(0.5)]))
    options = ("a.wav", "--preset", "nemo", "--hop-size", 1, "--bands", 40)
    values = numbers(*options)
    assert len(values) == 144000
    assert np.array_equal(values, numbers(*options, "--frames-per-buffer", 144000))
    assert files_in() == ["a.wav", "out.npy"]


def test_memory_does_not_grow_with_the_clip():
    """The longer one has 80 MB of levels."""
    def peak_megabytes(seconds):
        words = ["numbers", write_wav("a.wav", noise(seconds)), "--preset", "mfcc", "--fft-size", "256", "--hop-size",
                 "1", "--cepstra", "2", "-o", f"{seconds}.npy"]
        # A child's record starts with its parent's size, so a small shell stands between them.
        script = '"$@" & while grep VmHWM /proc/$!/status; do sleep 0.01; done; wait $!'
        lines = subprocess.check_output(["sh", "-c", script, "sh", KFFT, *words], env=ENVIRONMENT, timeout=120)
        return max(map(int, lines.split()[1::3])) / 1024

    assert peak_megabytes(10) < peak_megabytes(3) + 25


def test_floats_beyond_full_scale_read_true():
    ffmpeg("-i", write_wav("a.wav", tone()), "-af", "volume=1e9:precision=double", "-c:a", "pcm_f32le", "b.wav")
    assert numbers("b.wav")[10].max() == pytest.approx(180 - 6.02, abs=0.01)
