"""Run by package.py: times the entrants of one race in turns, and prints their seconds as JSON.

Each rival's answer is first checked against kfft's. Every call makes a new result.
"""

import argparse
import json
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

# By name, since the tree of another commit may supply it.
kfft = import_module("kfft")
Entrants = dict[str, Callable[[Any], Any]]


def noise(length: int, seed: int) -> Any:
    return np.random.default_rng(seed).random(length, np.float32) - np.float32(0.5)


def whisper_in_torch() -> Callable[[Any], Any]:
    """As in Whisper's own code, but with the window and the filters made once."""
    torch = import_module("torch")
    torch.set_num_threads(1)
    mels = np.linspace(0, 15 + 27 * np.log(8) / np.log(6.4), 82)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    triangles = [np.interp(np.arange(201) * 40, edges[i:i + 3], [0, 2 / (edges[i + 2] - edges[i]), 0])
                 for i in range(80)]
    window, filters = torch.hann_window(400), torch.tensor(np.array(triangles), dtype=torch.float32)

    def features(clip: Any) -> Any:
        power = torch.stft(torch.from_numpy(clip), 400, 160, window=window, return_complex=True)[..., :-1].abs() ** 2
        levels = torch.clamp(filters @ power, min=1e-10).log10()
        return ((torch.maximum(levels, levels.max() - 8) + 4) / 4).numpy()

    return features


def whisper(with_rivals: bool) -> tuple[list[Any], Entrants]:
    entrants: Entrants = {"kfft": lambda clip: kfft.spectrum(clip, 16000, preset="whisper").values[:, 0].T}
    if with_rivals and find_spec("torch"):
        entrants["torch"] = whisper_in_torch()
    if with_rivals and find_spec("transformers"):
        extract = import_module("transformers").WhisperFeatureExtractor()
        entrants["transformers"] = lambda clip: extract(clip, sampling_rate=16000, padding="longest",
                                                        return_tensors="np").input_features[0]
    return [noise(160_000, seed) for seed in range(30)], entrants


def spectrum(with_rivals: bool) -> tuple[list[Any], Entrants]:
    def ours(threads: int) -> Callable[[Any], Any]:
        return lambda clip: kfft.spectrum(clip, 48000, fft_size=2048, hop_size=512, normalization="none",
                                          n_threads=threads).values[:, 0].T

    entrants: Entrants = {"kfft": ours(1), "two threads": ours(2)}
    if with_rivals and find_spec("librosa"):
        librosa = import_module("librosa")
        entrants["librosa"] = lambda clip: librosa.amplitude_to_db(
            np.abs(librosa.stft(clip, n_fft=2048, hop_length=512)), top_db=None)
    return [noise(600 * 48000, 0)], entrants


def constant_q(with_rivals: bool) -> tuple[list[Any], Entrants]:
    """librosa's default notes and scale."""
    entrants: Entrants = {"kfft": lambda clip: kfft.spectrum(
        clip, 44100, transform="cqt", min_freq=32.7, max_freq=3951, hop_size=512, normalization="none",
        unit="magnitude").values[:, 0].T}
    if with_rivals and find_spec("librosa"):
        entrants["librosa"] = lambda clip: np.abs(import_module("librosa").cqt(clip, sr=44100, hop_length=512))
    return [noise(600 * 44100, 0)], entrants


def resolutions(_: bool) -> tuple[list[Any], Entrants]:
    def ours(transform: str, **bands: Any) -> Callable[[Any], Any]:
        return lambda clip: kfft.spectrum(clip, 44100, transform=transform, **bands).values

    scales: dict[str, dict[str, Any]] = {"octave": {"freq_scale": "octave"}, "log": {"freq_scale": "log", "bands": 60}}
    return [noise(600 * 44100, 0)], {f"{transform} {scale}": ours(transform, **bands)
                                     for scale, bands in scales.items() for transform in ("multi", "stft")}


def main() -> None:
    races = {"whisper": whisper, "spectrum": spectrum, "constant-q": constant_q, "resolutions": resolutions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", choices=races)
    parser.add_argument("rounds", type=int)
    parser.add_argument("--rivals", action="store_true")
    options = parser.parse_args()
    clips, entrants = races[options.race](options.rivals)

    # librosa's own constant-Q is no more exact than this.
    tolerance = 1e-2 if options.race == "constant-q" else 1e-4
    results = {name: work(clips[0]) for name, work in entrants.items()}
    expected = results.get("kfft")
    for name, result in results.items():
        if expected is not None and not np.abs(result - expected).mean() < tolerance:
            raise SystemExit(f"{name} gives other values than kfft")
    del results, expected, result
    times: dict[str, list[float]] = {name: [] for name in entrants}
    for _ in range(options.rounds):
        for name, work in entrants.items():
            start = time.perf_counter()
            for clip in clips:
                work(clip)
            times[name].append((time.perf_counter() - start) / len(clips))
    print(json.dumps(times))


if __name__ == "__main__":
    main()
