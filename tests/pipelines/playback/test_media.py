"""Real files through real decoders, encoders and playbin."""

import numpy as np
import pytest
from pipelines import NUMBERS, SINK, Gst, array_of, bytes_of, play, run, wait_for_end

# GStreamer 1.22 decodes these rightly, but stamps every buffer 0, or minutes after the last.
MISTIMED = ["flac-variable-blocks.flac", "flac-variable-blocks-old.flac"]


def decoded(shared, name, medium):
    return f'filesrc location="{shared}/media/{name}" ! decodebin ! {medium}/x-raw'


@pytest.mark.parametrize("name", ["robin.ogg", "flac-7.1.flac", "flac-35467hz.flac", "bigbuckbunny.mp4", *MISTIMED])
def test_audio_file_equals_the_reference(shared, reference, name):
    source = decoded(shared, name, "audio")
    raw = run(f"{source} ! audioconvert ! audio/x-raw,format=F64LE,layout=interleaved ! {SINK}")
    caps = raw[0].get_caps()
    fields = caps.get_structure(0)
    sound = np.frombuffer(bytes_of(raw), "<f8").reshape(-1, fields.get_value("channels"))
    expected = reference.audio(sound, fields.get_value("rate"), unit="magnitude")
    actual = array_of(run(f"{source} ! kfftspectrum unit=magnitude ! {NUMBERS} ! {SINK}"))
    assert actual.shape == expected.shape
    assert abs(actual - expected).max() < 2e-6 * expected.max()


@pytest.mark.parametrize("name", MISTIMED)
def test_wrong_timestamps_of_a_decoder_change_no_overview_and_no_reading(shared, tmp_path, name):
    source = decoded(shared, name, "audio")
    raw = run(f"{source} ! {SINK}")
    (tmp_path / "raw").write_bytes(bytes_of(raw))
    restamped = f'filesrc location="{tmp_path}/raw" ! rawaudioparse pcm-format=s16le sample-rate=44100 num-channels=2'
    rest = f"kfftmeter ! kfftspectrum view=overview ! video/x-raw,width=640,height=360 ! {SINK}"
    found, expected = play(f"{source} ! {rest}"), play(f"{restamped} ! {rest}")
    assert bytes_of(found.samples) == bytes_of(expected.samples)
    assert [each.to_string() for each in found.readings] == [each.to_string() for each in expected.readings]
    is_mistimed = raw[1].get_buffer().pts != raw[0].get_buffer().duration
    assert len([text for text in found.warnings if "timestamps" in text]) == (2 if is_mistimed else 0)


def test_no_picture_follows_the_end_that_downstream_has_called(shared):
    pictures = run(f"{decoded(shared, 'trumpet.ogg', 'audio')} ! kfftspectrum view=bars legend=false"
                   f" ! video/x-raw,width=64,height=32,framerate=2/1 ! identity eos-after=6 ! {SINK}")
    assert [each.get_buffer().pts for each in pictures] == [k * Gst.SECOND // 2 for k in range(5)]


def test_photograph_equals_the_reference(shared, reference):
    source = decoded(shared, "chelsea.png", "video")
    rows = np.frombuffer(bytes_of(run(f"{source} ! {SINK}")), np.uint8).reshape(300, -1)
    luma = rows[:, :451 * 3].reshape(300, 451, 3) @ [0.2126, 0.7152, 0.0722] / 255
    expected = reference.video(luma, unit="magnitude")
    actual = array_of(run(f"{source} ! kfftspectrum unit=magnitude ! {NUMBERS} ! {SINK}"))[0]
    assert abs(actual - expected).max() < 1e-5 * expected.max()


@pytest.mark.parametrize("encoder, magic", [("pngenc", b"\x89PNG"), ("jpegenc", b"\xff\xd8")])
def test_overview_links_straight_to_an_encoder(encoder, magic):
    if not Gst.ElementFactory.find(encoder):
        pytest.skip(f"{encoder} is not installed")
    pictures = run(f"audiotestsrc num-buffers=20 ! kfftspectrum view=overview ! {encoder} ! {SINK}")
    assert len(pictures) == 1 and bytes_of(pictures).startswith(magic)


def test_playbin_takes_the_meter_and_the_visualisation(shared):
    player = Gst.ElementFactory.make("playbin")
    pictures = Gst.parse_launch(SINK + " caps=video/x-raw,width=160,height=90")
    player.set_property("uri", (shared / "media/robin.ogg").resolve().as_uri())
    player.set_property("audio-filter", Gst.parse_launch("kfftmeter bands=16"))
    player.set_property("vis-plugin", Gst.ElementFactory.make("kfftspectrum"))
    player.set_property("audio-sink", Gst.parse_launch("fakesink sync=false"))
    player.set_property("video-sink", pictures)
    Gst.util_set_object_arg(player, "flags", "audio+vis")
    levels = []

    def collect(fields):
        if fields.get_name() == "kfftmeter":
            levels.append(np.frombuffer(fields.get_value("levels").get_data(), "<f4"))

    player.set_state(Gst.State.PLAYING)
    try:
        wait_for_end(player, collect)
        assert pictures.emit("try-pull-sample", 0)
    finally:
        player.set_state(Gst.State.NULL)
    assert np.shape(levels) == (27, 16) and np.max(levels) > -40
