"""Runs clang-tidy on every tracked source file that a build folder compiles, or on the files named after it.

Nearly all of its time goes into the standard and GStreamer headers, so each target's files are checked as one.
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

from joining import as_one, files_in, joinable_groups

GCC_ONLY = {"-fno-var-tracking-assignments", "-fno-schedule-insns", "-fno-tree-ter", "-Wno-subobject-linkage"}
Flags = tuple[str, ...]


def compiler_flags(entry: dict[str, str]) -> Flags:
    words = shlex.split(entry["command"])
    first_flag = next(index for index, word in enumerate(words) if word.startswith("-"))
    return tuple(word for word in words[first_flag:words.index("-MD")] if word not in GCC_ONLY)


def check(build: Path, flags: Flags, files: list[str]) -> bool:
    *includes, last = as_one(files)
    # Joining the files is what that one check would object to.
    command = ["clang-tidy", "--quiet", "--checks=-bugprone-suspicious-include", last, "--", *flags, *includes]
    done = subprocess.run(command, cwd=build, capture_output=True, text=True)
    if includes and "clang-diagnostic-error" in done.stdout:
        return all([check(build, flags, files[::2]), check(build, flags, files[1::2])])
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def check_target(build: Path, flags: Flags, files: list[str]) -> bool:
    def errors_of(group: list[str]) -> str:
        command = ["clang++", *flags, "-fsyntax-only", "-w", "-ferror-limit=0", "-fno-color-diagnostics"]
        return subprocess.run([*command, *as_one(group)], cwd=build, capture_output=True, text=True).stderr

    # Among many files some private names will clash, and the compiler finds those in a fifth of the time.
    groups = joinable_groups(files, errors_of) if len(files) > 30 else [files]
    return all([check(build, flags, group) for group in groups])


def main() -> int:
    build = Path(sys.argv[1])
    names = sys.argv[2:] or subprocess.check_output(["git", "ls-files", "*.cpp"], text=True).splitlines()
    # A file that is compiled several times is checked once, with the last set of flags.
    entries = {Path(file).resolve(): entry for entry in json.loads((build / "compile_commands.json").read_text())
               for file in files_in(build / entry["file"]) or [str(build / entry["file"])]}
    groups: dict[Flags, list[str]] = defaultdict(list)
    for name in names:
        if entry := entries.get(Path(name).resolve()):
            groups[compiler_flags(entry)].append(os.path.relpath(name, build))
        else:
            print(f"{name} is not part of this build, so it is not checked")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = pool.map(partial(check_target, build), groups, groups.values())
        return 0 if all(list(results)) else 1


if __name__ == "__main__":
    sys.exit(main())
