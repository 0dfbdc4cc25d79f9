"""Dates and times."""

import calendar
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

from benchmarks.text_tasks.kinds import Kind, ordinal


def moment(rng: Random) -> datetime:
    return datetime(1975, 1, 1) + timedelta(seconds=rng.randrange(55 * 365 * 86400))


def twelve_hour(at: datetime) -> str:
    return f"{at:%I:%M %p}".lstrip("0")


def half_hour(at: datetime) -> str:
    start = at.replace(minute=at.minute // 30 * 30)
    return f"{start:%H:%M}-{start + timedelta(minutes=30):%H:%M}"


def stay(rng: Random) -> tuple[datetime, datetime]:
    start = moment(rng)
    return start, start + timedelta(days=rng.randint(2, 400))


KINDS: list[Kind[Any]] = [
    Kind(
        "day",
        "dates",
        moment,
        {
            "iso": lambda d: f"{d:%Y-%m-%d}",
            "american": lambda d: f"{d.month}/{d.day}/{d.year}",
            "dotted": lambda d: f"{d:%d.%m.%Y}",
            "short": lambda d: f"{d:%d/%m/%y}",
            "named": lambda d: f"{d.day} {d:%b %Y}",
            "long": lambda d: f"{d:%A, %B} {ordinal(d.day)}, {d.year}",
            "packed": lambda d: f"{d:%Y%m%d}",
            "serial": lambda d: str((d - datetime(1899, 12, 30)).days),
            "mixed": lambda d: d.strftime(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d/%m/%Y"][d.second % 4]),
            "columns": lambda d: (str(d.year), str(d.month), str(d.day)),
        },
        {
            "iso": lambda d: f"{d:%Y-%m-%d}",
            "american": lambda d: f"{d:%m/%d/%Y}",
            "long": lambda d: f"{d:%B} {d.day}, {d.year}",
            "weekday": lambda d: f"{d:%A}",
            "month": lambda d: f"{d:%b}",
            "year": lambda d: str(d.year),
            "day": lambda d: f"{d:%d}",
            "ordinal": lambda d: ordinal(d.day),
            "quarter": lambda d: f"Q{(d.month + 2) // 3} {d.year}",
            "week": lambda d: f"{d:%G-W%V}",
            "due": lambda d: f"{d + timedelta(days=30):%Y-%m-%d}",
            "month end": lambda d: f"{d:%Y-%m}-{calendar.monthrange(d.year, d.month)[1]}",
        },
        in_sentences=True,
    ),
    Kind(
        "clock",
        "dates",
        moment,
        {
            "24 hours": lambda d: f"{d:%H:%M}",
            "seconds": lambda d: f"{d:%H:%M:%S}",
            "12 hours": twelve_hour,
            "stamp": lambda d: f"{d:%Y-%m-%dT%H:%M:%S}",
            "mixed": lambda d: twelve_hour(d) if d.second % 2 else f"{d:%H:%M:%S}",
        },
        {
            "24 hours": lambda d: f"{d:%H:%M}",
            "12 hours": twelve_hour,
            "hour": lambda d: f"{d:%I%p}".lstrip("0"),
            "minutes": lambda d: f"{d:%M}",
            "half hour": half_hour,
            "later": lambda d: f"{d + timedelta(hours=3):%H:%M}",
            "since midnight": lambda d: str(60 * d.hour + d.minute),
        },
        2,
        in_sentences=True,
    ),
    Kind(
        "instant",
        "dates",
        lambda rng: moment(rng).replace(tzinfo=UTC),
        {"iso": lambda d: f"{d:%Y-%m-%dT%H:%M:%SZ}", "unix": lambda d: str(int(d.timestamp()))},
        {
            "plain": lambda d: f"{d:%d %b %Y %H:%M}",
            "new york": lambda d: f"{d.astimezone(ZoneInfo('America/New_York')):%Y-%m-%d %H:%M %Z}",
        },
    ),
    Kind(
        "month",
        "dates",
        lambda rng: rng.randint(1, 12),
        {"number": str, "name": lambda m: calendar.month_name[m], "short": lambda m: calendar.month_abbr[m]},
        {"number": lambda m: f"{m:02}", "name": lambda m: calendar.month_name[m]},
    ),
    Kind(
        "stay",
        "dates",
        stay,
        {"iso": lambda s: tuple(f"{d:%Y-%m-%d}" for d in s), "named": lambda s: tuple(f"{d:%d %b %Y}" for d in s)},
        {"nights": lambda s: str((s[1] - s[0]).days), "span": lambda s: f"{s[0]:%b %Y} - {s[1]:%b %Y}"},
    ),
    Kind(
        "term",
        "dates",
        stay,
        {
            "iso": lambda s: (f"{s[0]:%Y-%m-%d}", str((s[1] - s[0]).days)),
            "named": lambda s: (f"{s[0]:%b %d, %Y}", f"{(s[1] - s[0]).days} days"),
        },
        {"end": lambda s: f"{s[1]:%Y-%m-%d}"},
    ),
    Kind(
        "duration",
        "dates",
        lambda rng: rng.randrange(3700, 80000),
        {"seconds": str, "parts": lambda s: f"{s // 3600}h {s // 60 % 60}m {s % 60}s"},
        {"clock": lambda s: f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}", "seconds": str},
    ),
]
