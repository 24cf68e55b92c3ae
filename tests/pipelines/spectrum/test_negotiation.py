"""What downstream asks for reaches upstream, and what cannot be had is explained."""

import pytest
from pipelines import NUMBERS, SINK, Gst, array_of, play, run

SOUND = "audiotestsrc num-buffers=5 ! audio/x-raw,rate=48000,channels=1"
VIDEO = "videotestsrc num-buffers=6 ! video/x-raw,width=64,height=48,framerate=30/1"


def fields_of(samples, *names):
    caps = samples[0].get_caps()
    return [caps.get_structure(0).get_value(name) for name in names]


@pytest.mark.parametrize("converters", ["audioresample", "audioresample ! audioconvert ! queue"])
def test_a_resampler_supplies_the_rate_that_numbers_are_asked_to_have(converters):
    samples = run(f"{SOUND} ! {converters} ! kfftspectrum ! {NUMBERS},rate=16000 ! {SINK}")
    assert fields_of(samples, "rate") == [16000]


def test_a_converter_supplies_separate_channels():
    samples = run(f"{SOUND} ! audioconvert ! kfftspectrum channel-mode=separate ! {NUMBERS},channels=2 ! {SINK}")
    assert array_of(samples).shape[1] == 2


def test_a_scaler_and_videorate_supply_the_size_and_the_frame_rate():
    samples = run(f"{VIDEO} ! videoscale ! videorate ! kfftspectrum ! {NUMBERS},width=20,height=10,framerate=15/1"
                  f" ! {SINK}")
    assert array_of(samples).shape[1:] == (10, 20) and samples[1].get_buffer().pts == 10**9 // 15


def test_videorate_supplies_the_frame_rate_of_pictures():
    samples = run(f"{VIDEO} ! videorate ! kfftspectrum ! video/x-raw,framerate=15/1 ! {SINK}")
    assert samples[1].get_buffer().pts == 10**9 // 15


def test_what_is_asked_for_after_the_inverse_reaches_the_converters():
    chain = "kfftspectrum unit=complex window=hamming ! kfftinverse"
    assert fields_of(run(f"{SOUND} ! audioresample ! {chain} ! audio/x-raw,rate=8000 ! {SINK}"), "rate") == [8000]
    samples = run(f"{VIDEO} ! videoscale ! {chain} ! video/x-raw,width=20,height=10 ! {SINK}")
    assert fields_of(samples, "width", "height") == [20, 10]


@pytest.mark.parametrize("source, caps, words", [
    (SOUND, f"{NUMBERS},rate=16000", "input-rate gives another rate"),
    (VIDEO, f"{NUMBERS},width=20", "videoscale"),
    (VIDEO, "video/x-raw,framerate=0/1", "framerate of 0/1, but each video frame gives one picture"),
    (VIDEO, "video/x-raw,framerate=25/1", "videorate")])
def test_what_upstream_cannot_supply_gets_an_error_of_ours(source, caps, words):
    with pytest.raises(AssertionError, match=words):
        run(f"{source} ! kfftspectrum ! {caps} ! {SINK}")


def test_a_decoded_file_with_another_frame_rate_gets_that_error_too(shared):
    with pytest.raises(AssertionError, match="the video has 179/6"):
        run(f'filesrc location="{shared}/media/bottle-detection.mp4" ! decodebin ! kfftspectrum'
            f" ! video/x-raw,framerate=0/1 ! {SINK}")


@pytest.mark.parametrize("source", [SOUND, VIDEO])
@pytest.mark.parametrize("setting", ["unit=complex", "unit=power", "frames-per-buffer=4", "log-kind=ln"])
def test_an_option_that_shapes_only_numbers_gives_numbers(source, setting):
    played = play(f"{source} ! kfftspectrum {setting} ! {SINK}")
    assert played.samples[0].get_caps().get_structure(0).get_name() == NUMBERS and not played.warnings


@pytest.mark.parametrize("rest", ["", "unit=phase", "unit=db", "unit=complex ! video/x-raw",
                                  "unit=power ! videoconvert"])
def test_other_options_and_a_taker_of_pictures_give_pictures(rest):
    played = play(f"{SOUND} ! kfftspectrum legend=false {rest} ! {SINK}")
    assert played.samples[0].get_caps().get_structure(0).get_name() == "video/x-raw" and not played.warnings


def test_setting_such_an_option_while_playing_turns_to_numbers():
    def prepare(pipeline):
        element = pipeline.get_by_name("fft")

        def after_first_picture(pad, info):
            element.set_property("unit", "complex")
            return Gst.PadProbeReturn.REMOVE

        element.get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, after_first_picture)

    samples = play(f"{VIDEO} ! kfftspectrum name=fft legend=false ! {SINK}", prepare).samples
    assert [sample.get_caps().get_structure(0).get_name() for sample in samples] == ["video/x-raw"] + [NUMBERS] * 5
