"""The widest gap that a subspace could give, from the few normal rows that are likely to be its most isolated."""

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.outliers.axes import APART, LARGEST_RADIUS
from cellogic.tasks.outliers.counting import TIE
from cellogic.tasks.outliers.problem import Problem

_RED_ROWS = 8  # what fails for some red rows fails for all
_DISTANCES_AT_ONCE = 100_000  # these stay in the processor's cache
_BLANK = 1e11


class Bounds:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.red_rows = np.unique(np.linspace(0, len(problem.red) - 1, _RED_ROWS).round().astype(np.int64))
        self._red = problem.red[self.red_rows].T
        self._normal = np.ascontiguousarray(np.nan_to_num(problem.normal.T, nan=_BLANK))
        self._oddness = np.array([_oddness(column) for column in problem.normal.T], np.float32)
        self._witnesses = min(len(problem.normal), 2 + problem.budget * 5 // 4)
        self.batch = 1 + _DISTANCES_AT_ONCE // ((self._witnesses + len(self.red_rows)) * len(problem.normal))

    def margins(self, subspaces: Lines) -> Lines:
        """For each subspace and each of `red_rows`, at most how many more neighbors the normal rows have."""
        most, count = self._problem.most, self._witnesses
        oddness = self._oddness[subspaces].sum(axis=1)
        witnesses = oddness.argpartition(-count, axis=1)[:, -count:]
        squares = np.zeros((len(subspaces), count + len(self.red_rows), self._normal.shape[1]))
        for columns in subspaces.T:
            others = self._normal[columns]
            probes = np.hstack([np.take_along_axis(others, witnesses, axis=1), self._red[columns]])
            differences = probes[:, :, None] - others[:, None, :]
            squares += np.square(differences, out=differences)
        squares.partition(most, axis=2)
        nearest = np.sqrt(np.sort(squares[:, :, : most + 1], axis=2))
        nearest[:, :count][np.isinf(np.take_along_axis(oddness, witnesses, axis=1))] = 0
        radii = np.sort(nearest[:, :count, 1:], axis=1)[:, -self._problem.budget - 1]
        # A red row with a blank has no distances, and so no neighbor counts as too far.
        beyond = (nearest[:, count:, None, :most] > radii[:, None, :, None] + TIE / 2).sum(axis=3)
        margins: Lines = ((np.arange(1, most + 1) - most + beyond) * (radii < LARGEST_RADIUS)[:, None]).max(axis=2)
        return margins


def _oddness(column: Floats) -> Floats:
    """Roughly, twice the surprise at each value. A row with a blank is no witness."""
    if (column % APART == 0).all():
        _, which, counts = np.unique(column, return_inverse=True, return_counts=True)
        return np.asarray(-2 * np.log(counts[which] / len(column)))
    return np.nan_to_num(column**2, nan=-np.inf)
