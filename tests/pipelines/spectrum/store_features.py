"""Writes stored_features.npz: a second of sound, what each preset's own tool makes of it, and the tools' versions.

Run it in a Python that has the tools, such as that of
    micromamba create -p tools -c conda-forge librosa torchaudio transformers
"""

import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "support/python"))

from originals import PACKAGES, compute, extractor  # noqa: E402

RATE = 16000


def syllables() -> NDArray[np.int16]:
    """A vowel, a hiss, silence, a faint sweep and a vowel on an offset. They reach both ends, floors and clamps."""
    time = np.arange(RATE) / RATE
    phase = 2 * np.pi * np.cumsum(120 + 60 * time + 4 * np.sin(31 * time)) / RATE
    vowel = sum(np.sin(n * phase) * (1.2 + np.cos(n * (0.6 + 0.4 * time))) / n**1.2 for n in range(1, 41))
    hiss = np.diff(np.random.default_rng(1).standard_normal(RATE + 1))
    parts = {0.3: 5000 * vowel + 20 * hiss, 0.42: 900 * hiss, 0.57: 0 * time,
             0.72: 30 * np.sin(2 * np.pi * 25000 * (time - 0.57) ** 2), 1: 2000 * vowel + 60 * hiss + 700}
    return np.asarray(np.rint(np.select([time < end for end in parts], list(parts.values()))), np.int16)


def main() -> None:
    words = syllables()
    sound = (words / 32768).astype(np.float32)

    def run(tool: str, **arguments: object) -> object:
        return compute(tool, sound[:, None], RATE, arguments)

    def whisper(bands: int) -> object:
        made = extractor("Whisper", feature_size=bands)(sound, sampling_rate=RATE, padding="longest")
        return made.input_features[0].T

    # HiFi-GAN is no package. UnivNet took over its features, and has an extractor.
    univnet = extractor("UnivNet", sampling_rate=22050, num_mel_bins=80, fmax=8000)
    features = {
        "whisper": whisper(80),
        "whisper_128": whisper(128),
        "whisper_tensor": np.transpose(np.asarray(run("whisper"))),
        "nemo": run("nemo"),
        "ast": run("ast"),
        "kaldi": run("fbank", num_mel_bins=80),
        "kaldi_hamming": run("fbank", num_mel_bins=80, window_type="hamming"),
        "sherpa": run("fbank", gain=1, num_mel_bins=80, snip_edges=False, high_freq=-400),
        "kaldi_mfcc": run("kaldi-mfcc"),
        "hifigan": univnet(sound, sampling_rate=22050, padding=False).input_features[0],
        "librosa": run("melspectrogram"),
        "mfcc": run("mfcc"),
        "torchaudio": run("torchaudio"),
    }
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    np.savez_compressed(HERE / "stored_features.npz", sound=words, versions=versions,
                        **{name: np.asarray(values, np.float32) for name, values in features.items()})
    print(versions)


if __name__ == "__main__":
    main()
