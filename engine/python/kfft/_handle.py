"""Owns the handles of kfft.h."""

from __future__ import annotations

import ctypes
import sys
import threading
import warnings
from collections.abc import Callable, Generator

from ._library import Error, StopFunction, core


def _watch_for_signals(caught: list[BaseException]) -> Generator[int, None, None]:
    """Running this runs Python's signal handlers. ctypes would swallow what they raise, so it is caught here; only a
    generator is inside its `try` from the first instruction of a call."""
    try:
        while True:
            yield 0
            yield 0
    except GeneratorExit:
        raise
    except BaseException as exception:
        caught.append(exception)
    while True:
        yield 1


class Handle:
    """Owns one handle, and stands for it in calls. Its `address` does so a little faster."""

    def __init__(self, create: Callable[..., None], *arguments: object) -> None:
        self._free = core.kfft_free
        self._as_parameter_ = ctypes.c_void_p()
        create(*arguments, ctypes.byref(self._as_parameter_))
        self.address = self._as_parameter_.value
        self._caught: list[BaseException] = []
        self._is_unwanted: object = None

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def run(self, function: Callable[..., None], *arguments: object) -> None:
        """Calls a function that may take long, and lets Ctrl-C end it."""
        # Only the main thread gets signals, and a daemon thread that came back to Python at its exit would be killed.
        is_main = threading.get_ident() == threading.main_thread().ident
        if is_main != (self._is_unwanted is not None):
            self._watch(is_main)
        try:
            function(self.address, *arguments)
        except Error:
            if not self._caught:
                raise
        if self._caught:
            self._watch(False)
            raise self._caught.pop()

    def _watch(self, is_wanted: bool) -> None:
        is_unwanted = None
        if is_wanted:
            watch = _watch_for_signals(self._caught)
            next(watch)
            is_unwanted = StopFunction(watch.send)
        core.kfft_stop_when(self, None, None)
        self._is_unwanted = is_unwanted
        core.kfft_stop_when(self, is_unwanted, None)

    def pass_on_warnings(self) -> bool:
        """Returns whether there were any."""
        has_warned = False
        while text := core.kfft_take_warning(self.address):
            depth, frame = 1, sys._getframe()
            while frame.f_back and frame.f_globals.get("__package__") == __package__:
                depth, frame = depth + 1, frame.f_back
            warnings.warn(text.decode(errors="replace"), RuntimeWarning, stacklevel=depth)
            has_warned = True
        return has_warned
