"""Clusters under hints: assigning the rows, and fitting the clusters to them, in turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import OutOfTime
from cellogic.cells.grid import Lines
from cellogic.core.result import Status
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.assigning import assign
from cellogic.tasks.cluster.constraints.exact import Assignment, Problem
from cellogic.tasks.cluster.constraints.hints import Diameter, Hint, Size
from cellogic.tasks.cluster.mixture import Mixture, refit

_HIGHEST_SURPRISE = 100.0
_REFITS = 3


@dataclass(frozen=True, eq=False)
class Placement:
    """The clusters, each row's cost in each, and the one that each row is in."""

    mixture: Mixture
    costs: Floats
    labels: Lines
    status: Status = "finished"

    @property
    def filled(self) -> int:
        """The number of clusters that have a row."""
        return len(np.unique(self.labels))

    def under(self, found: Assignment) -> "Placement":
        status: Status = "cut short" if found.cut_short else "optimal" if found.optimal else "finished"
        return replace(self, labels=found.labels, status="cut short" if self.status == "cut short" else status)


def problem_of(costs: Floats, hints: Sequence[Hint], groups: Sequence[Lines] = ()) -> Problem:
    """The i-th group is held in the i-th cluster. What counts most is the chance that a row is misplaced."""
    allowed: Mask = np.ones(costs.shape, bool)
    for cluster, positions in enumerate(groups):
        allowed[positions] = np.arange(costs.shape[1]) == cluster
    # By surprise alone, two rows that fit well would be moved to spare one that is very sure.
    return Problem(10 * (1 - np.exp(-costs)) + 0.3 * np.minimum(costs, _HIGHEST_SURPRISE), allowed, hints)


def under_hints(
    free: Placement, points: Floats, groups: Sequence[Lines], hints: Sequence[Hint], deadline: Deadline
) -> Placement:
    """Hints move the clusters, so their centers are fitted again, until the rows stay where they are."""
    before, best = free, free.under(assign(problem_of(free.costs, hints, groups), deadline))
    for _ in range(_REFITS):
        if (best.labels == before.labels).all() or best.status == "cut short":
            break
        before, moved = best, refit(best.mixture, points, best.labels)
        costs = moved.costs(points)
        try:
            best = Placement(moved, costs, best.labels).under(assign(problem_of(costs, hints, groups), deadline))
        except OutOfTime:
            best = replace(best, status="cut short")
    return best


def allowed_k(k: int, count: int, hints: Sequence[Hint]) -> int:
    """The number of clusters nearest to `k` that the sizes and the diameters leave room for, if there is one."""
    fewest, most = 1, count
    for hint in hints:
        if isinstance(hint, Size):
            fewest, most = max(fewest, math.ceil(count / max(hint.most, 1))), min(most, count // max(hint.least, 1))
        elif isinstance(hint, Diameter):
            fewest = max(fewest, hint.fewest_clusters)
    return min(max(k, fewest), most) if fewest <= most else k
