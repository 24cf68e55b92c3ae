"""view="average", the preset "welch" and overlap."""

import kfft
import numpy as np
import pytest
import scipy.signal

EEG_RATE = 173.61


def signal(*shape):
    random = np.random.default_rng(shape)
    return (40 + random.normal(0, 5, shape).T + 20 * np.sin(0.37 * np.arange(shape[0]))).T


@pytest.mark.parametrize("ours, theirs", [
    ({}, {}),
    ({"fft_size": 255}, {"nperseg": 255}),
    ({"fft_size": 1000, "overlap": 0.9}, {"nperseg": 1000, "noverlap": 900}),
    ({"fft_size": 512, "window_size": 301}, {"nperseg": 301, "nfft": 512}),
    ({"overlap": 0, "window": "hamming"}, {"noverlap": 0, "window": "hamming"}),
    ({"detrend": "none"}, {"detrend": False}),
])
@pytest.mark.parametrize("shape, scale", [((4097,), 1), ((30000, 3), 1), ((5000,), 1e-13)])
def test_welch_is_scipys(ours, theirs, shape, scale):
    x = signal(*shape) * scale
    hertz, density = scipy.signal.welch(x, EEG_RATE, axis=0, **theirs)
    s = kfft.spectrum(x, EEG_RATE, preset="welch", **ours)
    np.testing.assert_allclose(s.frequencies, hertz)
    assert s.times.tolist() == [0] and abs(s.values[0] - density.T).max() < 1e-5 * density.max()


def test_welch_does_not_drift_over_a_long_stream_however_it_is_cut():
    x = signal(128).astype("f4")
    stream = kfft.Analyser(EEG_RATE, preset="welch")
    assert not any(len(stream.push(np.tile(x, count)).values) for count in [1, 7, 100000, 3, 100000])
    values = stream.finish().values
    assert np.array_equal(values, kfft.spectrum(np.tile(x, 200011), EEG_RATE, preset="welch").values)
    np.testing.assert_allclose(values, kfft.spectrum(np.tile(x, 2), EEG_RATE, preset="welch").values, rtol=1e-6)


def test_welch_of_less_than_a_window_says_so():
    with pytest.raises(kfft.Error, match="255 samples are too short for one window"):
        kfft.spectrum(signal(255), EEG_RATE, preset="welch")
    with pytest.warns(RuntimeWarning, match="too short for one window"):
        kfft.draw(signal(255), EEG_RATE, preset="welch")


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("offset", [30, 100, 300, 1500, 1e4, 1e6])
@pytest.mark.parametrize("length", [256, 20000])
def test_an_offset_costs_welch_no_precision(dtype, offset, length):
    x = (np.random.default_rng(0).normal(size=length) + offset).astype(dtype)
    expected = scipy.signal.welch(x.astype("f8"), EEG_RATE)[1]
    np.testing.assert_allclose(kfft.spectrum(x, EEG_RATE, preset="welch").values[0, 0], expected, rtol=0,
                               atol=1e-5 * expected.max())


# Higher notes have windows so short that the average reads them several times in a hop.
@pytest.mark.parametrize("options", [{}, {"freq_scale": "mel", "bands": 40}, {"input_rate": 8000},
                                     {"transform": "cqt", "hop_size": 16, "max_freq": 1000}])
def test_the_average_is_the_mean_power_of_the_frames(options):
    x = np.pad(signal(20000) - 40, 20000)
    frames = kfft.spectrum(x, 16000, unit="power", **options).values
    average = kfft.spectrum(x, 16000, view="average", **options).values
    np.testing.assert_allclose(average[0], 10 * np.log10(frames.mean(axis=0)), atol=1e-3)


def test_the_ends_of_a_short_tone_leave_no_click_in_its_average():
    s = kfft.spectrum(np.cos(2 * np.pi * 1000 * np.arange(8000) / 16000), 16000, view="average")
    assert s.values.max() == pytest.approx(0, abs=0.01) and s.values[0, 0, s.frequencies > 2000].max() < -110


@pytest.mark.parametrize("size, overlap, hop", [(2048, None, 512), (7, 0.75, 1), (7, 0.5, 4), (1000, 0.9, 100),
                                                (64, 0, 64), (64, 0.999, 1)])
def test_overlap_sets_the_hop_unless_that_is_set(size, overlap, hop):
    assert kfft.spectrum(signal(3000), 1, fft_size=size, overlap=overlap).times[1] == hop
    assert kfft.spectrum(signal(3000), 1, fft_size=size, overlap=overlap, hop_size=5).times[1] == 5


@pytest.mark.parametrize("options, words", [({"unit": "phase"}, "average"), ({"unit": "complex"}, "average"),
                                            ({"view": "bars"}, "bars")])
def test_what_has_no_average_is_refused(options, words):
    with pytest.raises(kfft.Error, match=words):
        kfft.spectrum(signal(3000), 8000, **{"view": "average", **options})
