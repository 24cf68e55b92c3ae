"""Whole jobs from files as people have them, against FFmpeg's time for only reading them."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from pipelines import interleave, measure, race
from results import Row, Setup

FORMATS = {"WAV": "wav", "FLAC": "flac", "MP3": "mp3", "AAC": "m4a", "Vorbis": "ogg", "Opus": "opus"}
FFMPEG = ["ffmpeg", "-v", "error", "-nostdin"]
NOWHERE = ["-f", "null", "-"]


def sample(variable: str, name: str, kind: str) -> Path:
    path = Path(os.environ.get(variable, Path(__file__).parents[3] / "shared/media" / name))
    if not path.exists():
        raise RuntimeError(f"there is no {kind} to read; set {variable} to such a file")
    return path


def tune() -> Path:
    return sample("KFFT_MUSIC", "vibe-ace.ogg", "music")


def footage() -> Path:
    return sample("KFFT_FOOTAGE", "bigbuckbunny.mp4", "video")


def music(setup: Setup, extension: str = "wav") -> Path:
    """Ten minutes of 44.1 kHz stereo, from FFmpeg's encoders at their defaults. KFFT_MUSIC names what is repeated."""
    path = setup.scratch / f"music.{extension}"
    if path.exists():
        return path
    if extension != "wav":
        source = ["-i", str(music(setup))]
    else:
        source = ["-stream_loop", "-1", "-i", str(tune()), "-vn", "-ac", "2", "-ar", "44100", "-t", "600"]
    subprocess.run([*FFMPEG, *source, str(path)], check=True)
    return path


def command(setup: Setup, verb: str, source: Path, output: str) -> list[str]:
    preset = ["--preset", "whisper"] if verb == "numbers" else []
    program = setup.build / "gst/tool/kfft"
    return [str(program), verb, str(source), *preset, "--force", "-o", f"{setup.scratch}/{output}"]


def resampler(setup: Setup) -> Iterator[Row]:
    samples = setup.scratch / "music.f32"
    if not samples.exists():
        subprocess.run([*FFMPEG, "-i", str(music(setup)), "-ac", "1", "-f", "f32le", str(samples)], check=True)
    # The same samples stand for the other rates.
    for rate in (44100, 48000, 35467):
        for style in ("soxr", "ffmpeg", "torchaudio"):
            lines = subprocess.check_output(
                [setup.build / "tests/bench/kfft-resampler-work", samples, str(rate), "16000", style,
                 str(1 + setup.rounds)], preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}))
            times = [[float(word) for word in line.split()] for line in lines.splitlines()[1:]]
            ratio = median(theirs / ours for ours, theirs in times)
            yield Row(f"{style} from {rate} Hz", median(ours for ours, _ in times), {"libsoxr": ratio} if ratio else {},
                      "" if ratio else "libsoxr-dev is missing")


def whisper(setup: Setup) -> Iterator[Row]:
    for name, extension in FORMATS.items():
        source = music(setup, extension)
        yield from race(setup, {f"from {name}": command(setup, "numbers", source, "features.npy")},
                        {"ffmpeg": [*FFMPEG, "-i", str(source), "-ac", "1", "-ar", "16000", *NOWHERE]})


def draw(setup: Setup) -> Iterator[Row]:
    for name, extension in FORMATS.items():
        source = music(setup, extension)
        ours = command(setup, "draw", source, "picture.png")
        if extension == "wav":
            sox = ["sox", str(source), "-n", "spectrogram", "-x", "1280", "-Y", "720", "-o", f"{setup.scratch}/sox.png"]
            yield from race(setup, {"from WAV": ours}, {"sox": sox})
        elif setup.with_rivals:
            drawn, decoded = interleave(setup, [ours, [*FFMPEG, "-i", str(source), *NOWHERE]])
            yield Row(f"from {name}", drawn.wall, note=f"{drawn.wall / decoded.wall:.2f} times FFmpeg's decoding alone")
        else:
            yield from race(setup, {f"from {name}": ours}, {})


def folder(setup: Setup) -> Iterator[Row]:
    clips = setup.scratch / "clips"
    if not clips.exists():
        clips.mkdir()
        # The pieces start two seconds apart. Each is encoded by itself, so that its header is true.
        for first in range(0, 300, 30):
            outputs = [word for index in range(first, first + 30)
                       for word in ("-ss", f"{index * 1.98:.2f}", "-t", "5", str(clips / f"{index}.flac"))]
            subprocess.run([*FFMPEG, "-i", str(music(setup)), *outputs], check=True)
    for row in race(setup, {"300 files": command(setup, "numbers", clips, "features/")}, {}):
        row.note = f"{row.seconds / 300 * 1000:.1f} ms a file"
        yield row


def overlap(setup: Setup) -> Iterator[Row]:
    source = music(setup, "mp3")
    for verb, output in (("numbers", "features.npy"), ("draw", "picture.png"), ("measure", "figures.json")):
        ours = command(setup, verb, source, output)
        rounds = [[measure(setup, ours, cores).wall for cores in (1, 2)] for _ in range(1 + setup.rounds)][1:]
        yield Row(f"kfft {verb} from MP3", median(two for _, two in rounds),
                  {"one core": median(one / two for one, two in rounds)})
