"""Prolog's answers as Python values. The format is that of prolog/cellogic/bridge/wire.pl."""

import datetime
import gc
import json
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from cellogic.cells.errors import EngineError
from cellogic.cells.values import CellError
from cellogic.engines.terms import Term, Text, TextColumn, Variable

SEPARATOR = "\x1f"
BLANK_MARK = "\x1e"
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]+)\\|U([0-9a-fA-F]{8})|([0-7]+)\\|(.))")
_NOT_IN_JSON = {"a": "\a", "v": "\v", "e": "\x1b", "'": "'"}


class TooDeep(EngineError):
    """A term that is nested deeper than Python can follow."""


def decode(text: str, bulks: Sequence[str]) -> Any:
    next_bulk = iter(bulks).__next__

    def value(tagged: dict[str, Any]) -> Any:
        tag, content = tagged.popitem()
        if tag == "term":
            return _compound(content)
        if tag == "strings":
            return list(map(Text, next_bulk().split(SEPARATOR)))
        if tag == "column":
            return _column(content if isinstance(content, list) else next_bulk())
        return _LEAVES[tag](content)

    if "\\" in text:
        text = _ESCAPE.sub(_json_escape, text)
    # A large answer makes no cycles, and the collector's passes over it would take longer than reading it.
    paused = gc.isenabled() and (len(text) > 100_000 or bool(bulks))
    try:
        if paused:
            gc.disable()
        return json.loads(text, object_hook=value, strict=False)
    except RecursionError:
        raise TooDeep("Prolog's answer is nested too deeply to be read.") from None
    finally:
        if paused:
            gc.enable()


def _json_escape(match: re.Match[str]) -> str:
    if letter := match[4]:
        return _NOT_IN_JSON.get(letter, match[0])
    return chr(int(match[3], 8) if match[3] else int(match[1] or match[2], 16))


def _column(content: list[Any] | str) -> TextColumn:
    from cellogic.engines.columns import split_bulk

    if isinstance(content, str):
        return TextColumn(split_bulk(content))
    return TextColumn([str(cell) if isinstance(cell, Text) or cell != "" else None for cell in content])


def _compound(parts: list[Any]) -> Any:
    if build := _VALUES.get((parts[0], len(parts) - 1)):
        try:
            return build(*parts[1:])
        except (ValueError, TypeError, KeyError, OverflowError):
            pass  # such as date(2021, 2, 31), which is only a term
    return Term(*parts)


def _time(hour: int, minute: int, seconds: float) -> datetime.time:
    if not isinstance(seconds, int | float):
        raise TypeError(seconds)
    return datetime.time(hour, minute, *divmod(round(seconds * 10**6), 10**6))


def _error(code: object) -> CellError:
    if type(code) is not str:
        raise TypeError(code)
    return CellError(code)


_LEAVES: dict[str, Callable[[Any], Any]] = {
    "string": Text,
    "integer": lambda digits: int(digits, 16),
    "float": float,
    "rational": lambda parts: Fraction(*parts),
    "variable": Variable,
}
_VALUES: dict[tuple[str, int], Callable[..., Any]] = {
    ("bool", 1): {"true": True, "false": False}.__getitem__,
    ("date", 3): datetime.date,
    ("time", 3): _time,
    ("datetime", 6): lambda *parts: datetime.datetime.combine(datetime.date(*parts[:3]), _time(*parts[3:])),
    ("duration", 1): lambda seconds: datetime.timedelta(seconds=seconds),
    ("error", 1): _error,
}
