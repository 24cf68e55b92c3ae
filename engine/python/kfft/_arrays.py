"""Checks what users pass, and gives it a form that kfft.h reads, with no copy where it has one already."""

from __future__ import annotations

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._library import GRAY, RGB, RGBA, SAMPLE_TYPES, AudioFormat, Error, VideoFormat

# Anything beyond it is a fault, or a marker of missing data.
LARGEST_VALUE = 1e16
# With more, a spectrum's power could overflow a float32.
HIGHEST_LUMA = 1e6
# As for sound, the floor of an image with a lower peak lies 200 dB under that.
LEAST_PEAK = 1e-5
# A palette may hold transparency, which Pillow does not drop without a warning.
_PILLOW_CONVERSIONS = {"1": "L", "LA": "L", "La": "LA", "P": "RGBA", "PA": "RGBA", "RGBa": "RGBA", "CMYK": "RGB",
                       "YCbCr": "RGB", "HSV": "RGB"}


def whole_number(value: Any, name: str) -> int:
    """ctypes would wrap a number that does not fit."""
    try:
        if not isinstance(value, bool) and value == int(value) and 0 < value < 2**31:
            return int(value)
    except (TypeError, ValueError, OverflowError):
        pass
    shown = f"an array of shape {tuple(value.shape)}" if getattr(value, "ndim", 0) else repr(value)[:80]
    raise Error(f"{name} must be a whole number from 1 to {2**31 - 1}, not {shown}")


def new_array(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """NumPy asks for huge pages, and the threads that fill them take the page faults."""
    try:
        return np.empty(shape, dtype)
    except MemoryError:
        raise Error(f"there is no memory for a result of shape {shape}; ask for fewer values, or give less at a "
                    "time") from None


def as_array(given: Any, name: str) -> NDArray[Any]:
    """In the CPU's byte order."""
    if isinstance(given, (str, bytes)) or hasattr(given, "__fspath__"):
        raise Error(f"the {name} must be an array, not {type(given).__name__}; read or decode the file first")
    if hasattr(given, "detach") and hasattr(given, "is_floating_point"):
        if given.device.type != "cpu":
            raise Error(f"the {name} must be on the CPU, not on {given.device}; call .cpu() on the tensor")
        given = given.detach()
        if given.is_floating_point() and given.element_size() < 4:
            given = given.float()
    try:
        array = np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as cause:
        raise Error(f"the {name} cannot be read as an array: {cause}") from None
    if array.dtype.kind not in "fiub":
        raise Error(f"the {name} must hold real numbers, not {array.dtype}")
    if array.dtype.kind in "iu" and array.itemsize > 4:
        raise Error(f"{array.dtype} has no usual full scale; convert the {name} to the type that they were stored in, "
                    "or to floats with full scale at 1")
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def as_samples(given: Any, channels: int | None = None) -> NDArray[Any]:
    """Shaped (n, channels), and of a type that kfft.h has."""
    array = as_array(given, "samples")
    shape = array.shape
    if array.ndim not in (1, 2):
        raise Error(f"the samples have the shape {shape}, but must be (n,) or (n, channels); give one clip at a time")
    if array.ndim == 1:
        array = array.reshape(-1, 1 if len(array) else channels or 1)
    length, columns = array.shape
    # A short block may have more channels than samples, but seldom more than 7.1 has.
    if array.ndim == len(shape) and (columns > max(length, 8) and length if channels is None
                                     else columns != channels == length):
        raise Error(f"the samples have the shape {shape}, which looks transposed: kfft takes (n, channels), so pass "
                    "samples.T")
    if channels not in (None, columns):
        raise Error(f"the samples have the shape {shape}, but this Analyser was made with channels={channels}")
    if array.dtype.kind == "b":
        raise Error("the samples must be floats or integers, not bool")
    if array.dtype.kind == "f" and array.itemsize not in (4, 8):
        return array.astype(np.float32)
    return array


class Samples:
    """A clip, interleaved or planar as it lies in memory."""

    def __init__(self, given: Any, rate: Any) -> None:
        array = as_samples(given)
        is_planar = not array.flags.c_contiguous and array.strides[0] == array.itemsize
        self._array = array if is_planar else np.ascontiguousarray(array)
        self.length, self.channels = array.shape
        self.rate = whole_number(rate, "the rate")
        sample_type = SAMPLE_TYPES.index(f"{array.dtype.kind}{array.itemsize}")
        self.format = AudioFormat(self.rate, min(self.channels, 2**31), sample_type, is_planar)
        first = self._array.ctypes.data
        self._as_parameter_: object = ctypes.c_void_p(first)
        if is_planar:
            planes = (first + channel * array.strides[1] for channel in range(self.channels))
            self._as_parameter_ = (ctypes.c_void_p * self.channels)(*planes)


def as_float_block(given: Any, channels: int) -> NDArray[np.float32]:
    """The blocks of a stream may differ in type, so all become the floats that the engine would make of them."""
    array = as_samples(given, channels)
    if array.dtype.kind == "f":
        with np.errstate(over="ignore"):
            return np.ascontiguousarray(array, np.float32)
    half = 2 ** (8 * array.itemsize - 1)
    signed = array if array.dtype.kind == "i" else (array ^ array.dtype.type(half)).view(f"i{array.itemsize}")
    block: NDArray[np.float32] = signed.astype(np.float32, order="C")
    block *= np.float32(1 / half)
    return block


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


def _as_words(array: NDArray[Any], low: float, high: float, unit: float) -> tuple[NDArray[np.uint32], float, float]:
    """The engine reads integers, so floats from `low` to `high` are spread over 31 bits. Also gives the words for black
    and for white. Black is 0, or else `low` if that is above 0 or `high` below, and white is `unit` more."""
    scale = 2.0 ** (31 - math.frexp(max(high - low, 1e-12 * unit))[1])
    words = np.multiply(array, scale, dtype=np.float64, order="C")
    if low <= 0 <= high:
        black = float(np.float32(math.ceil(-low * scale * (1 + 2**-22))))
        words += black + 0.5
    else:
        black = 0.0
        words += 0.5 - low * scale
    return words.astype(np.uint32), black, black + scale * unit


class Pixels:
    """An image as unsigned integers, with each row in one piece.

    The engine works in float32. If the caller can multiply its results by `unit`, it sets `may_scale`, and floats of
    any size fit. If the mean is to be removed, `may_shift` keeps an offset from taking their digits.
    """

    def __init__(self, given: Any, *, may_scale: bool = False, may_shift: bool = False) -> None:
        array = as_image(given)
        shape = array.shape
        if array.ndim == 2:
            array = array[:, :, None]
        if array.ndim == 3 and shape[0] in (1, 3, 4) and array.shape[2] not in (1, 3, 4):
            raise Error(f"the image has the shape {shape}, which looks transposed: kfft takes (h, w, colours), so pass "
                        "np.moveaxis(image, 0, -1) or tensor.permute(1, 2, 0)")
        if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or array.size == 0:
            raise Error(f"the image has the shape {shape}, but must be (h, w), (h, w, 3) or (h, w, 4), and not empty")
        self.height, self.width, colours = array.shape
        self.is_bounded = array.dtype.kind in "ub"
        self.unit = 1.0
        black = white = 0.0
        if array.dtype.kind == "b":
            array, white = array.astype(np.uint8), 1.0
        elif array.dtype.kind != "u":
            array = array[:, :, :3]
            colours = array.shape[2]
            if array.dtype.kind != "f":
                array = array / np.iinfo(array.dtype).max
            low, high = float(array.min()), float(array.max())
            peak, largest = max(-low, high), LARGEST_VALUE if may_scale else HIGHEST_LUMA
            if not peak <= largest:
                raise Error(f"the image has values that are NaN, infinite or beyond ±{largest:.0e}; scale it, or "
                            "replace them as np.nan_to_num does")
            if may_scale:
                self.unit = max(peak, 1e-250) if 0 < peak < LEAST_PEAK else max(peak / HIGHEST_LUMA, 1.0)
            if not may_shift:
                low, high = min(low, 0.0), max(high, 0.0)
            array, black, white = _as_words(array, low, high, self.unit)
        if not array[0].flags.c_contiguous or abs(array.strides[0]) < array[0].nbytes:
            array = array.copy()
        self._array = array
        self._as_parameter_ = ctypes.c_void_p(array.ctypes.data)
        self.stride = array.strides[0]
        pixel_type = {1: GRAY, 3: RGB, 4: RGBA}[colours]
        self.format = VideoFormat(self.width, self.height, pixel_type, array.itemsize, black, white)
