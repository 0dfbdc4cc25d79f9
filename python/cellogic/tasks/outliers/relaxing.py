"""What to try where one narrow subspace does not set the red rows apart, and how far to trust an answer."""

from collections.abc import Iterator
from dataclasses import replace
from math import comb, log

import numpy as np

from cellogic.engines import Deadline
from cellogic.tasks.outliers.problem import Description, Problem
from cellogic.tasks.outliers.search import describe
from cellogic.tasks.outliers.views import views_of

_USUAL_WIDTH = 3
_MOST_SUBSPACES = 25_000  # that are searched unasked
_MOST_ASIDE = 100
_CHANCE = 0.05
_WIDE = 0.1  # of the neighbors that are counted


def usual_width(columns: int) -> int:
    return max(w for w in range(1, min(columns, _USUAL_WIDTH) + 1) if w <= 2 or comb(columns, w) <= _MOST_SUBSPACES)


def is_convincing(problem: Problem, found: Description) -> bool:
    """Whether the gap is as wide as can be, or rows colored at random would seldom all be the most isolated."""
    red, (normal, columns) = len(problem.red), problem.normal.shape
    tries = sum(log(comb(columns, len(subspace))) for subspace in found.radii) + red * log(len(found.radii))
    luck = log(comb(red + len(found.aside), red)) - log(comb(red + normal, red))
    return found.gap == problem.most or tries + luck < log(_CHANCE)


def is_wide(problem: Problem, found: Description) -> bool:
    return found.gap >= _WIDE * problem.most


def relaxed(
    problem: Problem, deadline: Deadline, *, subspaces: bool, budget: bool, width: bool
) -> Iterator[tuple[Problem, Description]]:
    """The answers with each of the limits that the user left open eased in turn."""
    columns = problem.normal.shape[1]
    if subspaces and len(problem.red) > 1 and (found := describe(eased := replace(problem, subspaces=2), deadline)):
        yield eased, found
    if budget and (spare := min(_MOST_ASIDE, max(len(problem.normal) // 50, min(5, len(problem.normal) // 5)))):
        eased = replace(problem, budget=spare)
        if found := describe(eased, deadline):
            eased = replace(problem, budget=_telling_budget(eased, found))
            yield eased, describe(eased, deadline) or found
    if width and 0 < comb(columns, problem.widest + 1) <= _MOST_SUBSPACES:
        eased = replace(problem, widest=problem.widest + 1)
        if found := describe(eased, deadline):
            yield eased, found


def _telling_budget(problem: Problem, found: Description) -> int:
    """The budget that gives the widest gap for each row that is abnormal or set aside."""
    if len(found.radii) > 1:
        return len(found.aside)
    options = []
    for view in views_of(problem, *found.radii):
        counts = np.array([*sorted(view.below.values()), view.floor])
        worths = (counts - view.red.max()) / (len(problem.red) + np.arange(len(counts)))
        options.append((worths.max(), -int(worths.argmax())))
    return -max(options)[1]
