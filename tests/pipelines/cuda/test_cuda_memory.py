"""The video elements between GStreamer's own cudaupload and cudadownload, on the CUDA emulator."""

import os
import subprocess
from collections import Counter
from dataclasses import dataclass

import gst_launch
import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, play, run

FRAMES, WIDTH, HEIGHT = 6, 64, 36
CUDA = "video/x-raw(memory:CUDAMemory)"
NUMBERS = "application/x-kfft-spectrum"
SIZE = "format=BGRA,width=320,height=200"
PICTURE_BYTES = 320 * 200 * 4
DOWNLOAD = "cudadownload ! video/x-raw"
# Ends a branch without reading its pixels, and gives the file sink something else.
UNREAD = "fakesink fakesrc num-buffers=1"


def video(name="NV12", frames=FRAMES):
    return (f"videotestsrc pattern=ball foreground-color=0xff80c040 num-buffers={frames} ! "
            f"video/x-raw,format={name},width={WIDTH},height={HEIGHT}")


def on_card(name="NV12", frames=FRAMES):
    return f"{video(name, frames)} ! cudaupload ! {CUDA}"


@dataclass
class Result:
    status: int
    text: str
    data: bytes
    log: list[list[str]]

    def count(self, *start):
        return sum(line[:len(start)] == list(start) for line in self.log)

    def transfers(self, source, target):
        """The sizes of the copies from one kind of memory to another, with how often each was made."""
        copies = [line[1:] for line in self.log if line[0] == "copy"]
        return Counter(int(size) for start, end, size in copies if start in source and end in target)


@pytest.fixture
def launch(tmp_path):
    if subprocess.run(["gst-inspect-1.0", "--exists", "cudaupload"]).returncode != 0:
        pytest.skip("GStreamer's CUDA elements are not installed")

    def finish(pipeline, fails=False, **emulator):
        out, log = tmp_path / "out", tmp_path / "log"
        for path in (out, log):
            path.write_bytes(b"")
        settings = {f"KFFT_EMULATOR_{name.upper()}": str(value) for name, value in {"log": log, **emulator}.items()}
        status, text = gst_launch.run(
            ["gst-launch-1.0", "-v", *pipeline.split(), "!", "filesink", "buffer-mode=unbuffered", f"location={out}"],
            env={**os.environ, "LC_ALL": "C", **settings})
        assert status == int(fails), text
        return Result(status, text, out.read_bytes(), [line.split() for line in log.read_text().splitlines()])

    return finish


HOST = ("pinned", "pageable")
DEVICE = ("device",)


def floats(result):
    return np.frombuffer(result.data, "<f4")


def assert_same_pictures(found, expected):
    """A level on the edge between two colours may round either way."""
    assert len(found.data) == len(expected.data) > 0
    difference = np.frombuffer(found.data, np.uint8).astype(int) - np.frombuffer(expected.data, np.uint8)
    assert np.count_nonzero(difference) < difference.size / 200 and abs(difference).max() <= 8


@pytest.mark.parametrize("name", ["NV12", "P010_10LE", "BGRA"])
def test_frames_in_cuda_memory_give_the_cpus_numbers(launch, name):
    properties = "unit=magnitude smoothing=0.1"
    found = launch(f"{on_card(name)} ! kfftspectrum frames-in-flight=3 {properties} ! {NUMBERS}")
    expected = launch(f"{video(name)} ! kfftspectrum backend=software {properties} ! {NUMBERS}")
    assert floats(found) == pytest.approx(floats(expected), abs=1e-6)
    assert len(floats(found)) == FRAMES * WIDTH * HEIGHT
    assert "active-backend = cuda" in found.text and found.count("context", "primary") == 0


@pytest.mark.parametrize("seed", [0, 1, 3])
@pytest.mark.parametrize("view", ["spectrogram", "line", "spectrogram auto-range=true", "average"])
def test_pictures_in_cuda_memory_are_the_cpus(launch, view, seed):
    properties = f"view={view} smoothing=0.1 title=ball frames-in-flight=3"
    found = launch(f"{on_card()} ! kfftspectrum {properties} ! {CUDA},{SIZE} ! {DOWNLOAD}", seed=seed)
    assert_same_pictures(found, launch(f"{video()} ! kfftspectrum backend=software {properties} ! video/x-raw,{SIZE}"))


def added_by_more_frames(launch, pipeline, source, target):
    """What ten more frames add, which leaves out the work of starting."""
    few, many = (launch(pipeline(frames)) for frames in (FRAMES, FRAMES + 10))
    assert many.count("allocate") == few.count("allocate")
    return many.transfers(source, target) - few.transfers(source, target)


def test_no_pixel_crosses_the_bus_between_two_cuda_elements(launch):
    def with_kfft(frames):
        return f"{on_card(frames=frames)} ! kfftspectrum frames-in-flight=2 ! {CUDA},{SIZE} ! {UNREAD}"

    def without_kfft(frames):
        return f"{on_card(frames=frames)} ! {UNREAD}"

    assert added_by_more_frames(launch, with_kfft, DEVICE, HOST) == {}
    assert (added_by_more_frames(launch, with_kfft, HOST, DEVICE)
            == added_by_more_frames(launch, without_kfft, HOST, DEVICE))


def test_the_line_view_reads_back_only_its_curves(launch):
    def pipeline(frames):
        return f"{on_card(frames=frames)} ! kfftspectrum view=line ! video/x-raw"

    read = added_by_more_frames(launch, pipeline, DEVICE, HOST)
    assert 0 < sum(size * count for size, count in read.items()) <= 10 * 4 * (WIDTH + HEIGHT)


def test_the_meter_passes_cuda_memory_on_and_gives_the_cpus_figures(launch):
    def figures(source, properties, consumer):
        played = play(f"{source} ! kfftvideometer {properties} ! {consumer} ! {SINK}")
        return bytes_of(played.samples), [[each.get_value(name) for name in ("brightness", "sharpness", "shift-x")]
                                          for each in played.readings]

    pixels, found = figures(on_card(), "", f"{CUDA} ! {DOWNLOAD}")
    original, expected = figures(video(), "backend=software", "identity")
    assert pixels == original and len(found) == FRAMES
    assert np.array(found) == pytest.approx(np.array(expected), abs=0.01)


def test_the_meter_reads_back_only_its_numbers(launch):
    def with_meter(frames):
        return f"{on_card(frames=frames)} ! kfftvideometer ! {CUDA} ! {UNREAD}"

    read = added_by_more_frames(launch, with_meter, DEVICE, HOST)
    assert 0 < sum(size * count for size, count in read.items()) < 10 * WIDTH * HEIGHT
    assert (added_by_more_frames(launch, with_meter, HOST, DEVICE)
            == added_by_more_frames(launch, lambda frames: f"{on_card(frames=frames)} ! {UNREAD}", HOST, DEVICE))


def test_the_meter_carries_on_when_its_card_is_lost(launch):
    pipeline = f"{video()} ! kfftvideometer device=emul"
    found = launch(f"-m {pipeline}", lost_after=launches_before_the_last_frames(launch, pipeline))
    assert found.text.count("WARNING: from element") == 1 and found.text.count("shift-confidence") == FRAMES


def test_an_overview_of_frames_in_flight_is_the_cpus(launch):
    found = launch(f"{on_card()} ! kfftspectrum view=overview frames-in-flight=3 ! {CUDA},{SIZE} ! {DOWNLOAD}")
    assert_same_pictures(found, launch(f"{video()} ! kfftspectrum view=overview backend=software ! video/x-raw,{SIZE}"))


def test_pictures_stay_on_the_card_only_if_downstream_names_cuda_memory(launch):
    def output_caps(pipeline):
        lines = launch(pipeline).text.splitlines()
        return next(line for line in lines if "kfftspectrum0.GstPad:src: caps" in line)

    assert "CUDAMemory" in output_caps(f"{on_card()} ! kfftspectrum ! {DOWNLOAD}")
    assert "CUDAMemory" not in output_caps(f"{on_card()} ! kfftspectrum")
    assert "CUDAMemory" not in output_caps(f"{on_card()} ! kfftspectrum ! videoconvert")
    assert "CUDAMemory" not in output_caps(f"{video()} ! kfftspectrum ! {DOWNLOAD}")


@pytest.mark.parametrize("source, backend", [(video(), "auto"), (video(), "software"), (on_card(), "software")])
@pytest.mark.parametrize("consumer", [f"! {DOWNLOAD}", ""])
def test_any_source_and_backend_can_feed_cuda_memory(launch, source, backend, consumer):
    found = launch(f"{source} ! kfftspectrum backend={backend} ! {CUDA},{SIZE} {consumer}")
    if consumer:
        assert_same_pictures(found, launch(f"{video()} ! kfftspectrum backend=software ! video/x-raw,{SIZE}"))
    else:
        assert len(found.data) >= FRAMES * PICTURE_BYTES


@pytest.mark.parametrize("container", [NUMBERS, f"video/x-raw,{SIZE}", "video/x-raw,format=I420"])
def test_our_buffers_and_upstreams_are_pinned(launch, container):
    def pipeline(frames):
        return f"{video(frames=frames)} ! kfftspectrum backend=cuda frames-in-flight=3 ! {container}"

    few, many = launch(pipeline(FRAMES)), launch(pipeline(FRAMES + 10))
    assert many.count("copy", "pinned", "device") >= few.count("copy", "pinned", "device") + 10
    assert many.count("copy", "device", "pinned") >= few.count("copy", "device", "pinned") + 10
    for unwanted in [("copy", "pageable"), ("copy", "device", "pageable"), ("wait", "spinning"), ("allocate",)]:
        assert many.count(*unwanted) == few.count(*unwanted), unwanted


def test_plain_memory_serves_when_no_more_can_be_pinned(launch):
    pipeline = f"{video()} ! kfftspectrum backend=cuda frames-in-flight=3 ! {NUMBERS}"
    assert launch(pipeline, pinned_bytes=4096).data == launch(pipeline).data


def launches_before_the_last_frames(launch, pipeline):
    return launch(pipeline).count("launch") - 5


def test_a_card_lost_with_frames_in_flight_loses_none(launch):
    pipeline = f"{video()} ! kfftspectrum device=emul frames-in-flight=3 unit=magnitude ! {NUMBERS}"
    found = launch(pipeline, lost_after=launches_before_the_last_frames(launch, pipeline))
    assert found.text.count("WARNING: from element") == 1
    assert floats(found) == pytest.approx(floats(launch(pipeline)), abs=1e-6)


def test_frames_that_lie_on_a_lost_card_are_an_error(launch):
    pipeline = f"{on_card()} ! kfftspectrum frames-in-flight=3 ! {NUMBERS}"
    found = launch(pipeline, fails=True, lost_after=launches_before_the_last_frames(launch, pipeline))
    assert "lost with it" in found.text


@pytest.mark.parametrize("container", [f"video/x-raw,{SIZE}", f"{CUDA},{SIZE} ! {DOWNLOAD}"])
def test_the_work_follows_the_frames_into_another_context(launch, container):
    backends = set()

    def pictures(clips, properties, caps):
        def feed(pipeline):
            pipeline.get_by_name("kfft").connect("notify::active-backend",
                                                 lambda element, _: backends.add(element.props.active_backend))
            source = pipeline.get_by_name("in")
            pipeline.set_state(Gst.State.PAUSED)
            for sample in clips[0] + clips[1]:
                source.emit("push-sample", sample)
            source.emit("end-of-stream")

        played = play(f"appsrc name=in format=time ! kfftspectrum name=kfft {properties} ! {caps} ! {SINK}", feed)
        assert played.warnings == []
        return Result(0, "", bytes_of(played.samples), [])

    # Each pipeline has a context of its own, of which appsrc tells nothing.
    found = pictures([run(f"{on_card()} ! {SINK}") for _ in range(2)], "frames-in-flight=3", container)
    expected = pictures([run(f"{video()} ! {SINK}")] * 2, "backend=software", f"video/x-raw,{SIZE}")
    assert_same_pictures(found, expected)
    assert any(name.startswith("cuda") for name in backends)


def test_auto_takes_cuda_memory_even_if_no_compiler_suits_the_driver(launch):
    found = launch(f"{on_card()} ! kfftspectrum ! {CUDA},{SIZE} ! {DOWNLOAD}", driver=11020)
    assert "active-backend = cuda" not in found.text
    assert found.data == launch(f"{video()} ! kfftspectrum ! video/x-raw,{SIZE}").data
