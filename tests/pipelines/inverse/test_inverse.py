"""kfftinverse: the round trip, the stream's events, and numbers that come from elsewhere."""

import numpy as np
import pytest
from pipelines import SINK, Gst, array_of, bytes_of, push_audio, run

WINDOWS = [each.value_nick for each in Gst.ElementFactory.make("kfftspectrum").props.window.__enum_values__.values()]
NOISE = np.random.default_rng(2).uniform(-1, 1, (20011, 8)).astype("<f4")
MONO = NOISE[:, :1]
EXACT = "window=rectangular detrend=none"
MS = Gst.MSECOND


def audio_caps(rate=44100, channels=1):
    return f"audio/x-raw,format=F32LE,layout=interleaved,rate={rate},channels={channels}"


def video_caps(name, width, height):
    return f"video/x-raw,format={name},width={width},height={height},framerate=25/1,pixel-aspect-ratio=4/3"


def error_db(actual, expected):
    """Relative to the signal, which is stricter than to full scale."""
    assert actual.size == expected.size
    return 10 * np.log10(np.mean((actual.ravel() - expected.ravel()) ** 2) / np.mean(expected**2) + 1e-30)


class Bench:
    """Elements between two pads of the test's own, so that each push is done when it returns."""

    def __init__(self, description, caps, segment_format=Gst.Format.TIME):
        self.bin, self.bus = Gst.parse_bin_from_description(description, True), Gst.Bus()
        self.bin.set_bus(self.bus)
        self.inverse = next(child for child in self.bin.children if child.get_factory().get_name() == "kfftinverse")
        self.source, self.sink = (
            Gst.Pad.new_from_template(Gst.PadTemplate.new("pad", way, Gst.PadPresence.ALWAYS, Gst.Caps.new_any()))
            for way in (Gst.PadDirection.SRC, Gst.PadDirection.SINK))
        self.out = []
        self.sink.add_probe(Gst.PadProbeType.BUFFER, self.keep)
        self.source.link(self.bin.get_static_pad("sink"))
        self.bin.get_static_pad("src").link(self.sink)
        for pad in (self.source, self.sink):
            pad.set_active(True)
        self.bin.set_state(Gst.State.PLAYING)
        self.send(Gst.Event.new_stream_start("test"))
        self.set_caps(caps)
        self.segment(format=segment_format)

    def keep(self, _, info):
        self.out.append(info.get_buffer().copy_deep())
        return Gst.PadProbeReturn.DROP

    def send(self, event):
        return self.source.push_event(event)

    def set_caps(self, caps):
        self.send(Gst.Event.new_caps(Gst.Caps.from_string(caps)))

    def segment(self, format=Gst.Format.TIME, **fields):
        segment = Gst.Segment()
        segment.init(format)
        for name, value in fields.items():
            setattr(segment, name, value)
        self.send(Gst.Event.new_segment(segment))

    def push(self, data, time=0, flags=0, duration=Gst.CLOCK_TIME_NONE):
        buffer = Gst.Buffer.new_wrapped(data if isinstance(data, bytes) else data.tobytes())
        buffer.pts, buffer.duration = time, duration
        buffer.set_flags(Gst.BufferFlags(flags))
        return self.source.push(buffer)

    def data(self):
        return b"".join(buffer.extract_dup(0, buffer.get_size()) for buffer in self.out)

    def finish(self, kind="<f4"):
        self.send(Gst.Event.new_eos())
        self.caps = self.sink.get_current_caps()
        messages = list(iter(self.bus.pop, None))
        self.errors = [each.parse_error()[0].message for each in messages if each.type == Gst.MessageType.ERROR]
        self.warnings = [each.parse_warning()[0].message for each in messages if each.type == Gst.MessageType.WARNING]
        self.bin.set_state(Gst.State.NULL)
        return np.frombuffer(self.data(), kind)

    def starts(self):
        return [buffer.pts for buffer in self.out if buffer.has_flags(Gst.BufferFlags.DISCONT)]


def round_trip(properties="", caps=audio_caps(), between=""):
    return Bench(f"kfftspectrum unit=complex {properties} ! {between} kfftinverse", caps)


def returned(sound, properties):
    bench = round_trip(properties, audio_caps(channels=sound.shape[1]))
    bench.push(sound)
    result = bench.finish()
    assert not bench.errors and not bench.warnings
    return result


@pytest.mark.parametrize("window", WINDOWS)
def test_sound_comes_back_for_every_window_at_hops_up_to_a_quarter(window):
    for sizes in ("", "fft-size=400 hop-size=37", "fft-size=1001 window-size=600",
                  "fft-size=4 frames-per-buffer=9", "fft-size=64 hop-size=1 frames-per-buffer=500"):
        # The second length ends as far from a frame's centre as the default hop allows.
        for length in (48000, 94 * 512 - 1):
            sound = NOISE.reshape(-1, 1)[:length]
            assert error_db(returned(sound, f"window={window} {sizes}"), sound) < -120, sizes


@pytest.mark.parametrize("properties", [
    "normalization=density", "normalization=none", "padding=reflect", "frames-per-buffer=7", "frames-per-buffer=999",
    "input-gain=32768", "hop-size=1", "fft-size=65536", "hop-size=1024 window=hamming",
    "window=kaiser kaiser-beta=100 hop-size=256", "window=flattop hop-size=256"])
def test_sound_comes_back_with_other_settings(properties):
    assert error_db(returned(NOISE[:9215, :2], properties), NOISE[:9215, :2]) < -120


@pytest.mark.parametrize("sizes", ["fft-size=16", "fft-size=15", "fft-size=16 hop-size=8 frames-per-buffer=3"])
def test_every_length_comes_back_to_the_sample(sizes):
    for length in range(1, 50):
        assert returned(MONO[:length], sizes) == pytest.approx(MONO[:length, 0], abs=1e-4)


@pytest.mark.parametrize("channels, mask", [(1, ""), (2, "0x3"), (6, "0x3f"), (8, "0x0")])
def test_times_and_channel_layout_are_the_inputs(channels, mask):
    caps = audio_caps(channels=channels) + (mask and f",channel-mask=(bitmask){mask}")
    bench, start = round_trip(caps=caps), 86400 * Gst.SECOND + 1
    bench.push(NOISE[:, :channels], start)
    assert error_db(bench.finish(), NOISE[:, :channels]) < -120
    assert bench.caps.is_equal(Gst.Caps.from_string(caps)) and bench.starts() == [start]
    edges = np.cumsum([0] + [buffer.get_size() // 4 // channels for buffer in bench.out]) * Gst.SECOND // 44100 + start
    assert [(buffer.pts, buffer.pts + buffer.duration) for buffer in bench.out] == list(zip(edges, edges[1:]))


def test_the_newest_channel_positions_of_this_gstreamer_come_back():
    last = 29 if Gst.version() >= (1, 26) else 27
    caps = audio_caps(channels=2) + f",channel-mask=(bitmask){3 << last - 1:#x}"
    bench = round_trip(caps=caps)
    bench.push(NOISE[:, :2], 0)
    assert error_db(bench.finish(), NOISE[:, :2]) < -120
    assert bench.caps.is_equal(Gst.Caps.from_string(caps))


def test_the_length_survives_a_lost_marker():
    bench = round_trip(between="identity name=edit !")

    def unmark(_, info):
        buffer = info.get_buffer()
        inner.push(buffer.extract_dup(0, buffer.get_size()), buffer.pts, 0, buffer.duration)
        return Gst.PadProbeReturn.OK

    pad = bench.bin.get_by_name("edit").get_static_pad("src")
    inner = Bench("kfftinverse", pad.get_current_caps().to_string())
    pad.add_probe(Gst.PadProbeType.BUFFER, unmark)
    bench.push(MONO)
    assert np.array_equal(bench.finish(), inner.finish())


def test_a_dropped_frame_starts_a_new_run_at_its_own_time():
    bench = round_trip(caps=audio_caps(51200))
    bench.inverse.get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, lambda _, info: (
        Gst.PadProbeReturn.DROP if info.get_buffer().offset == 10 else Gst.PadProbeReturn.OK))
    bench.push(MONO)
    assert error_db(bench.finish(), np.delete(MONO, range(5120, 5632))) < -120 and bench.starts() == [0, 110 * MS]


def test_large_hops_lose_only_the_end_that_no_window_reaches():
    bench = round_trip("window=rectangular hop-size=2048")
    bench.push(MONO)
    result, reached = bench.finish(), 9 * 2048 + 1024
    assert len(result) == len(MONO) and error_db(result[:reached], MONO[:reached]) < -120
    assert not result[reached:].any() and ["no weight" in text for text in bench.warnings] == [True]


def test_without_padding_the_whole_windows_come_back():
    bench = round_trip("window=hamming padding=none")
    bench.push(MONO, Gst.SECOND)
    assert error_db(bench.finish(), MONO[:35 * 512 + 2048]) < -120 and bench.starts() == [Gst.SECOND]


@pytest.mark.parametrize("properties, caps, reason", [
    ("hop-size=2048", audio_caps(), "hop-size (2048) leaves samples with no weight"),
    ("hop-size=2049 window=rectangular", audio_caps(), "larger than the window"),
    ("padding=none", audio_caps(), "padding=none leaves the first samples with no weight"),
    ("pre-emphasis=0.97", audio_caps(), "pre-emphasis"),
    ("unit=db", audio_caps(), "set unit=complex"),
    ("", video_caps("GRAY8", 8, 8), "set window=rectangular")])
def test_what_cannot_come_back_is_refused_with_the_reason(properties, caps, reason):
    bench = round_trip(properties, caps)
    bench.push(MONO)
    assert bench.finish().size == 0 and reason in bench.errors[0]


def picture_trip(pixels, properties, backend="auto"):
    """The rows of a buffer are padded to 4 bytes."""
    height, width = pixels.shape
    caps = video_caps("GRAY8" if pixels.itemsize == 1 else "GRAY16_LE", width, height)
    bench = Bench(f"kfftspectrum unit=complex {properties} backend={backend} ! kfftinverse backend={backend}", caps)
    bench.push(np.pad(pixels, ((0, 0), (0, -width % (4 // pixels.itemsize)))), 7 * MS, duration=39 * MS)
    active = bench.inverse.get_property("active-backend")
    result = bench.finish(pixels.dtype)
    assert not bench.errors and (backend == "auto" or active.startswith(backend))
    assert bench.caps.is_equal(Gst.Caps.from_string(caps))
    assert [(buffer.pts, buffer.duration) for buffer in bench.out] == [(7 * MS, 39 * MS)]
    return result.reshape(height, -1)[:, :width]


@pytest.fixture(params=["auto", "software", "opencl"])
def backend(request):
    try:
        push_audio(MONO[:64], 8000, f"fft-size=64 backend={request.param}")
    except AssertionError as failure:
        pytest.skip(str(failure))
    return request.param


@pytest.mark.parametrize("width, height", [(1, 1), (3, 3), (1, 97), (97, 1), (1366, 768)])
def test_grey_frames_come_back_exactly(backend, width, height):
    for kind in ("u1", "<u2"):
        pixels = np.random.default_rng(3).integers(0, 256 ** np.dtype(kind).itemsize, (height, width)).astype(kind)
        assert np.array_equal(picture_trip(pixels, EXACT, backend), pixels)


def test_a_window_is_divided_out_and_a_removed_mean_becomes_mid_grey():
    pixels = np.random.default_rng(4).integers(0, 100, (48, 64)).astype("u1")
    assert np.array_equal(picture_trip(pixels, "window=hamming detrend=none normalization=density"), pixels)
    assert picture_trip(pixels, "window=rectangular") == pytest.approx(pixels - pixels.mean() + 127.5, abs=0.51)


def test_a_flush_leaves_nothing_of_the_sound_before():
    bench = round_trip()
    bench.push(MONO)
    bench.send(Gst.Event.new_flush_start())
    bench.send(Gst.Event.new_flush_stop(True))
    bench.out.clear()
    bench.segment(start=5 * Gst.SECOND, time=5 * Gst.SECOND)
    bench.push(NOISE[:, 1], 5 * Gst.SECOND)
    assert error_db(bench.finish(), NOISE[:, 1]) < -120 and bench.starts() == [5 * Gst.SECOND]


@pytest.mark.parametrize("second, cause", [
    (9000 * MS, lambda bench: None),
    (3000 * MS, lambda bench: bench.send(Gst.Event.new_gap(2500 * MS, 500 * MS))),
    (0, lambda bench: bench.segment(base=3 * Gst.SECOND)),
    (2500 * MS, lambda bench: bench.set_caps(audio_caps(8000, 2))),
    (2500 * MS, lambda bench: bench.bin.children[-1].set_property("fft-size", 300))],
    ids=["jump", "gap", "segment", "caps", "fft-size"])
def test_the_sound_on_both_sides_of_a_break_comes_back(second, cause):
    bench = round_trip(caps=audio_caps(40000))
    bench.push(MONO[:20000], 2000 * MS)
    cause(bench)
    bench.push(NOISE[:20000, 1], second)
    assert error_db(bench.finish(), NOISE[:20000, :2].T) < -120 and bench.starts() == [2000 * MS, second]


@pytest.mark.parametrize("factor", [0, 4608])
def test_timestamps_that_disagree_with_the_frames_are_ignored_with_one_warning(factor):
    made = push_audio(MONO, 44100, "unit=complex")
    bench = Bench("kfftinverse", made[0].get_caps().to_string())
    for each in made:
        buffer = each.get_buffer()
        bench.push(bytes_of([each]), buffer.pts * factor, duration=buffer.duration)
    assert error_db(bench.finish(), MONO) < -120 and bench.starts() == [0]
    assert len(bench.warnings) == 1 and "timestamps" in bench.warnings[0]


def test_reverse_playback_keeps_its_runs():
    bench = round_trip(caps=audio_caps(40000))
    bench.segment(rate=-1.0, stop=Gst.SECOND)
    for channel, time in enumerate([500 * MS, 0]):
        bench.push(NOISE[:20000, channel], time, Gst.BufferFlags.DISCONT)
    assert error_db(bench.finish(), NOISE[:20000, :2].T) < -120 and bench.starts() == [500 * MS, 0]
    assert [(buffer.pts, buffer.duration) for buffer in bench.out] == [(500 * MS, 500 * MS), (0, 500 * MS)]


def test_the_medium_and_the_backend_can_change_in_mid_stream():
    bench = round_trip(EXACT)
    bench.push(MONO[:10000])
    bench.inverse.set_property("backend", "software")
    bench.push(MONO[10000:], Gst.CLOCK_TIME_NONE)
    assert bench.inverse.get_property("active-backend") == "software"
    bench.set_caps(video_caps("GRAY8", 4, 2))
    bench.push(b"abcdefgh", Gst.SECOND)
    result = bench.finish("u1")
    assert error_db(result[:-8].view("<f4"), MONO) < -120 and result[-8:].tobytes() == b"abcdefgh"


def test_the_latency_is_how_far_the_sound_lags_its_frames():
    bench = Bench("kfftinverse", NUMBERS)

    def answer(_, info):
        if info.get_query().type != Gst.QueryType.LATENCY:
            return Gst.PadProbeReturn.OK
        return Gst.PadProbeReturn.HANDLED

    bench.source.add_probe(Gst.PadProbeType.QUERY_UPSTREAM | Gst.PadProbeType.PUSH, answer)
    query = Gst.Query.new_latency()
    assert bench.inverse.get_static_pad("src").query(query)
    for frame in range(10):
        bench.push(bytes(FRAME), frame * 2 * MS)
    assert query.parse_latency()[1] == 18 * MS - bench.out[-1].pts == 4 * MS
    bench.finish()


NUMBERS = ("application/x-kfft-spectrum,version=1,media=audio,unit=complex,normalization=amplitude,window=kaiser,"
           "kaiser-beta=14,detrend=none,frames=1,channels=1,bins=33,rate=8000,fft-size=64,window-size=64,hop-size=16,"
           "padding=zeros")
PLANES = ("application/x-kfft-spectrum,version=1,media=video,unit=complex,normalization=none,window=rectangular,"
          "detrend=none,width=4,height=2,depth=8,framerate=30000/1001,pixel-aspect-ratio=1/1")
FRAME = 33 * 8


@pytest.mark.parametrize("piece", [1, 263, 4096, 10**6])
def test_sound_comes_back_from_a_file_in_any_pieces(tmp_path, piece):
    sound = MONO[:1001]
    (tmp_path / "numbers").write_bytes(bytes_of(push_audio(sound, 8000, "unit=complex fft-size=64 window=kaiser")))
    samples = run(f"filesrc location={tmp_path}/numbers blocksize={piece} ! {NUMBERS} ! kfftinverse ! {SINK}")
    result = np.frombuffer(bytes_of(samples), "<f4")
    assert error_db(result, np.pad(sound[:, 0], (0, 7))) < -120
    last = samples[-1].get_buffer()
    assert (samples[0].get_buffer().pts, last.pts + last.duration) == (0, 126 * MS)


def test_frames_from_a_file_are_timed_by_the_frame_rate(tmp_path):
    pixels = np.arange(24, dtype="u1").reshape(3, 2, 4)
    np.fft.rfft2(pixels / 255).astype("<c8").tofile(tmp_path / "numbers")
    samples = run(f"filesrc location={tmp_path}/numbers blocksize=100 ! {PLANES} ! kfftinverse ! {SINK}")
    assert bytes_of(samples) == pixels.tobytes()
    assert [each.get_buffer().pts for each in samples] == [0, 33366666, 66733333]


@pytest.mark.parametrize("caps", [NUMBERS, PLANES], ids=["audio", "video"])
def test_a_truncated_buffer_is_an_error(caps):
    bench = Bench("kfftinverse", caps)
    assert bench.push(bytes(47)) == Gst.FlowReturn.ERROR
    bench.finish()
    assert "a buffer is truncated: its last frame has 47 bytes" in bench.errors[0]


def test_a_truncated_file_is_an_error_after_all_its_whole_frames():
    bench = Bench("kfftinverse", NUMBERS, Gst.Format.BYTES)
    bench.push(bytes(10 * FRAME + 5))
    assert len(bench.finish()) == 160 and "the stream is truncated" in bench.errors[0]


def first_error(caps):
    bench = Bench("kfftinverse", caps)
    assert bench.push(bytes(FRAME)) != Gst.FlowReturn.OK and bench.finish().size == 0
    return bench.errors[0]


@pytest.mark.parametrize("caps", [NUMBERS, PLANES], ids=["audio", "video"])
def test_each_missing_negative_huge_or_mistyped_field_is_named(caps):
    for field in caps.split(",")[1:]:
        name = field.split("=")[0]
        assert f"no field {name};" in first_error(caps.replace("," + field, ""))
        for value in ["-1", "(gint64)99999999999", "1e300", "nonsense", "-1/2"] + ["2147483647"] * (name != "rate"):
            assert first_error(caps.replace("," + field, f",{name}={value}")).startswith(f"{name} ("), (name, value)


@pytest.mark.parametrize("caps, reason", [
    (NUMBERS + ",bins=32", "bins (32) in the caps contradicts fft-size"),
    (NUMBERS + ",window-size=65", "window-size (65)"),
    (NUMBERS + ",freq-scale=mel", "freq-scale (mel)"),
    (NUMBERS + ",channel-mask=(bitmask)0x3", "channel-mask"),
    (NUMBERS + ",channels=65", "from 1 to 64"),
    (NUMBERS + ",channels=64,fft-size=4194304,window-size=4194304,bins=2097153", "the limit is 2 GiB"),
    (PLANES + ",width=16385", "from 1 to 16384"),
    (PLANES + ",width=16384,height=16384", "the limit is 2 GiB")], ids=lambda text: text[-20:])
def test_contradictions_and_limits_are_named(caps, reason):
    assert reason in first_error(caps)


def test_values_that_are_not_numbers_count_as_zero_with_one_warning():
    bins = array_of(push_audio(MONO, 8000, "unit=complex fft-size=64 window=kaiser")).copy()
    bins[10, 0, 3], bins[12, 0, 5], bins[14, 0, 7] = np.nan, np.inf, 3e38
    bench = Bench("kfftinverse", NUMBERS)
    for first in range(0, len(bins), 11):
        bench.push(bins[first:first + 11], first * 2 * MS)
    result = bench.finish()
    assert abs(result).max() < 2 and len(bench.warnings) == 1
    assert error_db(result[256:len(MONO)], MONO[256:]) < -120


def test_a_real_seek_gives_the_sound_from_there(shared):
    decoded = f"filesrc location={shared}/media/jfk.flac ! decodebin ! audioconvert ! audio/x-raw,format=F32LE"
    whole = np.frombuffer(bytes_of(run(f"{decoded} ! {SINK}")), "<f4")
    pipeline = Gst.parse_launch(f"{decoded} ! kfftspectrum unit=complex ! kfftinverse ! {SINK}")
    pipeline.set_state(Gst.State.PAUSED)
    pipeline.get_state(60 * Gst.SECOND)
    assert pipeline.seek(1, Gst.Format.TIME, Gst.SeekFlags.FLUSH | Gst.SeekFlags.ACCURATE, Gst.SeekType.SET,
                         3 * Gst.SECOND, Gst.SeekType.SET, 5 * Gst.SECOND)
    pipeline.set_state(Gst.State.PLAYING)
    samples = list(iter(lambda: pipeline.get_by_name("out").emit("try-pull-sample", 60 * Gst.SECOND), None))
    pipeline.set_state(Gst.State.NULL)
    assert samples[0].get_buffer().pts == 3 * Gst.SECOND
    assert error_db(np.frombuffer(bytes_of(samples), "<f4"), whole[3 * 88200:5 * 88200]) < -120
