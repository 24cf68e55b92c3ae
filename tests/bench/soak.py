#!/usr/bin/python3
"""Runs audio and video through the elements as fast as they go, and prints memory and drift."""

import argparse
import os
import sys
import time
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

SOUND = "audiotestsrc wave=saw samplesperbuffer=4411 ! audio/x-raw,rate=44100,channels=2 ! kfftmeter ! kfftspectrum"
FRAMES = "videotestsrc pattern=ball ! video/x-raw,width=640,height=360,framerate=30000/1001 ! kfftspectrum"
# Each with the seconds from one buffer to the next.
STREAMS = {"audio numbers": (f"{SOUND} ! application/x-kfft-spectrum", Fraction(512, 44100)),
           "audio pictures": (f"{SOUND} ! video/x-raw,framerate=30000/1001", Fraction(1001, 30000)),
           "video pictures": (FRAMES, Fraction(1001, 30000))}
# What the allocator and the fonts' caches may still add after the first report.
SLACK_MEGABYTES = 8


@dataclass
class Stream:
    name: str
    pipeline: Gst.Pipeline
    period: Fraction

    def empty_bus(self) -> None:
        """The meter's messages would pile up."""
        if error := self.pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
            sys.exit(f"{self.name}: {error.parse_error()[0].message}")

    def position_and_drift(self) -> tuple[float, int]:
        """Seconds of stream, and how many nanoseconds the last timestamp is from where the count of buffers puts it."""
        sink = self.pipeline.get_by_name("out")
        held: list[int] = []

        def note(_pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
            held.extend([info.get_buffer().pts, sink.get_property("stats").get_value("rendered")])
            return Gst.PadProbeReturn.REMOVE

        sink.get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, note)
        deadline = time.monotonic() + 60
        while not held:
            self.empty_bus()
            if time.monotonic() > deadline:
                sys.exit(f"{self.name} stalled")
            time.sleep(0.01)
        stamp, count = held
        return stamp / Gst.SECOND, stamp - int(count * self.period * Gst.SECOND)


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run soak", description=__doc__)
    parser.add_argument("seconds", nargs="?", type=float, default=60, help="how long to run; default 60")
    seconds = parser.parse_args().seconds
    if not 0 < seconds < 1e9:
        parser.error("seconds must be above 0")

    Gst.init(None)
    streams = [Stream(name, Gst.parse_launch(f"{text} ! fakesink name=out"), period)
               for name, (text, period) in STREAMS.items()]
    for stream in streams:
        stream.pipeline.set_state(Gst.State.PLAYING)
    start = time.monotonic()
    reports = max(2, min(10, int(seconds / 2)), int(seconds / 60))
    memory: list[float] = []
    worst_drift = 0
    try:
        for report in range(1, reports + 1):
            while time.monotonic() < start + seconds * report / reports:
                time.sleep(0.02)
                for stream in streams:
                    stream.empty_bus()
            readings = {stream.name: stream.position_and_drift() for stream in streams}
            memory.append(megabytes())
            worst_drift = max(worst_drift, *(abs(drift) for _, drift in readings.values()))
            threads = len(os.listdir("/proc/self/task"))
            print(f"{time.monotonic() - start:6.0f} s  {memory[-1]:6.1f} MB  {threads} threads",
                  *(f"{name} at {at:.0f} s, drift {drift} ns" for name, (at, drift) in readings.items()),
                  sep="  ", flush=True)
    except KeyboardInterrupt:
        pass
    finally:
        for stream in streams:
            stream.pipeline.set_state(Gst.State.NULL)
    growth = memory[-1] - memory[0] if memory else 0
    print(f"Memory changed by {growth:+.1f} MB since the first report; the worst drift was {worst_drift} ns")
    sys.exit(growth > SLACK_MEGABYTES or worst_drift > 1)


if __name__ == "__main__":
    main()
