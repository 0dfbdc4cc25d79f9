"""The steps of series of dates and letters."""

import numpy as np
from numpy.typing import NDArray

from cellogic.tasks.formulas.cells import Cells, Mask
from cellogic.tasks.formulas.expressions import operator

_EPOCH = np.datetime64("1899-12-30")
_FIRST_DAY, _LAST_DAY = 61, 2_958_000


@operator("next_workday", "WORKDAY({0},1)", "the workday after {0}", 5)
def next_workday(date: Cells) -> Cells:
    days, known = _days(date)
    return _serials(np.busday_offset(days, 1, roll="backward"), known)


@operator("months_on", "EDATE({0},{1})", "{1} months after {0}", 4)
def months_on(date: Cells, months: Cells) -> Cells:
    days, known = _days(date)
    own = days.astype("M8[M]")
    month = own + months.operands.astype(np.int64)
    return _serials(np.minimum(month.astype("M8[D]") + (days - own), (month + 1).astype("M8[D]") - 1), known)


@operator("month_end_on", "EOMONTH({0},{1})", "the end of the month {1} after {0}", 4.5)
def month_end_on(date: Cells, months: Cells) -> Cells:
    days, known = _days(date)
    return _serials((days.astype("M8[M]") + months.operands.astype(np.int64) + 1).astype("M8[D]") - 1, known)


@operator("letter_code", "CODE({0})", "the code of {0}", 2)
def letter_code(text: Cells) -> Cells:
    """Beyond ASCII, the code depends on the computer."""
    return Cells.of_numbers(np.array([ord(t[0]) if t and t[0].isascii() else np.nan for t in text.every_text], float))


@operator("letter", "CHAR({0})", "the letter with {0}", 2)
def letter(code: Cells) -> Cells:
    return Cells.of_texts(np.array([chr(int(n)) if 32 < n < 127 else None for n in code.numbers], object))


def _days(date: Cells) -> tuple[NDArray[np.datetime64], Mask]:
    known = (date.numbers >= _FIRST_DAY) & (date.numbers < _LAST_DAY) & (date.numbers % 1 == 0)
    return _EPOCH + np.where(known, date.numbers, _FIRST_DAY).astype(np.int64), known


def _serials(days: NDArray[np.datetime64], known: Mask) -> Cells:
    return Cells.of_numbers(np.where(known, (days - _EPOCH).astype(float), np.nan))
