"""The usual way to loop: a flushing segment seek, then one that does not flush at each SEGMENT_DONE."""

import subprocess
import sys
import wave

import numpy as np
import pytest

# A process of its own, since a seek that deadlocks cannot be given up.
LOOP = """
import sys
import gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
pipeline = Gst.parse_launch(sys.argv[1] + " ! fakesink name=out")
buffers = []
pipeline.get_by_name("out").get_static_pad("sink").add_probe(
    Gst.PadProbeType.BUFFER, lambda *_: buffers.append(1) or Gst.PadProbeReturn.OK)
pipeline.set_state(Gst.State.PAUSED)
pipeline.get_state(Gst.CLOCK_TIME_NONE)
buffers.clear()
for flags in (Gst.SeekFlags.FLUSH | Gst.SeekFlags.SEGMENT, Gst.SeekFlags.SEGMENT, Gst.SeekFlags.NONE):
    assert pipeline.seek(1.0, Gst.Format.TIME, flags, Gst.SeekType.SET, 0, Gst.SeekType.SET, int(sys.argv[2]))
    if flags & Gst.SeekFlags.FLUSH:
        pipeline.set_state(Gst.State.PLAYING)
    kinds = Gst.MessageType.SEGMENT_DONE | Gst.MessageType.EOS | Gst.MessageType.ERROR
    assert pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, kinds).type != Gst.MessageType.ERROR
pipeline.set_state(Gst.State.NULL)
print(len(buffers))
"""


@pytest.mark.parametrize("elements, seconds, stop", [
    ("kfftspectrum view=overview", 3, -1),
    ("kfftspectrum view=overview", 0.5, -1),
    ("kfftspectrum preset=whisper", 3, 2_000_000_000),
    ("kfftspectrum ! video/x-raw,framerate=0/1", 3, 300_000_000),
    ("kfftspectrum unit=complex fft-size=16384 ! kfftinverse", 3, 700_000_000)])
def test_a_loop_runs_when_the_first_buffer_comes_only_at_the_end(tmp_path, elements, seconds, stop):
    with wave.open(str(tmp_path / "tone.wav"), "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes((9000 * np.sin(np.arange(seconds * 16000))).astype("<i2").tobytes())
    description = f'filesrc location="{tmp_path}/tone.wav" ! wavparse ! {elements}'
    done = subprocess.run([sys.executable, "-c", LOOP, description, str(stop)], capture_output=True, text=True,
                          timeout=60)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) >= 3
