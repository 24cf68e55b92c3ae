"""Spectra of images."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import address_of, new_array
from ._cache import Worker, take
from ._handle import Handle
from ._library import Error, VideoFormat, core
from ._options import Value, lists_options, option_set, texts_of, value_in
from ._pixels import Pixels, as_image, has_usual_middle
from ._spectrum import Axis, Spectrum

# The most that a transform's tables and work space take, either way.
BYTES_PER_PIXEL = 18
_FLOOR = -200


def _scale_back(values: NDArray[Any], unit: str, factor: float) -> None:
    """Turns the spectrum of an image into that of `factor` times the image. The floor may fall, but never rises."""
    if unit == "db":
        np.add(values, 20 * math.log10(factor), out=values, where=(values > _FLOOR) | (factor < 1))
    elif unit == "power":
        values[...] = np.minimum(values.astype(np.float64) * factor**2, np.finfo(np.float32).max)
    elif unit != "phase":
        values *= factor


class _ImageAnalyser(Worker):
    def __init__(self, key: Hashable, texts: dict[str, str], pixels: Pixels) -> None:
        chosen = option_set(texts, "video-numbers")
        handle = Handle(core.kfft_video_analyser_new_for_still, chosen, VideoFormat(*pixels.format))
        super().__init__(key, BYTES_PER_PIXEL * pixels.height * pixels.width, texts, chosen, handle)
        self.unit = value_in(chosen, b"unit")
        self.rows, self.columns = np.fft.fftfreq(pixels.height, 1), np.fft.fftfreq(pixels.width, 1)
        if self.unit == "complex":
            self.columns = np.fft.rfftfreq(pixels.width, 1)
        else:
            self.rows, self.columns = np.fft.fftshift(self.rows), np.fft.fftshift(self.columns)


def _spectrum_of(pixels: Pixels, texts: dict[str, str]) -> Spectrum[tuple[Axis, Axis]]:
    key = ("spectrum_2d", pixels.format, *texts.items())
    analyser: _ImageAnalyser = take(key) or _ImageAnalyser(key, texts, pixels)
    axes = analyser.rows.copy(), analyser.columns.copy()
    values = new_array((len(axes[0]), len(axes[1])), np.complex64 if analyser.unit == "complex" else np.float32)
    handle = analyser.handle.address
    core.kfft_video_analyser_run(handle, pixels.address, pixels.stride, 0, address_of(values), values.nbytes // 4)
    core.kfft_reset(handle)
    analyser.end_call()
    if pixels.unit != 1:
        _scale_back(values, analyser.unit, pixels.unit)
    return Spectrum(values, np.zeros(1), axes, texts, None, (pixels.height, pixels.width), pixels.is_bounded)


@lists_options("video-numbers")
def spectrum_2d(image: ArrayLike, **options: Value) -> Spectrum[tuple[Axis, Axis]]:
    """The 2D spectrum of an image's luma, with values shaped (h, w) and DC at (h // 2, w // 2).

    `image` is a Pillow image, or an array or a CPU tensor shaped (h, w) for grey, or (h, w, 3) or (h, w, 4) for RGB and
    RGBA. White is 1 for floats, which may be in any unit, and the highest value of the type for integers. With
    unit="complex" the values are the unshifted half plane, laid out as by numpy.fft.rfft2.
    """
    texts, array = texts_of(options), as_image(image)
    if has_usual_middle(array):
        try:
            return _spectrum_of(Pixels(array, is_trusted=True), texts)
        except Error:
            pass  # A look at every value scales the image, or names its fault.
    return _spectrum_of(Pixels(array, may_scale=True, may_shift=texts.get("detrend") != "none"), texts)
