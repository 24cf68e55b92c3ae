#!/usr/bin/python3
"""Regenerates docs/gallery/ by running the pipelines that docs/pictures.md shows. Needs NumPy and Pillow."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

import gallery_signals

DOCS = Path(__file__).resolve().parent
# With one font, the pictures are the same on every machine.
FONTS = """<fontconfig><include>fonts.conf</include>
<match><edit name="family" mode="assign_replace" binding="strong"><string>DejaVu Sans</string></edit></match>
</fontconfig>"""


def pipelines() -> list[list[str]]:
    lines = (DOCS / "pictures.md").read_text(encoding="utf-8").splitlines()
    return [shlex.split(line) for line in lines if line.startswith("gst-launch-1.0 ")]


def shrink(source: Path, target: Path) -> None:
    """A picture has little more than its colour map's 256 colours, so a palette costs next to nothing."""
    with Image.open(source) as picture:
        reduced = picture.convert("RGB").quantize(256, method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    reduced.save(target, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=DOCS.parent / "build", help="the Meson build folder")
    parser.add_argument("--output", type=Path, default=DOCS / "gallery", help="where the pictures go")
    options = parser.parse_args()
    plugins = options.build.resolve() / "gst"
    if not plugins.is_dir():
        sys.exit(f"{plugins} does not exist; build the project first, or give --build")
    options.output.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as folder:
        gallery_signals.write_all(Path(folder))
        fonts = Path(folder, "dejavu.conf")
        fonts.write_text(FONTS)
        environment = {**os.environ, "GST_PLUGIN_PATH": str(plugins), "FONTCONFIG_FILE": str(fonts)}
        for command in pipelines():
            name = command[-1].removeprefix("location=")
            done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, timeout=300)
            if done.returncode != 0:
                sys.exit(f"the pipeline for {name} failed")
            shrink(Path(folder, name), options.output / name)
            print(options.output / name)


if __name__ == "__main__":
    main()
