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


@dataclass(frozen=True)
class Wait:
    path: Path
    offset: int
    place: str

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
            waits.append(Wait(path, offset, f"{path.relative_to(ROOT)}:{line} {' '.join(found['statement'].split())}"))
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
        stop_early = {"GTEST_FAIL_FAST": "1", "PYTEST_ADDOPTS": "-x"}
        result = subprocess.run(test["cmd"], env=os.environ | test["env"] | stop_early | switches,
                                cwd=test["workdir"] or build, capture_output=True, text=True, errors="replace")
        if result.returncode not in (0, 77):
            cases = re.findall(r"^\[ RUN +\] (\S+)|^FAILED \S+::(\S+)", result.stdout, re.MULTILINE)
            return f"{test['name']}: {''.join(cases[-1]) if cases else 'it ended early'}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--list", action="store_true", help="only list the waits")
    options = parser.parse_args()
    build, waits = options.build.resolve(), find_waits()
    if options.list:
        print("\n".join(wait.place for wait in waits))
        return 0
    tests = [test for test in meson("--tests", build)
             if "emulated_cuda" in test["env"].get("LD_LIBRARY_PATH", "") and "kfft:bench" not in test["suite"]]
    if not tests:
        sys.exit("This build has no CUDA emulator, which needs the CUDA toolkit's headers")

    build_with_switches(build, tests, waits)
    if failure := first_failure(build, tests, {}):
        sys.exit(f"A test fails with every wait in place: {failure}")
    unproven = 0
    for wait in waits:
        failure = first_failure(build, tests, {wait.switch: "1"})
        unproven += failure is None
        print(f"{wait.place}\n    {'fails ' + failure if failure else 'NO TEST FAILS WITHOUT IT'}", flush=True)
    print(f"{len(waits) - unproven} of {len(waits)} waits are needed by a test")
    return int(unproven > 0)


if __name__ == "__main__":
    sys.exit(main())
