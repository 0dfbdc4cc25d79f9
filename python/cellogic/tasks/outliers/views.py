"""The radii worth trying in a subspace, with the neighbor counts under each, measured on every row."""

from dataclasses import dataclass

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.outliers.axes import LARGEST_RADIUS
from cellogic.tasks.outliers.counting import TIE, Crowd
from cellogic.tasks.outliers.problem import Problem, Subspace


@dataclass(frozen=True, eq=False)
class View:
    subspace: Subspace
    limit: float  # the radius lies just below this, where a red row would gain a neighbor
    least: float  # and the counts of the normal rows hold down to this
    floor: int  # the fewest neighbors of a normal row, once the budget is spent
    below: dict[int, int]  # the neighbors of each normal row that has fewer
    red: Lines  # the neighbors of each red row

    @property
    def margins(self) -> Lines:
        return self.floor - self.red

    @property
    def radius(self) -> float:
        """A short number about halfway between the two."""
        limit = self.limit if self.limit < LARGEST_RADIUS else 2 * self.least + 1
        middle, room = (self.least + limit) / 2, (limit - self.least) / 4
        return next(short for digits in range(2, 18) if abs((short := float(f"{middle:.{digits}g}")) - middle) <= room)


def views_of(problem: Problem, subspace: Subspace) -> list[View]:
    normal, red, most = problem.normal[:, subspace], problem.red[:, subspace], problem.most
    filled, is_judged = np.flatnonzero(~np.isnan(normal).any(axis=1)), ~np.isnan(red).any(axis=1)
    if len(filled) <= problem.budget:
        return []
    crowd = Crowd.of(normal)
    rows, reach = crowd.sparsest(normal[filled], most, problem.budget)
    radii = np.sort(reach, axis=0)[-problem.budget - 1]
    matters = (reach >= radii).any(axis=1)
    rows, reach = filled[rows[matters]], reach[matters]
    to_red: Floats = np.zeros((len(red), most))
    to_red[is_judged] = crowd.distances(red[is_judged], most)

    # Between two distances from a red row, a larger radius only helps the normal rows.
    steps = np.unique((to_red.min(axis=0) if problem.subspaces == 1 else to_red).clip(max=LARGEST_RADIUS))
    views: list[View] = []
    for limit in steps[steps - TIE > radii[0]].tolist():
        floor, red_counts = int((radii < limit - TIE).sum()), (to_red < limit - TIE).sum(axis=1)
        if red_counts.min() >= floor:
            continue
        within = reach[:, :floor] < limit - TIE
        counts = within.sum(axis=1)
        below = dict(zip(rows[counts < floor].tolist(), counts[counts < floor].tolist(), strict=True))
        if not views or (views[-1].floor, views[-1].below) != (floor, below):
            views.append(View(subspace, limit, float(reach[:, :floor][within].max()), floor, below, red_counts))
        if floor == most and not below:
            break
    return views
