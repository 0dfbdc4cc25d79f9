"""Counting neighbors among the normal rows of one subspace."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines

TIE = 1e-8  # distances that differ by less are equal but for rounding
_NOBODY = 1e12  # the distance to a neighbor that does not exist
_SCOUT_EVERY = 16
_FEW = 600  # rows, which are all measured


@dataclass(frozen=True, eq=False)
class Crowd:
    """The distinct points of the normal rows. A k-d tree crawls on many equal ones."""

    points: Floats
    copies: Lines
    step: float = 0  # above 0, the points are the centers of the cells of a grid

    @classmethod
    def of(cls, points: Floats) -> Self:
        counts = pd.DataFrame(points).value_counts(sort=False)  # without the rows that have a blank
        return cls(counts.index.to_frame().to_numpy(float), np.asarray(counts, np.int64))

    def on_grid(self, step: float, enough: int) -> Self:
        """How many rows each cell holds, up to `enough`. The cells are sorted, so the rows' order is gone too."""
        cells, which = np.unique(np.rint(self.points / step) * step + 0.0, axis=0, return_inverse=True)
        return type(self)(cells, np.bincount(which.ravel(), self.copies).astype(np.int64).clip(max=enough), step)

    @cached_property
    def _tree(self) -> Any:
        return KDTree(self.points, balanced_tree=False)

    def distances(self, points: Floats, count: int) -> Floats:
        """From each point to its `count` nearest normal rows, ascending."""
        found, which = (each.reshape(len(points), count) for each in self._tree.query(points, count))
        reached = np.append(self.copies, count)[which].cumsum(axis=1).clip(max=count)
        repeated = np.repeat(found.clip(max=_NOBODY).ravel(), np.diff(reached, axis=1, prepend=0).ravel())
        return repeated.reshape(len(points), count)

    def sparsest(self, points: Floats, count: int, spare: int) -> tuple[Lines, Floats]:
        """Normal rows, with the distances to their `count` nearest others.

        They include, for every k, the `spare` + 1 rows whose k-th neighbor is farthest.
        """
        rows = np.arange(len(points))
        if len(points) > max(_FEW, _SCOUT_EVERY * (spare + 1)):
            reach = self.distances(points[::_SCOUT_EVERY], count + 1)[:, 1:]
            is_open = self._may_exceed(points, reach, np.sort(reach, axis=0)[-spare - 1])
            rows = np.flatnonzero(is_open | (rows % _SCOUT_EVERY == 0))
        return rows, self.distances(points[rows], count + 1)[:, 1:]

    def neighbors(self, points: Floats, radius: float, enough: int) -> Lines:
        """How many normal rows lie within the radius, up to `enough`. A row is not its own neighbor."""
        counts, rows = np.full(len(points), enough), np.arange(len(points))
        if len(points) > _FEW:
            reach = self.distances(points[::_SCOUT_EVERY], enough + 1)[:, -1:]
            rows = np.flatnonzero(self._may_exceed(points, reach, np.array([radius])))
        distances = self.distances(points[rows], enough + 1)
        is_own = distances[:, 0] == 0
        if self.step:  # a row in a cell that holds some may be one of them
            is_own = self._tree.query(points[rows], p=np.inf, distance_upper_bound=self.step)[0] <= self.step / 2
        counts[rows] = ((distances <= radius).sum(axis=1) - is_own).clip(0, enough)
        return counts

    @staticmethod
    def _may_exceed(points: Floats, reach: Floats, limits: Floats) -> Mask:
        """By the triangle inequality, a row near a scout whose neighbors are well within the limits is too."""
        scouts, first = np.unique(points[::_SCOUT_EVERY], axis=0, return_index=True)
        away, scout = KDTree(scouts).query(points)
        exceeds: Mask = away > (limits - reach[first]).min(axis=1)[scout]
        return exceeds
