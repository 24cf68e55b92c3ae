"""Passes a file's complex spectra through a function, and on through kfftinverse to another file."""

import itertools
import os
from collections.abc import Callable, Iterator

from spectra import Array, Gst, array_of, raise_for_error

Edit = Callable[[Array, Gst.Structure], Array]


def refuse_overwriting(source: str, target: str) -> None:
    if os.path.exists(source) and os.path.exists(target) and os.path.samefile(source, target):
        raise RuntimeError(f"{target} is also the input; choose another output")


def save_edited(spectra: Iterator[Gst.Sample], edit: Edit, encoder: str, path: str) -> None:
    """`edit` gets each buffer's values and the caps' fields, and returns new values of the same shape."""
    first = next(spectra, None)
    if first is None:
        raise RuntimeError("the file is empty")
    pipeline = Gst.parse_launch(f"appsrc name=source format=time ! kfftinverse ! {encoder} ! filesink name=sink")
    pipeline.get_by_name("sink").set_property("location", path)
    source, bus = pipeline.get_by_name("source"), pipeline.get_bus()
    pipeline.set_state(Gst.State.PLAYING)
    try:
        for sample in itertools.chain([first], spectra):
            caps = sample.get_caps()
            buffer = Gst.Buffer.new_wrapped(edit(array_of(sample), caps.get_structure(0)).astype("<c8").tobytes())
            # The times and flags tell kfftinverse where the sound starts and ends.
            buffer.copy_into(sample.get_buffer(), Gst.BufferCopyFlags.FLAGS | Gst.BufferCopyFlags.TIMESTAMPS, 0,
                             buffer.get_size())
            source.emit("push-sample", Gst.Sample.new(buffer, caps, None, None))
            raise_for_error(bus.pop_filtered(Gst.MessageType.ERROR))
        source.emit("end-of-stream")
        raise_for_error(bus.timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR))
    finally:
        pipeline.set_state(Gst.State.NULL)
