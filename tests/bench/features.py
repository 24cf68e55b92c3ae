"""Models' features against the tools that they stand in for, and against their bare FFTs."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from pipelines import launch, measure, noise_file, quoted
from results import Row, Setup

sys.path.append(str(Path(__file__).parents[1] / "support/python"))
from originals import Originals  # noqa: E402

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
    """Our whole pipeline, start-up included, against the computation alone in the torch of KFFT_TORCH_PYTHON."""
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


def float_samples(setup: Setup) -> Path:
    path = setup.scratch / "noise-16000.f32"
    if not path.exists():
        measure(setup, launch(f"filesrc location={quoted(noise_file(setup, rate=16000))} ! wavparse ! audioconvert"
                              f" ! audio/x-raw,format=F32LE ! filesink location={quoted(path)}"))
    return path


def library_rounds(setup: Setup, words: str, rounds: int,
                   rival: Callable[[], float] | None = None) -> list[tuple[float, float, float]]:
    """For each round after the first: the seconds of the features, of their bare FFTs, and of the rival."""
    command = [str(setup.build / "tests/bench/kfft-feature-work"), str(float_samples(setup)), "16000", *words.split()]
    times = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ours:
        assert ours.stdin and ours.stdout
        for _ in range(1 + rounds):
            os.write(ours.stdin.fileno(), b"\n")
            if not (answer := ours.stdout.readline()):
                raise RuntimeError(f"kfft-feature-work {words} failed")
            whole, bare = map(float, answer.split())
            times.append((whole, bare, rival() if rival else 0))
    return times[1:]


def models(setup: Setup) -> Iterator[Row]:
    """Both sides go from samples in memory to a new array, on one thread."""
    try:
        originals = Originals() if setup.with_rivals else None
    except (ModuleNotFoundError, FileNotFoundError):
        originals = None
    try:
        for preset, tool in (("nemo", "transformers"), ("mfcc", "librosa")):
            rival = partial(originals.run, preset, float_samples(setup), 1, 16000, None) if originals else None
            times = library_rounds(setup, f"clip preset={preset}", setup.rounds, rival)
            ratios = {tool: median(theirs / ours for ours, _, theirs in times)} if originals else {}
            yield Row(preset, median(ours for ours, _, _ in times), ratios)
    finally:
        if originals:
            originals.close()


def over_bare_ffts(setup: Setup) -> Iterator[Row]:
    for name, options in (("whisper", "preset=whisper"),
                          ("kaldi, 100 frames at once", "preset=kaldi frames-per-buffer=100"),
                          ("kaldi, frame by frame", "preset=kaldi")):
        times = library_rounds(setup, f"stream {options}", 5 * setup.rounds)
        yield Row(name, median(whole for whole, _, _ in times),
                  note=f"{median(whole / bare for whole, bare, _ in times):.2f} times its bare FFTs")
