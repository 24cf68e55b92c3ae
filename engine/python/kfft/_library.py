"""Loads the C libraries, and declares what is used of kfft.h. ctypes releases the GIL for each call."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import itertools
from collections.abc import Callable
from ctypes import c_char_p, c_double, c_int, c_size_t, c_ssize_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any


class Error(ValueError):
    """Input or options that kfft cannot work with, or a backend that cannot run. The text names the cause."""


class AudioFormat(ctypes.Structure):
    _fields_ = [("rate", c_double), ("channels", c_uint), ("sample_type", c_int), ("is_planar", c_int)]


class VideoFormat(ctypes.Structure):
    _fields_ = [("width", c_size_t), ("height", c_size_t), ("pixel_type", c_int), ("component_bytes", c_uint),
                ("black", c_double), ("white", c_double)]


class PictureFormat(ctypes.Structure):
    _fields_ = [("width", c_size_t), ("height", c_size_t), ("pixel_type", c_int)]


class PlanFormat(ctypes.Structure):
    _fields_ = [("transform", c_int), ("sample_type", c_int), ("length", c_size_t), ("rows", c_size_t),
                ("batch", c_size_t), ("channels", c_size_t), ("norm", c_int), ("threads", c_uint)]


# The kfft_sample_type of each of NumPy's.
SAMPLE_TYPES = {"f": 0, "d": 1, "b": 2, "h": 3, "i": 5, "B": 6, "H": 7, "I": 8, "l": 5, "L": 8}
GRAY, RGB, RGBA = 0, 1, 3
FLOAT_COMPONENTS = 0x104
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
    "layout_memory": (c_size_t, c_void_p),
    "layout_rate": (c_double, c_void_p),
    "layout_centre": (c_uint64, c_void_p, c_uint64),
    "clip_analyser_new": (_check, c_void_p, AudioFormat, c_void_p),
    "clip_analyser_layout": (c_void_p, c_void_p),
    "clip_analyser_run": (_check, c_void_p, c_void_p, c_size_t, c_void_p, c_size_t),
    "batch_analyser_new": (_check, c_void_p, AudioFormat, c_void_p),
    "batch_analyser_layout": (c_void_p, c_void_p),
    "batch_analyser_frames": (c_size_t, c_void_p, c_uint64),
    "batch_analyser_has_bands_first": (c_int, c_void_p),
    "batch_analyser_run": (_check, c_void_p, c_void_p, c_void_p, c_size_t, c_size_t, c_void_p, c_size_t),
    "resampler_new": (_check, c_void_p, AudioFormat, c_double, c_void_p),
    "resampler_length": (c_uint64, c_void_p, c_uint64),
    "resampler_run": (_check, c_void_p, c_void_p, c_size_t, c_void_p, c_size_t),
    "analyser_new": (_check, c_void_p, AudioFormat, c_void_p),
    "analyser_layout": (c_void_p, c_void_p),
    "analyser_push": (_check, c_void_p, c_void_p, c_size_t),
    "analyser_finish": (_check, c_void_p),
    "analyser_ready": (c_size_t, c_void_p),
    "analyser_read": (c_size_t, c_void_p, c_void_p, c_size_t),
    "meter_new_for_clip": (_check, c_void_p, AudioFormat, c_void_p),
    "meter_channels": (c_size_t, c_void_p),
    "meter_bins": (c_size_t, c_void_p),
    "meter_frequencies": (c_void_p, c_void_p),
    "meter_push": (_check, c_void_p, c_void_p, c_size_t),
    "meter_finish": (_check, c_void_p),
    "meter_next": (c_int, c_void_p),
    "meter_levels": (c_void_p, c_void_p),
    "meter_figure_name": (c_char_p, c_void_p, c_size_t),
    "meter_figures": (c_void_p, c_void_p),
    "meter_curve": (_check, c_void_p, c_char_p, c_void_p, c_void_p),
    "meter_curve_name": (c_char_p, c_void_p, c_size_t),
    "inverse_new": (_check, c_void_p, c_double, c_uint, c_void_p),
    "inverse_set_length": (_check, c_void_p, c_uint64),
    "inverse_frame_size": (c_size_t, c_void_p),
    "inverse_push": (_check, c_void_p, c_void_p, c_size_t),
    "inverse_finish": (_check, c_void_p),
    "inverse_read": (c_size_t, c_void_p, c_void_p, c_size_t),
    "convolver_new_for_clips": (_check, c_void_p, AudioFormat, AudioFormat, c_void_p, c_size_t, c_void_p),
    "convolver_set_response": (_check, c_void_p, AudioFormat, c_void_p, c_size_t),
    "denoiser_new": (_check, c_void_p, AudioFormat, c_void_p),
    "denoiser_set_noise": (_check, c_void_p, AudioFormat, c_void_p, c_size_t),
    "filter_tail": (c_size_t, c_void_p),
    "filter_run": (_check, c_void_p, c_void_p, c_size_t, c_void_p, c_size_t),
    "video_analyser_new_for_still": (_check, c_void_p, VideoFormat, c_void_p),
    "video_analyser_run": (_check, c_void_p, c_void_p, c_ssize_t, c_double, c_void_p, c_size_t),
    "video_meter_new": (_check, c_void_p, VideoFormat, c_void_p),
    "video_meter_run": (_check, c_void_p, c_void_p, c_ssize_t, c_double),
    "video_meter_figure": (_check, c_void_p, c_char_p, c_void_p),
    "video_meter_curve": (_check, c_void_p, c_char_p, c_void_p, c_void_p),
    "video_meter_figure_name": (c_char_p, c_void_p, c_size_t),
    "video_meter_curve_name": (c_char_p, c_void_p, c_size_t),
    "video_inverse_new": (_check, c_void_p, c_size_t, c_size_t, c_void_p),
    "video_inverse_run": (_check, c_void_p, c_void_p, c_size_t, c_void_p, c_ssize_t, c_uint),
    "plan_new": (_check, PlanFormat, c_void_p),
    "plan_run": (_check, c_void_p, c_void_p, c_void_p),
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


def listed(text_at: Callable[..., bytes], *owner: object) -> list[str]:
    """The texts that a function gives for each index, until it gives NULL."""
    texts = (text_at(*owner, index) for index in itertools.count())
    return [text.decode() for text in itertools.takewhile(bool, texts)]
