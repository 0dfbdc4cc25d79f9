"""Where k-means and its kin start."""

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.cluster.gaussians import squared_distances

_DRAWS = 4


def first_centers(points: Floats, known: Lines, k: int, rng: np.random.Generator) -> Floats:
    """The means of the known rows, and then k-means++ picks among the others, each the best of a few draws."""
    centers = [points[known == cluster].mean(axis=0) for cluster in range(known.max() + 1)]
    centers = centers or [points[rng.integers(len(points))]]
    nearest = squared_distances(points, np.array(centers)).min(axis=1)
    while len(centers) < k:
        odds = nearest * (known < 0) + 1e-12
        picks = rng.choice(len(points), _DRAWS, p=odds / odds.sum())
        after = np.minimum(nearest[:, None], squared_distances(points, points[picks]))
        best = after.sum(axis=0).argmin()
        centers.append(points[picks[best]])
        nearest = after[:, best]
    return np.array(centers)
