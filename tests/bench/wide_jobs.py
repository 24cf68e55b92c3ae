"""The media, jobs and front ends of the section `wide`, and the bare FFTs that a job needs."""

import contextlib
import ctypes
import functools
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import kfft
import numpy as np
from numpy.typing import NDArray

from files import FFMPEG, footage, tune
from pipelines import environment_of, launch
from results import seconds_of

Case = dict[str, str]
Work = Callable[[], Any]


class Refused(Exception):
    """The front end does not have this case, or not on this computer."""


@dataclass(frozen=True, eq=False)
class Source:
    values: NDArray[Any]  # (samples, channels), or (frames, height, width)
    rate: int  # 0 for video
    path: Path
    pipeline: str


def make_media(scratch: Path) -> dict[str, dict[str, Source]]:
    def converted(*words: str) -> bytes:
        return subprocess.run([*FFMPEG, *words], check=True, stdout=subprocess.PIPE).stdout

    def sound(name: str, seconds: float, rate: int, channels: int) -> Source:
        path = scratch / f"{name}.wav"
        converted("-stream_loop", "-1", "-i", str(tune()), "-vn", "-ac", str(channels), "-ar", str(rate),
                  "-t", str(seconds), str(path))
        samples = np.frombuffer(converted("-i", str(path), "-f", "f32le", "-"), np.float32).reshape(-1, channels)
        return Source(samples, rate, path, f"filesrc location={path} ! wavparse")

    def video(name: str, count: int, width: int, height: int) -> Source:
        path = scratch / f"{name}.avi"
        converted("-i", str(footage()), "-an", "-s", f"{width}x{height}", "-frames", str(count), "-c:v", "rawvideo",
                  str(path))
        frames = np.frombuffer(converted("-i", str(path), "-pix_fmt", "gray", "-f", "rawvideo", "-"), np.uint8)
        return Source(frames.reshape(-1, height, width), 0, path, f"filesrc location={path} ! avidemux")

    # A response that makes nothing clip, which also serves as noise.
    converted("-i", str(tune()), "-vn", "-ar", "35467", "-t", "0.25", "-af", "volume=0.003", "-c:a", "pcm_f32le",
              str(scratch / "faint.wav"))
    return {"audio": {"small": sound("small", 1.3, 37800, 2), "large": sound("large", 53, 35467, 2)},
            "video": {"small": video("small", 3, 424, 238), "large": video("large", 11, 1440, 810)}}


@functools.cache
def rows_of(shape: tuple[int, ...]) -> NDArray[np.float32]:
    """As many as spread the cost of a call, and stay in the cache."""
    return np.random.default_rng(1).standard_normal((max(1, 32768 // int(np.prod(shape))), *shape), np.float32)


@dataclass
class BareFfts:
    """How many real transforms of each shape a job runs."""

    counts: list[tuple[tuple[int, ...], float]]

    @staticmethod
    def told_by(log: str, source: Source) -> "BareFfts":
        if not source.rate:
            return BareFfts([(source.values.shape[1:], len(source.values))])
        seconds = len(source.values) / source.rate
        return BareFfts([((int(length),), seconds * float(each_second))
                         for lengths, each_second in re.findall(r"FFTs of ([\d ]+), (\S+) times a second", log)
                         for length in lengths.split()])

    def seconds(self) -> float:
        total = 0.0
        for shape, count in self.counts:
            rows = rows_of(shape)
            transform = kfft.fft.rfft if len(shape) == 1 else kfft.fft.rfft2
            total += min(seconds_of(functools.partial(transform, rows)) for _ in range(3)) / len(rows) * count
        return total


@contextlib.contextmanager
def engine_log() -> Iterator[list[str]]:
    lines: list[str] = []
    listener = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p)(lambda _, text: lines.append(text.decode()))
    # Only C++ has kfft::set_log_callback.
    listen = ctypes.CDLL("libkfft.so.1")["_ZN4kfft16set_log_callbackEPFvNS_9log_levelEPKcS2_S2_iE"]
    listen(listener)
    try:
        yield lines
    finally:
        listen(None)


def on_sound(function: Callable[..., Any]) -> Callable[[Source, Case], Work]:
    return lambda source, case: lambda: function(source.values, source.rate, **case)


def on_frames(function: Callable[..., Any]) -> Callable[[Source, Case], Work]:
    return lambda source, case: lambda: [function(frame, **case) for frame in source.values][-1]


UNDOABLE = {"unit": "complex", "window": "rectangular", "detrend": "none"}


def inverse(source: Source, case: Case) -> Work:
    spectra: list[Any] = ([kfft.spectrum(source.values, source.rate, unit="complex", **case)] if source.rate else
                          [kfft.spectrum_2d(frame, **(UNDOABLE | case)) for frame in source.values])
    return lambda: [kfft.inverse(spectrum) for spectrum in spectra]


def denoise(source: Source, case: Case) -> Work:
    options: dict[str, Any] = case
    return lambda: kfft.denoise(source.values, source.rate, source.values[:9001], **options)


@dataclass(frozen=True)
class Job:
    name: str
    medium: str
    call: Callable[[Source, Case], Work]
    verb: str | None
    elements: str  # {} stands for the options
    starts: tuple[Case, ...] = ()  # settings that take another path through the engine, and meet every option too
    in_elements: str = ""  # a further job, which only its elements have


NUMBERS = "kfftspectrum {} ! application/x-kfft-spectrum"
PICTURES = "kfftspectrum {} ! video/x-raw"
ROUND_TRIP = "kfftspectrum unit=complex {} ! application/x-kfft-spectrum ! kfftinverse"
OTHER_TRANSFORMS = ({"freq_scale": "log"}, {"transform": "cqt"})
JOBS = [
    Job("audio-numbers", "audio", on_sound(kfft.spectrum), "numbers -o out.npy", NUMBERS, OTHER_TRANSFORMS,
        "audio-tensors"),
    Job("audio-pictures", "audio", on_sound(kfft.draw), "draw -o out.png", PICTURES, OTHER_TRANSFORMS[:1]),
    Job("audio-meter", "audio", on_sound(kfft.measure), "measure", "kfftmeter {}", (), "meter-messages"),
    Job("audio-inverse", "audio", inverse, None, ROUND_TRIP),
    Job("convolution", "audio", lambda source, case: lambda: kfft.convolve(source.values, source.values[:9001], **case),
        "filter -o out.wav --response faint.wav", "audioconvert ! kfftconvolve response=faint.wav {}"),
    Job("denoising", "audio", denoise,
        "filter -o out.wav --noise faint.wav", "audioconvert ! kfftdenoise noise=faint.wav {}", (), "live-denoising"),
    Job("video-numbers", "video", on_frames(kfft.spectrum_2d), "numbers -o out.npy", NUMBERS, (), "video-streaming"),
    Job("video-pictures", "video", on_frames(kfft.draw_2d), "draw -o out.png", PICTURES, (), "video-streaming"),
    Job("video-meter", "video", lambda source, case: lambda: kfft.measure_frames(source.values, **case), "measure",
        "kfftvideometer {}", (), "meter-messages"),
    Job("video-inverse", "video", inverse, None, ROUND_TRIP.format("window=rectangular detrend=none {}")),
]


class Python:
    """The package only binds the C interface, which only wraps the C++ classes, so it stands for all three."""

    name = "Python"

    def has(self, job: Job) -> bool:
        return True

    def work(self, build: Path, job: Job, source: Source, case: Case) -> Work:
        return job.call(source, case)

    def log_of(self, build: Path, job: Job, source: Source, case: Case) -> str:
        kfft._cache._idle.clear()  # Only a new analysis logs its plan.
        with engine_log() as lines:
            job.call(source, case)()
        return "\n".join(lines)

    def prepare(self, build: Path, job: Job, source: Source, case: Case) -> tuple[Work, BareFfts]:
        """Runs the case once, which warms the caches and tells what it transforms."""
        try:
            return self.work(build, job, source, case), BareFfts.told_by(self.log_of(build, job, source, case), source)
        except (kfft.Error, TypeError, subprocess.CalledProcessError) as reason:
            if getattr(reason, "returncode", 0) < 0:
                raise
            raise Refused(f"{job.name} fails in {self.name}: {getattr(reason, 'stderr', reason)}") from reason


def process(build: Path, words: list[str], folder: Path, **variables: str) -> Work:
    environment = environment_of(build) | variables
    return lambda: subprocess.run(words, cwd=folder, env=environment, check=True, stdin=subprocess.DEVNULL,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True).stderr


def spelled(case: Case, prefix: str = "") -> list[str]:
    return [f"{prefix}{name.replace('_', '-')}={value}" for name, value in case.items()]


class Command(Python):
    """It makes the same choices for a clip as Python does, so it runs the same FFTs."""

    name = "command"

    def has(self, job: Job) -> bool:
        return job.verb is not None

    def work(self, build: Path, job: Job, source: Source, case: Case) -> Work:
        words = [str(build / "gst/tool/kfft"), *str(job.verb).split(), source.path.name, *spelled(case, "--")]
        return process(build, words + ["--force"] * ("-o" in words), source.path.parent)

    def log_of(self, build: Path, job: Job, source: Source, case: Case) -> str:
        self.work(build, job, source, case)()
        return super().log_of(build, job, source, case)


class Elements(Python):
    name = "elements"

    def work(self, build: Path, job: Job, source: Source, case: Case, **variables: str) -> Work:
        words = launch(f"{source.pipeline} ! {job.elements.format(' '.join(spelled(case)))} ! fakesink")
        return process(build, words, source.path.parent, **variables)

    def log_of(self, build: Path, job: Job, source: Source, case: Case) -> str:
        return str(self.work(build, job, source, case, GST_DEBUG="kfft*:4")())


FRONT_ENDS = [Python(), Command(), Elements()]
