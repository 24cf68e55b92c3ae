#!/usr/bin/env python3
"""A compiler launcher for Meson's unity builds: joining.py COMPILER ARGUMENT...

Most of a compiler's time goes into the headers, so joined files take far less. Private names of two files may
clash, which is no fault of either, so such files are compiled apart and their objects merged.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path


def files_in(source: Path) -> list[str]:
    """Those that one of Meson's unity files joins, and none for any other file."""
    return re.findall(r"#include ?<(.+)>", source.read_text()) if re.search(r"-unity\d+\.cpp$", source.name) else []


def as_one(files: list[str]) -> list[str]:
    """The arguments with which a compiler reads them as one file."""
    return [*(word for file in files[:-1] for word in ("-include", file)), files[-1]]


def joinable_groups(files: list[str], errors_of: Callable[[list[str]], str]) -> list[list[str]]:
    """Splits the files until each group gives no errors or is a single file."""
    errors = errors_of(files)
    if not errors or len(files) == 1:
        return [files]
    blamed = [file for file in files if re.search(rf"{re.escape(file)}:\d+:\d+: (fatal )?error", errors)]
    if len(blamed) in (0, len(files)):
        blamed = files[len(files) // 2:]
    rest = [file for file in files if file not in blamed]
    return joinable_groups(rest, errors_of) + joinable_groups(blamed, errors_of)


def compile_joined(command: list[str], files: list[str], work: Path) -> int:
    target, dependencies = (command[command.index(flag) + 1] for flag in ("-o", "-MF"))
    compiler = command[:next(index for index, word in enumerate(command) if word.startswith("-"))]
    flags = [word for word in command[:command.index("-MF")] if not re.match("-f.*color", word)]
    # Clang must name every clash. GCC takes an included file for a header, whose classes may hold no private types.
    flags.append("-ferror-limit=0" if "clang" in compiler[-1] else "-Wno-subobject-linkage")
    failures: list[str] = []

    def errors_of(group: list[str]) -> str:
        part = work / str(files.index(group[0]))
        done = subprocess.run([*flags, "-MF", f"{part}.d", "-o", f"{part}.o", "-c", *as_one(group)],
                              capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"})
        errors = (done.stderr or "the compiler failed") if done.returncode != 0 else ""
        if errors and len(group) == 1:
            failures.append(errors)
        return errors

    parts = [work / str(files.index(group[0])) for group in joinable_groups(files, errors_of)]
    if failures:
        print(*failures, file=sys.stderr)
        return 1
    Path(dependencies).write_text("".join(part.with_suffix(".d").read_text() for part in parts))
    return subprocess.call([*compiler, "-r", "-nostdlib", "-o", target, *(f"{part}.o" for part in parts)])


def main() -> int:
    command = sys.argv[1:]
    if not (files := files_in(Path(command[-1]))):
        os.execvp(command[0], command)
    with tempfile.TemporaryDirectory() as work:
        return compile_joined(command, files, Path(work))


if __name__ == "__main__":
    sys.exit(main())
