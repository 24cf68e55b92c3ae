"""Runs clang-tidy on every tracked source file that a build folder compiles, or on the files named after it.

Nearly all of its time goes into the standard and GStreamer headers, so files with equal flags are checked as one.
"""

import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

GCC_ONLY = {"-fno-var-tracking-assignments", "-fno-schedule-insns", "-fno-tree-ter"}
Flags = tuple[str, ...]


def compiler_flags(entry: dict[str, str]) -> Flags:
    words = shlex.split(entry["command"])
    first_flag = next(index for index, word in enumerate(words) if word.startswith("-"))
    return tuple(word for word in words[first_flag:words.index("-MD")] if word not in GCC_ONLY)


def check(build: Path, flags: Flags, files: list[str]) -> bool:
    others = [word for file in files[1:] for word in ("-include", file)]
    # Joining the files is what that one check would object to.
    command = ["clang-tidy", "--quiet", "--checks=-bugprone-suspicious-include", files[0], "--", *flags, *others]
    done = subprocess.run(command, cwd=build, capture_output=True, text=True)
    if done.returncode != 0 and others and "clang-diagnostic-" in done.stdout:
        # Private names of two files may clash, which is no fault of either.
        return all([check(build, flags, files[::2]), check(build, flags, files[1::2])])
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1])
    names = sys.argv[2:] or subprocess.check_output(["git", "ls-files", "*.cpp"], text=True).splitlines()
    # A file that is compiled several times is checked once, with the last set of flags.
    entries = {Path(entry["directory"], entry["file"]).resolve(): entry
               for entry in json.loads((build / "compile_commands.json").read_text())}
    groups: dict[tuple[Flags, Path], list[str]] = defaultdict(list)
    for name in names:
        if entry := entries.get(Path(name).resolve()):
            groups[compiler_flags(entry), Path(name).parent].append(entry["file"])
        else:
            print(f"{name} is not part of this build, so it is not checked")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = pool.map(partial(check, build), [flags for flags, _ in groups], groups.values())
        return 0 if all(list(results)) else 1


if __name__ == "__main__":
    sys.exit(main())
