"""The graph of nearest neighbors, along which colors spread."""

import numpy as np
from scipy import sparse

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.cluster.gaussians import squared_distances

_NEIGHBORS = 10
_BLOCK = 512
_STEPS = 120


def nearest(points: Floats, others: Floats, count: int) -> tuple[Lines, Floats]:
    """For each point, its nearest `others`, and weights that fade with their distance."""
    count = min(count, len(others))
    found, squares = np.empty((len(points), count), np.int64), np.empty((len(points), count))
    for start in range(0, len(points), _BLOCK):
        block = slice(start, start + _BLOCK)
        distances = squared_distances(points[block], others)
        found[block] = distances.argpartition(count - 1, axis=1)[:, :count]
        squares[block] = np.take_along_axis(distances, found[block], axis=1)
    return found, np.exp(-4 * squares / (squares.max(axis=1, keepdims=True) + 1e-12))


class Graph:
    def __init__(self, points: Floats) -> None:
        count = len(points)
        found, weights = nearest(points, points, 1 + min(_NEIGHBORS, max(2, count // 5)))
        rows = np.repeat(np.arange(count), found.shape[1])
        weights = np.where(rows == found.ravel(), 1e-9, weights.ravel())
        links = sparse.csr_array((weights, (rows, found.ravel())), shape=(count, count))
        links = links + links.T
        self.degrees: Floats = links.sum(axis=1)
        self.walk = sparse.csr_array(sparse.diags_array(1 / self.degrees) @ links)

    def spread(self, known: Lines, k: int) -> Floats:
        """Poisson learning: each color is a source at its own rows and a sink at those of the others."""
        sources = (known[:, None] == np.arange(k)).astype(float)
        sources /= sources.sum(axis=0)
        sources = (sources - sources.mean(axis=1, keepdims=True)) / self.degrees[:, None]
        field: Floats = sources
        for _ in range(_STEPS):
            field = sources + self.walk @ field
        return field

    def smoothed(self, members: Floats, steps: int) -> Floats:
        for _ in range(steps):
            members = self.walk @ members
        return members

    def leak(self, labels: Lines, k: int) -> float:
        """The normalized cut: the share of a cluster's links that leave it, on average."""
        members = np.eye(k)[labels]
        staying = ((self.walk @ members) * members).sum(axis=0) / members.sum(axis=0).clip(1)
        return float(1 - staying.mean())
