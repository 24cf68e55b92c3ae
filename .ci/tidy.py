"""Runs clang-tidy on every tracked source file that a build folder compiles, or on the files named after it."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GCC_ONLY = {"-fno-var-tracking-assignments"}


def compiler_flags(entry: dict[str, str]) -> list[str]:
    words = shlex.split(entry["command"])
    first_flag = next(index for index, word in enumerate(words) if word.startswith("-"))
    return [word for word in words[first_flag:words.index("-MD")] if word not in GCC_ONLY]


def check(entry: dict[str, str]) -> bool:
    command = ["clang-tidy", "--quiet", entry["file"], "--", *compiler_flags(entry)]
    done = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1])
    names = sys.argv[2:] or subprocess.check_output(["git", "ls-files", "*.cpp"], text=True).splitlines()
    # A file that is compiled several times is checked once, with the last set of flags.
    entries = {Path(entry["directory"], entry["file"]).resolve(): entry
               for entry in json.loads((build / "compile_commands.json").read_text())}
    for name in names:
        if Path(name).resolve() not in entries:
            print(f"{name} is not part of this build, so it is not checked")
    chosen = [entries[path] for name in names if (path := Path(name).resolve()) in entries]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(check, chosen))) else 1


if __name__ == "__main__":
    sys.exit(main())
