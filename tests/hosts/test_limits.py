"""The limits, in processes of their own whose address space is limited as by `ulimit -v`."""

import os
import resource
import subprocess

import gst_launch
import pytest

NUMBERS = "application/x-kfft-spectrum"


def launch(pipeline, megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    # Each further arena of glibc's reserves 64 MB.
    status, output = gst_launch.run(["gst-launch-1.0", "--no-fault", "-q", *pipeline.split()], preexec_fn=limit,
                                    env={**os.environ, "MALLOC_ARENA_MAX": "1", "LC_ALL": "C"})
    assert status >= 0, f"signal {-status} ended it: {output}"
    return status, output


@pytest.fixture(scope="module", autouse=True)
def registry():
    """Scanning other plugins needs more room than the tests leave."""
    subprocess.run(["gst-inspect-1.0", "kfftspectrum"], check=True, stdout=subprocess.DEVNULL)


def sound(channels=1, samples=1024, buffers=4):
    return (f"audiotestsrc wave=square samplesperbuffer={samples} num-buffers={buffers}"
            f" ! audio/x-raw,format=S16LE,rate=48000,channels={channels},channel-mask=(bitmask)0")


def frames(width, height):
    """This source has its one buffer before the element negotiates, and so never runs short itself."""
    return (f"filesrc location=/dev/zero blocksize={width * height} num-buffers=1"
            f" ! video/x-raw,format=GRAY8,width={width},height={height},framerate=1/1")


def picture(width, height):
    return f"video/x-raw,width={width},height={height}"


@pytest.mark.parametrize("pipeline, setting", [
    (f"{sound()} ! kfftspectrum fft-size=4194305", "fft-size (4194305)"),
    (f"{sound()} ! kfftspectrum fft-size=4000000000 ! {NUMBERS}", "fft-size (4000000000)"),
    (f"{sound()} ! kfftmeter fft-size=0", "fft-size (0)"),
    (f"{sound()} ! kfftspectrum bands=65537", "bands (65537)"),
    (f"{sound()} ! kfftspectrum frames-per-buffer=0 ! {NUMBERS}", "frames-per-buffer (0)"),
    (f"{sound()} ! kfftspectrum ! {picture(16384, 12000)},format=AYUV", "picture size of 16384x12000"),
    (f"{frames(16384, 16384)} ! kfftspectrum backend=opencl ! {picture(8, 8)}", "frame size of 16384x16384"),
    (f"{frames(16384, 16384)} ! kfftvideometer", "frame size of 16384x16384"),
    (f"{sound(65)} ! kfftspectrum", "65 channels"),
    (f"{sound(65)} ! kfftmeter", "65 channels"),
    (f"{sound(64)} ! kfftspectrum fft-size=4194304 unit=complex ! {NUMBERS}", "fft-size (4194304) with 64 channels"),
    (f"{sound(64)} ! kfftmeter fft-size=4194304 channel-mode=separate", "fft-size (4194304) with 64 channels"),
    (f"{sound()} ! kfftspectrum frames-per-buffer=1000000 ! {NUMBERS}", "frames-per-buffer (1000000)"),
    (f"{sound()} ! kfftspectrum hop-size=1000000000 drop-last-frame=true ! {NUMBERS}", "hop-size (1000000000)"),
    (f"{sound()} ! kfftspectrum ! {picture(16385, 8)}", "picture width (16385)"),
    (f"{sound()} ! kfftspectrum ! {picture(16384, 16384)}", "picture size of 16384x16384"),
    (f"{sound(48)} ! kfftspectrum fft-size=4194301 ! {picture(16384, 8192)}", "16384x8192 with fft-size (4194301)"),
    (f"{frames(8, 16385)} ! kfftspectrum backend=software", "frame height (16385)"),
    (f"{frames(16384, 16384)} ! kfftspectrum backend=software ! {NUMBERS}", "frame size of 16384x16384"),
])
def test_a_setting_past_a_limit_is_named_before_its_memory_is_asked_for(pipeline, setting):
    status, output = launch(f"{pipeline} ! fakesink", 400)
    assert status != 0 and setting in output and "not enough memory" not in output, output


@pytest.mark.parametrize("pipeline", [
    f"{sound(1, 48000, 3)} ! kfftspectrum hop-size=4 frames-per-buffer=12000 padding=none ! {NUMBERS}",
    f"{sound(2)} ! kfftspectrum fft-size=2097152 ! {NUMBERS}",
    f"{sound(16)} ! kfftmeter fft-size=524288 hop-size=524288 channel-mode=separate",
    f"{sound(1, 1600, 2)} ! kfftspectrum legend=false ! {picture(4096, 2048)}",
    f"{sound(1, 1600, 2)} ! kfftspectrum legend=false ! {picture(4096, 2048)} ! videoconvert",
    f"{frames(4096, 2048)} ! kfftspectrum backend=software ! {NUMBERS}",
    f"{frames(4096, 2048)} ! kfftvideometer backend=software",
])
def test_too_little_memory_for_a_setting_within_the_limits_is_an_error_and_no_abort(pipeline):
    for megabytes in range(100, 1000, 20):
        status, output = launch(f"{pipeline} ! fakesink", megabytes)
        if status == 0:
            assert megabytes > 100
            return
        assert "memory" in output and "size" in output, output
    pytest.fail("it never had enough")


@pytest.mark.parametrize("element", [f"kfftspectrum fft-size=256 hop-size=1 frames-per-buffer=64 ! {NUMBERS}",
                                     "kfftspectrum fft-size=256 hop-size=1 legend=false ! " + picture(64, 64),
                                     "kfftspectrum fft-size=256 hop-size=1 legend=false view=overview",
                                     "kfftmeter fft-size=256 hop-size=1"])
def test_one_huge_buffer_at_hop_size_1_needs_no_room_for_its_frames(element):
    """They would take 500 MB."""
    assert launch(f"{sound(1, 1_000_000, 1)} ! {element} ! fakesink", 140) == (0, "")


@pytest.mark.parametrize("pipeline", [f"{sound()} ! kfftspectrum fft-size=4194304 ! {NUMBERS}",
                                      f"{sound(64)} ! kfftspectrum channel-mode=separate",
                                      f"{sound()} ! kfftspectrum ! {picture(16384, 16)}",
                                      f"{frames(16, 16384)} ! kfftspectrum backend=software"])
def test_each_limit_itself_works(pipeline):
    assert launch(f"{pipeline} ! fakesink", 2048) == (0, "")
