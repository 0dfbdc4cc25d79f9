"""A second opinion from the neighbor graph, for clusters that are no ellipsoids, and how far to trust it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.cluster.gaussians import Cloud, clamped, squared_distances, surprises
from cellogic.tasks.cluster.neighbors import Graph, nearest

_LANDMARKS = 400
_FOLDS = 3
_USUAL_WAVERING = 0.07
_LEAST_TRUST = 0.25


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Averages of a few neighboring rows, with their memberships. They carry the graph's opinion to other rows."""

    trust: float  # from 0 to 1; the rest goes to the Gaussians
    metric: Floats
    places: Floats  # in that metric
    members: Floats

    def members_of(self, points: Floats) -> Floats:
        return _interpolated(points @ self.metric, self.places, self.members)

    def relabelled(self, points: Floats, members: Floats) -> Self:
        return replace(self, members=_interpolated(self.places, points @ self.metric, members))

    def blended(self, costs: Floats, members: Floats) -> Floats:
        """The Gaussians' costs and the graph's memberships as one cost."""
        # Gaussian costs grow without bound, and would overrule any trust unless they were flattened.
        knee = 2 / self.trust
        return surprises((1 - self.trust) * knee * np.log1p(costs / knee) - self.trust * np.log(members + 0.003))


def second_opinion(cloud: Cloud, known: Lines, members: Floats) -> tuple[Landmarks, Floats] | None:
    """The graph's memberships for the rows, unless it is no better than the Gaussians, whose are `members`."""
    count, k = members.shape
    held = clamped(members, known)
    labels = held.argmax(axis=1)
    if k < 2 or k > 30 or count < max(30, 8 * k) or len(np.unique(labels)) < k:
        return None
    metric = cloud.fitted(held, 0.3).metric
    places = _blurred(cloud) @ metric
    graph, seeds = Graph(places), _seeds(places, known, labels, k)
    spread = graph.smoothed(clamped(np.eye(k)[graph.spread(seeds, k).argmax(axis=1)], known), 3)
    theirs = clamped(spread, known).argmax(axis=1)
    tighter = np.log((graph.leak(labels, k) + 0.005) / (graph.leak(theirs, k) + 0.005))
    lead, wavering = _held_out(graph, seeds, known, members, theirs)
    # Where Gaussians overlap there is no gap to find, yet the graph always finds a thin place by chance.
    overlap = 1 - members.max(axis=1).mean()
    evidence = 5 * tighter + 0.5 * lead - 15 * wavering - 20 * overlap - 0.5
    trust = float(1 / (1 + np.exp(-np.clip(evidence, -5, 3))))
    if trust < _LEAST_TRUST:
        return None
    kept = _evenly(theirs, k)
    return Landmarks(trust, metric, graph.smoothed(places, 1)[kept], spread[kept]), spread


def _blurred(cloud: Cloud) -> Floats:
    """The points, with noise on each feature of two values. A category would else cut the graph into clean pieces."""
    points = cloud.points
    ends = [(points == end).mean(axis=0) for end in (points.min(axis=0), points.max(axis=0))]
    has_two = (ends[0] + ends[1] > 0.8) & (np.minimum(*ends) > 0.02)  # the rest are gaps, which were filled
    noise = np.random.default_rng(0).normal(size=points.shape)
    blurred: Floats = points + noise * np.sqrt(cloud.floor * has_two)
    return blurred


def _seeds(places: Floats, known: Lines, labels: Lines, k: int) -> Lines:
    """The known rows and, for each cluster that has none, its most central rows."""
    seeds = known.copy()
    for cluster in range(known.max() + 1, k):
        rows = np.flatnonzero(labels == cluster)
        distances = squared_distances(places[rows], places[rows].mean(axis=0, keepdims=True))
        seeds[rows[distances.ravel().argsort()[:3]]] = cluster
    return seeds


def _held_out(graph: Graph, seeds: Lines, known: Lines, members: Floats, theirs: Lines) -> tuple[int, float]:
    """With some colors hidden: the graph's lead in guessing them, and the share of rows that it then moves."""
    groups = [np.flatnonzero(known == cluster) for cluster in range(known.max() + 1)]
    lead, moved = 0, []
    for fold in range(_FOLDS):
        hidden = np.array([row for rows in groups if len(rows) > 1 for row in rows[fold::_FOLDS]], np.int64)
        if len(hidden):
            others = seeds.copy()
            others[hidden] = -1
            labels = graph.spread(others, members.shape[1]).argmax(axis=1)
            guesses = labels[hidden]
            moved.append((labels != theirs).mean())
            # One row hardly moves a Gaussian, so its membership before clamping stands in for a held-out guess.
            lead += int((guesses == known[hidden]).sum() - (members[hidden].argmax(axis=1) == known[hidden]).sum())
    return lead, float(np.mean(moved)) if moved else _USUAL_WAVERING


def _evenly(labels: Lines, k: int) -> Lines:
    """Rows to keep as landmarks, from small clusters too."""
    rng = np.random.default_rng(0)
    return np.concatenate([rng.permutation(np.flatnonzero(labels == c))[: _LANDMARKS // k] for c in range(k)])


def _interpolated(points: Floats, places: Floats, members: Floats) -> Floats:
    found, weights = nearest(points, places, 5)
    averages: Floats = np.einsum("rn,rnk->rk", weights / weights.sum(axis=1, keepdims=True), members[found])
    return averages
