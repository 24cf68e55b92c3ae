"""kfftspectrum converts any sample rate to input-rate by itself."""

import subprocess

import numpy as np
import pytest
from pipelines import NUMBERS, SINK, Gst, array_of, bytes_of, push_audio, run

STYLES = ["soxr", "ffmpeg", "torchaudio"]
SOUND = "audiotestsrc num-buffers=10 samplesperbuffer=4410 ! audio/x-raw,rate=44100"


def test_an_audioresample_in_front_stays_idle():
    alone, behind = (run(f"{SOUND} ! {front} ! kfftspectrum preset=whisper ! {SINK}")
                     for front in ("identity", "audioconvert ! audioresample"))
    assert array_of(alone).shape == (100, 1, 80) and bytes_of(alone) == bytes_of(behind)
    assert alone[0].get_caps().get_structure(0).get_value("rate") == 16000


def test_downstream_may_ask_for_the_rate_that_is_set():
    assert run(f"{SOUND} ! kfftspectrum input-rate=8000 ! {NUMBERS},rate=8000 ! {SINK}")


@pytest.mark.parametrize("style", STYLES)
def test_a_click_is_stamped_with_its_own_time(style):
    sound = np.zeros(35467)
    sound[17734] = 1
    frames = push_audio(sound, 35467, f"input-rate=16000 resampler={style} fft-size=64 hop-size=16 unit=power")
    assert frames[array_of(frames).sum((1, 2)).argmax()].get_buffer().pts == Gst.SECOND // 2
    assert frames[-1].get_buffer().pts + frames[-1].get_buffer().duration == Gst.SECOND


# The source has 100 ms, half a window 16, and a picture 40.
@pytest.mark.parametrize("container, plain", [(NUMBERS, 116), ("video/x-raw,width=64,height=64,framerate=25/1", 156)])
def test_the_latency_includes_the_resamplers(container, plain):
    def milliseconds(style):
        answers = []

        def ask(pipeline):
            query = Gst.Query.new_latency()
            assert pipeline.get_by_name("ours").get_static_pad("src").query(query)
            answers.append(query.parse_latency()[1] / Gst.MSECOND)

        run(f"{SOUND} ! kfftspectrum name=ours input-rate=16000 fft-size=512 resampler={style} ! {container} ! {SINK}",
            when_paused=ask)
        return answers[0]

    assert [milliseconds(style) - plain for style in STYLES] == pytest.approx([150, 1.1, 0.45], abs=0.2)


def test_resampled_sound_comes_back_through_the_inverse():
    samples = run(f"{SOUND} ! kfftspectrum input-rate=8000 unit=complex ! kfftinverse ! {SINK}")
    sound = np.frombuffer(bytes_of(samples), "<f4")
    assert len(sound) == 8000
    # The source starts one of its own samples into the sine.
    expected = 0.8 * np.sin(2 * np.pi * 440 * (np.arange(8000) / 8000 + 1 / 44100))
    assert sound[200:-200] == pytest.approx(expected[200:-200], abs=1e-3)


def test_whisper_weights_the_speakers_of_the_caps_as_ffmpeg_does(shared):
    path = shared / "media/flac-5.1.flac"
    mono = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-ac", "1", "-ar", "16000", "-rematrix_maxval",
                                    "1", "-f", "f32le", "-"], stdin=subprocess.DEVNULL)
    ours = run(f'filesrc location="{path}" ! decodebin ! kfftspectrum preset=whisper ! {SINK}')
    theirs = push_audio(np.frombuffer(mono, "<f4"), 16000, "preset=whisper")
    assert np.abs(array_of(ours) - array_of(theirs)).max() < 1e-3
