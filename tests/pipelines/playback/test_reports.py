"""What the elements tell in their log, their warnings and their errors."""

import os
import shlex

import gst_launch
import pytest
from pipelines import NUMBERS, Gst


def launch(description, **environment):
    return gst_launch.run(["gst-launch-1.0", *shlex.split(description)], env={**os.environ, **environment})


@pytest.mark.parametrize("elements", [f"kfftspectrum ! {NUMBERS}", "kfftspectrum legend=false", "kfftmeter"])
def test_the_log_tells_caps_sizes_runs_and_the_backend(elements):
    first, _, rest = elements.partition(" ")
    status, log = launch(f"audiotestsrc num-buffers=3 ! {first} backend=software {rest} ! fakesink",
                         GST_DEBUG="kfft*:5")
    assert status == 0
    for words in ("rate=(int)44100", "output buffers of", "backend software", "a run starts at 0:00:00",
                  "after 3072 samples"):
        assert words in log


def first_error(description):
    pipeline = Gst.parse_launch(description + " ! fakesink")
    try:
        pipeline.set_state(Gst.State.PLAYING)
        return pipeline.get_bus().timed_pop_filtered(60 * Gst.SECOND, Gst.MessageType.ERROR).parse_error()
    finally:
        pipeline.set_state(Gst.State.NULL)


@pytest.mark.parametrize("description, domain, code, place", [
    ("audiotestsrc ! kfftmeter window-size=4096", Gst.LibraryError, "SETTINGS", "engine/"),
    (f"audiotestsrc ! kfftspectrum ! {NUMBERS},bins=7", Gst.LibraryError, "SETTINGS", "negotiation.cpp"),
    ("audiotestsrc ! kfftspectrum ! kfftinverse", Gst.StreamError, "FORMAT", "inverse_caps.cpp"),
    ("fakesrc sizetype=fixed sizemax=10 ! video/x-raw,format=GRAY8,width=8,height=8,framerate=1/1 ! kfftspectrum",
     Gst.StreamError, "FORMAT", "gst/common/"),
    ("videotestsrc ! kfftspectrum backend=cuda device=no-such-device", Gst.ResourceError, "FAILED", "engine/")])
def test_an_error_has_the_domain_of_its_cause_and_the_place_where_it_was_found(description, domain, code, place):
    failure, details = first_error(description)
    assert failure.matches(domain.quark(), getattr(domain, code)), failure
    assert place in details and "report.cpp" not in details


@pytest.mark.parametrize("source", ["audiotestsrc", "videotestsrc"])
def test_a_legend_without_a_font_comes_with_one_warning(tmp_path, source):
    if "without Pango" in launch("audiotestsrc num-buffers=1 ! kfftspectrum ! fakesink", GST_DEBUG="kfft:2")[1]:
        pytest.skip("this build draws no legend")
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    for legend, count in (("true", 1), ("false", 0)):
        status, output = launch(f"{source} num-buffers=3 ! kfftspectrum legend={legend} ! fakesink",
                                FONTCONFIG_FILE=str(tmp_path / "fonts.conf"))
        assert status == 0 and output.count("no font is installed") == count
