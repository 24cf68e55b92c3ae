"""view=average as numbers."""

import numpy as np
import scipy.signal
from pipelines import NUMBERS, SINK, analyse, array_of, push_audio, run

NOISE = np.random.default_rng(1).integers(-9000, 9000, (16000, 2), dtype=np.int16)


def test_welch_is_one_buffer_that_equals_scipy():
    [sample] = push_audio(NOISE, 16000, "preset=welch")
    expected = scipy.signal.welch(NOISE.T / 32768, 16000)[1]
    assert abs(array_of([sample])[0] - expected).max() < 1e-5 * expected.max()
    assert sample.get_caps().get_structure(0).get_string("view") == "average" and sample.get_buffer().pts == 0


def test_a_live_sized_stream_gives_one_frame_with_clean_ends():
    [[levels]] = array_of(run("audiotestsrc num-buffers=50 samplesperbuffer=160 freq=1000 volume=1 ! "
                              f"audio/x-raw,rate=16000,format=F32LE ! kfftspectrum view=average ! {NUMBERS} ! {SINK}"))
    assert abs(levels[128]) < 0.01 and levels[256:].max() < -110


def test_overlap_is_a_hop():
    assert np.array_equal(analyse(NOISE, 16000, "overlap=0.875"), analyse(NOISE, 16000, "hop-size=256"))
