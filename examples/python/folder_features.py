#!/usr/bin/python3
"""Saves the audio features of each file under a folder as NAME.npy, on Dask. Run it again to resume."""

import argparse
import sys
import uuid
from pathlib import Path

import kfft
import numpy as np
import soundfile
from distributed import Client, as_completed
from tqdm import tqdm


def save_features(source: Path, target: Path, options: dict[str, str]) -> None:
    sound, rate = soundfile.read(source, dtype="float32")
    features = kfft.spectrum(sound, rate, **options).values
    if len(features) == 0:
        raise RuntimeError("there is too little sound for one frame")
    target.parent.mkdir(parents=True, exist_ok=True)
    # A result gets its name only once it is whole, so whatever has that name is done.
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    with partial.open("wb") as file:
        np.save(file, features)
    partial.replace(target)


def connect(scheduler: str | None, workers: int | None) -> Client:
    if scheduler:
        return Client(scheduler)
    return Client(host="127.0.0.1", n_workers=workers, threads_per_worker=1, dashboard_address="127.0.0.1:0")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--properties", default="preset=whisper", help="kfft's options (default: %(default)s)")
    parser.add_argument("--scheduler", help="a scheduler's address; its workers must see both folders")
    parser.add_argument("--workers", type=int, help="processes of the local cluster (default: one a core)")
    arguments = parser.parse_args()
    folder, output = arguments.folder.resolve(), arguments.output.resolve()
    if not folder.is_dir() or folder.is_relative_to(output):
        parser.error(f"{folder} must be a folder that lies outside {output}")
    options = {name: value for name, _, value in (word.partition("=") for word in arguments.properties.split())}

    note = output / "properties.txt"
    if note.exists() and note.read_text() != arguments.properties and any(output.rglob("*.npy")):
        parser.error(f"{output} holds features made with '{note.read_text()}'; choose another folder")
    output.mkdir(parents=True, exist_ok=True)
    note.write_text(arguments.properties)

    targets = {source: output / f"{source.relative_to(folder)}.npy" for source in sorted(folder.rglob("*"))
               if source.is_file() and not source.is_relative_to(output)}
    waiting = [source for source, target in targets.items() if not target.exists()]
    failures = 0
    if waiting:
        with connect(arguments.scheduler, arguments.workers) as client:
            jobs = {client.submit(save_features, source, targets[source], options, pure=False): source
                    for source in waiting}
            for job in tqdm(as_completed(jobs), total=len(targets), initial=len(targets) - len(jobs), unit="file"):
                if job.status != "finished":
                    failures += 1
                    tqdm.write(f"{jobs[job]}: {job.exception()}", sys.stderr)
    print(f"{len(waiting) - failures} saved, {len(targets) - len(waiting)} done before, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
