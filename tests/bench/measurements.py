"""The figures of a tone and of a transfer function, and the picture of a radio capture, from file to result."""

import importlib.util
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from files import FFMPEG, music
from pipelines import interleave, measure
from results import Row, Setup

# Each rival is its imports, whose time is taken off, and its work.
SCIPY = ("import sys; import numpy as np; from scipy import signal; from scipy.io import wavfile", """
rate, samples = wavfile.read(sys.argv[1])
x, y = np.ascontiguousarray(samples.T, np.float32)
framing = dict(fs=rate, nperseg=2048, noverlap=1536, detrend=False)
signal.csd(x, y, **framing), signal.coherence(x, y, **framing)""")
MATPLOTLIB = ("import sys; import numpy as np; import matplotlib; matplotlib.use('agg'); import matplotlib.pyplot as p",
              """
p.figure(figsize=(12.8, 7.2), dpi=100)
p.specgram(np.fromfile(sys.argv[1], '<i2').astype(np.float32).view(np.complex64), NFFT=1024, noverlap=512, Fs=2.4e6)
p.savefig(sys.argv[2])""")


def rival_commands(setup: Setup, package: str, script: tuple[str, str], *paths: Path) -> list[list[str]]:
    if not setup.with_rivals or importlib.util.find_spec(package) is None:
        return []
    return [[sys.executable, "-c", code, *map(str, paths)] for code in ("".join(script), script[0])]


def made(setup: Setup, name: str, *words: str) -> Path:
    path = setup.scratch / name
    if not path.exists():
        subprocess.run([*FFMPEG, *words, str(path)], check=True)
    return path


def figures(setup: Setup) -> Iterator[Row]:
    tone = made(setup, "tone.wav", "-f", "lavfi", "-i", "sine=997:r=44100:d=600", "-ac", "2")
    pair = made(setup, "pair.wav", "-i", str(music(setup)), "-af",
                "pan=stereo|c0=c0|c1=c0,highpass=80:c=FR,adelay=0|300S,atrim=end=600")
    for chosen, sound, scale, name in (("tone", tone, "octave", "tone"),
                                       ("transfer", pair, "octave", "transfer, third octaves"),
                                       ("transfer", pair, "linear", "transfer, every bin")):
        plain = [str(setup.build / "gst/tool/kfft"), "measure", str(sound), f"--freq-scale={scale}"]
        rival = rival_commands(setup, "scipy", SCIPY, sound) if chosen == "transfer" else []
        ours, without, *theirs = interleave(setup, [[*plain, f"--figures={chosen}"], plain, *rival])
        yield Row(name, ours.wall, {"scipy": (theirs[0].wall - theirs[1].wall) / ours.wall} if theirs else {},
                  f"{ours.wall / without.wall:.2f} times plain measure, {ours.megabytes:.0f} MB")


def radio(setup: Setup) -> Iterator[Row]:
    capture = made(setup, "radio.cs16", "-filter_complex",
                   "anoisesrc=r=2400000:seed=1:a=0.1[i];anoisesrc=r=2400000:seed=2:a=0.1[q];[i][q]amerge,atrim=end=10",
                   "-f", "s16le")
    picture = setup.scratch / "radio.png"

    def draw(path: Path) -> list[str]:
        return [str(setup.build / "gst/tool/kfft"), "draw", str(path), "--rate=2.4e6", "--force", "-o", str(picture)]

    rival = rival_commands(setup, "matplotlib", MATPLOTLIB, capture, picture)
    ours, *theirs = interleave(setup, [draw(capture), *rival])
    ratios = {"matplotlib": (theirs[0].wall - theirs[1].wall) / ours.wall} if theirs else {}
    yield Row("ten seconds, 96 MB", ours.wall, ratios, f"{ours.megabytes:.0f} MB")

    long_capture = setup.scratch / "long.cs16"
    with long_capture.open("wb") as file:
        subprocess.run(["cat", *[capture] * 45], stdout=file, check=True)
    used = measure(setup, draw(long_capture))
    long_capture.unlink()
    yield Row("450 seconds, 4.3 GB", used.wall, note=f"{used.megabytes:.0f} MB")
