"""The device backends against other FFT libraries on the same device, transfers included."""

import os
from collections.abc import Iterator

from pipelines import launch, noise_file, quoted, race
from results import Row, Setup
from transforms import compare, row_of

FRAMES = ((512, 512), (720, 1280), (1080, 1920))


def planes(setup: Setup, backend: str, *options: object) -> Iterator[Row]:
    for rows, cols in FRAMES:
        yield row_of(f"{cols}×{rows}", compare(setup, "--backend", backend, "--mode", "2d-real-float",
                                               "--rows", rows, "--cols", cols, *options))


def opencl(setup: Setup) -> Iterator[Row]:
    return planes(setup, "opencl", "--rivals", "vkfft,clfft")


def opencl_cold(setup: Setup) -> Iterator[Row]:
    return planes(setup, "opencl", "--rivals", "vkfft", "--cold", "--reps", 3)


def cuda(setup: Setup) -> Iterator[Row]:
    if os.path.exists("/dev/nvidiactl") or os.path.exists("/dev/nvmap"):
        yield from planes(setup, "cuda", "--rivals", "cufft")
    else:
        print("  not measured: there is no NVIDIA GPU")


def long_window(setup: Setup) -> Iterator[Row]:
    """A fresh window for each picture, as a live display needs. The stock element draws nothing."""
    seconds = 20
    source = f"filesrc location={quoted(noise_file(setup, seconds))} ! wavparse"
    ours = {f"{seconds} s, backend={backend}":
            launch(f"{source} ! kfftspectrum backend={backend} fft-size=65536 hop-size=1600"
                   " ! video/x-raw,width=1280,height=720,framerate=30/1 ! fakesink") for backend in ("auto", "opencl")}
    stock = launch(f"{source} ! spectrum bands=32769 interval=33333333 post-messages=false ! fakesink")
    for row in race(setup, ours, {"spectrum": stock}):
        yield Row(row.name, row.seconds, row.ratios, f"{seconds / row.seconds:.0f} times real time, {row.note}")
