"""The manual's tables of properties against the elements."""

import re
from pathlib import Path

import pytest
from pipelines import Gst

DOCS = Path(__file__).parents[2] / "docs"
ELEMENTS = [Gst.ElementFactory.make(feature.get_name()) for plugin in ("kfft", "kfftgl")
            for feature in Gst.Registry.get().get_feature_list_by_plugin(plugin)]


def rows_of(page):
    """Each table row that starts with one name in backticks, as that name and all its cells."""
    found = re.findall(r"^\| (`([a-z0-9-]+)`(?: ∿)? \|.*)\|$", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE)
    return {name: [cell.strip() for cell in cells.split("|")] for cells, name in found}


def shown(element, name):
    value = element.get_property(name)
    if isinstance(value, float):
        return f"{value:g}"
    return str(getattr(value, "value_nick", value)).lower() or "empty"


def own_properties(element):
    return {spec.name: spec for spec in element.list_properties() if spec.owner_type == element.__gtype__}


@pytest.mark.parametrize("element", ELEMENTS, ids=lambda element: element.get_factory().get_name())
def test_the_option_reference_describes_every_property_as_it_is(element):
    rows = rows_of("options.md")
    for name, spec in own_properties(element).items():
        assert name in rows
        if name in ("active-backend", "frequencies"):
            continue
        heading, default, values, _ = rows[name]
        assert default.strip("`") == shown(element, name), name
        assert heading.endswith("∿") == bool(spec.flags & Gst.PARAM_CONTROLLABLE), name
        if choices := getattr(element.get_property(name), "__enum_values__", None):
            assert re.findall(r"`([^`]+)`:", values) == [each.value_nick for each in choices.values()], name


def test_every_option_in_the_reference_is_a_property_of_some_element():
    options = {name for name, cells in rows_of("options.md").items() if len(cells) == 4}
    assert len(options) > 35 and options <= {name for element in ELEMENTS for name in own_properties(element)}


@pytest.mark.parametrize("page", sorted(page.name for page in DOCS.glob("*.md") if page.name != "options.md"))
def test_no_other_page_gives_another_default(page):
    tables = re.findall(r"^\|[^|\n]*\| Default \|.*\n\|-.*\n((?:\|.*\n)+)", (DOCS / page).read_text(encoding="utf-8"),
                        re.MULTILINE)
    rows = [line.replace("`", "").replace("−", "-").split(" | ") for table in tables for line in table.splitlines()]
    for name, default in (pair for row in rows for pair in zip(row[0][2:].split(", "), row[1].split(", "))):
        owners = [element for element in ELEMENTS if name in own_properties(element)]
        assert default == "read-only" or {shown(element, name) for element in owners} <= {default}, name


def test_each_preset_is_the_values_that_the_reference_lists():
    rows = rows_of("options.md")
    plain = Gst.ElementFactory.make("kfftspectrum")
    names = own_properties(plain).keys() - {"preset", "frequencies"}
    for preset in [each.value_nick for each in plain.props.preset.__enum_values__.values()][1:]:
        named, spelt = (Gst.parse_launch(f"kfftspectrum {text}")
                        for text in (f"preset={preset}", rows[preset][1].strip("`")))
        assert {name: shown(named, name) for name in names} == {name: shown(spelt, name) for name in names}, preset
