"""The Python package against Python's usual tools. KFFT_TORCH_PYTHON names a Python that has the rivals."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

from results import Row, Setup

Times = dict[str, list[float]]


def output_of(script: str, setup: Setup, name: str, needs_rivals: bool = True) -> Any:
    engine = setup.build / "engine"
    # The build folder may be another commit's, with sources of its own.
    if not (engine / "libkfft.so.1").exists():
        subprocess.run(["meson", "compile", "-C", setup.build, "kfft:shared_library"], capture_output=True)
    source = json.loads((setup.build / "meson-info/meson-info.json").read_text())["directories"]["source"]
    environment = {**os.environ, "PYTHONPATH": f"{source}/engine/python", "PYTHONDONTWRITEBYTECODE": "1",
                   "LD_LIBRARY_PATH": f"{engine}:{engine}/render", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # The rivals' Python may bring an OpenCL loader of its own, which finds none of the system's drivers.
    python = os.environ.get("KFFT_TORCH_PYTHON", sys.executable) if needs_rivals else sys.executable
    done = subprocess.run([python, Path(__file__).with_name(script), name,
                           str(setup.rounds), *(["--rivals"] if setup.with_rivals else [])],
                          env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip().rpartition("\n")[2])
    return json.loads(done.stdout)


def race(setup: Setup, name: str) -> Times:
    """Each entrant's seconds in each round."""
    times: Times = output_of("package_races.py", setup, name)
    return times


def row(name: str, times: Times, ours: str, rivals: dict[str, str]) -> Row:
    """`rivals` gives each entrant's label."""
    ratios = {label: median(theirs / own for theirs, own in zip(times[rival], times[ours]))
              for rival, label in rivals.items() if rival in times}
    missing = [rival for rival in rivals if rival not in times]
    return Row(name, median(times[ours]), ratios, f"without {' and '.join(missing)}" if missing else "")


def whisper(setup: Setup) -> Iterator[Row]:
    times = race(setup, "whisper")
    yield row("a clip of ten seconds", times, "kfft", {"transformers": "transformers", "torch": "torch"})


def spectrum(setup: Setup) -> Iterator[Row]:
    times = race(setup, "spectrum")
    yield row("ten minutes", times, "kfft", {"librosa": "librosa"})
    yield row("ten minutes, n_threads=2", times, "two threads", {"librosa": "librosa", "kfft": "one thread"})


def transforms(setup: Setup) -> Iterator[Row]:
    yield row("84 constant-Q bins", race(setup, "constant-q"), "kfft", {"librosa": "librosa"})
    times = race(setup, "resolutions")
    for scale, name in (("octave", "multi, 31 third octaves"), ("log", "multi, 60 log bands")):
        cost = median(multi / stft for multi, stft in zip(times[f"multi {scale}"], times[f"stft {scale}"]))
        yield Row(name, median(times[f"multi {scale}"]), note=f"{cost:.1f} times the cost of stft")


def calls(group: str) -> Callable[[Setup], Iterator[Row]]:
    """The section for a group of call_races.py."""
    def section(setup: Setup) -> Iterator[Row]:
        races: dict[str, Times] = output_of("call_races.py", setup, group)
        for name, times in races.items():
            yield row(name, times, "kfft", {rival: rival for rival in times if rival != "kfft"})

    return section
