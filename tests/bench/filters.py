"""The convolver and the denoiser against their rivals, in CPU time."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from files import FFMPEG, NOWHERE
from pipelines import interleave, launch, noise_file, quoted, race
from results import Row, Setup

BLOCK_SECONDS = 256 / 48000


def stereo_noise(setup: Setup, length: int, level: float) -> Path:
    path = setup.scratch / f"stereo-{length}.wav"
    if not path.exists():
        graph = ";".join(f"anoisesrc=a={level}:seed={side}[{side}]" for side in (11, 12))
        subprocess.run([*FFMPEG, "-filter_complex", f"{graph};[11][12]amerge,atrim=end_sample={length}", "-c:a",
                        "pcm_f32le", str(path)], check=True)
    return path


def added_cost(setup: Setup, pairs: dict[str, tuple[list[str], list[str]]]) -> dict[str, float]:
    """The CPU time that each first command takes beyond its second, which only lacks the filter."""
    usages = interleave(setup, [command for pair in pairs.values() for command in pair])
    return {name: usages[2 * index].cpu - usages[2 * index + 1].cpu for index, name in enumerate(pairs)}


def live(setup: Setup) -> Iterator[Row]:
    for taps in (65536, 3000, 480000):
        lines = subprocess.check_output(
            [setup.build / "tests/bench/kfft-convolver-work", str(taps), str(1 + setup.rounds)],
            preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}))
        times = [[float(word) for word in line.split()] for line in lines.splitlines()[1:]]
        ours = median(each[0] for each in times)
        ratios = {"zita": ratio} if (ratio := median(each[1] / each[0] for each in times)) else {}

        sound, response = stereo_noise(setup, 60 * 48000, 0.3), stereo_noise(setup, taps, 0.003)
        source = (f"filesrc location={quoted(sound)} blocksize=2048 ! audio/x-raw,format=F32LE,layout=interleaved,"
                  "rate=48000,channels=2")
        ffmpeg = [*FFMPEG, "-i", str(sound), "-i", str(response), "-filter_complex"]
        pairs = {"element": (launch(f"{source} ! kfftconvolve response={quoted(response)} ! fakesink"),
                             launch(f"{source} ! kfftconvolve ! fakesink num-buffers=1"))}
        if setup.with_rivals:
            cut = "[0]aformat=fltp,asetnsamples=256"
            pairs["afir"] = ([*ffmpeg, f"{cut}[cut];[cut][1]afir=minp=256:gtype=none", *NOWHERE],
                             [*ffmpeg, f"{cut};[1]anullsink", *NOWHERE])
        costs = added_cost(setup, pairs)
        element = costs.pop("element")
        yield Row(f"{taps:,} taps", ours, ratios | {name: cost / ours for name, cost in costs.items()},
                  "" if ratios else "libzita-convolver-dev is missing")
        yield Row(f"{taps:,} taps, the slowest block", times[-1][2],
                  note=f"1/{BLOCK_SECONDS / times[-1][2]:.0f} of its own length")
        yield Row(f"{taps:,} taps, a whole pipeline", element)


def files(setup: Setup) -> Iterator[Row]:
    sound, noise = str(noise_file(setup)), str(noise_file(setup, seconds=1))
    program = str(setup.build / "gst/tool/kfft")
    output, profile = f"{setup.scratch}/out.wav", f"{setup.scratch}/profile"
    if setup.with_rivals:
        subprocess.run(["sox", noise, "-n", "noiseprof", profile], check=True)
    yield from race(setup, {"--noise, mono": [program, "filter", sound, "--noise", noise, "--force", "-o", output]},
                    {"sox": ["sox", sound, output, "noisered", profile],
                     "afftdn": [*FFMPEG, "-y", "-i", sound, "-af", "afftdn", output]}, "cpu")
    sound, response = str(stereo_noise(setup, 600 * 48000, 0.3)), str(stereo_noise(setup, 65536, 0.003))
    yield from race(setup, {"--response, stereo": [program, "filter", sound, "--response", response, "--force", "-o",
                                                   output]},
                    {"afir": [*FFMPEG, "-y", "-i", sound, "-i", response, "-filter_complex", "afir=gtype=none", "-c:a",
                              "pcm_f32le", output]}, "cpu")
