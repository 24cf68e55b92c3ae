"""What every benchmark section gives back, and what it is given."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

# The seconds of a row that only counts something, and says so in its note.
UNTIMED = 0.0


@dataclass(frozen=True)
class Setup:
    build: Path
    scratch: Path  # for generated inputs and outputs; removed afterwards
    rounds: int  # of each pipeline race
    with_rivals: bool = True  # false where only kfft's own time is wanted


@dataclass
class Row:
    """One piece of work. A ratio is the rival's time over ours, so above 1 kfft is faster."""

    name: str
    seconds: float
    ratios: dict[str, float] = field(default_factory=dict)
    note: str = ""


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def duration(seconds: float) -> str:
    if seconds == UNTIMED:
        return ""
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} µs"
