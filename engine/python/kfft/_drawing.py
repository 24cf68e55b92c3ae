"""Spectra as pictures."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import LARGEST_VALUE, LEAST_PEAK, new_array, positive_number, whole_number
from ._handle import Handle
from ._library import RGBA, AudioFormat, Error, PictureFormat, VideoFormat, drawing
from ._options import Value, lists_options, option_set, texts_of, value_in
from ._pixels import HIGHEST_LUMA, Pixels, as_image
from ._samples import Samples, as_signal


def _picture_format(size: tuple[int, int]) -> PictureFormat:
    try:
        width, height = size
    except (TypeError, ValueError):
        raise Error(f"size must be (width, height), not {size!r}") from None
    return PictureFormat(whole_number(width, "the width"), whole_number(height, "the height"), RGBA)


def _peak_of(array: NDArray[Any]) -> float:
    sizes = np.abs(array)
    return float(sizes.max(initial=0, where=sizes <= LARGEST_VALUE))


def _in_drawable_unit(array: NDArray[Any], texts: dict[str, str], highest: float) -> NDArray[Any]:
    """A picture's levels end at -200 dB. So floats beyond its reach are drawn in a unit that the picture states."""
    peak = _peak_of(array) if array.dtype.kind == "f" else 0
    if peak == 0 or LEAST_PEAK <= peak <= highest:
        return array
    exponent = max(3 * math.ceil(math.log10(peak) / 3), -300)
    chosen = option_set(texts)
    for name in ("min_db", "max_db"):
        if name in texts:
            texts[name] = repr(float(value_in(chosen, name.encode())) - 20 * exponent)
    if unit := texts.get("signal_unit"):
        texts["signal_unit"] = f"1e{exponent} {'× ' if unit[0].isdigit() else ''}{unit}"
    else:
        texts["caption_prefix"] = " · ".join(filter(None, [texts.get("caption_prefix"), f"in units of 1e{exponent}"]))
    return np.divide(array, 10.0**exponent, dtype=np.float64)


def can_draw_legend() -> bool:
    """False if kfft was built without Pango and Cairo. The data then fills each picture, with no axes or text."""
    return bool(drawing().kfft_can_draw_legend())


@lists_options("audio-pictures")
def draw(samples: ArrayLike, rate: float, *, size: tuple[int, int] = (1280, 720),
         **options: Value) -> NDArray[np.uint8]:
    """A picture of a whole clip, as RGBA shaped (height, width, 4). `size` is (width, height).

    It takes samples as `spectrum` does, and chooses as the command `kfft draw` does. So these defaults differ from the
    list below: `view` is "overview", `auto_range` is on, the window and the hop suit the clip and the size, `span` is
    the clip's length, and `peak_hold` and `fall_time` keep bars and lines at their highest.
    """
    texts = texts_of(options)
    array = as_signal(samples, texts)
    # A few samples tell of ordinary sound, which then needs no further pass.
    glance = array[::len(array) // 1024 + 1]
    if array.dtype == np.float64 and texts.get("detrend") == "mean" and len(array) > 0:
        array = array - np.median(np.nan_to_num(glance), axis=0)  # before float32 rounds a small signal away
        glance = array
    if array.dtype.kind == "f" and _peak_of(glance) < LEAST_PEAK:
        array = _in_drawable_unit(array, texts, LARGEST_VALUE)
    clip = Samples(array, positive_number(rate, "the rate"))
    if clip.length == 0:
        raise Error("there are no samples to draw")
    wanted = _picture_format(size)
    library = drawing()
    chosen = option_set(texts, "audio-pictures")
    painter = Handle(library.kfft_painter_new_for_clip, chosen, AudioFormat(*clip.format), wanted, clip.length)
    painter.run(library.kfft_painter_push, clip.pointer, clip.length)
    painter.run(library.kfft_painter_finish)
    picture = new_array((wanted.height, wanted.width, 4), np.uint8)
    library.kfft_painter_paint(painter, picture.ctypes.data, 4 * wanted.width)
    painter.pass_on_warnings()
    return picture


@lists_options("video-pictures")
def draw_2d(image: ArrayLike, *, size: tuple[int, int] = (1280, 720), **options: Value) -> NDArray[np.uint8]:
    """A picture of an image's 2D spectrum, as RGBA shaped (height, width, 4). `size` is (width, height).

    It takes an image as `spectrum_2d` does. As in the command `kfft draw`, `auto_range` is on unless you turn it off.
    """
    texts = {"auto_range": "true", **texts_of(options)}
    pixels = Pixels(_in_drawable_unit(as_image(image), texts, HIGHEST_LUMA), may_shift=texts.get("detrend") != "none")
    wanted = _picture_format(size)
    library = drawing()
    chosen = option_set(texts, "video-pictures")
    painter = Handle(library.kfft_video_painter_new_for_still, chosen, VideoFormat(*pixels.format), wanted)
    picture = new_array((wanted.height, wanted.width, 4), np.uint8)
    library.kfft_video_painter_paint(painter, pixels.address, pixels.stride, 0, picture.ctypes.data, 4 * wanted.width)
    painter.pass_on_warnings()
    return picture
