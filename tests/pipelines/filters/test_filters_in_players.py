"""The filters with real files, decoders and sinks."""

import threading

import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, play, wait_for_end
from scipy.signal import fftconvolve

soundfile = pytest.importorskip("soundfile")
FLOATS = "audio/x-raw,format=F32LE,layout=interleaved"


def written(path, samples, rate=16000):
    soundfile.write(path, samples, rate, "FLOAT")
    return path


def floats_of(samples):
    return np.frombuffer(bytes_of(samples), "<f4")


def through_playbin(path, description):
    player, sink = Gst.ElementFactory.make("playbin"), Gst.parse_launch(f"{SINK} caps={FLOATS}")
    player.set_property("uri", path.as_uri())
    player.set_property("audio-filter", Gst.parse_launch(description))
    player.set_property("audio-sink", sink)
    try:
        player.set_state(Gst.State.PLAYING)
        wait_for_end(player)
        return list(iter(lambda: sink.emit("try-pull-sample", 0), None))
    finally:
        player.set_state(Gst.State.NULL)


@pytest.mark.parametrize("name", ["in.wav", "in.flac"])
def test_a_player_convolves_and_its_sink_gets_the_whole_tail(tmp_path, name):
    random = np.random.default_rng(1)
    soundfile.write(tmp_path / name, random.uniform(-0.5, 0.5, (20000, 2)), 16000, "PCM_16")
    response = random.uniform(-0.01, 0.01, (30000, 2)).astype("f4")
    samples = through_playbin(tmp_path / name, f"kfftconvolve response={written(tmp_path / 'room.wav', response)}")
    expected = fftconvolve(soundfile.read(tmp_path / name)[0], response.astype("f8"), axes=0)
    assert floats_of(samples).reshape(-1, 2) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("channels", [1, 6])
def test_a_player_fits_any_track_to_a_stereo_response(tmp_path, channels):
    soundfile.write(tmp_path / "in.flac", np.full((5000, channels), 0.25), 16000)
    room = written(tmp_path / "room.wav", [[1, 0.5]])
    result = floats_of(through_playbin(tmp_path / "in.flac", f"kfftconvolve response={room}")).reshape(5000, 2)
    assert result / [1, 0.5] == pytest.approx(0.25, abs=1e-3)


def test_a_player_denoises(tmp_path):
    hiss = np.random.default_rng(1).normal(0, 0.01, 40000)
    samples = through_playbin(written(tmp_path / "in.wav", hiss[16000:]),
                              f"kfftdenoise noise={written(tmp_path / 'noise.wav', hiss[:16000])}")
    assert floats_of(samples) == pytest.approx(hiss[16000:] / 10, abs=1e-4)


@pytest.mark.parametrize("element", ["kfftconvolve", "kfftdenoise"])
def test_wrong_timestamps_lose_no_sample(shared, element):
    source = f"filesrc location={shared}/media/flac-variable-blocks.flac ! decodebin ! audioconvert ! {FLOATS}"
    sink = "fakesink name=last"
    sounds = []
    for middle in element, "identity":
        pipeline, parts = Gst.parse_launch(f"{source} ! {middle} ! {sink}"), []
        pipeline.get_by_name("last").get_static_pad("sink").add_probe(
            Gst.PadProbeType.BUFFER,
            lambda _, info: parts.append(info.get_buffer().extract_dup(0, info.get_buffer().get_size()))
            or Gst.PadProbeReturn.OK)
        pipeline.set_state(Gst.State.PLAYING)
        wait_for_end(pipeline)
        pipeline.set_state(Gst.State.NULL)
        sounds.append(b"".join(parts))
    assert sounds[0] == sounds[1]


def test_a_response_that_a_probe_sets_is_loaded_on_another_thread(tmp_path):
    half, is_reported, threads = written(tmp_path / "half.wav", [0.5]), threading.Event(), set()
    warnings = []

    def prepare(pipeline):
        element = pipeline.get_by_name("filter")

        # The bus queues the warning only after this returns, and by then the stream may have ended.
        def note_warning(_, message):
            warnings.append(message.parse_warning()[0].message)
            threads.add(threading.get_ident())
            is_reported.set()

        def change(pad, info):
            if info.get_buffer().offset == 1600:
                element.set_property("response", "none.wav")
                assert is_reported.wait(60)
                threads.add(threading.get_ident())
            return Gst.PadProbeReturn.OK

        pipeline.get_bus().enable_sync_message_emission()
        pipeline.get_bus().connect("sync-message::warning", note_warning)
        element.get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, change)

    played = play(f"audiotestsrc wave=square volume=1 num-buffers=20 samplesperbuffer=160 ! {FLOATS},rate=16000 ! "
                  f"kfftconvolve name=filter response={half} ! {SINK}", prepare)
    assert len(threads) == 2 and "none.wav" in warnings[0] and "old response stays" in warnings[0]
    assert set(abs(floats_of(played.samples))) == {0.5}
