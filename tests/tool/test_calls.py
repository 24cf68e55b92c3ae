"""Arguments, folders, names, errors and outputs: what all the verbs share."""

import csv
import io
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from command import in_empty_folder  # noqa: F401
from command import ENVIRONMENT, KFFT, ffmpeg, files_in, kfft, measured, noise, tone, write_wav
from PIL import Image

ROOT = Path(__file__).parents[2]
SLOW = ["--fft-size", "65536", "--hop-size", "1"]


@pytest.mark.parametrize("call, words", [
    ("", "kfft --help"),
    ("drwa a.wav", "the nearest is draw"),
    ("draw", "no input"),
    ("draw a.wav --fft-sise 4", "the nearest is --fft-size"),
    ("numbers a.wav --n-mels 80 -o a.npy", "the nearest is --bands"),
    ("draw a.wav --every 1", "kfft: draw has no flag --every; kfft measure has"),
    ("numbers a.wav --colormap gray -o a.npy", "no flag --colormap, which applies to audio pictures, video"),
    ("measure a.wav --no-legend", "no flag --no-legend, which applies to audio pictures"),
    ("draw a.wav --media video --max-freq 0.2", "max-freq does not apply to video pictures; it applies to audio"),
    ("draw a.wav --unit power", "unit=power does not apply to audio pictures or video pictures"),
    ("draw a.wav --window han", "one of hann, hamming"),
    ("draw a.wav --media sound", "one of audio, video"),
    ("draw a.wav --fft-size 1", "fft-size (1)"),
    ("draw a.wav --fft-size", "--fft-size"),
    ("draw a.wav --fft-size 64 --window-size 128", "window-size (128)"),
    ("numbers a.wav -o a.npy --input-rate 16", "input-rate (16)"),
    ("measure a.wav --interval 1", "--interval counts nanoseconds"),
    ("measure a.wav --interval 5000 --every 0.0000001", "--every must be at least a microsecond"),
    ("draw a.wav --size 100", "such as 1920x1080"),
    ("draw a.wav --start nan", "--start (nan)"),
    ("draw a.wav --start 2 --end 1", "later than --start"),
    ("draw a.wav -o a.jpg", "must end in .png"),
    ("draw a.wav a.wav -o a.wav", "names a folder"),
    ("numbers a.wav", "-o OUT"),
    ("video a.wav -o a.mp4 --size 321x240", "even"),
    ("video a.wav -o a.mp4 --view overview", "kfft draw"),
    ("video a.wav -o a.mp4 --view average", "kfft draw"),
    ("video a.wav -o a.webm --min-db 0 --max-db -9", "min-db"),
])
def test_a_wrong_call_gives_2_and_the_way_out(call, words):
    write_wav("a.wav", tone())
    assert words in kfft(*call.split(), status=2).stderr
    assert files_in() == ["a.wav"]


def test_help_has_a_dozen_flags_and_the_rest_are_in_help_all_the_man_page_and_the_completion():
    page = (KFFT.parent / "kfft.1").read_text().replace("\\-", "-")
    offered = set()
    for verb in ("draw", "numbers", "measure", "filter", "video", "live"):
        usual, every = (set(re.findall(r"^  (?:-o,)?--(?!help)([a-z-]+)", kfft(verb, flag).stdout, re.M))
                        for flag in ("--help", "--help-all"))
        assert len(usual) == 12 and usual < every
        assert "{" not in kfft(verb, "--help-all").stdout
        assert {f"--{name}" for name in every} <= set(completions("kfft", verb, "--"))
        assert [name for name in every if not re.search(rf"--{name}\\fR.*\n.*\(.*{verb}.*\)$", page, re.M)] == []
        offered |= every
    options = re.findall(r"^\| `([a-z-]+)`[ ∿]* \| (?:`[^`]*`|empty) \| ", (ROOT / "docs/options.md").read_text(), re.M)
    assert len(options) > 40 and set(options) - offered == {"post-messages", "tensor-fill", "learn"}


def completions(*words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _kfft; echo "${COMPREPLY[@]}"'
    return subprocess.check_output(["bash", "-c", script, KFFT.parent / "completion/kfft", *words], text=True).split()


def test_completion_offers_verbs_flags_and_choices():
    assert completions("kfft", "d") == ["draw", "devices"]
    assert completions("kfft", "measure", "--ev") == ["--every"]
    assert completions("kfft", "draw", "--theme", "") == ["dark", "light"]
    assert completions("kfft", "draw", "--theme", "=", "l") == ["light"]
    assert completions("kfft", "draw", "--unit", "") == ["db", "phase"]
    assert [completions("kfft", verb, "--view", "ov") for verb in ("draw", "video")] == [["overview"], []]
    assert completions("kfft", "video", "--format", "") == ["mp4", "webm"]


def test_a_switch_can_be_turned_off_in_three_ways():
    write_wav("a.wav", tone())
    pictures = []
    for words in (["--no-legend"], ["--legend=false"], ["--legend", "false"], ["--legend"]):
        kfft("draw", *words, "a.wav", "--size", "400x300", "--force")
        pictures.append(Path("a.png").read_bytes())
    assert pictures[0] == pictures[1] == pictures[2] != pictures[3]


def test_a_folder_keeps_its_structure_and_a_bad_file_stops_no_other():
    for name in ("in/a.wav", "in/x/b.WAV", "in/x/b.flac", "in/.hidden.wav"):
        write_wav(name, tone())
    Path("in/notes.txt").write_text("no media")
    Path("in/bad.mp3").write_text("no media")
    Path("in/x/circle").symlink_to("..")
    done = kfft("draw", "in", "-o", "in/out", "--jobs", "3", "--size", "400x300", status=1)
    assert files_in("in/out") == ["a.png", "x/b.WAV.png", "x/b.flac.png"]
    assert done.stderr.startswith("kfft: in/bad.mp3: ") and done.stderr.endswith("kfft: 1 of 4 files failed\n")
    Path("in/bad.mp3").unlink()
    assert kfft("draw", "in", "-o", "in/out", "--force").stderr == ""
    assert len(files_in("in/out")) == 3


@pytest.mark.parametrize("verb, made", [("numbers", "npy"), ("draw", "png")])
def test_an_output_folder_inside_the_input_hides_only_earlier_outputs(verb, made):
    write_wav("in/a.wav", tone())
    write_wav("in/out/x/b.wav", tone())
    for _ in range(2):
        kfft(verb, "in", "-o", "in/out", "--force")
        assert files_in("in/out") == [f"a.{made}", f"out/x/b.{made}", "x/b.wav"]


def test_many_aiff_files_all_open():
    ffmpeg("-i", write_wav("a.wav", tone(0.1)), "a.aiff")
    assert len(measured(*["a.aiff"] * 100)) == 100


def test_lines_come_in_the_order_of_the_inputs_whatever_the_jobs():
    names = [str(write_wav(f"in/{index}.wav", tone(20 if index == 0 else 0.2))) for index in range(8)]
    assert [line["file"] for line in measured("in", "--jobs", "4")] == names
    rows = [kfft("measure", "in", "--every", "0.1", "--jobs", jobs).stdout for jobs in (1, 4)]
    assert rows[0] == rows[1] and rows[0].count("file,time") == 1


@pytest.mark.parametrize("name, shown", [
    ("a b 'c' \"d\" ! e=f, 100%d.wav", None), ("-old.wav", None), ("[a,b]", None), ("=1+1.wav", None),
    ("<b>&é\n.wav", None), (os.fsdecode(b"caf\xe9.wav"), "caf\\xe9.wav")])
def test_any_name_works_and_stays_text(name, shown):
    write_wav(name, tone(0.3))
    kfft("draw", name, "-o", "out/", "--size", "400x300")
    kfft("video", name, "-o", "out/", "--size", "400x300", "--format", "webm")
    assert files_in("out") == [Path(name).stem + extension for extension in (".png", ".webm")]
    assert measured(name)[0]["file"] == (shown or name)
    rows = list(csv.reader(io.StringIO(kfft("measure", "--every", "1", "--", name, name).stdout)))
    assert rows[1][0].removeprefix("./") == (shown or name).replace("\n", "\\x0a") and rows[1][0][0] not in "=+-@"


def test_each_kind_of_bad_file_gets_a_plain_sentence():
    write_wav("sound.wav", tone())
    write_wav("none.wav", tone(0))
    Image.new("L", (32, 32)).save("still.png")
    Path("empty.flac").touch()
    Path("junk.flac").write_bytes(bytes(range(3, 200, 7)) * 9)
    os.mkfifo("pipe.wav")
    for call, words in [("still.png --media audio", "has no sound"), ("sound.wav --media video", "has no pictures"),
                        ("still.png --preset whisper", "has no sound"), ("still.png --view bars", "bars applies"),
                        ("none.wav", "no samples"), ("empty.flac", "is empty"), ("junk.flac", "no audio or video"),
                        ("absent.wav", "No such file"), ("pipe.wav", "plain file"),
                        ("sound.wav --start 5", "its end, at 1 s"), ("still.png --start 5", "its end")]:
        said = kfft("draw", *call.split(), "-o", "out.png", status=1).stderr
        assert said.startswith(f"kfft: {call.split()[0]}: ") and words in said and said.count("\n") == 1
    assert not [name for name in files_in() if "out" in name or "part" in name]


def test_more_channels_than_can_be_converted_are_refused():
    write_wav("a.wav", np.zeros((800, 64)))
    kfft("numbers", "a.wav", "-o", "a.npy", "--input-rate", 8000)
    assert "63 at most" in kfft("video", "a.wav", "-o", "a.webm", status=1).stderr
    assert "the limit is 64" in kfft("measure", write_wav("b.wav", np.zeros((800, 65))), status=1).stderr


def test_no_control_character_of_a_name_reaches_the_terminal():
    name = str(write_wav("a\x1b[2J\x7f\x9b\a.wav", tone()))
    for words in (["--every", 1], []):
        assert not re.search("[\0-\t\v-\x1f\x7f-\x9f]", kfft("measure", name, name, *words).stdout)
    assert measured(name)[0]["file"] == name


@pytest.mark.parametrize("call, status", [("measure a.wav", 1), ("draw a.wav absent.wav", 1), ("draw a.wav", 0)])
def test_closed_standard_streams_hang_nothing_and_spoil_no_output(call, status):
    write_wav("a.wav", tone())
    done = subprocess.run([KFFT, *call.split()], env=ENVIRONMENT, timeout=60, preexec_fn=lambda: os.closerange(0, 3))
    assert done.returncode == status
    if call.startswith("draw"):
        Image.open("a.png").load()


def test_only_video_and_live_start_gstreamer():
    write_wav("a.wav", tone())
    for call in ("draw", "measure", "numbers -o a.npy", "video -o a.webm --size 64x64"):
        said = kfft(*call.split(), "a.wav", env={"GST_DEBUG": "GST_INIT:4"}).stderr
        assert ("GST_INIT" in said) == call.startswith("video")


def test_a_missing_encoder_names_its_package():
    write_wav("a.wav", tone())
    Path("plugins").mkdir()
    for plugin in ("coreelements", "app"):
        listing = subprocess.check_output(["gst-inspect-1.0", plugin], text=True)
        shutil.copy(re.search(r"/\S+\.so", listing)[0], "plugins")
    said = kfft("video", "a.wav", "-o", "a.mp4", status=1,
                env={"GST_PLUGIN_SYSTEM_PATH_1_0": "plugins", "GST_REGISTRY": "registry.bin"}).stderr
    assert "no encoder for H.264" in said and "gstreamer1.0-plugins-ugly" in said


@pytest.mark.parametrize("kind", ["wav", "aiff", "flac", "ogg", "opus", "mp3", "m4a", "mka", "w64", "caf", "au", "wv",
                                  "tta"])
def test_a_truncated_file_is_told_from_a_whole_one(kind):
    ffmpeg("-i", write_wav("in.wav", noise(6, 44100), 44100), f"a.{kind}")
    assert kfft("measure", f"a.{kind}").stderr == ""
    os.truncate(f"a.{kind}", os.path.getsize(f"a.{kind}") * 6 // 10)
    said = kfft("measure", f"a.{kind}", status=1).stderr
    assert "truncated" in said and said.count("\n") == 1
    if kind != "m4a":
        end = re.search(r"--end (\S+)", said)[1]
        assert measured(f"a.{kind}", "--end", end)[0]["duration"] == pytest.approx(float(end)) and float(end) > 2
        assert kfft("measure", f"a.{kind}", "--start", 5.9, status=1).stderr == said


@pytest.mark.parametrize("call", ["draw -o old.png", "numbers -o old.npy", "numbers -o old.csv", "video -o old.mp4",
                                  "video -o old.webm", "measure --every 0.01 -o old.csv"])
def test_a_full_disk_leaves_the_old_output_and_no_other_file(call):
    write_wav("a.wav", noise(1))
    old = Path(call.split()[-1])
    old.write_text("old")
    # GStreamer writes its registry now, if it has to.
    kfft("video", "a.wav", "-o", "a.webm", "--size", "321x1", status=2)
    said = kfft(*call.split(), "a.wav", "--force", status=1,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))).stderr
    assert f"cannot write {old}" in said
    assert old.read_text() == "old" and files_in() == ["a.wav", str(old)]


@pytest.mark.parametrize("call, number", [("draw -o b.png", signal.SIGINT), ("video -o b.mp4", signal.SIGTERM)])
def test_an_interruption_ends_the_work_and_leaves_no_file(call, number):
    write_wav("a.wav", noise(60))
    with subprocess.Popen([KFFT, *call.split(), "a.wav", *SLOW], env=ENVIRONMENT,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
        while len(files_in()) == 1 and child.poll() is None:
            time.sleep(0.01)
        child.send_signal(number)
        assert child.wait(20) == -number
    assert files_in() == ["a.wav"]


def test_long_work_shows_a_bar_on_a_terminal():
    write_wav("a.wav", np.zeros(16000 * 600))
    ours, theirs = pty.openpty()
    with subprocess.Popen([KFFT, "draw", "a.wav", "--fft-size", "8192", "--hop-size", "1"], stderr=theirs,
                          env={**ENVIRONMENT, "TERM": "xterm"}) as child:
        os.close(theirs)
        shown = os.read(ours, 200)
        child.terminate()
    os.close(ours)
    assert re.match(rb"\r\[[#.]+\] \d+%", shown)


def test_devices_lists_each_backend_with_its_test_and_speed():
    lines = kfft("devices").stdout.splitlines()
    assert re.match(r"software +passed +\d+ x real time +[\d.]+ frames/s", lines[1])
    assert {line.split()[0] for line in lines[1:]} >= {"avx2", "neon", "opencl", "cuda"}
