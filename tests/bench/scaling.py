"""How time and memory follow the input: denormals, ten times the work, and settings past the limits."""

import array
import random
import subprocess
import time
from collections.abc import Iterator

from pipelines import environment_of, interleave, launch, quoted
from results import Row, Setup

NUMBERS = "application/x-kfft-spectrum ! fakesink"


def denormals(setup: Setup) -> Iterator[Row]:
    """The ratio is the time for normal input over the time for this."""
    generator = random.Random(1)
    noise = [generator.uniform(-1, 1) for _ in range(48000)]

    def source(kind: str, scale: float) -> str:
        path = setup.scratch / f"{kind}-{scale}"
        path.write_bytes(array.array(kind, [scale * sample for sample in noise]).tobytes() * 60)
        return (f"filesrc location={quoted(path)} blocksize=65536 ! audio/x-raw,rate=48000,channels=1,"
                f"layout=interleaved,format={'F32LE' if kind == 'f' else 'F64LE'}")

    cases = [("numbers", "f", f"kfftspectrum hop-size=64 smoothing=0.1 ! {NUMBERS}"),
             ("numbers from doubles", "d", f"kfftspectrum ! {NUMBERS}"),
             ("reassigned", "f", "kfftspectrum reassign=true hop-size=4096 view=overview legend=false ! fakesink"),
             ("there and back", "f", "kfftspectrum unit=complex hop-size=128 ! kfftinverse ! fakesink"),
             ("meter", "f", "kfftmeter hop-size=64 ! fakesink")]
    for name, kind, rest in cases:
        # At 1e-20 the samples are normal and their power is not.
        normal, *faint = interleave(setup, [launch(f"{source(kind, scale)} ! {rest}") for scale in (1, 1e-40, 1e-20)])
        for scale, used in zip(("1e-40", "1e-20"), faint):
            yield Row(f"{name}, {scale}", used.cpu, {"normal input": normal.cpu / used.cpu})


def sound(seconds: int, channels: int) -> str:
    """A test source would cost more than the analysis."""
    return (f"filesrc location=/dev/zero blocksize={9600 * channels} num-buffers={10 * seconds}"
            f" ! audio/x-raw,format=S16LE,layout=interleaved,rate=48000,channels={channels}")


def tenfold(setup: Setup) -> Iterator[Row]:
    """The ratio is ten times the usual time over this time, both without start-up; 1 is linear."""
    def audio(seconds: int, channels: int) -> str:
        return f"{sound(seconds, channels)} ! kfftspectrum ! {NUMBERS}"

    def video(width: int, height: int, count: int = 30) -> str:
        return (f"videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8,width={width},height={height}"
                f" ! imagefreeze num-buffers={count} ! kfftspectrum ! {NUMBERS}")

    cases = {"length, 100 minutes": (audio(1, 1), audio(600, 1), audio(6000, 1)),
             "channels, 20": (audio(1, 2), audio(120, 2), audio(120, 20)),
             "frame area, 4032×2304": (video(16, 16, 1), video(1280, 720), video(4032, 2304))}
    for name, pipelines in cases.items():
        idle, usual, large = interleave(setup, [launch(pipeline) for pipeline in pipelines])
        yield Row(name, large.cpu, {"linear": 10 * (usual.cpu - idle.cpu) / (large.cpu - idle.cpu)},
                  f"{usual.megabytes:.0f} MB, then {large.megabytes:.0f} MB")


def refusals(setup: Setup) -> Iterator[Row]:
    cases = {"64 channels of 4,194,304": f"{sound(1, 64)} ! kfftspectrum fft-size=4194304 unit=complex ! {NUMBERS}",
             "a long window and a large picture":
             f"{sound(1, 8)} ! kfftspectrum fft-size=4194301 ! video/x-raw,width=16384,height=8192 ! fakesink"}
    for name, pipeline in cases.items():
        start = time.perf_counter()
        with subprocess.Popen(launch(pipeline), env=environment_of(setup.build), stderr=subprocess.PIPE) as child:
            assert child.stderr
            message = child.stderr.readline()
            seconds = time.perf_counter() - start
            # gst-launch 1.22 can miss its own end after so early an error.
            child.kill()
        if b"the limit is 2 GiB" not in message:
            raise RuntimeError(f"{name} was not refused")
        yield Row(name, seconds)
