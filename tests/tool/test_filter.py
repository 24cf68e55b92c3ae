"""kfft filter: what it keeps of a file, and what it refuses."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import ffmpeg, files_in, in_empty_folder, kfft, noise, tone, write_wav  # noqa: F401
from PIL import Image

soundfile = pytest.importorskip("soundfile")


@pytest.fixture(autouse=True)
def responses(in_empty_folder):  # noqa: F811
    soundfile.write("unit.wav", [1.0], 16000, "FLOAT")
    soundfile.write("loud.wav", [0, 3.0], 16000, "FLOAT")


def probed(path):
    return json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-show_format", "-show_streams", "-of", "json",
                                               path]))


def tags_of(path):
    return {name.lower(): value for name, value in probed(path)["format"]["tags"].items()}


@pytest.mark.parametrize("source, subtype, output", [
    *(("in.wav", subtype, "out.wav") for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")),
    ("in.flac", "PCM_16", "out.flac"), ("in.flac", "PCM_24", "out.wav"), ("in.aiff", "PCM_24", "out.flac")])
def test_a_lossless_file_keeps_its_depth_and_its_very_samples(source, subtype, output):
    samples = np.round(np.random.default_rng(1).uniform(-1, 1, (20001, 3)) * 2**23).clip(max=2**23 - 1) / 2**23
    samples[:2, 0] = -1, 1 - 2**-23
    soundfile.write(source, samples, 16000, subtype)
    assert kfft("filter", source, "--response", "unit.wav", "-o", output).stderr == ""
    assert (soundfile.info(output).subtype, soundfile.info(output).samplerate) == (subtype, 16000)
    assert np.array_equal(soundfile.read(output)[0], soundfile.read(source)[0])


def test_lossy_sound_becomes_floats_or_24_bits_and_keeps_its_speakers():
    ffmpeg("-i", write_wav("in.wav", tone()), "-af", "pan=5.1(side)|c0=c0", "-c:a", "ac3", "-ar", 48000, "in.ac3")
    for output, subtype in ("out.wav", "FLOAT"), ("out.flac", "PCM_24"):
        kfft("filter", "in.ac3", "--noise-end", 0.5, "-o", output)
        assert soundfile.info(output).subtype == subtype
        assert probed(output)["streams"][0]["channel_layout"] == "5.1(side)"


def test_tags_and_the_cover_stay_and_what_wav_cannot_hold_is_named():
    Image.new("RGB", (20, 20)).save("cover.png")
    tags = {"title": "Größe 音 <b>", "artist": "A", "album": "B", "track": "3", "mood": "calm"}
    flags = [word for name, value in tags.items() for word in ("-metadata", f"{name}={value}")]
    write_wav("in.wav", tone())
    ffmpeg("-i", "in.wav", "-i", "cover.png", *flags, "-c:v", "copy", "-disposition:v", "attached_pic", "in.flac")
    ffmpeg("-i", "in.wav", *flags, "in.ogg")
    for source in "in.ogg", "in.flac":
        assert kfft("filter", source, "--response", "unit.wav", "-o", "out.flac", "--force").stderr == ""
        assert tags.items() <= tags_of("out.flac").items()
    assert probed("out.flac")["streams"][1]["width"] == 20
    assert "no place for mood, a cover picture" in kfft("filter", "in.flac", "--response", "unit.wav", "-o",
                                                        "out.wav").stderr
    assert tags.items() - tags_of("out.wav").items() == {("mood", "calm")}


def test_a_tracks_tags_stay_but_not_its_old_loudness():
    ffmpeg("-i", write_wav("in.wav", tone()), "-metadata:s:a", "title=Take 2", "-metadata",
           "REPLAYGAIN_TRACK_PEAK=0.5", "-c:a", "flac", "in.mka")
    kfft("filter", "in.mka", "--response", "unit.wav", "-o", "out.flac")
    assert tags_of("out.flac").keys() == {"title", "encoder"} and tags_of("out.flac")["title"] == "Take 2"


@pytest.mark.parametrize("kind", ["wav", "flac"])
def test_force_replaces_our_own_output_but_not_an_edit_of_it(kind):
    Image.effect_noise((400, 400), 90).save("cover.png")
    Path("music").mkdir()
    ffmpeg("-i", write_wav("in.wav", tone()), "-i", "cover.png", "-c:v", "copy", "-disposition:v", "attached_pic",
           "music/a.flac")
    call = "filter", "music", "--response", "unit.wav", "--format", kind, "-o", "music/out", "--force"
    output = Path(f"music/out/a.{kind}")
    for _ in range(2):
        kfft(*call)
    assert len(soundfile.read(output)[0]) == 16000
    ffmpeg("-i", output, "-c", "copy", "-t", 0.5, f"edit.{kind}")
    edit = Path(f"edit.{kind}").replace(output).read_bytes()
    kfft(*call, status=1)
    assert output.read_bytes() == edit and b"made by kfft" not in edit


def test_a_broadcast_wav_keeps_its_place_in_time():
    ffmpeg("-i", write_wav("plain.wav", tone()), "-write_bext", 1, "-metadata", "time_reference=5000", "-metadata",
           "description=take 2", "in.wav")
    assert kfft("filter", "in.wav", "--start", 0.5, "--response", "unit.wav", "-o", "out.wav").stderr == ""
    assert {"time_reference": "13000", "comment": "take 2"}.items() <= tags_of("out.wav").items()


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32"])
def test_clipping_is_an_error_that_names_the_gain_which_fits(subtype):
    soundfile.write("in.wav", tone(3) * np.linspace(0, 1, 48000), 16000, subtype)
    call = "filter", "in.wav", "--response", "loud.wav", "-o", "out.wav"
    [gain] = re.findall(r"clip.* 9\.5\d? dB .*--input-gain (\S+) fits", kfft(*call, "--input-gain", 2, status=1).stderr)
    assert files_in() == ["in.wav", "loud.wav", "unit.wav"]
    kfft(*call, "--input-gain", gain)
    result = soundfile.read("out.wav")[0]
    assert len(result) == 48001 and abs(result).max() > 0.97


def test_a_response_at_another_rate_keeps_the_time():
    soundfile.write("other.flac", [0.5], 44100, "PCM_24")
    sound = tone() * np.hanning(16000)
    kfft("filter", write_wav("in.wav", sound), "--response", "other.flac", "-o", "out.wav")
    assert soundfile.read("out.wav")[0][:16000] == pytest.approx(sound / 2, abs=1e-4)


@pytest.mark.parametrize("flags", ["--noise-end 0.8", "--noise-start 2.1", "--noise hiss.m4a",
                                   "--noise in.wav --noise-start 0.1 --noise-end 0.8",
                                   "--noise-end 0.8 --response unit.wav"])
def test_noise_is_learnt_from_a_part_or_from_a_file(flags):
    clean, hiss = np.concatenate([np.zeros(16000), tone(), np.zeros(16000)]), noise(3) / 20
    ffmpeg("-i", write_wav("hiss.wav", hiss), "-b:a", "96k", "-cutoff", 8000, "hiss.m4a")
    kfft("filter", write_wav("in.wav", clean + hiss), *flags.split(), "--reduction", 12, "--input-gain", 0.5, "-o",
         "out.wav")
    assert 20 * np.log10(np.std(2 * soundfile.read("out.wav")[0] - clean) / hiss.std()) == pytest.approx(-12, abs=1.5)


@pytest.mark.parametrize("mains", [50, 60])
def test_hum_that_drowns_speech_is_removed_as_by_the_baseline(shared, reference, mains):
    clean, rate = soundfile.read(shared / "media/librispeech-198-209-0000.ogg")
    clean = np.concatenate([np.zeros(rate), clean])
    seconds = np.arange(len(clean)) / rate
    hum = sum(0.2 / k * np.sin(2 * np.pi * k * (mains + 0.03) * seconds + k) for k in range(1, 8))
    kfft("filter", write_wav("in.wav", clean + hum), "--noise-end", 1, "-o", "out.wav")
    ours, baseline = soundfile.read("out.wav")[0], reference.denoise(clean + hum, hum[:rate], rate)
    assert 20 * np.log10(np.std(ours - clean) / np.std(baseline - clean)) < 0.3


def test_a_folder_keeps_its_shape_and_nothing_of_the_users_is_replaced():
    ffmpeg("-i", write_wav("music/a.wav", tone()), "music/b.flac")
    ffmpeg("-i", "music/a.wav", "music/c.ogg")
    own = write_wav("music/out/a.wav", noise(1)).read_bytes()
    call = "filter", "music", "--response", "unit.wav", "-o", "music/out", "--force"
    for _ in range(2):
        assert "1 of 3 files failed" in kfft(*call, status=1).stderr
    assert files_in("music/out") == ["a.wav", "b.flac", "c.wav"] and Path("music/out/a.wav").read_bytes() == own
    for _ in range(2):
        kfft("filter", "music/out/b.flac", "music/out/c.wav", "--response", "unit.wav", "-o", "again", "--force")
        kfft("filter", "again", "--response", "unit.wav", "-o", "third", "--force")
    assert len(kfft("measure", "third").stdout.splitlines()) == 2
    assert "never replaced" in kfft("filter", "music/a.wav", "--response", "unit.wav", "-o", "unit.wav", "--force",
                                    status=1).stderr


@pytest.mark.parametrize("flags, status, cause", [
    ("", 2, "nothing to filter with"), ("--response unit.wav --reduction 3", 2, "needs a noise"),
    ("--noise-start 1 --noise-end 0.5", 2, "later"), ("--noise-start 5", 1, "--noise-start"),
    ("--noise-end 0.01", 2, "64 ms"), ("--noise none.wav", 1, "none.wav"), ("--learn", 2, "live denoising"),
    ("--response none.wav", 1, "none.wav: No such file"), ("--response .", 1, "not a plain file"),
    ("--response text.wav", 1, "text.wav: libsndfile says"), ("--response cut.wav", 1, "cut short"),
    ("--noise-end 30", 1, "would count as noise"), ("--response empty.wav", 1, "empty.wav: it has no samples"),
    ("--response piped.wav", 1, "pipe"), ("--response guessed.mp3", 1, "only a part"),
    ("--response cut.flac", 1, "cut short"), ("--response pair.wav", 2, "2 channels")])
def test_what_cannot_work_is_named_and_writes_nothing(flags, status, cause):
    Path("text.wav").write_text("1 0 0\n" * 20)
    for name in "cut.wav", "cut.flac":
        soundfile.write(name, noise(1), 16000)
        Path(name).write_bytes(Path(name).read_bytes()[:20000])
    write_wav("empty.wav", np.zeros(0))
    piped = bytearray(Path("unit.wav").read_bytes())
    piped[4:8] = (0x7fff0024).to_bytes(4, "little")
    Path("piped.wav").write_bytes(piped)
    if "mp3" in flags:
        ffmpeg("-i", write_wav("in.wav", np.concatenate([noise(0.5), np.zeros(320000)])), "-q:a", 0, "-write_xing", 0,
               "guessed.mp3")
    write_wav("pair.wav", np.zeros((9, 2)))
    before = write_wav("in.wav", tone()) and files_in()
    assert cause in kfft("filter", "in.wav", *flags.split(), "-o", "out.wav", status=status).stderr
    assert files_in() == before
