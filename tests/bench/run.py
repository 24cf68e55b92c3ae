#!/usr/bin/env python3
"""Runs the benchmarks and prints each row as it is measured. A ratio is the rival's time over kfft's."""

import argparse
import dataclasses
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import against
import costs
import devices
import features
import files
import filters
import frame_work
import live_music
import measurements
import package
import pictures
import pipelines
import scaling
import transforms
import video
import wide
from results import Row, Setup, duration
from rivals import missing_rivals

SECTIONS: dict[str, tuple[str, Callable[[Setup], Iterator[Row]]]] = {
    "real": ("Real float", transforms.real),
    "real-similar": ("Real float, further sizes", transforms.real_similar),
    "real-avx2": ("Real float on avx2", transforms.real_avx2),
    "real-short": ("Real float, short lines", transforms.real_short),
    "real-short-avx2": ("Real float, short lines on avx2", transforms.real_short_avx2),
    "real-odd": ("Real float, odd lengths with no real codelet", transforms.real_odd),
    "real-intel": ("Real float against MKL, to be judged on an Intel processor", transforms.real_intel),
    "many-rows": ("1000 rows of complex float in one call", transforms.many_rows),
    "complex-float": ("Complex float", transforms.complex_float),
    "complex-double": ("Complex double", transforms.complex_double),
    "primes": ("Primes and near-primes, float", transforms.primes),
    "decibels": ("Samples to dB", transforms.decibels),
    "planes": ("Real float 2D", transforms.planes),
    "inverses": ("The real inverse, over the forward transform", costs.inverses),
    "opencl": ("Real float 2D on opencl", devices.opencl),
    "opencl-cold": ("First result on opencl, with no kernels cached", devices.opencl_cold),
    "cuda": ("Real float 2D on cuda", devices.cuda),
    "frame-counts": ("A 1280×720 grey frame to dB on a GPU, as Oclgrind counts it", frame_work.counts),
    "audio-counts": ("Two seconds of stereo on a GPU, as Oclgrind counts them", frame_work.audio_counts),
    "frame-code": ("The default picture of an NV12 frame, as NVRTC and ptxas build it", frame_work.compiled),
    "frames-opencl": ("1920×1080 NV12 on opencl, start-up included", frame_work.warm),
    "frames-opencl-cold": ("The same with no kernels cached", frame_work.cold),
    "long-window": ("Scrolling picture at fft-size 65536, 30 windows a second", devices.long_window),
    "resampler": ("Ten minutes of mono sound to 16 kHz, the resampler alone", files.resampler),
    "files-whisper": ("kfft numbers --preset whisper on ten minutes of a CD", files.whisper),
    "files-draw": ("kfft draw on ten minutes of a CD", files.draw),
    "files-folder": ("Whisper features of a folder of 300 five-second FLAC files", files.folder),
    "files-overlap": ("One long file on two cores", files.overlap),
    "files-figures": ("kfft measure --figures on ten minutes of stereo WAV", measurements.figures),
    "files-radio": ("kfft draw on a .cs16 capture at 2.4 MHz", measurements.radio),
    "convolver": ("CPU time for a minute of 48 kHz stereo in blocks of 256", filters.live),
    "files-filter": ("CPU time for kfft filter on ten minutes of 48 kHz WAV", filters.files),
    "numbers": ("48 kHz mono to numbers at size 2048, hop 512", pipelines.numbers),
    "overview": ("An overview of 48 kHz mono as a 1920×1080 PNG", pictures.overview),
    "overview-memory": ("The memory that such an overview takes", pictures.overview_memory),
    "scrolling": ("CPU time for two minutes of scrolling spectrogram at 30/1", pictures.scrolling),
    "whisper": ("Whisper features from 16 kHz samples", features.whisper),
    "models": ("Ten minutes of features in the library, against their originals", features.models),
    "feature-work": ("Ten minutes of features in the library, over their bare FFTs", features.over_bare_ffts),
    "python-whisper": ("Whisper features of a 10 s clip in Python", package.whisper),
    "python-spectrum": ("Ten minutes to dB in Python, at size 2048, hop 512", package.spectrum),
    "python-transforms": ("Ten minutes through the other transforms in Python", package.transforms),
    "python-batches": ("Batches of clips through kfft.features", package.calls("batches")),
    "python-short": ("kfft.spectrum of 0.1 s", package.calls("short_clips")),
    "python-images": ("kfft.spectrum_2d to complex values, and its inverse", package.calls("images")),
    "python-convolve": ("kfft.convolve", package.calls("convolutions")),
    "python-fft-short": ("One short call of kfft.fft", package.calls("short_transforms")),
    "python-fft-long": ("Long lines, batches and planes through kfft.fft", package.calls("long_transforms")),
    "live-cqt": ("CPU time for a live constant-Q display", live_music.constant_q),
    "meter": ("CPU time for metering", live_music.meter),
    "video": ("Jobs on a 1920×1080 frame, over its bare FFT", video.full_hd),
    "video-2160": ("Jobs on a 3840×2160 frame", video.ultra_hd),
    "motion": ("The shift between frames", video.motion),
    "costs": ("Costly settings of the command, on ten minutes of stereo WAV", costs.in_command),
    "python-costs": ("Costly settings in Python, on 44.1 kHz stereo", costs.in_python),
    "wide": ("Every choice of every option, the costliest first", wide.section),
    "denormals": ("CPU time for a minute of very faint noise", scaling.denormals),
    "tenfold": ("CPU time for ten times the usual work", scaling.tenfold),
    "refusals": ("Time to refuse settings past the memory limit, start-up included", scaling.refusals),
}


def show(row: Row) -> None:
    ratios = "  ".join(f"{rival} {ratio:.2f}×" for rival, ratio in row.ratios.items())
    print(f"  {row.name:<36} {duration(row.seconds):>9}  {ratios}  {row.note}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--rounds", type=int, default=5, help="timed rounds of each pipeline and of --against")
    parser.add_argument("--json", type=Path, help="also write the rows to this file")
    parser.add_argument("--against", metavar="REV", help="race another commit, or a tree that is already built, "
                        "instead of the rivals; fails if a row is slower in every round")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(SECTIONS)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    build = options.build.resolve()
    try:
        other = against.build_of(options.against, build) if options.against else None
        if not other and (missing := missing_rivals(build)):
            print(f"These rivals are missing, and are left out: {', '.join(missing)}", flush=True)
    except (RuntimeError, OSError, subprocess.CalledProcessError) as reason:
        print(reason, file=sys.stderr)
        return 1

    chosen = options.sections or list(SECTIONS)
    measured: dict[str, list[dict[str, object]]] = {}
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(build, Path(scratch), options.rounds)
        for number, name in enumerate(chosen, 1):
            title, section = SECTIONS[name]
            print(f"[{number}/{len(chosen)}] {title}", flush=True)
            try:
                for row in against.race_builds(section, setup, other, options.against) if other else section(setup):
                    show(row)
                    failed |= row.note.endswith(against.SLOWER)
                    measured.setdefault(name, []).append(dataclasses.asdict(row))
            except (RuntimeError, OSError) as reason:
                print(f"  not measured: {reason}", flush=True)
                failed = True
            # Written after each section, so that an interrupted run keeps what it measured.
            if options.json:
                options.json.write_text(json.dumps(measured, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
