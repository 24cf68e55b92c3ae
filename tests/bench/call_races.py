"""Run by package.py: times single calls of the package against its rivals', and prints their seconds as JSON.

Each rival's answer is first checked against kfft's. Every call makes a new result, and counts whatever set-up it does.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

# By name, since the tree of another commit may supply it.
kfft = import_module("kfft")
Entrants = dict[str, Callable[[], Any]]
Races = Iterator[tuple[str, Entrants]]
PRECISIONS = {"single": np.float32, "double": np.float64}


class Rivals:
    """Each attribute is the module of that name, or None."""

    def __init__(self, are_wanted: bool) -> None:
        self._are_wanted = are_wanted

    def __getattr__(self, name: str) -> Any:
        if not self._are_wanted or not find_spec(name):
            return None
        return import_module("scipy.fft" if name == "scipy" else name)


def noise(shape: tuple[int, ...], dtype: Any = np.float32) -> Any:
    return (np.random.default_rng(1).random(shape) - 0.5).astype(dtype)


def batches(rivals: Rivals) -> Races:
    clips = noise((32, 2, 441000))
    entrants: Entrants = {"kfft": lambda: kfft.features(clips, 44100, "whisper").values}
    if rivals.transformers and (soxr := rivals.soxr):
        extract = rivals.transformers.WhisperFeatureExtractor()
        entrants["soxr and transformers"] = lambda: extract(
            [soxr.resample(clip.mean(axis=0), 44100, 16000) for clip in clips], sampling_rate=16000,
            return_tensors="np").input_features
    yield "Whisper, 32 clips of 10 s at 44.1 kHz stereo", entrants

    short = noise((256, 16000))

    def mel_of(**options: int) -> Any:
        return kfft.features(short, 16000, "torchaudio", **options).values

    for name, sizes in ("its defaults", {}), ("size 1024 and 64 bands", {"n_fft": 1024, "n_mels": 64}):
        options = {"fft_size": 1024, "hop_size": 512, "bands": 64} if sizes else {}
        entrants = {"kfft": partial(mel_of, **options)}
        if rivals.torchaudio:
            entrants["torchaudio"] = partial(rivals.torchaudio.transforms.MelSpectrogram(**sizes),
                                             rivals.torch.from_numpy(short))
        yield f"mel, 256 clips of 1 s, {name}", entrants


def short_clips(rivals: Rivals) -> Races:
    def race(rate: int, size: int, hop: int, result: str) -> Entrants:
        clip = noise((rate // 10,))
        options = {"fft_size": size, "hop_size": hop, "padding": "reflect", "normalization": "none", "unit": result}
        if result == "mel":
            options.update(unit="power", freq_scale="mel", mel_style="htk", bands=80)
        entrants: Entrants = {"kfft": lambda: kfft.spectrum(clip, rate, **options).values}
        if (torch := rivals.torch) and rivals.torchaudio:
            window, tensor = torch.hann_window(size), torch.from_numpy(clip)
            filters = rivals.torchaudio.functional.melscale_fbanks(size // 2 + 1, 0, rate / 2, 80, rate).T

            def theirs() -> Any:
                bins = torch.stft(tensor, size, hop, window=window, return_complex=True)
                if result == "complex":
                    return bins
                return bins.abs() ** 2 if result == "power" else filters @ bins.abs() ** 2

            entrants["torch"] = theirs
        return entrants

    for rate, size, hop in (16000, 400, 160), (48000, 2048, 512):
        for result in "complex", "power", "mel":
            yield f"{result}, {rate // 1000} kHz, size {size}", race(rate, size, hop, result)


def input_for(function: str, shape: tuple[int, ...], dtype: Any, axis: int = -1) -> Any:
    """The shape is that of the samples."""
    samples = noise(shape, dtype)
    if function.startswith("rfft"):
        return samples
    if function.startswith("irfft"):
        return kfft.fft.rfft2(samples) if function.endswith("2") else kfft.fft.rfft(samples, axis=axis)
    return samples + 1j * samples[::-1]


def short_transforms(rivals: Rivals) -> Races:
    for length in 64, 1024, 2048, 4096:
        for precision, dtype in PRECISIONS.items():
            for function in "fft", "ifft", "rfft", "irfft":
                x = input_for(function, (length,), dtype)
                modules = {"kfft": kfft.fft, "scipy": rivals.scipy, "numpy": rivals.numpy and np.fft}
                yield f"{length}, {precision}: {function}", {
                    name: partial(getattr(module, function), x) for name, module in modules.items() if module}


def long_transforms(rivals: Rivals) -> Races:
    jobs = {"65,536": ((65536,), "", -1), "2^20": ((2**20,), "", -1), "1000 rows of 2048": ((1000, 2048), "", -1),
            "1000 columns of 2048": ((2048, 1000), "", 0), "1920×1080": ((1080, 1920), "2", -1)}
    for job, (shape, suffix, axis) in jobs.items():
        for precision, dtype in PRECISIONS.items():
            for function in f"fft{suffix}", f"ifft{suffix}", f"rfft{suffix}", f"irfft{suffix}":
                x = input_for(function, shape, dtype, axis)
                along = {} if suffix else {"axis": axis}
                entrants: Entrants = {name: partial(getattr(module, function), x, **along)
                                      for name, module in (("kfft", kfft.fft), ("scipy", rivals.scipy)) if module}
                if torch := rivals.torch:
                    entrants["torch"] = partial(getattr(torch.fft, function), torch.from_numpy(x),
                                                **({} if suffix else {"dim": axis}))
                yield f"{job}, {precision}: {function}", entrants


def images(rivals: Rivals) -> Races:
    plain = {"unit": "complex", "window": "rectangular", "detrend": "none", "normalization": "none"}
    for width, height in (224, 224), (640, 480), (1280, 720), (1920, 1080):
        image = noise((height, width)) + np.float32(0.5)
        spectrum = kfft.spectrum_2d(image, **plain)
        forward: Entrants = {"kfft": partial(kfft.spectrum_2d, image, **plain)}
        back: Entrants = {"kfft": partial(kfft.inverse, spectrum)}
        if torch := rivals.torch:
            forward["torch"] = partial(torch.fft.rfft2, torch.from_numpy(image))
            back["torch"] = partial(torch.fft.irfft2, torch.from_numpy(spectrum.values))
        yield f"{width}×{height}", forward
        yield f"{width}×{height}, inverse", back


def convolutions(rivals: Rivals) -> Races:
    for name, shape, taps in (("ten minutes by 65,536 taps", (600 * 48000,), 65536),
                              ("a minute of stereo by 100,000 taps", (60 * 44100, 2), 100000),
                              ("a minute by 255 taps", (60 * 44100,), 255),
                              ("a second by 5000 taps", (16000,), 5000)):
        sound, response = noise(shape), noise((taps, *shape[1:]))
        entrants: Entrants = {"kfft": partial(kfft.convolve, sound, response)}
        if rivals.scipy:
            entrants["oaconvolve"] = partial(import_module("scipy.signal").oaconvolve, sound, response, axes=0)
        yield name, entrants


def check(name: str, entrants: Entrants) -> None:
    ours = np.asarray(entrants["kfft"]())
    for rival, work in entrants.items():
        theirs = np.asarray(work())
        theirs = theirs if theirs.shape == ours.shape else theirs.T[:, None]
        # The filters of soxr and FFmpeg differ in Whisper's top bands.
        tolerance = 1e-2 if rival.startswith("soxr") else 1e-4
        if not np.abs(theirs - ours).mean() < tolerance * np.abs(ours).mean():
            raise SystemExit(f"{rival} gives other values than kfft for {name}")


def seconds_of(work: Callable[[], Any]) -> float:
    """Of one call, over as many as take 20 ms, after one that is not timed."""
    work()
    count, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < 0.02:
        for _ in range(count + 1):
            work()
        count += count + 1
    return elapsed / count


def main() -> None:
    groups = {group.__name__: group
              for group in (batches, short_clips, short_transforms, long_transforms, images, convolutions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=groups)
    parser.add_argument("rounds", type=int)
    parser.add_argument("--rivals", action="store_true")
    options = parser.parse_args()
    rivals = Rivals(options.rivals)
    if rivals.torch:
        rivals.torch.set_num_threads(1)
    times = {}
    for name, entrants in groups[options.group](rivals):
        check(name, entrants)
        rounds = [{entrant: seconds_of(work) for entrant, work in entrants.items()} for _ in range(options.rounds)]
        times[name] = {entrant: [each[entrant] for each in rounds] for entrant in entrants}
    print(json.dumps(times))


if __name__ == "__main__":
    main()
