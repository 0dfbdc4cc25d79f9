"""Clusters under hints: assigning the rows, and fitting the clusters to them, in turn."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cellogic.cells.errors import OutOfTime
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.assigning import assign
from cellogic.tasks.cluster.constraints.exact import Assignment, Problem
from cellogic.tasks.cluster.constraints.hints import Hint
from cellogic.tasks.cluster.mixture import Floats, Mixture, refit

_HIGHEST_COST = 50.0
_REFITS = 3


def under_hints(
    mixture: Mixture, points: Floats, costs: Floats, groups: Sequence[Lines], hints: Sequence[Hint], deadline: Deadline
) -> tuple[Mixture, Floats, Assignment]:
    """Hints move the clusters, so their centers are fitted again, until the rows stay where they are."""
    allowed = np.ones(costs.shape, bool)
    for cluster, positions in enumerate(groups):
        allowed[positions] = np.arange(mixture.k) == cluster
    labels = costs.argmin(axis=1)
    best = assign(Problem(np.minimum(costs, _HIGHEST_COST), allowed, hints), deadline)
    for _ in range(_REFITS):
        if (best.labels == labels).all() or best.cut_short:
            break
        labels, moved = best.labels, refit(mixture, points, best.labels)
        moved_costs = moved.costs(points)
        try:
            best = assign(Problem(np.minimum(moved_costs, _HIGHEST_COST), allowed, hints), deadline)
            mixture, costs = moved, moved_costs
        except OutOfTime:
            best = replace(best, cut_short=True)
    return mixture, costs, best


def fewest_moves(start: Lines, costs: Floats, hints: Sequence[Hint], deadline: Deadline) -> Assignment:
    return assign(Problem(np.minimum(costs, _HIGHEST_COST), np.ones(costs.shape, bool), hints, start), deadline)
