"""A joint normal model of a table's features. It stands in for the gaps in a predictor's inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.tasks.predict.learners.base import array, require

_STEPS = 6
_MOST_ROWS = 2000
_BLOCK = 2_000_000  # numbers in one stack of matrices


@dataclass(frozen=True)
class Gaussian:
    mean: Floats
    covariance: Floats

    @classmethod
    def learn(cls, points: Floats, prior: Floats) -> Self:
        """Expectation maximization, as if a few more rows had the `prior` covariance."""
        points = points[:: len(points) // _MOST_ROWS + 1]
        gaps, (count, width) = np.isnan(points), points.shape
        own, weight = cls(np.zeros(width), prior), 2 + width / 8
        seen = (~gaps).sum(axis=0)
        for _ in range(_STEPS if gaps.any() else 1):
            filled, scatter = own.filled(points), weight * prior
            for _, absent, unsure in own._patterns(gaps):
                cells = (absent[:, :, None] * width + absent[:, None, :]).ravel()
                scatter = scatter + np.bincount(cells, unsure.ravel(), width * width).reshape(width, width)
            mean = filled.sum(axis=0) / max(count, 1) * (seen > 0)
            centered = filled - mean
            own = cls(mean, (centered.T @ centered + scatter) / (count + weight))
        return own

    @classmethod
    def read(cls, mean: Sequence[float], covariance: Sequence[Sequence[float]], width: int) -> Self:
        """From a model's file."""
        own = cls(array(mean), array(covariance, 2))
        require(own.mean.shape == (width,) and own.covariance.shape == (width, width))
        require(np.allclose(own.covariance, own.covariance.T) and bool((np.linalg.eigvalsh(own.covariance) > 0).all()))
        return own

    def part(self, features: Lines) -> "Gaussian":
        return Gaussian(self.mean[features], self.covariance[np.ix_(features, features)])

    def filled(self, points: Floats) -> Floats:
        """The points, with each gap at what the rest of its row makes likeliest."""
        gaps = np.isnan(points)
        centered = np.where(gaps, 0.0, points - self.mean)
        pulls = centered @ np.linalg.inv(self.covariance)
        for rows, absent, unsure in self._patterns(gaps):
            centered[rows[:, None], absent] = -(unsure @ pulls[rows[:, None], absent][:, :, None])[:, :, 0]
        return centered + self.mean

    def variance(self, gaps: Mask, slopes: Floats) -> Floats:
        """How unsure each row's gaps leave a weighted sum of its features."""
        variance = np.zeros(len(gaps))
        for rows, absent, unsure in self._patterns(gaps):
            variance[rows] = np.einsum("ri,rij,rj->r", slopes[absent], unsure, slopes[absent])
        return variance

    def _patterns(self, gaps: Mask) -> Iterator[tuple[Lines, Lines, Floats]]:
        """Rows with equally many gaps, which features those are, and their covariance given the others."""
        precision, counts = np.linalg.inv(self.covariance), gaps.sum(axis=1)
        for count in np.unique(counts[counts > 0]).tolist():
            alike, size = np.flatnonzero(counts == count), _BLOCK // count**2 + 1
            for start in range(0, len(alike), size):
                rows = alike[start : start + size]
                absent = np.nonzero(gaps[rows])[1].reshape(len(rows), count)
                yield rows, absent, np.linalg.inv(precision[absent[:, :, None], absent[:, None, :]])
