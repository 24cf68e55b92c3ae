"""Includes point one way, and the public headers stand alone."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAYERS = ["kernels", "engine/fft", "engine/analysis", "engine/render", "gst"]


def includes(folder):
    files = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".cpp", ".hpp", ".h")]
    assert files
    return [(path, *found) for path in files for found in re.findall(r'#include ([<"])(.+)[>"]', path.read_text())]


def test_no_layer_includes_one_above_it():
    for level, layer in enumerate(LAYERS):
        above = tuple(name.removeprefix("engine/") + "/" for name in LAYERS[level + 1:])
        assert [found for found in includes(layer) if found[2].removeprefix("engine/").startswith(above)] == []


def test_public_headers_include_only_each_other_and_the_standard_library():
    assert [(path, name) for path, bracket, name in includes("engine/include")
            if bracket != "<" or not re.fullmatch(r"kfft/.+|[a-z_]+", name)] == []
