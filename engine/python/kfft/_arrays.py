"""Checks what users pass, and gives it a form that kfft.h reads, with no copy where it has one already."""

from __future__ import annotations

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._library import GRAY, RGB, RGBA, SAMPLE_TYPES, AudioFormat, Error, VideoFormat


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


def _as_words(array: NDArray[Any]) -> tuple[NDArray[np.uint32], float, float]:
    """The engine reads integers, so floats are spread over 31 bits. Also gives the words for 0 and for 1."""
    low, high = min(float(array.min()), 0.0), max(float(array.max()), 0.0)
    if not (low >= -1e6 and high <= 1e6):
        raise Error("the image has values that are NaN, infinite or beyond ±1e6; replace them, as np.nan_to_num does")
    scale = 2.0 ** (31 - math.frexp(max(high - low, 1e-9))[1])
    black = float(np.float32(math.ceil(-low * scale * (1 + 2**-22))))
    words = np.multiply(array, scale, dtype=np.float64, order="C")
    words += black + 0.5
    return words.astype(np.uint32), black, black + scale


class Pixels:
    """An image as unsigned integers, with each row in one piece."""

    def __init__(self, given: Any) -> None:
        array = as_array(given, "pixels")
        shape = array.shape
        if array.ndim == 2:
            array = array[:, :, None]
        if array.ndim == 3 and shape[0] in (1, 3, 4) and array.shape[2] not in (1, 3, 4):
            raise Error(f"the image has the shape {shape}, which looks transposed: kfft takes (h, w, colours), so pass "
                        "np.moveaxis(image, 0, -1) or tensor.permute(1, 2, 0)")
        if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or array.size == 0:
            raise Error(f"the image has the shape {shape}, but must be (h, w), (h, w, 3) or (h, w, 4), and not empty")
        self.height, self.width, colours = array.shape
        black = white = 0.0
        if array.dtype.kind == "b":
            array, white = array.astype(np.uint8), 1.0
        elif array.dtype.kind != "u":
            array = array[:, :, :3]
            colours = array.shape[2]
            array, black, white = _as_words(array if array.dtype.kind == "f" else array / np.iinfo(array.dtype).max)
        if not array[0].flags.c_contiguous or abs(array.strides[0]) < array[0].nbytes:
            array = array.copy()
        self._array = array
        self._as_parameter_ = ctypes.c_void_p(array.ctypes.data)
        self.stride = array.strides[0]
        pixel_type = {1: GRAY, 3: RGB, 4: RGBA}[colours]
        self.format = VideoFormat(self.width, self.height, pixel_type, array.itemsize, black, white)
