"""Whole pipelines against the tools that people use today, start-up included."""

import os
import shlex
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from results import Row, Setup


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float


def launch(pipeline: str) -> list[str]:
    return ["gst-launch-1.0", "-q", *shlex.split(pipeline)]


def quoted(path: Path) -> str:
    return shlex.quote(str(path))


def environment_of(build: Path) -> dict[str, str]:
    return {**os.environ, "GST_PLUGIN_PATH": str(build / "gst"), "GST_REGISTRY": str(build / "bench-registry.bin")}


def measure(setup: Setup, command: list[str], cores: int = 1) -> Usage:
    """Runs a command on so many CPUs, with the built plugin on GStreamer's path."""
    environment = environment_of(setup.build)
    start = time.perf_counter()
    child = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                             preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]))
    _, status, used = os.wait4(child.pid, 0)
    wall = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise RuntimeError(f"{shlex.join(command)} failed")
    return Usage(wall, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def interleave(setup: Setup, commands: list[list[str]]) -> list[Usage]:
    """Each command's median times and peak memory, from rounds that follow one untimed round."""
    rounds = [[measure(setup, command) for command in commands] for _ in range(1 + setup.rounds)][1:]
    return [Usage(median(run.wall for run in runs), median(run.cpu for run in runs), max(run.megabytes for run in runs))
            for runs in zip(*rounds)]


def race(setup: Setup, ours: dict[str, list[str]], rivals: dict[str, list[str]], clock: str = "wall") -> Iterator[Row]:
    """A row for each of our commands. A rival that is not installed is left out."""
    rivals = {name: command for name, command in rivals.items() if setup.with_rivals and shutil.which(command[0])}
    usages = dict(zip([*ours, *rivals], interleave(setup, [*ours.values(), *rivals.values()])))
    for name in ours:
        seconds = getattr(usages[name], clock)
        ratios = {rival: getattr(usages[rival], clock) / seconds for rival in rivals}
        yield Row(name, seconds, ratios, f"{usages[name].megabytes:.0f} MB")


def noise_file(setup: Setup, seconds: int = 600, rate: int = 48000) -> Path:
    """A mono 16-bit WAV file of pink noise."""
    path = setup.scratch / f"noise-{seconds}-{rate}.wav"
    if not path.exists():
        measure(setup, launch(f"audiotestsrc wave=pink-noise samplesperbuffer={rate} num-buffers={seconds}"
                              f" ! audio/x-raw,format=S16LE,rate={rate},channels=1"
                              f" ! wavenc ! filesink location={quoted(path)}"))
    return path


def numbers(setup: Setup) -> Iterator[Row]:
    source = f"filesrc location={quoted(noise_file(setup))} ! wavparse"
    ours = {f"ten minutes, frames-per-buffer={frames}":
            launch(f"{source} ! kfftspectrum fft-size=2048 hop-size=512 frames-per-buffer={frames}"
                   " ! application/x-kfft-spectrum ! fakesink") for frames in (1, 64)}
    stock = launch(f"{source} ! spectrum bands=1025 interval=10666667 post-messages=false ! fakesink")
    return race(setup, ours, {"spectrum": stock})
