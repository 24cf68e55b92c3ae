"""The right values of kfftvideometer, on each backend that can run here."""

import os
from functools import cache

import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, play, run, wait_for_end
from scipy.ndimage import gaussian_filter

FIGURES = ["brightness", "sharpness", "shift-x", "shift-y", "shift-confidence"]
CURVES = ["horizontal", "vertical", "radial"]
# A device builds kernels for each size, so the tests share two: one even and one odd.
SIZES = [(256, 144), (201, 135)]
CERTAIN = pytest.approx(1, abs=1e-4)


def sample_of(frame, index):
    height, width = frame.shape
    rows = np.pad(np.clip(np.rint(frame), 0, 255).astype(np.uint8), [(0, 0), (0, -width % 4)])
    buffer = Gst.Buffer.new_wrapped(rows.tobytes())
    buffer.pts, buffer.duration = index * 40 * Gst.MSECOND, 40 * Gst.MSECOND
    caps = Gst.Caps.from_string(f"video/x-raw,format=GRAY8,width={width},height={height},framerate=25/1")
    return Gst.Sample.new(buffer, caps, None, None)


def readings_of(played):
    readings = [{name: fields.get_value(name) for name in FIGURES}
                | {name: np.frombuffer(fields.get_value(name).get_data(), "<f4") for name in CURVES}
                for fields in played.readings if fields.get_name() == "kfftvideometer"]
    assert all(np.isfinite(value).all() for reading in readings for value in reading.values())
    return readings


def measure(frames, properties):
    """Frames hold grey levels from 0 to 255."""
    def feed(pipeline):
        source = pipeline.get_by_name("in")
        pipeline.set_state(Gst.State.PAUSED)
        for index, frame in enumerate(frames):
            source.emit("push-sample", sample_of(frame, index))
        source.emit("end-of-stream")

    readings = readings_of(play(f"appsrc name=in format=time ! kfftvideometer {properties} ! {SINK}", feed))
    assert len(readings) == len(frames)
    return readings


@cache
def refusal_of(backend):
    try:
        measure([np.zeros(SIZES[0][::-1])], f"backend={backend}")
    except AssertionError as failure:
        return str(failure)


@pytest.fixture(params=["auto", "software", "opencl", "cuda"])
def backend(request):
    if refusal := refusal_of(request.param):
        assert request.param == "opencl" or request.param == "cuda" and "KFFT_TEST_NEEDS_DEVICE" not in os.environ
        pytest.skip(refusal)
    return f"backend={request.param}"


@cache
def frames_of(clip, count):
    samples = run(f'filesrc location="{clip}" ! decodebin ! video/x-raw ! identity eos-after={count + 1}'
                  f" ! videoconvert ! video/x-raw,format=GRAY8 ! {SINK}")
    width = samples[0].get_caps().get_structure(0).get_value("width")
    return [np.frombuffer(bytes_of([sample]), np.uint8).reshape(-1, width).astype(float) for sample in samples]


@pytest.fixture
def bunny(shared):
    return frames_of(shared / "media/bigbuckbunny.mp4", 1)[0]


def reduced_crop(frame, size, right=0, down=0):
    """A quarter of the size, with the content moved by that many pixels of the original."""
    width, height = size
    top, left = (frame.shape[0] - 4 * height) // 2 - down, (frame.shape[1] - 4 * width) // 2 - right
    return frame[top:top + 4 * height, left:left + 4 * width].reshape(height, 4, width, 4).mean(axis=(1, 3))


def texture(size, seed=0):
    smooth = gaussian_filter(np.random.default_rng(seed).normal(size=size[::-1]), 1, mode="wrap")
    return 128 + 100 * smooth


@pytest.mark.parametrize("size", SIZES)
def test_shifts_of_real_footage_are_right_to_a_fiftieth_of_a_pixel(bunny, backend, size):
    random = np.random.default_rng(1)
    places = np.vstack([[(-20, 20), (20, -20), (20, -20)], random.integers(-20, 21, (13, 2))])
    frames = [reduced_crop(bunny, size, *place) + random.normal(size=size[::-1]) for place in places]
    readings = measure(frames, backend)[1:]
    errors = [(each["shift-x"], each["shift-y"]) for each in readings] - np.diff(places, axis=0) / 4
    assert np.sqrt(np.mean(np.sum(errors**2, axis=1))) < 0.02
    assert all(0.5 < each["shift-confidence"] <= 1 for each in readings)


@pytest.mark.parametrize("size", SIZES)
def test_confidence_is_low_across_a_cut(shared, bunny, backend, size):
    bottle = frames_of(shared / "media/bottle-detection.mp4", 1)[0]
    scenes = [reduced_crop(bunny, size), bottle[:2 * size[1]:2, :2 * size[0]:2], bunny[:size[1], :size[0]],
              bunny[-size[1]:, -size[0]:], texture(size)]
    assert all(each["shift-confidence"] < 0.25 for each in measure(scenes, backend))


@pytest.mark.parametrize("size", SIZES)
def test_brightness_and_sharpness_equal_the_reference_and_sharpness_falls_with_blur(reference, bunny, backend, size):
    frames = [np.rint(gaussian_filter(reduced_crop(bunny, size), blur)) for blur in (0, 0.5, 0.8, 1.2, 1.8, 2.5)]
    readings = measure(frames, backend)
    for frame, reading in zip(frames, readings):
        expected = reference.video_meter(frame / 255)
        assert reading["brightness"] == pytest.approx(expected["brightness"], abs=1e-6)
        assert reading["sharpness"] == pytest.approx(expected["sharpness"], abs=0.01)
    assert (np.diff([each["sharpness"] for each in readings]) < -1).all()


@pytest.mark.parametrize("size", SIZES)
def test_curves_are_the_mean_power_at_each_frequency(reference, backend, size):
    frame = np.rint(texture(size))
    power = reference.video(frame / 255, unit="power").ravel()
    down, across = np.meshgrid(*(abs(np.arange(side) - side // 2) for side in frame.shape), indexing="ij")
    rings = np.floor(np.sqrt((across / size[0])**2 + (down / size[1])**2) * min(size) + 0.5).astype(int)
    reading = measure([frame], backend)[0]
    for name, groups, side in zip(CURVES, (across.ravel(), down.ravel(), rings.ravel()), (*size, min(size))):
        expected = (np.bincount(groups, power) / np.bincount(groups))[1:side // 2 + 1]
        assert reading[name][1:] == pytest.approx(10 * np.log10(expected), abs=0.01), name


def test_first_and_flat_frames_have_no_confidence(backend):
    scene, grey = texture(SIZES[0]), np.full(SIZES[0][::-1], 77)
    readings = measure([scene, scene, grey, grey, 0 * grey, scene, scene], backend)
    assert [each["shift-confidence"] for each in readings] == [0, CERTAIN, 0, 0, 0, 0, CERTAIN]
    assert [(each["sharpness"], each["shift-x"], each["shift-y"]) for each in readings[2:5]] == [(-200, 0, 0)] * 3
    assert readings[2]["brightness"] == pytest.approx(77 / 255) and (readings[2]["radial"] == -200).all()


def test_a_change_of_size_starts_the_motion_afresh(backend):
    first, second = (texture(size) for size in SIZES)
    readings = measure([first, first, second, second], backend)
    assert [round(each["shift-confidence"]) for each in readings] == [0, 1, 0, 1]
    assert readings[2]["shift-confidence"] == 0


def test_a_flush_starts_the_motion_afresh(backend):
    width, height = SIZES[0]
    pipeline = Gst.parse_launch(f"videotestsrc pattern=zone-plate kx2=20 ky2=20 ! video/x-raw,format=GRAY8,"
                                f"width={width},height={height},framerate=25/1 ! kfftvideometer {backend} ! fakesink")
    found = []
    try:
        pipeline.set_state(Gst.State.PAUSED)
        pipeline.get_state(120 * Gst.SECOND)
        assert pipeline.seek(1, Gst.Format.TIME, Gst.SeekFlags.FLUSH, Gst.SeekType.SET, 0, Gst.SeekType.SET,
                             100 * Gst.MSECOND)
        pipeline.set_state(Gst.State.PLAYING)
        wait_for_end(pipeline, lambda fields: found.append(fields.get_value("shift-confidence")))
    finally:
        pipeline.set_state(Gst.State.NULL)
    assert found == [0, 0, CERTAIN, CERTAIN]


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (1, 64), (64, 1), (3, 5), (17, 9), (31, 33), (97, 53), (600, 7)])
@pytest.mark.parametrize("cpu", ["auto", "software"])
def test_any_size_gives_finite_figures_that_equal_the_reference(reference, cpu, size):
    frames = np.random.default_rng(2).integers(0, 256, (3, *size[::-1]))
    for frame, reading in zip(frames, measure(frames, f"backend={cpu} window=hann")):
        assert reading["brightness"] == pytest.approx(frame.mean() / 255, abs=1e-6)
        assert 0 <= reading["shift-confidence"] <= 1
        if max(size) > 2:
            assert reading["sharpness"] == pytest.approx(reference.video_meter(frame / 255)["sharpness"], abs=0.01)


@pytest.mark.parametrize("axis, moved, still", [(1, "shift-x", "shift-y"), (0, "shift-y", "shift-x")])
def test_a_single_row_or_column_moves_along_itself(axis, moved, still):
    line = np.expand_dims(texture((200, 1))[0], 1 - axis)
    reading = measure([line, np.roll(line, 3, axis)], "")[1]
    assert reading[moved] == pytest.approx(3, abs=0.05) and reading[still] == 0


def test_of_two_motions_the_stronger_is_given_wherever_it_falls_between_pixels(backend):
    near, far = texture(SIZES[0], 1) - 128, 0.9 * (texture(SIZES[0], 2) - 128)
    moved = np.roll(near, (5, 7), (0, 1)) + np.roll(far, (-6, -8), (0, 1))
    reading = measure([128 + near + far, 128 + moved], backend)[1]
    assert (reading["shift-x"], reading["shift-y"]) == pytest.approx((7, 5), abs=0.1)


def test_threads_change_no_figure():
    frames = [np.roll(texture((1280, 720)), step, 1) for step in (0, 3)]
    one, two = (measure(frames, f"backend=software n-threads={threads}")[1] for threads in (1, 2))
    assert all(np.array_equal(one[name], two[name]) for name in one)


def test_unit_shapes_only_the_curves():
    plain, power = (measure([texture(SIZES[0])], f"unit={unit}")[0] for unit in ("db", "power"))
    assert 10 * np.log10(power["radial"]) == pytest.approx(plain["radial"], abs=1e-3)
    assert power["sharpness"] == plain["sharpness"]


@pytest.mark.parametrize("setting", ["unit=phase", "unit=complex", "detrend=none"])
def test_options_with_no_meaning_are_refused_by_name(setting):
    with pytest.raises(AssertionError, match=setting.partition("=")[0]):
        play(f"videotestsrc num-buffers=1 ! kfftvideometer {setting} ! {SINK}")


def test_every_format_of_kfftspectrum_passes_and_reads_alike():
    def formats_of(name):
        templates = Gst.ElementFactory.find(name).get_static_pad_templates()
        caps = next(each for each in templates if each.name_template == "sink").get_caps()
        return [caps.get_structure(index).to_string() for index in range(caps.get_size())
                if caps.get_structure(index).has_name("video/x-raw")]

    assert formats_of("kfftvideometer") == formats_of("kfftspectrum")
    found = [readings_of(play(f"videotestsrc pattern=circular num-buffers=1 ! video/x-raw,format={name},width=192,"
                              f"height=128 ! kfftvideometer ! {SINK}"))[0]
             for name in ("GRAY8", "NV12", "YUY2", "BGRx", "P010_10LE", "v210", "NV12_64Z32")]
    for reading in found:
        assert reading["brightness"] == pytest.approx(found[0]["brightness"], abs=0.01)
        assert reading["sharpness"] == pytest.approx(found[0]["sharpness"], abs=0.1)


def test_playbin_takes_it_as_its_video_filter(shared):
    player = Gst.parse_launch(f'playbin uri={(shared / "media/bigbuckbunny.mp4").resolve().as_uri()} flags=video'
                              ' video-filter=kfftvideometer video-sink="fakesink sync=false num-buffers=5"')
    times = []
    try:
        player.set_state(Gst.State.PLAYING)
        wait_for_end(player, lambda fields: times.extend([fields.get_value("stream-time")]
                                                         if fields.has_name("kfftvideometer") else []))
    finally:
        player.set_state(Gst.State.NULL)
    assert times[:5] == [index * 40 * Gst.MSECOND for index in range(5)]


@pytest.mark.parametrize("colorimetry, white", [("1:0:0:0", 255), ("1:4:0:0", 255), ("2:0:0:0", 235), ("0:0:0:0", 235)])
def test_the_stated_range_holds_with_no_matrix(colorimetry, white):
    def feed(pipeline):
        pipeline.set_state(Gst.State.PAUSED)
        pipeline.get_by_name("in").emit("push-buffer", Gst.Buffer.new_wrapped(bytes([white]) * 384))
        pipeline.get_by_name("in").emit("end-of-stream")

    caps = f"video/x-raw,format=I420,width=16,height=16,framerate=25/1,colorimetry=(string){colorimetry}"
    [reading] = readings_of(play(f'appsrc name=in format=time caps="{caps}" ! kfftvideometer ! {SINK}', feed))
    assert reading["brightness"] == pytest.approx(1)
