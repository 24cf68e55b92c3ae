"""Describes what the elements offer, as plain data. Run as a program, it records that for a release.

Usage: GST_PLUGIN_PATH=BUILD/gst PYTHONPATH=tests/support/python python3 tests/compat/interface.py tests/compat/VERSION
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pipelines import NUMBERS, SINK, Gst, bytes_of, play, run

ELEMENTS = ["kfftspectrum", "kfftmeter", "kfftinverse", "kfftglspectrum"]
PRESETS = ["whisper", "whisper-128", "kaldi", "librosa", "torchaudio"]

TONE = "audiotestsrc num-buffers=4 ! audio/x-raw,format=F32LE,rate=16000,channels=2,channel-mask=(bitmask)3"
FRAMES = "videotestsrc num-buffers=1 ! video/x-raw,format=I420,width=64,height=48"
CAPS_OF = [
    f"{TONE} ! kfftspectrum",
    f"{TONE} ! kfftspectrum view=overview",
    f"{TONE} ! kfftspectrum unit=complex",
    f"{TONE} ! kfftspectrum ! other/tensors",
    f"{TONE} ! kfftspectrum ! {NUMBERS}",
    f"{TONE} ! kfftspectrum channel-mode=separate freq-scale=note frames-per-buffer=3 ! {NUMBERS}",
    f"{TONE} ! kfftspectrum freq-scale=log bands=12 unit=power normalization=density ! {NUMBERS}",
    f"{TONE} ! kfftspectrum unit=complex ! kfftinverse",
    f"{TONE} ! kfftmeter",
    *(f"{TONE} ! kfftspectrum preset={name}" for name in PRESETS),
    f"{FRAMES} ! kfftspectrum",
    f"{FRAMES} ! kfftspectrum ! other/tensors",
    f"{FRAMES} ! kfftspectrum ! {NUMBERS}",
    f"{FRAMES} ! kfftspectrum unit=complex ! {NUMBERS}",
    f"{FRAMES} ! kfftspectrum unit=complex window=rectangular ! kfftinverse",
]

SOUND = "audio/x-raw,format=F32LE,layout=interleaved,rate=8000,channels=2"
GREY = "video/x-raw,format={},width=12,height=10,framerate=25/1"
# The caps of the input and the settings, for each file of stored numbers.
STORED = {
    "defaults": (SOUND, "fft-size=32"),
    "kaiser": (SOUND, "fft-size=45 window-size=32 window=kaiser kaiser-beta=6 padding=reflect normalization=density"),
    "unpadded": (SOUND, "fft-size=32 window=hamming padding=none normalization=none frames-per-buffer=3"),
    "grey8": (GREY.format("GRAY8"), "window=rectangular detrend=none"),
    "grey16": (GREY.format("GRAY16_LE"), "window=hamming detrend=none"),
}


def signal(caps: str) -> NDArray[Any]:
    """What the stored numbers were made from."""
    if caps == SOUND:
        return np.asarray(0.8 * np.sin(0.01 * np.arange(192) ** 2), "<f4")
    steps = np.arange(120) ** 2 * 7919
    return steps.astype("u1") if "GRAY8" in caps else steps.astype("<u2")


def analyse(caps: str, settings: str) -> list[Any]:
    return run(f"appsrc name=in format=time caps={caps} ! kfftspectrum unit=complex {settings} ! {NUMBERS} ! {SINK}",
               signal(caps).tobytes())


def plain(value: Any) -> Any:
    return getattr(value, "value_nick", value)


def describe_property(element: Any, spec: Any) -> dict[str, Any]:
    value = element.get_property(spec.name)
    described = {"type": spec.value_type.name, "access": int(spec.flags) & 3}
    if int(spec.flags) & 2:
        described["default"] = plain(value)
        described["stated default"] = plain(spec.default_value)
    if hasattr(spec, "minimum"):
        described["range"] = [spec.minimum, spec.maximum]
    if hasattr(value, "value_nick"):
        described["choices"] = {each.value_nick: number for number, each in value.__enum_values__.items()}
    return described


def describe_properties(name: str) -> dict[str, Any]:
    element = Gst.ElementFactory.make(name)
    return {spec.name: describe_property(element, spec) for spec in element.list_properties()
            if spec.name not in ("name", "parent")}


def describe_pads(name: str) -> dict[str, Any]:
    return {pad.name_template: [pad.direction.value_nick, pad.presence.value_nick, pad.get_caps().to_string()]
            for pad in Gst.ElementFactory.find(name).get_static_pad_templates()}


def describe_preset(name: str) -> dict[str, Any]:
    """The properties that it changes."""
    element = Gst.parse_launch(f"kfftspectrum preset={name}")
    return {option: value for option, described in describe_properties("kfftspectrum").items()
            if "default" in described and (value := plain(element.get_property(option))) != described["default"]}


def negotiated_caps(description: str) -> str:
    return str(run(f"{description} ! {SINK}")[0].get_caps().to_string())


def describe_meter_message() -> dict[str, str]:
    fields = play(f"{TONE} ! kfftmeter ! {SINK}").readings[0]
    names = [fields.nth_field_name(index) for index in range(fields.n_fields())]
    return {f"{fields.get_name()}.{name}": fields.get_field_type(name).name for name in names}


def record(folder: Path) -> None:
    stored = {}
    (folder / "numbers").mkdir(parents=True, exist_ok=True)
    for name, (caps, settings) in STORED.items():
        samples = analyse(caps, settings)
        (folder / "numbers" / f"{name}.c64").write_bytes(bytes_of(samples))
        stored[name] = {"input": caps, "settings": settings, "caps": samples[0].get_caps().to_string()}
    parts = {
        "properties": {f"{name}.{option}": described for name in ELEMENTS
                       for option, described in describe_properties(name).items()},
        "pads": {f"{name}.{pad}": described for name in ELEMENTS for pad, described in describe_pads(name).items()},
        "presets": {name: describe_preset(name) for name in PRESETS},
        "caps": {description: negotiated_caps(description) for description in CAPS_OF},
        "messages": describe_meter_message(),
        "numbers": stored,
    }
    for part, entries in parts.items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        (folder / f"{part}.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
