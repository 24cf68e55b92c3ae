"""From complex values back to sound or to an image."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import address_of, new_array
from ._cache import Worker, take
from ._handle import Handle
from ._images import BYTES_PER_PIXEL
from ._library import Error, core
from ._options import Value, option_set, texts_of, value_in
from ._spectrum import Spectrum

# How many values go in at a time, which bounds the memory and the wait after Ctrl-C.
_STEP = 1 << 17
_BYTES_PER_BIN = 64


def _sound_of(values: NDArray[np.complex64], texts: dict[str, str], rate: float, length: int) -> NDArray[np.float32]:
    if values.ndim != 3:
        raise Error(f"the values have the shape {values.shape}, but must be (frames, channels, bins)")
    frames, channels, bins = values.shape
    key = ("inverse sound", rate, channels, *texts.items())
    kept: Worker | None = take(key)
    if kept is None:
        chosen = option_set(texts)
        if value_in(chosen, b"iq") == "true":
            raise Error("the spectrum of complex samples cannot be turned back")
        handle = Handle(core.kfft_inverse_new, chosen, rate, channels)
        kept = Worker(key, _BYTES_PER_BIN * (channels + 3) * bins + 8 * _STEP, texts, chosen, handle)
    worker = kept.handle
    core.kfft_reset(worker)
    if bins != (expected := core.kfft_inverse_frame_size(worker) // (2 * channels)):
        raise Error(f"the values have {bins} bins, but their analysis has {expected}; set bins to 0, and keep them all")
    core.kfft_inverse_set_length(worker, length)
    sound = new_array((length, channels), np.float32)
    done, step = 0, _STEP // (channels * max(1, bins - 1)) or 1
    for first in range(0, frames, step):
        core.kfft_inverse_push(worker, values[first:].ctypes.data, min(step, frames - first))
        done += core.kfft_inverse_read(worker, sound[done:].ctypes.data, length - done)
    core.kfft_inverse_finish(worker)
    done += core.kfft_inverse_read(worker, sound[done:].ctypes.data, length - done)
    kept.end_call()
    return sound[:done]


def _image_of(values: NDArray[np.complex64], texts: dict[str, str], height: int, width: int) -> NDArray[np.float32]:
    if values.shape != (height, width // 2 + 1):
        raise Error(f"the values have the shape {values.shape}, but their analysis has {(height, width // 2 + 1)}")
    key = ("inverse", height, width, *texts.items())
    worker: Worker | None = take(key)
    if worker is None:
        chosen = option_set(texts)
        handle = Handle(core.kfft_video_inverse_new, chosen, width, height)
        worker = Worker(key, BYTES_PER_PIXEL * height * width, texts, chosen, handle)
    pixels = new_array((height, width), np.float32)
    core.kfft_video_inverse_run(worker.handle, address_of(values), 2 * values.size, address_of(pixels), 4 * width, 4)
    worker.end_call()
    return pixels


def inverse(spectrum: Spectrum[Any], **options: Value) -> NDArray[np.float32]:
    """Turns a result of `spectrum` or `spectrum_2d` with unit="complex" back, with any edits to its values.

    Sound comes as (n, channels), with the clip's own length. An image comes as grey (h, w) with white at 1, and is
    clipped to black and white only if it was of unsigned integers; analyse it with window="rectangular" and
    detrend="none". The analysis's options apply, unless you override some, such as `backend`.
    """
    if not isinstance(spectrum, Spectrum):
        raise Error(f"inverse takes a kfft.Spectrum, not {type(spectrum).__name__}; put edited values back in its "
                    ".values")
    if not np.iscomplexobj(spectrum.values):
        raise Error('these values have no phases; analyse with unit="complex"')
    if spectrum.source_shape is None:
        raise Error("a piece of a stream cannot be turned back alone; analyse the whole clip with kfft.spectrum")
    values = np.ascontiguousarray(spectrum.values, np.complex64)
    # Options that only repeat the analysis's are never refused, so that one dict serves both calls.
    if changes := {name: text for name, text in texts_of(options).items() if spectrum.options.get(name) != text}:
        option_set(changes, "video-inverse" if spectrum.rate is None else "audio-inverse")
    texts = {**spectrum.options, **changes}
    if spectrum.rate is None:
        image = _image_of(values, texts, *spectrum.source_shape)
        return image.clip(0, 1, out=image) if spectrum.is_bounded else image
    return _sound_of(values, texts, spectrum.rate, spectrum.source_shape[0])
