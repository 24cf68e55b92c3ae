"""Sound files as people have them: the command gives FFmpeg's samples, or the true reason why it cannot."""

import json
import os
import socket
import struct
from pathlib import Path

import numpy as np
import pytest
from command import in_empty_folder  # noqa: F401
from command import SAMPLES, ffmpeg, kfft, measured, noise, numbers, table, tone, write_wav


def samples_of(*words):
    return numbers(*words, *SAMPLES, "--padding", "none")[:, :, 0].real


def made(source, *words):
    ffmpeg("-f", "lavfi", "-i", source, *words)
    return words[-1]


@pytest.mark.parametrize("call, name, depth", [
    ("a.mp3", "MP3", None), ("-write_xing 0 a.mp3", "MP3", None), ("-c:a mp3 a.wav", "MP3", None),
    ("a.opus", "Opus", None), ("a.webm", "Opus", None), ("a.ogg", "Vorbis", None), ("a.aac", "AAC", None),
    ("a.ac3", "AC-3", None), ("a.wma", "WMA", None), ("-c:a pcm_alaw -f aiff a.aifc", "A-Law", None),
    ("-c:a pcm_f32le a.w64", "PCM", 32), ("-c:a pcm_s24le a.wav", "PCM", 24), ("-c:a pcm_u8 a.wav", "PCM", 8),
    ("-c:a pcm_s64le a.wav", "PCM", 64), ("-rf64 always a.wav", "PCM", 16), ("-seekable 0 a.wav", "PCM", 16),
    ("a.caf", "PCM", 16), ("a.au", "PCM", 16), ("-c:a alac a.caf", "ALAC", 16), ("-c:a alac a.m4a", "ALAC", 16),
    ("-ar 250000 a.wv", "Wavpack", 16), ("a.tta", "TTA", 16), ("-sample_fmt s32 a.flac", "FLAC", 24),
    ("-strict -2 a.thd", "TrueHD", 24)])
def test_the_samples_are_ffmpegs_from_the_same_time_zero(call, name, depth):
    write_wav("in.wav", np.stack([noise(0.3, 48000), tone(0.3, 500, 48000)], 1), 48000)
    ffmpeg("-i", "in.wav", *call.split())
    path = call.split()[-1]
    theirs = np.frombuffer(ffmpeg("-i", path, "-f", "f32le", "-"), "<f4").reshape(-1, 2)
    np.testing.assert_allclose(samples_of(path), theirs, atol=1e-6)
    done = kfft("measure", path)
    assert (done.stderr, *map(json.loads(done.stdout).get, ("format", "depth"))) == ("", name, depth)


def test_an_encoders_delay_and_padding_are_no_part_of_the_sound():
    late = samples_of(made("aevalsrc=0.5*sin(2000*PI*t)*gt(t\\,0.5):s=16000:d=1", "late.mp3"))
    assert len(late) == 16000 and np.argmax(np.abs(late) > 0.25) / 16000 == pytest.approx(0.5, abs=1e-3)
    write_wav("tail.wav", tone(1.02) * (np.arange(16320) > 15520))
    ffmpeg("-i", "tail.wav", "tail.m4a")
    [line] = measured("tail.m4a")
    assert line["duration"] == pytest.approx(1.02, abs=1e-3) and line["level"] == pytest.approx(-19.1, abs=0.2)


@pytest.mark.parametrize("name, level", [("hot.opus", 6.0), ("hot.mp3", 5.6), ("hot.ogg", 6.0)])
def test_sound_over_full_scale_is_not_clipped(name, level):
    assert measured(made("aevalsrc=2*sin(2000*PI*t):s=48000:d=2", name))[0]["level"] == pytest.approx(level, abs=0.2)


def test_many_float_w64_files_in_one_call_have_their_level():
    made("aevalsrc=0.5*sin(2000*PI*t):s=48000:d=0.2", "-c:a", "pcm_f32le", "a.w64")
    assert [line["level"] for line in measured(*["a.w64"] * 20)] == pytest.approx([-6.02] * 20, abs=0.01)


def test_a_folder_includes_dff_sph_and_tak():
    def chunk(name, content):
        return name + struct.pack(">Q", len(content)) + content
    kind = chunk(b"FS  ", struct.pack(">I", 2822400)) + chunk(b"CHNL", b"\0\2SLFTSRGT") + chunk(b"CMPR", b"DSD \1n")
    Path("a.dff").write_bytes(chunk(b"FRM8", b"DSD " + chunk(b"FVER", b"\1\5\0\0") + chunk(b"PROP", b"SND " + kind) +
                                    chunk(b"DSD ", b"i" * 70560)))
    fields = "sample_count -i 8000\nsample_rate -i 16000\nchannel_count -i 1\nsample_n_bytes -i 2\n"
    header = f"NIST_1A\n   1024\n{fields}sample_byte_format -s2 01\nend_head\n"
    Path("b.sph").write_bytes(header.encode().ljust(1024) + bytes(16000))
    Path("c.tak").write_text("no sound")
    done = kfft("measure", ".", status=1)
    assert [[line[name] for name in ("format", "depth", "channels", "duration")]
            for line in map(json.loads, done.stdout.splitlines())] == [["DSD", 1, 2, 0.1], ["PCM", 16, 1, 0.5]]
    assert "c.tak" in done.stderr


def test_the_format_is_that_of_the_stream_that_was_analysed():
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:d=0.4", "-i", write_wav("a.wav", tone(0.4)), "-map", 0, "-map", 1,
           "-map", 1, "-c:v", "ffv1", "-c:a:0", "flac", "-c:a:1", "aac", "a.mkv")
    assert [measured("a.mkv", "--media", media)[0]["format"] for media in ("audio", "video")] == ["FLAC", "FFV1"]


@pytest.mark.parametrize("stated", ["wrapped", "0xffffffff", "0x7fffffff", "0"])
def test_a_wav_file_over_4_gib_is_read_whole(stated):
    # It is sparse, and has 64 channels of doubles so that it is short.
    rate, seconds, step = 8000, 1050, 512
    size = rate * seconds * step
    with open("big.wav", "wb") as file:
        field = size % 2**32 if stated == "wrapped" else int(stated, 16)
        file.write(struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", min(field + 36, 2**32 - 1), b"WAVEfmt ", 16, 3, 64, rate,
                               rate * step, step, 64, b"data", field))
        file.seek(44 + size - rate * step)
        file.write(np.repeat(tone(1, 1000, rate), 64).astype("<f8").tobytes())
        if stated == "wrapped":
            file.write(b"LIST" + struct.pack("<I", 1024) + b"x" * 1024)
    [line] = measured("big.wav", "--start", seconds - 1)
    assert line["duration"] == 1 and line["level"] == pytest.approx(-6.02, abs=0.01)
    if stated == "wrapped":
        assert len(numbers("big.wav", "--input-channel", 1, "--hop-size", rate)) == seconds + 1
    os.remove("big.wav")


def test_a_truncated_m4a_always_says_so():
    made("anoisesrc=d=6:r=44100:a=0.3", "cut.m4a")
    os.truncate("cut.m4a", os.path.getsize("cut.m4a") * 6 // 10)
    assert kfft("measure", *["cut.m4a"] * 300, "--jobs", 8, status=1).stderr.count("the file is truncated\n") == 300


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize("share", [0.31, 0.52, 0.999])
def test_one_wrong_bit_in_a_flac_file_is_an_error(share, cores):
    ffmpeg("-i", write_wav("a.wav", noise(6)), "a.flac")
    data = bytearray(Path("a.flac").read_bytes())
    data[int(len(data) * share)] ^= 1
    Path("a.flac").write_bytes(data)
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    said = kfft("measure", "a.flac", status=1, preexec_fn=lambda: os.sched_setaffinity(0, allowed)).stderr
    assert "damaged" in said
    assert measured("a.flac", "--end", said.split("--end ")[1].split()[0])[0]["duration"] > 6 * share - 0.6


def spoil(name, first, end):
    """Zeroes the bytes between two shares of the file, or of an MP4 file's packets."""
    data = bytearray(Path(name).read_bytes())
    start = data.find(b"mdat") + 4
    first, end = (start + int(share * (len(data) - start)) for share in (first, end))
    data[first:end] = bytes(end - first)
    Path(name).write_bytes(data)


@pytest.mark.parametrize("first, end", [(0, 0.2), (0.4, 0.5), (0.8, 1)])
def test_packets_that_cannot_be_decoded_become_silence_and_move_nothing(first, end):
    sound = np.sin((np.arange(88200) / 600 + 100) ** 2) / 2
    ffmpeg("-i", write_wav("a.wav", sound, 44100), "-movflags", "faststart", "a.m4a")
    spoil("a.m4a", first, end)
    assert "cannot be decoded" in kfft("measure", "a.m4a").stderr
    samples = samples_of("a.m4a")[:, 0]
    assert len(samples) / 44100 == pytest.approx(2, abs=0.03)
    assert np.std((samples[:88200] - sound[:len(samples)])[52000:62000]) < 0.03


def test_a_loss_in_lossy_sound_is_a_warning():
    for name in ("a.mp3", "a.webm"):
        ffmpeg("-i", write_wav("a.wav", noise(6)), name)
    data = Path("a.mp3").read_bytes()
    Path("a.mp3").write_bytes(data[:9000] + b"junk" * 200 + data[9800:])
    assert "cannot be decoded" in kfft("measure", "a.mp3").stderr
    spoil("a.webm", 0.5, 1)
    assert "of the 6.01 s that the file states" in kfft("measure", "a.webm").stderr


def test_an_unfinished_download_of_an_ogg_file_is_truncated():
    ffmpeg("-i", write_wav("a.wav", noise(6)), "a.ogg")
    spoil("a.ogg", 0.6, 1)
    assert "truncated" in kfft("measure", "a.ogg", status=1).stderr


def test_a_flac_file_that_has_lost_its_first_block_keeps_its_times():
    ffmpeg("-i", write_wav("a.wav", noise(3)), "a.flac")
    data = Path("a.flac").read_bytes()
    Path("a.flac").write_bytes(data.replace(b"\xff\xf8", b"\0\0", 1))
    assert "--start" in kfft("measure", "a.flac", status=1).stderr
    assert np.array_equal(samples_of("a.flac", "--start", 0.5), samples_of("a.wav", "--start", 0.5))


def test_pauses_in_an_amr_file_keep_their_length():
    speech, nothing = b"\x3c" + bytes(31), b"\x7c"
    Path("a.amr").write_bytes(b"#!AMR\n" + (speech * 25 + nothing * 50) * 2)
    assert measured("a.amr")[0]["duration"] == 3


def test_a_hole_of_months_is_refused_at_once():
    ffmpeg("-i", write_wav("a.wav", tone(2)), "-af", "asetpts='PTS+gt(T,1)*1e7/TB'", "-c:a", "flac", "a.mka")
    assert "has no sound from 1" in kfft("measure", "a.mka", status=1).stderr


def test_a_bit_rate_that_is_far_off_in_the_header_is_counted():
    ffmpeg("-i", write_wav("in.wav", noise(2)), "-c:a", "adpcm_ima_wav", "a.wav")
    assert measured("a.wav")[0]["bit_rate"] == pytest.approx(4 * 16000, rel=0.03)


@pytest.mark.parametrize("kind", ["flac", "mp3", "ogg", "wav", "wv"])
def test_a_tag_at_the_end_is_no_damage(kind):
    ffmpeg("-i", write_wav("in.wav", noise(3)), f"a.{kind}")
    with open(f"a.{kind}", "ab") as file:
        file.write(b"TAGA title".ljust(128, b"\0"))
    done = kfft("measure", f"a.{kind}")
    assert done.stderr == "" and json.loads(done.stdout)["duration"] == 3


def test_a_second_core_changes_no_byte():
    ffmpeg("-i", write_wav("a.wav", noise(20, 44100), 44100), "a.mp3")
    results = []
    for allowed in ({min(os.sched_getaffinity(0))}, os.sched_getaffinity(0)):
        kfft("numbers", "a.mp3", "--preset", "nemo", "--end", 15, "-o", "a.npy", "--force",
             preexec_fn=lambda: os.sched_setaffinity(0, allowed))
        results.append(Path("a.npy").read_bytes())
    assert results[0] == results[1]


def test_spliced_broadcasts_follow_on_with_no_hole():
    write_wav("a.wav", tone(2, rate=48000), 48000)
    parts = [ffmpeg("-i", "a.wav", "-output_ts_offset", offset, "-f", "mpegts", "-") for offset in (50, 500, 0)]
    Path("a.ts").write_bytes(b"".join(parts))
    done = kfft("measure", "a.ts", "--every", 1)
    assert "missing" not in done.stderr and table(done.stdout)[1][:6, 1] == pytest.approx([-6.02] * 6, abs=0.2)


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp3", "list.ts"])
def test_an_input_opens_no_other_file_and_no_address(name):
    # Whoever opened this pipe would wait for ever.
    os.mkfifo("secret.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        for target in (Path("secret.ts").resolve(), "secret.ts", f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"):
            for text in (f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n{target}\n"
                         "#EXT-X-ENDLIST\n", f"ffconcat version 1.0\nfile '{target}'\n"):
                Path(name).write_text(text)
                said = kfft("measure", name, status=1).stderr
                # Later FFmpegs know such a playlist only by its usual extension.
                assert "playlist" in said or (name != "list.m3u8" and "no audio or video" in said)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["pipe:0", "concat:b.wav", "a:b.wav", "http:x.wav"])
def test_a_name_is_never_a_protocol(name):
    write_wav("b.wav", tone(2))
    assert measured(write_wav(name, tone(1)))[0]["duration"] == 1


def test_what_is_no_sound_gets_a_true_reason():
    Path("notes.txt").write_text("Some notes on the recording.\n" * 200)
    Path("words.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n\n")
    Path("bare.sw").write_bytes(bytes(range(256)) * 40)
    whole = write_wav("a.wav", noise(1)).read_bytes()
    Path("odd.wav").write_bytes(whole[:20] + b"\x77\x77" + whole[22:])
    for name, words in [("notes.txt", "it is text"), ("words.srt", "it is text"), ("bare.sw", "no header"),
                        ("odd.wav", "does not know its codec")]:
        said = kfft("measure", name, status=1).stderr
        assert words in said and "damaged" not in said and "install" not in said
