"""Parts of dates, dates moved along the calendar, and the time between two."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import Expression, cell, evaluate
from cellogic.tasks.formulas.search import Proposal, Search
from cellogic.tasks.formulas.templates.scope import nearest, open_targets, spread

_ROWS = 24
_MOST_COUNTS = 12  # columns tried as a count of months or days, or as a part of a date
_MOST_SOURCES = 4  # of one kind, for one target

OfOne = Callable[[Term], Term]
OfTwo = Callable[[Term, Term], Term]


def _call(name: str, *constants: float) -> Callable[..., Term]:
    return lambda *arguments: Term(name, *arguments, *constants)


def _month_number(date: Term) -> Term:
    return Term("add", Term("multiply", Term("year", date), 12.0), Term("month", date))


def _end_of_week(last_day: float) -> OfOne:
    return lambda date: Term("add", Term("subtract", date, Term("weekday", date, 2.0)), last_day)


def _elapsed(start: Term, end: Term) -> Term:
    """From one time of day to another, across midnight if need be."""
    return Term("time_of", Term("subtract", end, start))


NUMBER_OF_DATE: tuple[OfOne, ...] = (
    *map(_call, ("year", "month", "day", "quarter", "hour", "minute")),
    *(_call("weekday", kind) for kind in (1.0, 2.0, 3.0)),
    *(_call("week", kind) for kind in (1.0, 2.0, 21.0)),
    lambda date: Term("add", Term("multiply", Term("year", date), 100.0), Term("month", date)),
    lambda date: Term("day", Term("month_end", date, 0.0)),
)
NUMBER_OF_TIME: tuple[OfOne, ...] = (_call("hour"), _call("minute"))
DATE_OF_DATE: tuple[OfOne, ...] = (
    _call("date_of"),
    lambda date: Term("date", Term("year", date), Term("month", date), 1.0),
    lambda date: Term("subtract", date, Term("weekday", date, 3.0)),  # its Monday
    lambda date: Term("add", Term("subtract", date, Term("weekday", date, 1.0)), 1.0),  # its Sunday
    *map(_end_of_week, (5.0, 6.0, 7.0)),
)
# Each moves a date by a count of units, which are about so many days long.
MOVES: tuple[tuple[Callable[[Term, Expression], Term], float], ...] = (
    (_call("months_later"), 30.44),
    (_call("month_end"), 30.44),
    (_call("workdays_later"), 1.4),
    (lambda date, count: Term("subtract", Term("months_later", date, count), 1.0), 30.44),
    (lambda date, count: Term("add", Term("month_end", date, count), 1.0), 30.44),
    (lambda date, count: Term("months_later", date, Term("multiply", count, 12.0)), 365.25),
)
BETWEEN_DATES: tuple[OfTwo, ...] = (
    *map(_call, ("workdays", "whole_months", "whole_years")),
    lambda start, end: Term("subtract", Term("workdays", start, end), 1.0),
    lambda start, end: Term("add", Term("whole_months", start, end), 1.0),
    lambda start, end: Term("subtract", Term("year", end), Term("year", start)),
    lambda start, end: Term("subtract", _month_number(end), _month_number(start)),
    lambda start, end: Term("subtract", Term("date_of", end), Term("date_of", start)),
    lambda start, end: Term("date_of", Term("subtract", end, start)),
    lambda start, end: Term("date_of", Term("divide", Term("subtract", end, start), 7.0)),
    lambda start, end: Term("date_of", Term("divide", Term("subtract", end, start), 365.25)),
)
BETWEEN_TIMES: tuple[OfTwo, ...] = (
    _elapsed,
    lambda start, end: Term("multiply", _elapsed(start, end), 24.0),
    lambda start, end: Term("multiply", _elapsed(start, end), 1440.0),
    lambda start, end: Term("round", Term("multiply", _elapsed(start, end), 24.0), 2.0),
)


def proposals(search: Search) -> Iterator[Proposal]:
    for band, targets in open_targets(search):
        places = spread(band.records, _ROWS)
        inputs = [vector for vector in band.vectors if vector in search.inputs and vector.cells.is_number.any()]
        dates, times = [v for v in inputs if _is_date(v)], [v for v in inputs if _is_time(v, places)]
        computed: dict[Term, Floats] = {}
        built = {date: list(_from_parts(date, inputs, places)) for date in targets if date in dates}
        for target in targets:
            if search.deadline.passed:
                return
            stored = target.at(places).numbers
            if np.isnan(stored).all():
                continue
            if _is_date(target):
                terms = [*_dates(target, nearest(target, dates, _MOST_SOURCES), inputs, places), *built.get(target, ())]
            else:
                wholes = [date for date in dates if all(cell(target) not in term.args for term in built.get(date, ()))]
                terms = list(_numbers(target, stored, wholes, times))
            computed |= {term: evaluate(term, places).numbers for term in terms if term not in computed}
            if terms:
                matches = (np.abs(np.array([computed[term] for term in terms]) - stored) < 1e-8).sum(axis=1)
                likely = matches >= 0.7 * (~np.isnan(stored)).sum()
                yield from (Proposal(target, terms[number]) for number in np.flatnonzero(likely))


def _is_date(vector: Vector) -> bool:
    return bool(2 * vector.cells.is_date.sum() > vector.cells.is_number.sum())


def _is_time(vector: Vector, places: Lines) -> bool:
    cells = vector.at(places)
    seconds = cells.numbers[cells.is_number] * 86400
    return (
        bool(len(seconds))
        and ((seconds >= 0) & (seconds < 86400) & (np.abs(seconds - np.rint(seconds)) < 1e-4)).mean() > 0.8
    )


def _numbers(target: Vector, stored: Floats, dates: Sequence[Vector], times: Sequence[Vector]) -> Iterator[Term]:
    # Times of day can be worked backward as well as forward, so only their order says which was computed.
    earlier = [time for time in times if time.line < target.line]
    days, hours = ([cell(v) for v in nearest(target, kind, _MOST_SOURCES)] for kind in (dates, earlier))
    is_whole, size = np.nanmedian(stored % 1) == 0, np.nanmedian(np.abs(stored))
    if is_whole:
        yield from (template(date) for template in NUMBER_OF_DATE for date in days)
        yield from (template(time) for template in NUMBER_OF_TIME for time in hours)
    elif size < 1:
        yield from (Term("time_of", date) for date in days)
    yield from (template(*pair) for template in BETWEEN_TIMES for pair in permutations(hours[:3], 2))
    if is_whole:
        yield from (
            template(*pair) for pair in permutations(days[:3], 2) if _precedes(*pair) for template in BETWEEN_DATES
        )


def _precedes(start: Term, end: Term) -> bool:
    gaps = end.args[0].cells.numbers[:_ROWS] - start.args[0].cells.numbers[:_ROWS]
    return bool((gaps > 0).sum() >= (gaps < 0).sum())


def _dates(target: Vector, dates: Sequence[Vector], inputs: Sequence[Vector], places: Lines) -> Iterator[Term]:
    stored = target.at(places).numbers
    dates = [date for date in dates if not np.array_equal(date.at(places).numbers, stored, equal_nan=True)]
    yield from (template(cell(date)) for template in DATE_OF_DATE for date in dates)
    counts = {v: v.at(places).numbers for v in nearest(target, inputs, _MOST_COUNTS) if not _is_date(v)}
    for source in map(cell, dates):
        gaps = stored - evaluate(source, places).numbers
        known = np.abs(gaps) < 20_000
        if not known.any() or np.ptp(gaps[known]) == 0:
            continue  # a fixed count of days is plain arithmetic
        for move, unit in MOVES:
            units = gaps[known] / unit
            usual = float(np.median(units))
            if np.median(np.abs(units - usual)) <= 1 and unit < 365:
                yield from (move(source, float(count)) for count in range(round(usual) - 1, round(usual) + 2))
            for vector, numbers in counts.items():
                if (np.abs(units - numbers[known]) <= 2).mean() > 0.7:
                    yield move(source, cell(vector))


def _from_parts(date: Vector, inputs: Sequence[Vector], places: Lines) -> Iterator[Term]:
    """Only from parts that stand before the date. Those after it were more likely taken from it."""
    before = nearest(date, (vector for vector in inputs if vector.line < date.line), _MOST_COUNTS)

    def holding(part: str) -> list[Expression]:
        wanted = evaluate(Term(part, cell(date)), places).numbers
        enough = 0.9 * max(1, (~np.isnan(wanted)).sum())
        return [cell(vector) for vector in before if (vector.at(places).numbers == wanted).sum() >= enough]

    if before and (years := holding("year")):
        firsts = [1.0] if np.nanmedian(evaluate(Term("day", cell(date)), places).numbers) == 1 else []
        yield from (Term("date", *parts) for parts in product(years, holding("month"), holding("day") + firsts))
