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
_MANY = 20_000  # rows, of which those in packed cells are ruled out first
_FIRST_SCOUTS = 4000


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
        centers = np.rint(self.points / step) * step + 0.0
        codes = _codes(centers)
        distinct = np.empty((codes.max(initial=-1) + 1, centers.shape[1]))
        distinct[codes] = centers
        order = np.lexsort(distinct.T[::-1])
        return type(self)(
            distinct[order], np.bincount(codes, self.copies)[order].astype(np.int64).clip(max=enough), step
        )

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
        if len(rows) > _MANY and spare < _FIRST_SCOUTS:
            is_scout = rows % (len(rows) // _FIRST_SCOUTS) == 0
            loneliest = np.sort(self.distances(points[is_scout], 2)[:, 1])[-spare - 1]
            rows = rows[is_scout | ~self._is_packed(points, loneliest, count)]
        if len(rows) > max(_FEW, _SCOUT_EVERY * (spare + 1)):
            reach = self.distances(points[rows[::_SCOUT_EVERY]], count + 1)[:, 1:]
            is_open = self._may_exceed(points[rows], reach, np.sort(reach, axis=0)[-spare - 1])
            is_open[::_SCOUT_EVERY] = True
            rows = rows[is_open]
        return rows, self.distances(points[rows], count + 1)[:, 1:]

    def neighbors(self, points: Floats, radius: float, enough: int) -> Lines:
        """How many normal rows lie within the radius, up to `enough`. A row is not its own neighbor."""
        counts, rows = np.full(len(points), enough), np.arange(len(points))
        if len(rows) > _MANY:
            rows = rows[~self._is_packed(points, radius, enough)]
        if len(rows) > _FEW:
            reach = self.distances(points[rows[::_SCOUT_EVERY]], enough + 1)[:, -1:]
            rows = rows[self._may_exceed(points[rows], reach, np.array([radius]))]
        distances = self.distances(points[rows], enough + 1)
        is_own = distances[:, 0] == 0
        if self.step:  # a row in a cell that holds some may be one of them
            is_own = self._tree.query(points[rows], p=np.inf, distance_upper_bound=self.step)[0] <= self.step / 2
        counts[rows] = ((distances <= radius).sum(axis=1) - is_own).clip(0, enough)
        return counts

    def _is_packed(self, points: Floats, within: float, count: int) -> Mask:
        """Whether a point shares a cell, whose diagonal is under `within`, with more than `count` normal rows."""
        both = np.vstack([self.points, points])
        codes = _codes(np.floor(both * (1.001 * np.sqrt(both.shape[1]) / within)) if within > TIE else both)
        sizes = np.bincount(codes[: len(self.points)], self.copies, codes.max() + 1)
        return sizes[codes[len(self.points) :]] > count

    @staticmethod
    def _may_exceed(points: Floats, reach: Floats, limits: Floats) -> Mask:
        """By the triangle inequality, a row near a scout whose neighbors are well within the limits is too."""
        scouts, first = np.unique(points[::_SCOUT_EVERY], axis=0, return_index=True)
        away, scout = KDTree(scouts).query(points)
        exceeds: Mask = away > (limits - reach[first]).min(axis=1)[scout]
        return exceeds


def _codes(points: Floats) -> Lines:
    """The same number, from 0 up, for equal points. Hashing columns is many times quicker than sorting rows."""
    codes: Lines = pd.factorize(points[:, 0])[0]
    for column in points.T[1:]:
        own, distinct = pd.factorize(column)
        codes = pd.factorize(codes * len(distinct) + own)[0]
    return codes
