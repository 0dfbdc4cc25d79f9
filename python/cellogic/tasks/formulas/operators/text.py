"""Text. Each operator is a function of single values, in which None is an error."""

import datetime
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

import numpy as np

from cellogic.cells.values import LONGEST_TEXT
from cellogic.tasks.formulas.cells import EPOCH, Cells
from cellogic.tasks.formulas.expressions import CALL, JOIN, operator
from cellogic.tasks.formulas.operators.dates import FIRST_DAY, LAST_DAY

Value = str | float | None
OnValues = Callable[..., Value]

ON_ONE_VALUE: dict[str, OnValues] = {}

_FIELD = 200  # characters: the padding that sets the fields of a list apart
_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_DATE_CODE = re.compile(r"hh:mm(?::ss)?|y+|m+|d+")
_NUMBER_FORMAT = re.compile(r"(#,##)?(0+)(?:\.(0+))?(%?)")
_PLAIN_NUMBER = re.compile(r" *-?[0-9]{1,15}(\.[0-9]+)? *")


def values(cells: Cells) -> list[Value]:
    """The cells one by one, with a blank as the empty text."""
    others = np.where(cells.blank, np.array("", object), cells.every_text)
    listed: list[Value] = np.where(cells.is_number, cells.numbers.astype(object), others).tolist()
    return listed


def spelled(value: Value) -> str | None:
    """A value as `&` writes it. The programs turn to exponents at different sizes.

    >>> spelled(12.0), spelled(0.1 + 0.2), spelled(1e-9)
    ('12', '0.3', None)
    """
    if value is None or isinstance(value, str):
        return value
    text = f"{value + 0.0:.15g}"
    return None if "e" in text or len(text) > 15 else text


def _textual(
    name: str, excel: str, english: str, bits: float, texts: int = 1, binding: int = CALL
) -> Callable[[OnValues], OnValues]:
    """Declares a function whose first `texts` arguments are read as text."""

    def declare(function: OnValues) -> OnValues:
        def on_one(*arguments: Value) -> Value:
            read = (*map(spelled, arguments[:texts]), *arguments[texts:])
            return None if None in read else function(*read)

        @operator(name, excel, english, bits, binding)
        def compute(*arguments: Cells) -> Cells:
            results = list(map(cache(on_one), *map(values, arguments)))
            numbers = np.array([result if isinstance(result, float) else np.nan for result in results], float)
            strings = np.array([result if isinstance(result, str) else None for result in results], object)
            return Cells(numbers, np.zeros(len(results), bool), strings if np.isnan(numbers).any() else None)

        ON_ONE_VALUE[name] = on_one
        return function

    return declare


def _is_countable(text: str) -> bool:
    """Excel counts an emoji as two characters, and LibreOffice as one."""
    return text.isascii() or max(text) <= "\uffff"


def _has_plain_case(text: str) -> bool:
    """Letters such as ß, İ and Σ change case differently from one program to the next."""
    return text.isascii() or all(
        (c < "\u0100" and c not in "ßµÿªº") or not c.isalpha() or "Ѐ" <= c <= "џ" for c in text
    )


@_textual("join", "{0}&{1}", "{0} & {1}", 0.7, texts=2, binding=JOIN)
def join(first: str, second: str) -> Value:
    return first + second if len(first) + len(second) <= LONGEST_TEXT else None


@_textual("left", "LEFT({0},{1})", "the first {1} characters of {0}", 2)
def left(text: str, count: float) -> Value:
    return middle(text, 1, count)


@_textual("right", "RIGHT({0},{1})", "the last {1} characters of {0}", 2.5)
def right(text: str, count: float) -> Value:
    return middle(text, max(1, len(text) - count + 1), count)


@_textual("middle", "MID({0},{1},{2})", "{2} characters of {0} from position {1}", 2.5)
def middle(text: str, start: float, count: float) -> Value:
    is_sure = start >= 1 and count >= 0 and _is_countable(text)
    return text[int(start) - 1 : int(start) - 1 + int(count)] if is_sure else None


@_textual("without_first", "MID({0},{1}+1,LEN({0}))", "{0} without its first {1} characters", 4)
def without_first(text: str, count: float) -> Value:
    return middle(text, count + 1, len(text))


@_textual("without_last", "LEFT({0},LEN({0})-{1})", "{0} without its last {1} characters", 4)
def without_last(text: str, count: float) -> Value:
    return middle(text, 1, len(text) - count)


@_textual("before", "LEFT({0},FIND({1},{0})-1)", "{0} before {1}", 3, texts=2)
def before(text: str, mark: str) -> Value:
    return text.partition(mark)[0] if mark and mark in text else None


@_textual("up_to", "LEFT({0},FIND({1},{0}&{1})-1)", "{0} up to any {1}", 4, texts=2)
def up_to(text: str, mark: str) -> Value:
    return before(text + mark, mark)


@_textual("after", "MID({0},FIND({1},{0})+LEN({1}),LEN({0}))", "{0} after {1}", 3, texts=2)
def after(text: str, mark: str) -> Value:
    return text.partition(mark)[2] if mark and mark in text else None


@_textual("trim", "TRIM({0})", "{0} without spare spaces", 3)
def trim(text: str) -> str:
    return " ".join(filter(None, text.split(" ")))


def _padded(text: str, mark: str) -> str | None:
    is_sure = mark and _is_countable(text) and len(text) + _FIELD * text.count(mark) <= LONGEST_TEXT
    return text.replace(mark, " " * _FIELD) if is_sure else None


_PADDED = f'SUBSTITUTE({{0}},{{1}},REPT(" ",{_FIELD}))'


@_textual("field", f"TRIM(MID({_PADDED},({{2}}-1)*{_FIELD}+1,{_FIELD}))", "part {2} of {0}, split at {1}", 4, texts=2)
def field(text: str, mark: str, number: float) -> Value:
    padded = _padded(text, mark)
    return padded and trim(padded[int(number - 1) * _FIELD : int(number) * _FIELD])


@_textual("last_field", f"TRIM(RIGHT({_PADDED},{_FIELD}))", "{0} after its last {1}", 4.5, texts=2)
def last_field(text: str, mark: str) -> Value:
    padded = _padded(text, mark)
    return padded and trim(padded[-_FIELD:])


@_textual("upper", "UPPER({0})", "{0} in capitals", 3)
def upper(text: str) -> Value:
    return text.upper() if _has_plain_case(text) else None


@_textual("lower", "LOWER({0})", "{0} in lower case", 3.5)
def lower(text: str) -> Value:
    return text.lower() if _has_plain_case(text) else None


@_textual("proper", "PROPER({0})", "{0} with capital initials", 3.5)
def proper(text: str) -> Value:
    is_sure = _has_plain_case(text) and (text.isascii() or all(c.isalpha() or c < "\u0100" for c in text))
    return text.title() if is_sure else None


@_textual("substitute", "SUBSTITUTE({0},{1},{2})", "{0} with {1} replaced by {2}", 3, texts=3)
def substitute(text: str, old: str, new: str) -> Value:
    return text.replace(old, new) if old else text


@_textual("length", "LEN({0})", "the length of {0}", 4)
def length(text: str) -> Value:
    return float(len(text)) if _is_countable(text) else None


@_textual("contains", "ISNUMBER(SEARCH({1},{0}))", "{0} contains {1}", 3, texts=2)
def contains(text: str, word: str) -> Value:
    """Only for a plain word, since SEARCH reads wildcards."""
    return float(word.lower() in text.lower()) if word.isascii() and word.isalnum() and _has_plain_case(text) else None


@_textual("value", "VALUE({0})", "the number in {0}", 2.5)
def number_in(text: str) -> Value:
    """Only plain digits: how other text reads depends on the language."""
    return float(text) if _PLAIN_NUMBER.fullmatch(text) else None


@_textual("date_in", "DATE(MID({0},{1},4),MID({0},{2},2),MID({0},{3},2))", "the date in {0}", 1)
def date_in(text: str, year: float, month: float, day: float) -> Value:
    """From the positions of the year, the month and the day."""
    parts = (middle(text, start, width) for start, width in ((year, 4), (month, 2), (day, 2)))
    try:
        date = datetime.datetime.fromisoformat("-".join(map(str, parts)))
    except ValueError:
        return None
    return float(days) if (days := (date - EPOCH).days) >= FIRST_DAY else None


@_textual("text", "TEXT({0},{1})", "{0} written as {1}", 1, texts=0)
def formatted(number: str | float, pattern: str) -> Value:
    """With English names. A blank is an error here, as the programs write day 0 differently."""
    if isinstance(number, str):
        return None
    if digits := _NUMBER_FORMAT.fullmatch(pattern):
        comma, whole, places, percent = digits.groups("")
        if abs(number) >= 1e12:
            return None
        exact = Decimal(f"{abs(number):.15g}") * (100 if percent else 1)
        if percent and exact.scaleb(len(places)) % 1 == 0.5:  # which way a half goes depends on float noise
            return None
        rounded = exact.quantize(Decimal(10) ** -len(places), ROUND_HALF_UP)
        text = f"{rounded:{',' if comma else ''}f}".zfill(len(whole) + len(places) + bool(places)) + percent
        return text if number >= 0 else "-" + text if rounded else None
    codes = _DATE_CODE.findall(pattern)
    seconds = number * 86400
    has_time, has_date = any(":" in code for code in codes), any(":" not in code for code in codes)
    is_whole = abs(seconds - round(seconds)) < 1e-4 or (not has_time and seconds % 86400 < 86399)
    if not (is_whole and (FIRST_DAY if has_date else 0) <= number <= LAST_DAY):
        return None
    moment = EPOCH + datetime.timedelta(seconds=round(seconds))
    return _DATE_CODE.sub(lambda code: _date_part(code[0], moment), pattern)


def _date_part(code: str, moment: datetime.datetime) -> str:
    if code[0] == "h":
        return moment.time().isoformat()[: len(code)]
    if code[0] == "y":
        return str(moment.year)[-len(code) :]
    if len(code) <= 2:
        return str(moment.month if code[0] == "m" else moment.day).zfill(len(code))
    name = _MONTHS[moment.month - 1] if code[0] == "m" else _WEEKDAYS[moment.weekday()]
    return name[:3] if len(code) == 3 else name
