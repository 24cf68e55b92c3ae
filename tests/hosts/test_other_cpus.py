"""One binary serves every x86-64 CPU: the plugin is run on emulated older ones."""

import platform
import shutil

import gst_launch
import numpy as np
import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"),
                                reason="needs qemu-x86_64")

SOURCES = {
    "audio": "audiotestsrc wave=saw num-buffers=8 ! audio/x-raw,format=S16LE,channels=2",
    "video": "videotestsrc pattern=ball num-buffers=2 ! video/x-raw,format=I420,width=122,height=90",
}


def launch(cpu, pipeline):
    emulator = ["qemu-x86_64", "-cpu", cpu] if cpu else []
    command = [*emulator, shutil.which("gst-launch-1.0"), "-v", *pipeline.split()]
    return gst_launch.run(command)


@pytest.mark.parametrize("media", SOURCES)
@pytest.mark.parametrize("cpu, backend", [("Nehalem", "software"), ("Haswell", "avx2")])
def test_an_older_cpu_gives_the_same_numbers(cpu, backend, media, tmp_path):
    def numbers(on, name):
        status, output = launch(on, f"{SOURCES[media]} ! kfftspectrum unit=magnitude ! application/x-kfft-spectrum"
                                    f" ! filesink location={tmp_path / name}")
        assert status == 0, output
        return np.fromfile(tmp_path / name, "<f4"), output

    expected, _ = numbers(None, "here.f32")
    found, log = numbers(cpu, "there.f32")
    assert f"active-backend = {backend}" in log or "active-backend = opencl" in log
    np.testing.assert_allclose(found, expected, atol=1e-6 * expected.max())


def test_a_missing_instruction_set_is_a_clear_error():
    status, output = launch("Nehalem", f"{SOURCES['audio']} ! kfftspectrum backend=avx2 ! fakesink")
    assert status == 1
    assert "this CPU has no avx2 instructions" in output
