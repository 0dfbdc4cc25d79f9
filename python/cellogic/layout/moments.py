"""Reads a column of text as dates, times or durations.

A text is cut at its first colon. The halves ("3 May 2024 10" and "30:15 pm") repeat far more often than whole
moments do, and each distinct half is parsed once.
"""

import datetime
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.layout.spelling import Conventions, Reading, header_words, matches, mostly, sample

_MONTH_NAMES = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
]
_MONTHS = {
    short: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for short in (name, name[:4], name[:3])
    if short != "jui"  # June or July
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +|[^\W\d]+\.?, +)?"
_WORD, _ORDINAL, _BREAK = r"(?P<month>[^\W\d]{3,10})", r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?", r"(?:[-/., ]+(?:of |de )?)"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAYS = [
    re.compile(rf"{_WEEKDAY}{form}(?:(?:t|,? +(?:at +|- +)?)(?P<hour>\d\d?))?", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[-/]|\. ?)(?P<second>\d\d?)(?P=mark){_YEAR}",
        rf"{_ORDINAL}{_BREAK}?{_WORD}{_BREAK}{_YEAR}",
        rf"(?P<day>\d\d){_WORD}(?P<year>\d{{4}})",
        rf"{_WORD}{_BREAK}{_ORDINAL}{_BREAK}{_YEAR}",
        rf"(?P<year>\d{{4}}){_BREAK}{_WORD}{_BREAK}{_ORDINAL}",
        r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]",
    )
]
_AFTER_HOUR = re.compile(
    r"(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d{1,9}))?)?"
    r"\s?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>(?:z|utc|gmt)?(?:(?P<hours>[-+][01]\d):?(?P<minutes>[0-5]\d)?)?)",
    re.IGNORECASE,
)
_ISO = r"^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?$"
_COMPACT = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)$"
_BARE_HOUR = r"(?i)^(\d\d?) ?([ap]m)$"
TIME = r"(?i)^-?\d{1,4}:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?:[ \xa0" "\u202f" r"]?[ap]\.? ?m\.?)?$|^\d\d? ?[ap]m$"
_DATE_HEADERS = {"date", "datum", "fecha", "dob", "birthdate", "birthday", "day", "dt"}
_SERIAL_HEADER = re.compile(r"(?<!to )(?<!by )(?<!per )(?<!at )(?<!on )\b(?:date|datum|fecha|dob)$|^date of ")
_SERIALS = (10_959, 73_051)  # 1930 and 2100
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_NONE = -(10**9)
_SECOND = 10**6
_HOUR = 3600 * _SECOND
Parts = NDArray[np.int64]


def is_date(text: str) -> bool:
    return len(text) < 60 and max(_day(text.partition(":")[0])[:2]) != _NONE


def read_dates(texts: pa.Array, header: str, known: Conventions) -> Reading | None:
    few, words = sample(texts), set(header_words(header))
    if words & _DATE_HEADERS and mostly(few, _COMPACT):
        texts = pc.replace_substring_regex(texts, _COMPACT, r"\1-\2-\3")
        few = sample(texts)
    if mostly(few, _ISO) and (fits := matches(texts, _ISO)).all():
        with suppress(pa.ArrowInvalid):  # 30 February
            return Reading(pd.Series(texts.cast(pa.timestamp("us")).to_numpy()), fits)
    if 2 * sum(map(is_date, few)) < len(few) or (words & {"version", "code"} and not words & _DATE_HEADERS):
        return None
    heads, tails, timed = _halves(texts)
    day_first, month_first, hours, dotted = _parse_distinct(heads, _day)
    micros, half, offsets = _parse_distinct(tails, _after_hour)
    clocks = np.where(timed, _clock(hours, half) * _HOUR + micros, 0)
    well_timed = np.where(timed, _on_the_clock(hours, half) & (micros != _NONE), hours == _NONE)

    lead = int((day_first != _NONE).sum() - (month_first != _NONE).sum())
    shown, doubt = Conventions(dayfirst=lead > 0 if lead else None), None
    dayfirst = shown.dayfirst if lead else known.dayfirst
    if dayfirst is None and (differ := day_first != month_first).any():
        dayfirst = bool(dotted[differ].all()) or known.decimal == ","
        if not dayfirst:
            doubt = (
                f"holds {texts[int(differ.argmax())].as_py()!r}, in which the day or the month may come first. "
                "Say which with dayfirst=True or dayfirst=False (--dayfirst or --monthfirst)."
            )
    days = day_first if dayfirst else month_first
    if ((days == _NONE) & (np.maximum(day_first, month_first) != _NONE)).any():
        return None  # both orders in one column: no date in it can be trusted
    fits = well_timed & (days != _NONE)
    moments = np.where(fits, days, 0) * 24 * _HOUR + np.where(fits, clocks, 0)
    values = _zoned(moments, offsets, fits)
    return None if values is None else Reading(values, fits, shown, doubt)


def dated_serials(values: "pd.Series[Any]", header: str) -> "pd.Series[Any]":
    """Under a header such as "Due date", 45306 is a spreadsheet's date that lost its format."""
    if values.dtype.kind not in "if" or not _SERIAL_HEADER.search(" ".join(header_words(header))):
        return values
    if not _SERIALS[0] <= values.min() <= values.max() < _SERIALS[1]:
        return values
    return pd.to_datetime(values.astype(float), unit="D", origin="1899-12-30").dt.round("s").dt.as_unit("us")


def read_times(texts: pa.Array, header: str, known: Conventions) -> Reading | None:
    """Times of day or, where some pass 24 hours or are negative, durations."""
    if not mostly(sample(texts), TIME):
        return None
    if matches(texts, _BARE_HOUR).any():
        texts = pc.replace_substring_regex(texts, _BARE_HOUR, r"\1:00\2")
    heads, tails, _ = _halves(texts)
    hours, signs = _parse_distinct(heads, _hours)
    micros, half, _ = _parse_distinct(tails, _after_hour)
    fits = matches(texts, TIME) & (micros != _NONE) & ((half == 0) | _on_the_clock(hours, half))
    spans = np.where(fits, signs * (_clock(hours, half) * _HOUR + micros), 0)
    if ((spans < 0) | (spans >= 24 * _HOUR)).any():
        return Reading(pd.Series(spans.astype("timedelta64[us]")), fits)
    distinct, places = np.unique(spans, return_inverse=True)
    times = pa.array(distinct, pa.time64("us")).to_numpy(zero_copy_only=False)
    return Reading(pd.Series(times[places], dtype=object), fits)


def _halves(texts: pa.Array) -> tuple[pa.Array, pa.Array, NDArray[np.bool_]]:
    pieces = pc.split_pattern(texts, ":", max_splits=1)
    starts = pieces.offsets.to_numpy()
    timed = np.diff(starts) == 2
    return pieces.values.take(starts[:-1]), pieces.values.take(pa.array(starts[1:] - 1, mask=~timed)), timed


def _parse_distinct(texts: pa.Array, parse: Callable[[str], tuple[int, ...]]) -> list[Parts]:
    encoded = texts.fill_null("").dictionary_encode()
    parsed, places = np.array([parse(text) for text in encoded.dictionary.to_pylist()]), encoded.indices.to_numpy()
    return [part[places] for part in parsed.T]


def _day(text: str) -> tuple[int, int, int, int]:
    """The days since 1970 if the day comes first, and if the month does; the hour; whether dots are the marks."""
    match = next(filter(None, (form.fullmatch(text) for form in _DAYS)), None)
    if match is None:
        return _NONE, _NONE, _NONE, False
    found = match.groupdict()
    year, hour = int(found["year"]), int(found["hour"] or _NONE)
    if len(found["year"]) == 2:
        year += 2000 if year < 50 else 1900
    if "first" not in found:
        month = int(found["month"]) if found["month"].isdecimal() else _MONTHS.get(found["month"].lower(), 0)
        day = _days_since_1970(year, month, int(found["day"]))
        return day, day, hour, False
    if found["mark"] != "/" and len(found["year"]) == 2 and len(found["first"] + found["second"]) < 4:
        return _NONE, _NONE, _NONE, False  # 1.2.10 and 3-1-12 are versions and scores
    first, second, dotted = int(found["first"]), int(found["second"]), found["mark"][0] == "."
    return _days_since_1970(year, second, first), _days_since_1970(year, first, second), hour, dotted


def _days_since_1970(year: int, month: int, day: int) -> int:
    try:
        return datetime.date(year, month, day).toordinal() - _EPOCH if year >= 1000 else _NONE
    except ValueError:
        return _NONE


def _hours(text: str) -> tuple[int, int]:
    return (abs(int(text)), -1 if text[0] == "-" else 1) if re.fullmatch(r"-?\d{1,4}", text) else (_NONE, 1)


def _after_hour(text: str) -> tuple[int, int, int]:
    """The microseconds past the hour; 1 for a.m., 2 for p.m. or else 0; the zone's offset in minutes."""
    if (match := _AFTER_HOUR.fullmatch(text)) is None:
        return _NONE, 0, _NONE
    seconds = 60 * int(match["minute"]) + int(match["second"] or 0)
    micros = seconds * _SECOND + int((match["fraction"] or "").ljust(6, "0")[:6])
    hours = match["hours"] or "+0"
    offset = 60 * int(hours) + int(hours[0] + (match["minutes"] or "0")) if match["zone"] else _NONE
    return micros, " ap".index((match["half"] or " ").lower()), offset


def _clock(hours: Parts, half: Parts) -> Parts:
    return np.where(half == 0, hours, hours % 12 + 12 * (half - 1))


def _on_the_clock(hours: Parts, half: Parts) -> NDArray[np.bool_]:
    return (hours >= 0) & (hours <= np.where(half == 0, 23, 12))


def _zoned(moments: Parts, offsets: Parts, fits: NDArray[np.bool_]) -> "pd.Series[Any] | None":
    """The moments in their one zone, or in UTC if they have several. None if only some have a zone."""
    zones = pd.unique(offsets[fits])
    if (zones == _NONE).all():
        return pd.Series(moments.astype("datetime64[us]"))
    if _NONE in zones:
        return None
    universal = pd.Series((moments - np.where(fits, offsets, 0) * 60 * _SECOND).astype("datetime64[us]"))
    zone = datetime.timezone(datetime.timedelta(minutes=int(zones[0]) if len(zones) == 1 else 0))
    return universal.dt.tz_localize("UTC").dt.tz_convert(zone)
