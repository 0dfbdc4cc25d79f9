"""What a table's predictors share: each column's scale, and a normal model of all the columns together."""

from collections.abc import Collection
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.cluster.features import Quantity
from cellogic.tasks.predict.learners.base import array, require, rounded
from cellogic.tasks.predict.learners.gaussian import Gaussian

JOINT = Term("joint", [["<number>"]], ["<integer>"], "<number>", ["<number>"], [["<number>"]])

FEW = 5  # examples, under which a column cannot speak for itself

_MOST_FLAGS = 24  # categories of one input
_MOST_FEATURES = 40  # of one predictor
_FEWEST_SCORES = 3  # columns
_FARTHEST = 8.0  # spreads

Related = Collection[tuple[int, int]]


@dataclass(frozen=True)
class Scale:
    origin: float = 0.0
    bend: float = 0.0  # values that far beyond the origin count by their logarithm, unless it is 0
    center: float = 0.0
    spread: float = 1.0

    def standard(self, values: Floats) -> Floats:
        bent = np.arcsinh((values - self.origin) / self.bend) if self.bend else values
        return (bent - self.center) / self.spread

    def plain(self, standard: Floats) -> Floats:
        bent: Floats = standard.clip(-100, 100) * self.spread + self.center
        return np.sinh(bent) * self.bend + self.origin if self.bend else bent


@dataclass(frozen=True, eq=False)
class Joint:
    """Rows have NaN at gaps, and a code in each column with `levels` above 0. Points have a flag for each code."""

    levels: Lines
    scales: tuple[Scale, ...]
    scores: Mask  # the columns that share one scale, such as marks out of 100
    top_score: float
    gaussian: Gaussian

    @classmethod
    def learn(cls, rows: Floats, levels: Lines, is_own: Mask, related: Related) -> Self:
        """A column that `is_own` is the record's, and not its neighbor's or its parent's."""
        scores = _score_columns(rows, is_own & (levels == 0))
        scales = [Scale() if count else _scale(rows, at, kin(at, scores, related)) for at, count in enumerate(levels)]
        top = float(np.fmax.reduce(rows[:, scores], axis=None, initial=-np.inf))
        top = top if (rows[:, scores] == top).sum() > 2 else np.inf
        own = cls(levels, tuple(scales), scores, top, Gaussian(np.empty(0), np.empty((0, 0))))
        prior, alike = np.diag(np.where(levels[own.columns] > 0, 0.3, 1.0)), scores[own.columns].astype(float)
        prior += 0.3 * (np.outer(alike, alike) - np.diag(alike))
        for pair in {frozenset(pair) for pair in related}:
            prior += np.outer(both := np.isin(own.columns, list(pair)), both)
        gaussian = Gaussian.learn(own.points(rows), prior)
        return replace(own, gaussian=Gaussian(rounded(gaussian.mean), rounded(gaussian.covariance)))

    @cached_property
    def columns(self) -> Lines:
        """The column of each feature."""
        return np.repeat(np.arange(len(self.levels)), self.levels.clip(1, _MOST_FLAGS))

    def points(self, rows: Floats) -> Floats:
        parts = []
        for values, count, scale in zip(rows.T, self.levels, self.scales, strict=True):
            if count:
                flags = values[:, None] == np.arange(min(count, _MOST_FLAGS))
                parts.append(np.where(np.isnan(values)[:, None], np.nan, 1.5 * flags - 1.5 / count))
            else:
                parts.append(scale.standard(values).clip(-_FARTHEST, _FARTHEST)[:, None])
        return np.hstack(parts)

    def features(self, target: int, usable: Mask) -> Lines:
        """Of the usable columns, the features that go most with the target."""
        own, covariance = self.columns == target, self.gaussian.covariance
        features = np.flatnonzero(usable[self.columns] & ~own)
        strength = (covariance[np.ix_(features, own)] ** 2).sum(axis=1) / np.diag(covariance)[features]
        return np.sort(features[np.argsort(-strength, kind="stable")[:_MOST_FEATURES]])

    def regression(self, target: int, features: Lines) -> tuple[Floats, Floats]:
        """The covariances of the features with the target's, and the slopes of the target's on them."""
        links = self.gaussian.covariance[np.ix_(features, self.columns == target)]
        return links, np.linalg.solve(self.gaussian.part(features).covariance, links).astype(float)

    def spreads(self, target: int, features: Lines, gaps: Mask) -> Floats:
        """How unsure a number is in each row, given which of its features are gaps."""
        (links, slopes), own = self.regression(target, features), np.searchsorted(self.columns, target)
        rest = max(float(self.gaussian.covariance[own, own] - links[:, 0] @ slopes[:, 0]), 1e-3)
        return np.sqrt(rest + self.gaussian.part(features).variance(gaps, slopes[:, 0]))

    @property
    def term(self) -> Term:
        scales, normal = [list(astuple(scale)) for scale in self.scales], self.gaussian
        scores = np.flatnonzero(self.scores).tolist()
        return Term("joint", scales, scores, self.top_score, normal.mean.tolist(), normal.covariance.tolist())

    @classmethod
    def from_term(cls, term: Term, levels: Lines) -> Self:
        listed, scores, top, mean, covariance = term.args
        scales, normal = array(listed, 2), Gaussian.read(mean, covariance, int(levels.clip(1, _MOST_FLAGS).sum()))
        require(scales.shape == (len(levels), 4) and bool((scales[:, 3] > 0).all()))
        is_score = np.array([at in scores for at in range(len(levels))])
        return cls(levels, tuple(Scale(*row) for row in scales.tolist()), is_score, top, normal)


def kin(column: int, scores: Mask, related: Related) -> Lines:
    """The columns that are said to be related to this one, or else those on its scale."""
    named = sorted({other for pair in related if column in pair for other in pair} - {column})
    peers = np.flatnonzero(scores) if scores[column] else np.empty(0, np.int64)
    return np.array(named) if named else peers[peers != column]


def _scale(rows: Floats, column: int, others: Lines) -> Scale:
    """A column with few values takes its scale from those like it."""
    seen = rows[np.isfinite(rows[:, column]), column]
    if len(seen) < 2 * FEW and len(theirs := rows[:, others][np.isfinite(rows[:, others])]):
        low, high = theirs.min(), theirs.max()
        if not len(seen) or 2 * low - high <= seen.mean() <= 2 * high - low:
            seen = np.concatenate([seen, theirs])
    if len(seen) and (found := Quantity.learn("", "number", seen[:: len(seen) // 5000 + 1])):
        return Scale(found.origin * bool(found.bend), found.bend, found.center, found.spread)
    return Scale(center=float(seen[0]) if len(seen) else 0, spread=1e-9)


def _score_columns(rows: Floats, is_number: Mask) -> Mask:
    """The columns of numbers that share one scale, if they are most of them."""
    seen = np.isfinite(rows) & is_number
    lows, highs = np.where(seen, rows, np.inf).min(axis=0), np.where(seen, rows, -np.inf).max(axis=0)
    varies: Mask = highs > lows
    if not varies.any():
        return varies
    low, high = np.median(lows[varies]), np.median(highs[varies])
    margin = 0.75 * (high - low)
    alike: Mask = seen.any(axis=0) & (lows >= low - margin) & (highs <= high + margin)
    alike &= (highs - lows >= (high - low) / 3) | (seen.sum(axis=0) < FEW)
    return alike & bool(alike.sum() >= max(_FEWEST_SCORES, 0.7 * varies.sum()))
