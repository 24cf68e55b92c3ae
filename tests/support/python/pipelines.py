"""Runs pipelines to their end and hands back what reached the sink."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import gi
import numpy as np
import pytest
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst as Gst  # noqa: E402

Gst.init(None)

NUMBERS = "application/x-kfft-spectrum"

Properties = str | dict[str, Any]


def run(description: str, data: bytes | None = None, when_paused: Callable[[Any], None] | None = None) -> list[Any]:
    """The samples of the appsink `out`, after feeding `data` to the appsrc `in`."""
    def prepare(pipeline: Any) -> None:
        if when_paused:
            pipeline.set_state(Gst.State.PAUSED)
            assert pipeline.get_state(120 * Gst.SECOND)[0] == Gst.StateChangeReturn.SUCCESS
            when_paused(pipeline)
        pipeline.set_state(Gst.State.PLAYING)
        if data is not None:
            source = pipeline.get_by_name("in")
            source.emit("push-buffer", Gst.Buffer.new_wrapped(data))
            source.emit("end-of-stream")

    return play(description, prepare).samples


@dataclass
class Played:
    samples: list[Any] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    readings: list[Any] = field(default_factory=list)


def play(description: str, prepare: Callable[[Any], None] | None = None) -> Played:
    """What reaches the appsink `out` and the bus. `prepare` gets the pipeline before it starts."""
    pipeline, played = Gst.parse_launch(description), Played()
    try:
        if prepare:
            prepare(pipeline)
        pipeline.set_state(Gst.State.PLAYING)
        wait_for_end(pipeline, lambda fields: played.readings.append(fields.copy()), played.warnings.append)
        played.samples.extend(iter(lambda: pipeline.get_by_name("out").emit("try-pull-sample", 0), None))
        return played
    finally:
        pipeline.set_state(Gst.State.NULL)


def wait_for_end(pipeline: Any, on_element_message: Callable[[Any], None] | None = None,
                 on_warning: Callable[[str], None] | None = None) -> None:
    kinds = Gst.MessageType.EOS | Gst.MessageType.ERROR | Gst.MessageType.ELEMENT | Gst.MessageType.WARNING
    while True:
        message = pipeline.get_bus().timed_pop_filtered(120 * Gst.SECOND, kinds)
        assert message, "the pipeline stalled"
        if message.type == Gst.MessageType.ERROR:
            failure = message.parse_error()[0]
            if failure.matches(Gst.CoreError.quark(), Gst.CoreError.MISSING_PLUGIN):
                pytest.skip(failure.message)
            raise AssertionError(failure.message)
        if message.type == Gst.MessageType.EOS:
            return
        if message.type == Gst.MessageType.WARNING:
            if on_warning:
                on_warning(message.parse_warning()[0].message)
        elif on_element_message:
            on_element_message(message.get_structure())


SINK = "appsink name=out sync=false wait-on-eos=false"


def bytes_of(samples: list[Any]) -> bytes:
    return b"".join(each.get_buffer().extract_dup(0, each.get_buffer().get_size()) for each in samples)


def array_of(samples: list[Any]) -> NDArray[Any]:
    """Shaped from the caps alone."""
    caps = samples[0].get_caps()
    fields = caps.get_structure(0)
    is_complex = fields.get_string("unit") == "complex"
    values = np.frombuffer(bytes_of(samples), "<c8" if is_complex else "<f4")
    if fields.get_string("media") == "audio":
        return values.reshape(-1, fields.get_value("channels"), fields.get_value("bins"))
    width = fields.get_value("width")
    return values.reshape(-1, fields.get_value("height"), width // 2 + 1 if is_complex else width)


def push(data: bytes, caps: str, properties: Properties, container: str = NUMBERS) -> list[Any]:
    if isinstance(properties, dict):
        properties = " ".join(f"{name.replace('_', '-')}={value}" for name, value in properties.items())
    return run(f"appsrc name=in format=time caps={caps} ! kfftspectrum {properties} ! {container} ! {SINK}", data)


def push_audio(sound: NDArray[Any], rate: int, properties: Properties, container: str = NUMBERS) -> list[Any]:
    """`sound` is (count,) or (count, channels); int16 stays as it is and the rest becomes float32."""
    stored, name = (sound, "S16LE") if sound.dtype == np.int16 else (sound.astype("<f4"), "F32LE")
    caps = f"audio/x-raw,format={name},layout=interleaved,rate={rate},channels={sound.size // len(sound)}"
    return push(stored.tobytes(), caps, properties, container)


def analyse(sound: NDArray[Any], rate: int, properties: Properties) -> NDArray[Any]:
    return array_of(push_audio(sound, rate, properties))
