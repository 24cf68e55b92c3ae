"""Batches of clips as a model's input."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import address_of, as_array, new_array, positive_number
from ._cache import Worker, take
from ._handle import Handle
from ._library import AudioFormat, Error, core
from ._options import Value, lists_options, option_set, texts_of, value_in
from ._samples import Samples, looks_transposed

_JOB = "audio-numbers"
# What a batch analyser keeps for the frames of a clip.
_KEPT_BYTES = 2 << 20
_MOST_CHANNELS = 64
_SHAPES = "(n,), (batch, n) or (batch, channels, n), or a list of (n,) or (channels, n)"


class Features(NamedTuple):
    """One padded batch of float32 `values`, and the int64 `lengths` that count each clip's own frames."""

    values: NDArray[np.float32]
    lengths: NDArray[np.int64]


class _BatchAnalyser(Worker):
    """Serves the clips of one format."""

    def __init__(self, key: Hashable, texts: dict[str, str], clip: Samples) -> None:
        chosen = option_set(texts, _JOB)
        handle = Handle(core.kfft_batch_analyser_new, chosen, AudioFormat(*clip.format))
        self.layout = core.kfft_batch_analyser_layout(handle)
        self.rate = core.kfft_layout_rate(self.layout)
        channels = [core.kfft_layout_channels(self.layout)] if value_in(chosen, b"channel-mode") == "separate" else []
        self.frame_shape = (*channels, core.kfft_layout_bins(self.layout))
        self.has_bands_first = bool(core.kfft_batch_analyser_has_bands_first(handle))
        super().__init__(key, core.kfft_layout_memory(self.layout) + _KEPT_BYTES, texts, chosen, handle)

    def new_values(self, count: int, frames: int) -> NDArray[np.float32]:
        shape = (*self.frame_shape, frames) if self.has_bands_first else (frames, *self.frame_shape)
        return new_array((count, *shape), np.float32)

    def run(self, clips: list[Samples], frames: int) -> Features:
        values = self.new_values(len(clips), frames)
        planes = np.array([plane for clip in clips for plane in clip.planes], np.uintp)
        lengths = np.array([clip.length for clip in clips], np.uintp)
        self.handle.run(core.kfft_batch_analyser_run, address_of(planes), address_of(lengths), len(clips), frames,
                        address_of(values), values.size)
        counts = {length: core.kfft_layout_frame_count(self.layout, length) for length in set(lengths.tolist())}
        self.end_call()
        return Features(values, np.array([counts[clip.length] for clip in clips], np.int64))


def _checked(array: NDArray[Any], name: str, most_axes: int) -> NDArray[Any]:
    if not 1 <= array.ndim <= most_axes:
        raise Error(f"{name} the shape {array.shape}, but features takes {_SHAPES}")
    if array.ndim > 1 and looks_transposed(array.shape[-1], array.shape[-2]) and array.shape[-1] <= _MOST_CHANNELS:
        raise Error(f"{name} the shape {array.shape}, which looks transposed: features takes {_SHAPES}. For a clip of "
                    "(n, channels), as soundfile reads it, pass [clip.T]")
    return array


def _each_clip(clips: Any) -> Sequence[NDArray[Any]] | NDArray[Any]:
    if isinstance(clips, Iterator):
        clips = list(clips)
    is_ragged_array = isinstance(clips, np.ndarray) and clips.dtype == object and clips.ndim > 0
    is_list = isinstance(clips, (list, tuple)) or is_ragged_array
    if is_list and not (len(clips) and isinstance(clips[0], (int, float, np.number))):
        return [_checked(as_array(clip, f"samples of clip {index}"), f"clip {index} has", 2)
                for index, clip in enumerate(clips)]
    array = _checked(as_array(clips, "clips"), "the clips have", 3)
    return array if array.ndim > 1 else [array]


def _each_rate(rate: Any, count: int) -> list[float]:
    if not (isinstance(rate, (list, tuple)) or getattr(rate, "ndim", 0) == 1):
        return [positive_number(rate, "the rate")] * count
    if len(rate) != count:
        raise Error(f"there are {len(rate)} rates for {count} clips; give one rate, or one for each clip")
    return [positive_number(each, "each rate") for each in rate]


@lists_options(_JOB)
def features(clips: ArrayLike | Sequence[ArrayLike], rate: float | Sequence[float], preset: str | None = None,
             **options: Value) -> Features:
    """A model's input for a batch of clips, as its own extractor lays it out.

    `clips` is an array or a CPU tensor shaped (n,), (batch, n) or (batch, channels, n), or a list of clips shaped (n,)
    or (channels, n). They are integer PCM, or floats with full scale at 1. `rate` is their sample rate, or a list with
    that of each. Each clip gives what it would alone, and none is cut. `n_threads` shares them among cores.

    Preset                                  Values
    whisper, whisper-128                    (batch, bands, 3000 or more), with the samples padded by zeros
    ast                                     (batch, 1024 or more, bands), filled as by the model's extractor
    nemo, sherpa, kaldi, kaldi-mfcc, none   (batch, frames, bands), filled with zeros
    librosa, torchaudio, mfcc, hifigan      (batch, bands, frames), filled with zeros

    With channel_mode="separate", an axis of channels comes before that of the bands.
    """
    arrays = _each_clip(clips)
    if len(arrays) == 0:
        raise Error(f"there are no clips; features takes {_SHAPES}")
    each = [Samples(array.T, own) for array, own in zip(arrays, _each_rate(rate, len(arrays)))]
    texts = texts_of({"preset": preset, **options})
    places: dict[Hashable, list[int]] = {}
    for index, clip in enumerate(each):
        places.setdefault(clip.format, []).append(index)

    groups: list[tuple[_BatchAnalyser, list[Samples]]] = []
    for stored, indices in places.items():
        key = ("features", stored, *texts.items())
        groups.append((take(key) or _BatchAnalyser(key, texts, each[indices[0]]), [each[index] for index in indices]))
    if len({analyser.rate for analyser, _ in groups}) > 1:
        raise Error("the clips differ in rate; set input_rate, or a preset that has a rate of its own")
    if len({analyser.frame_shape for analyser, _ in groups}) > 1:
        raise Error('the clips differ in their count of channels, so channel_mode cannot be "separate"')
    frames = max(core.kfft_batch_analyser_frames(analyser.handle, max(clip.length for clip in group))
                 for analyser, group in groups)

    if len(groups) == 1:
        return groups[0][0].run(each, frames)
    values, lengths = groups[0][0].new_values(len(each), frames), np.empty(len(each), np.int64)
    for indices, (analyser, group) in zip(places.values(), groups):
        values[indices], lengths[indices] = analyser.run(group, frames)
    return Features(values, lengths)
