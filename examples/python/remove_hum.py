#!/usr/bin/python3
"""Removes mains hum and its harmonics from a recording, and writes a WAV file."""

import argparse
import sys
from pathlib import Path

import kfft
import numpy as np
import soundfile
from numpy.typing import NDArray


def without_hum(sound: NDArray[np.float32], rate: int, mains: float, harmonics: int) -> NDArray[np.float32]:
    # Long windows make narrow notches, which spare the speech between the harmonics.
    spectrum = kfft.spectrum(sound, rate, unit="complex", fft_size=16384)
    hz = spectrum.frequencies
    nearest = np.clip(np.round(hz / mains), 1, harmonics) * mains
    is_near = abs(hz - nearest) <= 3 * hz[1]
    bins = spectrum.values[..., is_near]
    # Hum is steady and speech is not, so the median over time is the hum.
    hum = np.median(abs(bins), axis=0)
    spectrum.values[..., is_near] = np.where(abs(bins) < 3 * hum, 0, bins)
    return kfft.inverse(spectrum)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--mains", type=float, default=50, help="in Hz (default: %(default)s)")
    parser.add_argument("--harmonics", type=int, default=10, help="(default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.output.exists() and arguments.output.samefile(arguments.input):
        sys.exit(f"{arguments.output} is also the input; choose another output")
    if arguments.output.suffix.lower() != ".wav":
        sys.exit(f"{arguments.output} must end in .wav")
    sound, rate = soundfile.read(arguments.input, dtype="float32")
    if len(sound) == 0:
        sys.exit(f"{arguments.input} has no sound")
    soundfile.write(arguments.output, without_hum(sound, rate, arguments.mains, arguments.harmonics), rate, "FLOAT")


if __name__ == "__main__":
    try:
        main()
    except (OSError, RuntimeError, kfft.Error) as failure:
        sys.exit(str(failure))
