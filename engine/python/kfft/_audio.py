"""Spectra of sound: of a whole clip, and of a stream."""

from __future__ import annotations

import contextlib
import math
import threading
from collections.abc import Hashable, Iterator
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import address_of, copied, new_array, positive_number, whole_number
from ._cache import Worker, take
from ._handle import Handle
from ._library import SAMPLE_TYPES, AudioFormat, Error, core
from ._options import Value, lists_options, option_set, texts_of, value_in
from ._samples import Samples, as_float_block, as_signal
from ._spectrum import Axis, Spectrum

_JOB = "audio-numbers"


class _Layout:
    """A copy of what a kfft_layout says."""

    def __init__(self, layout: int) -> None:
        self.rate = positive_number(core.kfft_layout_rate(layout), "the rate")
        self.channels, bins = core.kfft_layout_channels(layout), core.kfft_layout_bins(layout)
        self.frequencies: Axis = copied(core.kfft_layout_frequencies(layout), bins, np.float64)
        self.is_complex = core.kfft_layout_frame_size(layout) != self.channels * bins
        self.first_centre = core.kfft_layout_centre(layout, 0)
        self.hop_size = core.kfft_layout_centre(layout, 1) - self.first_centre

    def new_values(self, frames: int) -> NDArray[Any]:
        shape = (frames, self.channels, len(self.frequencies))
        return new_array(shape, np.complex64 if self.is_complex else np.float32)

    def times(self, first_frame: int, frames: int) -> Axis:
        start = self.first_centre + first_frame * self.hop_size
        return np.arange(start, start + frames * self.hop_size, self.hop_size, dtype=np.float64) / self.rate


class _ClipAnalyser(Worker):
    def __init__(self, key: Hashable, texts: dict[str, str], clip: Samples) -> None:
        chosen = option_set(texts, _JOB)
        handle = Handle(core.kfft_clip_analyser_new, chosen, AudioFormat(*clip.format))
        self.averages = value_in(chosen, b"view") == "average"
        self.borrowed_layout = core.kfft_clip_analyser_layout(handle)
        self.layout = _Layout(self.borrowed_layout)
        super().__init__(key, core.kfft_layout_memory(self.borrowed_layout), texts, chosen, handle)


@lists_options(_JOB)
def spectrum(samples: ArrayLike, rate: float, **options: Value) -> Spectrum[Axis]:
    """The spectrum of one whole clip, with values shaped (frames, channels, bins).

    `samples` is an array or a CPU tensor, shaped (n,) or (n, channels): integer PCM, or floats in any unit, with full
    scale at 1. `rate` is in samples a second, and is converted to that of a preset or of `input_rate`. By default the
    values are decibels, a full-scale sine reads 0, and the channels are averaged into one. What spans a buffer in a
    pipeline, such as Whisper's clamp, spans the clip. With view="average" or preset="welch", there is one frame.
    Complex samples, shaped (n,), give both sides of the spectrum, about `center_freq`.
    """
    texts = texts_of(options)
    array, rate = as_signal(samples, texts), positive_number(rate, "the rate")
    clip = Samples(array, rate)
    key = ("spectrum", clip.format, *texts.items())
    analyser: _ClipAnalyser = take(key) or _ClipAnalyser(key, texts, clip)
    layout = analyser.layout
    values = layout.new_values(core.kfft_layout_frame_count(analyser.borrowed_layout, clip.length))
    if analyser.averages and len(values) == 0:
        raise Error(f"{clip.length} samples are too short for one window, so they have no mean; lower fft_size")
    analyser.handle.run(core.kfft_clip_analyser_run, clip.pointer, clip.length, address_of(values), values.nbytes // 4)
    analyser.end_call()
    length = clip.length if layout.rate == rate else math.ceil(round(clip.length * layout.rate / rate, 6))
    return Spectrum(values, layout.times(0, len(values)), layout.frequencies.copy(), texts, layout.rate,
                    (length, clip.channels))


@lists_options(_JOB)
class Analyser:
    """Turns a stream of samples into frames, block by block. How the stream is cut changes no value.

    Frames come `frames_per_buffer` at a time, as in a pipeline. That is 1 unless a preset needs more: Whisper's clamp
    spans 3000, and "nemo" and "mfcc" give all theirs at the end. One thread at a time may use an Analyser.
    There is one channel unless you say otherwise. With iq=True there are two, and blocks may be complex.
    """

    def __init__(self, rate: float, channels: int | None = None, **options: Value) -> None:
        self._texts = texts_of(options)
        chosen = option_set(self._texts, _JOB)
        self._is_iq = value_in(chosen, b"iq") == "true"
        channels = channels if channels is not None else 2 if self._is_iq else 1
        sound = AudioFormat(positive_number(rate, "the rate"), whole_number(channels, "channels"), SAMPLE_TYPES["f"])
        self._channels: int = sound.channels
        self._handle = Handle(core.kfft_analyser_new, chosen, sound)
        self._layout = _Layout(core.kfft_analyser_layout(self._handle))
        self._backend: str = core.kfft_active_backend(self._handle).decode(errors="replace")
        self._frames = 0
        self._lock = threading.Lock()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a kfft.Analyser cannot be copied or pickled, though its results can; make one for each "
                        "stream, in each process")

    @property
    def frequencies(self) -> Axis:
        """The centre of each bin or band, in Hz."""
        return self._layout.frequencies.copy()

    @property
    def active_backend(self) -> str:
        """The backend and, if it has one, its device."""
        return self._backend

    def push(self, block: ArrayLike) -> Spectrum[Axis]:
        """Takes samples as `spectrum` does, and gives the frames that they complete, which may be none."""
        samples = as_float_block(block, self._channels, self._is_iq)
        with self._alone():
            self._handle.run(core.kfft_analyser_push, address_of(samples), len(samples))
            return self._read()

    def finish(self) -> Spectrum[Axis]:
        """Ends the stream and gives its last frames. Call `reset` before pushing again."""
        with self._alone():
            self._handle.run(core.kfft_analyser_finish)
            return self._read()

    def reset(self) -> None:
        """Forgets the stream, ready for another."""
        with self._alone():
            core.kfft_reset(self._handle)
            self._frames = 0

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        # To wait would hang a child that was forked during another thread's call.
        if not self._lock.acquire(blocking=False):
            raise Error("another thread is using this Analyser; give each thread its own")
        try:
            yield
        finally:
            self._lock.release()

    def _read(self) -> Spectrum[Axis]:
        self._handle.pass_on_warnings()
        values = self._layout.new_values(core.kfft_analyser_ready(self._handle))
        times = self._layout.times(self._frames, len(values))
        self._frames += core.kfft_analyser_read(self._handle, address_of(values), len(values))
        return Spectrum(values, times, self.frequencies, dict(self._texts), self._layout.rate, None)
