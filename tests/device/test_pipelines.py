"""What a user's pipeline sees of a driver that is absent, faulty or slow."""

import array
import os
import re
import signal
import subprocess

import pytest
from gst_launch import finish

FRAMES = 6
# The smallest frames that `auto` sends to a device.
VIDEO = f"videotestsrc pattern=ball num-buffers={FRAMES} ! video/x-raw,format=I420,width=256,height=256"
NUMBERS = "unit=magnitude ! application/x-kfft-spectrum"
# After an error, gst-launch-1.0 may stop a filesink before it has written what it buffers.
FILE = "filesink buffer-mode=unbuffered location=out"


def start(command, **environment):
    return subprocess.Popen(command.split(), env={**os.environ, "LC_ALL": "C", **environment},
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def injecting(fault):
    return {"LD_PRELOAD": os.environ["KFFT_FAULTY_DRIVER"], "KFFT_TEST_FAULT": fault}


@pytest.fixture
def analyse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(backend, **environment):
        process = start(f"gst-launch-1.0 {VIDEO} ! kfftspectrum backend={backend} {NUMBERS} ! {FILE}", **environment)
        return *finish(process), array.array("f", (tmp_path / "out").read_bytes())

    if re.search("no OpenCL driver|OpenCL is not installed", run("opencl")[1]):
        pytest.skip("there is no OpenCL driver")
    return run


@pytest.mark.parametrize("fault, cause", [("no-driver", "no OpenCL driver"), ("build", "injected compiler error"),
                                          ("allocation", "out of device memory"), ("wrong-results", "wrong results"),
                                          ("lost-after=21", "the device is lost")])
def test_a_named_backend_stops_and_auto_loses_no_frame(analyse, fault, cause):
    status, output, before_the_loss = analyse("opencl", **injecting(fault))
    assert status == 1 and cause in output, output
    assert bool(before_the_loss) == fault.startswith("lost")

    status, output, found = analyse("auto", **injecting(fault))
    assert status == 0 and output.count("WARNING: from element") == (0 if fault == "no-driver" else 1), output
    assert len(found) == FRAMES * 256 * 256
    assert list(found) == pytest.approx(list(analyse("software")[2]), abs=1e-6)


def test_auto_takes_the_best_card_that_works_and_tells_of_a_failure_once(analyse):
    cards = {**injecting("four-cards"), "POCL_DEVICES": "pthread " * 4}
    if "Discrete" not in finish(start("gst-launch-1.0 videotestsrc ! kfftspectrum backend=opencl device=? ! fakesink",
                                      **cards))[1]:
        pytest.skip("the driver is not PoCL")
    twice = "kfftvideometer ! kfftspectrum"
    status, output = finish(start(f"gst-launch-1.0 {VIDEO} ! {twice} ! fakesink", **cards, GST_DEBUG="kfftengine:4"))
    told = re.findall("WARNING: from element .*", output)
    assert status == 0 and len(told) == 1 and len(told[0]) < 300, output
    assert re.search("opencl: Discrete: building the kernels failed .*; carrying on with opencl: Integrated$", told[0])
    assert re.findall("video frames go to opencl: (\\w+)", output) == ["Discrete", "Integrated", "Integrated"]


def test_an_empty_list_of_vendors_is_no_driver(analyse, tmp_path):
    (tmp_path / "vendors").mkdir()
    status, output, _ = analyse("opencl", OCL_ICD_VENDORS=str(tmp_path / "vendors"))
    assert status == 1 and "no OpenCL driver" in output, output


@pytest.mark.parametrize("command", ["gst-inspect-1.0 kfftspectrum",
                                     "gst-launch-1.0 audiotestsrc num-buffers=5 ! kfftspectrum ! fakesink",
                                     f"gst-launch-1.0 {VIDEO},framerate=0/1 ! kfftspectrum ! fakesink"])
def test_audio_stills_and_inspection_load_no_driver(command):
    finish(start(command))  # scanning other plugins for the registry may load anything
    loaded = finish(start(command, LD_DEBUG="files"))[1]
    assert "libgstkfft" in loaded
    assert [name for name in ("libOpenCL", "libpocl", "libcuda", "libnvrtc") if name in loaded] == []


def test_stopping_during_a_build_ends_cleanly(analyse):
    process = start("gst-launch-1.0 videotestsrc ! kfftspectrum backend=opencl ! fakesink", **injecting("slow-build"))
    assert any("a slow build begins" in line for line in process.stdout)
    process.send_signal(signal.SIGINT)
    status, output = finish(process)
    assert status >= 0 and "Freeing pipeline" in output, output
