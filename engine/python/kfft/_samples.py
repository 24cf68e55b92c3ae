"""Gives sound a form that kfft.h reads, with no copy where it has one already."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import address_of, as_any_array, as_array
from ._library import SAMPLE_TYPES, Error


def looks_transposed(length: int, channels: int) -> bool:
    """A short block may have more channels than samples, but seldom more than 7.1 has."""
    return channels > max(length, 8) and length > 0


def as_samples(given: Any, channels: int | None = None) -> NDArray[Any]:
    """Shaped (n,) or (n, channels). A stream has a count of channels that its blocks must have."""
    array = as_array(given, "samples")
    shape = array.shape
    if array.ndim == 1 and channels in (None, 1):
        return array
    if array.ndim not in (1, 2):
        raise Error(f"the samples have the shape {shape}, but must be (n,) or (n, channels); kfft.features takes a "
                    "batch of clips")
    if array.ndim == 1:
        array = array.reshape(-1, 1 if len(array) else channels or 1)
    length, columns = array.shape
    if channels is None and looks_transposed(length, columns):
        raise Error(f"the samples have the shape {shape}, which as (n, channels) has more channels than samples. For a "
                    "batch of clips, use kfft.features. If this is one clip that is transposed, pass samples.T")
    if channels not in (None, columns):
        advice = "; they look transposed, so pass samples.T" if shape == (channels, columns) else ""
        raise Error(f"the samples have the shape {shape}, but this Analyser was made with channels={channels} and "
                    f"takes (n, {channels}){advice}")
    return array


def as_signal(given: Any, texts: dict[str, str]) -> NDArray[Any]:
    """As `as_samples`, but complex numbers become the two channels of the option iq, which it then sets."""
    array = as_any_array(given, "samples")
    if array.dtype.kind != "c":
        return as_samples(given if array.dtype.kind == "O" else array)
    if texts.setdefault("iq", "true") != "true":
        raise Error("complex samples need iq=True; leave iq out, or pass samples.real")
    return as_samples(_parts_of(array))


def _parts_of(array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise Error(f"the samples have the shape {array.shape}, but complex ones must be (n,)")
    return np.ascontiguousarray(array).view(array.real.dtype).reshape(-1, 2)


def of_sample_type(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.char in SAMPLE_TYPES:
        return array
    if array.dtype.kind != "f":
        raise Error(f"the samples must be floats or integers, not {array.dtype}")
    return array.astype(np.float32 if array.itemsize < 4 else np.float64)


class Samples:
    """A clip of (n,) or (n, channels), interleaved or planar as it lies in memory. `format` has the fields of an
    AudioFormat."""

    def __init__(self, array: NDArray[Any], rate: float) -> None:
        array = of_sample_type(array)
        is_planar = False
        if not array.flags.c_contiguous:
            is_planar = array.strides[0] == array.itemsize
            array = array if is_planar else np.ascontiguousarray(array)
        self._array = array
        self.length = len(array)
        self.channels = array.shape[1] if array.ndim == 2 else 1
        self.format = (rate, min(self.channels, 2**31), SAMPLE_TYPES[array.dtype.char], is_planar)
        first = address_of(array)
        self.planes = [first + each * array.strides[1] for each in range(self.channels)] if is_planar else [first]
        self.pointer = (ctypes.c_void_p * self.channels)(*self.planes) if is_planar else first


def as_float_block(given: Any, channels: int, is_iq: bool) -> NDArray[np.float32]:
    """The blocks of a stream may differ in type, so all become the floats that the engine would make of them."""
    if (taken := as_any_array(given, "samples")).dtype.kind == "c":
        if not is_iq:
            raise Error("complex samples need an Analyser that was made with iq=True")
        given = _parts_of(taken)
    array = of_sample_type(as_samples(given, channels))
    if array.dtype.kind == "f":
        with np.errstate(over="ignore"):
            return np.ascontiguousarray(array, np.float32)
    half = 2 ** (8 * array.itemsize - 1)
    signed = array if array.dtype.kind == "i" else (array ^ array.dtype.type(half)).view(f"i{array.itemsize}")
    block: NDArray[np.float32] = signed.astype(np.float32, order="C")
    if is_iq and array.dtype.kind == "u":
        block += np.float32(0.5)
    block *= np.float32(1 / half)
    return block
