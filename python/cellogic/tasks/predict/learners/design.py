"""Points as a matrix with no gap: numbers on one scale, and a column for each common category."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Term
from cellogic.tasks.predict.learners.base import Integers, array, require

DESIGN = Term("design", *[["<number>"]] * 3, *[["<integer>"]] * 4)

_MOST_INDICATORS = 300
_FARTHEST = 1e6


@dataclass(frozen=True, eq=False)
class Design:
    centers: Floats
    spreads: Floats
    floors: Floats  # above zero, the feature counts by its logarithm, and by this floor's if it is lower
    numeric: Integers  # the features that are numbers
    holed: Integers  # those that get a column that says "was empty"
    coded: Integers  # with `codes`, the feature and the value of each indicator
    codes: Integers

    @classmethod
    def learn(cls, points: Floats, categorical: Mask, logarithms: bool = False) -> Self:
        points = points[:20_000]
        gaps = np.isnan(points)
        low, high = np.fmin.reduce(points, axis=0), np.fmax.reduce(points, axis=0)
        numeric = np.flatnonzero(~categorical & (high > low))
        floors = np.where(logarithms & (low[numeric] > 0), low[numeric] / 10, 0.0)
        values = _logged(points[:, numeric], floors)
        found = [
            (-count, feature, code)
            for feature in np.flatnonzero(categorical)
            for code, count in enumerate(np.bincount(points[~gaps[:, feature], feature].astype(np.int64)))
            if 0 < count < len(points)
        ]
        _, coded, codes = np.array(sorted(found)[:_MOST_INDICATORS], np.int64).reshape(-1, 3).T
        holed = np.flatnonzero(~categorical & (gaps.sum(axis=0) >= 3) & ~gaps.all(axis=0))
        spreads = np.nanstd(values, axis=0).clip(1e-300)
        return cls(np.nanmean(values, axis=0), spreads, floors, numeric, holed, coded, codes)

    @classmethod
    def plain(cls, features: Integers) -> Self:
        """These features as they are, of points that are on one scale already."""
        zeros, none = np.zeros(len(features)), features[:0]
        return cls(zeros, zeros + 1, zeros, features, none, none, none)

    @property
    def width(self) -> int:
        return len(self.numeric) + len(self.holed) + len(self.coded)

    def matrix(self, points: Floats) -> Floats:
        scaled = (_logged(points[:, self.numeric], self.floors) - self.centers) / self.spreads
        scaled = np.where(np.isnan(scaled), 0, scaled.clip(-_FARTHEST, _FARTHEST))
        return np.hstack([scaled, np.isnan(points[:, self.holed]), points[:, self.coded] == self.codes])

    def check(self, features: int) -> None:
        read = np.concatenate([self.numeric, self.holed, self.coded])
        require(len(self.centers) == len(self.spreads) == len(self.floors) == len(self.numeric))
        require(len(self.coded) == len(self.codes) and bool((self.spreads > 0).all()))
        require(bool(((read >= 0) & (read < features)).all()))

    @property
    def term(self) -> Term:
        return Term("design", *(values.tolist() for values in vars(self).values()))

    @classmethod
    def from_term(cls, term: Term) -> Self:
        centers, spreads, floors, *rest = map(array, term.args)
        return cls(centers, spreads, floors, *(values.astype(np.int64) for values in rest))


def _logged(values: Floats, floors: Floats) -> Floats:
    if (logged := floors > 0).any():
        values[:, logged] = np.log(np.maximum(values[:, logged], floors[logged]))
    return values
