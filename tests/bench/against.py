"""Races the working tree against another commit, row by row and in turns."""

import dataclasses
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from results import UNTIMED, Row, Setup

ROOT = Path(__file__).resolve().parents[2]
TARGETS = ("gst/libgstkfft.so", "tests/bench/kfft-compare")
# A row is slower only if it loses every round by more than this.
NOISE = 0.03
SLOWER = "SLOWER"


def export(revision: str, folder: Path) -> Path:
    """The commit's files, in a folder of their own that later runs use again."""
    found = subprocess.run(["git", "-C", ROOT, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}"],
                           capture_output=True, text=True)
    if found.returncode != 0:
        raise RuntimeError(f"{revision} is neither a commit nor a folder")
    commit = found.stdout.strip()
    source = folder / commit
    if not source.exists():
        unfinished = folder / f"{commit}.part"
        unfinished.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
        subprocess.run(["tar", "-x", "-C", unfinished], input=archive, check=True)
        unfinished.rename(source)
    return source


def build_of(other: str, own_build: Path) -> Path:
    """`other` is a commit, a source tree or a build folder. What is already built there is taken as it is."""
    tree = Path(other).resolve()
    if not (tree / "build.ninja").exists() and not (tree / "meson_options.txt").exists():
        tree = export(other, own_build / "against")
    build = tree if (tree / "build.ninja").exists() else tree / "build"
    if not (build / "build.ninja").exists():
        subprocess.run(["meson", "setup", build, tree, "-Dtests=disabled", "-Dexamples=disabled"], check=True)
    if missing := [target for target in TARGETS if not (build / target).exists()]:
        subprocess.run(["ninja", "-C", build, *missing], check=True)
    return build


def as_far_as_it_goes(section: Callable[[Setup], Iterator[Row]], setup: Setup, failures: set[str]) -> Iterator[Row]:
    """An older commit may lack an option that a row needs."""
    try:
        yield from section(setup)
    except (RuntimeError, FileNotFoundError) as reason:
        failures.add(str(reason))


def race_builds(section: Callable[[Setup], Iterator[Row]], setup: Setup, other: Path, name: str) -> Iterator[Row]:
    ours = dataclasses.replace(setup, rounds=1, with_rivals=False)
    theirs = dataclasses.replace(ours, build=other)
    own_times: dict[str, list[float]] = defaultdict(list)
    other_times: dict[str, list[float]] = defaultdict(list)
    failures: set[str] = set()
    for number in range(setup.rounds):
        turns = [(section(ours), own_times), (as_far_as_it_goes(section, theirs, failures), other_times)]
        # Each goes first in every other round, so that a drift in the machine's speed favours neither.
        turns = turns[::-1] if number % 2 else turns
        while measured := [(row, times) for rows, times in turns if (row := next(rows, None))]:
            for row, times in measured:
                if row.seconds != UNTIMED:
                    times[row.name].append(row.seconds)

    for work, times_taken in own_times.items():
        ratios = [old / new for old, new in zip(other_times[work], times_taken)]
        if ratios:
            verdict = f", {SLOWER}" if max(ratios) < 1 - NOISE else ""
            yield Row(work, median(times_taken), {name: median(ratios)},
                      f"from {min(ratios):.2f} to {max(ratios):.2f}{verdict}")
        else:
            yield Row(work, median(times_taken), note=f"{name} cannot run it")
    for failure in failures:
        print(f"  {name}: {failure}")
