"""k-means in which the colored nodes stay in their clusters."""

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.cluster.gaussians import squared_distances
from cellogic.tasks.cluster.seeding import first_centers

_SAMPLE = 4000
_STEPS = 20


def indicator(labels: Lines, k: int) -> Floats:
    """Nodes by clusters. A node that is -1 is in none."""
    return np.asarray(labels[:, None] == np.arange(k), float)


def seeded_means(points: Floats, known: Lines, k: int, rng: np.random.Generator, tries: int = 1) -> Lines:
    """The labels of the tightest try. No cluster is empty."""
    rows = np.union1d(rng.permutation(len(points))[:_SAMPLE], np.unique(known, return_index=True)[1])
    tried = [_centers(points[rows], known[rows], k, rng) for _ in range(1 if known.max() == k - 1 else tries)]
    distances = squared_distances(points, min(tried, key=lambda found: found[0])[1])
    return cheapest(distances, known)


def cheapest(costs: Floats, known: Lines) -> Lines:
    """Each free node in its cheapest cluster, but for those that lose least by filling an empty one."""
    labels: Lines = np.where(known >= 0, known, costs.argmin(axis=1))
    k = costs.shape[1]
    for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        losses = costs[:, empty] - costs[np.arange(len(labels)), labels]
        can_leave = (known < 0) & (np.bincount(labels, minlength=k)[labels] > 1)
        if can_leave.any():
            labels[np.where(can_leave, losses, np.inf).argmin()] = empty
    return labels


def _centers(points: Floats, known: Lines, k: int, rng: np.random.Generator) -> tuple[float, Floats]:
    centers, labels = first_centers(points, known, k, rng), known
    for _ in range(_STEPS):
        before, labels = labels, cheapest(squared_distances(points, centers), known)
        members = indicator(labels, k)
        centers = members.T @ points / members.sum(axis=0).clip(1)[:, None]
        if (labels == before).all():
            break
    return float(((points - centers[labels]) ** 2).sum()), centers
