"""Turns the arguments of a function of kfft.fft into the plans of kfft.h."""

from __future__ import annotations

import math
import operator
import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import address_of, new_aligned_array, new_array, shown
from ._cache import Reusable
from ._handle import Handle
from ._library import SAMPLE_TYPES, Error, PlanFormat, core

# The values of kfft_transform and of kfft_norm.
FORWARD, INVERSE, REAL_FORWARD, REAL_INVERSE = range(4)
_NORMS = {None: 0, "backward": 0, "ortho": 1, "forward": 2}
# A length with a large prime factor takes this many complex numbers for each point, and others far fewer.
_MOST_ROOM_PER_POINT = 10
# Each thread copies this many columns at a time, in about this many complex numbers at most.
_TILE_COLUMNS, _LARGEST_TILE = 33, 1 << 21
# From this many points on, a result that starts on a cache line saves more time than it takes to make one.
_LEAST_ALIGNED = 16384

_run = core.kfft_plan_run


def _index(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise Error(f"{name} must be an integer, not {shown(value)}") from None


def _axes_of(given: tuple[Any, ...], shape: tuple[int, ...]) -> list[int]:
    axes = [_index(axis, "an axis") for axis in given]
    for axis in axes:
        if not -len(shape) <= axis < len(shape):
            raise Error(f"an array of shape {shape} has no axis {axis}")
    axes = [axis % len(shape) for axis in axes]
    if not axes or len(set(axes)) < len(axes):
        raise Error(f"the axes are {given}, but there must be at least one, and none twice")
    return axes


def _lengths_of(transform: int, sizes: tuple[Any, ...], axes: list[int], shape: tuple[int, ...]) -> list[int]:
    """The count of points along each of the axes."""
    if len(sizes) != len(axes):
        raise Error(f"s is {sizes}, but must have a length for each of the {len(axes)} axes")
    lengths = [shape[axis] if size is None else _index(size, "a length") for axis, size in zip(axes, sizes)]
    if len(axes) > 1:
        lengths = [shape[axis] if length == -1 else length for axis, length in zip(axes, lengths)]
    if transform == REAL_INVERSE and sizes[-1] is None:
        lengths[-1] = 2 * (lengths[-1] - 1)
    if not (min(lengths) >= 1 and math.prod(lengths) <= 2**30):
        raise Error(f"a transform has from 1 to 2**30 points, but for an array of shape {shape} this one would have "
                    f"{' × '.join(map(str, lengths))}")
    return lengths


def _real_type_of(transform: int, dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.kind not in "fciub" or dtype.itemsize > (16 if dtype.kind == "c" else 8):
        raise Error(f"the input must hold real or complex numbers of up to double precision, not {dtype}")
    if dtype.kind == "c" and transform == REAL_FORWARD:
        raise Error(f"the input must hold real numbers, not {dtype}; use fft or fft2, or pass x.real")
    return np.dtype(np.float32 if dtype.char in "efF" else np.float64)


def _threads_of(workers: Any) -> int:
    count, cores = 1 if workers is None else _index(workers, "workers"), os.cpu_count() or 1
    if count == 0 or count < -cores:
        raise Error(f"workers is {count}, but must be above 0, or from -1 for all cores down to -{cores}")
    return min(count if count > 0 else cores + 1 + count, 1024)


class _Step(NamedTuple):
    plan: Handle
    # Of a new output, or None to work in place.
    shape: tuple[int, ...] | None
    dtype: np.dtype[Any]


class Transform(Reusable):
    """Serves calls with the same arguments, on arrays of the same shape, dtype and flags."""

    def __init__(self, key: Any, x: NDArray[Any], transform: int, sizes: tuple[Any, ...], given_axes: tuple[Any, ...],
                 norm: Any, workers: Any) -> None:
        real = _real_type_of(transform, x.dtype)
        axes = _axes_of(given_axes, x.shape)
        lengths = _lengths_of(transform, sizes, axes, x.shape)
        if norm not in _NORMS:
            raise Error(f'norm is {shown(norm)}, but must be None, "backward", "ortho" or "forward"')
        self._format = PlanFormat(sample_type=SAMPLE_TYPES[real.char], norm=_NORMS[norm], threads=_threads_of(workers))
        self._real, self._complex = real, np.result_type(real, np.complex64)

        # An array in Fortran's order is that of its transpose in C's.
        self._is_mirrored = x.flags.f_contiguous and not x.flags.c_contiguous
        if self._is_mirrored:
            x, axes = x.T, [x.ndim - 1 - axis for axis in axes]
        points = dict(zip(axes, lengths))
        shape = [points.get(axis, length) for axis, length in enumerate(x.shape)]
        if transform == REAL_INVERSE:
            shape[axes[-1]] = lengths[-1] // 2 + 1
        self._shape, self._dtype = tuple(shape), real if transform == REAL_FORWARD else self._complex
        is_readable = x.dtype == self._dtype and x.flags.c_contiguous and x.flags.aligned
        self._copies = x.shape != self._shape or not is_readable
        self._new_array = new_aligned_array if math.prod(shape) >= _LEAST_ALIGNED else new_array
        self._steps: list[_Step] = []
        self._room = _MOST_ROOM_PER_POINT * sum(lengths) * self._format.threads
        self._plan(transform, axes, points, shape)
        super().__init__(key, self._room * self._complex.itemsize)

    def _plan(self, transform: int, axes: list[int], points: dict[int, int], shape: list[int]) -> None:
        """The last of the axes has the real transform, if there is one. Its neighbour in memory goes with it."""
        *others, last = axes if transform in (REAL_FORWARD, REAL_INVERSE) else sorted(axes)
        first = last - 1 if last - 1 in others else last
        stages = [(transform, first, last)]
        for axis in others:
            if axis != first and transform == REAL_INVERSE:
                stages.insert(0, (INVERSE, axis, axis))
            elif axis != first:
                stages.append((INVERSE if transform == INVERSE else FORWARD, axis, axis))
        for kind, first, last in stages:
            wanted = self._format
            wanted.transform, wanted.length, wanted.rows = kind, points[last], points[first] if first != last else 1
            batch, channels = math.prod(shape[:first]), math.prod(shape[last + 1:])
            wanted.batch, wanted.channels = batch, channels
            if channels > 1 or first != last:
                self._room += min(_TILE_COLUMNS * max(points.values()), _LARGEST_TILE) * wanted.threads
            if kind == REAL_INVERSE and first != last:
                self._room += math.prod(shape)
            shape[last] = points[last] // 2 + 1 if kind == REAL_FORWARD else points[last]
            is_in_place = kind in (FORWARD, INVERSE) and (self._copies or bool(self._steps))
            self._steps.append(_Step(Handle(core.kfft_plan_new, wanted), None if is_in_place else tuple(shape),
                                     self._real if kind == REAL_INVERSE else self._complex))

    def _copy_of(self, x: NDArray[Any]) -> NDArray[Any]:
        """Cut or padded with zeros."""
        copy = self._new_array(self._shape, self._dtype)
        if x.shape == self._shape:
            copy[...] = x
        else:
            common = tuple(slice(min(lengths)) for lengths in zip(x.shape, self._shape))
            if any(map(operator.lt, x.shape, self._shape)):
                copy.fill(0)
            copy[common] = x[common]
        return copy

    def run(self, x: NDArray[Any]) -> NDArray[Any]:
        if self._is_mirrored:
            x = x.T
        if self._copies:
            x = self._copy_of(x)
        for plan, shape, dtype in self._steps:
            result = x if shape is None else self._new_array(shape, dtype)
            if result.size != 0:
                _run(plan.address, address_of(x), address_of(result))
            x = result
        self.put_back()
        return x.T if self._is_mirrored else x
