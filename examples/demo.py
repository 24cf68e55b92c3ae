#!/usr/bin/env python3
"""Draws a file's sound as a spectrogram and one of its frames as a 2D spectrum, through gst-launch-1.0."""

import argparse
import math
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
import wave
from pathlib import Path

RATE = 32000
SECONDS = 8
OWN_FRAME = "videotestsrc pattern=spokes num-buffers=1 ! video/x-raw,width=1280,height=720"


def write_sound(path: Path) -> None:
    """A rising sweep over plucked notes and faint noise."""
    noise = random.Random(1)
    notes = [220 * 2 ** (step / 12) for step in (0, 4, 7, 12, 16, 12, 7, 4)]

    def sample(time: float) -> float:
        pitch, age = notes[int(time)], time % 1
        pluck = sum(math.exp(-age * (3 + n)) * math.sin(2 * math.pi * n * pitch * age) / n**2 for n in range(1, 21))
        sweep = math.sin(math.pi * 0.45 * RATE * time**3 * 2 / (3 * SECONDS**2))
        return 0.4 * pluck * min(1, age * 200, (1 - age) * 20) + 0.05 * sweep + noise.gauss(0, 3e-5)

    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(32767 * sample(n / RATE))) for n in range(RATE * SECONDS)))


def run(command: list[str], folder: Path) -> str:
    log = ""
    with subprocess.Popen(command, cwd=folder, env={**os.environ, "LANGUAGE": "C"}, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace") as child:
        for line in child.stdout or []:
            log += line
            # After so early an error, gst-launch 1.22 can miss its own end.
            if "pipeline doesn't want to preroll" in line:
                child.kill()
    if child.returncode != 0:
        raise RuntimeError("\n".join(re.findall(r"^(?:ERROR|WARNING): .*", log, re.MULTILINE)) or log.strip())
    return log


def stream_kinds(media: Path) -> set[str]:
    report = run(["gst-discoverer-1.0", media.resolve().as_uri()], Path.cwd())
    kinds = set(re.findall(r"^\s*(audio|video)(?:\(image\))?(?: #\d+)?:", report, re.MULTILINE))
    if not kinds:
        raise RuntimeError(f"{media} has no sound or picture that GStreamer can decode here:\n{report.strip()}")
    return kinds


def decoded(media: Path, kind: str) -> str:
    return f"uridecodebin uri={media.resolve().as_uri()} ! {kind}/x-raw"


def draw(source: str, properties: str, picture: Path) -> None:
    """The file keeps the last picture."""
    pipeline = f"{source} ! kfftspectrum {properties} ! pngenc ! multifilesink location={picture.name}"
    log = run(["gst-launch-1.0", "-v", *pipeline.split()], picture.parent)
    backends = re.findall(r"active-backend = (.+)", log)
    if not backends or not picture.exists():
        raise RuntimeError(f"there is no {picture.name}, because the stream is empty")
    print(f"{picture}: made by {backends[-1]}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="without one, a sound and a frame are made up")
    parser.add_argument("--output", type=Path, default=Path("demo"), help="the folder for the pictures")
    options = parser.parse_args()
    spectrogram, spectrum = options.output / "spectrogram.png", options.output / "spectrum-2d.png"
    try:
        options.output.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            sound = options.file or Path(scratch) / "sound.wav"
            if options.file:
                kinds = stream_kinds(options.file)
                # A film's very first frames are often black.
                frames = f"{decoded(options.file, 'video')} ! identity eos-after=12"
            else:
                write_sound(sound)
                kinds, frames = {"audio", "video"}, OWN_FRAME
            for earlier in (spectrogram, spectrum):
                earlier.unlink(missing_ok=True)
            if "audio" in kinds:
                draw(decoded(sound, "audio"), "view=overview", spectrogram)
            if "video" in kinds:
                draw(frames, "backend=opencl", spectrum)
    except (RuntimeError, OSError) as reason:
        print(f"demo: {reason}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
