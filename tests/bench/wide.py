"""Every choice of every option, through each front end that has it, with the costliest first.

KFFT_WIDE is a regular expression that picks rows by name, such as "Python.*large" or "unit=phase".
"""

import json
import math
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from package import output_of
from results import Row, Setup, seconds_of

# The default job is timed anew once this many times its own length have passed, since a machine's speed drifts.
DEFAULT_KEEPS_FOR = 30


def section(setup: Setup) -> Iterator[Row]:
    rows: list[tuple[str, float, float, float]] = output_of("wide.py", setup, str(setup.build), needs_rivals=False)
    for name, seconds, over_default, over_ffts in sorted(rows, key=lambda row: -row[2]):
        note = f"{over_default:.2f} times the default"
        yield Row(name, seconds, note=note + (f", {over_ffts:.2f} times its bare FFTs" if over_ffts else ""))


def measured_rows(build: Path, scratch: Path, rounds: int) -> Iterator[tuple[str, float, float, float]]:
    """Each time is the least of the rounds, in which a case takes turns with its bare FFTs."""
    from wide_cases import cases_of
    from wide_jobs import FRONT_ENDS, JOBS, Refused, make_media

    wanted = re.compile(os.environ.get("KFFT_WIDE", ""))
    media = make_media(scratch)
    for job in JOBS:
        cases = cases_of(job, media[job.medium]["small"])
        for front_end in FRONT_ENDS:
            for size, source in media[job.medium].items():
                plain, timed_at = 0.0, -math.inf
                for case in cases if front_end.has(job) else []:
                    words = " ".join(f"{name}={value}" for name, value in case.items()) or "the default"
                    if not wanted.search(name := f"{job.name}, {front_end.name}, {size}, {words}"):
                        continue
                    try:
                        work, ffts = front_end.prepare(build, job, source, case)
                    except Refused:
                        if case:
                            continue
                        raise
                    if time.monotonic() > timed_at + DEFAULT_KEEPS_FOR * plain:
                        default = front_end.work(build, job, source, {})
                        plain, timed_at = min(seconds_of(default) for _ in range(1 + rounds)), time.monotonic()
                    turns = [(seconds_of(work), ffts.seconds()) for _ in range(rounds)]
                    own, bare = min(turn[0] for turn in turns), min(turn[1] for turn in turns)
                    yield name, own, own / plain, own / bare if bare else 0


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        # There are thousands of rows, so each has a third of the usual rounds.
        print(json.dumps(list(measured_rows(Path(sys.argv[1]), Path(folder), max(1, int(sys.argv[2]) // 3)))))
