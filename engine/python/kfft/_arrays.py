"""Checks the numbers and arrays that users pass, and makes those of results."""

from __future__ import annotations

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._library import Error

# Anything beyond it is a fault, or a marker of missing data.
LARGEST_VALUE = 1e16
# The floor of an array with a lower peak lies 200 dB under that.
LEAST_PEAK = 1e-5

_first_byte: Any = ctypes.c_char.from_buffer


def shown(value: Any) -> str:
    return f"an array of shape {tuple(value.shape)}" if getattr(value, "ndim", 0) else repr(value)[:80]


def whole_number(value: Any, name: str) -> int:
    """ctypes would wrap a number that does not fit."""
    try:
        if not isinstance(value, bool) and value == int(value) and 0 < value < 2**31:
            return int(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise Error(f"{name} must be a whole number from 1 to {2**31 - 1}, not {shown(value)}")


def positive_number(value: Any, name: str) -> float:
    """It is an int if it is whole, which is what writers of sound files take for a rate."""
    try:
        if not isinstance(value, (bool, str, bytes)) and not getattr(value, "ndim", 0) and 0 < float(value) < math.inf:
            return int(value) if value == int(value) else float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise Error(f"{name} must be a finite number above 0, not {shown(value)}")


def new_array(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """NumPy asks for huge pages, and the threads that fill them take the page faults."""
    try:
        return np.empty(shape, dtype)
    except MemoryError:
        raise Error(f"there is no memory for a result of shape {shape}; ask for fewer values, or give less at a "
                    "time") from None


def new_aligned_array(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """It starts on a cache line, as NumPy's own do not."""
    try:
        memory = np.empty(math.prod(shape) * dtype.itemsize + 64, np.uint8)
    except MemoryError:
        return new_array(shape, dtype)
    return np.ndarray(shape, dtype, memory, -address_of(memory) % 64)


def copied(address: int, count: int, dtype: DTypeLike) -> NDArray[Any]:
    array = np.empty(count, dtype)
    ctypes.memmove(address_of(array), address, array.nbytes)
    return array


def address_of(array: NDArray[Any]) -> int:
    try:
        # This takes a quarter of the time, but only for an array that can be written and has no gaps.
        return ctypes.addressof(_first_byte(array))
    except (TypeError, ValueError, BufferError):
        return array.ctypes.data


def as_any_array(given: Any, name: str) -> NDArray[Any]:
    if type(given) is np.ndarray:
        return given
    if isinstance(given, (str, bytes)) or hasattr(given, "__fspath__"):
        raise Error(f"the {name} must be an array, not {type(given).__name__}; read or decode the file first")
    if hasattr(given, "detach") and hasattr(given, "is_floating_point"):
        if given.device.type != "cpu":
            raise Error(f"the {name} must be on the CPU, not on {given.device}; call .cpu() on the tensor")
        given = given.detach().resolve_conj().resolve_neg()
        if given.is_floating_point() and given.element_size() < 4:
            given = given.float()
    try:
        if hasattr(given, "__dlpack__") and not hasattr(given, "__array__"):
            return np.from_dlpack(given)
        return np.asarray(given)
    except (TypeError, ValueError, RuntimeError, BufferError) as cause:
        raise Error(f"the {name} cannot be read as an array: {cause}") from None


def as_array(given: Any, name: str) -> NDArray[Any]:
    """Of real numbers that have a full scale, in the CPU's byte order."""
    array = as_any_array(given, name)
    dtype = array.dtype
    if dtype.kind not in "fiub":
        held = dtype if dtype.kind != "O" or array.ndim else type(given).__name__
        raise Error(f"the {name} must hold real numbers, as floats or as integers of up to 32 bits, not {held}")
    if dtype.kind in "iu" and dtype.itemsize > 4:
        raise Error(f"{dtype} has no usual full scale; convert the {name} to the type that they were stored in, or to "
                    "floats with full scale at 1")
    return array if dtype.isnative else array.astype(dtype.newbyteorder("="))
