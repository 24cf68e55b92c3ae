"""Which rivals this machine lacks, so that none is left out in silence."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from video import has_opencv

# Each with the way to get it.
CPU_LIBRARIES = {"fftw": "libfftw3-dev", "av_tx": "libavutil-dev", "gstfft": "libgstreamer-plugins-base1.0-dev",
                 "mkl": "set MKLROOT"}
DEVICE_LIBRARIES = {"vkfft": "libvkfft-dev", "clfft": "libclfft-dev", "cufft": "the CUDA toolkit"}
PROGRAMS = ("ffmpeg", "sox")


def has_torch() -> bool:
    python = os.environ.get("KFFT_TORCH_PYTHON", sys.executable)
    probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('torch'))"
    return shutil.which(python) is not None and subprocess.run([python, "-c", probe]).returncode == 0


def missing_rivals(build: Path) -> list[str]:
    """A CPU library must take part in a short race; for a device's, it is enough that it was compiled in."""
    trial = subprocess.run([str(build / "tests/bench/kfft-compare"), "--json", "--mode", "1d-real-float", "--n", "64",
                            "--reps", "1", "--rivals", ",".join(CPU_LIBRARIES | DEVICE_LIBRARIES)],
                           capture_output=True, text=True, check=True)
    raced = json.loads(trial.stdout)["results"]
    return [*(f"{name} ({way})" for name, way in CPU_LIBRARIES.items() if name not in raced),
            *(f"{name} ({way})" for name, way in DEVICE_LIBRARIES.items() if f"no rival called {name}" in trial.stderr),
            *(name for name in PROGRAMS if not shutil.which(name)),
            *([] if has_opencv() else ["OpenCV (python3-opencv)"]),
            *([] if has_torch() else ["torch (set KFFT_TORCH_PYTHON)"])]
