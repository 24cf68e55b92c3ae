"""Keeps plans and analysers between calls, since setting one up costs more than a short call's work.

A caller takes one out while it runs, so no two share it. Each step is a single operation on a dict or a list, which
needs no lock, and so leaves none held in a forked child.
"""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping
from typing import Any

from ._handle import Handle
from ._options import value_in

MOST_KEYS = 32
MOST_BYTES = 512 << 20

# The key that has been unused for the longest comes first.
_idle: dict[Hashable, list[Reusable]] = {}


class Reusable:
    """What can serve any call that has its key. `size` is an estimate of the most bytes that it takes."""

    def __init__(self, key: Hashable, size: float) -> None:
        self._key, self._size = key, size
        self._is_counted = False

    def put_back(self) -> None:
        """Only one whose call has ended well is put back."""
        if self._is_counted and (place := _idle.pop(self._key, None)) is not None:
            place.append(self)
            _idle[self._key] = place
        elif self._size <= MOST_BYTES:
            self._is_counted = True
            _idle.setdefault(self._key, []).append(self)
            _trim()


class Worker(Reusable):
    """A handle that was made for the option set `chosen` of `texts`. Each of its threads may take `size` bytes."""

    def __init__(self, key: Hashable, size: float, texts: Mapping[str, str], chosen: Handle, handle: Handle) -> None:
        # A device's memory is scarce, and of no use to a forked child.
        is_on_device = texts.get("backend") in ("opencl", "cuda") or "device" in texts
        threads = int(value_in(chosen, b"n-threads")) or os.cpu_count() or 1
        # A team of threads comes beside the one that works alone.
        super().__init__(key, float("inf") if is_on_device else size * (threads + (threads > 1)))
        self.handle = handle

    def end_call(self) -> None:
        # A handle gives most warnings only once, and the next call may need them too.
        if not self.handle.pass_on_warnings():
            self.put_back()


def take(key: Hashable) -> Any:
    """One that is idle, or None."""
    try:
        return _idle[key].pop()
    except LookupError:
        return None


def _trim() -> None:
    size = 0.0
    for age, (key, place) in enumerate(reversed(_idle.copy().items())):
        size += sum(each._size for each in place.copy())
        if age >= MOST_KEYS or size > MOST_BYTES:
            _idle.pop(key, None)
