"""Spectra of images."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Pixels, new_array
from ._library import Handle, core
from ._options import Value, lists_options, option_set, texts_of, value_in
from ._spectrum import Axis, Spectrum

_FLOOR = -200


def _scale_back(values: NDArray[Any], unit: str, factor: float) -> None:
    """Turns the spectrum of an image into that of `factor` times the image. The floor may fall, but never rises."""
    if unit == "db":
        np.add(values, 20 * math.log10(factor), out=values, where=(values > _FLOOR) | (factor < 1))
    elif unit == "power":
        values[...] = np.minimum(values.astype(np.float64) * factor**2, np.finfo(np.float32).max)
    elif unit != "phase":
        values *= factor


@lists_options("video-numbers")
def spectrum_2d(image: ArrayLike, **options: Value) -> Spectrum[tuple[Axis, Axis]]:
    """The 2D spectrum of an image's luma, with values shaped (h, w) and DC at (h // 2, w // 2).

    `image` is a Pillow image, or an array or a CPU tensor shaped (h, w) for grey, or (h, w, 3) or (h, w, 4) for RGB and
    RGBA. White is 1 for floats, which may be in any unit, and the highest value of the type for integers. With
    unit="complex" the values are the unshifted half plane, laid out as by numpy.fft.rfft2.
    """
    texts = texts_of(options)
    chosen = option_set(texts, "video-numbers")
    unit = value_in(chosen, b"unit")
    pixels = Pixels(image, may_scale=True, may_shift=value_in(chosen, b"detrend") != "none")
    height, width = pixels.height, pixels.width
    analyser = Handle(core.kfft_video_analyser_new_for_still, chosen, pixels.format)
    if unit == "complex":
        rows, columns = np.fft.fftfreq(height, 1), np.fft.rfftfreq(width, 1)
        values = new_array((len(rows), len(columns)), np.complex64)
    else:
        rows, columns = np.fft.fftshift(np.fft.fftfreq(height, 1)), np.fft.fftshift(np.fft.fftfreq(width, 1))
        values = new_array((height, width), np.float32)
    core.kfft_video_analyser_run(analyser, pixels, pixels.stride, 0, values.ctypes.data, values.nbytes // 4)
    analyser.pass_on_warnings()
    if pixels.unit != 1:
        _scale_back(values, unit, pixels.unit)
    return Spectrum(values, np.zeros(1), (rows, columns), texts, None, (height, width), pixels.is_bounded)
