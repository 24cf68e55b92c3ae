"""Loads the C libraries, declares what is used of kfft.h, and owns handles. ctypes releases the GIL for each call."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import sys
import threading
import warnings
from collections.abc import Callable, Generator
from ctypes import c_char_p, c_double, c_int, c_size_t, c_ssize_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any, NoReturn


class Error(ValueError):
    """Input or options that kfft cannot work with, or a backend that cannot run. The text names the cause."""


class AudioFormat(ctypes.Structure):
    _fields_ = [("rate", c_uint), ("channels", c_uint), ("sample_type", c_int), ("is_planar", c_int)]


class VideoFormat(ctypes.Structure):
    _fields_ = [("width", c_size_t), ("height", c_size_t), ("pixel_type", c_int), ("component_bytes", c_uint),
                ("black", c_double), ("white", c_double)]


class PictureFormat(ctypes.Structure):
    _fields_ = [("width", c_size_t), ("height", c_size_t), ("pixel_type", c_int)]


# In the order of kfft_sample_type, as NumPy's kind and size.
SAMPLE_TYPES = ("f4", "f8", "i1", "i2", "i3", "i4", "u1", "u2", "u4")
GRAY, RGB, RGBA = 0, 1, 3
StopFunction = ctypes.CFUNCTYPE(c_int, c_void_p)


def _check(status: int) -> None:
    if status != 0:
        raise Error(core.kfft_error_message().decode(errors="replace"))


# Each has its result, or _check for a kfft_status, and then its parameters.
_CORE: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "error_message": (c_char_p,),
    "free": (None, c_void_p),
    "reset": (_check, c_void_p),
    "take_warning": (c_char_p, c_void_p),
    "active_backend": (c_char_p, c_void_p),
    "stop_when": (_check, c_void_p, c_void_p, c_void_p),
    "options_new": (_check, c_void_p),
    "options_set": (_check, c_void_p, c_char_p, c_char_p),
    "options_get": (_check, c_void_p, c_char_p, c_char_p, c_size_t),
    "options_require_applicable": (_check, c_void_p, c_char_p),
    "option_name": (c_char_p, c_size_t),
    "option_help": (c_char_p, c_char_p),
    "option_group": (c_char_p, c_char_p),
    "option_type": (c_char_p, c_char_p),
    "option_lowest": (c_double, c_char_p),
    "option_highest": (c_double, c_char_p),
    "option_choice": (c_char_p, c_char_p, c_size_t),
    "option_job": (c_char_p, c_char_p, c_size_t),
    "layout_channels": (c_size_t, c_void_p),
    "layout_bins": (c_size_t, c_void_p),
    "layout_frequencies": (c_void_p, c_void_p),
    "layout_frame_size": (c_size_t, c_void_p),
    "layout_frame_count": (c_uint64, c_void_p, c_uint64),
    "layout_rate": (c_uint, c_void_p),
    "layout_centre": (c_uint64, c_void_p, c_uint64),
    "clip_analyser_new": (_check, c_void_p, AudioFormat, c_void_p),
    "clip_analyser_layout": (c_void_p, c_void_p),
    "clip_analyser_run": (_check, c_void_p, c_void_p, c_size_t, c_void_p, c_size_t),
    "analyser_new": (_check, c_void_p, AudioFormat, c_void_p),
    "analyser_layout": (c_void_p, c_void_p),
    "analyser_push": (_check, c_void_p, c_void_p, c_size_t),
    "analyser_finish": (_check, c_void_p),
    "analyser_ready": (c_size_t, c_void_p),
    "analyser_read": (c_size_t, c_void_p, c_void_p, c_size_t),
    "inverse_new": (_check, c_void_p, c_uint, c_uint, c_void_p),
    "inverse_set_length": (_check, c_void_p, c_uint64),
    "inverse_frame_size": (c_size_t, c_void_p),
    "inverse_push": (_check, c_void_p, c_void_p, c_size_t),
    "inverse_finish": (_check, c_void_p),
    "inverse_read": (c_size_t, c_void_p, c_void_p, c_size_t),
    "video_analyser_new_for_still": (_check, c_void_p, VideoFormat, c_void_p),
    "video_analyser_run": (_check, c_void_p, c_void_p, c_ssize_t, c_double, c_void_p, c_size_t),
    "video_inverse_new": (_check, c_void_p, c_size_t, c_size_t, c_void_p),
    "video_inverse_run": (_check, c_void_p, c_void_p, c_size_t, c_void_p, c_ssize_t, c_uint),
}
_DRAWING: dict[str, tuple[Any, ...]] = {
    "can_draw_legend": (c_int,),
    "painter_new_for_clip": (_check, c_void_p, AudioFormat, PictureFormat, c_uint64, c_void_p),
    "painter_push": (_check, c_void_p, c_void_p, c_size_t),
    "painter_finish": (_check, c_void_p),
    "painter_paint": (_check, c_void_p, c_void_p, c_size_t),
    "video_painter_new_for_still": (_check, c_void_p, VideoFormat, PictureFormat, c_void_p),
    "video_painter_paint": (_check, c_void_p, c_void_p, c_ssize_t, c_double, c_void_p, c_size_t),
}


def _load(name: str, functions: dict[str, tuple[Any, ...]]) -> ctypes.CDLL:
    """The wheel's own copy, or else the system's."""
    bundled = Path(__file__).resolve().parents[1] / ".kfft.mesonpy.libs" / f"{name}.so"
    try:
        library = ctypes.CDLL(str(bundled) if bundled.exists() else f"{name}.so.1")
        for function_name, (result, *parameters) in functions.items():
            function = getattr(library, f"kfft_{function_name}")
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as cause:
        raise ImportError(f"kfft cannot load {name}: {cause}. Install the package again with pip, or name the folder "
                          f"of a built {name} in LD_LIBRARY_PATH") from None
    return library


core = _load("libkfft", _CORE)


@functools.cache
def drawing() -> ctypes.CDLL:
    """Loaded on first use, since it brings in Pango and Cairo."""
    # conda's Python prefers its own libraries, but libkfft-draw's run path hides them from its direct dependencies.
    # That would mix two releases of GLib, so Pango comes first, by Python's own search.
    with contextlib.suppress(OSError):
        ctypes.CDLL("libpangocairo-1.0.so.0")
    return _load("libkfft-draw", _DRAWING)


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
    """Owns one of kfft.h's handles, and stands for it in calls."""

    def __init__(self, create: Callable[..., None], *arguments: object) -> None:
        self._free = core.kfft_free
        self._as_parameter_ = c_void_p()
        create(*arguments, ctypes.byref(self._as_parameter_))

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a kfft.Analyser cannot be copied or pickled, though its results can; make one in each process")

    def run(self, function: Callable[..., None], *arguments: object) -> None:
        """Calls a function that may take long, and lets Ctrl-C end it."""
        if threading.current_thread() is not threading.main_thread():
            return function(self, *arguments)
        caught: list[BaseException] = []
        watch = _watch_for_signals(caught)
        next(watch)
        is_unwanted = StopFunction(watch.send)
        try:
            core.kfft_stop_when(self, is_unwanted, None)
            function(self, *arguments)
        except Error:
            if not caught:
                raise
        finally:
            core.kfft_stop_when(self, None, None)
        if caught:
            raise caught.pop()

    def pass_on_warnings(self) -> None:
        while text := core.kfft_take_warning(self):
            depth, frame = 1, sys._getframe()
            while frame.f_back and frame.f_globals.get("__package__") == __package__:
                depth, frame = depth + 1, frame.f_back
            warnings.warn(text.decode(errors="replace"), RuntimeWarning, stacklevel=depth)
