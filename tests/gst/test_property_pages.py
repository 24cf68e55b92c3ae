"""The manual's property tables against the elements."""

import re
from pathlib import Path

import pytest
from pipelines import Gst

DOCS = Path(__file__).parents[2] / "docs"


def rows_of(page):
    """Each table row that starts with one name in backticks, as that name and its other cells."""
    found = re.findall(r"^\| `([a-z-]+)` \|(.*)\|$", (DOCS / page).read_text(), re.MULTILINE)
    return [(name, [cell.strip() for cell in rest.split("|")]) for name, rest in found]


def shown(element, name):
    value = element.get_property(name)
    if isinstance(value, float):
        return f"{value:g}"
    return str(getattr(value, "value_nick", value)).lower() or "empty"


@pytest.mark.parametrize("factory, pages", [("kfftspectrum", ["element.md", "features.md", "pictures.md"]),
                                            ("kfftmeter", ["meter.md"])])
def test_every_property_is_in_the_manual(factory, pages):
    text = "".join((DOCS / page).read_text() for page in pages)
    names = {spec.name for spec in Gst.ElementFactory.make(factory).list_properties()} - {"name", "parent", "qos"}
    assert [name for name in names if not re.search(f"`{name}[`=]", text)] == []


def test_defaults():
    element = Gst.ElementFactory.make("kfftspectrum")
    rows = [(name, cells[0]) for name, cells in rows_of("element.md") if name not in ("sink", "src")]
    assert len(rows) > 15
    for name, default in rows:
        assert default == "read-only" or shown(element, name) == default, name


def test_the_table_of_presets_is_right_and_complete():
    presets = ["none", "whisper", "whisper-128", "kaldi", "librosa", "torchaudio"]
    elements = [Gst.parse_launch(f"kfftspectrum preset={preset}") for preset in presets]
    names = {spec.name for spec in elements[0].list_properties()} - {"name", "parent", "preset", "frequencies"}
    values = {name: [shown(element, name) for element in elements] for name in names}
    listed = {name: cells for name, cells in rows_of("features.md") if len(cells) == len(presets)}
    assert listed == {name: cells for name, cells in values.items() if len(set(cells)) > 1}
