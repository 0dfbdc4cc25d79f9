"""Python values as Prolog text: the one encoder. decoding.py is the way back."""

import datetime
import math
import numbers
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from cellogic.cells.errors import BadInput
from cellogic.cells.values import CellError

if TYPE_CHECKING:
    import pandas as pd

BLANK = "''"
_PLAIN_ATOM = re.compile(r"[a-z][A-Za-z0-9_]*").fullmatch
_VARIABLE = re.compile(r"[^\W\d]\w*").fullmatch
_SPECIAL = {quote: re.compile(rf"[\\{quote}\x00-\x1f\x7f\ud800-\udfff]") for quote in "'\""}
_ESCAPES = {"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}


class Text(str):
    """A Prolog string. A plain str is an atom."""

    __slots__ = ()


@dataclass(frozen=True)
class Variable:
    """A Prolog variable. Those of one name in a term are the same variable, except `_`."""

    name: str

    def __post_init__(self) -> None:
        if not _VARIABLE(self.name) or not (self.name[0] == "_" or self.name[0].isupper()):
            raise BadInput(f"{self.name!r} is not the name of a variable, which starts with a capital or `_`.")

    def __str__(self) -> str:
        return self.name


class Term:
    """A compound term or, with no arguments, an atom.

    >>> print(Term("sale", 2, "O'Neil", Text("kg"), [1.5, None]))
    sale(2, 'O\\'Neil', "kg", [1.5, ''])
    """

    __slots__ = ("args", "name")
    __match_args__ = ("name", "args")

    def __init__(self, name: str, *args: Any) -> None:
        self.name = name
        self.args = args

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term):
            return NotImplemented
        return self.name == other.name and _frozen(self.args) == _frozen(other.args)

    def __hash__(self) -> int:
        return hash((self.name, _frozen(self.args)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.name, *self.args)

    def __repr__(self) -> str:
        return f"Term({', '.join(map(repr, (self.name, *self.args)))})"

    def __str__(self) -> str:
        return prolog_text(self)


def _frozen(value: Any) -> Any:
    if getattr(value, "ndim", 0):
        value = value.tolist()
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


class TextColumn:
    """A column of text that crosses in one piece. Prolog sees a list of strings, with '' for each missing value.

    An answer holds one wherever Prolog wrote `text_column(List)`.
    """

    def __init__(self, texts: "pd.Series[Any] | Iterable[str | None]") -> None:
        from cellogic.engines.columns import text_series

        self.series: pd.Series[Any] = text_series(texts)


class Stored:
    """Something that workers load, and that a goal names by its module."""

    module: str


def prolog_text(value: object) -> str:
    """A value as Prolog source."""
    return Encoder().text(value)


class Encoder:
    """Writes values, and notes which stored things they name."""

    def __init__(self) -> None:
        self.stored: list[Stored] = []

    def text(self, value: Any) -> str:
        if write := _SCALARS.get(type(value)):
            return write(value)
        if isinstance(value, Term):
            return f"{atom(value.name)}({self._items(value.args)})" if value.args else atom(value.name)
        if isinstance(value, list | tuple | range):
            return f"[{self._items(value)}]"
        if isinstance(value, Stored):
            self.stored.append(value)
            return value.module
        if isinstance(value, TextColumn):
            return self.column(value)
        return self.text(_plain(value))

    def column(self, column: TextColumn) -> str:
        return self.text([Text(text) if isinstance(text, str) else None for text in column.series.tolist()])

    def _items(self, values: Iterable[Any]) -> str:
        text = self.text
        return ", ".join([text(value) for value in values])


def _plain(value: Any) -> Any:
    """The built-in value that a numpy or pandas value, or one of a subclass, stands for."""
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if numpy and isinstance(value, numpy.ndarray | numpy.datetime64 | numpy.timedelta64):
        if value.dtype.kind in "mM" and numpy.datetime_data(value.dtype)[0] == "ns":
            value = value.astype(f"{value.dtype.kind}8[us]")  # tolist() turns nanoseconds into a bare integer
        return value.tolist()
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, datetime.datetime):
        return datetime.datetime.combine(value.date(), value.time())
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    if isinstance(value, datetime.timedelta):
        return datetime.timedelta(value.days, value.seconds, value.microseconds)
    if isinstance(value, Decimal):
        if value.is_nan():
            return None
        return int(value) if value.is_finite() and value == value.to_integral_value() else float(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise BadInput(f"A value of type {type(value).__name__} cannot be given to Prolog: {value!r:.60}.")


def atom(text: str) -> str:
    return text if _PLAIN_ATOM(text) else quoted(text, "'")


def quoted(text: str, quote: str) -> str:
    return f"{quote}{_SPECIAL[quote].sub(_escape, text)}{quote}"


def _escape(match: re.Match[str]) -> str:
    character = match[0]
    if character >= "\ud800":
        raise not_unicode(match.string, match.start())
    return _ESCAPES.get(character) or f"\\x{ord(character):x}\\"


def not_unicode(text: str, position: int) -> BadInput:
    shown = text[max(0, position - 20) : position + 20]
    return BadInput(
        f"The text {shown!r} holds a lone surrogate (U+{ord(text[position]):04X}), which is not a character. "
        "Read the data again with its right encoding."
    )


def _integer(value: int) -> str:
    return str(value) if value.bit_length() < 4096 else hex(value)  # Python refuses to write long decimals


def _float(value: float) -> str:
    if math.isfinite(value):
        text = repr(value)
        return text if "." in text else text.replace("e", ".0e")
    return BLANK if math.isnan(value) else "1.0Inf" if value > 0 else "-1.0Inf"


def _seconds(whole: int, microseconds: int) -> str:
    return _float((whole * 10**6 + microseconds) / 10**6) if microseconds else str(whole)


def _day(value: datetime.date) -> str:
    return f"{value.year}, {value.month}, {value.day}"


def _clock(value: datetime.time | datetime.datetime) -> str:
    return f"{value.hour}, {value.minute}, {_seconds(value.second, value.microsecond)}"


_SCALARS: dict[type, Callable[[Any], str]] = {
    str: atom,
    Text: lambda value: quoted(value, '"'),
    int: _integer,
    float: _float,
    Fraction: lambda value: f"{value.numerator}r{value.denominator}",
    type(None): lambda _: BLANK,
    bool: lambda value: "bool(true)" if value else "bool(false)",
    datetime.date: lambda value: f"date({_day(value)})",
    datetime.datetime: lambda value: f"datetime({_day(value)}, {_clock(value)})",
    datetime.time: lambda value: f"time({_clock(value)})",
    datetime.timedelta: lambda value: f"duration({_seconds(value.days * 86400 + value.seconds, value.microseconds)})",
    CellError: lambda value: f"error({atom(value.code)})",
    Variable: str,
}
