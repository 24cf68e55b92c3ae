"""Arrays that are not sound or photographs: physical units, large offsets, and Pillow's modes."""

import io

import kfft
import numpy as np
import pytest

RATE = 16000
TONE = np.sin(2 * np.pi * 1000 * np.arange(RATE) / RATE)
NOISE = np.random.default_rng(1).uniform(-1, 1, (6000, 2))
IMAGE = np.random.default_rng(1).uniform(-1, 1, (24, 31))
INVERTIBLE = {"window": "rectangular", "detrend": "none", "unit": "complex"}
SIZES = [1e-15, 5e-13, 1e-7, 1e7, 1e12, 1e15]


def decibels(amplitude):
    return 20 * np.log10(amplitude)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", ["f4", "f8"])
@pytest.mark.parametrize("options", [
    {}, {"normalization": "none", "fft_size": 16384}, {"normalization": "density", "channel_mode": "separate"},
    {"freq_scale": "octave", "weighting": "a", "calibration": 94}, {"transform": "cqt", "min_freq": 200},
    {"input_rate": 11025, "max_freq": 4000}, {"input_channel": 2, "input_gain": 32768, "smoothing": 0.1},
    {"freq_scale": "mel", "band_sum": "magnitude", "normalization": "none"}])
def test_sound_of_any_size_reads_true(size, kind, options):
    plain, scaled = (kfft.spectrum((NOISE * factor).astype(kind), RATE, **options).values for factor in (1, size))
    np.testing.assert_allclose(scaled, plain + decibels(size), atol=0.02)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("unit, degree", [("magnitude", 1), ("power", 2), ("complex", 1)])
def test_every_unit_scales_with_sound_and_with_images(size, unit, degree):
    for analyse in (lambda factor: kfft.spectrum(NOISE * factor, RATE, unit=unit),
                    lambda factor: kfft.spectrum_2d(IMAGE * factor, unit=unit)):
        plain = analyse(1).values
        np.testing.assert_allclose(analyse(size).values.astype("c16") / size**degree, plain,
                                   atol=1e-5 * abs(plain).max())


@pytest.mark.parametrize("shape", [(8, 8), (8, 8, 3), (8, 8, 4)])
def test_a_corner_of_a_float32_image_counts_whatever_its_middle_holds(shape):
    image = np.ones(shape, "f4")
    image[0, 0] = 1e15
    np.testing.assert_allclose(kfft.spectrum_2d(image, **INVERTIBLE).values,
                               kfft.spectrum_2d(image.astype("f8"), **INVERTIBLE).values, rtol=1e-6)
    image[0, 0] = np.nan
    with pytest.raises(kfft.Error, match="nan_to_num"):
        kfft.spectrum_2d(image)


@pytest.mark.parametrize("peak, floor", [(0, -200), (1e-15, -500), (3e-6, decibels(3e-6) - 200), (1e-5, -200),
                                         (1, -200), (1e15, -200)])
def test_the_floor_follows_only_a_tiny_peak(peak, floor):
    sound = np.concatenate([np.zeros(5000), TONE * peak])
    np.testing.assert_allclose(kfft.spectrum(sound, RATE).values[0], floor, atol=1e-3)
    np.testing.assert_allclose(kfft.spectrum_2d(np.full((8, 8), float(peak))).values, floor, atol=1e-3)
    for options, own_floor in ({"log_floor": 1e-20}, -200), ({"log_floor": 1e-3}, -30):
        np.testing.assert_allclose(kfft.spectrum(sound, RATE, **options).values[0], own_floor, atol=1e-3)


def test_a_preset_keeps_its_models_floor():
    np.testing.assert_allclose(kfft.spectrum(TONE * 1e-9, RATE, preset="whisper").values, -1.5, atol=1e-5)


@pytest.mark.filterwarnings("error")
def test_a_clip_that_grows_huge_late_reads_true():
    values = kfft.spectrum(np.concatenate([TONE, TONE * 1e15]), RATE, fft_size=4096, energy="raw").values[:, 0]
    assert values[[5, 25], 1:].max(axis=1) == pytest.approx([0, 300], abs=1e-3)
    assert values[[5, 25], 0] == pytest.approx(np.log([2048, 2048e30]), abs=1e-3)


@pytest.mark.parametrize("size", [1e-12, 1, 1e15])
def test_markers_of_missing_data_count_as_silence_at_any_size(size):
    marked, clean = TONE * size, TONE * size
    marked[[100, 9000, 9001]], clean[[100, 9000, 9001]] = [np.nan, -np.inf, 9.97e36], 0
    with pytest.warns(RuntimeWarning, match="silence"):
        assert np.array_equal(kfft.spectrum(marked, RATE).values, kfft.spectrum(clean, RATE).values)


@pytest.mark.filterwarnings("error")
def test_a_stream_takes_huge_samples():
    assert kfft.Analyser(RATE).push(TONE * 1e15).values[10].max() == pytest.approx(300, abs=1e-3)


def test_doubles_lose_their_offset_before_their_digits():
    options = {"detrend": "mean", "channel_mode": "separate"}
    values = kfft.spectrum([1e5, -3e7] + 1e-3 * TONE[:, None], RATE, **options).values
    assert (values.argmax(axis=2) == 128).all()
    np.testing.assert_allclose(values[2:-2, :, 128], -60, atol=1e-3)
    assert values[2:-2, :, 140:].max() < -170
    stripes = 1e-3 * np.cos(2 * np.pi * np.arange(64) / 8) * np.ones((64, 1))
    assert kfft.spectrum_2d(1e5 + stripes).values.max() == pytest.approx(kfft.spectrum_2d(stripes).values.max(),
                                                                         abs=1e-3)


def test_an_ordinary_offset_gives_doubles_the_values_of_floats():
    sound = (NOISE + 3).astype("f4")
    assert np.array_equal(*(kfft.spectrum(sound.astype(kind), RATE, detrend="mean").values for kind in ("f4", "f8")))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [1, 255, *SIZES])
def test_the_inverse_gives_floats_of_any_size_back(size):
    sound = kfft.inverse(kfft.spectrum(TONE * size, RATE, unit="complex"))
    np.testing.assert_allclose(sound[:, 0], TONE * size, atol=1e-5 * size)
    image = kfft.inverse(kfft.spectrum_2d(IMAGE * size, **INVERTIBLE))
    np.testing.assert_allclose(image, IMAGE * size, atol=2e-6 * size)


def test_an_edited_image_of_bytes_stays_between_black_and_white():
    s = kfft.spectrum_2d(np.array([[0, 51], [102, 255]], "u1"), **INVERTIBLE)
    s.values *= 2
    np.testing.assert_allclose(kfft.inverse(s), [[0, 0.4], [0.8, 1]], atol=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "PA", "RGBA", "RGBX", "CMYK", "YCbCr", "HSV"])
def test_a_pillow_image_gives_the_luma_of_its_colours(mode):
    from PIL import Image
    image = Image.fromarray(np.random.default_rng(1).integers(0, 256, (20, 30, 3), "u1"))
    image = image.quantize().convert(mode) if mode[0] == "P" else image.convert(mode)
    luma = np.asarray(image.convert("RGB")) @ [0.2126, 0.7152, 0.0722] / 255
    np.testing.assert_allclose(kfft.inverse(kfft.spectrum_2d(image, **INVERTIBLE)), luma, atol=1e-5)


def test_a_png_of_16_bits_has_its_own_white_and_other_integers_are_refused():
    from PIL import Image
    words, file = ((IMAGE + 1) * 32767).astype("u2"), io.BytesIO()
    Image.fromarray(words).save(file, "PNG")
    assert np.array_equal(kfft.spectrum_2d(Image.open(file)).values, kfft.spectrum_2d(words).values)
    for mode in "I", "LAB":
        for function in kfft.spectrum_2d, kfft.draw_2d:
            with pytest.raises(kfft.Error, match=f"mode {mode} "):
                function(Image.new(mode, (8, 8)))


@pytest.mark.parametrize("unit", [1e-15, 1e-12, 1e-6])
def test_a_tiny_array_is_drawn_as_in_a_unit_that_suits_it(unit):
    told = {"caption_prefix": f"in units of 1e{round(np.log10(unit))}"}
    assert np.array_equal(kfft.draw(unit * 0.5 * TONE, RATE, min_db=decibels(unit) - 90),
                          kfft.draw(0.5 * TONE, RATE, min_db=-90, **told))
    assert (kfft.draw_2d(unit * IMAGE) != kfft.draw_2d(IMAGE, **told)).mean() < 1e-3


def test_pictures_show_a_small_signal_on_a_large_offset():
    small = {"size": (200, 100), "legend": False, "detrend": "mean", "min_db": -120, "max_db": -50}
    for draw, signal in (lambda x: kfft.draw(x, RATE, **small), TONE), (lambda x: kfft.draw_2d(x, **small), IMAGE):
        assert np.abs(draw(1e5 + 1e-3 * signal).astype(int) - draw(1e-3 * signal)).mean() < 1
