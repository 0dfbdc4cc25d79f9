"""A large assignment: clingo picks the windows of values, HiGHS solves the relaxation, and clingo settles the rest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.counting import Counting
from cellogic.tasks.cluster.constraints.exact import Assignment, Problem, solved
from cellogic.tasks.cluster.constraints.hints import Balance, Diameter, Size
from cellogic.tasks.cluster.constraints.pricing import Relaxation
from cellogic.tasks.cluster.constraints.windows import cheapest_windows, windows_of

_MOVE = 1000.0  # more than the costs that one move can save
_NEAR = 12  # rows of each cluster that are cheapest to move, which clingo may move too
_MARGIN = 2.0  # rows inside each bound, since rounding moves a few
_EFFORT = 2000  # conflicts


def relaxed(problem: Problem, deadline: Deadline) -> Assignment | None:
    """An assignment that meets the hints, if this way finds one. None proves nothing."""
    costs = problem.costs + _MOVE * problem.moves
    for allowed in _windows(problem, costs, deadline):
        narrowed = replace(problem, allowed=allowed)
        # clingo meets the sums, but cannot tell that fewer moves would do.
        found = _settled_by_clingo(narrowed, costs, deadline) if problem.start is None else None
        if found := found or _settled_by_counts(narrowed, costs, deadline):
            return replace(found, optimal=_moves_fewest(problem, found.labels, deadline))
    return None


def is_impossible(problem: Problem, deadline: Deadline) -> bool:
    """True is a proof, from all hints but density and the user's own rules."""
    return _counting(problem, widened=True).is_impossible(deadline)


def _settled_by_clingo(problem: Problem, costs: Floats, deadline: Deadline) -> Assignment | None:
    shares = _relaxation(problem, costs, _MARGIN).cheapest(deadline)
    found = None if shares is None else solved(problem, deadline, _settled(problem, costs, shares), _EFFORT)
    return found if found and problem.is_met_by(found.labels) else None


def _settled_by_counts(problem: Problem, costs: Floats, deadline: Deadline) -> Assignment | None:
    sums = _relaxation(problem, costs)
    shares = sums.cheapest(deadline)
    labels = None if shares is None else Counting(problem, sums).rounded(shares, deadline)
    return Assignment(labels, False, deadline.passed) if labels is not None and problem.is_met_by(labels) else None


def _diameters(problem: Problem) -> list[Diameter]:
    return [hint for hint in problem.hints if isinstance(hint, Diameter)]


def _counting(problem: Problem, widened: bool) -> Counting:
    insides = [windows_of(hint, widened) for hint in _diameters(problem)]
    return Counting(problem, _relaxation(problem, problem.costs), insides)


def _windows(problem: Problem, costs: Floats, deadline: Deadline) -> Iterator[Mask]:
    """Where each row may go: in quickly chosen windows, unless each move counts, and then under all the hints."""
    hints = _diameters(problem)
    is_quick = problem.start is None or not hints
    if is_quick and (allowed := cheapest_windows(problem.allowed, costs, hints, deadline)) is not None:
        yield allowed
    if hints and (allowed := _counting(problem, widened=False).windows(deadline)) is not None:
        yield allowed


def _moves_fewest(problem: Problem, labels: Lines, deadline: Deadline) -> bool:
    if problem.start is None:
        return False
    return bool((labels != problem.start).sum() < _counting(problem, widened=True).fewest_moves(deadline) + 0.999)


def _relaxation(problem: Problem, costs: Floats, margin: float = 0) -> Relaxation:
    """The sizes and balances as sums, kept `margin` rows inside their bounds."""
    ones = np.ones(len(problem.costs))
    sums, limits = [-ones], [0.0 if problem.may_be_empty else -1.0]
    for hint in problem.hints:
        if isinstance(hint, Size):
            (least, most), even = hint.reach(len(ones), problem.k), len(ones) / problem.k
            # A margin that leaves the rows no room would take HiGHS long to refute.
            spare = margin if min(most - even, even - least) > 2 * margin else 0
            sums += [ones, -ones]
            limits += [most - spare, -least - spare]
        elif isinstance(hint, Balance):
            sums += [sign * (float(share) - has) for has, share, sign in hint.bounds()]
            limits += [-margin] * len(hint.bounds())
    barred = np.where(problem.allowed, costs, np.inf)
    return Relaxation(barred, np.array(sums), np.repeat(np.array(limits)[:, None], problem.k, axis=1))


def _settled(problem: Problem, costs: Floats, shares: Floats) -> Lines:
    """Each row's cluster, or -1 for the split rows, the linked ones and those that are cheapest to move."""
    labels: Lines = shares.argmax(axis=1)
    rows, is_open = np.arange(len(labels)), shares.max(axis=1) < 1 - 1e-6
    others = np.where(problem.allowed, costs, np.inf)
    own, others[rows, labels] = costs[rows, labels], np.inf
    regrets = np.abs(others.min(axis=1) - own)
    for cluster in range(problem.k):
        members = np.flatnonzero(labels == cluster)
        is_open[members[np.argsort(regrets[members], kind="stable")[:_NEAR]]] = True
    is_open[problem.linked] = True
    return np.where(is_open, -1, labels)
