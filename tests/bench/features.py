"""Whisper's features: our whole pipeline, start-up included, against the computation alone in torch."""

import os
import subprocess
import sys
from collections.abc import Iterator
from statistics import median

from pipelines import launch, measure, noise_file, quoted
from results import Row, Setup

# Whisper's steps, timed from the samples in memory. The weights' values do not affect the time.
TORCH_PROGRAM = """
import sys, time, torch
torch.set_num_threads(1)
stored = torch.frombuffer(bytearray(open(sys.argv[1], "rb").read()[44:44 + 2 * 16000 * 600]), dtype=torch.int16)
window, weights = torch.hann_window(400), torch.rand(80, 201)
for _ in sys.stdin:
    start = time.perf_counter()
    power = torch.stft(stored / 32768, 400, 160, window=window, return_complex=True)[..., :-1].abs() ** 2
    levels = torch.clamp(weights @ power, min=1e-10).log10()
    features = (torch.maximum(levels, levels.max() - 8) + 4) / 4
    print(time.perf_counter() - start, flush=True)
"""


def torch_seconds(torch: "subprocess.Popen[str]") -> float | None:
    """One more round, or None if this Python has no torch."""
    assert torch.stdin and torch.stdout
    try:
        os.write(torch.stdin.fileno(), b"\n")
        return float(torch.stdout.readline())
    except (BrokenPipeError, ValueError):
        return None


def whisper(setup: Setup) -> Iterator[Row]:
    """KFFT_TORCH_PYTHON names a Python that has torch."""
    sound = noise_file(setup, rate=16000)
    parsers = {"raw samples": "rawaudioparse sample-rate=16000 num-channels=1", "a WAV file": "wavparse"}
    ours = [launch(f"filesrc location={quoted(sound)} ! {parser} ! kfftspectrum preset=whisper ! fakesink")
            for parser in parsers.values()]
    with subprocess.Popen([os.environ.get("KFFT_TORCH_PYTHON", sys.executable), "-c", TORCH_PROGRAM, str(sound)],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as torch:
        rounds = [(torch_seconds(torch) if setup.with_rivals else None, [measure(setup, command) for command in ours])
                  for _ in range(1 + setup.rounds)][1:]
    theirs = [seconds for seconds, _ in rounds if seconds is not None]
    for index, source in enumerate(parsers):
        seconds = median(usages[index].wall for _, usages in rounds)
        yield Row(f"ten minutes from {source}", seconds, {"torch": median(theirs) / seconds} if theirs else {})
