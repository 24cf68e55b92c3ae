"""Spectra as pictures."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Pixels, Samples, new_array, whole_number
from ._images import FOR_SOUND
from ._library import RGBA, Error, Handle, PictureFormat, drawing
from ._options import Value, lists_options, option_set, texts_of


def _picture_format(size: tuple[int, int]) -> PictureFormat:
    try:
        width, height = size
    except (TypeError, ValueError):
        raise Error(f"size must be (width, height), not {size!r}") from None
    return PictureFormat(whole_number(width, "the width"), whole_number(height, "the height"), RGBA)


def can_draw_legend() -> bool:
    """False if kfft was built without Pango and Cairo. The data then fills each picture, with no axes or text."""
    return bool(drawing().kfft_can_draw_legend())


@lists_options(without=("Model features",))
def draw(samples: ArrayLike, rate: float, *, size: tuple[int, int] = (1280, 720),
         **options: Value) -> NDArray[np.uint8]:
    """A picture of a whole clip, as RGBA shaped (height, width, 4). `size` is (width, height).

    It takes samples as `spectrum` does, and chooses as the command `kfft draw` does. So these defaults differ from the
    list below: `view` is "overview", `auto_range` is on, the window and the hop suit the clip and the size, `span` is
    the clip's length, and `peak_hold` and `fall_time` keep bars and lines at their highest.
    """
    clip = Samples(samples, rate)
    if clip.length == 0:
        raise Error("there are no samples to draw")
    wanted = _picture_format(size)
    library = drawing()
    painter = Handle(library.kfft_painter_new_for_clip, option_set(texts_of(options)), clip.format, wanted, clip.length)
    painter.run(library.kfft_painter_push, clip, clip.length)
    painter.run(library.kfft_painter_finish)
    picture = new_array((wanted.height, wanted.width, 4), np.uint8)
    library.kfft_painter_paint(painter, picture.ctypes.data, 4 * wanted.width)
    painter.pass_on_warnings()
    return picture


@lists_options(without=FOR_SOUND)
def draw_2d(image: ArrayLike, *, size: tuple[int, int] = (1280, 720), **options: Value) -> NDArray[np.uint8]:
    """A picture of an image's 2D spectrum, as RGBA shaped (height, width, 4). `size` is (width, height).

    It takes an image as `spectrum_2d` does.
    """
    pixels = Pixels(image)
    wanted = _picture_format(size)
    library = drawing()
    painter = Handle(library.kfft_video_painter_new, option_set(texts_of(options)), pixels.format, wanted)
    picture = new_array((wanted.height, wanted.width, 4), np.uint8)
    library.kfft_video_painter_paint(painter, pixels, pixels.stride, 0, picture.ctypes.data, 4 * wanted.width)
    painter.pass_on_warnings()
    return picture
