#!/usr/bin/env python3
"""Shows that no wait for a CUDA device can be taken out of kfft without failing a test on the emulator.

It builds the tests once with a switch in front of each wait, puts the sources back, and then turns each switch off in
turn. The next build removes the switches."""

import argparse
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ("engine/fft/device/cuda_*.cpp", "engine/fft/device/*_plan.cpp", "engine/video/**/*.cpp",
           "engine/render/video/*.cpp")
# A statement that calls one of the driver's waits, or a function of ours that waits.
WAIT = re.compile(r"""(?:^\ +|\{\ )(?P<statement>
    (?:[\w.>-]|\(\))*(?:await\w*|\bdrain|\bwait|\bsettle|(?:queue_?|work_?|fills_)(?:->|\.)finish)\([^;{]*;
    | [\w.>-]+\([^;{]*\bcu(?:StreamWaitEvent|\w+Synchronize)\b[^;{]*;)""", re.MULTILINE | re.VERBOSE)
# By the file, and by a part of the line before the wait.
EXCUSES = {
    ("video_inverse.cpp", "->inverse("): "the interface demands it, but every backend's inverse has finished already",
    ("device_spectrum.cpp", "catch (...)"): "it is for a lack of host memory; a driver's errors drain by themselves",
}


@dataclass(frozen=True)
class Wait:
    path: Path
    offset: int
    place: str
    excuse: str | None

    @property
    def switch(self) -> str:
        return f"KFFT_REMOVE_{re.sub(r'[^A-Za-z0-9]', '_', self.path.name)}_{self.offset}"


def find_waits() -> list[Wait]:
    waits = []
    for path in sorted({path for pattern in SOURCES for path in ROOT.glob(pattern)}):
        text = path.read_text()
        for found in WAIT.finditer(text):
            offset = found.start("statement")
            line = text.count("\n", 0, offset) + 1
            place = f"{path.relative_to(ROOT)}:{line} {' '.join(found['statement'].split())}"
            before = text.splitlines()[line - 2]
            excuses = [why for (name, part), why in EXCUSES.items() if name == path.name and part in before]
            waits.append(Wait(path, offset, place, next(iter(excuses), None)))
    return waits


def meson(*arguments: str | Path) -> Any:
    return json.loads(subprocess.run(["meson", "introspect", *arguments], check=True, capture_output=True).stdout)


def build_with_switches(build: Path, tests: list[dict[str, Any]], waits: list[Wait]) -> None:
    needed = {name for test in tests for name in test["depends"]}
    targets = [os.path.relpath(target["filename"][0], build) for target in meson("--targets", build)
               if target["id"] in needed]
    originals = {wait.path: wait.path.read_text() for wait in waits}
    try:
        for path, text in originals.items():
            for wait in reversed([wait for wait in waits if wait.path == path]):
                switch = f'for (bool kept = !std::getenv("{wait.switch}"); kept; kept = false) '
                text = text[:wait.offset] + switch + text[wait.offset:]
            path.write_text("#include <cstdlib>\n" + text)
        built = subprocess.run(["ninja", "-C", build, *targets], capture_output=True, text=True)
    finally:
        for path, text in originals.items():
            path.write_text(text)
    if built.returncode != 0:
        sys.exit(built.stdout + built.stderr)


def first_failure(build: Path, tests: list[dict[str, Any]], switches: dict[str, str]) -> str | None:
    for test in tests:
        # As `meson test` does, it has freed memory overwritten.
        stop_early = {"GTEST_FAIL_FAST": "1", "PYTEST_ADDOPTS": "-x", "MALLOC_PERTURB_": "165"}
        result = subprocess.run(test["cmd"], env=os.environ | test["env"] | stop_early | switches,
                                cwd=test["workdir"] or build, capture_output=True, text=True, errors="replace")
        if result.returncode not in (0, 77):
            failed = re.findall(r"^(?:\[ +FAILED +\] |FAILED \S+::)([^\s,]+)", result.stdout, re.MULTILINE)
            crashed = re.findall(r"^\[ RUN +\] (\S+)", result.stdout, re.MULTILINE)[-1:]
            return f"{test['name']}: {[*failed, *crashed, 'it ended early'][0]}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--list", action="store_true", help="only list the waits")
    parser.add_argument("--only", default="", metavar="REGEX", help="take only the listed waits that match")
    options = parser.parse_args()
    build, waits = options.build.resolve(), [wait for wait in find_waits() if re.search(options.only, wait.place)]
    if options.list:
        print("\n".join(wait.place for wait in waits))
        return 0
    every_test = meson("--tests", build)
    tests = [test for test in every_test
             if "emulated_cuda" in test["env"].get("LD_LIBRARY_PATH", "") and "kfft:bench" not in test["suite"]]
    if not tests:
        sys.exit("This build has no CUDA emulator, which needs the CUDA toolkit's headers")
    # These have a double of a device, which is as late as a spectrum's interface allows.
    tests += [test for test in every_test if test["name"] == "video"]

    build_with_switches(build, tests, waits)
    if failure := first_failure(build, tests, {}):
        sys.exit(f"A test fails with every wait in place: {failure}")
    needed = excused = 0
    for wait in waits:
        if failure := first_failure(build, tests, {wait.switch: "1"}):
            needed += 1
            outcome = f"fails {failure}"
        elif wait.excuse:
            excused += 1
            outcome = f"no test needs it: {wait.excuse}"
        else:
            outcome = "NO TEST FAILS WITHOUT IT"
        print(f"{wait.place}\n    {outcome}", flush=True)
    print(f"{needed} of {len(waits)} waits are needed by a test, and {excused} are known not to be")
    return int(needed + excused < len(waits))


if __name__ == "__main__":
    sys.exit(main())
