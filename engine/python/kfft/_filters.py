"""The filters, which give sound back."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import address_of, as_array, new_array, positive_number
from ._cache import Worker, take
from ._handle import Handle
from ._library import AudioFormat, Error, core
from ._options import option_set, texts_of
from ._samples import Samples, as_samples


def _recording(given: ArrayLike, name: str, rate: float) -> Samples:
    array = as_array(given, name)
    if array.ndim not in (1, 2) or (array.ndim == 2 and array.shape[1] > max(len(array), 8)):
        raise Error(f"the {name} has the shape {array.shape}, but must be (n,) or (n, channels)")
    return Samples(array, rate)


def _filtered(worker: Worker, clip: Samples, shape: tuple[int, ...]) -> NDArray[np.float32]:
    result = new_array((clip.length + core.kfft_filter_tail(worker.handle), *shape[1:]), np.float32)
    worker.handle.run(core.kfft_filter_run, clip.pointer, clip.length, address_of(result), result.size)
    worker.end_call()
    return result


def convolve(samples: ArrayLike, response: ArrayLike, *, mix: float = 1, input_gain: float = 1) -> NDArray[np.float32]:
    """The full convolution, n + taps - 1 samples long, as float32 with full scale at 1.

    Both arrays are (n,) or (n, channels), at one rate, and integers count as samples whose full scale is their range.
    The response has one channel for all, or one for each, or for stereo four: left to left, left to right, right to
    left and right to right. It is never rescaled. `mix` is the share of filtered sound in the result.
    """
    array = as_samples(samples)
    clip, taps = Samples(array, 1), _recording(response, "response", 1)
    texts = texts_of({"mix": mix, "input_gain": input_gain})
    # Responses within one power of two have the same transforms.
    key = ("convolve", clip.format, (taps.length - 1).bit_length(), *texts.items())
    given = AudioFormat(*taps.format), taps.pointer, taps.length
    worker: Worker | None = take(key)
    if worker is None:
        chosen = option_set(texts)
        handle = Handle(core.kfft_convolver_new_for_clips, chosen, AudioFormat(*clip.format), *given)
        worker = Worker(key, clip.channels * 200 * max(taps.length, 2**13), texts, chosen, handle)
    else:
        core.kfft_convolver_set_response(worker.handle, *given)
    return _filtered(worker, clip, array.shape)


def denoise(samples: ArrayLike, rate: float, noise: ArrayLike, *, reduction: float = 20, mix: float = 1,
            input_gain: float = 1) -> NDArray[np.float32]:
    """The sound with a steady noise lowered by `reduction` dB, in the same shape, as float32 with full scale at 1.

    `noise` is that noise alone at the same rate, such as half a second of a pause, with one channel for all or one for
    each. Both arrays are (n,) or (n, channels). `mix` is the share of filtered sound in the result.
    """
    array = as_samples(samples)
    rate = positive_number(rate, "the rate")
    clip, shown = Samples(array, rate), _recording(noise, "noise", rate)
    texts = texts_of({"reduction": reduction, "mix": mix, "input_gain": input_gain})
    key = ("denoise", clip.format, *texts.items())
    worker: Worker | None = take(key)
    if worker is None:
        chosen = option_set(texts)
        handle = Handle(core.kfft_denoiser_new, chosen, AudioFormat(*clip.format))
        worker = Worker(key, clip.channels * 10 * max(rate, 2**13), texts, chosen, handle)
    core.kfft_denoiser_set_noise(worker.handle, AudioFormat(*shown.format), shown.pointer, shown.length)
    return _filtered(worker, clip, array.shape)
