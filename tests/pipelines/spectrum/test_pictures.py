"""Pictures of real media, and the gallery."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, run

DOCS = Path(__file__).parents[3] / "docs"


def picture_of(source, properties, width, height):
    """The last picture, as rows of RGB."""
    caps = f"video/x-raw,format=RGBx,width={width},height={height}"
    pictures = run(f"{source} ! kfftspectrum {properties} ! {caps} ! {SINK}")
    return np.frombuffer(bytes_of(pictures[-1:]), np.uint8).reshape(height, width, 4)[..., :3].astype(float)


def test_mp3_shows_its_shelf_at_16_khz(shared):
    if not (Gst.ElementFactory.find("lamemp3enc") and Gst.ElementFactory.find("mpg123audiodec")):
        pytest.skip("an MP3 encoder and decoder are not installed")

    def around_the_shelf(codec):
        source = f'filesrc location="{shared}/media/flac-cd-44k.flac" ! decodebin ! audioconvert {codec}'
        brightness = picture_of(source, "view=overview legend=false", 400, 441).sum(axis=2).mean(axis=1)[::-1]
        return brightness[305:317].mean(), brightness[325:337].mean()  # 50 Hz a row

    mp3 = "! lamemp3enc target=bitrate bitrate=128 cbr=true ! mpegaudioparse ! mpg123audiodec"
    under, over = around_the_shelf(mp3)
    assert under > 60 and over < 15, "coloured under 16 kHz, and black over it"
    assert min(around_the_shelf("")) > 60


@pytest.mark.parametrize("name", ["bigbuckbunny.mp4", "bottle-detection.mp4", "camera.png", "chelsea.png"])
def test_natural_footage_fills_the_default_range_without_clipping(shared, name):
    source = f'filesrc location="{shared}/media/{name}" ! decodebin ! video/x-raw ! identity eos-after=3'
    grey = picture_of(source, "legend=false colormap=gray", 320, 180)[..., 0]
    assert np.mean(grey == 0) < 0.1 and np.mean(grey == 255) < 0.005
    assert np.percentile(grey, 99) - np.percentile(grey, 1) > 80


def test_upscaled_video_shows_its_cut_off_as_a_line():
    def fall_in_db(width, height):
        source = (f"videotestsrc pattern=snow num-buffers=1 ! video/x-raw,format=GRAY8,width={width},height={height}"
                  " ! videoscale method=lanczos envelope=5 ! video/x-raw,width=640,height=360")
        drawn = picture_of(source, "view=line legend=false min-db=-120 max-db=0", 100, 120).any(axis=2)
        top = drawn.argmax(axis=0)  # 1 dB a row, 0.005 cycles per pixel a column
        return top[80] - top[30]  # the radial line falls last, past the corners at 0.35

    assert abs(fall_in_db(640, 360)) <= 2
    assert fall_in_db(320, 180) > 30


def distance(first, second):
    """The most by which a blurred picture, out of 255, leaves the range that the other has within two pixels.

    Another hinting of the text makes this up to 6, and a gain of 3 dB at least 48.
    """
    from PIL import Image
    from scipy.ndimage import maximum_filter, minimum_filter, uniform_filter
    one, other = (uniform_filter(np.asarray(Image.open(path).convert("RGB")), (9, 9, 1), np.float32)
                  for path in (first, second))
    assert one.shape == other.shape, first.name
    return max(np.maximum(a - maximum_filter(b, (3, 5, 1)), minimum_filter(b, (3, 5, 1)) - a).max()
               for a, b in [(one, other), (other, one)])


def test_the_gallery_shows_what_its_pipelines_draw(tmp_path):
    pytest.importorskip("PIL")
    if not (shutil.which("fc-list") and subprocess.check_output(["fc-list", "DejaVu Sans"])):
        pytest.skip("the gallery's font, DejaVu Sans, is not installed")
    if not all(map(Gst.ElementFactory.find, ["pngenc", "wavparse", "multifilesink", "compositor"])):
        pytest.skip("the good plugins are not installed")
    build = Path(os.environ["GST_PLUGIN_PATH"]).parent
    subprocess.run([sys.executable, DOCS / "make_gallery.py", "--build", build, "--output", tmp_path], check=True)
    shown = set(re.findall(r"\(gallery/(.+?)\)", (DOCS / "pictures.md").read_text(encoding="utf-8")))
    assert shown == set(os.listdir(tmp_path)) == set(os.listdir(DOCS / "gallery"))
    changed = [name for name in sorted(shown) if distance(DOCS / "gallery" / name, tmp_path / name) > 12]
    assert not changed, "if that is meant, run docs/make_gallery.py and look at the new pictures"
