"""Templates: series, in which each cell follows from the one before it or from its own row."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.expressions import Expression, cell
from cellogic.tasks.formulas.search import Proposal, Search

_SAMPLE = 40  # steps
_DAYS_A_MONTH = 30.44


@dataclass(frozen=True)
class Series:
    """`fits` looks at the steps between neighbors, and `formula` gets the previous cell and the commonest step."""

    kind: str  # of the cells: "number", "date" or "letter"
    fits: Callable[[Counter[float], float], bool]
    formula: Callable[[Term, float], Expression]


def _is_even(steps: Counter[float], step: float) -> bool:
    return steps[step] >= 0.6 * steps.total()


def _plus(previous: Expression, step: float) -> Expression:
    return Term("add", previous, step) if step > 0 else Term("subtract", previous, -step)


def _months(step: float) -> float:
    return float(round(step / _DAYS_A_MONTH))


def _is_monthly(steps: Counter[float], step: float) -> bool:
    return (
        len(steps) > 1
        and _months(step) != 0
        and all(_months(other) == _months(step) for other, _ in steps.most_common(2))
    )


SERIES = (
    Series("number", _is_even, _plus),
    Series("date", _is_even, _plus),
    Series("date", lambda steps, step: step == 1 and 3 in steps, lambda last, _: Term("workdays_later", last, 1.0)),
    Series("date", _is_monthly, lambda last, step: Term("months_later", last, _months(step))),
    Series("date", _is_monthly, lambda last, step: Term("month_end", last, _months(step))),
    Series("letter", _is_even, lambda last, step: Term("letter", _plus(Term("letter_code", last), step))),
)


def proposals(search: Search) -> Iterator[Proposal]:
    for target in search.targets:
        cells = target.at(target.filled()[: _SAMPLE + 1])
        kind, values = _as_numbers(cells)
        steps = Counter(float(f"{step:.10g}") for step in np.diff(values).tolist() if step == step)
        if steps.total() < 3 or not (step := steps.most_common(1)[0][0]):
            continue
        for series in SERIES:
            if series.kind == kind and series.fits(steps, step):
                yield Proposal(target, series.formula(cell(target, -1), step))
        yield from _fractions_of_a_day(target, kind, steps, step)


def _as_numbers(cells: Cells) -> tuple[str, Floats]:
    if cells.is_text.sum() > cells.is_number.sum():
        return "letter", np.array([ord(text) if text and len(text) == 1 else np.nan for text in cells.every_text])
    return "date" if cells.is_date.any() else "number", cells.numbers


def _fractions_of_a_day(target: Vector, kind: str, steps: Counter[float], step: float) -> Iterator[Proposal]:
    """A step of 20 minutes has no end as a decimal, and its error would add up down the column."""
    minutes = round(step * 1440)
    if kind != "letter" and 0 < minutes < 1440 and abs(step * 1440 - minutes) < 1e-5 and step != round(step, 6):
        yield Proposal(target, Term("add", cell(target, -1), Term("divide", float(minutes), 1440.0)))
