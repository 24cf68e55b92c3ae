import subprocess
import sys
from pathlib import Path

import pytest
from command import KFFT

DEMO = Path(__file__).parents[2] / "examples/demo.py"


def demo(folder, *arguments):
    done = subprocess.run([sys.executable, DEMO, "--command", KFFT, "--output", folder, *arguments],
                          capture_output=True, text=True)
    if done.returncode != 0 and "opencl" in done.stderr.lower():
        pytest.skip(done.stderr)
    return done, sorted(path.name for path in folder.glob("*.png"))


def test_the_demo_draws_both_pictures_and_names_their_backends(tmp_path):
    done, pictures = demo(tmp_path)
    assert pictures == ["spectrogram.png", "spectrum-2d.png"]
    assert done.stdout.count("made by") == 2 and "made by opencl" in done.stdout


def test_the_demo_draws_only_the_streams_that_a_file_has(shared, tmp_path):
    awkward = tmp_path / "a robin's \"song\" ! 100%.ogg"
    awkward.write_bytes((shared / "media/robin.ogg").read_bytes())
    assert demo(tmp_path, awkward)[1] == ["spectrogram.png"]
    assert demo(tmp_path, shared / "media/camera.png")[1] == ["spectrum-2d.png"]


def test_the_demo_names_a_file_that_is_not_media(tmp_path):
    done, pictures = demo(tmp_path, __file__)
    assert (done.returncode, pictures) == (1, [])
    assert "test_demo.py" in done.stderr and "Traceback" not in done.stderr
