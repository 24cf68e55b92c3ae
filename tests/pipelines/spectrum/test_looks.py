"""Overlays, themes, auto-range, the locate signal and changes of view, as applications use them."""

import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, play, run

SOUND = "audio/x-raw,rate=16000,channels=1"
BUZZ = f"audiotestsrc wave=saw freq=97 samplesperbuffer=1600 num-buffers=10 ! {SOUND}"
CLIP = "videotestsrc pattern=ball num-buffers=10 ! video/x-raw,format=GRAY8,width=64,height=64,framerate=10/1"


def pixels_of(sample):
    fields = sample.get_caps().get_structure(0)
    return np.frombuffer(bytes_of([sample]), np.uint8).reshape(fields.get_value("height"), fields.get_value("width"), 4)


def need(*factories):
    if not all(Gst.ElementFactory.find(name) for name in factories):
        pytest.skip(f"{factories} are not all installed")


def test_bars_go_over_cover_art_with_no_keying():
    need("compositor")
    picture = pixels_of(run(
        f"compositor name=mix ! video/x-raw,format=RGBA ! {SINK} "
        "videotestsrc pattern=solid-color foreground-color=0xff204080 num-buffers=20 ! mix. "
        f"{BUZZ} ! kfftspectrum view=bars legend=false transparent=true colors=#000000 peak-hold=0 "
        "! video/x-raw,width=320,height=240 ! mix.")[15])
    colours, counts = np.unique(picture.reshape(-1, 4), axis=0, return_counts=True)
    assert colours.tolist() == [[0, 0, 0, 255], [0x20, 0x40, 0x80, 255]] and counts.min() > 10000


@pytest.mark.parametrize("source", [BUZZ, "videotestsrc num-buffers=1 pattern=black"])
@pytest.mark.parametrize("name, alpha", [("BGRA", 3), ("RGBA", 3), ("ARGB", 0), ("AYUV", 0), ("BGRx", None)])
def test_the_page_is_clear_in_every_format_with_alpha(source, name, alpha):
    def last(properties):
        caps = f"video/x-raw,format={name},width=320,height=180"
        return pixels_of(run(f"{source} ! kfftspectrum {properties} ! {caps} ! {SINK}")[-1])

    if alpha is None:
        assert np.array_equal(last("transparent=true"), last(""))
    else:
        assert last("transparent=true")[90, 100, alpha] == 0 and last("")[..., alpha].min() == 255


def test_a_png_keeps_its_alpha():
    need("pngenc")
    png = bytes_of(run(f"{BUZZ} ! kfftspectrum view=overview transparent=true ! video/x-raw,width=64,height=32 "
                       f"! pngenc ! {SINK}"))
    assert png[25] == 6, "the colour type of RGBA"


def test_a_paused_player_finds_a_tone_under_the_mouse():
    found = []

    def look(pipeline):
        spectrum = pipeline.get_by_name("spectrum")
        green = pixels_of(pipeline.get_by_name("out").emit("pull-preroll"))[:, 300, 1]
        assert spectrum.emit("locate", 1, 1) is None
        rows = [y for y in range(360) if spectrum.emit("locate", 300.5, y + 0.5)]
        found.extend(spectrum.emit("locate", x, max(rows, key=lambda y: green[y]) + 0.5) for x in (300, 400))

    run(f"audiotestsrc freq=3000 volume=0.003 samplesperbuffer=1600 num-buffers=20 timestamp-offset=5000000000 "
        f"! {SOUND} ! kfftspectrum name=spectrum view=overview colormap=gray auto-range=true freq-scale=mel "
        f"! video/x-raw,format=RGBx,width=640,height=360 ! {SINK}", when_paused=look)
    first, second = found
    assert first.get_value("panel") == 0 and first.get_value("frequency") == pytest.approx(3000, abs=20)
    assert 5.8 < first.get_value("time") < second.get_value("time") < 6.5
    assert first.get_value("time") + first.get_value("age") == pytest.approx(7)
    assert first.get_value("max-db") == -50 and not first.has_field("level")
    assert Gst.ElementFactory.make("kfftspectrum").emit("locate", 300, 200) is None


def test_the_mean_spectrum_of_a_clip_is_one_picture_with_a_map():
    found = []
    samples = run(f"{CLIP} ! kfftspectrum name=spectrum view=average auto-range=true legend=false "
                  f"! video/x-raw,format=RGBx,width=64,height=64 ! {SINK}",
                  when_paused=lambda pipeline: found.append(pipeline.get_by_name("spectrum").emit("locate", 48, 16)))
    assert len(samples) == 1 and samples[0].get_buffer().duration == Gst.SECOND
    assert (found[0].get_value("horizontal"), found[0].get_value("vertical")) == pytest.approx((0.25, -0.25))


@pytest.mark.parametrize("source, view, other", [
    (BUZZ, "spectrogram", "bars"), (BUZZ, "spectrogram", "overview"), (BUZZ, "overview", "line"),
    (BUZZ, "average", "spectrogram"), (CLIP, "overview", "line"), (CLIP, "average", "spectrogram")])
def test_changing_the_view_and_back_keeps_the_history(source, view, other):
    def last(changes):
        def prepare(pipeline):
            def on_buffer(_, info):
                if name := changes.get(info.get_buffer().pts // (Gst.SECOND // 10)):
                    pipeline.get_by_name("spectrum").set_property("view", name)
                return Gst.PadProbeReturn.OK

            pipeline.get_by_name("spectrum").get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, on_buffer)

        played = play(f"{source} ! kfftspectrum name=spectrum view={view} span=1 legend=false "
                      f"! video/x-raw,format=RGBx,width=96,height=48 ! {SINK}", prepare)
        assert not played.warnings
        return pixels_of(played.samples[-1])

    assert np.array_equal(last({3: other, 6: view}), last({}))
