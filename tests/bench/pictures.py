"""Pictures of audio against SoX and FFmpeg, and against themselves with the legend off or at another height."""

from collections.abc import Iterator

from pipelines import interleave, launch, measure, noise_file, quoted, race
from results import Row, Setup

OVERVIEW = "kfftspectrum view=overview ! video/x-raw,width=1920,height=1080 ! pngenc compression-level=1"


def overview(setup: Setup) -> Iterator[Row]:
    sound = noise_file(setup)
    ours = launch(f"filesrc location={quoted(sound)} ! wavparse ! {OVERVIEW}"
                  f" ! filesink location={quoted(setup.scratch / 'kfft.png')}")
    sox = ["sox", str(sound), "-n", "spectrogram", "-x", "1920", "-y", "1025", "-o", str(setup.scratch / "sox.png")]
    return race(setup, {"ten minutes": ours}, {"sox": sox})


def overview_memory(setup: Setup) -> Iterator[Row]:
    for name, seconds in (("ten minutes", 600), ("ten hours", 36000)):
        used = measure(setup, launch(f"audiotestsrc wave=square samplesperbuffer=48000 num-buffers={seconds}"
                                     f" ! audio/x-raw,format=S16LE,rate=48000,channels=1 ! {OVERVIEW} ! fakesink"))
        yield Row(name, used.wall, note=f"{used.megabytes:.0f} MB")


def scrolling(setup: Setup) -> Iterator[Row]:
    sound = noise_file(setup, 120)

    def live(height: int, properties: str = "") -> list[str]:
        return launch(f"filesrc location={quoted(sound)} ! wavparse ! kfftspectrum {properties}"
                      f" ! video/x-raw,width=1280,height={height},framerate=30/1 ! fakesink")

    ffmpeg = ["ffmpeg", "-v", "error", "-i", str(sound), "-filter_complex",
              "showspectrum=s=1280x512:slide=scroll:fps=30", "-f", "null", "-"]
    yield from race(setup, {"1280×512": live(512)}, {"ffmpeg": ffmpeg}, clock="cpu")

    legend, bare, tall = interleave(setup, [live(512), live(512, "legend=false"), live(720)])
    yield Row("1280×512 with the legend", legend.cpu, {"legend=false": bare.cpu / legend.cpu})
    yield Row("1280×720", tall.cpu, {"512 rows, per pixel": legend.cpu / 512 / (tall.cpu / 720)})
