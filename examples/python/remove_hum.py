#!/usr/bin/python3
"""Removes mains hum and its harmonics from a recording, and writes a WAV file."""

import argparse
import sys

import numpy as np
from editing import refuse_overwriting, save_edited
from spectra import Array, Gst, array_of, samples

# Long windows make narrow notches, which spare the speech between the harmonics.
PROPERTIES = "unit=complex fft-size=16384 frames-per-buffer=16"


def hum_ceiling(path: str, mains: float, harmonics: int) -> Array:
    """The magnitude of the hum in each channel and bin. Hum is steady and speech is not, so that is the median."""
    magnitudes = []
    for sample in samples(path, PROPERTIES):
        caps = sample.get_caps()
        magnitudes.append(abs(array_of(sample)))
        if len(magnitudes) == 32:
            break
    if not magnitudes:
        raise RuntimeError("the file is empty")
    steady = np.median(np.concatenate(magnitudes), axis=0)
    step = caps.get_structure(0).get_value("rate") / caps.get_structure(0).get_value("fft-size")
    hz = np.arange(steady.shape[-1]) * step
    nearest = np.clip(np.round(hz / mains), 1, harmonics) * mains
    return np.asarray(np.where(abs(hz - nearest) <= 3 * step, steady, 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output")
    parser.add_argument("--mains", type=float, default=50, help="in Hz (default: %(default)s)")
    parser.add_argument("--harmonics", type=int, default=10, help="(default: %(default)s)")
    arguments = parser.parse_args()
    refuse_overwriting(arguments.input, arguments.output)
    hum = hum_ceiling(arguments.input, arguments.mains, arguments.harmonics)

    def silence_hum(bins: Array, _: Gst.Structure) -> Array:
        return np.where(abs(bins) < 3 * hum, 0, bins)

    save_edited(samples(arguments.input, PROPERTIES), silence_hum, "wavenc", arguments.output)


if __name__ == "__main__":
    try:
        main()
    except RuntimeError as failure:
        sys.exit(str(failure))
