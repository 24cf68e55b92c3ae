"""What an output may replace, and what it never does."""

import os
import shutil
from pathlib import Path

import pytest
from command import in_empty_folder  # noqa: F401
from command import ffmpeg, files_in, kfft, measured, tone, write_wav
from PIL import Image

SMALL = ["--size", "160x96"]


def picture(name):
    Image.new("L", (32, 32), 9).save(name)
    return Path(name).read_bytes()


def test_nothing_is_replaced_without_force_and_an_input_never():
    write_wav("a.wav", tone())
    Path("a.png").write_text("mine")
    assert "--force" in kfft("draw", "a.wav", status=1).stderr
    assert Path("a.png").read_text() == "mine"
    kfft("draw", "a.wav", "--force")
    drawn = Path("a.png").read_bytes()
    os.link("a.png", "same.png")
    for output in ("a.png", "./same.png"):
        assert "is an input" in kfft("draw", "a.png", "-o", output, "--force", status=1).stderr
    kfft("draw", "a.png", "--force")
    assert Path("a.png").read_bytes() == drawn and Path("a.png.png").exists()


@pytest.mark.parametrize("output", ["new/../mine.png", "new/./deeper/../../mine.png", "new/../link/../../mine.png"])
def test_an_input_is_known_by_way_of_a_folder_that_does_not_exist_yet(output):
    mine = picture("mine.png")
    Path("x/y").mkdir(parents=True)
    Path("link").symlink_to("x/y")
    assert "is an input" in kfft("draw", "mine.png", "-o", output, "--force", status=1).stderr
    assert Path("mine.png").read_bytes() == mine and not Path("new").exists()
    kfft("draw", "mine.png", "-o", "new/..", "--force", *SMALL)
    assert Path("mine.png").read_bytes() == mine and files_in() == ["mine.png", "mine.png.png"]
    kfft("measure", "mine.png", "-o", "new/../")
    assert Path("mine.json").exists()


@pytest.mark.parametrize("output", ["m", "new/../m", "link"])
def test_force_spares_a_cover_in_an_input_folder_and_replaces_our_own_pictures(output):
    write_wav("m/song.wav", tone())
    write_wav("m/other.wav", tone())
    Path("link").symlink_to("m")
    cover = picture("m/song.png")
    drawn = []
    for size in ("160x96", "200x96"):
        said = kfft("draw", "m", "--media", "audio", "-o", output, "--force", "--size", size, status=1).stderr
        assert "song.png lies in an input folder and is not marked as kfft's" in said
        drawn.append(Image.open("m/other.png").width)
    assert Path("m/song.png").read_bytes() == cover and drawn == [160, 200]


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_force_spares_a_users_clip_and_replaces_ours(kind):
    write_wav("m/song.wav", tone(0.3))
    call = ["video", "m", "-o", "m/clips", "--force", "--format", kind, *SMALL]
    for _ in range(2):
        kfft(*call)
    assert [line["file"] for line in measured("m")] == ["m/song.wav"]
    # Once the user has worked on it, it is theirs.
    ffmpeg("-i", f"m/clips/song.{kind}", "-c", "copy", f"edited.{kind}")
    shutil.copy(f"edited.{kind}", f"m/clips/song.{kind}")
    assert "not marked" in kfft(*call, status=1).stderr
    assert Path(f"m/clips/song.{kind}").read_bytes() == Path(f"edited.{kind}").read_bytes()


def test_a_walk_passes_over_our_pictures_but_not_edited_ones_or_those_that_are_named():
    write_wav("m/song.wav", tone())
    for _ in range(2):
        kfft("draw", "m", "-o", "m", "--force", *SMALL)
        assert files_in("m") == ["song.png", "song.wav"]
    assert measured("m/song.png")[0]["width"] == 160
    Image.open("m/song.png").save("m/edited.png")
    assert [line["file"] for line in measured("m")] == ["m/edited.png", "m/song.wav"]


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
@pytest.mark.parametrize("call", ["draw -o old.png", "video -o old.mp4 --size 64x64"])
def test_a_replaced_file_keeps_its_mode(call, mode):
    old = Path(call.split()[2])
    old.write_text("old")
    old.chmod(mode)
    kfft(*call.split(), write_wav("a.wav", tone(0.2)), "--force")
    assert old.stat().st_mode & 0o777 == mode and old.stat().st_size > 3
