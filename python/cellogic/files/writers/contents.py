"""A value as the XML of a cell, and what it needs of the cell's format in order to read back as the same value."""

import datetime
import math
import numbers
from decimal import Decimal
from typing import Literal, NamedTuple

import numpy as np

from cellogic.cells.values import LONGEST_TEXT, CellError
from cellogic.files.writers import formulas, markup

EXACT_BELOW = 10**15  # a spreadsheet keeps 15 digits

_SHOWN_BELOW = 10**11  # the General format turns to 1E+11
_DAY = datetime.timedelta(days=1)
_ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#GETTING_DATA"}


class Need(NamedTuple):
    kind: Literal["any", "number", "date", "clock"] = "any"
    number_format: str | None = None  # for a cell whose own format does not suit the kind
    insists: bool = False  # the number format holds even over one that suits
    quoted: bool = False  # text that would become a formula when someone edits the cell
    bold: bool = False
    wrapped: bool = False


Content = tuple[str, Need]  # the cell's XML from its type attribute to its end

_ANY, _QUOTED, _NUMBER, _LONG = Need(), Need(quoted=True), Need("number"), Need("number", "0")
_DATE, _MOMENT = Need("date", "yyyy-mm-dd"), Need("date", "yyyy-mm-dd hh:mm:ss")
_TIME, _DURATION = Need("clock", "hh:mm:ss"), Need("clock", "[h]:mm:ss")


class TooLong(ValueError):
    """Text that no cell can hold."""


class Encoder:
    """Encodes the values of one column."""

    def __init__(self, prefix: str, from_1904: bool, integers_as_text: bool, days_only: bool) -> None:
        self._from_1904, self._integers_as_text, self._days_only = from_1904, integers_as_text, days_only
        self._prefix = p = prefix
        self._value_start, self._value_end = f"><{p}v>", f"</{p}v></{p}c>"
        self._text_start, self._text_end = f' t="inlineStr"><{p}is><{p}t', f"</{p}t></{p}is></{p}c>"
        self.as_text: set[str] = set()  # the kinds of value that had to be written as text

    def content(self, value: object) -> Content:
        if type(value) is float and math.isfinite(value):  # the commonest cases first
            return f"{self._value_start}{value!r}{self._value_end}".replace(".0<", "<"), _NUMBER
        if type(value) is int and abs(value) < _SHOWN_BELOW and not self._integers_as_text:
            return f"{self._value_start}{value}{self._value_end}", _NUMBER
        kind, text, need = ("str", value, _ANY) if type(value) is str else self._stored(value)
        if not text:
            return "/>", _ANY
        if kind != "str":
            return f"{kind}{self._value_start}{text}{self._value_end}", need
        space = ' xml:space="preserve"' if text[0].isspace() or text[-1].isspace() or "\n" in text else ""
        return f"{self._text_start}{space}>{_escaped(text)}{self._text_end}", _QUOTED if text[0] in "=+-@'" else _ANY

    def formula(self, formula: str, value: object) -> Content:
        """A formula with its value, for programs that do not calculate."""
        (kind, text, need), p = self._stored(value), self._prefix
        cached = "" if value is None else f"<{p}v>{_escaped(text)}</{p}v>"
        kind = ' t="str"' if kind == "str" else kind
        return f"{kind}><{p}f>{markup.escaped(formulas.stored(formula))}</{p}f>{cached}</{p}c>", need

    def _stored(self, value: object) -> tuple[str, str, Need]:
        """The type attribute (or "str"), the value's text, and its need."""
        match value:
            case None:
                return "", "", _ANY
            case bool() | np.bool_():
                return ' t="b"', str(int(value)), _ANY
            case int() | np.integer():
                if self._integers_as_text:
                    return self._text(str(value), "numbers of more than 15 digits")
                return "", str(value), _LONG if abs(int(value)) >= _SHOWN_BELOW else _NUMBER
            case Decimal() if not value.is_finite() or Decimal(f"{float(value):.15g}") != value:
                return self._text(f"{value:f}", "numbers of more than 15 digits")
            case numbers.Real() | Decimal():
                if not math.isfinite(value):
                    return self._text(str(value), "infinite numbers")
                return "", repr(float(value)), _NUMBER
            case datetime.datetime() | datetime.time() if value.tzinfo is not None:
                return self._text(value.isoformat(), "times with a time zone")
            case datetime.datetime():
                return self._moment(value, self._days_only)
            case datetime.date():
                return self._moment(datetime.datetime.combine(value, datetime.time()), days_only=True)
            case datetime.time():
                day = datetime.datetime.min
                return "", repr((datetime.datetime.combine(day, value) - day) / _DAY), _TIME
            case datetime.timedelta():
                return "", repr(value / _DAY), _DURATION
            case np.datetime64() | np.timedelta64():
                return self._stored(value.astype(f"{value.dtype.kind}8[us]").item())
            case CellError(code) if code in _ERRORS:
                return ' t="e"', code, _ANY
        return "str", str(value), _ANY

    def _moment(self, moment: datetime.datetime, days_only: bool) -> tuple[str, str, Need]:
        first_year = 1904 if self._from_1904 else 1900
        if moment.year < first_year:
            return self._text(moment.isoformat(" ")[: 10 if days_only else None], f"dates before {first_year}")
        days = moment.toordinal() - datetime.date(first_year, 1, 1).toordinal()
        if not self._from_1904:
            days += 1 if days < 59 else 2  # this calendar counts from 1, and has a 29 February 1900
        seconds = moment.hour * 3600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6
        return "", repr(days + seconds / 86_400 if seconds else days), _DATE if days_only else _MOMENT

    def _text(self, text: str, kind: str) -> tuple[str, str, Need]:
        self.as_text.add(kind)
        return "str", text, _ANY


def _escaped(text: str) -> str:
    # The limit counts UTF-16 units, of which an emoji takes two.
    if len(text) > LONGEST_TEXT // 2 and len(text.encode("utf-16-le", "surrogatepass")) > 2 * LONGEST_TEXT:
        raise TooLong
    return markup.escaped(text)
