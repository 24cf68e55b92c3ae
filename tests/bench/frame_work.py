"""A video frame's work on a GPU, counted without one, and its time on whatever OpenCL device there is."""

import re
import shutil
import subprocess
from collections.abc import Iterator

from files import music
from pipelines import launch, race
from results import UNTIMED, Row, Setup

PICTURES = ((1280, 720), (1920, 1080), (3840, 2160))


def output_of(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stdout.strip()[-500:])
    return done.stdout


def counts(setup: Setup) -> Iterator[Row]:
    """Bytes are loads plus stores, tables included, before any cache."""
    if not shutil.which("oclgrind"):
        print("  not measured: Oclgrind is not installed")
        return
    width, height = PICTURES[0]
    report = output_of("oclgrind", "--inst-counts", "--local-mem-size", 48 << 10,
                       setup.build / "tests/bench/kfft-frame-work", "decibels", width, height)

    def per_pixel(pattern: str) -> str:
        return f"{sum(map(int, re.findall(pattern, report, re.MULTILINE))) / (width * height):.1f}"

    yield Row("launches", UNTIMED, note=str(report.count("Instructions executed for kernel")))
    yield Row("instructions a pixel", UNTIMED, note=per_pixel(r"^ +(\d+) - "))
    for memory in ("global", "local"):
        yield Row(f"{memory} bytes a pixel", UNTIMED, note=per_pixel(rf"(?:load|store) {memory} \((\d+) bytes\)"))


def audio_counts(setup: Setup) -> Iterator[Row]:
    """Each trip to the device starts with one launch of weigh_windows. The first is the trial of the plan."""
    if not shutil.which("oclgrind"):
        print("  not measured: Oclgrind is not installed")
        return
    report = output_of("oclgrind", "--inst-counts", "--local-mem-size", 48 << 10, setup.build / "gst/tool/kfft",
                       "numbers", music(setup), "--end=2", "--backend=opencl", "--force", "-o",
                       table := setup.scratch / "numbers.csv")
    launches = re.findall(r"Instructions executed for kernel '(\w+)'", report)
    trips = launches.count("weigh_windows") - 1
    windows = 2 * (len(table.read_bytes().splitlines()) - 1)
    yield Row(f"{windows} windows", UNTIMED, note=f"{trips} trips of {len(launches) // (trips + 1)} launches")


def compiled(setup: Setup) -> Iterator[Row]:
    ptxas = shutil.which("ptxas") or shutil.which("/usr/local/cuda/bin/ptxas")
    if not ptxas:
        print("  not measured: the CUDA toolkit is not installed")
        return
    for width, height in PICTURES:
        folder = setup.scratch / f"ptx-{height}"
        folder.mkdir()
        steps = output_of(setup.build / "tests/bench/kfft-frame-work", "picture", width, height, folder).split()
        files = sorted(folder.glob("*.ptx"))
        local_lines = sum(".local" in line for file in files for line in file.read_text().splitlines())
        report = "".join(output_of(ptxas, "-v", "-arch=sm_90", file, "-o", folder / "image") for file in files)
        spilled = sum(map(int, re.findall(r"(\d+) bytes (?:spill|stack)", report)))
        registers = dict(re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", report, re.DOTALL))
        yield Row(f"{width}×{height}", UNTIMED,
                  note=f"{len(steps)} launches, {local_lines} lines with .local, {spilled} bytes of stack or spills; "
                       f"registers {', '.join(registers.get(step, step) for step in steps)}")


def frames_on_opencl(count: int, caps: str) -> list[str]:
    return launch("videotestsrc pattern=snow num-buffers=1 ! video/x-raw,format=NV12,width=1920,height=1080"
                  f" ! imagefreeze num-buffers={count} ! kfftspectrum backend=opencl ! {caps} ! fakesink")


def warm(setup: Setup) -> Iterator[Row]:
    return race(setup, {"40 frames to dB": frames_on_opencl(40, "application/x-kfft-spectrum"),
                        "40 frames to pictures": frames_on_opencl(40, "video/x-raw")}, {})


def cold(setup: Setup) -> Iterator[Row]:
    script = 'rm -rf "$0" && POCL_CACHE_DIR="$0" CUDA_CACHE_PATH="$0" KFFT_CACHE_DIR="$0" exec "$@"'
    uncached = ["sh", "-c", script, str(setup.scratch / "kernels")]
    return race(setup, {"the first picture": uncached + frames_on_opencl(1, "video/x-raw")}, {})
