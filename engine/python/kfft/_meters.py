"""The figures of the meters, for sound and for the frames of a video."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import as_any_array, copied, positive_number
from ._handle import Handle
from ._library import AudioFormat, Error, VideoFormat, core, listed
from ._options import Value, lists_options, option_set, texts_of
from ._pixels import Pixels, as_image
from ._samples import Samples, as_signal


def _key_of(name: str) -> str:
    return name.replace("-", "_")


def _curve(getter: Any, meter: Handle, name: str) -> bytes:
    first, count = ctypes.c_void_p(), ctypes.c_size_t()
    getter(meter, name.encode(), ctypes.byref(first), ctypes.byref(count))
    return ctypes.string_at(first, 4 * count.value)


def _readings(meter: Handle) -> dict[str, NDArray[Any]]:
    """Each figure, and the bands, with a row for each reading."""
    names = listed(core.kfft_meter_figure_name, meter)
    channels, bins = core.kfft_meter_channels(meter), core.kfft_meter_bins(meter)
    figures, levels = bytearray(), bytearray()
    curves = {name: bytearray() for name in listed(core.kfft_meter_curve_name, meter)}
    while core.kfft_meter_next(meter.address):
        figures += ctypes.string_at(core.kfft_meter_figures(meter.address), 8 * len(names))
        levels += ctypes.string_at(core.kfft_meter_levels(meter.address), 4 * channels * bins)
        for name, values in curves.items():
            values += _curve(core.kfft_meter_curve, meter, name)
    columns = np.frombuffer(figures, np.float64).reshape(-1, len(names)).T.copy()
    bands = np.frombuffer(levels, np.float32).reshape((-1, bins) if channels == 1 else (-1, channels, bins))
    rows = {_key_of(name): np.frombuffer(values, np.float32).reshape(len(bands), -1) for name, values in curves.items()}
    if "harmonics" in rows and channels > 1:
        rows["harmonics"] = rows["harmonics"].reshape(len(bands), channels, -1)
    return {**dict(zip(map(_key_of, names), columns)), **rows, "bands": bands}


def _of_one_reading(figures: dict[str, NDArray[Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {key: value if np.ndim(value) else None if math.isnan(value) else float(value)
                              for key, (value,) in figures.items()}
    if values.get("inverted") is not None:
        values["inverted"] = bool(values["inverted"])
    if values.get("tone_frequency", 0) is None:
        values["harmonics"] = None
    return values


@lists_options("audio-meter")
def measure(samples: ArrayLike, rate: float, *, every: float | None = None, **options: Value) -> dict[str, Any]:
    """The figures of `kfft measure` for a clip, which it takes as `spectrum` does.

    The keys are "rate", "channels" and "duration"; figures such as "level", "peak_frequency" and "cutoff", which are
    None where they cannot be had; and "bands", with the level at each of "frequencies". Those are thirds of an octave
    unless the options say otherwise. With channel_mode="separate", several channels have a row of bands each.

    figures="tone" adds "thd_n" and the like, for a test tone. figures="transfer" compares the second column with the
    first, and adds "delay" and the arrays "gain", "phase" and "coherence".

    With `every`, there is a reading for each stretch of that many seconds. Each figure is then an array, with NaN where
    it cannot be had, "bands" has one more axis in front, and "time" holds the start of each stretch.
    """
    texts = texts_of(options)
    array, rate = as_signal(samples, texts), positive_number(rate, "the rate")
    clip = Samples(array, rate)
    if clip.length == 0:
        raise Error("there are no samples to measure")
    if every is not None and "interval" in texts:
        raise Error("every and interval both set the length of a stretch; give only one")
    if every is not None:
        texts["interval"] = str(max(1, round(positive_number(every, "every") * 1e9)))
    meter = Handle(core.kfft_meter_new_for_clip, option_set(texts, "audio-meter"), AudioFormat(*clip.format))
    meter.run(core.kfft_meter_push, clip.pointer, clip.length)
    meter.run(core.kfft_meter_finish)
    meter.pass_on_warnings()
    figures = _readings(meter)
    starts, ends, bands = (figures.pop(key) for key in ("start", "end", "bands"))
    facts = {"rate": rate, "channels": clip.channels, "duration": float(ends[-1])}
    frequencies = copied(core.kfft_meter_frequencies(meter), bands.shape[-1], np.float64)
    if "interval" in texts:
        return {**facts, "time": starts, **figures, "frequencies": frequencies, "bands": bands}
    if len(starts) > 1:
        raise Error("one reading cannot span more than a year; set every, or give the rate in a longer unit than "
                    "seconds")
    return {**facts, **_of_one_reading(figures), "frequencies": frequencies, "bands": bands[0]}


class _FrameMeter:
    """Gathers the figures of frames that are all like the first."""

    def __init__(self, chosen: Handle, first: Pixels) -> None:
        self.format = first.format
        self.handle = Handle(core.kfft_video_meter_new, chosen, VideoFormat(*first.format))
        self._numbers = {name: list[float]() for name in listed(core.kfft_video_meter_figure_name, self.handle)}
        self._curves = {name: bytearray() for name in listed(core.kfft_video_meter_curve_name, self.handle)}
        self._count = 0

    def add(self, frame: Pixels, elapsed: float) -> None:
        if frame.format != self.format:
            raise Error(f"frame {self._count} differs from the first in its size, its colours or its dtype; convert "
                        f"the frames so that all are alike, and {self.format[0]} by {self.format[1]} pixels")
        core.kfft_video_meter_run(self.handle, frame.address, frame.stride, elapsed)
        number = ctypes.c_double()
        for name, numbers in self._numbers.items():
            core.kfft_video_meter_figure(self.handle, name.encode(), ctypes.byref(number))
            numbers.append(number.value)
        for name, curves in self._curves.items():
            curves += _curve(core.kfft_video_meter_curve, self.handle, name)
        self._count += 1

    def figures(self) -> dict[str, NDArray[Any]]:
        return {**{_key_of(name): np.array(numbers) for name, numbers in self._numbers.items()},
                **{_key_of(name): np.frombuffer(curves, np.float32).reshape(self._count, -1)
                   for name, curves in self._curves.items()}}


@lists_options("video-meter")
def measure_frames(frames: Iterable[ArrayLike], *, frame_rate: float = 30, **options: Value) -> dict[str, NDArray[Any]]:
    """The video meter's figures, as arrays with a row for each frame.

    `frames` is any iterable of images that `spectrum_2d` takes, all of one shape and dtype. It is read one frame at a
    time, so a generator can decode a film. The keys are "brightness", "sharpness", "shift_x", "shift_y" and
    "shift_confidence", and the curves "horizontal", "vertical" and "radial". Only `smoothing` reads `frame_rate`.
    """
    elapsed = 1 / positive_number(frame_rate, "frame_rate")
    chosen = option_set(texts_of(options), "video-meter")
    if hasattr(frames, "__dlpack__") and not isinstance(frames, Iterable):
        frames = as_any_array(frames, "frames")
    shape = tuple(getattr(frames, "shape", ()))
    if not isinstance(frames, Iterable) or len(shape) == 2 or (len(shape) == 3 and shape[2] in (3, 4)):
        given = f"an array of shape {shape}" if shape else type(frames).__name__
        raise Error(f"the frames must be an iterable of images, not {given}; for one image, pass [image]")
    meter = None
    for frame in map(Pixels, map(as_image, frames)):
        meter = meter or _FrameMeter(chosen, frame)
        meter.add(frame, elapsed)
    if meter is None:
        raise Error("there are no frames to measure")
    meter.handle.pass_on_warnings()
    return meter.figures()
