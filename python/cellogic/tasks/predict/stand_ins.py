"""Numbers for the gaps in inputs that are seldom empty, where the learners have too few gaps to learn from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.core.threads import one_thread
from cellogic.engines import Term
from cellogic.tasks.predict.learners.base import Integers, array, require
from cellogic.tasks.predict.learners.gaussian import Gaussian

STAND_INS = Term("stand_ins", ["<integer>"], ["<integer>"], *[["<number>"]] * 3, [["<number>"]])

_MOST_FEATURES, _MOST_ROWS = 100, 2000
_ENOUGH_GAPS = 20  # in known rows, to learn what a gap means
_DRAWS = 12


@dataclass(frozen=True, eq=False)
class StandIns:
    features: Integers  # the numbers that the normal model knows
    is_filled: Mask  # of those
    centers: Floats
    spreads: Floats
    gaussian: Gaussian

    @classmethod
    def learn(cls, points: Floats, categorical: Mask, known: Mask) -> Self:
        """From the inputs of all rows, labelled or not."""
        sample = points[:: len(points) // _MOST_ROWS + 1]
        varies = np.fmax.reduce(sample, initial=-np.inf) > np.fmin.reduce(sample, initial=np.inf)
        is_tame = ~(np.abs(sample) > 1e100).any(axis=0)
        features = np.flatnonzero(~categorical & varies & is_tame)[:_MOST_FEATURES]
        centers, spreads = np.nanmean(sample[:, features], axis=0), np.nanstd(sample[:, features], axis=0).clip(1e-300)
        with one_thread():
            gaussian = Gaussian.learn((sample[:, features] - centers) / spreads, 0.3 * np.eye(len(features)))
        is_filled = (np.isnan(points) & known[:, None]).sum(axis=0)[features] < _ENOUGH_GAPS
        return cls(features, is_filled, centers, spreads, gaussian)

    def holed(self, points: Floats) -> Integers:
        return np.flatnonzero(np.isnan(points)[:, self.features[self.is_filled]].any(axis=1))

    def filled(self, points: Floats, stray: Floats | None = None) -> Floats:
        """Each such gap at its likeliest number or, with `stray` from `strays`, at one that it might as well be."""
        if not len(rows := self.holed(points)):
            return points
        cells = np.ix_(rows, self.features)
        standard = (points[cells] - self.centers) / self.spreads
        guesses = self.gaussian.filled(standard) if stray is None else self.gaussian.filled(standard - stray) + stray
        points = points.copy(order="K")
        is_gap = np.isnan(standard) & self.is_filled
        points[cells] = np.where(is_gap, guesses * self.spreads + self.centers, points[cells])
        return points

    def strays(self) -> Floats:
        draws = np.random.default_rng(0).standard_normal((_DRAWS, len(self.features)))
        return np.asarray(draws @ np.linalg.cholesky(self.gaussian.covariance).T)

    @property
    def term(self) -> Term:
        parts = self.features, self.features[self.is_filled], self.centers, self.spreads, *vars(self.gaussian).values()
        return Term("stand_ins", *(part.tolist() for part in parts))

    @classmethod
    def from_term(cls, term: Term, width: int) -> Self:
        features, filled, centers, spreads, mean, covariance = term.args
        require(all(0 <= feature < width for feature in features) and all(spread > 0 for spread in spreads))
        require(len(features) == len(centers) == len(spreads))
        gaussian, is_filled = Gaussian.read(mean, covariance, len(features)), np.isin(features, filled)
        return cls(np.array(features, np.int64), is_filled, array(centers), array(spreads), gaussian)
