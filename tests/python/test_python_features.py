"""kfft.features: batches of clips as the models take them."""

from pathlib import Path

import kfft
import numpy as np
import pytest

BANDS_FIRST = ["whisper", "whisper-128", "librosa", "torchaudio", "mfcc", "hifigan"]
FRAMES_FIRST = ["ast", "nemo", "sherpa", "kaldi", "kaldi-mfcc", None]
FIXED_FRAMES = {"whisper": 3000, "whisper-128": 3000, "ast": 1024}


def noise(*shape):
    return np.random.default_rng(shape).uniform(-0.5, 0.5, shape).astype("f4")


def frames_first(preset, values):
    return np.swapaxes(values, -1, -2) if preset in BANDS_FIRST else values


@pytest.mark.parametrize("preset", BANDS_FIRST + FRAMES_FIRST)
def test_each_clip_of_a_ragged_list_equals_its_result_alone_on_any_threads(preset):
    clips = [noise(2, 150000), noise(9000) * 1e-3, noise(3, 44100), (noise(2, 30000) * 2**15).astype("i2"), noise(1500),
             noise(120000, 2).T, noise(2, 200000), noise(2, 100000) * 1e-2]
    values, lengths = kfft.features(clips, 44100, preset)
    assert values.dtype == np.float32 and values.flags.c_contiguous
    assert np.array_equal(kfft.features(clips, 44100, preset, n_threads=3).values, values)
    values = frames_first(preset, values)
    assert values.shape[:2] == (len(clips), FIXED_FRAMES.get(preset, lengths.max()))
    for clip, padded, length in zip(clips, values, lengths):
        alone = frames_first(preset, kfft.features([clip], 44100, preset).values[0])
        plain = kfft.spectrum(clip.T, 44100, preset=preset).values[:, 0]
        assert length == len(plain) and np.array_equal(padded[:len(alone)], alone) and not padded[len(alone):].any()
        # Whisper's last windows see zeros, where those of `spectrum` see a mirror image.
        own = length - 2 if preset in ("whisper", "whisper-128") else length
        assert np.array_equal(padded[:own], plain[:own])


@pytest.mark.parametrize("preset, key, absolute, of_peak", [
    ("whisper", "whisper_tensor", 5e-4, 0), ("ast", "ast", 2e-3, 0), ("nemo", "nemo", 2e-3, 0),
    ("kaldi", "kaldi", 2e-2, 0), ("sherpa", "sherpa", 2e-2, 0), ("kaldi-mfcc", "kaldi_mfcc", 5e-2, 0),
    ("hifigan", "hifigan", 5e-3, 0), ("mfcc", "mfcc", 5e-3, 0), ("librosa", "librosa", 0, 1e-5),
    ("torchaudio", "torchaudio", 0, 1e-4)])
def test_a_clip_in_a_batch_equals_what_its_extractor_stored(preset, key, absolute, of_peak):
    stored = np.load(Path(__file__).parents[1] / "pipelines/spectrum/stored_features.npz")
    expected = stored[key].T if preset == "whisper" else stored[key]
    values = kfft.features([noise(40000), stored["sound"]], 22050 if preset == "hifigan" else 16000, preset).values
    assert abs(frames_first(preset, values[1])[:len(expected)] - expected).max() <= absolute + of_peak * expected.max()


def test_every_form_of_a_batch_gives_the_same_values():
    batch = noise(3, 2, 8000)
    expected = kfft.features(list(batch), 16000, "kaldi").values
    for form in (batch, tuple(batch), iter(batch), batch.tolist(), np.asfortranarray(batch),
                 np.repeat(batch, 2, 2)[..., ::2]):
        np.testing.assert_allclose(kfft.features(form, 16000, "kaldi").values, expected, atol=1e-3)
    mono = kfft.features(batch[:, 0], 16000, "kaldi").values
    assert mono.shape == (3, 48, 80) and np.array_equal(kfft.features(batch[1, 0], 16000, "kaldi").values, mono[1:2])
    apart = kfft.features(batch, 16000, "kaldi", channel_mode="separate").values
    assert np.array_equal(apart[:, :, 0], mono)


def test_clips_may_each_have_their_own_rate():
    clips, rates = [noise(44100), noise(2, 8000), noise(22050), noise(999)], [44100, 8000, 44100, 999.5]
    values, lengths = kfft.features(clips, rates, "whisper")
    assert lengths.tolist() == [100, 100, 50, 99]
    for clip, rate, padded in zip(clips, rates, values):
        assert np.array_equal(padded, kfft.features([clip], rate, "whisper").values[0])


@pytest.mark.parametrize("preset, frames", [("whisper", 4000), ("ast", 3998)])
def test_a_long_clip_is_never_cut_and_an_empty_one_is_all_filling(preset, frames):
    values, lengths = kfft.features([noise(40 * 16000), noise(16000), noise(0)], 16000, preset)
    values = frames_first(preset, values)
    short = frames_first(preset, kfft.features(noise(16000), 16000, preset).values)
    assert values.shape[1] == frames and lengths[[0, 2]].tolist() == [frames, 0] and values[0, -1].std() > 0.01
    assert np.array_equal(values[1, :short.shape[1]], short[0]) and (values[1, 200:] == short[0, -1]).all()
    assert np.ptp(values[2]) == 0


def test_samples_that_are_not_finite_warn_in_every_call_and_spoil_no_other_clip():
    batch = noise(3, 8000)
    clean = kfft.features(batch, 16000, "nemo").values
    batch[1, 100] = np.nan
    for _ in range(2):
        with pytest.warns(RuntimeWarning, match="NaN"):
            values = kfft.features(batch, 16000, "nemo").values
        assert np.isfinite(values).all() and np.array_equal(values[::2], clean[::2])


@pytest.mark.parametrize("clips, rate, options, words", [
    (noise(16000, 2), 16000, {}, r"\(16000, 2\), which looks transposed.*\[clip.T\]"),
    (noise(4097, 32), 173.61, {}, r"\(4097, 32\), which looks transposed"),
    ([noise(99), noise(16000, 2)], 16000, {}, r"clip 1 has the shape \(16000, 2\)"),
    (noise(2, 2, 2, 99), 16000, {}, r"\(2, 2, 2, 99\), but features takes \(n,\), \(batch, n\)"),
    ([], 16000, {}, "no clips"),
    (["a.flac"], 16000, {}, "clip 0 must be an array, not str"),
    ([noise(99), np.arange(9)], 16000, {}, "int64 .* clip 1"),
    ([noise(99)] * 2, [16000], {}, "1 rates for 2 clips"),
    ([noise(99)] * 2, [16000, 8000], {}, "set input_rate"),
    ([noise(99), noise(2, 99)], 16000, {"channel_mode": "separate"}, "count of channels"),
    (noise(99), 16000, {"unit": "complex"}, "real values"),
    (noise(99), "whisper", {}, "the rate must be a finite number above 0, not 'whisper'"),
])
def test_an_error_says_what_was_given_and_what_is_taken(clips, rate, options, words):
    with pytest.raises(kfft.Error, match=words):
        kfft.features(clips, rate, **options)
