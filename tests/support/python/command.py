"""Runs the kfft command as a user would: with no GST_PLUGIN_PATH."""

import csv
import io
import json
import os
import shutil
import subprocess
import wave
from pathlib import Path
from typing import Any

import numpy as np
import pytest

KFFT = Path(os.environ.get("KFFT_COMMAND", Path(__file__).parents[3] / "build/gst/tool/kfft"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "GST_PLUGIN_PATH"}
if "GST_REGISTRY" in ENVIRONMENT:
    ENVIRONMENT["GST_REGISTRY"] += ".command"
# With these, each frame's first value is one sample.
SAMPLES = "--fft-size 2 --window-size 1 --hop-size 1 --window rectangular --unit complex --normalization none".split()


def kfft(*words: object, status: int = 0, env: dict[str, str] | None = None,
         **more: Any) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([KFFT, *map(str, words)], capture_output=True, encoding="utf-8", timeout=120,
                          env={**ENVIRONMENT, **(env or {})}, **more)
    assert done.returncode == status, done.stderr
    return done


def measured(*words: object) -> list[dict[str, Any]]:
    return [json.loads(line) for line in kfft("measure", *words).stdout.splitlines()]


def numbers(*words: object) -> Any:
    kfft("numbers", *words, "-o", "out.npy", "--force")
    return np.load("out.npy")


def table(text: str) -> tuple[list[str], Any]:
    heading, *rows = csv.reader(io.StringIO(text))
    return heading, np.array(rows, float)


def ffmpeg(*words: object) -> bytes:
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, words)], check=True, capture_output=True).stdout


def write_wav(path: Path | str, samples: Any, rate: int = 16000) -> Path:
    """Takes (n,) or (n, channels) with a full scale of 1."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1 if samples.ndim == 1 else samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes(np.round(samples * 32767).astype("<i2").tobytes())
    return path


def tone(seconds: float = 1, hertz: float = 1000, rate: int = 16000) -> Any:
    """At -6.02 dB."""
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def noise(seconds: float, rate: int = 16000) -> Any:
    return np.random.default_rng(1).uniform(-0.4, 0.4, round(seconds * rate))


def files_in(folder: Path | str = ".") -> list[str]:
    """Hidden ones too."""
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
