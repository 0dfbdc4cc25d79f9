"""The ways in which one cell becomes a piece of text. A recipe is a chain of operators, each with its constants."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cellogic.tasks.formulas.cells import constant
from cellogic.tasks.formulas.expressions import OPERATORS
from cellogic.tasks.formulas.operators.text import ON_ONE_VALUE, Value

Recipe = tuple[tuple[Any, ...], ...]

DELIMITERS = (" - ", ", ", " (", ": ", " ", ",", "-", "_", "/", "\\", "@", ".", ":", ";", "|", "(", "#", "=")
BRACKETS = ("()", "[]", "<>", '""', "@.")
DATE_FORMATS = (
    *("mmm", "mmmm", "ddd", "dddd", "yyyy", "yy", "mm", "dd", "d", "m", "hh:mm", "hh:mm:ss"),
    *("mmm-yy", "mmm yy", "mmm-yyyy", "mmm yyyy", "mmmm yyyy", "yyyy-mm", "yyyymm", "mm/yyyy", "mm-yyyy"),
    *("yyyy-mm-dd", "yyyymmdd", "yymmdd", "ddmmyy", "ddmmyyyy", "mmddyy", "mmddyyyy", "yyyy/mm/dd"),
    *("dd/mm/yyyy", "mm/dd/yyyy", "dd/mm/yy", "mm/dd/yy", "m/d/yyyy", "d/m/yyyy", "dd-mm-yyyy", "dd.mm.yyyy"),
    *("dd-mmm", "dd-mmm-yy", "dd-mmm-yyyy", "d mmm yyyy", "d mmmm yyyy", "mmm d, yyyy", "mmmm d, yyyy"),
)
DATE_PARTS: tuple[Recipe, ...] = (
    *(((name,),) for name in ("year", "month", "day", "quarter")),
    *((("week", kind),) for kind in (1.0, 2.0, 21.0)),
)
TIME_FORMATS = ("hh:mm", "hh:mm:ss")
NUMBER_FORMATS = ("0", "0.0", "0.00", "#,##0", "#,##0.00", "0%", "0.0%", "0.00%")
_WIDEST = 12  # characters of a cut at a fixed position, or of a number padded with zeros


def applied(recipe: Recipe, value: Value) -> Value:
    for name, *constants in recipe:
        if name in ON_ONE_VALUE:
            value = ON_ONE_VALUE[name](value, *constants)
        elif isinstance(value, float):
            [number] = OPERATORS[name].compute(*(constant(one, 1) for one in (value, *constants))).numbers
            value = None if np.isnan(number) else float(number)
        else:
            return None
    return value


def recipes(value: Value, is_date: bool) -> Iterator[Recipe]:
    """Those worth trying on a column that holds this value."""
    yield ()
    if isinstance(value, str):
        yield from _of_text(value)
    elif value is not None and is_date:
        yield from ((("text", pattern),) for pattern in DATE_FORMATS)
        yield from DATE_PARTS
    elif value is not None and value % 1:
        yield from ((("text", pattern),) for pattern in NUMBER_FORMATS + (TIME_FORMATS if 0 < value < 1 else ()))
    elif value is not None:
        digits = len(f"{value:.0f}")
        padded = ("0" * width for width in range(max(2, digits), min(digits + 8, _WIDEST) + 1))
        yield from ((("text", pattern),) for pattern in (*padded, "0.00", "#,##0", "#,##0.00"))
        yield from (((end, float(count)),) for end in ("left", "right") for count in range(1, digits) if digits > 3)


def _of_text(text: str) -> Iterator[Recipe]:
    yield (("trim",),)
    for count in range(1, min(len(text), _WIDEST) + 1):
        yield from (((name, float(count)),) for name in ("left", "right"))
        yield from (((name, float(count)),) for name in ("without_first", "without_last") if count < min(len(text), 7))
    for mark in (mark for mark in DELIMITERS if mark in text):
        yield from (((name, mark),) for name in ("before", "up_to", "after", "last_field"))
        yield from (((name, mark), ("trim",)) for name in ("before", "after") if " " not in mark and " " in text)
        yield (("after", mark), ("left", 1.0))
        yield (("substitute", mark, ""),)
        yield from ((("field", mark, float(number)),) for number in range(2, min(text.count(mark), 5) + 2))
    yield from ((("after", start), ("before", end)) for start, end in map(tuple, BRACKETS) if start in text)
