"""Dates and times, which are serial numbers of days."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellogic.cells.arrays import Floats
from cellogic.tasks.formulas.cells import EPOCH, Cells
from cellogic.tasks.formulas.expressions import COMPARISON, operator

Days = NDArray[np.datetime64]
Whole = NDArray[np.int64]

# Before March 1900, Excel and LibreOffice number the days differently. The last day is in the year 9999.
FIRST_DAY, LAST_DAY = 61, 2958465
_EPOCH = np.datetime64(EPOCH.date())
_SECONDS = 86400


def _calendar(name: str, excel: str, english: str, bits: float, dates: int = 1) -> Callable[[Any], Any]:
    """Declares a function of some days, then whole numbers. Any other argument makes an error."""

    def declare(function: Callable[..., NDArray[Any]]) -> Callable[..., NDArray[Any]]:
        @operator(name, excel, english, bits)
        def compute(*arguments: Cells) -> Cells:
            serials, counts = [a.numbers for a in arguments[:dates]], [a.operands for a in arguments[dates:]]
            known = np.all(
                # Excel rounds the last half second of a day up to the next.
                [(s >= FIRST_DAY) & (s <= LAST_DAY) & (s % 1 < 1 - 0.5 / _SECONDS) for s in serials]
                + [(count % 1 == 0) & (np.abs(count) < 10_000) for count in counts],
                axis=0,
            )
            days = [_EPOCH + np.where(known, s, FIRST_DAY).astype(np.int64) for s in serials]
            result = function(*days, *(np.where(known, count, 1).astype(np.int64) for count in counts))
            if result.dtype.kind == "M":
                result = (result - _EPOCH).astype(np.int64)
                known &= (result >= FIRST_DAY) & (result <= LAST_DAY)
            return Cells.of_numbers(np.where(known, result, np.nan))

        return function

    return declare


def _months(days: Days) -> Whole:
    """Since January 1970."""
    return days.astype("M8[M]").astype(np.int64)


def _first_of(months: Whole) -> Days:
    return months.astype("M8[M]").astype("M8[D]")


def _since_monday(days: Days) -> Whole:
    return (days.astype(np.int64) + 3) % 7


@_calendar("year", "YEAR({0})", "the year of {0}", 3)
def year(days: Days) -> Whole:
    return _months(days) // 12 + 1970


@_calendar("month", "MONTH({0})", "the month of {0}", 3)
def month(days: Days) -> Whole:
    return _months(days) % 12 + 1


@_calendar("day", "DAY({0})", "the day of {0}", 3.5)
def day(days: Days) -> Whole:
    return (days - _first_of(_months(days))).astype(np.int64) + 1


@_calendar("quarter", "ROUNDUP(MONTH({0})/3,0)", "the quarter of {0}", 4.5)
def quarter(days: Days) -> Whole:
    return _months(days) % 12 // 3 + 1


@_calendar("weekday", "WEEKDAY({0},{1})", "the weekday of {0}", 2)
def weekday(days: Days, kind: Whole) -> Floats:
    after = _since_monday(days)
    return np.select([kind == 1, kind == 2, kind == 3], [(after + 1) % 7 + 1, after + 1, after], np.nan)


@_calendar("week", "WEEKNUM({0},{1})", "the week of {0}", 2.5)
def week(days: Days, kind: Whole) -> Floats:
    """Kind 21 is the ISO week. In the last days of December, LibreOffice may start on the next year's first week."""
    thursday = days + (3 - _since_monday(days))
    iso = (thursday - thursday.astype("M8[Y]")).astype(np.int64) // 7 + 1
    new_year = days.astype("M8[Y]").astype("M8[D]")
    plain = ((days - new_year).astype(np.int64) + (_since_monday(new_year) + (kind == 1)) % 7) // 7 + 1
    is_sure = _months(days + (6 - (_since_monday(days) + (kind == 1)) % 7)) // 12 == _months(days) // 12
    number: Floats = np.select([kind == 21, np.isin(kind, (1, 2)) & is_sure], [iso, plain], np.nan)
    return number


@_calendar("date", "DATE({0},{1},{2})", "the date of year {0}, month {1} and day {2}", 3, dates=0)
def date(years: Whole, months: Whole, days: Whole) -> Days:
    return np.where(years >= 1900, _first_of((years - 1970) * 12 + months - 1) + (days - 1), _EPOCH)


@_calendar("month_end", "EOMONTH({0},{1})", "the end of the month {1} after that of {0}", 3.5)
def month_end(days: Days, months: Whole) -> Days:
    return _first_of(_months(days) + months + 1) - 1


@_calendar("months_later", "EDATE({0},{1})", "{1} months after {0}", 3)
def months_later(days: Days, months: Whole) -> Days:
    later: Days = np.minimum(_first_of(_months(days) + months) + (day(days) - 1), month_end(days, months))
    return later


@_calendar("workdays_later", "WORKDAY({0},{1})", "{1} working days after {0}", 4.5)
def workdays_later(days: Days, count: Whole) -> Days:
    ahead, back = np.busday_offset(days, count, "backward"), np.busday_offset(days, count, "forward")
    return np.where(count == 0, days, np.where(count > 0, ahead, back))


@_calendar("workdays", "NETWORKDAYS({0},{1})", "the working days from {0} to {1}", 4, dates=2)
def workdays(start: Days, end: Days) -> Whole:
    return np.where(start <= end, 1, -1) * np.busday_count(np.minimum(start, end), np.maximum(start, end) + 1)


@_calendar("whole_months", 'DATEDIF({0},{1},"m")', "the whole months from {0} to {1}", 4.5, dates=2)
def whole_months(start: Days, end: Days) -> Floats:
    return np.where(start <= end, _months(end) - _months(start) - (day(end) < day(start)), np.nan)


@_calendar("whole_years", 'DATEDIF({0},{1},"y")', "the whole years from {0} to {1}", 4, dates=2)
def whole_years(start: Days, end: Days) -> Floats:
    years: Floats = whole_months(start, end) // 12
    return years


@operator("is_weekend", "WEEKDAY({0},2)>5", "{0} is in a weekend", 4, COMPARISON)
def is_weekend(moment: Cells) -> Cells:
    """Days 0 and 1 are a Saturday and a Sunday."""
    days = np.where((moment.numbers >= FIRST_DAY) & (moment.numbers <= LAST_DAY), date_of(moment).numbers, np.nan)
    return Cells.of_numbers(np.where(np.isnan(days), np.nan, days % 7 < 2))


def _seconds(moment: Cells) -> Floats:
    """Since midnight. The programs round a part of a second differently."""
    seconds = moment.operands % 1 * _SECONDS
    is_sure = (moment.operands >= 0) & (np.abs(seconds - np.rint(seconds)) < 1e-4) & (seconds < _SECONDS - 0.5)
    return np.where(is_sure, np.rint(seconds), np.nan)


@operator("hour", "HOUR({0})", "the hour of {0}", 4)
def hour(moment: Cells) -> Cells:
    return Cells.of_numbers(_seconds(moment) // 3600)


@operator("minute", "MINUTE({0})", "the minute of {0}", 4.5)
def minute(moment: Cells) -> Cells:
    return Cells.of_numbers(_seconds(moment) // 60 % 60)


@operator("date_of", "INT({0})", "the whole days of {0}", 3.5)
def date_of(moment: Cells) -> Cells:
    """LibreOffice takes a number a hair under a whole one for that one, and Excel does not."""
    days = np.floor(moment.operands)
    return Cells.of_numbers(np.where(moment.operands - days < 1 - 1e-9, days, np.nan))


@operator("time_of", "MOD({0},1)", "{0}, less whole days", 3.5)
def time_of(moment: Cells) -> Cells:
    return Cells.of_numbers(moment.operands - date_of(moment).numbers)
