"""Spectra of images, and drawing."""

import kfft
import numpy as np
import pytest

PLAIN = {"window": "rectangular", "detrend": "none", "normalization": "none", "unit": "complex"}
LUMA = [0.2126, 0.7152, 0.0722]


def noise(*shape):
    return np.random.default_rng(1).uniform(0, 1, shape)


@pytest.mark.parametrize("kind", ["u1", "u2", ">u2", "u4", "i2", "f4", "f8", "?"])
@pytest.mark.parametrize("colours", [(), (1,), (3,), (4,)])
def test_an_image_of_any_type_gives_numpys_transform_of_its_luma(kind, colours):
    dtype = np.dtype(kind)
    white = np.iinfo(dtype).max if dtype.kind in "iu" else 1
    image = (noise(30, 41, *colours).round(0 if kind == "?" else 9) * white).astype(dtype)
    luma = (image[..., :3] @ LUMA if colours > (1,) else image.reshape(30, 41)) / white
    np.testing.assert_allclose(kfft.spectrum_2d(image, **PLAIN).values, np.fft.rfft2(luma), atol=2e-4)


@pytest.mark.parametrize("scale, offset", [(1e-6, 0), (255, 0), (2, -1), (1, -3), (0, 0)])
def test_floats_keep_their_precision_in_any_range(scale, offset):
    image = noise(32, 32) * scale + offset
    expected = np.fft.rfft2(image)
    np.testing.assert_allclose(kfft.spectrum_2d(image, **PLAIN).values, expected, atol=1e-6 * abs(expected).max())


@pytest.mark.parametrize("view", [lambda a: a[::-1], lambda a: a[3:, 2:-5], lambda a: a[:, ::2], lambda a: a[..., ::-1],
                                  lambda a: a[..., 0].T, lambda a: np.broadcast_to(a[0], a.shape), lambda a: a[:1]])
def test_the_order_of_memory_changes_no_value(view):
    image = view((noise(30, 40, 3) * 255).astype("u1"))
    assert np.array_equal(kfft.spectrum_2d(image).values, kfft.spectrum_2d(image.copy()).values)


@pytest.mark.parametrize("unit", ["db", "complex"])
def test_stripes_lie_at_their_frequencies(unit):
    y, x = np.mgrid[:45, :64]
    s = kfft.spectrum_2d(np.cos(2 * np.pi * (x / 8 - y / 5)), unit=unit)
    levels = abs(s.values) if unit == "complex" else s.values
    row, column = np.unravel_index(levels.argmax(), levels.shape)
    assert (s.frequencies[0][row], s.frequencies[1][column]) == pytest.approx((-1 / 5, 1 / 8))


def test_the_inverse_gives_the_image_back():
    image = noise(31, 41)
    np.testing.assert_allclose(kfft.inverse(kfft.spectrum_2d(image, **PLAIN)), image, atol=2e-5)


@pytest.mark.parametrize("view", [None, "spectrogram"])
def test_a_picture_shows_the_whole_clip_in_rgba(view):
    hertz = np.repeat([1000, 3000], 30 * 8000)
    sound = np.sin(2 * np.pi * hertz * np.arange(len(hertz)) / 8000)
    picture = kfft.draw(sound, 8000, size=(200, 100), legend=False, view=view)
    assert (picture.shape, picture.dtype) == ((100, 200, 4), np.uint8) and (picture[..., 3] == 255).all()
    brightest = picture.sum(axis=2).argmax(axis=0)
    np.testing.assert_allclose(brightest[[2, 95, 105, 197]], [75, 75, 25, 25], atol=1)
    red, _, blue, _ = picture[brightest[50], 50]
    assert red > blue


@pytest.mark.parametrize("view", ["bars", "line", "average"])
def test_a_view_of_levels_shows_a_sound_that_has_ended(view):
    silence = np.zeros(10 * 8000)
    sound = np.concatenate([np.sin(np.arange(8000)), silence])
    loud, quiet = (kfft.draw(clip, 8000, size=(300, 100), legend=False, view=view) for clip in (sound, silence))
    assert (loud[20] != quiet[20]).any()


def test_a_picture_has_the_window_and_the_range_that_suit_the_clip():
    sound = 1e-3 * np.sin(np.arange(8000))
    sound[4000] = 0.05
    grey = kfft.draw(sound, 16000, size=(400, 200), legend=False, colormap="gray")[..., 0]
    assert grey[:, 50].max() > 240 and 0 < np.count_nonzero(grey[20] > grey[20].max() / 2) < 12


@pytest.mark.parametrize("view", ["spectrogram", "line", "overview"])
def test_each_view_of_an_image_is_painted_whole(view):
    flat, noisy = (kfft.draw_2d(image, size=(90, 60), legend=False, view=view)
                   for image in (np.zeros((64, 64)), noise(64, 64)))
    assert (noisy[..., 3] == 255).all() and (flat != noisy).any()


def test_the_legend_shows_a_title_in_any_script():
    if not kfft.can_draw_legend():
        pytest.skip("kfft was built without Pango")
    for draw in lambda **more: kfft.draw(noise(9000), 8000, **more), lambda **more: kfft.draw_2d(noise(64, 64), **more):
        one, other = (draw(title=title) for title in ("Über <b>", "Ωμέγα \udcff"))
        assert one.shape == (720, 1280, 4) and np.array_equal(one[100:], other[100:]) and (one != other).any()


@pytest.mark.parametrize("call, words", [
    (lambda: kfft.spectrum_2d(np.zeros((3, 64, 64))), "transposed"),
    (lambda: kfft.spectrum_2d(np.zeros(64)), "shape"),
    (lambda: kfft.spectrum_2d(np.zeros((0, 64))), "empty"),
    (lambda: kfft.spectrum_2d(np.zeros((1, 20000))), "width"),
    (lambda: kfft.spectrum_2d([[0, np.nan]]), "NaN"),
    (lambda: kfft.inverse(kfft.spectrum_2d(noise(8, 8), unit="complex")), "rectangular"),
    (lambda: kfft.spectrum_2d(noise(8, 8), fft_size=8), "fft-size does not apply to video numbers"),
    (lambda: kfft.draw_2d(noise(8, 8), max_freq=0.2), "max-freq does not apply to video pictures"),
    (lambda: kfft.draw([0.0], 8000, unit="power"), "unit=power does not apply to audio pictures"),
    (lambda: kfft.draw([], 8000), "no samples"),
    (lambda: kfft.draw(np.zeros((2, 48000)), 8000), "transposed"),
    (lambda: kfft.draw([0.0], 8000, size=100), "width, height"),
    (lambda: kfft.draw([0.0], 8000, size=(100, -1)), "height"),
    (lambda: kfft.draw([0.0], 8000, size=(10**6, 100)), "width"),
])
def test_bad_input_names_the_cause(call, words):
    with pytest.raises(kfft.Error, match=words):
        call()
