"""A live constant-Q picture against FFmpeg's, and the meter against GStreamer's own."""

from collections.abc import Iterator

from pipelines import launch, noise_file, quoted, race
from results import Row, Setup


def constant_q(setup: Setup) -> Iterator[Row]:
    sound = noise_file(setup, 30, 44100)
    ours = launch(f"filesrc location={quoted(sound)} ! wavparse ! kfftspectrum transform=cqt"
                  " ! video/x-raw,width=1280,height=720,framerate=30/1 ! fakesink")
    ffmpeg = ["ffmpeg", "-v", "error", "-i", str(sound), "-filter_complex", "showcqt=s=1280x720:fps=30",
              "-f", "null", "-"]
    return race(setup, {"30 s at 1280×720": ours}, {"showcqt": ffmpeg}, clock="cpu")


def meter(setup: Setup) -> Iterator[Row]:
    source = f"filesrc location={quoted(noise_file(setup))} ! wavparse"
    return race(setup, {"ten minutes": launch(f"{source} ! kfftmeter ! fakesink")},
                {"spectrum": launch(f"{source} ! spectrum bands=1025 ! fakesink")})
