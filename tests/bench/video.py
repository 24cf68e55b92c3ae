"""The elements' whole work on a video frame, on one thread, against the bare real FFT and against OpenCV."""

import importlib.util
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from statistics import median

from pipelines import environment_of
from results import Row, Setup

JOBS = {"the default picture": "kfftspectrum ! video/x-raw",
        "the picture in I420": "kfftspectrum ! video/x-raw,format=I420",
        "view=line": "kfftspectrum view=line ! video/x-raw",
        "numbers in dB": "kfftspectrum ! application/x-kfft-spectrum",
        "kfftvideometer": "kfftvideometer"}


def figures_of(setup: Setup, command: list[str]) -> list[tuple[float, float]]:
    done = subprocess.run(command, env=environment_of(setup.build), capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip())
    return [(float(seconds), float(ratio)) for seconds, ratio in map(str.split, done.stdout.splitlines())]


def cpu_backends() -> list[str]:
    with open("/proc/cpuinfo", encoding="utf-8") as info:
        flags = info.read().split()
    return [name for name, flag in (("avx512", "avx512bw"), ("avx2", "avx2"), ("neon", "asimd"))
            if flag in flags] or ["software"]


def jobs_at(setup: Setup, width: int, height: int, backends: list[str]) -> Iterator[Row]:
    for backend in backends:
        command = [str(setup.build / "tests/bench/kfft-video-jobs"), str(width), str(height), backend,
                   str(setup.rounds), *JOBS.values()]
        for name, (seconds, ratio) in zip(JOBS, figures_of(setup, command), strict=True):
            yield Row(f"{name}, {backend}", seconds, note=f"{ratio:.2f} times the bare FFT")


def full_hd(setup: Setup) -> Iterator[Row]:
    return jobs_at(setup, 1920, 1080, cpu_backends())


def ultra_hd(setup: Setup) -> Iterator[Row]:
    return jobs_at(setup, 3840, 2160, cpu_backends()[:1])


def has_opencv() -> bool:
    return importlib.util.find_spec("cv2") is not None and importlib.util.find_spec("gi") is not None


def motion(setup: Setup) -> Iterator[Row]:
    if not has_opencv():
        return
    # In a process of its own, which finds this build's plugin.
    [(seconds, ratio)] = figures_of(setup, [sys.executable, __file__, cpu_backends()[0], str(setup.rounds)])
    yield Row("all figures at 1920×1080", seconds, {"phaseCorrelate": ratio})


def turn_of(work: Callable[[int], object], count: int) -> float:
    """The median time, but for a first call that fills the caches."""
    times = []
    for index in range(1 + count):
        start = time.perf_counter()
        work(index)
        times.append(time.perf_counter() - start)
    return median(times[1:])


def race_opencv(backend: str, rounds: int) -> None:
    """OpenCV gets float frames and its window ready made, and kfft gets bytes."""
    import cv2
    import gi
    import numpy as np
    gi.require_version("Gst", "1.0")
    from gi.repository import Gst
    Gst.init(None)
    cv2.setNumThreads(1)

    scene = cv2.GaussianBlur(np.random.default_rng(1).integers(0, 256, (1090, 1930), np.uint8), (0, 0), 1.5)
    frames = [scene[:1080, :1920], scene[3:1083, 5:1925]]
    floats = [frame.astype(np.float32) for frame in frames]
    window = cv2.createHanningWindow((1920, 1080), cv2.CV_32F)
    buffers = [Gst.Buffer.new_wrapped(frame.tobytes()) for frame in frames]
    pipeline = Gst.parse_launch(f"kfftvideometer name=meter backend={backend} ! fakesink async=false")
    pipeline.set_state(Gst.State.PLAYING)
    pad = pipeline.get_by_name("meter").get_static_pad("sink")
    segment = Gst.Segment()
    segment.init(Gst.Format.TIME)
    caps = Gst.Caps.from_string("video/x-raw,format=GRAY8,width=1920,height=1080,framerate=30/1")
    for event in (Gst.Event.new_stream_start("frames"), Gst.Event.new_caps(caps), Gst.Event.new_segment(segment)):
        pad.send_event(event)

    # OpenCV multiplies its window into frames of a size that needs no padding, so each call gets fresh ones.
    def theirs() -> float:
        pairs = [[each.copy() for each in floats] for _ in range(3)]
        return turn_of(lambda index: cv2.phaseCorrelate(*pairs[index], window), 2)

    times = [(turn_of(lambda index: pad.chain(buffers[index % 2]), 9), theirs()) for _ in range(rounds)]
    found = []
    while message := pipeline.get_bus().pop_filtered(Gst.MessageType.ELEMENT):
        found = [message.get_structure().get_value(name) for name in ("shift-x", "shift-y")]
    pipeline.set_state(Gst.State.NULL)
    if not np.allclose([found, cv2.phaseCorrelate(*floats, window)[0]], (-5, -3), atol=0.1):
        sys.exit("kfft or OpenCV found a wrong shift")
    print(median(ours for ours, _ in times), median(rival / ours for ours, rival in times))


if __name__ == "__main__":
    race_opencv(sys.argv[1], int(sys.argv[2]))
