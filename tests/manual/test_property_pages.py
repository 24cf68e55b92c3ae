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


# The pages on which each element's properties stand.
PAGES = {"kfftspectrum": ["element.md", "features.md", "pictures.md"], "kfftmeter": ["meter.md"],
         "kfftinverse": ["inverse.md"], "kfftglspectrum": ["gl.md"]}
ELEMENTS = [Gst.ElementFactory.make(feature.get_name()) for plugin in ("kfft", "kfftgl")
            for feature in Gst.Registry.get().get_feature_list_by_plugin(plugin)]


def own_properties(element):
    return {spec.name: spec for spec in element.list_properties() if spec.owner_type == element.__gtype__}


@pytest.mark.parametrize("element", ELEMENTS, ids=lambda element: element.get_factory().get_name())
def test_every_property_is_on_its_elements_pages(element):
    text = "".join((DOCS / page).read_text() for page in PAGES[element.get_factory().get_name()])
    assert [name for name in own_properties(element) if not re.search(f"`{name}[`=]", text)] == []


def test_every_choice_is_in_the_manual():
    text = "".join(page.read_text() for page in DOCS.glob("*.md"))
    choices = {(name, choice.value_nick) for element in ELEMENTS for name in own_properties(element)
               for choice in getattr(element.get_property(name), "__enum_values__", {}).values()}
    assert len(choices) > 40
    assert [each for each in choices if not re.search(rf"(`|=|\| ){each[1]}(`| \|)", text)] == []


def test_every_table_of_defaults_on_any_page_is_right():
    tables = re.findall(r"^\|[^|\n]*\| Default \|.*\n\|-.*\n((?:\|.*\n)+)",
                        "".join(page.read_text() for page in DOCS.glob("*.md")), re.MULTILINE)
    rows = [line.replace("`", "").replace("−", "-").split(" | ") for table in tables for line in table.splitlines()]
    defaults = [pair for row in rows for pair in zip(row[0][2:].split(", "), row[1].split(", "), strict=True)]
    assert len(defaults) > 35
    for name, default in defaults:
        owners = [element for element in ELEMENTS if name in own_properties(element)]
        assert owners, f"no element has {name}"
        assert default == "read-only" or {shown(element, name) for element in owners} == {default}, name


def test_the_table_of_presets_is_right_and_complete():
    presets = ["none", "whisper", "whisper-128", "kaldi", "librosa", "torchaudio"]
    elements = [Gst.parse_launch(f"kfftspectrum preset={preset}") for preset in presets]
    names = {spec.name for spec in elements[0].list_properties()} - {"name", "parent", "preset", "frequencies"}
    values = {name: [shown(element, name) for element in elements] for name in names}
    listed = {name: cells for name, cells in rows_of("features.md") if len(cells) == len(presets)}
    assert listed == {name: cells for name, cells in values.items() if len(set(cells)) > 1}
