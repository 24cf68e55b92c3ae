"""The plugins and the library inside the hosts that people have, each in a process of its own."""

import functools
import importlib.util
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import gst_launch
import pytest
from pipelines import NUMBERS, Gst

HERE = Path(__file__).parent
BUILD = Path(os.environ["GST_PLUGIN_PATH"].split(":")[0]).parent
LIBRARY_USER = BUILD / "tests/hosts/library-user.so"

# libstdc++ and our libraries bind to libgcc's unwinder or to GStreamer's libunwind, depending on these orders.
C_ORDERS = {
    "c++ first": "global libstdc++.so.6 global libgstreamer-1.0.so.0",
    "c++ first, kept local": "local libstdc++.so.6 global libgstreamer-1.0.so.0",
    "gstreamer first": "global libgstreamer-1.0.so.0 global libstdc++.so.6",
    "gstreamer kept local": "local libgstreamer-1.0.so.0",
}
PYTHON_ORDERS = ["scipy.signal,gi", "gi,scipy.signal"]

SINK = "fakesink sync=true"
SOUND = "audiotestsrc"
FRAMES = "videotestsrc ! video/x-raw,format=RGBA,width=64,height=48"
CROSSED = "fft-size=64 window-size=65"


def host(*command, **environment):
    """The lines that it printed."""
    if not Path(command[0]).exists():
        pytest.skip("there was no C compiler")
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env={**os.environ, **environment})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


def c_host(order, module, *arguments, **environment):
    return host(BUILD / "tests/hosts/loader", *C_ORDERS[order].split(), "local", BUILD / "tests/hosts" / module, "--",
                *arguments, **environment)


def python_host(order, *arguments):
    for module in order.split(","):
        if not importlib.util.find_spec(module.partition(".")[0]):
            pytest.skip(f"Python has no {module}")
    return host(sys.executable, HERE / "python_player.py", order, *arguments)


def python_script(text):
    return host(sys.executable, "-c", text, LIBRARY_USER)


@functools.cache
def works(description):
    return gst_launch.run(["gst-launch-1.0", *description.split()], env={**os.environ, "LC_ALL": "C"})[0] == 0


def has_gl():
    return Gst.ElementFactory.find("kfftglspectrum") and works("gltestsrc num-buffers=1 ! fakesink")


def has_opencl():
    return works("videotestsrc num-buffers=1 ! kfftspectrum backend=opencl ! fakesink")


def every_element():
    """Pipelines that play or fail, each with a pattern for how it must end."""
    cases = {
        f"{SOUND} ! kfftspectrum ! video/x-raw,width=320,height=200": "played",
        f"{SOUND} ! kfftspectrum ! {NUMBERS}": "played",
        f"{FRAMES} ! kfftspectrum backend=software": "played",
        f"{SOUND} ! kfftmeter": "played",
        f"{FRAMES} ! kfftvideometer backend=software": "played",
        f"{FRAMES} ! kfftvideometer unit=phase": "error: unit=phase",
        f"{SOUND} ! kfftspectrum unit=complex ! kfftinverse": "played",
        f"{SOUND} ! kfftspectrum {CROSSED}": "error: window-size",
        f"{FRAMES} ! kfftspectrum backend=software view=bars": "error: .*view=bars",
        f"{SOUND} ! kfftmeter {CROSSED}": "error: window-size",
        f"{SOUND} ! kfftspectrum unit=complex hop-size=9000 ! kfftinverse": "error: .*hop-size",
    }
    if has_gl():
        cases[f"{FRAMES} ! glupload ! kfftglspectrum"] = "played"
        cases[f"{FRAMES} ! glupload ! kfftglspectrum min-db=-10 max-db=-20"] = "error: .*min-db"
    return {f"{description} ! {SINK}": pattern for description, pattern in cases.items()}


def assert_outcomes(cases, outcomes):
    pairs = zip(cases.items(), outcomes, strict=True)
    wrong = [f"{description}: {outcome}" for (description, pattern), outcome in pairs if not re.match(pattern, outcome)]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("order", C_ORDERS)
def test_a_c_host_survives_seeks_stops_and_errors(order):
    cases = every_element()
    assert_outcomes(cases, c_host(order, "c-player.so", *cases))


@pytest.mark.parametrize("order", [*PYTHON_ORDERS, "matplotlib.pyplot,gi", "cv2,gi"])
def test_a_python_host_survives_seeks_stops_and_errors(order):
    cases = every_element()
    assert_outcomes(cases, python_host(order, *cases))


def test_a_forked_python_worker_plays_pipelines():
    cases = {description: pattern for description, pattern in every_element().items() if "glupload" not in description}
    cases[f"{SOUND} ! kfftspectrum fft-size=262144 n-threads=2 ! {NUMBERS} ! fakesink"] = "played"
    assert_outcomes(cases, python_host(PYTHON_ORDERS[0], "--fork", *cases))


def real_pipelines(media):
    """The README's, the other elements', a player with ours in each of its slots, and some that must fail."""
    sound, clip = media / "flac-cd-44k.flac", media / "bigbuckbunny.mp4"
    files = {".flac": sound, ".mp4": clip}
    readme = (HERE.parents[1] / "README.md").read_text().replace("\\\n", " ")
    found = re.findall(r"^gst-launch-1\.0 (?:-\w+ )*(filesrc .*) ! \w+sink\b", readme, re.MULTILINE)
    assert found
    found = [re.sub(r"location=\S+(\.\w+)", lambda name: f'location="{files[name[1]]}"', each) for each in found
             if "backend=opencl" not in each or has_opencl()]
    decoded = f'filesrc location="{sound}" ! decodebin ! audio/x-raw'
    found += [f"{decoded} ! kfftmeter", f"{decoded} ! kfftspectrum unit=complex ! kfftinverse"]
    if has_gl():
        found.append(f'filesrc location="{clip}" ! decodebin ! video/x-raw ! videoscale'
                     " ! video/x-raw,width=160,height=90 ! glupload ! glcolorconvert ! kfftglspectrum")
    player = f'playbin audio-sink="{SINK}" video-sink="{SINK}"'
    playing = [
        *(f"{each.replace('progressreport', 'progressreport silent=true')} ! {SINK}" for each in found),
        f"{player} uri={sound.as_uri()} flags=audio+vis vis-plugin=kfftspectrum audio-filter=kfftmeter",
        f'{player} uri={sound.as_uri()} flags=audio audio-filter="kfftspectrum unit=complex ! kfftinverse"',
        f"{player} uri={clip.as_uri()} flags=video video-filter=kfftspectrum",
        f"{player} uri={clip.as_uri()} flags=video video-filter=kfftvideometer",
    ]
    return dict.fromkeys(playing, "played") | {
        f"{decoded} ! kfftspectrum {CROSSED} ! {SINK}": "error: window-size",
        f"{decoded} ! kfftspectrum unit=complex hop-size=9000 ! kfftinverse ! {SINK}": "error: .*hop-size",
        f'{player} uri={sound.as_uri()} flags=audio audio-filter="kfftmeter {CROSSED}"': "error: window-size",
        f'{player} uri={clip.as_uri()} flags=video video-filter="kfftspectrum view=bars"': "error: .*view=bars",
    }


@pytest.mark.parametrize("order", PYTHON_ORDERS)
def test_the_readmes_pipelines_and_a_player_run_on_real_media_in_python(shared, order):
    cases = real_pipelines(shared.resolve() / "media")
    assert_outcomes(cases, python_host(order, *cases))


def test_the_readmes_pipelines_and_a_player_run_on_real_media_in_c(shared):
    cases = real_pipelines(shared.resolve() / "media")
    assert_outcomes(cases, c_host("c++ first, kept local", "c-player.so", *cases))


def assert_errors(lines, count, text=""):
    assert [line.startswith("error: ") and text in line for line in lines] == [True] * count, lines


@pytest.mark.parametrize("order", C_ORDERS)
def test_the_librarys_errors_reach_a_c_hosts_module(order):
    assert_errors(c_host(order, LIBRARY_USER.name), 3)


@pytest.mark.parametrize("imports", ["scipy.signal, pipelines", "pipelines, scipy.signal"])
def test_the_librarys_errors_reach_a_python_hosts_module(imports):
    pytest.importorskip("scipy")
    assert_errors(python_script(f"import sys; sys.path.append({str(HERE.parent / 'support/python')!r})\n"
                                f"import ctypes, {imports}; ctypes.CDLL(sys.argv[1]).run(None)"), 3)


def test_every_shared_object_that_we_install_resumes_with_the_unwinder_that_threw():
    installed = json.loads((BUILD / "meson-info/intro-installed.json").read_text())
    objects = [path for path in installed if re.search(r"\.so(\.\d+)*$", path) and Path(path).is_file()]
    assert len(objects) >= 2
    for path in objects:
        symbols = subprocess.check_output(["nm", "-j", path], text=True)
        assert "_Unwind_Resume" not in symbols or "__wrap__Unwind_Resume" in symbols, f"{path} needs unwinder_dep"


def test_a_huge_plan_is_an_error_that_names_memory():
    assert_errors(python_script("""
import ctypes, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
ctypes.CDLL(sys.argv[1]).plan_too_much()
"""), 4, "not enough memory")


@pytest.mark.parametrize("parent", ["analyse()", "use_openmp()"])
def test_the_library_works_in_a_forked_python_worker(parent):
    """In the second case, kfft is first loaded in the child, and so sees no fork."""
    levels = python_script(f"""
import ctypes, multiprocessing, sys
import numpy as np

def analyse():
    size = 262144
    tone, levels = np.sin(np.pi / 4 * np.arange(size)).astype("f4"), np.zeros(size // 2 + 1, "f4")
    ctypes.CDLL(sys.argv[1]).analyse(tone.ctypes, ctypes.c_size_t(size), levels.ctypes)
    return levels[size // 8]

def use_openmp():
    ctypes.CDLL("libgomp.so.1").GOMP_parallel(ctypes.CDLL(None).getpid, None, 2, 0)

{parent}
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(analyse).get(60))
""")
    assert float(*levels) == pytest.approx(0, abs=1e-3)


def test_a_host_may_exit_slowly_during_a_cold_opencl_build(tmp_path):
    if not has_opencl():
        pytest.skip("there is no OpenCL device")
    assert c_host("gstreamer first", "c-player.so", "--exit-after", "300",
                  f"{FRAMES} ! kfftspectrum backend=opencl ! fakesink", POCL_CACHE_DIR=str(tmp_path)) == ["exiting"]
