"""The FFT itself, with the names, arguments, dtypes and scaling of scipy.fft.

`x` is an array or a CPU tensor, of any rank and strides. Half and single precision give single precision, and all other
types give double. `n` or `s` cuts the input, or pads it with zeros. `norm` tells which direction is divided by the
count of points: "backward", which is the default, or "forward", or with "ortho" both by its square root. `workers` is
the most threads to use, and -1 is all cores. The input is never changed, whatever `overwrite_x` says.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike, NDArray

from ._arrays import as_any_array
from ._cache import take
from ._library import Error
from ._plans import FORWARD, INVERSE, REAL_FORWARD, REAL_INVERSE, Transform

__all__ = ["fft", "fft2", "ifft", "ifft2", "irfft", "irfft2", "rfft", "rfft2"]


def _transform(given: ArrayLike, *arguments: Any) -> NDArray[Any]:
    x = as_any_array(given, "input")
    key = (x.shape, x.dtype, x.flags.num, arguments)
    try:
        transform: Transform | None = take(key)
    except TypeError:
        raise Error("the lengths, the axes and workers must be integers, and norm a str") from None
    return (transform or Transform(key, x, *arguments)).run(x)


def _as_tuple(given: Any) -> tuple[Any, ...]:
    try:
        return tuple(given)
    except TypeError:
        return (given,)


def _as_tuples(s: Any, axes: Any) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    if s is None:
        axes = (-2, -1) if axes is None else _as_tuple(axes)
        return (None,) * len(axes), axes
    s = _as_tuple(s)
    return s, tuple(range(-len(s), 0)) if axes is None else _as_tuple(axes)


def fft(x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None, overwrite_x: bool = False,
        workers: int | None = None) -> NDArray[Any]:
    """The transform of complex or real numbers along one axis."""
    return _transform(x, FORWARD, (n,), (axis,), norm, workers)


def ifft(x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None, overwrite_x: bool = False,
         workers: int | None = None) -> NDArray[Any]:
    """The inverse of `fft`."""
    return _transform(x, INVERSE, (n,), (axis,), norm, workers)


def rfft(x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None, overwrite_x: bool = False,
         workers: int | None = None) -> NDArray[Any]:
    """The n // 2 + 1 bins of real numbers along one axis."""
    return _transform(x, REAL_FORWARD, (n,), (axis,), norm, workers)


def irfft(x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None, overwrite_x: bool = False,
          workers: int | None = None) -> NDArray[Any]:
    """The inverse of `rfft`. Without `n`, m bins give 2 × (m - 1) numbers, so an odd length must be told."""
    return _transform(x, REAL_INVERSE, (n,), (axis,), norm, workers)


def fft2(x: ArrayLike, s: Sequence[int] | None = None, axes: Sequence[int] = (-2, -1), norm: str | None = None,
         overwrite_x: bool = False, workers: int | None = None) -> NDArray[Any]:
    """The transform of complex or real numbers along two axes."""
    return _transform(x, FORWARD, *_as_tuples(s, axes), norm, workers)


def ifft2(x: ArrayLike, s: Sequence[int] | None = None, axes: Sequence[int] = (-2, -1), norm: str | None = None,
          overwrite_x: bool = False, workers: int | None = None) -> NDArray[Any]:
    """The inverse of `fft2`."""
    return _transform(x, INVERSE, *_as_tuples(s, axes), norm, workers)


def rfft2(x: ArrayLike, s: Sequence[int] | None = None, axes: Sequence[int] = (-2, -1), norm: str | None = None,
          overwrite_x: bool = False, workers: int | None = None) -> NDArray[Any]:
    """The transform of real numbers along two axes, with half of the bins along the last of them."""
    return _transform(x, REAL_FORWARD, *_as_tuples(s, axes), norm, workers)


def irfft2(x: ArrayLike, s: Sequence[int] | None = None, axes: Sequence[int] = (-2, -1), norm: str | None = None,
           overwrite_x: bool = False, workers: int | None = None) -> NDArray[Any]:
    """The inverse of `rfft2`. As for `irfft`, an odd length must be told in `s`."""
    return _transform(x, REAL_INVERSE, *_as_tuples(s, axes), norm, workers)
