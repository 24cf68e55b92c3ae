"""Runs the recipes as the manual has them, and the examples of the command's own page."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from command import ENVIRONMENT, KFFT, ffmpeg, in_empty_folder, measured, noise, tone, write_wav  # noqa: F401
from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"
RECIPE = re.compile(r"^### Recipe: ([^\n]*)(.*?)(?=^##|\Z)", re.MULTILINE | re.DOTALL)


def shell(script, environment=ENVIRONMENT):
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], capture_output=True, text=True, timeout=200,
                          env={**environment, "PATH": f"{KFFT.parent}:{environment['PATH']}"})
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def recipe(title, page="command.md"):
    text = (DOCS / page).read_text(encoding="utf-8")
    [section] = [body for heading, body in RECIPE.findall(text) if title in heading]
    return re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)


@pytest.fixture(autouse=True)
def media(in_empty_folder):  # noqa: F811
    ffmpeg("-i", write_wav("song.wav", noise(23) / 9 + tone(23)), "song.flac")
    ffmpeg("-i", write_wav("talk.wav", tone(3)), "talk.flac")
    Image.new("RGB", (300, 300), (200, 0, 0)).save("cover.jpg")


def test_a_time_range():
    shell(*recipe("time range"))
    assert Image.open("zoom.png").size == (1280, 720)


def test_a_folder_check_for_transcodes():
    if not shutil.which("jq"):
        pytest.skip("jq is not installed")
    write_wav("music/true.wav", noise(3, 44100) / 4, 44100)
    ffmpeg("-i", "music/true.wav", "-ac", 2, "-b:a", "128k", "music/honest.mp3")
    ffmpeg("-i", "music/honest.mp3", "music/false.flac")
    shutil.copy("cover.jpg", "music")
    assert re.fullmatch(r"1[5-7]\d\d\d Hz\tmusic/false.flac\n", shell(*recipe("transcodes")))


def test_a_figure_for_print():
    shell(*recipe("print"))
    pixels = np.asarray(Image.open("figure.png").convert("RGB")).astype(int)
    assert pixels.shape == (1200, 2100, 3) and pixels[0, 0].tolist() == [255] * 3 and pixels.min() < 30


def test_an_mp4_with_an_overlay():
    shell(*recipe("overlay"))
    frame = np.frombuffer(ffmpeg("-ss", 1, "-i", "song.mp4", "-frames", 1, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"),
                          np.uint8).reshape(720, 1280, 3)
    assert frame[0, 0] == pytest.approx([200, 0, 0], abs=20) and frame[700, :, 2].max() > 200
    assert measured("song.mp4")[0]["peak_frequency"] == pytest.approx(1000, abs=1)


def test_third_octaves_in_a_script():
    command, script = recipe("third octaves")
    shell(command)
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[1] == \
        "1 s: -6.0 dB(A), -6.0 dB at 1 kHz"


def test_cleaning_a_recording():
    ffmpeg("-i", write_wav("talk.wav", noise(3) / 20 + tone(3) * (np.arange(48000) > 16000)), "talk.flac")
    shell(*recipe("clean a recording", "filters.md"))
    before, after = measured("talk.flac", "clean.flac", "--end", 0.8)
    assert before["level"] - after["level"] == pytest.approx(20, abs=0.5) and Path("pictures/clean.png").exists()


def test_the_commands_of_the_filters_page():
    write_wav("room.wav", np.array([0.5, 0.1]))
    write_wav("hiss.wav", noise(1) / 20)
    write_wav("interviews/a.wav", tone())
    page = RECIPE.sub("", (DOCS / "filters.md").read_text(encoding="utf-8"))
    shell("\n".join(re.findall(r"^kfft filter .*", page, re.MULTILINE)))
    assert len(measured("corrected.flac", "cleaned")) == 2


def test_a_picture_in_a_picture():
    ffmpeg("-f", "lavfi", "-i", "color=green:size=480x360:duration=0.2", "-c:v", "mjpeg", "clip.mp4")
    [command] = recipe("picture in a picture", "pipelines.md")
    shell(command.replace("autovideosink", "vp8enc deadline=1 ! webmmux ! filesink location=both.webm"),
          os.environ)
    frame = np.frombuffer(ffmpeg("-i", "both.webm", "-frames", 1, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"), np.uint8)
    green = frame.reshape(360, 480, 3)[..., 1]
    assert green[300, 400] > 100 and green[40, 40] < 50


def test_the_examples_of_the_commands_page():
    write_wav("music/a.wav", tone())
    ffmpeg("-f", "lavfi", "-i", "testsrc=size=96x64:duration=0.2", "-c:v", "mjpeg", "clip.mp4")
    page = RECIPE.sub("", (DOCS / "command.md").read_text(encoding="utf-8"))
    lines = [line for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL) for line in block.splitlines()]
    assert len(lines) > 8
    # Other tests have these two, which are slow or need a display.
    shell("\n".join(line for line in lines if not line.startswith(("kfft live", "kfft devices"))))


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def test_the_distortion_of_a_device():
    needs("jq")
    write_wav("tone.wav", np.pad(tone(3, 997, 48000) + tone(3, 1994, 48000) / 1000, 30000), 48000)
    assert json.loads(shell(*recipe("distortion", "measurements.md")))["thd_n"] == pytest.approx(-60, abs=0.05)
    assert Image.open("tone.png").size == (1280, 720)


def test_the_response_of_a_loudspeaker():
    needs("jq")
    write_wav("noise.wav", noise(3))
    write_wav("microphone.wav", np.pad(noise(3) / 2, 8000))
    delay, *bands = map(json.loads, shell(*recipe("loudspeaker", "measurements.md")).splitlines())
    assert delay == 0.5 and dict(bands)[1000] == pytest.approx(-6.02, abs=0.01) and Path("response.png").exists()


def test_lining_up_two_recordings():
    needs("jq")
    write_wav("camera.wav", noise(20))
    write_wav("recorder.wav", noise(30)[200000:])
    assert shell(*recipe("line up", "measurements.md")) == "12.5\n"


def test_reading_from_a_pipe():
    needs("sox")
    assert len(shell(*recipe("pipe")).splitlines()) == 4 and Path("part.png").exists()


def write_captures():
    parts = (9000 * np.exp(2j * np.pi * 0.125 * np.arange(600000))).view(float)
    parts.astype("<i2").tofile("capture.cs16")
    (parts / 256 + 128).astype("u1").tofile("capture.cu8")
    shutil.copy("capture.cs16", "capture.sigmf-data")
    Path("capture.sigmf-meta").write_text('{"global": {"core:datatype": "ci16_le", "core:sample_rate": 2400000}}')
    write_wav("stereo.wav", parts.reshape(-1, 2)[:9000] / 32768)


def test_finding_a_carrier_and_the_examples_of_the_radio_page():
    needs("jq")
    write_captures()
    assert float(shell(*recipe("carrier", "radio.md"))) == pytest.approx(5.8003e9, abs=0.1)
    page = RECIPE.sub("", (DOCS / "radio.md").read_text(encoding="utf-8"))
    figures = json.loads(shell("\n".join(re.findall(r"^kfft .*", page, re.MULTILINE))))
    assert figures["peak_frequency"] == pytest.approx(7.102e6, abs=0.1) and Path("part.png").exists()
    [script] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    *lines, last = script.splitlines()
    value, expected = last.split("#")
    subprocess.run([sys.executable, "-c", "\n".join([*lines, f"assert {value} == {expected}"])], check=True)


def test_watching_a_receiver():
    needs("xvfb-run")
    write_captures()
    Path("receive").write_text("rtl_sdr() { cat capture.cu8; }\n" + recipe("receiver", "radio.md")[0])
    # A server that resets when its last client leaves would refuse the sink's next connection.
    assert shell("xvfb-run -a -s '-screen 0 1280x720x24 -noreset' bash -eo pipefail receive",
                 {**ENVIRONMENT, "GST_PLUGIN_FEATURE_RANK": "ximagesink:MAX"}) == ""
