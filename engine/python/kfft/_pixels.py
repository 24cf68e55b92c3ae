"""Gives an image a form that kfft.h reads, with no copy where it has one already."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import LARGEST_VALUE, LEAST_PEAK, address_of, as_array
from ._library import FLOAT_COMPONENTS, GRAY, RGB, RGBA, Error

# With more, a spectrum's power could overflow a float32.
HIGHEST_LUMA = 1e6
# A palette may hold transparency, which Pillow does not drop without a warning.
_PILLOW_CONVERSIONS = {"1": "L", "LA": "L", "La": "LA", "P": "RGBA", "PA": "RGBA", "RGBa": "RGBA", "CMYK": "RGB",
                       "YCbCr": "RGB", "HSV": "RGB"}


def _from_pillow(image: Any) -> Any:
    """NumPy takes a Pillow image's numbers as they are stored, but in most modes those are not grey or RGB."""
    mode = image.mode
    if mode in ("L", "F", "RGB", "RGBA", "RGBX") or mode.startswith("I;16"):
        return image
    if mode in _PILLOW_CONVERSIONS:
        return _from_pillow(image.convert(_PILLOW_CONVERSIONS[mode]))
    # These formats have 16 bits at most. Any other integers might have any white.
    if mode == "I" and image.format in ("PNG", "PPM"):
        return np.asarray(image).astype(np.uint16)
    way_out = ("pass np.asarray(image) / white, such as 65535 for 16 bits" if mode == "I" else
               "convert it to RGB, as PIL.ImageCms does")
    raise Error(f"a Pillow image of mode {mode} does not say what its numbers mean; {way_out}")


def as_image(given: Any) -> NDArray[Any]:
    is_pillow = hasattr(given, "getbands") and hasattr(given, "convert")
    return as_array(_from_pillow(given) if is_pillow else given, "pixels")


def has_usual_middle(image: NDArray[Any]) -> bool:
    """Whether it is of float32, with a middle pixel that shows that it needs no scaling up."""
    if image.dtype.char != "f" or image.ndim not in (2, 3) or image.size == 0:
        return False
    middle = (image.shape[0] // 2, image.shape[1] // 2, 0)
    return bool(LEAST_PEAK <= abs(image.item(middle[:image.ndim])) <= HIGHEST_LUMA)


class Pixels:
    """What `as_image` gave, as unsigned integers or float32, with each row in one piece. `format` has the fields of a
    VideoFormat.

    The engine works in float32. If the caller can multiply its results by `unit`, it sets `may_scale`, and floats of
    any size fit. If the mean is to be removed, `may_shift` keeps an offset from taking their digits.
    With `is_trusted`, float32 values are left to the engine, which refuses those that do not fit.
    """

    def __init__(self, array: NDArray[Any], *, may_scale: bool = False, may_shift: bool = False,
                 is_trusted: bool = False) -> None:
        shape = array.shape
        if array.ndim == 2:
            array = array[:, :, None]
        if array.ndim == 3 and shape[0] in (1, 3, 4) and array.shape[2] not in (1, 3, 4):
            raise Error(f"the image has the shape {shape}, which looks transposed: kfft takes (h, w, colours), so pass "
                        "np.moveaxis(image, 0, -1) or tensor.permute(1, 2, 0)")
        if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or array.size == 0:
            raise Error(f"the image has the shape {shape}, but must be (h, w), (h, w, 3) or (h, w, 4), and not empty")
        self.height, self.width = array.shape[:2]
        self.is_bounded = array.dtype.kind in "ub"
        self.unit = 1.0
        white = 1.0 if array.dtype.kind == "b" else 0.0
        if not (self.is_bounded or is_trusted):
            array = self._as_floats(array[:, :, :3], may_scale, may_shift)
        if not array[0].flags.c_contiguous or abs(array.strides[0]) < array[0].nbytes:
            array = array.copy()
        self._array = array if array.dtype.kind != "b" else array.astype(np.uint8, order="C")
        self.address = address_of(self._array)
        self.stride = self._array.strides[0]
        pixel_type = {1: GRAY, 3: RGB, 4: RGBA}[array.shape[2]]
        component_type = array.itemsize if self.is_bounded else FLOAT_COMPONENTS
        self.format = (self.width, self.height, pixel_type, component_type, 0.0, white)

    def _as_floats(self, array: NDArray[Any], may_scale: bool, may_shift: bool) -> NDArray[np.float32]:
        if array.dtype.kind != "f":
            array = array / np.iinfo(array.dtype).max
        low, high = float(array.min()), float(array.max())
        peak, largest = max(-low, high), LARGEST_VALUE if may_scale else HIGHEST_LUMA
        if not peak <= largest:
            raise Error(f"the image has values that are NaN, infinite or beyond ±{largest:.0e}; scale it, or replace "
                        "them as np.nan_to_num does")
        if may_shift and array.itemsize > 4 and not low <= 0 <= high:
            array = array - min(low, high, key=abs)
        if may_scale and not (LEAST_PEAK <= peak <= HIGHEST_LUMA or peak == 0):
            self.unit = max(peak, 1e-250) if peak < LEAST_PEAK else 2 * peak / HIGHEST_LUMA
            array = np.divide(array, self.unit, dtype=np.float64)
        return array.astype(np.float32, copy=False)
