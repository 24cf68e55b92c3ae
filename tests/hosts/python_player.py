"""A Python host that plays, seeks and stops pipelines, and prints how each ended.

Usage: python_player.py MODULE,... [--fork] PIPELINE...   The modules are imported in that order; `gi` starts GStreamer.
"""

import importlib
import multiprocessing
import sys
from typing import Any

Gst: Any = None
# Kept and shared, as docs/gpu.md tells apps to do: on EGL, the end of one display can take the others with it.
gl_display: Any = None


class Failure(Exception):
    pass


def load(module: str) -> None:
    global Gst
    loaded = importlib.import_module(module)
    if module == "gi":
        loaded.require_version("Gst", "1.0")
        Gst = importlib.import_module("gi.repository.Gst")
        Gst.init(None)


def wait_for(pipeline: Any, kind: Any) -> None:
    message = pipeline.get_bus().timed_pop_filtered(100 * Gst.SECOND, kind | Gst.MessageType.ERROR)
    if not message:
        raise Failure(f"stalled before {kind.first_value_nick}")
    if message.type == Gst.MessageType.ERROR:
        raise Failure(f"error: {message.parse_error()[0].message}")


def seek(pipeline: Any, position: int) -> None:
    if not pipeline.seek_simple(Gst.Format.TIME, Gst.SeekFlags.FLUSH | Gst.SeekFlags.ACCURATE, position):
        raise Failure("a seek was refused")
    wait_for(pipeline, Gst.MessageType.ASYNC_DONE)


def play(description: str, to_the_end: bool) -> None:
    """Seeks while paused, and then either plays the end or seeks again while playing and stops in the middle."""
    global gl_display
    pipeline = Gst.parse_launch(description)
    if gl_display:
        pipeline.set_context(gl_display)
    try:
        pipeline.set_state(Gst.State.PAUSED)
        wait_for(pipeline, Gst.MessageType.ASYNC_DONE)
        duration = pipeline.query_duration(Gst.Format.TIME)[1]
        to_the_end = to_the_end and duration > 0
        seek(pipeline, duration - Gst.SECOND // 5 if to_the_end else Gst.SECOND // 2)
        pipeline.set_state(Gst.State.PLAYING)
        if to_the_end:
            wait_for(pipeline, Gst.MessageType.EOS)
        else:
            seek(pipeline, Gst.SECOND // 10)
    finally:
        gl_display = pipeline.get_context("gst.gl.GLDisplay")
        pipeline.set_state(Gst.State.NULL)


def outcome(description: str) -> str:
    try:
        play(description, to_the_end=False)
        play(description, to_the_end=True)
        return "played"
    except Failure as failure:
        return str(failure)


def main(modules: str, *descriptions: str) -> None:
    for module in modules.split(","):
        load(module)
    if descriptions[0] == "--fork":
        Gst.Plugin.load_by_name("kfft")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(*pool.map_async(outcome, descriptions[1:]).get(200), sep="\n")
    else:
        for description in descriptions:
            print(outcome(description), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
