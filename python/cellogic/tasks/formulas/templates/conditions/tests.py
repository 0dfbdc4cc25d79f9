"""What an IF may ask: the test that picks out some rows and none of certain others."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import bits, cell, references
from cellogic.tasks.formulas.templates.conditions.sample import Sample
from cellogic.tasks.formulas.templates.scope import nearest

_MOST_TESTED = 24
_MOST_COMPARED = 5
_MOST_PAIRED = 12
_MOST_DIGITS = 3  # of a threshold


class Test(NamedTuple):
    term: Term
    holds: Mask


class Tests:
    """All the tests for one target. A measure is a number per row that may be held against a threshold."""

    def __init__(self, target: Vector, sample: Sample) -> None:
        self._target = target
        count, tested = len(sample.places), nearest(target, sample.inputs, _MOST_TESTED)
        marks = [mark for vector in tested for mark in sample.marks(vector)]
        numeric = [vector for vector in tested if vector in sample.numeric]
        measures = [(cell(v), sample.sizes(v)) for v in numeric if sample.cells(v).dates is None]
        for first, second in combinations(sorted(numeric[:_MOST_COMPARED], key=lambda v: -v.line), 2):
            if (sample.cells(first).dates is None) == (sample.cells(second).dates is None):
                gaps = (sample.cells(first).operands - sample.cells(second).operands).round(10)
                measures.append((Term("subtract", cell(first), cell(second)), gaps))
                marks.append((Term("equal", cell(first), cell(second)), gaps == 0))
        for first, second in combinations([v for v in tested[:_MOST_COMPARED] if v not in numeric], 2):
            same = sample.cells(first).every_text == sample.cells(second).every_text
            marks.append((Term("equal", cell(second), cell(first)), same))
        self._marks = [term for term, _ in marks]
        holds = np.array([holds for _, holds in marks], bool).reshape(-1, count)
        self._holds = np.concatenate([holds, ~holds])
        self._weights = self._holds.astype(np.float32)
        self._measures = [term for term, _ in measures]
        sizes = np.array([sizes for _, sizes in measures], float).reshape(-1, count)
        self._sizes = np.concatenate([sizes, -sizes])

    def separating(self, wanted: Mask, unwanted: Mask, spare: int) -> Iterator[Test]:
        """The tests that take in the most wanted rows, a third at least, and no more than `spare` unwanted ones."""
        strays, gains = self._weights @ unwanted.astype(np.float32), self._weights @ wanted.astype(np.float32)
        gains[strays > np.minimum(spare, gains // 8)] = 0
        bounds = self._largest(self._sizes[:, unwanted], min(spare, int(wanted.sum()) // 8))
        over = (self._sizes[:, wanted] > bounds[:, None]).sum(axis=1)
        least = max(wanted.sum() / 3, 0.7 * max(gains.max(initial=0), over.max(initial=0)), 1)
        yield from map(self._mark, np.flatnonzero(gains >= least)[:_MOST_PAIRED])
        for row in np.flatnonzero(over >= least)[:_MOST_PAIRED]:
            yield from self._threshold(row, wanted, unwanted, spare)

    def conjunctions(self, wanted: Mask, unwanted: Mask, spare: int) -> Iterator[Test]:
        """Two tests that each hold at all the wanted rows, and not both at an unwanted one."""
        spare = min(spare, int(wanted.sum()) // 8)
        lowest = -self._largest(-self._sizes[:, wanted], spare)
        marks = np.flatnonzero(self._weights @ wanted.astype(np.float32) >= wanted.sum() - spare)
        passes = np.concatenate([self._holds[marks], self._sizes >= lowest[:, None]])[:, unwanted]
        best = np.argsort(passes.sum(axis=1), kind="stable")[:_MOST_PAIRED]
        weights = passes[best].astype(np.float32)

        def tests(row: int, other: int) -> Iterator[Test]:
            if row < len(marks):
                return iter([self._mark(marks[row])])
            rest = unwanted.copy()
            rest[unwanted] = passes[other]
            return self._threshold(row - len(marks), wanted, rest, spare)

        for one, other in best[np.argwhere(np.triu(weights @ weights.T <= 3 * spare, 1))[:6]]:
            for first in tests(one, other):
                for second in tests(other, one):
                    # Two inequalities read better as an OR for the other branch.
                    is_negative = first.term.name == second.term.name == "unequal" and first.term.args[1] != ""
                    if not is_negative and ((holds := first.holds & second.holds) & unwanted).sum() <= spare:
                        yield Test(joined("and", first.term, second.term), holds)

    @staticmethod
    def _largest(sizes: Floats, skipped: int) -> Floats:
        if sizes.shape[1] <= skipped:
            return np.full(len(sizes), -np.inf)
        largest: Floats = np.partition(sizes, -1 - skipped)[:, -1 - skipped] if skipped else sizes.max(axis=1)
        return largest

    def _mark(self, row: int) -> Test:
        is_negated, term = row >= len(self._marks), self._marks[row % len(self._marks)]
        if is_negated:
            term = Term("unequal", *term.args) if term.name == "equal" else Term("not", term)
        return Test(term, self._holds[row])

    def _threshold(self, row: int, wanted: Mask, unwanted: Mask, spare: int) -> Iterator[Test]:
        sizes, measure = self._sizes[row], self._measures[row % len(self._measures)]
        below, above = _gap(sizes[wanted], sizes[unwanted], spare)
        if (limit := roundest(below, above)) is None:
            return
        is_negated = bool(row >= len(self._measures))
        # Where the data leaves it open, a limit mostly belongs to the upper side, unless it is zero.
        is_strict = limit == below or (limit != above and (is_negated or limit == 0))
        sides = (measure, (-limit if is_negated else limit) + 0.0)
        if measure.name == "subtract" and limit == 0:  # two columns compared, in the order in which they stand
            sides, is_negated = (measure.args[1], measure.args[0]), not is_negated
        name = [["at_least", "greater"], ["at_most", "less"]][is_negated][is_strict]
        yield Test(Term(name, *sides), sizes > limit if is_strict else sizes >= limit)

    def bits(self, test: Test) -> float:
        return bits(test.term, self._target)


def joined(name: str, *tests: Term) -> Term:
    """AND or OR, in the order of the columns."""
    return Term(name, *sorted(tests, key=lambda test: next(references(test))[0].line))


def _gap(wanted: Floats, unwanted: Floats, spare: int) -> tuple[float, float]:
    """The neighboring values between which a limit best keeps the wanted above it and the unwanted below."""
    wanted, unwanted = np.sort(wanted), np.sort(unwanted)
    strays = np.arange(min(spare + 1, len(unwanted)))
    if not len(strays):
        return math.nan, math.nan
    passed = np.searchsorted(wanted, unwanted[-1 - strays], "right")
    best = int((passed + 1.01 * strays).argmin())
    return float(unwanted[-1 - best]), float(wanted[passed[best]]) if passed[best] < len(wanted) else math.nan


def roundest(low: float, high: float) -> float | None:
    """The number from `low` to `high` that a person would most likely have chosen, if any is round at all.

    >>> roundest(47, 58), roundest(0.072, 0.079), roundest(-3, 8), roundest(1234.5, 1234.9)
    (50.0, 0.075, 0.0, None)
    """
    if not (math.isfinite(low) and math.isfinite(high)):
        return None
    if low <= 0 <= high:
        return 0.0
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for step in (unit * 10.0**power for power in range(top, top - _MOST_DIGITS, -1) for unit in (5, 2.5, 1)):
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        limit = float(f"{(first + last + 1) // 2 * step:.{_MOST_DIGITS}g}")
        if first <= last and low <= limit <= high and (step % 2.5 or step % 5 == 0 or step > 3):
            return limit
    return None
