#!/usr/bin/python3
"""Removes a periodic pattern, such as a print screen or interference, from a picture."""

import argparse
import sys
from pathlib import Path
from typing import Any

import kfft
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy.ndimage import binary_dilation, median_filter


def without_pattern(planes: NDArray[Any]) -> NDArray[Any]:
    """Takes and gives unsigned integers, shaped (colours, height, width)."""
    spectra = [kfft.spectrum_2d(plane, unit="complex", window="rectangular", detrend="none") for plane in planes]
    # A picture's spectrum is smooth, and a pattern stands out of it as spikes. All colours lose the same bins.
    magnitude = np.sum([abs(spectrum.values) for spectrum in spectra], axis=0)
    usual = median_filter(magnitude, size=15)
    down, across = np.meshgrid(*spectra[0].frequencies, indexing="ij")
    # Near DC and along the axes the picture has spikes of its own, from its shading and its borders.
    on_axis = (down == 0) | (across == 0)
    is_spike = (magnitude > np.where(on_axis, 100, 8) * usual) & (np.hypot(down, across) > 0.04)
    for spectrum in spectra:
        spectrum.values[binary_dilation(is_spike)] = 0
    cleaned = np.array([kfft.inverse(spectrum) for spectrum in spectra])
    return np.asarray(np.round(cleaned * np.iinfo(planes.dtype).max), planes.dtype)


def pixels_of(picture: Image.Image) -> NDArray[Any]:
    """Grey or RGB, with any alpha last."""
    if picture.mode.startswith("I"):  # Pillow's modes for 16-bit grey
        return np.array(picture, np.uint16)
    colours = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    has_alpha = "A" in picture.getbands() or "transparency" in picture.info
    return np.array(picture.convert(colours + "A" if has_alpha else colours))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path, help="its extension chooses the format")
    arguments = parser.parse_args()
    if arguments.output.exists() and arguments.output.samefile(arguments.input):
        sys.exit(f"{arguments.output} is also the input; choose another output")
    picture = ImageOps.exif_transpose(Image.open(arguments.input))
    pixels = pixels_of(picture)
    planes = np.moveaxis(np.atleast_3d(pixels), 2, 0)
    colours = planes[:3] if len(planes) >= 3 else planes[:1]
    colours[...] = without_pattern(colours)
    profile = None if picture.mode == "CMYK" else picture.info.get("icc_profile")
    Image.fromarray(pixels).save(arguments.output, icc_profile=profile, quality=95)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as failure:
        sys.exit(str(failure))
