"""The result of an analysis."""

from dataclasses import dataclass
from typing import Any, Generic, Optional, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Axis = NDArray[np.float64]
Frequencies = TypeVar("Frequencies", Axis, tuple[Axis, Axis])


@dataclass(eq=False, repr=False)
class Spectrum(Generic[Frequencies]):
    """Values and their axes. It owns its arrays, so you may edit, keep and pickle it.

    Attributes
    ----------
    values
        float32, or complex64 for unit="complex". For sound the shape is (frames, channels, bins). For an image it is
        (height, width) with DC in the middle, or for complex values the unshifted (height, width // 2 + 1).
    times
        The centre of each audio frame in seconds. An image, and the one frame of view="average", have the time 0.
    frequencies
        The centre of each bin or band in Hz, or NaN for a cepstral coefficient. An image has a pair, for its rows and
        its columns, in cycles per pixel.
    options
        The keywords that were given, as text.
    rate
        The sample rate of the analysis, or None for an image.
    source_shape
        (samples, channels) or (height, width) of what was analysed, at that rate, or None for a piece of a stream.
    is_bounded
        Whether an image was of unsigned integers, which hold nothing under black or above white.
    """

    values: NDArray[Any]
    times: Axis
    frequencies: Frequencies
    options: dict[str, str]
    rate: Optional[float]
    source_shape: Optional[tuple[int, int]]
    is_bounded: bool = False

    def __array__(self, dtype: Optional[DTypeLike] = None, copy: Optional[bool] = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __repr__(self) -> str:
        source = f"sound at {self.rate} Hz" if self.rate else "an image"
        return f"<kfft.Spectrum of {source}: {self.values.dtype} {self.values.shape}, {self.options}>"
