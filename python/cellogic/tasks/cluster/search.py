"""Which Gaussian clusters: EM from several starts, and the choice of their number."""

from collections.abc import Iterator

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.gaussians import Cloud, Gaussians, squared_distances
from cellogic.tasks.cluster.seeding import first_centers

SHRINKAGE = 0.03
_DENSITY_WEIGHT = 10  # the whole table's density counts as this many rows, or it would drown out the colored ones
_RESTARTS = 6
_CLEAR_GAP = 4.0  # deviations; the halves of an even spread lie 3.5 apart, and those of a bell 2.7
_MOST_CLUSTERS = 12
_BEYOND_CHANCE = 0.8  # of a silhouette, times the root of the rows
_AS_GOOD = 0.1  # the same


def best_fit(cloud: Cloud, known: Lines, k: int, deadline: Deadline) -> tuple[Gaussians, Floats]:
    """The clusters that best explain both the table and its colors, and the memberships that they give."""
    colored = np.flatnonzero(known >= 0)

    def merit(fitted: tuple[Gaussians, Floats]) -> float:
        model, members = fitted
        colors = np.log(members[colored, known[colored]] + 1e-3).sum()
        return float(_DENSITY_WEIGHT * model.log_likelihood(cloud.points) / len(known) + colors)

    fits = []
    for start in _starts(cloud, known, k):
        fits.append(cloud.settled(start, known, SHRINKAGE))
        if deadline.passed:
            break
    return max(fits, key=merit)


def _starts(cloud: Cloud, known: Lines, k: int) -> Iterator[Floats]:
    points, rng = cloud.points, np.random.default_rng(0)
    colored = known >= 0
    # Round clusters first: a full covariance soon adapts to a poor start, and then defends it.
    for _ in range(_RESTARTS if known.max() + 1 < k <= 30 else 1):
        yield cloud.settled(seeded(points, known, k, rng), known, 1)[1]
    yield seeded(points, known, k, rng)
    # With all directions given equal spread, one factor behind many columns counts once.
    yield seeded(points @ cloud.fitted(np.ones((len(points), 1)), 0.05).metric, known, k, rng)
    if (freedom := int(colored.sum() - known.max() - 1)) > 0:
        means = np.array([points[known == cluster].mean(axis=0) for cluster in range(known.max() + 1)])
        off = points[colored] - means[known[colored]]
        # Columns, and then directions, in which rows of one color differ count for less.
        scatter = off.T @ off + np.diag(0.5 * points.var(axis=0) + freedom * cloud.floor)
        relevance = np.sqrt(means.var(axis=0) + 0.01 * points.var(axis=0)) / np.diag(scatter)
        yield seeded(points * relevance, known, k, rng)
        yield seeded(points @ np.linalg.inv(np.linalg.cholesky(scatter)).T, known, k, rng)


def seeded(points: Floats, known: Lines, k: int, rng: np.random.Generator) -> Floats:
    """Memberships by the nearest of the first centers."""
    members: Floats = np.eye(k)[squared_distances(points, first_centers(points, known, k, rng)).argmin(axis=1)]
    return members


def chosen_k(points: Floats, deadline: Deadline) -> int:
    """The number of round clusters with the best silhouette, or more where they split along clear gaps."""
    rng = np.random.default_rng(0)
    points = points[rng.permutation(len(points))[:800]]
    cloud, unknown = Cloud(points), np.full(len(points), -1)
    distinct, noise = len(np.unique(points, axis=0)), len(points) ** -0.5
    scores = _silhouettes(points, min(_MOST_CLUSTERS, distinct, len(points) // 2), deadline)
    if not scores:
        return min(2, distinct)
    # Any cloud can be cut up with a fair silhouette, so it must beat that of an even spread of the same extent.
    extents = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    even = _silhouettes(rng.random((len(points), len(extents))) * extents, max(scores), deadline)
    real = {k: score for k, score in scores.items() if score - even.get(k, 0) > _BEYOND_CHANCE * noise}
    k = min((k for k in real if real[k] >= max(real.values()) - _AS_GOOD * noise), default=2)
    # A silhouette is happy with two groups that lie far apart, whatever is inside them.
    misses, more = 0, k + 1
    while more in scores and misses < 2 and not deadline.passed:
        if _is_clear_cut(cloud, *best_fit(cloud, unknown, more, deadline)):
            k, misses = more, 0
        else:
            misses += 1
        more += 1
    return k


def _silhouettes(points: Floats, most: int, deadline: Deadline) -> dict[int, float]:
    rng, cloud, unknown = np.random.default_rng(0), Cloud(points), np.full(len(points), -1)
    distances, scores = np.sqrt(squared_distances(points, points)), {}
    for k in range(2, most + 1):
        if deadline.passed:
            break
        tries = (cloud.settled(seeded(points, unknown, k, rng), unknown, 1)[1] for _ in range(2))
        scores[k] = max(_silhouette(distances, members.argmax(axis=1), k) for members in tries)
    return scores


def _is_clear_cut(cloud: Cloud, model: Gaussians, members: Floats) -> bool:
    """Whether all clusters lie further apart than a cut through one cloud of so few rows could put them."""
    count, width = cloud.points.shape
    gaps = np.sqrt(squared_distances(model.centers, model.centers)[np.triu_indices(len(model.centers), 1)])
    return bool(members.sum(axis=0).min() >= max(5, 0.02 * count) and gaps.min() > _CLEAR_GAP + 10 * width / count)


def _silhouette(distances: Floats, labels: Lines, k: int) -> float:
    sizes, rows = np.bincount(labels, minlength=k), np.arange(len(labels))
    if not sizes.all():
        return -1.0
    sums = distances @ np.eye(k)[labels]
    own = sums[rows, labels] / (sizes[labels] - 1).clip(1)
    sums[rows, labels] = np.inf
    other = (sums / sizes).min(axis=1)
    return float(((other - own) / np.maximum(np.maximum(own, other), 1e-12) * (sizes[labels] > 1)).mean())
