"""Runs every gst-launch-1.0 line that the manual shows. The gallery's run when it is made again."""

import os
import re
import shlex
from pathlib import Path

import gst_launch
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))] if page.name != "pictures.md"]

SOUND = "audiotestsrc wave=saw num-buffers=20 ! audio/x-raw,rate=44100,channels=2 ! audioconvert"
FRAMES = "videotestsrc num-buffers=3 ! video/x-raw,width=96,height=64 ! videoconvert"
MAKERS = {".flac": f"{SOUND} ! flacenc", ".wav": f"{SOUND} ! wavenc", ".ogg": f"{SOUND} ! vorbisenc ! oggmux",
          ".mp4": f"{FRAMES} ! jpegenc ! qtmux", ".mkv": f"{FRAMES} ! jpegenc ! matroskamux",
          ".png": f"{FRAMES} ! pngenc snapshot=true", ".jpg": f"{FRAMES} ! jpegenc snapshot=true"}
# No test opens a window, a camera or a sound card, and every source ends.
STAND_INS = {"autovideosink": "fakesink", "glimagesink": "fakesink", "autoaudiosink": "fakesink",
             "autoaudiosrc": "audiotestsrc", "autovideosrc": "videotestsrc", "v4l2src": "videotestsrc"}
# What a machine may lack. Any other element that is missing is a misspelling.
OPTIONAL = r"cuda\w+|nv\w+|tensor_\w+|gl\w+|kfftglspectrum|x264enc"
ABSENT = re.compile(rf'no element "({OPTIONAL})"|no OpenCL driver|OpenCL is not installed|built without|CUDA needs|'
                    r"EGL_(BAD|NOT)_|Failed to (create|initialize) .*(egl|EGL|context)")


def commands_of(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    return re.findall(r"(?:^|[ `])gst-launch-1\.0 (playbin [^`\n]*|[^`\n]*![^`\n]*)", text, re.MULTILINE)


def launch(words, folder):
    """The output if this machine lacks an element or a driver."""
    status, output = gst_launch.run(["gst-launch-1.0", "--no-fault", *words], cwd=folder,
                                    env={**os.environ, "LC_ALL": "C"})
    if status != 0 and ABSENT.search(output):
        return output
    assert status == 0 and "WARNING: " not in output, f"{shlex.join(words)}\n{output}"
    for name in files_of(words, "filesink"):
        assert (folder / name).stat().st_size > 0
    return None


def files_of(words, element):
    return [after.removeprefix("location=") for word, after in zip(words, words[1:]) if word == element]


def run(command, folder):
    words = []
    for word in shlex.split(command.replace("$PWD", str(folder)), comments=True):
        words.append(STAND_INS.get(word, word))
        if words[-1].endswith("testsrc"):
            words.append("num-buffers=5")
    if words[0] == "playbin":
        words.append("audio-sink=fakesink")
    for name in files_of(words, "filesrc") + re.findall(r"(?:response=|noise=|\$PWD/)([\w.]+)", command):
        if not (folder / name).exists():
            assert Path(name).suffix in MAKERS, f"add a way to make {name}"
            if absent := launch(f"{MAKERS[Path(name).suffix]} ! filesink location={name}".split(), folder):
                return absent
    return launch(words, folder)


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)], ids=lambda page: page.name)
def test_the_pipelines_of_a_page_run_in_order(page, tmp_path):
    if absent := [lack for command in commands_of(page) if (lack := run(command, tmp_path))]:
        pytest.skip("".join(absent))


def test_no_pipeline_is_overlooked():
    for page in PAGES:
        lines = page.read_text(encoding="utf-8").splitlines()
        assert len(commands_of(page)) >= sum(line.startswith("gst-launch") for line in lines), page.name
    assert commands_of(ROOT / "README.md")
