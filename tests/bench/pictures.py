"""Pictures of audio against SoX and FFmpeg, and against themselves with the legend off or at another height."""

from collections.abc import Iterator

from pipelines import interleave, launch, measure, noise_file, quoted, race
from results import Row, Setup

OVERVIEW = "kfftspectrum view=overview ! video/x-raw,width=1920,height=1080 ! pngenc compression-level=1"


def overview(setup: Setup) -> Iterator[Row]:
    sound = noise_file(setup)
    drawn, theirs = setup.scratch / "kfft.png", setup.scratch / "sox.png"
    ours = launch(f"filesrc location={quoted(sound)} ! wavparse ! {OVERVIEW} ! filesink location={quoted(drawn)}")
    sox = ["sox", str(sound), "-n", "spectrogram", "-x", "1920", "-y", "1025", "-o", str(theirs)]
    yield from race(setup, {"ten minutes, gst-launch-1.0": ours}, {"sox": sox})

    command = setup.build / "gst/tool/kfft"
    draw = [str(command), "draw", str(sound), "--size=1920x1080", "--jobs=1", "--force", "-o", str(drawn)]
    for row in race(setup, {"ten minutes, kfft draw": draw}, {"sox": sox}):
        sizes = [f"{path.stem}'s PNG {path.stat().st_size / 1000:.0f} kB" for path in (drawn, theirs) if path.exists()]
        row.note = ", ".join([row.note, *sizes])
        yield row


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
