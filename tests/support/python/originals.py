"""The tools that the presets stand in for. They run in another Python, which KFFT_TORCH_PYTHON names, on one thread."""

import functools
import importlib.util
import json
import os
import subprocess
import sys
import time
import warnings
from pathlib import Path
from typing import Any

PACKAGES = ("librosa", "torch", "torchaudio", "transformers")


class Originals:
    """Starts that Python. Raises ModuleNotFoundError if it lacks one of the packages."""

    def __init__(self) -> None:
        threads = {name: "1" for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")}
        self.process = subprocess.Popen([os.environ.get("KFFT_TORCH_PYTHON", sys.executable), __file__], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | threads)
        if missing := self.answer():
            self.close()
            raise ModuleNotFoundError(f"KFFT_TORCH_PYTHON names no Python with {', '.join(missing)}")

    def answer(self) -> Any:
        assert self.process.stdout
        if not (line := self.process.stdout.readline()):
            raise RuntimeError("the Python of the original tools has ended")
        return json.loads(line)

    def run(self, tool: str, samples: Path, channels: int, rate: int, result: Path | None, **arguments: Any) -> float:
        """Reads interleaved float32 samples, writes a .npy file with the frames first, and returns the seconds."""
        assert self.process.stdin
        request = [tool, str(samples), channels, rate, result and str(result), arguments]
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return float(self.answer())

    def close(self) -> None:
        self.process.communicate()


@functools.cache
def extractor(name: str, **arguments: Any) -> Any:
    import transformers
    return getattr(transformers, name + "FeatureExtractor")(**arguments)


def compute(tool: str, sound: Any, rate: int, arguments: dict[str, Any]) -> Any:
    import librosa
    import numpy as np
    import torch
    import torchaudio

    if tool in ("fbank", "kaldi-mfcc"):
        kaldi = torchaudio.compliance.kaldi
        # In double, so that its own rounding does not hide a difference.
        scaled = torch.from_numpy(sound.T.copy()).double() * arguments.pop("gain", 32768)
        return (kaldi.fbank if tool == "fbank" else kaldi.mfcc)(scaled, sample_frequency=rate, **arguments)
    mono = sound[:, 0]
    if tool == "whisper":
        return extractor("Whisper")(mono, sampling_rate=rate, **arguments).input_features[0].T
    if tool == "nemo":
        made = extractor("Parakeet")(mono, sampling_rate=rate, return_tensors="pt")
        return made.input_features[0, :int(made.attention_mask.sum())]
    if tool == "ast":
        return extractor("AST", **arguments)(mono, sampling_rate=rate).input_values[0]
    if tool == "torchaudio":
        return torchaudio.transforms.MelSpectrogram(rate, **arguments)(torch.from_numpy(mono)).T
    if tool == "hifigan":
        power = abs(librosa.stft(np.pad(mono, 384, "reflect"), n_fft=1024, hop_length=256, center=False)) ** 2
        mel = librosa.filters.mel(sr=rate, n_fft=1024, n_mels=80, fmax=8000) @ np.sqrt(power + 1e-9)
        return np.log(np.maximum(mel, 1e-5)).T
    return getattr(librosa.feature, tool)(y=mono, sr=rate, **arguments).T


def serve() -> None:
    missing = [name for name in PACKAGES if not importlib.util.find_spec(name)]
    print(json.dumps(missing), flush=True)
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        import numpy as np
        tool, samples, channels, rate, result, arguments = json.loads(line)
        sound = np.fromfile(samples, np.float32).reshape(-1, channels)
        start = time.perf_counter()
        features = compute(tool, sound, rate, arguments)
        seconds = time.perf_counter() - start
        if result:
            np.save(result, np.asarray(features))
        print(seconds, flush=True)


if __name__ == "__main__":
    serve()
