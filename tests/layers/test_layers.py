"""Includes point one way, the public headers stand alone, and the plugins keep their symbols to themselves."""

import re
import subprocess
from pathlib import Path

import pytest
from pipelines import Gst

ROOT = Path(__file__).parents[2]
LAYERS = ["kernels", "engine/fft", "engine/common", "engine/options", "engine/audio", "engine/video", "engine/c",
          "engine/render", "gst"]


def includes(folder):
    files = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".cpp", ".hpp", ".h")]
    assert files
    return [(path, *found) for path in files for found in re.findall(r'#include ([<"])(.+)[>"]', path.read_text())]


def test_no_layer_includes_one_above_it():
    for level, layer in enumerate(LAYERS):
        above = tuple(name.removeprefix("engine/") + "/" for name in LAYERS[level + 1:])
        assert [found for found in includes(layer) if found[2].removeprefix("engine/").startswith(above)] == []


def test_the_front_ends_use_only_public_headers():
    """The GL element is the exception, since it gives the engine's video analysis a backend of its own."""
    private = tuple(name.removeprefix("engine/") + "/" for name in LAYERS if name != "gst")
    outside_gl = [(path, name) for path, _, name in includes("gst") if ROOT / "gst/gl" not in path.parents]
    assert [(path, name) for path, name in outside_gl
            if name.startswith((*private, "engine/", "kfft/detail/", "gst/gl/", ".."))] == []
    assert {path for path, _ in outside_gl if re.search(r"\b(detail|render|simd)::", path.read_text())} == set()


def test_public_headers_include_only_each_other_and_the_standard_library():
    assert [(path, name) for path, bracket, name in includes("engine/include")
            if bracket != "<" or not re.fullmatch(r"kfft/.+|[a-z_]+|std(def|int)\.h", name)] == []


def test_only_the_commands_reader_knows_ffmpeg():
    users = {path.parent for layer in LAYERS for path, _, name in includes(layer) if re.match("lib(av|sw)", name)}
    assert users == {ROOT / "gst/tool/media"}
    plugin = Gst.Registry.get().find_plugin("kfft").get_filename()
    assert not re.search("lib(av|sw)", subprocess.check_output(["readelf", "-d", plugin], text=True))


@pytest.mark.parametrize("name", ["kfft", "kfftgl"])
def test_a_plugin_exports_only_its_entry_points(name):
    if not (plugin := Gst.Registry.get().find_plugin(name)):
        assert name == "kfftgl"
        pytest.skip("the GL plugin was not built")
    listing = subprocess.check_output(["nm", "-D", "--defined-only", "-j", plugin.get_filename()], text=True)
    assert sorted(listing.split()) == [f"gst_plugin_{name}_get_desc", f"gst_plugin_{name}_register"]
