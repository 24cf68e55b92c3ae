"""Waits for gst-launch-1.0, which in GStreamer 1.22 misses its own end if an error comes before its main loop runs."""

import subprocess
from collections.abc import Sequence
from typing import Any


def finish(process: subprocess.Popen[str]) -> tuple[int, str]:
    """The exit status and the output, of a process with text pipes whose stderr goes to its stdout."""
    has_failed = False
    try:
        for _ in range(240):
            try:
                output = process.communicate(timeout=0.5)[0]
                return process.returncode, output
            except subprocess.TimeoutExpired as waiting:
                if has_failed:
                    return 1, waiting.output.decode(errors="replace")
                has_failed = b"pipeline doesn't want to preroll" in (waiting.output or b"")
        raise AssertionError(f"it never ended: {process.args!r}")
    finally:
        process.kill()
        process.wait()


def run(command: Sequence[str], **options: Any) -> tuple[int, str]:
    return finish(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                   errors="replace", **options))
