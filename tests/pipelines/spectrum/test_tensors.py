"""Tensors in the dimensions that NNStreamer's models ask for."""

import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, play, push, push_audio, run

NOISE = np.random.default_rng(1).integers(-9000, 9000, (16000, 2), dtype=np.int16)


def asking(dimensions):
    return f'other/tensors,dimensions=(string){dimensions}'


def dimensions_of(samples):
    return samples[0].get_caps().get_structure(0).get_string("dimensions")


def values_of(samples):
    return np.frombuffer(bytes_of(samples), "<f4")


@pytest.mark.parametrize("asked, is_transposed", [("80:3000:1", False), ("80:3000", False), ("1:80:3000:1", False),
                                                  ("3000:80:1", True), ("3000:80:1:1:1:1:1:1", True)])
def test_whisper_takes_a_models_dimensions(asked, is_transposed):
    plain = values_of(push_audio(NOISE, 16000, "preset=whisper", "other/tensors")).reshape(3000, 80)
    samples = push_audio(NOISE, 16000, "preset=whisper", asking(asked))
    assert dimensions_of(samples) == asked
    assert np.array_equal(values_of(samples), (plain.T if is_transposed else plain).ravel())


@pytest.mark.parametrize("properties, shape, asked, axes", [
    ("frames-per-buffer=5", (5, 2, 33), "5:33:2:1", (1, 2, 0)),
    ("frames-per-buffer=5", (5, 2, 33), "33:5:2", (1, 0, 2)),
    ("frames-per-buffer=33", (33, 2, 33), "33:33:2", (1, 0, 2)),
    ("frames-per-buffer=5 unit=complex", (5, 2, 33, 2), "2:5:33:2", (1, 2, 0, 3))])
def test_channels_and_complex_parts_go_where_they_are_asked_for(properties, shape, asked, axes):
    properties += " fft-size=64 channel-mode=separate"
    plain = values_of(push_audio(NOISE[:1000], 16000, properties, "other/tensors")).reshape(-1, *shape)
    assert np.array_equal(values_of(push_audio(NOISE[:1000], 16000, properties, asking(asked))),
                          plain.transpose(0, *(axis + 1 for axis in axes)).ravel())


@pytest.mark.parametrize("asked, is_transposed", [("1:20:12:1", False), ("20:12", False), ("1:12:20:1", True)])
def test_video_takes_a_models_dimensions(asked, is_transposed):
    frame = NOISE.tobytes()[:240], "video/x-raw,format=GRAY8,width=20,height=12,framerate=25/1", ""
    plain = values_of(push(*frame, "other/tensors")).reshape(12, 20)
    samples = push(*frame, asking(asked))
    assert dimensions_of(samples) == asked
    assert np.array_equal(values_of(samples), (plain.T if is_transposed else plain).ravel())


def test_of_a_list_our_own_dimensions_come_first_and_then_any_that_fit():
    for listed, chosen in [('"3000:80","80:1:3000:1"', "80:1:3000:1"), ('"7:7","3000:80","3000:80:1:1"', "3000:80")]:
        assert dimensions_of(push_audio(NOISE, 16000, "preset=whisper", asking("{" + listed + "}"))) == chosen


@pytest.mark.parametrize("asked", ["3000:128:1", "240000:1", "80:3000:0", "80::3000", "80:3000x"])
def test_other_dimensions_get_an_error_that_gives_ours(asked):
    with pytest.raises(AssertionError, match="80:1:3000:1"):
        push_audio(NOISE, 16000, "preset=whisper", asking(asked))


def test_new_dimensions_apply_to_the_tensor_that_is_open():
    def change_after_the_first(pipeline):
        def change(*_):
            pipeline.get_by_name("filter").props.caps = Gst.Caps.from_string(asking("30:33"))
            return Gst.PadProbeReturn.REMOVE
        pipeline.get_by_name("out").get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, change)

    line = ("audiotestsrc wave=saw num-buffers=20 samplesperbuffer=100 ! audio/x-raw,channels=1 ! kfftspectrum "
            f"fft-size=64 frames-per-buffer=30 ! capsfilter name=filter caps=other/tensors ! {SINK}")
    plain = values_of(run(line)).reshape(-1, 30, 33)
    changed = play(line, change_after_the_first).samples
    assert np.array_equal(values_of(changed[:1]), plain[0].ravel())
    assert np.array_equal(values_of(changed[1:]), plain[1:].transpose(0, 2, 1).ravel())


@pytest.mark.parametrize("preset, size", [("whisper", 3000 * 80), ("ast", 1024 * 128)])
def test_eight_samples_give_one_tensor_within_the_segment(preset, size):
    def stop_at_the_end(pipeline):
        assert pipeline.seek(1, Gst.Format.TIME, Gst.SeekFlags.FLUSH, Gst.SeekType.SET, 0, Gst.SeekType.SET, 500000)

    samples = run(f"audiotestsrc ! kfftspectrum preset={preset} ! other/tensors ! {SINK}", when_paused=stop_at_the_end)
    assert values_of(samples).size == size
