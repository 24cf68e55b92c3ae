"""kfftglspectrum and the ocean as a user runs them, on the API that GST_GL_API names."""

import gc
import os
import random
import subprocess
import threading
from pathlib import Path

import gst_launch
import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, run, wait_for_end

GREY = "colormap=gray min-db=-100 max-db=0"


def launch(description, **environment):
    command = ["gst-launch-1.0", "-q", *description.split()]
    return gst_launch.run(command, env=os.environ | environment)


@pytest.fixture(scope="module", autouse=True)
def one_display():
    """Each pipeline would make a display of its own, and on EGL the end of one can take the others with it."""
    if launch("videotestsrc num-buffers=1 ! glupload ! gldownload ! fakesink")[0] != 0:
        pytest.skip("there is no GL context")
    parse = Gst.parse_launch
    keeper = parse("videotestsrc ! glupload ! fakesink")
    keeper.set_state(Gst.State.PAUSED)
    assert keeper.get_state(60 * Gst.SECOND)[0] == Gst.StateChangeReturn.SUCCESS
    display = keeper.get_bus().pop_filtered(Gst.MessageType.HAVE_CONTEXT).parse_have_context()

    def parse_and_share(description):
        pipeline = parse(description)
        pipeline.set_context(display)
        return pipeline

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Gst, "parse_launch", parse_and_share)
        yield
    keeper.set_state(Gst.State.NULL)


def frames(width, height, count=1, layout="GRAY8", pattern="smpte"):
    return (f"videotestsrc pattern={pattern} horizontal-speed=3 num-buffers={count} ! "
            f"video/x-raw,format={layout},width={width},height={height}")


def on_gl(properties="", size=""):
    return f"glupload ! kfftglspectrum name=ours {properties} ! gldownload ! video/x-raw,format=RGBA{size}"


def on_cpu(properties="", size=""):
    return f"kfftspectrum name=ours legend=false backend=software {properties} ! video/x-raw,format=RGBA{size}"


def pixels_of(sample):
    fields = sample.get_caps().get_structure(0)
    shape = fields.get_value("height"), fields.get_value("width"), 4
    return np.frombuffer(bytes_of([sample]), np.uint8).reshape(shape).astype(int)


def assert_same(found, expected, step=1, share=0.003):
    """`step` is the most that two neighbours in the palette differ by."""
    assert len(found) == len(expected) > 0
    for ours, theirs in zip(found, expected):
        assert ours.get_buffer().pts == theirs.get_buffer().pts
        assert pixels_of(ours).shape == pixels_of(theirs).shape
        difference = abs(pixels_of(ours) - pixels_of(theirs)).max(axis=2)
        assert difference.max() <= step
        assert np.count_nonzero(difference) <= 2 + share * difference.size


def compare(source, properties=GREY, size="", **tolerance):
    found, expected = (run(f"{source} ! {way(properties, size)} ! {SINK}") for way in (on_gl, on_cpu))
    assert_same(found, expected, **tolerance)
    return found


@pytest.mark.parametrize("width, height", [(1, 1), (2, 2), (3, 3), (1, 97), (97, 1), (1366, 768), (2003, 53)])
def test_the_picture_equals_kfftspectrums(width, height):
    compare(frames(width, height))


def readable_formats(structure=0):
    """The sink pad's first structure is textures, and its second plain frames."""
    sink = next(pad for pad in Gst.ElementFactory.find("kfftglspectrum").get_static_pad_templates()
                if pad.name_template == "sink")
    return sink.get_caps().to_string().split("{")[1 + structure].split("}")[0].replace(",", " ").split()


def test_players_do_not_offer_it_for_music():
    assert "Visualization" not in Gst.ElementFactory.find("kfftglspectrum").get_metadata("klass")


def test_every_format_gives_kfftspectrums_picture():
    assert {"RGBA", "I420", "NV12", "P010_10LE", "Y210", "Y410", "GBR"} <= set(readable_formats())
    for layout in readable_formats():
        print(layout)
        compare(frames(45, 27, layout=layout), GREY + " detrend=none")
    for colorimetry in ("1:4:0:0", "1:0:0:0"):
        compare(frames(46, 28, layout="I420") + f",colorimetry={colorimetry}", GREY + " detrend=none")


def test_every_format_of_a_plain_frame_needs_no_glupload():
    assert {"I420_10LE", "v210", "GBR_10BE"} <= set(readable_formats(1))
    # One pipeline, so that the shaders are built once.
    pictures = []
    for way in on_gl, on_cpu:
        sources = " ".join(f"{frames(45, 27, layout=layout)} ! all." for layout in readable_formats(1))
        element = way(GREY + " detrend=none").replace("glupload !", "")
        pictures.append(run(f"concat name=all ! {element} ! {SINK} {sources}"))
    assert len(pictures[0]) == len(readable_formats(1))
    assert_same(*pictures)


@pytest.mark.parametrize("size", [",width=7,height=5", ",width=1,height=90", ",width=300,height=2"])
def test_a_much_reduced_picture_equals_kfftspectrums(size):
    compare(frames(300, 200, 2), GREY + " smoothing=0.1", size)


@pytest.mark.parametrize("seed", range(12))
def test_properties_and_picture_sizes_act_as_in_kfftspectrum(seed):
    draw = random.Random(seed)
    choices = {"window": ["hann", "hamming", "blackman", "flattop", "kaiser", "rectangular"], "kaiser-beta": [2, 9],
               "detrend": ["auto", "none", "mean"], "normalization": ["amplitude", "density", "none"],
               "unit": ["db", "power", "complex"], "smoothing": [0, 0.05]}
    properties = " ".join(f"{name}={draw.choice(values)}" for name, values in choices.items())
    size = f",width={draw.randint(1, 150)},height={draw.randint(1, 150)}"
    compare(frames(draw.randint(8, 120), draw.randint(8, 120), 3), "colormap=gray " + properties, size)


@pytest.mark.parametrize("properties", ["", "colormap=viridis max-db=-50", "unit=phase smoothing=1 detrend=none"])
def test_colours_are_kfftspectrums(properties):
    """With the mean removed, DC holds only rounding, whose phase is chance."""
    source = frames(75, 64, pattern="snow")
    assert len(np.unique(pixels_of(compare(source, properties, step=5)[0]).reshape(-1, 4), axis=0)) > 40


def test_a_flat_frame_is_silent():
    source = frames(203, 101, layout="RGBA", pattern="solid-color foreground-color=0xff8a4b31")
    [picture] = compare(source, "colormap=gray min-db=-200 max-db=-199")
    assert not pixels_of(picture)[..., :3].any()


def test_real_footage_straight_from_the_decoder_and_after_a_seek():
    clip = Path(os.environ.get("KFFT_SHARED", "")) / "media" / "bigbuckbunny.mp4"
    if not clip.exists():
        pytest.skip("the folder of real media is absent")
    if not any(Gst.ElementFactory.find(name) for name in ("avdec_h264", "openh264dec")):
        pytest.skip("there is no H.264 decoder")

    def seek(pipeline):
        assert pipeline.seek(1, Gst.Format.TIME, Gst.SeekFlags.FLUSH | Gst.SeekFlags.ACCURATE,
                             Gst.SeekType.SET, 200 * Gst.MSECOND, Gst.SeekType.SET, 320 * Gst.MSECOND)

    source = f'filesrc location="{clip}" ! decodebin ! video/x-raw'
    assert_same(*(run(f"{source} ! {way('colormap=gray smoothing=1')} ! {SINK}", when_paused=seek)
                  for way in (on_gl, on_cpu)))


def test_the_properties_are_kfftspectrums():
    ours, theirs = (Gst.ElementFactory.make(name) for name in ("kfftglspectrum", "kfftspectrum"))
    names = [spec.name for spec in ours.list_properties() if spec.owner_type == ours.__gtype__]
    assert len(names) >= 9
    for name in names:
        assert ours.get_property(name) == theirs.get_property(name)


def next_picture(sink):
    sample = sink.emit("try-pull-sample", 60 * Gst.SECOND)
    assert sample, "no picture came"
    # appsink 1.22 writes to its own sample when it is flushed, so that one cannot be kept.
    return Gst.Sample.new(sample.get_buffer(), sample.get_caps(), None, None)


def drive(way, script, warnings=None):
    """Each step is a frame's (width, height), a dict of properties, a picture's size as text, "flush" or "gap"."""
    pipeline = Gst.parse_launch(f"appsrc name=in format=time ! {way(GREY + ' smoothing=0.2')} ! "
                                f"capsfilter name=size ! {SINK} async=false")
    source, ours, size, sink = map(pipeline.get_by_name, ("in", "ours", "size", "out"))
    noise = np.random.default_rng(1)
    pictures = []
    pipeline.set_state(Gst.State.PLAYING)
    try:
        for index, step in enumerate(script):
            if isinstance(step, dict):
                for name, value in step.items():
                    Gst.util_set_object_arg(ours, name, str(value))
            elif step == "flush":
                pad = ours.get_static_pad("sink")
                segment = pad.get_sticky_event(Gst.EventType.SEGMENT, 0)
                for event in Gst.Event.new_flush_start(), Gst.Event.new_flush_stop(False), segment:
                    pad.send_event(event)
            elif step == "gap":
                hole = Gst.Buffer.new()
                hole.set_flags(Gst.BufferFlags.GAP)
                assert ours.get_static_pad("sink").chain(hole) == Gst.FlowReturn.OK
            elif isinstance(step, str):
                size.set_property("caps", Gst.Caps.from_string("video/x-raw," + step))
            else:
                caps = f"video/x-raw,format=RGBA,width={step[0]},height={step[1]},framerate=30/1"
                frame = Gst.Buffer.new_wrapped(noise.bytes(4 * step[0] * step[1]))
                frame.pts = index * Gst.SECOND // 30
                source.emit("push-sample", Gst.Sample.new(frame, Gst.Caps.from_string(caps), None, None))
                pictures.append(next_picture(sink))
        while warnings is not None and (message := pipeline.get_bus().pop_filtered(Gst.MessageType.WARNING)):
            warnings.append(message.parse_warning()[0].message)
    finally:
        pipeline.set_state(Gst.State.NULL)
    return pictures


def test_changes_in_mid_stream_act_as_in_kfftspectrum():
    script = [(32, 20), (32, 20), {"max-db": -20}, (32, 20), "flush", (32, 20), "gap", (32, 20), (47, 9), (47, 9),
              {"window": "blackman"}, (47, 9), "width=20,height=30", (47, 9), (64, 64), {"smoothing": 0}, (64, 64)]
    assert_same(drive(on_gl, script), drive(on_cpu, script))


def test_a_property_that_changes_no_value_keeps_the_smoothing():
    ours = Gst.ElementFactory.make("kfftglspectrum")
    same = {"window": "hann", "kaiser-beta": 3, "detrend": "mean", "normalization": "amplitude", "unit": "power",
            "smoothing": 0.2, "min-db": -100, "max-db": 0, "colormap": "gray"}
    for name in same:
        assert ours.find_property(name)
    changed = drive(on_gl, [step for name, value in same.items() for step in ((32, 20), {name: value})] + [(32, 20)])
    plain = drive(on_gl, [step for _ in same for step in ((32, 20), {})] + [(32, 20)])
    assert bytes_of(changed) == bytes_of(plain)


def test_sliders_that_cross_warn_once_and_keep_the_last_range():
    def script(*levels):
        return [(32, 20), *(step for level in levels for step in ({"min-db": level}, (32, 20)))]

    warnings = []
    assert bytes_of(drive(on_gl, script(5, 6, -60), warnings)) == bytes_of(drive(on_gl, script(-100, -100, -60)))
    assert len(warnings) == 1 and "min-db" in warnings[0]


def test_a_capture_time_is_passed_on_and_the_orientation_is_not():
    pipeline = Gst.parse_launch("appsrc name=in format=time caps=video/x-raw,format=RGBA,width=8,height=8,framerate=1/1"
                                ' ! taginject tags="image-orientation=rotate-90,title=kept" ! kfftglspectrum ! ' + SINK)
    clock = Gst.Caps.from_string("timestamp/x-ntp")
    frame = Gst.Buffer.new_wrapped(bytes(256))
    frame.add_reference_timestamp_meta(clock, 12345, 1)
    pipeline.set_state(Gst.State.PLAYING)
    try:
        pipeline.get_by_name("in").emit("push-buffer", frame)
        sink = pipeline.get_by_name("out")
        picture = next_picture(sink).get_buffer()
        assert picture.get_reference_timestamp_meta(clock).timestamp == 12345
        tags = sink.get_static_pad("sink").get_sticky_event(Gst.EventType.TAG, 0)
        assert "kept" in tags.parse_tag().to_string() and "orientation" not in tags.parse_tag().to_string()
    finally:
        pipeline.set_state(Gst.State.NULL)


def test_properties_may_change_from_another_thread():
    pipeline = Gst.parse_launch(f"{frames(40, 30, 150)} ! {on_gl()} ! {SINK}")
    ours, done, draw = pipeline.get_by_name("ours"), threading.Event(), random.Random(1)

    def meddle():
        while not done.wait(0.002):
            ours.set_property(*draw.choice([("window", draw.randrange(7)), ("smoothing", draw.randrange(2)),
                                            ("unit", draw.randrange(5)), ("colormap", draw.randrange(6))]))

    thread = threading.Thread(target=meddle)
    thread.start()
    pipeline.set_state(Gst.State.PLAYING)
    try:
        wait_for_end(pipeline)
        assert len(list(iter(lambda: pipeline.get_by_name("out").emit("try-pull-sample", 0), None))) == 150
    finally:
        done.set()
        thread.join()
        pipeline.set_state(Gst.State.NULL)


def test_sixteen_pipelines_at_once_agree():
    pipelines = [Gst.parse_launch(f"{frames(33, 20, 2)} ! {on_gl()} ! {SINK}") for _ in range(16)]
    try:
        for pipeline in pipelines:
            pipeline.set_state(Gst.State.PLAYING)
        outputs = {bytes_of([next_picture(each.get_by_name("out")) for _ in range(2)]) for each in pipelines}
    finally:
        for pipeline in pipelines:
            pipeline.set_state(Gst.State.NULL)
    assert len(outputs) == 1


def test_stopping_while_shaders_are_built_does_no_harm():
    pipeline = Gst.parse_launch(f"{frames(43 * 3, 53, pattern='circular')} ! {on_gl()} ! {SINK}")
    for milliseconds in range(0, 100, 10):
        pipeline.set_state(Gst.State.PAUSED)
        pipeline.get_state(milliseconds * Gst.MSECOND)
        assert pipeline.set_state(Gst.State.NULL) == Gst.StateChangeReturn.SUCCESS
    pipeline.set_state(Gst.State.PLAYING)
    try:
        assert pixels_of(next_picture(pipeline.get_by_name("out"))).shape == (53, 129, 4)
    finally:
        pipeline.set_state(Gst.State.NULL)


def test_many_starts_and_stops_leave_nothing_behind():
    def use():
        gc.collect()
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return np.array([resident, len(os.listdir("/proc/self/task")), len(os.listdir("/proc/self/fd"))])

    pipeline = Gst.parse_launch(f"{frames(256, 128, pattern='circular')} ! {on_gl()} ! {SINK}")
    pictures = set()
    for start in range(10 + int(os.environ.get("KFFT_GL_STARTS", 30))):
        if start == 10:
            before = use()
        pipeline.set_state(Gst.State.PLAYING)
        wait_for_end(pipeline)
        pictures.add(bytes_of([pipeline.get_by_name("out").emit("try-pull-sample", 0)]))
        pipeline.set_state(Gst.State.NULL)
    growth = use() - before
    assert len(pictures) == 1
    print("growth in bytes, threads and descriptors:", growth)
    assert all(growth <= [8 << 20, 1, 0])


@pytest.mark.parametrize("description, cause", [
    (f"{frames(16385, 2)} ! {on_gl()}", "frame width"),
    (f"{frames(8, 8)} ! {on_gl(size=',height=16385')}", "picture height"),
    (f"{frames(8, 8)} ! {on_gl(size=',width=16384,height=16384')}", "16384x16384"),
    (f"{frames(8, 8)} ! {on_gl('min-db=0 max-db=-10')}", "min-db"),
])
def test_what_cannot_work_is_named(description, cause):
    with pytest.raises(AssertionError, match=cause):
        run(f"{description} ! {SINK}")


@pytest.mark.parametrize("override", [{"MESA_EXTENSION_OVERRIDE": "-GL_EXT_color_buffer_float"},
                                      {"MESA_GLES_VERSION_OVERRIDE": "2.0"}])
def test_no_float_targets_is_a_clear_error(override):
    driver = launch("videotestsrc num-buffers=1 ! glupload ! fakesink", GST_DEBUG="glcontext:4")[1]
    if os.environ.get("GST_GL_API") != "gles2" or "Mesa" not in driver:
        pytest.skip("only Mesa's GLES can be made to lack them")
    status, output = launch(f"{frames(8, 8)} ! {on_gl()} ! fakesink", **override)
    assert status == 1 and "needs float targets" in output.splitlines()[0]


def test_a_buffer_that_holds_no_texture_is_a_clear_error():
    caps = "video/x-raw(memory:GLMemory),format=RGBA,width=4,height=4,framerate=1/1,texture-target=2D"
    with pytest.raises(AssertionError, match="does not hold the texture"):
        run(f'appsrc name=in caps="{caps}" ! kfftglspectrum ! {SINK}', bytes(64))


def ocean(*arguments):
    if not os.environ.get("KFFT_OCEAN"):
        pytest.skip("the examples were not built")
    return subprocess.run([os.environ["KFFT_OCEAN"], *arguments], capture_output=True, text=True, timeout=300)


def test_the_ocean_moves_under_a_still_sky(tmp_path):
    film = tmp_path / "a sea ! of text.webm"
    result = ocean("--width=160", "--height=90", "--seconds=0.2", film)
    assert result.returncode == 0, result.stderr
    decoded = run(f'filesrc location="{film}" ! decodebin ! videoconvert ! video/x-raw,format=RGBA ! {SINK}')
    pictures = np.array([pixels_of(each)[..., :3] for each in decoded])
    sky, water = pictures[:, :20], pictures[:, 45:]
    assert len(pictures) == 6
    assert sky.mean() > water.mean() + 40 and water[..., 2].mean() > water[..., 0].mean() + 20
    assert abs(water[-1] - water[0]).mean() > 3 > abs(sky[-1] - sky[0]).mean()


@pytest.mark.parametrize("argument, cause", [("sea.gif", "must end in"), ("--wind=nan", "--wind"),
                                             ("--width=0", "--width"), ("absent/sea.png", "absent/sea.png")])
def test_the_ocean_names_a_bad_argument(argument, cause):
    result = ocean(argument)
    assert result.returncode == 1 and cause in result.stderr


@pytest.mark.parametrize("properties", ["colors=#102030,#ff8800", "theme=light colormap=gray", "transparent=true"])
def test_colours_themes_and_transparency_are_the_cpus(properties):
    source = frames(64, 64, pattern="snow")
    plain, shaded = (pixels_of(run(f"{source} ! {way(properties)} ! {SINK}")[0]) for way in (on_cpu, on_gl))
    assert np.mean(plain != shaded) < 0.01
