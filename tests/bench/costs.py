"""What some settings cost over the plain job, on real music. `wide` finds such settings, and these rows watch them."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

from files import FFMPEG, music
from package import output_of
from pipelines import interleave
from results import Row, Setup, seconds_of
from video import cpu_backends, figures_of


def in_command(setup: Setup) -> Iterator[Row]:
    def kfft(verb: str, *words: str) -> list[str]:
        return [str(setup.build / "gst/tool/kfft"), verb, str(music(setup)), *words]

    draw = kfft("draw", "--force", "-o", f"{setup.scratch}/picture.png")
    for name, command in {"draw --reassign": [*draw, "--reassign"],
                          "draw --freq-scale log": [*draw, "--freq-scale=log"],
                          "measure": kfft("measure"),
                          "measure --weighting a": kfft("measure", "--weighting=a")}.items():
        own, plain = interleave(setup, [command, draw])
        yield Row(f"kfft {name}", own.wall, note=f"{own.wall / plain.wall:.2f} times kfft draw")

    table = setup.scratch / "numbers.csv"
    [written] = interleave(setup, [kfft("numbers", "--end=60", "--force", "-o", str(table))])
    with table.open("rb") as lines:
        values = sum(line.count(b",") for line in list(lines)[1:])
    table.unlink()
    yield Row("kfft numbers to CSV, one minute", written.wall, note=f"{written.wall / values * 1e9:.0f} ns a value")


def in_python(setup: Setup) -> Iterator[Row]:
    samples = setup.scratch / "minute.f32"
    if not samples.exists():
        subprocess.run([*FFMPEG, "-i", str(music(setup)), "-t", "60", "-f", "f32le", str(samples)], check=True)
    for name, seconds, note in output_of("costs.py", setup, str(samples)):
        yield Row(name, seconds, note=note)


def inverses(setup: Setup) -> Iterator[Row]:
    for backend in cpu_backends():
        for name, rows, columns in (("65,536", 1, 65536), ("1920×1080", 1080, 1920)):
            for precision, bits in (("float", 32), ("double", 64)):
                words = [setup.build / "tests/bench/kfft-inverse-work", rows, columns, bits, backend, 3 * setup.rounds]
                [(seconds, ratio)] = figures_of(setup, [str(word) for word in words])
                yield Row(f"{name}, {precision}, {backend}", seconds, note=f"{ratio:.2f} times the forward")


def python_rows(samples: Path, rounds: int) -> Iterator[tuple[str, float, str]]:
    kfft = import_module("kfft")
    minute = import_module("numpy").fromfile(samples, "float32").reshape(-1, 2)

    def when_warm(work: Callable[[], Any]) -> float:
        # The first call also fetches fresh memory for its result.
        work()
        return seconds_of(work)

    for length, sound in (("a second", minute[:44100]), ("a minute", minute)):
        def spectrum(**options: Any) -> Callable[[], Any]:
            return lambda: kfft.spectrum(sound, 44100, channel_mode="separate", **options)

        bins = spectrum(unit="complex")()
        pairs = [("unit=phase", spectrum(unit="phase"), "unit=power", spectrum(unit="power")),
                 ("the inverse", lambda: kfft.inverse(bins), "unit=complex", spectrum(unit="complex")),
                 ("multi with detrend=mean", spectrum(freq_scale="log", detrend="mean"), "multi",
                  spectrum(freq_scale="log")),
                 ("a logarithmic overview", lambda: kfft.draw(sound, 44100, freq_scale="log"), "the linear one",
                  lambda: kfft.draw(sound, 44100))]
        for name, work, plain_name, plain in pairs:
            times = [(when_warm(work), when_warm(plain)) for _ in range(rounds)]
            cost = median(own / other for own, other in times)
            yield f"{name}, {length}", median(own for own, _ in times), f"{cost:.2f} times {plain_name}"


if __name__ == "__main__":
    print(json.dumps(list(python_rows(Path(sys.argv[1]), int(sys.argv[2])))))
