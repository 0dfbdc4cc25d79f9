"""Bounds say which subspaces to measure, and clingo chooses among the measured ones, until no bound beats it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

import numpy as np

from cellogic.cells.errors import OutOfTime
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline, Term, solve
from cellogic.tasks.outliers.bounds import Bounds
from cellogic.tasks.outliers.problem import WORTHLESS, Description, Problem, Subspace, gap_worth
from cellogic.tasks.outliers.views import View, views_of

MOST_ROWS_SEARCHED = 5000
_SAMPLES = (2500, 10_000)
_RUNNERS_UP = 2  # subspaces of a sample that are measured on all rows, beside its best


def describe(problem: Problem, deadline: Deadline) -> Description | None:
    """The best description. That of a large table is sought on a sample, and its counts are those of all rows."""
    if len(problem.normal) <= MOST_ROWS_SEARCHED:
        return _Search(problem, deadline).run()
    for size in _SAMPLES:
        search = _Search(problem.sample(size), deadline.branch(0.6))
        if not (guess := search.run()):
            continue
        # Fewer columns may do on all rows, which lie closer together.
        parts = [part for whole in guess.radii for part in combinations(whole, len(whole) - 1) if part]
        views, found = [], None
        for subspace in dict.fromkeys([*guess.radii, *parts, *search.ranked()[: len(guess.radii) + _RUNNERS_UP]]):
            if found and (deadline.passed or _worth(problem, found) >= problem.worth(problem.most, len(subspace))):
                continue
            if more := views_of(problem, subspace):
                views += more
                found = choose(problem, views, found, deadline)
        if found:
            is_cut = deadline.passed or "cut short" in (guess.status, found.status)
            return replace(found, status="cut short" if is_cut else "finished")
    return None


def choose(problem: Problem, views: Sequence[View], best: Description | None, deadline: Deadline) -> Description | None:
    """clingo's choice among the views, which include those of `best`."""
    needs = np.min if problem.subspaces == 1 else np.max
    least = _worth(problem, best)
    views = [view for view in views if problem.worth(needs(view.margins), len(view.subspace)) >= least]
    if not views:
        return best
    constants = {"most": problem.most, "subspaces": problem.subspaces, "budget": problem.budget}
    constants["column_price"] = problem.column_price
    try:
        solved = solve(["outliers/description"], _facts(problem, views), deadline, constants=constants)
    except OutOfTime:
        if not best:
            raise
        return replace(best, status="cut short")
    if not (model := solved.best):
        return best
    chosen = [views[number] for (number,) in model.arguments("chosen")]
    found = Description(
        {view.subspace: view.radius for view in sorted(chosen, key=lambda view: view.subspace)},
        len(model.arguments("reached")),
        len(model.arguments("many")),
        np.array([row for (row,) in model.arguments("aside")], np.int64),
    )
    if solved.cut_short:
        return replace(best if best and least > _worth(problem, found) else found, status="cut short")
    return found


def _facts(problem: Problem, views: Sequence[View]) -> Iterator[Term]:
    yield from (Term("step", *step) for step in enumerate(np.diff(gap_worth(range(1, problem.most + 1))), start=2))
    numbers = {subspace: number for number, subspace in enumerate(dict.fromkeys(view.subspace for view in views))}
    yield from (Term("width", number, len(subspace)) for subspace, number in numbers.items())
    red = np.unique([view.red for view in views], axis=1)  # red rows with the same counts are one
    yield from (Term("red", row) for row in range(red.shape[1]))
    for number, (view, counts) in enumerate(zip(views, red.tolist(), strict=True)):
        yield Term("view", number, numbers[view.subspace], round(1000 * view.least / view.limit))
        yield Term("floor", number, view.floor)
        yield from (Term("normal", number, *item) for item in view.below.items())
        yield from (Term("red", number, row, count) for row, count in enumerate(counts) if count < view.floor)


def _worth(problem: Problem, found: Description | None) -> int:
    return int(problem.worth(found.gap, found.width)) if found else WORTHLESS + 1


class _Search:
    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self._problem, self._deadline, self._bounds = problem, deadline, Bounds(problem)
        self._margins: dict[Subspace, Lines] = {}  # of the subspaces that may help: bounds, until they are measured
        self._views: dict[Subspace, list[View]] = {}
        self._best: Description | None = None

    @property
    def _least(self) -> int:
        return _worth(self._problem, self._best)

    def run(self) -> Description | None:
        try:
            for width in range(1, self._problem.widest + 1):
                if self._least > self._problem.worth(self._problem.most, width):
                    break
                self._bound(combinations(range(self._problem.normal.shape[1]), width))
                self._settle()
        except OutOfTime:
            if not self._best:
                raise
            return replace(self._best, status="cut short")
        return self._best

    def ranked(self, least: int = WORTHLESS + 1) -> list[Subspace]:
        """The subspaces that may be worth so much, alone or with another, the most promising first."""
        if not (subspaces := list(self._margins)):
            return []
        margins, widths = np.array(list(self._margins.values())), np.array(list(map(len, subspaces)))
        worths = self._problem.worth(margins.min(axis=1), widths)
        for n in range(len(subspaces) if self._problem.subspaces > 1 else 0):
            paired = self._problem.worth(np.maximum(margins, margins[n]).min(axis=1), widths + widths[n])
            worths[n] = max(worths[n], paired.max())
        return [subspaces[n] for n in np.argsort(-worths, kind="stable") if worths[n] >= least]

    def _bound(self, subspaces: Iterable[Subspace]) -> None:
        needs = np.all if self._problem.subspaces == 1 else np.any
        while batch := list(islice(subspaces, self._bounds.batch)):
            self._check_time()
            margins = self._bounds.margins(np.array(batch))
            self._margins.update((batch[n], margins[n]) for n in np.flatnonzero(needs(margins > 0, axis=1)))

    def _settle(self) -> None:
        count = 2 * self._problem.subspaces
        while batch := [each for each in self.ranked(self._least) if each not in self._views][:count]:
            for subspace in batch:
                self._check_time()
                self._views[subspace] = views_of(self._problem, subspace)
                margins = [view.margins[self._bounds.red_rows] for view in self._views[subspace]]
                self._margins[subspace] = np.max([0 * self._bounds.red_rows, *margins], axis=0)
            hopeful = self.ranked(self._least)
            if set(batch) & set(hopeful):
                views = [view for subspace in hopeful for view in self._views.get(subspace, ())]
                self._best = choose(self._problem, views, self._best, self._deadline)
            count *= 2

    def _check_time(self) -> None:
        if self._deadline.passed:
            raise self._deadline.refusal()
