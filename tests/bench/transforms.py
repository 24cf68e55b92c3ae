"""The engine against other FFT libraries, through kfft-compare."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from math import log2
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from results import Row, Setup, duration

FIRST_CPU = min(os.sched_getaffinity(0))
AUDIO_SIZES = (256, 400, 512, 960, 1024, 2048, 4096, 4410, 8192, 65536)
SIMILAR_SIZES = (320, 480, 640, 800, 882, 1200, 1764, 1920, 3000, 4800, 16384, 44100)
POWERS_OF_TWO = tuple(2**power for power in range(6, 23))
PRIMES = (127, 683, 1009, 11182, 65537)
SHORT_SIZES = (64, 96, 128, 160, 192, 200, 240, 256, 320)
ODD_SIZES = (127, 143, 683, 1001, 1009, 1023, 2047, 4095)
INTEL_SIZES = (256, 2048, 4096, 8192, 65536)
FRAMES = ((720, 1280), (1080, 1920), (2160, 3840))


def compare(setup: Setup, *options: object) -> dict[str, Any]:
    """Each library's results, by name."""
    program = setup.build / "tests/bench/kfft-compare"
    command = [program, "--json", "--wisdom", setup.build / "fftw-wisdom", *options]
    if not setup.with_rivals:
        command += ["--rivals", "none"]
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip())
    results: dict[str, Any] = json.loads(done.stdout)["results"]
    return results


def row_of(name: str, results: dict[str, Any]) -> Row:
    ours = results["kfft"]
    note = f"spread {ours['spread']:.0%}, plan {duration(ours['plan_seconds'])}, error {ours['error']:.1e}"
    if "fftw" in results:
        note += f" ({ours['error'] / results['fftw']['error']:.2f} of FFTW's)"
    ratios = {rival: result["ratio"] for rival, result in sorted(results.items()) if rival != "kfft"}
    return Row(name, ours["seconds"], ratios, note)


def lines(setup: Setup, mode: str, sizes: Sequence[int], *options: object) -> Iterator[Row]:
    rows = []
    for size in sizes:
        rows.append(row_of(str(size), compare(setup, "--pin", FIRST_CPU, "--mode", mode, "--n", size, *options)))
        yield rows[-1]
    rivals = [rival for rival in rows[0].ratios if all(rival in row.ratios for row in rows)]
    means = {rival: geometric_mean([row.ratios[rival] for row in rows]) for rival in rivals}
    yield Row("geometric mean", geometric_mean([row.seconds for row in rows]), means)


def real(setup: Setup) -> Iterator[Row]:
    return lines(setup, "1d-real-float", AUDIO_SIZES)


def real_similar(setup: Setup) -> Iterator[Row]:
    return lines(setup, "1d-real-float", SIMILAR_SIZES, "--rivals", "fftw,mkl")


def in_turns(setup: Setup, ours: tuple[str, int], yardstick: tuple[str, int], *options: object) -> tuple[float, float]:
    """kfft's time for one mode and size, and its ratio to that for another."""
    alone = ("--pin", FIRST_CPU, "--rivals", "none", "--reps", 5, *options)
    rounds = [[compare(setup, *alone, "--mode", mode, "--n", size)["kfft"]["seconds"]
               for mode, size in (ours, yardstick)] for _ in range(setup.rounds)]
    return median(own for own, _ in rounds), median(own / other for own, other in rounds)


def short_lines(setup: Setup, *options: object) -> Iterator[Row]:
    for size in SHORT_SIZES:
        seconds, share = in_turns(setup, ("1d-real-float", size), ("1d-real-float", 1024), *options)
        cost = share * 1024 * log2(1024) / (size * log2(size))
        yield Row(str(size), seconds, note=f"{cost:.1f} times 1024's time for each n·log n")


def real_short(setup: Setup) -> Iterator[Row]:
    return short_lines(setup)


def real_short_avx2(setup: Setup) -> Iterator[Row]:
    return short_lines(setup, "--backend", "avx2")


def real_odd(setup: Setup) -> Iterator[Row]:
    for size in ODD_SIZES:
        seconds, share = in_turns(setup, ("1d-real-float", size), ("1d-float", size))
        yield Row(str(size), seconds, note=f"{share:.2f} of the complex transform's time")


def real_intel(setup: Setup) -> Iterator[Row]:
    on_intel = "GenuineIntel" in Path("/proc/cpuinfo").read_text(encoding="utf-8")
    for row in lines(setup, "1d-real-float", INTEL_SIZES, "--rivals", "mkl"):
        if "mkl" not in row.ratios:
            row.note = "MKL was not found"
        elif not on_intel:
            row.note = "no verdict, since MKL takes slower paths on other makers' processors"
        yield row


def many_rows(setup: Setup) -> Iterator[Row]:
    return lines(setup, "rows-float", (64, 128, 256, 512, 1024), "--rivals", "fftw", "--reps", 11)


def real_avx2(setup: Setup) -> Iterator[Row]:
    return lines(setup, "1d-real-float", AUDIO_SIZES, "--backend", "avx2", "--rivals", "fftw")


def complex_float(setup: Setup) -> Iterator[Row]:
    return lines(setup, "1d-float", POWERS_OF_TWO, "--rivals", "fftw,mkl", "--reps", 11)


def complex_double(setup: Setup) -> Iterator[Row]:
    return lines(setup, "1d-double", POWERS_OF_TWO, "--rivals", "fftw,mkl", "--reps", 11)


def primes(setup: Setup) -> Iterator[Row]:
    for kind, mode in (("real", "1d-real-float"), ("complex", "1d-float")):
        for row in lines(setup, mode, PRIMES, "--rivals", "fftw,mkl"):
            yield Row(f"{kind} {row.name}", row.seconds, row.ratios, row.note)
        alone = ("--pin", FIRST_CPU, "--mode", mode, "--rivals", "none")
        prime, smooth = (compare(setup, *alone, "--n", size)["kfft"]["seconds"] for size in (11182, 11200))
        yield Row(f"{kind} 11200", smooth, note=f"11182 costs {prime / smooth:.1f} times as much")


def decibels(setup: Setup) -> Iterator[Row]:
    for size, hop in ((32, 8), (64, 16), (128, 32), (256, 64), (400, 160), (512, 160), (2048, 512)):
        yield row_of(f"256 windows of {size}, hop {hop}",
                     compare(setup, "--pin", FIRST_CPU, "--mode", "db", "--n", size, "--hop", hop))


def planes(setup: Setup) -> Iterator[Row]:
    for rows, cols in FRAMES:
        options = ("--pin", FIRST_CPU, "--mode", "2d-real-float", "--rows", rows, "--cols", cols)
        yield row_of(f"{cols}×{rows}", compare(setup, *options))
        yield row_of(f"{cols}×{rows}, two threads", compare(setup, *options, "--threads", 2, "--rivals", "kfft-serial"))
