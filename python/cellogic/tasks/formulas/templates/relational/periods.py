"""Sums and counts over a period: the month or week that a date begins or ends, or from one date to another."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import cell, evaluate
from cellogic.tasks.formulas.templates.relational.facts import Facts, Profile, Row

_ROWS = 12
_MOST_PAIRS = 24  # of a summary and a column of dates


def _dates(profile: Profile) -> list[Vector]:
    vectors = profile.vectors(profile.amounts[profile.amounts < 2] if profile.is_turned else profile.amounts)
    return [v for v in vectors if v.cells.dates is not None and v.cells.dates[profile.head].mean() > 0.5][:3]


def _periods(profile: Profile, dates: list[Vector]) -> Iterator[tuple[str, Term, Term]]:
    for date in dates[:2]:
        own = cell(date)
        days = profile.numbers[profile.band.vectors.index(date)]
        step = np.median(np.diff(days[~np.isnan(days)])) if len(days) > 2 else 0
        if 28 <= step <= 31:
            yield "through", own, Term("month_end", own, 0.0)
            yield "until", own, Term("months_later", own, 1.0)
            yield "through", Term("add", Term("month_end", own, -1.0), 1.0), own
        elif step in (1, 7, 14):
            yield "until", own, Term("add", own, float(step))
            yield "through", Term("subtract", own, step - 1.0), own
    yield from (("through", cell(start), cell(end)) for start, end in combinations(dates, 2))


def _totals(facts: Facts) -> Iterator[Row]:
    dated = {profile: dates for profile in facts.profiles.values() if (dates := _dates(profile))}
    pairs = (
        (home, source, times)
        for home in facts.with_targets()
        for source in (dated if home in dated else ())
        for times in dated[source]
        if source.band.table is not home.band.table and not times.is_neighbor and not source.is_turned
        if len(source.band.records) > len(home.band.records)
    )
    for home, source, times in islice(pairs, _MOST_PAIRS):
        rows = np.arange(0, len(home.head), 1 + len(home.head) // _ROWS)
        stored, moments = home.numbers[np.ix_(home.figure_targets, rows)], times.cells.numbers
        for period in _periods(home, dated[home]):
            low, high = (evaluate(bound, home.band.records[rows]).numbers[:, None] for bound in period[1:])
            inside = (moments >= low) & (moments <= high if period[0] == "through" else moments < high)
            if inside.sum(1).max() > 1:
                sums = np.nan_to_num(source.all_numbers[source.amounts]) @ inside.T
                for at, which in facts.matches(stored, np.vstack([sums, inside.sum(1)]))[:40]:
                    values = source.vectors(source.amounts[which : which + 1])
                    yield home.band.vectors[home.figure_targets[at]], times, period, *values


def counts_in_period(facts: Facts) -> Iterator[Row]:
    """(target, times, period), where a period says if it runs "through" or "until" its end, and gives both ends."""
    return (row for row in facts.of(_totals) if len(row) == 3)


def sums_in_period(facts: Facts) -> Iterator[Row]:
    """(target, times, period, values)"""
    return (row for row in facts.of(_totals) if len(row) == 4)
