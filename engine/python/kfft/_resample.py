"""Sound at another rate."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import address_of, new_array, positive_number
from ._cache import Worker, take
from ._handle import Handle
from ._library import AudioFormat, core
from ._options import option_set, texts_of
from ._samples import Samples, as_samples


def resample(samples: ArrayLike, rate: float, new_rate: float, *, resampler: str = "soxr") -> NDArray[np.float32]:
    """The same sound at another rate, as float32 with full scale at 1.

    It takes samples as `spectrum` does, and keeps their shape: (n,) or (n, channels), where n becomes n × new_rate /
    rate, rounded up. Either rate may be a fraction. `resampler` tells whose filter is used: "soxr", "ffmpeg" or
    "torchaudio".
    """
    array = as_samples(samples)
    rate, new_rate = positive_number(rate, "the rate"), positive_number(new_rate, "new_rate")
    clip = Samples(array, rate)
    texts = texts_of({"resampler": resampler})
    key = ("resample", clip.format, new_rate, *texts.items())
    worker: Worker | None = take(key)
    if worker is None:
        chosen = option_set(texts)
        handle = Handle(core.kfft_resampler_new, chosen, AudioFormat(*clip.format), new_rate)
        # The filter's blocks grow with the ratio of the rates.
        worker = Worker(key, clip.channels * 2**20 * max(rate / new_rate, new_rate / rate), texts, chosen, handle)
    result = new_array((core.kfft_resampler_length(worker.handle, clip.length), *array.shape[1:]), np.float32)
    worker.handle.run(core.kfft_resampler_run, clip.pointer, clip.length, address_of(result), result.size)
    worker.end_call()
    return result
