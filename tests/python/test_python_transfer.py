"""figures="transfer": delay, gain, phase and coherence."""

import kfft
import numpy as np
import pytest
from scipy import signal

RATE = 16000
pytestmark = pytest.mark.filterwarnings("error:.*drifts")


def noise(seconds, seed=1):
    return np.random.default_rng(seed).normal(0, 0.1, round(seconds * RATE))


def late(sound, delay):
    size = 2 * len(sound)
    return np.fft.irfft(np.fft.rfft(sound, size) * np.exp(-2j * np.pi * np.fft.rfftfreq(size) * delay))[:len(sound)]


def transfer(reference, measured, **options):
    return kfft.measure(np.column_stack([reference, measured]), RATE, figures="transfer", **options)


@pytest.mark.parametrize("delay", [0, 0.5, -17.25, 1234.7, -15000.4])
def test_noise_as_loud_as_the_sound_leaves_the_delay_within_a_tenth_of_a_sample(delay):
    figures = transfer(noise(3), late(noise(3), delay) + noise(3, 2))
    assert figures["delay"] * RATE == pytest.approx(delay, abs=0.1)
    assert figures["delay_confidence"] > 0.8 and figures["inverted"] is False


@pytest.mark.parametrize("taps", [signal.firwin(255, 0.05), signal.firwin(501, [0.2, 0.3], pass_zero=False), [1]])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_filter_with_no_delay_of_its_own_changes_neither_the_delay_nor_the_polarity(taps, sign):
    figures = transfer(noise(3), sign * late(signal.fftconvolve(noise(3), taps, "same"), 300))
    assert figures["delay"] * RATE == pytest.approx(300, abs=0.1) and figures["inverted"] == (sign < 0)


@pytest.mark.parametrize("corner", [200, 700, 1500, 3000])
def test_a_crossover_is_not_taken_for_an_inversion(corner):
    ways = (np.vstack([signal.butter(2, corner, kind, fs=RATE, output="sos")] * 2) for kind in ("low", "high"))
    heard = sum(signal.sosfilt(way, noise(3)) for way in ways)
    assert transfer(noise(3), heard)["inverted"] in (False, None)
    assert transfer(noise(3), -heard)["inverted"] in (True, None)


def test_a_sweep_counts_whole_and_one_click_is_enough():
    time = np.arange(30 * RATE) / RATE
    sweep = signal.chirp(time, 20, 30, 7900, "logarithmic")
    heard = signal.sosfilt(signal.butter(4, 60, "high", fs=RATE, output="sos"), late(sweep, 200)) + noise(30) / 100
    assert transfer(sweep, heard)["delay"] * RATE == pytest.approx(200, abs=0.5)
    click = signal.unit_impulse(RATE, 5000)
    assert transfer(click, np.roll(click, 70) + noise(1) / 100)["delay"] * RATE == pytest.approx(70, abs=0.1)


def test_unrelated_sound_has_no_delay_even_with_a_knock_in_each():
    first, second = noise(4), noise(4, 2)
    first[20000] = second[23000] = 15
    for figures in (transfer(noise(4), noise(4, 2)), transfer(first, second), transfer(noise(3), noise(3) * 0)):
        assert figures["delay"] is None and figures["inverted"] is None and figures["delay_confidence"] < 0.5


@pytest.mark.parametrize("start", [3, 17, 31, 52])
def test_a_microphone_that_is_open_for_a_moment_gives_the_delay(start):
    heard = late(noise(60), 500) * (abs(np.arange(60 * RATE) / RATE - start) < 1) + noise(60, 2) / 1000
    assert transfer(noise(60), heard)["delay"] * RATE == pytest.approx(500, abs=0.1)


def test_a_subwoofer_is_found_among_hiss():
    heard = signal.sosfiltfilt(signal.butter(2, 40, fs=RATE, output="sos"), late(noise(10), 4000)) + noise(10, 2) / 200
    assert transfer(noise(10), heard)["delay"] == pytest.approx(0.25, abs=2e-4)


@pytest.mark.parametrize("hertz", [100, 440, 1000])
def test_a_steady_tone_has_a_gain_but_no_delay(hertz):
    turn = 2 * np.pi * hertz * np.arange(4 * RATE) / RATE
    figures = transfer(*(np.round(30000 * wave).astype("i2") for wave in (np.sin(turn), np.sin(turn - 2) / 2)))
    assert (figures["delay"], figures["inverted"], figures["delay_confidence"] < 0.5) == (None, None, True)
    assert figures["gain"][abs(figures["frequencies"] - hertz).argmin()] == pytest.approx(-6.02, abs=0.01)


def test_clocks_that_drift_apart_leave_the_delay_and_give_a_warning():
    with pytest.warns(RuntimeWarning, match="drifts"):
        figures = transfer(noise(20), late(signal.resample(noise(20), 20 * RATE + 6)[:20 * RATE], 800))
    assert figures["delay"] * RATE == pytest.approx(803, abs=3)


def test_max_delay_is_how_far_it_looks():
    sound = noise(100)
    early, later = sound[40 * RATE:] + noise(60, 2), sound[:60 * RATE]
    assert transfer(early, later)["delay"] is None
    assert transfer(early, later, max_delay=600)["delay"] == pytest.approx(40, abs=1e-5)
    assert transfer(later, early, max_delay=41)["delay"] == pytest.approx(-40, abs=1e-5)


@pytest.mark.parametrize("delay, lead, seconds", [(700, 0, 3), (-333, 0, 80), (50, 75, 10)])
def test_bins_equal_scipys_once_the_delay_is_taken_out(delay, lead, seconds):
    x = np.pad(noise(seconds), (lead * RATE, 0))
    y = late(signal.lfilter([1, 0.5, 0.2], [1, -0.3], x), delay) + np.pad(noise(seconds, 2), (lead * RATE, 0)) / 3
    figures = transfer(x, y, freq_scale="linear")
    assert round(figures["delay"] * RATE) == delay
    x, y = x[max(-delay, 0):len(x) - max(delay, 0)], y[max(delay, 0):len(y) - max(-delay, 0)]
    xx, yy, xy = (signal.csd(a, b, nperseg=2048, noverlap=1536, detrend=False)[1] for a, b in ((x, x), (y, y), (x, y)))
    assert figures["gain"] == pytest.approx(20 * np.log10(abs(xy / xx)), abs=0.01)
    assert figures["phase"] == pytest.approx(np.angle(xy), abs=0.002)
    assert figures["coherence"] == pytest.approx((abs(xy) ** 2 / (xx * yy)).real, abs=1e-3)


def test_a_band_sums_the_spectra_first():
    y = noise(20) + 0.5 * late(noise(20), 40)
    figures = transfer(noise(20), y, bands=4)
    assert figures["gain"] == pytest.approx([0] * 4, abs=0.05)
    assert figures["coherence"] == pytest.approx([1 / 1.25] * 4, abs=0.01)


def test_multi_resolves_a_notch_in_the_bass_that_one_window_misses():
    notch = signal.iirnotch(50, 5, RATE)
    y = late(signal.lfilter(*notch, noise(60)), 123)
    many, one = (transfer(noise(60), y, freq_scale="note", transform=transform) for transform in ("multi", "stft"))
    exact = signal.freqz(*notch, many["frequencies"], fs=RATE)[1]
    assert abs(10 ** (many["gain"] / 20) * np.exp(1j * many["phase"]) - exact).max() < 0.12
    assert many["gain"].min() < one["gain"].min() - 4


def test_where_the_reference_is_silent_there_is_no_figure():
    x = np.round(0.1 * np.sin(2 * np.pi * 997 * np.arange(5 * RATE) / RATE) * 32768) / 32768
    figures = transfer(x, 0.5 * x + noise(5) / 100, freq_scale="linear")
    assert figures["gain"][128] == pytest.approx(-6.02, abs=0.01) and np.isfinite(figures["gain"]).sum() < 20
    silent = transfer(np.zeros(RATE), noise(1))
    assert np.isnan([silent[key] for key in ("gain", "phase", "coherence")]).all()


@pytest.mark.parametrize("every", [0.5, 10])
def test_readings_follow_a_delay_that_changes(every):
    y = np.concatenate([late(noise(40), 100)[:20 * RATE], 0.5 * late(noise(40), -900)[20 * RATE:]])
    figures = transfer(noise(40), y, every=every)
    before, after = figures["time"] < 20, figures["time"] >= 28
    assert figures["delay"][before] * RATE == pytest.approx(100, abs=0.1)
    assert figures["delay"][after] * RATE == pytest.approx(-900, abs=0.1)
    assert figures["gain"][after, 10:] == pytest.approx(-6.02, abs=0.1)


def test_short_readings_of_unrelated_sound_do_not_seem_coherent():
    assert np.median(transfer(noise(8), noise(8, 2), every=0.02, freq_scale="linear")["coherence"][200:]) < 0.2


@pytest.mark.parametrize("sound, options, words", [
    (noise(1), {}, "mono"), (np.ones((99, 2)), {"freq_scale": "chroma"}, "constant-Q"),
    (np.ones((99, 2)), {"iq": True}, "iq"),
    (np.ones((99, 2)), {"max_delay": 3600, "input_rate": 192000}, "max-delay")])
def test_what_cannot_be_compared_is_refused_by_name(sound, options, words):
    with pytest.raises(kfft.Error, match=words):
        kfft.measure(sound, RATE, figures="transfer", **options)


def test_the_picture_has_the_gain_and_the_phase_and_fades_with_the_coherence():
    hiss = signal.sosfilt(signal.butter(10, 3000, "high", fs=RATE, output="sos"), noise(20, 2)) / 2
    picture = kfft.draw(np.column_stack([noise(20), 0.1 * late(noise(20), 50) + hiss]), RATE, view="transfer",
                        legend=False, size=(600, 400), min_db=-40, max_db=0).astype(int)
    orange = picture[..., 0] - picture[..., 2]
    assert [orange[:200, 300].argmax(), orange[200:, 300].argmax()] == pytest.approx([100, 100], abs=2)
    assert orange[:200, 300].max() > 240 and 20 < orange[:200, 570].max() < 80
