#!/usr/bin/python3
"""Removes a periodic pattern, such as a print screen or interference, from a picture, and writes a grey PNG."""

import argparse
import sys

import numpy as np
from editing import refuse_overwriting, save_edited
from scipy.ndimage import binary_dilation, median_filter
from spectra import Array, Gst, samples


def remove_spikes(bins: Array, _: Gst.Structure) -> Array:
    """A picture's spectrum is smooth, and a pattern stands out of it as spikes."""
    magnitude = abs(bins)
    usual = median_filter(magnitude, size=15)
    down, across = np.fft.fftfreq(len(bins), 1)[:, None], np.linspace(0, 0.5, bins.shape[1])
    # Near DC and along the axes the picture has spikes of its own, from its shading and its borders.
    on_axis = (down == 0) | (across == 0)
    is_spike = (magnitude > np.where(on_axis, 100, 8) * usual) & (np.hypot(down, across) > 0.04)
    return np.where(binary_dilation(is_spike), 0, bins)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output")
    arguments = parser.parse_args()
    try:
        refuse_overwriting(arguments.input, arguments.output)
        spectrum = samples(arguments.input, "unit=complex window=rectangular detrend=none", "video")
        save_edited(spectrum, remove_spikes, "videoconvert ! pngenc snapshot=true", arguments.output)
    except RuntimeError as failure:
        sys.exit(str(failure))
