"""Gaussian clusters that share one shrunk covariance, fitted with the colored rows held in place."""

from dataclasses import dataclass

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines

_ROUNDS = 30


@dataclass(frozen=True, eq=False)
class Gaussians:
    metric: Floats  # features x features: after it, every cluster is a ball of unit variance
    centers: Floats  # in that metric
    shares: Floats

    def energies(self, points: Floats) -> Floats:
        """Minus the log density of each row in each cluster, but for a constant."""
        energies: Floats = squared_distances(points @ self.metric, self.centers) / 2 - np.log(self.shares)
        return energies

    def log_likelihood(self, points: Floats) -> float:
        energies = self.energies(points)
        density = surprises(energies)[:, 0] - energies[:, 0]
        return float(density.sum() + len(points) * np.linalg.slogdet(self.metric)[1])


def squared_distances(points: Floats, others: Floats) -> Floats:
    squares: Floats = points @ (-2 * others.T)
    squares += (points * points).sum(axis=1)[:, None]
    squares += (others * others).sum(axis=1)
    return np.maximum(squares, 0, out=squares)


def surprises(energies: Floats) -> Floats:
    """Energies as minus log probabilities."""
    above = energies - energies.min(axis=1, keepdims=True)
    result: Floats = above + np.log(np.exp(-above).sum(axis=1, keepdims=True))
    return result


def clamped(members: Floats, known: Lines) -> Floats:
    """The memberships, with each row whose cluster is known (not -1) wholly in it."""
    rows = np.flatnonzero(known >= 0)
    members = members.copy()
    members[rows] = 0
    members[rows, known[rows]] = 1
    return members


def _needed_shrinkage(covariance: Floats, count: int) -> float:
    """The oracle approximating shrinkage of Chen, Wiesel, Eldar and Hero (2010): more for few rows and round clouds."""
    trace, squares = np.trace(covariance), (covariance * covariance).sum()
    unevenness = max(squares - trace**2 / len(covariance), 1e-12 * squares)
    return float(min(1, (squares + trace**2) / ((count + 1) * unevenness)))


class Cloud:
    """Points, with what every fit to them needs."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self.moments = points.T @ points
        variances = points.var(axis=0)
        # A cluster could shrink onto one value of a category or a rating and win by density alone.
        some = points[:: len(points) // 2000 + 1]
        lumpiness = np.array([np.unique(feature, return_counts=True)[1].max() for feature in some.T]) / len(some)
        self.floor = np.where(lumpiness > 0.25, 2 * lumpiness, lumpiness**2) * variances + 1e-4 * (
            variances.mean() or 1
        )

    def fitted(self, members: Floats, shrinkage: float) -> Gaussians:
        """The M step. `shrinkage` moves the covariance from the clusters' own (0) at least so far to a ball (1)."""
        count, width = self.points.shape
        sizes = members.sum(axis=0) + 1e-9
        means = members.T @ self.points / sizes[:, None]
        within = (self.moments - (means.T * sizes) @ means) / count + np.diag(self.floor)
        # With many rows to a feature, narrow directions are real, and shrinking would hide them.
        shrinkage = max(shrinkage, min(_needed_shrinkage(within, count), (5 * width / count) ** 2))
        covariance = (1 - shrinkage) * within + shrinkage * np.trace(within) / width * np.eye(width)
        metric = np.linalg.inv(np.linalg.cholesky(covariance)).T
        shares = 0.7 * sizes / sizes.sum() + 0.3 / len(sizes)
        return Gaussians(metric, means @ metric, shares)

    def settled(self, members: Floats, known: Lines, shrinkage: float) -> tuple[Gaussians, Floats]:
        """EM from these memberships: the clusters, and the memberships that they give before clamping."""
        for _ in range(_ROUNDS):
            model = self.fitted(clamped(members, known), shrinkage)
            scores = self.points @ (model.metric @ model.centers.T)
            energies = (model.centers**2).sum(axis=1) / 2 - np.log(model.shares) - scores
            before, members = members, np.exp(-surprises(energies))
            if np.abs(members - before).sum() < 2e-3 * len(members):
                break
        return model, members
