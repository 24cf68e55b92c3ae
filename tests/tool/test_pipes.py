"""An input of -."""

import json
import select
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import ENVIRONMENT, KFFT, ffmpeg, in_empty_folder, kfft, measured, noise, numbers, write_wav  # noqa: F401
from PIL import Image


def piped(data, *words, status=0):
    done = subprocess.run([KFFT, *map(str, words)], input=data, capture_output=True, timeout=120, env=ENVIRONMENT)
    assert done.returncode == status, done.stderr
    return done


@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "au", "s16le"])
def test_a_pipe_gives_the_numbers_of_the_file(kind):
    data = ffmpeg("-i", write_wav("source.wav", noise(40)), "-f", kind, "-")
    Path("a").write_bytes(data)
    flags = ["--start=35", "--end=39", *(["--raw=s16", "--rate=16000"] if kind == "s16le" else [])]
    assert piped(data, "numbers", "-", *flags, "-o", "piped.npy").stderr == b""
    assert np.array_equal(np.load("piped.npy"), numbers("a", *flags))


def test_a_short_sound_is_drawn_as_its_file_is_and_so_is_a_turned_photo():
    data = write_wav("a.wav", noise(0.3)).read_bytes()
    piped(data, "draw", "-")
    kfft("draw", "a.wav", "--title=")
    assert Path("stdin.png").read_bytes() == Path("a.png").read_bytes()
    turned = Image.Exif()
    turned[0x112] = 6
    Image.effect_noise((64, 48), 50).save("a.jpg", exif=turned)
    figures = json.loads(piped(Path("a.jpg").read_bytes(), "measure", "-").stdout)
    assert {**figures, "file": "a.jpg"} == measured("a.jpg")[0]


@pytest.mark.parametrize("size, warning", [(None, b""), (0x7ffff000, b""), (0, b""), (64000, b"sooner than")])
def test_a_wav_is_read_to_its_true_end(size, warning):
    data = write_wav("a.wav", noise(1)).read_bytes()
    data = data + b"LIST\4\0\0\0INFO" if size is None else data[:40] + size.to_bytes(4, "little") + data[44:]
    done = piped(data, "measure", "-")
    assert json.loads(done.stdout)["duration"] == 1 and warning in done.stderr and bool(warning) == bool(done.stderr)


def test_a_pipe_is_filtered_filmed_and_compared():
    data = write_wav("a.wav", noise(1)).read_bytes()
    piped(data, "filter", "-", "--response", write_wav("half.wav", np.array([0.5])), "-o", "b.flac")
    assert measured("a.wav")[0]["level"] - measured("b.flac")[0]["level"] == pytest.approx(6.02, abs=0.01)
    piped(data, "video", "-", "--size=160x90", "-o", "a.webm")
    assert measured("a.webm")[0]["duration"] == pytest.approx(1, abs=0.05)
    figures = json.loads(piped(data, "measure", "-", "--reference=b.flac").stdout)
    assert figures["gain"][20] == pytest.approx(6.02, abs=0.01)


def test_rows_come_while_the_pipe_is_open_and_end_stops_reading_it():
    words = [KFFT, "measure", "-", "--raw=f32", "--rate=16000", "--every=1", "--end=5"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:
        data = noise(5).astype("<f4").tobytes()
        for piece in (data[:3], data[3:200001]):
            child.stdin.write(piece)
        assert select.select([child.stdout], [], [], 60)[0] and child.stdout.readline().startswith(b"time,")
        child.stdin.write(data[200001:])
        assert child.wait(60) == 0
        levels = [float(line.split(b",")[1]) for line in child.stdout]
    assert levels == pytest.approx([-9.72] * 5, abs=0.15)


def test_an_error_ends_a_film_though_its_pipe_has_stalled():
    words = [KFFT, "video", "-", "--raw=s16", "--rate=16000", "--colors=nonsense", "-o", "a.webm"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0, env=ENVIRONMENT) as child:
        child.stdin.write(bytes(2000))
        assert child.wait(60) == 2 and b"colors" in child.stderr.read()


def test_what_needs_a_file_says_so():
    data = write_wav("a.wav", noise(40)).read_bytes()
    ffmpeg("-i", "a.wav", "-c:a", "alac", "a.m4a")
    assert b"name the file" in piped(Path("a.m4a").read_bytes(), "measure", "-", status=1).stderr
    assert b"--noise FILE" in piped(data, "filter", "-", "--noise-end=1", "-o", "b.wav", status=1).stderr
    assert b"only once" in piped(data, "measure", "-", "-", status=2).stderr
    assert b"nothing came" in piped(b"", "measure", "-", status=1).stderr


def test_a_file_that_is_redirected_is_read_as_a_file_and_never_replaced():
    ffmpeg("-i", write_wav("a.wav", noise(40)), "-c:a", "alac", "a.m4a")
    with open("a.m4a", "rb") as file:
        assert json.loads(kfft("measure", "-", stdin=file).stdout)["duration"] == 40
        assert "is an input" in kfft("measure", "-", "--force", "-o", "a.m4a", stdin=file, status=1).stderr
