"""Keywords as the engine's options. Their names, values and help all come from its table."""

from __future__ import annotations

import ctypes
import functools
import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar, Union

import numpy as np

from ._handle import Handle
from ._library import Error, core, listed

Value = Union[str, float, bool, np.generic, None]
Documented = TypeVar("Documented")


class Option(NamedTuple):
    """One keyword. Its type is "flag", "count", "number", "choice" or "text"; counts and numbers have a range.

    Its jobs are those that it applies to, such as "audio-numbers" for `spectrum` and "video-pictures" for `draw_2d`.
    """

    name: str
    group: str
    type: str
    default: str | float | bool
    range: tuple[float, float] | None
    choices: tuple[str, ...]
    help: str
    jobs: tuple[str, ...]


def texts_of(keywords: Mapping[str, object]) -> dict[str, str]:
    """None leaves an option unset."""
    texts = {}
    for name, value in keywords.items():
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, bool):
            value = "true" if value else "false"
        if value is None:
            continue
        if not isinstance(value, (str, int, float)):
            raise Error(f"{name} must be a number, a bool or a str, not {type(value).__name__}")
        text = value if isinstance(value, str) else repr(value)
        if "\0" in name or "\0" in text:
            raise Error(f"{name!r} holds a null character; remove it")
        texts[name.replace("-", "_")] = text
    return texts


def option_set(texts: Mapping[str, str], job: str | None = None) -> Handle:
    """With a job, it refuses an option that does not apply to that."""
    handle = Handle(core.kfft_options_new)
    for name, text in texts.items():
        core.kfft_options_set(handle, name.encode(errors="replace"), text.encode(errors="replace"))
    if job and texts:
        core.kfft_options_require_applicable(handle, job.encode())
    return handle


def value_in(chosen: Handle | None, name: bytes) -> str:
    text = ctypes.create_string_buffer(256)
    core.kfft_options_get(chosen, name, text, len(text))
    return text.value.decode()


def _describe(option: str) -> Option:
    name = option.encode()
    kind = core.kfft_option_type(name).decode()
    default: str | float | bool = value_in(None, name)
    limits = None
    if kind == "flag":
        default = default == "true"
    elif kind in ("count", "number"):
        number = int if kind == "count" else float
        default = number(default)
        limits = (number(core.kfft_option_lowest(name)), number(core.kfft_option_highest(name)))
    choices, jobs = (tuple(listed(text_at, name)) for text_at in (core.kfft_option_choice, core.kfft_option_job))
    return Option(option.replace("-", "_"), core.kfft_option_group(name).decode(), kind, default, limits,
                  choices, core.kfft_option_help(name).decode(), jobs)


_TABLE = tuple(map(_describe, listed(core.kfft_option_name)))


def options() -> dict[str, Option]:
    """Every option by name. A function takes as keywords those that apply to its job."""
    return {option.name: option for option in _TABLE}


@functools.cache
def _entry(option: Option) -> str:
    choices = f" One of {', '.join(option.choices)}." if option.choices else ""
    return f"{option.name}={option.default!r}\n" + textwrap.indent(textwrap.fill(option.help + choices, 100), "    ")


def lists_options(job: str) -> Callable[[Documented], Documented]:
    """Adds the options that apply to a job to a docstring."""

    def add(documented: Documented) -> Documented:
        entries = "\n".join(_entry(option) for option in _TABLE if job in option.jobs)
        documented.__doc__ = f"{inspect.cleandoc(documented.__doc__ or '')}\n\nOptions\n-------\n{entries}\n"
        return documented

    return add
