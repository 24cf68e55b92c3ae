#!/usr/bin/env python3
"""Draws a file's sound as a spectrogram and its first frames as a 2D spectrum, with `kfft draw`."""

import argparse
import math
import random
import struct
import subprocess
import sys
import tempfile
import wave
from pathlib import Path

RATE = 32000
SECONDS = 8
OWN_FRAME = "videotestsrc pattern=spokes num-buffers=1 ! video/x-raw,width=1280,height=720 ! pngenc"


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


def write_frame(path: Path) -> None:
    subprocess.run(["gst-launch-1.0", "-q", *OWN_FRAME.split(), "!", "filesink", f"location={path.name}"],
                   cwd=path.parent, check=True)


def draw(command: str, media: Path, picture: Path, *flags: str) -> bool:
    """False if the file has no stream of the kind that the flags ask for."""
    done = subprocess.run([command, "draw", "--verbose", *flags, "--output", picture, "--", media],
                          stderr=subprocess.PIPE, text=True)
    if done.returncode != 0 and "the file has no " not in done.stderr:
        raise RuntimeError(done.stderr.strip())
    if done.returncode == 0:
        print(done.stderr, end="", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="without one, a sound and a frame are made up")
    parser.add_argument("--output", type=Path, default=Path("demo"), help="the folder for the pictures")
    parser.add_argument("--command", default="kfft", help="where the kfft command is")
    options = parser.parse_args()
    spectrogram, spectrum = options.output / "spectrogram.png", options.output / "spectrum-2d.png"
    try:
        with tempfile.TemporaryDirectory() as scratch:
            sound, frames = (options.file or Path(scratch) / name for name in ("sound.wav", "spokes.png"))
            if not options.file:
                write_sound(sound)
                write_frame(frames)
            for earlier in (spectrogram, spectrum):
                if earlier.resolve() == sound.resolve():
                    raise RuntimeError(f"{sound} would be replaced; copy it elsewhere first")
                earlier.unlink(missing_ok=True)
            drawn = [draw(options.command, sound, spectrogram, "--media=audio"),
                     draw(options.command, frames, spectrum, "--media=video", "--end=2", "--backend=opencl")]
            if not any(drawn):
                raise RuntimeError(f"{options.file} has neither sound nor pictures")
    except (RuntimeError, OSError, subprocess.CalledProcessError) as reason:
        print(f"demo: {reason}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
