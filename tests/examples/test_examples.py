"""Runs each example as a user would. The compiled ones are in the current folder."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.io import wavfile

SCRIPTS = Path(__file__).parents[2] / "examples/python"
sys.path.insert(0, str(SCRIPTS))
from spectra import spectra  # noqa: E402

RATE = 16000


def run(*command):
    if command[0].endswith(".py"):
        command = (sys.executable, SCRIPTS / command[0], *command[1:])
    return subprocess.run(command, capture_output=True, text=True, timeout=240)


def write_tones(path, *tones):
    """A second of each, at -6 dB."""
    path.parent.mkdir(parents=True, exist_ok=True)
    sound = np.concatenate([np.sin(2 * np.pi * hz * np.arange(RATE) / RATE) / 2 for hz in tones])
    wavfile.write(path, RATE, sound.astype("f4"))
    return path


def write_png(path, pixels):
    Image.fromarray(pixels.astype("u1")).save(path)
    return path


@pytest.fixture
def kfft():
    """A static build has no package."""
    pytest.importorskip("soundfile")
    return pytest.importorskip("kfft")


@pytest.fixture
def tones(tmp_path):
    return write_tones(tmp_path / "two ! \"tones\".wav", 500, 3000)


def test_engine_finds_the_tone_and_the_stripes():
    lines = run("./kfft-engine").stdout.replace("-0.0", "0.0").splitlines()
    assert lines[0] == "transform: bin 50 has magnitude 500.0"
    assert lines[2:5] == ["sound: 440 Hz at 0.0 dB"] * 3
    assert lines[6:] == ["picture: 20 stripes across"]


def test_appsink_prints_each_frames_peak(tones):
    rows = np.array([line.split()[::2] for line in run("./kfft-appsink", tones).stdout.splitlines()], float)
    assert len(rows) == 2 * RATE // 1024 + 1
    assert rows[[8, 24]].tolist() == [[0.512, 500, -6], [1.536, 3000, -6]]


def test_player_draws_no_bar_before_its_sound_and_shows_pictures(tones, tmp_path):
    pictures = f"multifilesink sync=true max-files=1 location={tmp_path}/%d.raw"
    start = time.monotonic()
    player = subprocess.Popen(["./kfft-player", tones, "fakesink sync=true", pictures], stdout=subprocess.PIPE)
    text, tallest = b"", {}
    while piece := player.stdout.read1():
        text += piece
        for due, bars in re.findall(r"([\d.]+) \|(.{64})\|", text.decode(errors="ignore")):
            assert float(due) <= time.monotonic() - start
            tallest[float(due)] = bars.index(max(bars))
    assert player.wait() == 0
    centres = np.geomspace(20, RATE / 2, 129)[1::2]
    assert [centres[tallest[0.4]], centres[tallest[1.6]]] == pytest.approx([500, 3000], rel=0.1)
    assert max(len(set(picture.read_bytes())) for picture in tmp_path.glob("*.raw")) > 100


@pytest.mark.parametrize("command", [["./kfft-appsink"], ["./kfft-player", "fakesink", "fakesink"], ["spectra.py"]])
@pytest.mark.parametrize("exists", [False, True])
def test_a_bad_file_gives_a_message(tmp_path, command, exists):
    if exists:
        (tmp_path / "bad.wav").write_bytes(bytes(1000))
    result = run(command[0], tmp_path / "bad.wav", *command[1:])
    assert result.returncode == 1 and result.stderr and "Traceback" not in result.stderr


def test_arrays_are_shaped_from_the_caps(tones, tmp_path):
    assert run("spectra.py", tones, "preset=whisper").stdout.startswith("0.000 s (200, 1, 80) ")
    times, arrays = zip(*spectra(tones, "fft-size=512 frames-per-buffer=125 unit=complex"))
    assert times == (0, 1, 2) and [array.shape for array in arrays] == [(125, 1, 257), (125, 1, 257), (1, 1, 257)]
    assert abs(arrays[0][60, 0, 16]) == pytest.approx(0.5, abs=1e-5)

    picture = write_png(tmp_path / "flat.png", np.full((30, 40), 255))
    [(_, levels)] = spectra(picture, "detrend=none", "video")
    assert levels.shape == (30, 40) and levels[15, 20] == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("program", ["./kfft-appsink", "spectra.py"])
def test_a_file_without_sound_is_named_as_such(tmp_path, program):
    result = run(program, write_png(tmp_path / "flat.png", np.full((30, 40), 255)))
    assert result.returncode == 1 and "the file has no audio" in result.stderr


def test_a_mistyped_property_is_named(tones):
    with pytest.raises(RuntimeError, match="wisper"):
        list(spectra(tones, "preset=wisper"))


def test_an_edit_does_not_overwrite_its_input(kfft, tones, tmp_path):
    before = tones.read_bytes()
    (tmp_path / "link").symlink_to(tones)
    result = run("remove_pattern.py", tones, tmp_path / "link")
    assert result.returncode == 1 and "is also the input" in result.stderr
    assert tones.read_bytes() == before


def test_an_edit_writes_no_file_whose_name_promises_another_format(kfft, tmp_path):
    picture = write_png(tmp_path / "flat.png", np.full((30, 40), 255))
    result = run("remove_pattern.py", picture, tmp_path / "out.mp4")
    assert result.returncode == 1 and ".mp4" in result.stderr and "Traceback" not in result.stderr
    assert not (tmp_path / "out.mp4").exists()


@pytest.fixture
def corpus(kfft, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    pytest.importorskip("tqdm")
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    write_tones(tmp_path / "in/a.wav", 500)
    write_tones(tmp_path / "in/deeper/a.wav", 1000, 2000)
    return tmp_path / "in", tmp_path / "out"


def test_folder_features_report_a_bad_file_and_keep_the_rest(kfft, corpus):
    folder, output = corpus
    (folder / "bad.wav").write_bytes(bytes(1000))
    result = run("folder_features.py", folder, output, "--workers=1")
    assert (result.returncode, result.stdout) == (1, "2 saved, 0 done before, 1 failed\n")
    assert "bad.wav: " in result.stderr and "3/3" in result.stderr
    expected = kfft.spectrum(wavfile.read(folder / "deeper/a.wav")[1], RATE, preset="whisper").values
    assert np.array_equal(np.load(output / "deeper/a.wav.npy"), expected)
    assert "holds features made with" in run("folder_features.py", folder, output, "--properties=preset=kaldi").stderr


def test_folder_features_resume_on_a_given_scheduler(corpus):
    from distributed import LocalCluster

    folder, output = corpus
    output.mkdir()
    (output / "a.wav.npy").write_bytes(b"done before")
    with LocalCluster(host="127.0.0.1", n_workers=1, dashboard_address="127.0.0.1:0",
                      local_directory=str(folder.parent)) as cluster:
        result = run("folder_features.py", folder, output, "--scheduler", cluster.scheduler_address)
        assert any("save_features" in name for name in cluster.scheduler.task_prefixes)
    assert (result.returncode, result.stdout) == (0, "1 saved, 1 done before, 0 failed\n")
    assert (output / "a.wav.npy").read_bytes() == b"done before"
    assert np.load(output / "deeper/a.wav.npy").shape == (200, 1, 80)


def gain_db(clean, before, after):
    """How much smaller the error has become."""
    return 10 * np.log10(np.sum((before - clean) ** 2) / np.sum((after - clean) ** 2))


def real_media(name):
    path = Path(os.environ.get("KFFT_SHARED", "")) / "media" / name
    if not path.exists():
        pytest.skip("the folder of real media is absent")
    return path


@pytest.mark.parametrize("name", [None, "camera.png", "chelsea.png"])
def test_a_pattern_is_removed_from_a_picture_whose_colours_stay(kfft, tmp_path, name):
    if name:
        clean = np.asarray(Image.open(real_media(name)))
    else:
        y, x = np.mgrid[:512, :512]
        clean = np.where(np.hypot(x - 200, y - 300)[..., None] < 150, [180, 90, 20], [60, 120, 200])
        clean = clean + np.random.default_rng(1).normal(0, 2, clean.shape)
    clean = np.round(clean * 0.7 + 38)
    y, x = np.indices(clean.shape)[:2]
    # Neither wave fits the frame a whole number of times, as in a real scan.
    noisy = np.round(clean + 22 * np.sin(0.71 * x + 0.43 * y) + 14 * np.sin(1.31 * y - 0.29 * x))
    assert run("remove_pattern.py", write_png(tmp_path / "in.png", noisy), tmp_path / "out.png").stderr == ""
    gain = gain_db(clean, noisy, np.asarray(Image.open(tmp_path / "out.png")))
    print(f"the error fell by {gain:.1f} dB")
    assert gain > 15


def test_the_c_example_analyses_measures_rebuilds_and_draws(tmp_path):
    assert run("./c/kfft-c", tmp_path / "glide.ppm").stdout.splitlines() == [
        "features: 300 frames of 80 bands",
        *(f"meter: from {second} s, around {2 + 2 * second}.0 kHz" for second in range(3)),
        "inverse: 48000 samples, off by 0.00000 at most",
        "picture: 8 stripes across"]
    pixels = np.fromfile(tmp_path / "glide.ppm", "u1", offset=len("P6 800 400 255\n")).reshape(400, 800, 3)
    rows = (pixels[..., 0].astype(int) - pixels[..., 2] > 60).argmax(axis=0)
    assert rows[200] > rows[400] > rows[600] > 0
