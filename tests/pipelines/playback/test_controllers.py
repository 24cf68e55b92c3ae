"""Properties that a control source animates."""

import gi
import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, play

try:
    gi.require_version("GstController", "1.0")
except ValueError:
    pytest.skip("Python has no GstController", allow_module_level=True)
from gi.repository import GstController  # noqa: E402

PICTURES = f"legend=false colormap=gray ! video/x-raw,format=GRAY8,width=16,height=16,framerate=20/1 ! {SINK}"


def controlled(description, name, points, mode=GstController.InterpolationMode.NONE):
    """Plays with a property of the element `tested` at these values from these seconds on."""
    def bind(pipeline):
        source = GstController.InterpolationControlSource(mode=mode)
        for time, value in points.items():
            source.set(round(time * Gst.SECOND), value)
        element = pipeline.get_by_name("tested")
        assert element.add_control_binding(GstController.DirectControlBinding.new_absolute(element, name, source))

    return play(description, prepare=bind)


def brightness(played):
    return np.array([np.frombuffer(bytes_of([each]), np.uint8).mean() for each in played.samples])


def noise(buffers):
    return f"audiotestsrc wave=white-noise samplesperbuffer={16000 // buffers} num-buffers={buffers}" \
        " ! audio/x-raw,rate=8000"


@pytest.mark.parametrize("buffers", [1, 40])
def test_pictures_of_sound_follow_a_ramp_however_long_the_buffers_are(buffers):
    played = controlled(f"{noise(buffers)} ! kfftspectrum name=tested fft-size=64 span=0.1 {PICTURES}", "min-db",
                        {0: -120, 2: -25}, GstController.InterpolationMode.LINEAR)
    levels = brightness(played)[4:-1]
    assert len(levels) == 35 and (levels[5:] < levels[:-5]).all() and levels[-1] < levels[0] / 2


def test_a_video_frame_has_the_value_at_its_own_stream_time():
    played = controlled("videotestsrc pattern=snow num-buffers=20 ! video/x-raw,width=16,height=16,framerate=20/1"
                        f" ! kfftspectrum name=tested {PICTURES}", "max-db", {0: 20, 0.5: 900})
    assert list(brightness(played) > 100) == 10 * [True] + 10 * [False]


def test_the_meter_follows_a_control_source():
    played = controlled(f"{noise(20)} ! kfftmeter name=tested fft-size=64 ! {SINK}", "max-freq", {0: 4000, 1: 1000})
    bands = [fields.get_value("bands") for fields in played.readings]
    assert bands[:10] == 10 * [33] and set(bands[11:]) == {9}


def test_sliders_that_cross_give_one_warning_and_every_picture():
    played = controlled(f"{noise(40)} ! kfftspectrum name=tested fft-size=64 span=0.1 max-db=-10 {PICTURES}", "min-db",
                        {0: -100, 1: 60, 2: -100}, GstController.InterpolationMode.LINEAR)
    assert len(played.samples) == 40 and len(played.warnings) == 1 and "min-db" in played.warnings[0]
    assert brightness(played)[-1] > 100
