"""Runs the dft_race example, given as the argument, and checks what it prints."""

import re
import subprocess
import sys

SKIPPED = 77


def race(*arguments: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True)


def check(done: "subprocess.CompletedProcess[str]", dft_operations: str, fft_operations: str, verdicts: int) -> None:
    assert done.returncode == 0, done
    rows = re.findall(r"^(?:device|CPU) (DFT|FFT) +(\S+) +(\S+) +(\S+)$", done.stdout, re.MULTILINE)
    assert [row[:2] for row in rows] == [("DFT", dft_operations), ("FFT", fft_operations)] * 2, done.stdout
    for kind, _, milliseconds, error in rows:
        assert float(milliseconds) > 0 and 0 < float(error) < (1e-4 if kind == "DFT" else 2e-6), done.stdout
    assert done.stdout.count(": agree, ") == verdicts, done.stdout
    assert re.search("The device (wins from|does not overtake the CPU up to) size", done.stdout), done.stdout


whole = race()
if re.search("no OpenCL driver|OpenCL is not installed", whole.stderr):
    sys.exit(SKIPPED)
check(whole, "67,108,864", "53,248", verdicts=3)
assert "after each of 13 passes" in whole.stdout
check(race("1009", "900", "109"), "109,981", "5,034", verdicts=2)
for wrong in (["1"], ["x"], ["-8"], ["64", "3"], ["64", "60", "5"], ["64", "0", "0"], ["99999999999"]):
    refused = race(*wrong)
    assert refused.returncode == 1 and "usage" in refused.stderr, wrong
