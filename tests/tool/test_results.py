"""What the verbs give."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import in_empty_folder  # noqa: F401
from command import ENVIRONMENT, KFFT, SAMPLES, ffmpeg, kfft, measured, noise, numbers, table, tone, write_wav
from PIL import Image


def picture(*words):
    kfft("draw", *words, "-o", "out.png", "--force")
    return np.asarray(Image.open("out.png").convert("RGBA")).astype(int)


def moving_clip(name="clip.mkv", frames=30):
    """At 10 frames a second, moving 2 pixels right in each."""
    scene = np.random.default_rng(1).integers(0, 256, (64, 96), np.uint8)
    np.stack([np.roll(scene, 2 * index, 1) for index in range(frames)]).tofile("clip.grey")
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", "96x64", "-r", "10", "-i", "clip.grey", "-c:v", "ffv1", name)
    return name


def test_npy_and_csv_hold_the_same_frames_channels_and_bins():
    write_wav("a.wav", np.stack([tone(), tone(hertz=2000)], 1))
    words = ["a.wav", "--fft-size", 64, "--hop-size", 400, "--channel-mode", "separate", "--start", 0.25]
    values = numbers(*words)
    assert values.shape == (31, 2, 33) and values.dtype == np.float32
    assert values[9].argmax(1).tolist() == [4, 8] and values[9].max() == pytest.approx(-6.02, abs=0.01)
    kfft("numbers", *words, "-o", "out.csv", env={"LC_ALL": "de_DE.UTF-8"})
    heading, rows = table(Path("out.csv").read_text())
    assert heading == ["time", "channel", *(str(250 * index) for index in range(33))]
    assert rows[::2, 0] == pytest.approx(0.25 + 0.025 * np.arange(31))
    assert np.array_equal(rows[:, 2:].astype(np.float32), values.reshape(-1, 33))


@pytest.mark.parametrize("kind", ["wav", "aiff", "flac", "ogg", "opus", "mp3", "m4a", "mka"])
def test_a_range_is_exact_to_the_sample(kind):
    ffmpeg("-i", write_wav("in.wav", noise(5, 48000), 48000), f"a.{kind}")
    whole, part = numbers(f"a.{kind}", *SAMPLES), numbers(f"a.{kind}", *SAMPLES, "--start", 3.21, "--end", "0:03.3")
    assert len(part) in (4320, 4321) and np.abs(part).max() > 0.1
    assert np.array_equal(part[1:4319], whole[154081:158399])


@pytest.mark.parametrize("name", ["flac-variable-blocks.flac", "flac-variable-blocks-old.flac"])
def test_wrong_timestamps_move_no_sample(shared, name):
    ffmpeg("-i", shared / "media" / name, "a.wav")
    for words in (["--hop-size", 9000], ["--start", 12.3, "--end", 13]):
        assert np.array_equal(numbers(shared / "media" / name, *words), numbers("a.wav", *words))


def test_a_hole_is_silence_and_a_change_of_format_is_converted():
    write_wav("a.wav", tone(4))
    ffmpeg("-i", "a.wav", "-af", "aselect='not(between(t,1,2))'", "-c:a", "pcm_s16le", "hole.mka")
    done = kfft("measure", "hole.mka", "--every", 0.5)
    assert (table(done.stdout)[1][[0, 3, 6], 1] > -20).tolist() == [True, False, True] and "missing" in done.stderr

    write_wav("b.wav", np.stack([tone(2, 3000, 44100)] * 2, 1), 44100)
    Path("chain.ogg").write_bytes(ffmpeg("-i", "a.wav", "-c:a", "libvorbis", "-f", "ogg", "-") +
                                  ffmpeg("-i", "b.wav", "-c:a", "libvorbis", "-f", "ogg", "-"))
    rows = table(kfft("measure", "chain.ogg", "--every", 1).stdout)[1]
    assert rows[:6, 2] == pytest.approx([1000] * 4 + [3000] * 2, abs=2)


def test_sound_that_starts_late_is_a_hole_too():
    ffmpeg("-i", moving_clip(), "-itsoffset", 0.7, "-i", write_wav("a.wav", tone()), "-c", "copy", "late.mkv")
    assert "0.7 s are missing at 0 s" in kfft("measure", "late.mkv").stderr
    assert kfft("measure", "late.mkv", "--start", 1).stderr == ""


@pytest.mark.parametrize("kind", ["mpg", "ts"])
def test_mpeg_streams_count_from_their_first_sound_or_picture(kind):
    ffmpeg("-f", "lavfi", "-i", "color=black:s=64x48:r=25:d=3,drawbox=c=white:t=fill:enable='gte(t,2)'",
           "-f", "lavfi", "-i", "aevalsrc='gte(t,2)*sin(2*PI*1000*t)/2':s=48000:d=3", f"a.{kind}")

    def measured(media, start, end):
        done = kfft("measure", f"a.{kind}", "--media", media, "--start", start, "--end", end)
        assert done.stderr == ""
        return json.loads(done.stdout)

    assert measured("video", 0, 1.9)["brightness"] < 0.01 < 0.99 < measured("video", 2.1, 2.4)["brightness"]
    assert measured("audio", 0, 1.9)["level"] < -80
    assert measured("audio", 2.1, 2.4)["level"] == pytest.approx(-6, abs=0.2)


@pytest.mark.parametrize("kind", ["mpg", "ts"])
def test_the_later_stream_of_an_mpeg_file_keeps_its_delay(kind):
    pictures = ["-f", "lavfi", "-i", "testsrc=s=64x48:r=25:d=2"]
    sound = ["-f", "lavfi", "-i", "sine=r=48000:d=2"]
    ffmpeg("-itsoffset", 0.4, *pictures, *sound, "-fps_mode", "passthrough", f"late-pictures.{kind}")
    times = table(kfft("measure", f"late-pictures.{kind}", "--media", "video", "--frames").stdout)[1][:, 0]
    assert times[0] == pytest.approx(0.4, abs=0.02)

    ffmpeg(*pictures, "-itsoffset", 0.4, *sound, f"late-sound.{kind}")
    done = kfft("measure", f"late-sound.{kind}", "--every", 0.1)
    assert "missing at 0 s" in done.stderr
    assert (table(done.stdout)[1][[2, 5], 1] > -40).tolist() == [False, True]


@pytest.mark.parametrize("kind", ["mpg", "ts", "y4m", "gif", "avi", "mp4", "mkv"])
def test_a_range_has_all_its_frames_in_any_container(kind):
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:r=25:d=8,format=yuv420p", "-g", 200, f"a.{kind}")
    whole = table(kfft("measure", f"a.{kind}", "--frames").stdout)[1][:, :2]
    assert whole[:, 0] == pytest.approx(np.arange(200) / 25, abs=1e-3)
    part = table(kfft("measure", f"a.{kind}", "--frames", "--start", whole[150, 0], "--end", whole[175, 0]).stdout)[1]
    assert part[:, :2] == pytest.approx(whole[150:175], abs=1e-3)


@pytest.mark.parametrize("delays", [[100], [100, 300, 200, 500]])
def test_each_frame_of_a_gif_lasts_as_long_as_it_says(delays):
    first, *rest = map(Image.fromarray, np.random.default_rng(1).integers(0, 256, (len(delays), 32, 32), np.uint8))
    first.save("a.gif", save_all=True, append_images=rest, duration=delays if rest else delays[0])
    facts = measured("a.gif")[0]
    assert facts["duration"] == pytest.approx(sum(delays) / 1000) and facts["format"] == "GIF"
    times = table(kfft("measure", "a.gif", "--frames").stdout)[1][:, 0]
    assert times == pytest.approx(np.cumsum([0, *delays[:-1]]) / 1000)


def test_a_start_after_the_last_frame_is_told_where_the_frames_end():
    ffmpeg("-i", moving_clip(), "-i", write_wav("a.wav", tone(9)), "-c", "copy", "both.mkv")
    assert "its end, at 3 s" in kfft("measure", "both.mkv", "--media", "video", "--start", 8, status=1).stderr


@pytest.mark.parametrize("name, mode", [("a.bmp", "RGB"), ("a.bmp", "P"), ("a.tif", "RGB"), ("a.tif", "1")])
@pytest.mark.parametrize("side", [16, 300])
def test_bmp_and_tiff_are_stills_like_png(name, mode, side):
    image = Image.fromarray(np.random.default_rng(1).integers(0, 256, (side, side, 3), np.uint8)).convert(mode)
    image.save(name)
    image.convert("RGB").save("a.png")
    still, png = measured(name, "a.png")
    for field in ("width", "frame_rate", "frames", "duration", "brightness", "sharpness"):
        assert still[field] == pytest.approx(png[field], abs=1e-3)
    assert "still picture" in kfft("video", name, "-o", "a.mp4", status=1).stderr
    if name == "a.bmp":
        os.truncate(name, os.path.getsize(name) * 9 // 10)
        assert "truncated" in kfft("measure", name, status=1).stderr


def test_a_preset_gets_its_rate_with_no_delay():
    def burst(rate):
        return tone(1, 1500, rate) * np.exp(-((np.arange(rate) / rate - 0.5) / 0.01) ** 2)
    converted, native = (numbers(write_wav(f"{rate}.wav", burst(rate), rate), "--preset", "whisper")
                         for rate in (44100, 16000))
    assert converted.shape == native.shape == (100, 1, 80)
    assert np.abs(converted - native)[native > 0].max() < 0.003


@pytest.mark.parametrize("name", ["flac-cd-44k.flac", "flac-5.1.flac", "flac-7.1.flac"])
def test_whispers_features_are_those_of_ffmpegs_conversion(shared, name):
    ffmpeg("-i", shared / "media" / name, "-ac", 1, "-ar", 16000, "-rematrix_maxval", 1, "-c:a", "pcm_f32le", "a.wav")
    ours, theirs = (numbers(path, "--preset", "whisper") for path in (shared / "media" / name, "a.wav"))
    assert ours.shape == theirs.shape and np.abs(ours - theirs).max() < 1e-3


@pytest.mark.parametrize("layout, count", [("quad", 4), ("5.1(side)", 6), ("2.1", 3), ("7.1(wide)", 8)])
def test_whisper_weights_channels_by_their_positions_as_ffmpeg_does(layout, count):
    tones = "|".join(f"0.3*sin({2000 + 3000 * channel}*t)" for channel in range(count))
    ffmpeg("-f", "lavfi", "-i", f"aevalsrc={tones}:c={layout}:s=48000:d=0.5", "a.wav")
    ffmpeg("-i", "a.wav", "-ac", 1, "-ar", 16000, "-rematrix_maxval", 1, "-c:a", "pcm_f32le", "b.wav")
    assert np.abs(numbers("a.wav", "--preset", "whisper") - numbers("b.wav", "--preset", "whisper")).max() < 1e-3


def test_times_stay_true_at_another_rate():
    write_wav("a.wav", np.concatenate([np.zeros(44100), tone(1, 1000, 44100)]), 44100)
    rows = table(kfft("measure", "a.wav", "--input-rate", 8000, "--every", 0.25, "--start", 0.5).stdout)[1]
    assert rows[:, 0].tolist() == [0.5, 0.75, 1, 1.25, 1.5, 1.75] and (rows[:, 1] > -7).tolist() == [0, 0, 1, 1, 1, 1]
    kfft("numbers", "a.wav", "--input-rate", 8000, "--hop-size", 4000, "-o", "a.csv")
    assert table(Path("a.csv").read_text())[1][:, 0].tolist() == [0, 0.5, 1, 1.5, 2]
    grey = picture("a.wav", "--input-rate", 8000, "--no-legend", "--colormap", "gray", "--size", "400x200")[..., 0]
    assert grey[:, 300].argmax() in (149, 150) and np.argmax(grey[150] > 230) == pytest.approx(200, abs=3)


def test_memory_does_not_grow_with_the_file():
    def peak(seconds):
        write_wav("a.wav", np.zeros(16000 * seconds))
        child = subprocess.Popen([KFFT, "numbers", "a.wav", "-o", "a.npy", "--force"], env=ENVIRONMENT)
        held = 0
        while child.poll() is None:
            lines = Path(f"/proc/{child.pid}/status").read_text().splitlines()
            held = max([held, *(int(line.split()[1]) for line in lines if line.startswith("RssAnon"))])
        return held
    assert peak(600) < 30_000 and os.path.getsize("a.npy") > 70e6


def test_numbers_of_video_are_frames_by_height_by_width():
    whole = numbers(moving_clip())
    assert whole.shape == (30, 64, 96)
    assert np.array_equal(numbers("clip.mkv", "--start", 2.2, "--end", 2.5), whole[22:25])
    assert numbers("clip.mkv", "--unit", "complex").shape == (30, 64, 49)


def test_measure_gives_the_figures_of_a_tone():
    [line] = measured(write_wav("a.wav", tone(2, 1000)))
    assert {name: line[name] for name in ("format", "rate", "channels", "depth", "bit_rate", "duration", "cutoff")} == \
        {"format": "PCM", "rate": 16000, "channels": 1, "depth": 16, "bit_rate": 256000, "duration": 2, "cutoff": None}
    assert [line["peak_frequency"], line["centroid"]] == pytest.approx([1000, 1000], abs=2)
    assert [line["level"], max(line["bands"])] == pytest.approx([-6.02, -6.02], abs=0.2)
    assert line["frequencies"][np.argmax(line["bands"])] == 1000
    heading, rows = table(kfft("measure", "a.wav", "--frames", "--hop-size", 800, "--start", 1).stdout)
    assert heading[:3] == ["time", "level", "peak_frequency"] and rows[:, 0] == pytest.approx(1 + np.arange(20) / 20)


def test_measure_gives_the_video_meters_figures():
    [line] = measured(moving_clip())
    assert [line[name] for name in ("media", "width", "height", "frames", "duration")] == ["video", 96, 64, 30, 3]
    assert [line["brightness"], line["shift_x"] / 29, line["shift_y"] / 29] == pytest.approx([0.5, 2, 0], abs=0.05)
    heading, rows = table(kfft("measure", "clip.mkv", "--frames").stdout)
    assert rows[1:, heading.index("shift_x")] == pytest.approx([2] * 29, abs=0.05)
    heading, rows = table(kfft("measure", "clip.mkv", "--every", 1).stdout)
    assert rows[:, [0, heading.index("shift_x")]] == pytest.approx(np.array([[0, 18], [1, 20], [2, 20]]), abs=0.5)


@pytest.mark.parametrize("kind, rate, cutoff", [("mp3", 128, 16000), ("mp3", 320, 20000), ("m4a", 128, 17300),
                                                ("ogg", 64, 15200), ("opus", 128, 20200)])
@pytest.mark.parametrize("dither", ["0", "triangular"])
def test_a_transcode_shows_its_encoders_cutoff(shared, kind, rate, cutoff, dither):
    ffmpeg("-i", shared / "media/flac-cd-44k.flac", "-b:a", f"{rate}k", f"a.{kind}")
    ffmpeg("-i", f"a.{kind}", "-af", f"aresample=osf=s16:dither_method={dither}", "back.flac")
    assert measured("back.flac")[0]["cutoff"] == pytest.approx(cutoff, abs=500)


def test_lossless_originals_have_no_cutoff(shared):
    names = ["cd-44k", "35467hz", "96k-24bit", "variable-blocks", "variable-blocks-old"]
    assert [line["cutoff"] for line in measured(*(shared / f"media/flac-{name}.flac" for name in names))] == [None] * 5


def test_faint_splashes_above_a_cliff_are_not_the_cutoff(shared):
    assert measured(shared / "media/humpback.ogg")[0]["cutoff"] == pytest.approx(10700, abs=200)


def test_draw_puts_a_tone_and_a_click_where_they_belong_and_sharply():
    samples = tone(30, 2000) / 50
    samples[round(20.5 * 16000)] = 1
    write_wav("a.wav", samples)
    grey = picture("a.wav", "--start", 20, "--end", 22, "--no-legend", "--colormap", "gray", "--size", "800x400",
                   "--min-db", -70)[..., 0]
    assert np.flatnonzero(grey[50]).mean() == pytest.approx(199.5, abs=1) and np.count_nonzero(grey[50]) < 14
    assert np.flatnonzero(grey[:, 600]).mean() == pytest.approx(299.5, abs=1) and np.count_nonzero(grey[:, 600]) < 14


def test_draw_names_the_file_and_its_format_and_tells_the_true_time():
    write_wav("a.wav", np.tile(noise(2), 3))
    first = picture("a.wav", "--end", 2)
    assert np.array_equal(first, picture("a.wav", "--end", 2, "--title", "a.wav", "--caption-prefix",
                                         "PCM, 256 kbit/s, 16 bit"))
    # The same samples later in the file differ only in the labels of the time axis.
    changed = np.flatnonzero(np.abs(first - picture("a.wav", "--start", 4)).max((1, 2)) > 6)
    assert changed.size and changed.min() > 640


@pytest.mark.parametrize("words", [[], ["--transparent"], ["--theme", "light"], ["--view", "average"]])
def test_a_png_is_the_elements_picture_to_within_3_of_255(words):
    write_wav("a.wav", noise(2) * np.linspace(0, 1, 32000) ** 6)
    same = {"title": "a", "caption-prefix": "b", "fft-size": "512", "hop-size": "64", "auto-range": "false"}
    same |= {"view": "overview"} | dict(zip([word[2:] for word in words[:1]], words[1:] or ["true"]))
    properties = " ".join(f"{name}={value}" for name, value in same.items())
    subprocess.run(f"gst-launch-1.0 -q filesrc location=a.wav ! wavparse ! kfftspectrum {properties}"
                   " ! video/x-raw,format=RGBA ! filesink location=a.rgba".split(), check=True, timeout=60)
    drawn = picture("a.wav", *(f"--{name}={value}" for name, value in same.items()))
    assert np.abs(drawn - np.fromfile("a.rgba", np.uint8).reshape(720, 1280, 4)).max() <= 3


def test_draw_gives_the_mean_spectrum_of_a_clip():
    across = np.tile(128 + 100 * np.cos(np.pi * np.arange(64) / 2), (64, 1)).astype(np.uint8)
    np.stack([across, across.T]).tofile("clip.grey")
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", "64x64", "-i", "clip.grey", "-c:v", "ffv1", "clip.mkv")
    grey = picture("clip.mkv", "--no-legend", "--colormap", "gray", "--size", "64x64", "--min-db", -60, "--max-db", 0)
    assert grey[32, 48, 0] == pytest.approx(grey[48, 32, 0], abs=2) and grey[32, 48, 0] > 180 and grey[5, 5, 0] == 0


@pytest.mark.parametrize("name, codecs", [("a.mp4", ["h264", "aac"]), ("a.webm", ["vp9", "opus"])])
def test_a_video_suits_a_browser_and_is_in_step_with_its_sound(name, codecs):
    samples = np.zeros((48000 * 4, 6))
    samples[144000:] = noise(1, 48000)[:, None]
    write_wav("a.wav", samples, 48000)
    Image.new("RGB", (50, 70), (0, 0, 200)).save("blue.png")
    kfft("video", "a.wav", "-o", name, "--start", 2, "--size", "160x96", "--view", "bars", "--no-legend",
         "--fft-size", 256, "--background", "blue.png")

    frames = np.frombuffer(ffmpeg("-i", name, "-r", 30, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"), np.uint8)
    frames = frames.reshape(-1, 96, 160, 3)
    assert len(frames) == pytest.approx(60, abs=1) and frames[5, 10, 10] == pytest.approx([0, 0, 200], abs=20)
    assert np.argmax(frames[..., 0].mean((1, 2)) > 20) == pytest.approx(30, abs=1)
    sound = np.frombuffer(ffmpeg("-i", name, "-ac", 1, "-ar", 48000, "-f", "f32le", "-"), "<f4")
    assert np.argmax(np.abs(sound) > 0.05) / 48000 == pytest.approx(1, abs=1 / 30)

    streams = json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", name]))
    video, audio = sorted(streams["streams"], key=lambda stream: stream["codec_type"], reverse=True)
    assert [video["codec_name"], audio["codec_name"], video["pix_fmt"], audio["channels"]] == [*codecs, "yuv420p", 2]
    data = Path(name).read_bytes()
    assert name != "a.mp4" or data.find(b"moov") < data.find(b"mdat")


@pytest.mark.parametrize("rate", [44100, 48000])
def test_the_sound_of_an_mp4_starts_on_its_first_sample(rate):
    sound = noise(1, rate)
    kfft("video", write_wav("a.wav", sound, rate), "-o", "a.mp4", "--size", "160x96")
    heard = np.frombuffer(ffmpeg("-i", "a.mp4", "-ac", 1, "-f", "f32le", "-"), "<f4")
    assert np.argmax(np.correlate(heard[:4000], sound[:2000])) == 0
    assert measured("a.mp4")[0]["duration"] == pytest.approx(1, abs=2e-3)


def test_a_video_of_a_clip_has_its_frames_and_its_sound():
    ffmpeg("-i", moving_clip(), "-i", write_wav("a.wav", tone(3)), "-c", "copy", "both.mkv")
    kfft("video", "both.mkv", "--media", "video", "--start", 1, "--size", "320x240", "-o", "a.mp4")
    assert measured("a.mp4", "--media", "video")[0]["frames"] == 20
    assert measured("a.mp4")[0]["duration"] == pytest.approx(2, abs=0.06)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_clips_sound_may_end_before_the_start(name):
    ffmpeg("-i", moving_clip(), "-i", write_wav("a.wav", tone(1)), "-c", "copy", "both.mkv")
    kfft("video", "both.mkv", "--media", "video", "--start", 2.5, "--size", "320x240", "-o", name)
    assert len(ffmpeg("-i", name, "-f", "rawvideo", "-pix_fmt", "gray", "-")) == 5 * 320 * 240


@pytest.mark.parametrize("channels", [10, 16, 63])
def test_channels_with_no_positions_are_heard_as_their_mean(channels):
    samples = np.zeros((8000, channels))
    samples[:, -1] = tone(0.5)
    kfft("video", write_wav("a.wav", samples), "--size", "320x240", "-o", "a.webm")
    sound = np.frombuffer(ffmpeg("-i", "a.webm", "-f", "f32le", "-"), "<f4").reshape(-1, 2)
    assert sound.std(0) == pytest.approx([tone().std() / channels] * 2, rel=0.1)


def test_live_plays_a_file_in_a_window_or_says_that_there_is_no_display():
    write_wav("a.wav", tone(0.5))
    environment = {name: value for name, value in ENVIRONMENT.items() if not name.endswith("DISPLAY")}
    done = subprocess.run([KFFT, "live", "a.wav"], env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "no display" in done.stderr
    if not shutil.which("xvfb-run"):
        pytest.skip("xvfb is not installed")
    environment["GST_PLUGIN_FEATURE_RANK"] = "fakeaudiosink:MAX,ximagesink:MAX"
    # A server that resets when its last client leaves would refuse the sink's next connection.
    server = ["xvfb-run", "-a", "-s", "-screen 0 640x480x24 -noreset"]
    done = subprocess.run([*server, KFFT, "live", "a.wav", "--size", "400x300"], env=environment,
                          capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
