#!/usr/bin/python3
"""Yields the spectra of any media file as NumPy arrays. As a program, prints each array's time, shape and peak."""

import argparse
import os
import sys
from collections.abc import Iterator
from typing import Any

import gi
import numpy as np

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst  # noqa: E402

Gst.init(None)

Array = np.ndarray[Any, Any]
# The converter is idle unless the pixels are of a rare kind.
DECODERS = {"audio": "audio/x-raw", "video": "video/x-raw ! videoconvert"}


def array_of(sample: Gst.Sample) -> Array:
    """(frames, channels, bins) for audio and (height, width) for video, as the caps say."""
    caps, buffer = sample.get_caps(), sample.get_buffer()
    fields = caps.get_structure(0)
    kind = "<c8" if fields.get_string("unit") == "complex" else "<f4"
    values = np.frombuffer(buffer.extract_dup(0, buffer.get_size()), kind)
    if fields.get_string("media") == "audio":
        return values.reshape(-1, fields.get_value("channels"), fields.get_value("bins"))
    return values.reshape(fields.get_value("height"), -1)


def check_bus(bus: Gst.Bus, media: str) -> None:
    while message := bus.pop_filtered(Gst.MessageType.ERROR | Gst.MessageType.WARNING):
        if message.type == Gst.MessageType.ERROR:
            raise RuntimeError(message.parse_error()[0].message)
        # A file without the wanted stream may give only this warning, and then no end would reach the sink.
        if message.parse_warning()[0].matches(Gst.ParseError.quark(), Gst.ParseError.DELAYED_LINK):
            raise RuntimeError(f"the file has no {media} that can be analysed")


def spectra(path: str, properties: str = "", media: str = "audio") -> Iterator[tuple[float, Array]]:
    """Each buffer's time in seconds, and its values. `properties` are kfftspectrum's, as on a command line."""
    description = (f"filesrc name=source ! decodebin ! {DECODERS[media]} ! kfftspectrum {properties} ! "
                   "application/x-kfft-spectrum ! appsink name=sink sync=false max-buffers=4")
    try:
        pipeline = Gst.parse_launch_full(description, None, Gst.ParseFlags.FATAL_ERRORS)
    except GLib.Error as error:
        raise RuntimeError(error.message) from error
    pipeline.get_by_name("source").set_property("location", os.fspath(path))
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            sample = sink.emit("try-pull-sample", Gst.SECOND // 10)
            ended = not sample and sink.get_property("eos")
            check_bus(pipeline.get_bus(), media)
            if ended:
                return
            if sample:
                yield sample.get_buffer().pts / Gst.SECOND, array_of(sample)
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("properties", nargs="*", help="such as preset=whisper or fft-size=512")
    parser.add_argument("--media", choices=DECODERS, default="audio")
    arguments = parser.parse_args()
    try:
        for time, array in spectra(arguments.file, " ".join(arguments.properties), arguments.media):
            print(f"{time:.3f} s {array.shape} {array.max():.2f}")
    except RuntimeError as failure:
        sys.exit(f"{arguments.file}: {failure}")
