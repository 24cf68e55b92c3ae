"""kfft.spectrum, kfft.Analyser and kfft.inverse on sound."""

import copy
import dataclasses
import wave

import kfft
import numpy as np
import pytest

RATE = 16000


def noise(*shape):
    return np.random.default_rng(1).uniform(-0.5, 0.5, shape).astype("f4")


def test_complex_values_are_numpys_at_the_stated_times_and_frequencies():
    sound = noise(5000, 2)
    s = kfft.spectrum(sound, RATE, fft_size=400, hop_size=150, unit="complex", normalization="none", padding="none")
    window = np.hanning(401)[:-1, None]
    expected = [np.fft.rfft(sound[at:at + 400] * window, axis=0).T for at in range(0, 4601, 150)]
    assert s.values.dtype == np.complex64
    np.testing.assert_allclose(s.values, expected, atol=1e-5)
    np.testing.assert_allclose(s.times, np.arange(200, 4801, 150) / RATE)
    np.testing.assert_allclose(s.frequencies, np.fft.rfftfreq(400, 1 / RATE))


def test_a_full_scale_sine_reads_zero_decibels():
    s = kfft.spectrum(np.sin(2 * np.pi * 1000 * np.arange(RATE) / RATE), RATE)
    assert (s.values.shape, s.values.dtype) == ((32, 1, 1025), np.float32)
    assert s.frequencies[s.values[16, 0].argmax()] == 1000 and s.values[16].max() == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("preset, tolerance", [
    ("whisper", 5e-4), ("whisper-128", 5e-4), ("kaldi", 2e-2), ("nemo", 2e-3), ("sherpa", 2e-2), ("hifigan", 5e-3),
    ("mfcc", 5e-3), ("kaldi-mfcc", 5e-2)])
def test_a_preset_equals_its_tool_on_speech(shared, preset, tolerance):
    with wave.open(str(shared / "expected/jfk-16k.wav")) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    rate = 22050 if preset == "hifigan" else RATE
    expected = np.load(shared / "expected/jfk-16k.npz")[preset.replace("-", "_")]
    stream = kfft.Analyser(rate, preset=preset)
    for pieces in [kfft.spectrum(sound, rate, preset=preset)], [stream.push(sound), stream.finish()]:
        np.testing.assert_allclose(np.concatenate([piece.values[:, 0] for piece in pieces]), expected, 0, tolerance)


def test_whispers_clamp_spans_a_clip_longer_than_its_buffer():
    sound = np.concatenate([np.zeros(31 * RATE, "f4"), noise(RATE)])
    values = kfft.spectrum(sound, RATE, preset="whisper").values
    assert values.shape == (3200, 1, 80)
    np.testing.assert_allclose(values[:3000], values.max() - 2, atol=1e-6)


def test_a_clip_may_have_more_frames_than_a_buffer():
    frames = kfft.options()["frames_per_buffer"].range[1] + 5
    assert kfft.spectrum(np.zeros(frames - 1, "i2"), RATE, fft_size=2, hop_size=1).values.shape == (frames, 1, 2)


@pytest.mark.parametrize("kind", ["i1", "u1", "i2", ">i2", "u2", "i4", "u4", "f2", ">f4", "f8", "g"])
def test_every_type_has_its_own_full_scale(kind):
    dtype, exact = np.dtype(kind), np.round(noise(3000, 2) * 256).clip(-128, 127) / 128
    half = 1 if dtype.kind == "f" else 2 ** (8 * dtype.itemsize - 1)
    stored = ((exact.astype("f8") + (dtype.kind == "u")) * half).astype(dtype)
    expected = kfft.spectrum(exact, RATE).values
    assert np.array_equal(kfft.spectrum(stored, RATE).values, expected)
    stream = kfft.Analyser(RATE, 2)
    assert np.array_equal(np.concatenate([stream.push(stored).values, stream.finish().values]), expected)


@pytest.mark.parametrize("view", [
    lambda a: a[::2], lambda a: a[::-1], lambda a: a[:, 1], lambda a: a[:, ::-2], np.asfortranarray,
    lambda a: np.asfortranarray(a)[100:, ::-1], lambda a: np.broadcast_to(a[:, :1].copy(), a.shape),
    lambda a: np.frombuffer(b"." + a.tobytes(), a.dtype, offset=1), lambda a: a.tolist()])
def test_the_order_of_memory_changes_no_value(view):
    sound = view(noise(4000, 3))
    assert np.array_equal(kfft.spectrum(sound, RATE, channel_mode="separate").values,
                          kfft.spectrum(np.array(sound, "f4", order="C"), RATE, channel_mode="separate").values)


@pytest.mark.parametrize("transform, scale", [("stft", "linear"), ("stft", "chroma"), ("stft", "octave"),
                                              ("multi", "octave"), ("cqt", "note")])
def test_threads_change_no_byte(transform, scale):
    one, two = (kfft.spectrum(noise(600_000), RATE, transform=transform, freq_scale=scale, n_threads=threads)
                for threads in (1, 2))
    assert one.values.tobytes() == two.values.tobytes()


@pytest.mark.parametrize("options", [{"fft_size": 256}, {"preset": "whisper"}, {"unit": "complex"}, {"smoothing": 0.1},
                                     {"freq_scale": "octave", "weighting": "a"}, {"freq_scale": "chroma"}])
def test_a_stream_in_any_blocks_gives_the_clips_frames(options):
    sound = noise(20000, 2)
    whole = kfft.spectrum(sound, RATE, **options)
    stream = kfft.Analyser(RATE, channels=2, **options)
    for cuts in [0, 1, 1, 3, 9000], [777]:
        pieces = [stream.push(block) for block in np.split(sound, cuts)] + [stream.finish()]
        assert np.array_equal(np.concatenate([piece.values for piece in pieces]), whole.values)
        assert np.array_equal(np.concatenate([piece.times for piece in pieces]), whole.times)
        assert np.array_equal(pieces[0].frequencies, whole.frequencies)
        with pytest.raises(kfft.Error, match="reset"):
            stream.push(sound)
        stream.reset()


def test_no_samples_give_no_frames():
    assert kfft.spectrum([], RATE).values.shape == kfft.Analyser(RATE, 2).push([]).values.shape == (0, 1, 1025)
    assert kfft.inverse(kfft.spectrum(np.zeros((0, 2)), RATE, unit="complex")).shape == (0, 2)


@pytest.mark.parametrize("shape", [(1,), (5001,), (70001, 2)])
def test_the_inverse_gives_the_clip_back(shape):
    sound = noise(*shape)
    rebuilt = kfft.inverse(kfft.spectrum(sound, RATE, unit="complex", fft_size=500, window="hamming"))
    np.testing.assert_allclose(rebuilt, sound.reshape(len(sound), -1), atol=1e-6)


def test_the_inverse_follows_edits():
    low, high = (np.sin(2 * np.pi * hz * np.arange(RATE) / RATE) / 2 for hz in (500, 3000))
    s = kfft.spectrum(low + high, RATE, unit="complex")
    edited = dataclasses.replace(s, values=s.values * (s.frequencies < 1000).astype(float))
    np.testing.assert_allclose(kfft.inverse(edited)[2048:-2048, 0], low[2048:-2048], atol=1e-4)
    with pytest.raises(kfft.Error, match="100 bins"):
        kfft.inverse(dataclasses.replace(s, values=s.values[..., :100]))


def test_samples_that_are_not_finite_warn_at_the_callers_line():
    with pytest.warns(RuntimeWarning, match="NaN") as caught:
        assert np.isfinite(kfft.spectrum([0, np.nan, np.inf], RATE).values).all()
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("call, words", [
    (lambda: kfft.spectrum(np.zeros((2, 48000)), RATE), "transposed"),
    (lambda: kfft.spectrum(np.zeros((32, 16000)), RATE), "For a batch of clips, use kfft.features"),
    (lambda: kfft.spectrum(np.zeros((1, 40)), RATE), "transposed"),
    (lambda: kfft.Analyser(RATE, 2).push(np.zeros((2, 5))), "transposed"),
    (lambda: kfft.Analyser(RATE, 2).push(np.zeros(2)), "channels=2"),
    (lambda: kfft.spectrum(np.zeros((4, 1, 100)), RATE), r"\(4, 1, 100\).*kfft.features"),
    (lambda: kfft.spectrum(np.zeros((100, 0)), RATE), "channel count"),
    (lambda: kfft.spectrum(np.zeros((100, 65)), RATE), "channel count"),
    (lambda: kfft.spectrum(np.arange(9), RATE), "int64"),
    (lambda: kfft.spectrum([[1j, 1j]], RATE), "complex ones must be"),
    (lambda: kfft.spectrum(None, RATE), "real numbers"),
    (lambda: kfft.spectrum("song.flac", RATE), "decode the file"),
    (lambda: kfft.spectrum([0.0], 2**32 + RATE), "rate"),
    (lambda: kfft.spectrum([0.0], 0), "rate"),
    (lambda: kfft.spectrum([0.0], 1e-9), "rate"),
    (lambda: kfft.spectrum([0.0], 44100, input_rate=16), "a factor of more than 256"),
    (lambda: kfft.spectrum([0.0], RATE, fftsize=1), "nearest is fft.size"),
    (lambda: kfft.spectrum([0.0], RATE, n_fft=512), "nearest is fft_size"),
    (lambda: kfft.spectrum([0.0], RATE, hop_length=512), "nearest is hop_size"),
    (lambda: kfft.spectrum([0.0], RATE, n_mels=80), "nearest is bands"),
    (lambda: kfft.spectrum([0.0], RATE, window="han"), "one of hann"),
    (lambda: kfft.spectrum([0.0], RATE, fft_size=100.5), "whole number"),
    (lambda: kfft.spectrum([0.0], RATE, smoothing=np.nan), "smoothing"),
    (lambda: kfft.spectrum([0.0], RATE, window=np.ones(9)), "not ndarray"),
    (lambda: kfft.spectrum([0.0], RATE, window="hann\0"), "null"),
    (lambda: kfft.spectrum(np.zeros(2**29, "i1"), RATE, fft_size=2**19, hop_size=1), "no memory"),
    (lambda: kfft.spectrum([0.0], RATE, colormap="gray"), "colormap does not apply to audio numbers; .* pictures"),
    (lambda: kfft.Analyser(RATE, interval=5), "interval does not apply to audio numbers; .* the audio meter"),
    (lambda: kfft.inverse(kfft.spectrum([0.0], RATE)), "unit="),
    (lambda: kfft.inverse(np.zeros(3, complex)), "kfft.Spectrum"),
    (lambda: kfft.inverse(kfft.Analyser(RATE, unit="complex").push(noise(9000))), "piece of a stream"),
])
def test_bad_input_is_a_value_error_that_names_the_cause(call, words):
    with pytest.raises(ValueError, match=words) as caught:
        call()
    assert caught.type is kfft.Error


def test_every_option_is_a_keyword_with_help():
    listed = kfft.options()
    assert listed["fft_size"].default == 2048 and "whisper" in listed["preset"].choices
    defaults = {name: option.default for name, option in listed.items() if "audio-numbers" in option.jobs}
    sound = noise(3000)
    assert np.array_equal(kfft.spectrum(sound, RATE, **defaults).values, kfft.spectrum(sound, RATE).values)
    for function, job in (kfft.spectrum, "audio-numbers"), (kfft.draw, "audio-pictures"):
        for name, option in listed.items():
            assert (f"\n{name}=" in function.__doc__) == (job in option.jobs), name


def test_one_dict_of_options_serves_a_spectrum_and_its_inverse():
    options = {"unit": "complex", "fft_size": 64, "channel_mode": "separate"}
    sound = noise(500)
    s = kfft.spectrum(sound, RATE, **options)
    np.testing.assert_allclose(kfft.inverse(s, **options, backend="software")[:, 0], sound.ravel(), atol=1e-5)
    with pytest.raises(kfft.Error, match="bands does not apply to the audio inverse"):
        kfft.inverse(s, bands=8)


def test_options_may_be_numpy_scalars_or_none():
    s = kfft.spectrum(noise(3000), np.float64(RATE), fft_size=np.int64(64), drop_last_frame=np.True_, bands=None)
    assert s.options == {"fft_size": "64", "drop_last_frame": "true"} and s.values.shape == (187, 1, 33)


def test_numpy_takes_a_result_as_its_values():
    result = kfft.spectrum(np.ones(4000), RATE, fft_size=64)
    assert np.asarray(result) is result.values
    assert np.asarray(result, np.float64).dtype == np.float64
    assert not np.shares_memory(np.array(result), result.values)


class OnlyDLPack:
    def __init__(self, array):
        self._array = array

    def __dlpack__(self, **request):
        return self._array.__dlpack__(**request)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


@pytest.mark.parametrize("call", [
    lambda x: kfft.spectrum(x, RATE), lambda x: kfft.Analyser(RATE, 20, fft_size=16).push(x), kfft.fft.rfft2,
    lambda x: kfft.features([x], RATE).values, lambda x: kfft.resample(x, 2, 3), kfft.spectrum_2d,
    lambda x: kfft.measure(x, RATE)["bands"], lambda x: kfft.measure_frames([x])["radial"]])
def test_an_object_that_offers_only_dlpack_is_an_array(call):
    array = noise(20, 40)[:, ::2]
    assert np.array_equal(call(OnlyDLPack(array)), call(array))


def test_a_stack_that_offers_only_dlpack_is_its_frames():
    stack = noise(3, 20, 40)
    np.testing.assert_equal(kfft.measure_frames(OnlyDLPack(stack)), kfft.measure_frames(stack))


def test_no_call_is_changed_by_the_one_before_or_by_edits_to_its_result():
    def both():
        return kfft.spectrum(noise(5000), RATE, smoothing=1), kfft.spectrum_2d(noise(20, 30), smoothing=1)

    expected = copy.deepcopy(both())
    for result in kfft.spectrum(noise(7000) * 9, RATE, smoothing=1), kfft.spectrum_2d(noise(20, 30) * 9, smoothing=1):
        (result.frequencies if result.rate else result.frequencies[1]).fill(0)
        result.options.clear()
    np.testing.assert_equal([vars(each) for each in both()], [vars(each) for each in expected])


def test_small_frames_have_the_same_bytes_in_a_stream_and_a_clip_on_a_narrow_backend():
    sound = np.random.default_rng(1).uniform(-1, 1, (9000, 2)).astype("f4")
    options = dict(backend="software", fft_size=256)
    stream = kfft.Analyser(8000, channels=2, **options)
    frames = np.concatenate([stream.push(sound).values, stream.finish().values])
    assert np.array_equal(frames, kfft.spectrum(sound, 8000, **options).values)
