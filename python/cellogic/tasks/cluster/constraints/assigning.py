"""The cheapest assignment that meets the hints, or the fewest hints that cannot hold together."""

from dataclasses import replace
from itertools import compress

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.cells.errors import Conflict, EngineError
from cellogic.core.conflicts import fewest
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.exact import Assignment, Problem, solved
from cellogic.tasks.cluster.constraints.hints import Balance, Density, Link, OwnRules, Size, SoftLinks
from cellogic.tasks.cluster.constraints.relaxation import is_impossible, relaxed

_SMALL = 40  # rows, up to which clingo proves the optimum under sums too
_EFFORT = 20_000  # conflicts


def assign(problem: Problem, deadline: Deadline) -> Assignment:
    found = _found(problem, deadline)
    if found is None:
        raise _conflict(problem, deadline)
    if not problem.is_met_by(found.labels):
        raise EngineError("clingo's clustering does not meet the hints. Please report this.")
    return found


def _found(problem: Problem, deadline: Deadline) -> Assignment | None:
    """None is a proof that there is no assignment."""
    plain = np.where(problem.allowed, problem.costs - 1000 * ~problem.moves, np.inf).argmin(axis=1)
    has_rules = any(isinstance(hint, OwnRules) for hint in problem.hints)
    if not has_rules and problem.is_met_by(plain):
        return Assignment(plain, optimal=True)
    # Soft links can be met in so many ways that a proof of the cheapest would use up the time.
    count, effort = len(plain), _EFFORT if problem.soft else None
    # clingo would try every way to put too many rows into too few places.
    if any(isinstance(h, Size) and not h.has_room(count, problem.k) for h in problem.hints):
        return None
    if all(isinstance(hint, Link | SoftLinks) for hint in problem.hints):
        settled = plain.copy()
        settled[problem.linked] = -1
        if np.isin(np.arange(problem.k), settled).all():  # no other row has a reason to move
            return solved(problem, deadline, settled, effort, persist=True)
    is_linear = not has_rules and not any(isinstance(hint, Density) for hint in problem.hints)
    has_sums = any(isinstance(hint, Size | Balance) for hint in problem.hints)
    is_large = count > (_SMALL if has_sums else 50 * _SMALL)
    bounded = None
    if not (is_large and is_linear):
        bounded = solved(problem, deadline, conflicts=_EFFORT)
        if bounded and (bounded.optimal or not is_linear):
            return bounded
    near = relaxed(problem, deadline) if is_linear else None
    if answers := [each for each in (near, bounded) if each]:
        return min(answers, key=lambda each: (not each.optimal, problem.price(each.labels)))
    return None if is_impossible(problem, deadline) else solved(problem, deadline, None, effort, persist=True)


def _conflict(problem: Problem, deadline: Deadline) -> Conflict:
    free = replace(problem, costs=np.zeros_like(problem.costs), start=None)

    def holding(chosen: Mask) -> Mask | None:
        if (found := _found(replace(free, hints=tuple(compress(problem.hints, chosen))), deadline)) is None:
            return None
        met = [not isinstance(hint, OwnRules) and hint.holds(found.labels, problem.k) for hint in problem.hints]
        return np.asarray(chosen | met)

    none = np.zeros(len(problem.hints), bool)
    needed = () if holding(none) is None else tuple(compress(problem.hints, fewest(len(none), holding)))
    uncolored = replace(free, hints=needed, allowed=np.ones_like(problem.allowed))
    named = [hint.text for hint in needed] + ([] if _found(uncolored, deadline) is None else ["the colors"])
    subject = "A single cluster cannot" if problem.k == 1 else f"No {problem.k} clusters can"
    return Conflict(f"{subject} meet all of: {'; '.join(named)}. Loosen or drop one.")
