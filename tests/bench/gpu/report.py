#!/usr/bin/env python3
"""Runs every device and GL test and the GPU races on this computer, and writes a report that you can send us."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[3]
# Meson runs either suites or named tests.
TESTS = [["--suite=device", "--suite=video", "--suite=gl"], ["devices", "dft_race"]]
HEADLESS = {"GST_GL_PLATFORM": "egl", "GST_GL_WINDOW": "egl-device"}


def output_of(*command: str | Path, **environment: str) -> tuple[bool, str]:
    """Whether it succeeded, and what it printed."""
    try:
        result = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                text=True, errors="replace")
    except OSError as reason:
        return False, str(reason)
    return result.returncode == 0, result.stdout.strip()


def gl_renderer() -> str | None:
    _, log = output_of("gst-launch-1.0", *"videotestsrc num-buffers=1 ! glupload ! fakesink".split(),
                       GST_DEBUG="glcontext:4", GST_DEBUG_NO_COLOR="1", **HEADLESS)
    found = re.findall(r"GL_(?:RENDERER|VERSION): (.*)", log)
    return ", ".join(reversed(found[:2])) or None


def describe_computer() -> Iterator[str]:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    yield f"system: {platform.system()} {platform.release()} on {processor[1] if processor else platform.machine()}"
    nvidia = "--query-gpu=name,driver_version,pcie.link.gen.max,pcie.link.width.current"
    for name, command in {"kfft": ["git", "-C", str(ROOT), "describe", "--always", "--dirty"],
                          "GStreamer": ["pkg-config", "--modversion", "gstreamer-1.0"],
                          "NVIDIA card, driver, PCIe generation and lanes":
                          ["nvidia-smi", nvidia, "--format=csv,noheader"]}.items():
        found, text = output_of(*command)
        if found:
            yield f"{name}: {text}"


def counts_in(output: str) -> str:
    """GoogleTest and pytest pass when every case is skipped, so the report says how many ran."""
    counts = re.findall(r"^\[ +(PASSED|SKIPPED|FAILED) +\] (\d+) test", output, re.MULTILINE)
    last_line = output.strip().rpartition("\n")[2]
    counts += [(word, count) for count, word in re.findall(r"(\d+) (passed|skipped|failed)", last_line)]
    return ", ".join(f"{count} {word.lower()}" for word, count in counts)


def run_tests(build: Path, choice: list[str]) -> tuple[bool, list[str]]:
    log = build / "meson-logs" / "gpu.json"
    log.unlink(missing_ok=True)
    passed = subprocess.run(["meson", "test", "-C", build, "--logbase=gpu", *choice]).returncode == 0
    lines = [] if log.exists() else ["FAILED: the tests could not be built"]
    for result in map(json.loads, log.read_text().splitlines() if log.exists() else []):
        printed = result.get("stdout", "")
        lines.append(f"{result['result']:<8}{result['name']:<48}{counts_in(printed)}")
        if result["result"] not in ("OK", "SKIP"):
            lines += ["        " + line for line in (printed + result.get("stderr", "")).splitlines()[-40:]]
    return passed, lines


def time_shaders(build: Path, size: str, frames: int, rounds: int) -> tuple[bool, str]:
    """A frame's share is the difference between a long and a short run, which leaves the start out."""
    width, height = size.split("x")

    def seconds(element: str, count: int) -> float:
        # The tiny picture that is read back at the end makes each frame finish.
        pipeline = (f"gltestsrc num-buffers={count} ! video/x-raw(memory:GLMemory),width={width},height={height}"
                    f" ! {element} ! glcolorscale ! video/x-raw(memory:GLMemory),width=8,height=8"
                    " ! gldownload ! video/x-raw ! fakesink dump=true")
        start = time.perf_counter()
        ran, text = output_of("gst-launch-1.0", "-q", *pipeline.split(), GST_PLUGIN_PATH=str(build / "gst"), **HEADLESS)
        if not ran:
            raise RuntimeError(text[-500:])
        return time.perf_counter() - start

    times: dict[str, list[float]] = {"kfftglspectrum": [], "gleffects_blur": []}
    try:
        for element in times:
            seconds(element, 1)
        for element in list(times) * rounds:
            times[element].append((seconds(element, frames + 1) - seconds(element, 1)) / frames)
    except RuntimeError as reason:
        return False, f"{width}×{height}: FAILED: {reason}"
    medians = ", ".join(f"{name} {1e3 * median(each):.2f} ms" for name, each in times.items())
    return True, f"{width}×{height}: {medians}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run gpu", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--output", type=Path, default=Path("gpu-report.txt"), help="where the report goes")
    parser.add_argument("--without-gpu", action="store_true",
                        help="with no GPU, go on with small frames on PoCL, llvmpipe and the CUDA emulator")
    parser.add_argument("--test", action="append", default=[], metavar="NAME", help="run only this Meson test")
    options = parser.parse_args()
    build = options.build.resolve()
    races = build / "tests" / "bench" / "gpu" / "kfft-gpu-races"

    renderer = gl_renderer()
    devices = output_of(races, "--devices")[1]
    has_gl_gpu = bool(renderer and not re.search("llvmpipe|softpipe|SwiftShader", renderer))
    has_gpu = "(GPU)" in devices or has_gl_gpu
    report = [*describe_computer(), devices, f"gl: {renderer or 'none'}"]
    print("\n".join(report), flush=True)
    if not has_gpu and not options.without_gpu:
        print("\nThere is no GPU here that CUDA, OpenCL or GL can reach. --without-gpu tries the stand-ins instead.")
        return 1
    if not has_gpu:
        report.append("\nThere is no GPU here, so the times below say nothing about one.")

    report.append("\nTests")
    passed = True
    for choice in [options.test] if options.test else TESTS:
        all_passed, lines = run_tests(build, choice)
        passed &= all_passed
        report += lines

    print("Racing", flush=True)
    sizes = ["1920x1080", "3840x2160"] if has_gpu else ["320x180"]
    emulator = {} if has_gpu else {"LD_LIBRARY_PATH": str(build / "tests/device/emulated_cuda"), "KFFT_CACHE_DIR": ""}
    raced, text = output_of(races, *([] if has_gpu else ["--brief"]), *sizes, **emulator)
    report += ["\nRaces, for one frame. The ratio is the rival's time over kfft's.", text or "no OpenCL or CUDA device"]

    if renderer:
        report.append("\nFrom texture to texture, for one frame with its source")
        for size in sizes if has_gl_gpu else ["320x180"]:
            timed, text = time_shaders(build, size, *((1000, 3) if has_gl_gpu else (30, 1)))
            raced &= timed
            report.append(text)

    report.append("\nEverything ran and gave the right answers." if passed and raced else "\nSomething FAILED.")
    # Test output names files, and so the user.
    text = "\n".join(report).replace(str(ROOT), ".").replace(str(Path.home()) + "/", "~/") + "\n"
    options.output.write_text(text, encoding="utf-8")
    print(f"\n{text}\nThis report is in {options.output}.")
    return int(not (passed and raced))


if __name__ == "__main__":
    sys.exit(main())
