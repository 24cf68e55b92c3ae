"""Today's elements against the record of the release. Things may be added, but none may go or change."""

import json
from pathlib import Path

import interface
import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, run

RELEASE = Path(__file__).parent / "0.1.0"


def released(part):
    return json.loads((RELEASE / f"{part}.json").read_text())


def released_of(part, element):
    if element == "kfftglspectrum" and not Gst.Registry.get().find_plugin("kfftgl"):
        pytest.skip("the GL plugin was not built")
    entries = {key.partition(".")[2]: value for key, value in released(part).items() if key.startswith(element + ".")}
    assert entries
    return entries


@pytest.mark.parametrize("element", interface.ELEMENTS)
def test_properties_keep_their_types_defaults_ranges_and_choices(element):
    properties = released_of("properties", element)
    today = interface.describe_properties(element)
    assert [name for name in properties if name not in today] == []
    for name, old in properties.items():
        new = today[name]
        if "range" in old:
            (old_least, old_most), (least, most) = old.pop("range"), new.pop("range")
            assert least <= old_least and most >= old_most, name
        if "choices" in old:
            assert old.pop("choices").items() <= new.pop("choices").items(), name
        assert new == old, name


@pytest.mark.parametrize("element", interface.ELEMENTS)
def test_pads_take_all_that_they_took(element):
    pads = released_of("pads", element)
    today = interface.describe_pads(element)
    for name, (direction, presence, caps) in pads.items():
        assert today[name][:2] == [direction, presence]
        assert Gst.Caps.from_string(caps).is_subset(Gst.Caps.from_string(today[name][2])), name


@pytest.mark.parametrize("name, values", released("presets").items())
def test_a_preset_sets_the_same_values(name, values):
    options = released_of("properties", "kfftspectrum")
    assert {option: value for option, value in interface.describe_preset(name).items() if option in options} == values


@pytest.mark.parametrize("description, caps", released("caps").items())
def test_a_pipeline_negotiates_the_same_caps_with_no_new_field(description, caps):
    # The changelog's upgrade step: without these caps, an option that shapes only numbers now gives numbers.
    upgrade = " ! video/x-raw" if description.endswith("kfftspectrum unit=complex") else ""
    today = interface.negotiated_caps(description + upgrade)
    # The changelog lists this correction: these scales now take several windows, and the caps say so.
    if "freq-scale=note" in description or "freq-scale=log" in description:
        caps += ", transform=(string)multi"
    assert Gst.Caps.from_string(today).is_strictly_equal(Gst.Caps.from_string(caps)), today


def test_the_meters_message_keeps_its_fields():
    assert released("messages").items() <= interface.describe_meter_message().items()


@pytest.mark.parametrize("name, stored", released("numbers").items())
def test_stored_numbers_invert(name, stored):
    signal = interface.signal(stored["input"])
    samples = run(f"appsrc name=in ! {stored['caps']} ! kfftinverse ! {SINK}",
                  (RELEASE / "numbers" / f"{name}.c64").read_bytes())
    # A file does not hold the sound's length, so some padding follows it.
    np.testing.assert_allclose(np.frombuffer(bytes_of(samples), signal.dtype)[:signal.size], signal, rtol=0, atol=1e-5)


@pytest.mark.parametrize("name, stored", released("numbers").items())
def test_the_same_input_still_gives_the_stored_numbers(name, stored):
    old = np.fromfile(RELEASE / "numbers" / f"{name}.c64", "<f4")
    new = np.frombuffer(bytes_of(interface.analyse(stored["input"], stored["settings"])), "<f4")
    np.testing.assert_allclose(new, old, rtol=0, atol=1e-5 * np.abs(old).max())
