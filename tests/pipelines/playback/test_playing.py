"""Seeks and changes in whole running pipelines."""

import numpy as np
from pipelines import NUMBERS, SINK, Gst, array_of, bytes_of, run


def frames_after_seek(tmp_path, rate, start, stop):
    """From a raw file with a second of 1 kHz and then a second of 3 kHz."""
    time = np.arange(96000) / 48000
    np.sin(2 * np.pi * np.where(time < 1, 1000, 3000) * time).astype("<f4").tofile(tmp_path / "tones")

    def seek(pipeline):
        assert pipeline.seek(rate, Gst.Format.TIME, Gst.SeekFlags.FLUSH | Gst.SeekFlags.ACCURATE,
                             Gst.SeekType.SET, start * Gst.MSECOND, Gst.SeekType.SET, stop * Gst.MSECOND)

    return run(f'filesrc location="{tmp_path}/tones" ! rawaudioparse pcm-format=f32le sample-rate=48000 '
               f"num-channels=1 ! kfftspectrum fft-size=480 smoothing=0.5 ! {NUMBERS} ! {SINK}", when_paused=seek)


def test_a_seek_gives_the_frames_of_its_segment_alone(tmp_path):
    frames = frames_after_seek(tmp_path, 1.0, 1250, 1750)
    assert [each.get_buffer().pts for each in frames] == [1250 * Gst.MSECOND + k * 2_500_000 for k in range(201)]
    levels = array_of(frames)[:, 0]
    assert (abs(levels.argmax(axis=1) - 30) <= 1).all()


def test_reverse_playback_covers_its_segment(tmp_path):
    frames = frames_after_seek(tmp_path, -1.0, 500, 1500)
    times = np.array([each.get_buffer().pts for each in frames]) / Gst.SECOND
    peaks = array_of(frames)[:, 0].argmax(axis=1)
    assert times.min() == 0.5 and times.max() > 1.49 and np.diff(np.sort(times)).max() < 0.003
    assert np.median(peaks[times < 0.9]) == 10 and np.median(peaks[times > 1.4]) == 30


def test_a_preset_set_while_playing_converts_the_rate():
    frames = run("audiotestsrc num-buffers=40 ! audio/x-raw,rate=48000 ! "
                 f"kfftspectrum name=analyser ! {NUMBERS} ! {SINK}",
                 when_paused=lambda pipeline: pipeline.get_by_name("analyser").set_property("preset", "kaldi"))
    assert array_of(frames[:1]).shape == (1, 1, 1025) and array_of(frames[-1:]).shape == (1, 1, 80)


def test_segment_seeks_loop_with_the_same_times_and_a_running_time_that_rises():
    pipeline = Gst.parse_launch("audiotestsrc wave=saw ! audio/x-raw,rate=48000 ! kfftspectrum fft-size=480"
                                f" ! {NUMBERS} ! {SINK}")
    try:
        pipeline.set_state(Gst.State.PAUSED)
        pipeline.get_state(120 * Gst.SECOND)
        for flush in (Gst.SeekFlags.FLUSH, Gst.SeekFlags.NONE):
            assert pipeline.seek(2.0, Gst.Format.TIME, Gst.SeekFlags.SEGMENT | flush,
                                 Gst.SeekType.SET, Gst.SECOND, Gst.SeekType.SET, 1100 * Gst.MSECOND)
            pipeline.set_state(Gst.State.PLAYING)
            assert pipeline.get_bus().timed_pop_filtered(120 * Gst.SECOND, Gst.MessageType.SEGMENT_DONE)
        frames = [pipeline.get_by_name("out").emit("try-pull-sample", 120 * Gst.SECOND) for _ in range(2 * 41)]
    finally:
        pipeline.set_state(Gst.State.NULL)
    assert [each.get_buffer().pts for each in frames] == 2 * [Gst.SECOND + k * 2_500_000 for k in range(41)]
    running = [each.get_segment().to_running_time(Gst.Format.TIME, each.get_buffer().pts) for each in frames]
    assert running == [loop * 50 * Gst.MSECOND + k * 1_250_000 for loop in range(2) for k in range(41)]


def test_a_sink_that_is_too_slow_for_a_live_source_gets_fewer_pictures_of_all_the_sound():
    def pictures(source, sink):
        frames = run(f"audiotestsrc {source} wave=saw samplesperbuffer=160 num-buffers=60 ! audio/x-raw,rate=8000"
                     f" ! kfftspectrum fft-size=256 span=2 ! video/x-raw,width=64,height=32,framerate=50/1 ! {sink}")
        first = frames[0].get_buffer().pts
        return {round((each.get_buffer().pts - first) / Gst.MSECOND): bytes_of([each]) for each in frames}

    every = pictures("", SINK)
    shown = pictures("is-live=true", "identity sleep-time=60000 ! appsink name=out qos=true wait-on-eos=false")
    assert 1 < len(shown) < len(every) == 60
    assert shown.items() <= every.items()
