"""clingo's choice of k candidates. A price for each row bounds the cost, and rules out most candidates beforehand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import OutOfTime
from cellogic.cells.grid import Lines
from cellogic.core.result import Status
from cellogic.engines import Deadline, Term, solve

_ROUNDS = 250
_PATIENCE = 10  # rounds with no better bound, after which the steps get shorter
_POOLS = (40, 120)  # how many candidates clingo gets, in turn
_CONFLICTS = 4000  # after which clingo stops, so that the answer does not depend on the load


@dataclass(frozen=True, eq=False)
class Problem:
    members: Mask  # candidates by rows
    costs: Lines  # of each candidate
    misses: Lines  # the cost of leaving out each row
    k: int
    spare: int  # rows that may be left out
    overlap: int  # rows that may be in two clusters

    def cost(self, chosen: Sequence[int]) -> float:
        """Infinite for a choice that breaks a limit."""
        times = self.members[list(chosen)].sum(axis=0)
        fits = (times == 0).sum() <= self.spare and (times > 1).sum() <= self.overlap and times.max() <= 2
        total = self.costs[list(chosen)].sum() + self.misses[times == 0].sum()
        return float(total) if fits and len(chosen) == self.k else np.inf


class Choice(NamedTuple):
    chosen: list[int]  # empty if none was found
    status: Status


def choose(problem: Problem, start: Sequence[int], deadline: Deadline) -> Choice:
    """The cheapest choice. `start` is one to beat, or is empty."""
    if len(problem.costs) < problem.k:
        return Choice([], "optimal")
    best = list(start) if problem.cost(start) < np.inf else []
    prices, picked = _prices(problem, problem.cost(best), deadline)
    bound, reduced, *_ = _relaxed(problem, problem.members.astype(np.int32), prices)
    order = np.argsort(reduced, kind="stable")
    # What any choice with this candidate costs at least.
    floors = bound + (reduced - reduced[order[problem.k - 1]]).clip(0)
    order = np.lexsort((floors, -picked))
    for size in (*_POOLS, len(order)):
        ceiling = min(problem.cost(best), _dearest(problem))
        hopeful = order[floors[order] <= ceiling]
        if size > _POOLS[-1] and best:  # all candidates are for when nothing has been found
            break
        pool = np.union1d(hopeful[: size + problem.k], best).astype(np.int64)
        try:
            found, is_proven, is_cut = _solved(problem, pool, prices, reduced, deadline)
        except OutOfTime:
            if not best:
                raise
            return Choice(best, "cut short")
        best = min(found, best, key=problem.cost)
        if is_cut:
            return Choice(best, "cut short")
        if (not is_proven and best) or not len(hopeful):
            break
        if is_proven and np.isin(np.flatnonzero(floors < min(problem.cost(best), _dearest(problem))), pool).all():
            return Choice(best, "optimal")
    return Choice(best, "finished")


def _dearest(problem: Problem) -> float:
    return float(np.sort(problem.costs)[-problem.k :].sum() + problem.misses.sum() + 1)


def _least(costs: Floats, count: int) -> Lines:
    """The places of the cheapest, as far as they are below zero."""
    places = np.flatnonzero(costs < 0) if count else np.empty(0, np.int64)
    return places if len(places) <= count else places[np.argsort(costs[places], kind="stable")[:count]]


def _relaxed(problem: Problem, members: NDArray[Any], prices: NDArray[Any]) -> tuple[float, Floats, Lines, Floats]:
    """Lagrange's bound, the candidates' reduced costs, the k least, and how often each row is covered too little."""
    reduced = problem.costs - (members @ prices.astype(members.dtype)).astype(float)
    chosen = np.argsort(reduced, kind="stable")[: problem.k]
    left_out, shared = _least(1.0 * problem.misses - prices, problem.spare), _least(1.0 * prices, problem.overlap)
    bound = prices.sum() + reduced[chosen].sum() + (problem.misses - prices)[left_out].sum() + prices[shared].sum()
    lack = 1.0 - members[chosen].sum(axis=0)
    lack[left_out] -= 1
    lack[shared] += 1
    return float(bound), reduced, chosen, lack


def _prices(problem: Problem, ceiling: float, deadline: Deadline) -> tuple[Lines, Floats]:
    """Prices by subgradient steps, and how often each candidate was among the cheapest of late."""
    members = problem.members.astype(np.float32)
    # A row starts at the least that it costs on average in a large candidate.
    sizes = problem.members.sum(axis=1)
    each = np.where(sizes * 2 * problem.k >= members.shape[1], problem.costs / sizes, np.inf)
    prices = np.minimum(np.where(problem.members, each[:, None].astype(np.float32), np.inf).min(axis=0), problem.misses)
    best, highest, stride, stalled = prices, -np.inf, 0.5, 0
    picked, heading = np.zeros(len(members)), np.zeros(len(prices))
    for _ in range(_ROUNDS):
        bound, _, chosen, lack = _relaxed(problem, members, prices)
        picked *= 0.97
        picked[chosen] += 1
        stalled = 0 if bound > highest else stalled + 1
        if bound > highest:
            best, highest = prices, bound
        if not lack.any() or bound >= min(ceiling - 1, _dearest(problem)) or deadline.passed:
            break
        if stalled == _PATIENCE:
            stride, stalled = stride * 0.6, 0
        heading = 0.8 * heading + 0.2 * lack
        target = min(ceiling, highest + 0.1 * problem.misses.sum())
        prices = prices + stride * (target - bound) / max(float(heading @ heading), 1) * heading * 0.2
    # Any prices give a true bound, and these keep every sum within clingo's 32 bits.
    limit = 2**29 // (len(best) * (problem.k + 2))
    return np.rint(best).clip(-limit, limit).astype(np.int64), np.where(picked > 0.05, picked, 0)


def _solved(
    problem: Problem, pool: Lines, prices: Lines, reduced: Floats, deadline: Deadline
) -> tuple[list[int], bool, bool]:
    """The best choice from the pool, whether it is proven so, and whether the time ran out."""
    if len(pool) < problem.k:
        return [], False, False
    constants = {"k": problem.k, "spare": problem.spare, "overlap": problem.overlap}
    facts = _facts(problem, pool, prices, reduced)
    solved = solve(["patterns/choice"], facts, deadline, constants=constants, options=[f"--solve-limit={_CONFLICTS}"])
    found = [number for (number,) in solved.best.arguments("chosen")] if solved.best else []
    return found, solved.optimal or solved.impossible, solved.cut_short


def _facts(problem: Problem, pool: Lines, prices: Lines, reduced: Floats) -> Iterator[Term]:
    costs = reduced[pool] - reduced[pool].min()
    yield from (Term("pattern", number, int(cost)) for number, cost in zip(pool.tolist(), costs, strict=True))
    members = problem.members[pool].T
    _, first, cells = np.unique(np.packbits(members, axis=1), axis=0, return_index=True, return_inverse=True)
    sums = [np.bincount(cells.ravel(), each).astype(np.int64) for each in (None, problem.misses - prices, prices)]
    for cell, row in enumerate(first):
        yield Term("cell", cell, *(each[cell] for each in sums))
        yield from (Term("meets", cell, number) for number in pool[members[row]].tolist())
