"""Spectra of images."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Pixels, new_array
from ._library import Handle, core
from ._options import Value, lists_options, option_set, texts_of, value_in
from ._spectrum import Axis, Spectrum

FOR_SOUND = ("Audio", "Model features")


@lists_options(without=(*FOR_SOUND, "Views", "Colours"))
def spectrum_2d(image: ArrayLike, **options: Value) -> Spectrum[tuple[Axis, Axis]]:
    """The 2D spectrum of an image's luma, with values shaped (h, w) and DC at (h // 2, w // 2).

    `image` is an array or a CPU tensor, shaped (h, w) for grey, or (h, w, 3) or (h, w, 4) for RGB and RGBA. White is 1
    for floats, and the highest value of the type for integers. With unit="complex" the values are the unshifted half
    plane, laid out as by numpy.fft.rfft2.
    """
    pixels = Pixels(image)
    height, width = pixels.height, pixels.width
    texts = texts_of(options)
    chosen = option_set(texts)
    analyser = Handle(core.kfft_video_analyser_new, chosen, pixels.format)
    if value_in(chosen, b"unit") == "complex":
        rows, columns = np.fft.fftfreq(height, 1), np.fft.rfftfreq(width, 1)
        values = new_array((len(rows), len(columns)), np.complex64)
    else:
        rows, columns = np.fft.fftshift(np.fft.fftfreq(height, 1)), np.fft.fftshift(np.fft.fftfreq(width, 1))
        values = new_array((height, width), np.float32)
    core.kfft_video_analyser_run(analyser, pixels, pixels.stride, 0, values.ctypes.data, values.nbytes // 4)
    analyser.pass_on_warnings()
    return Spectrum(values, np.zeros(1), (rows, columns), texts, None, (height, width))
