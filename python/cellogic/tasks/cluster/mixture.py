"""The learned distance, and what each row costs in each cluster. docs/distance.md gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.core.grammar import Grammar
from cellogic.core.threads import one_thread
from cellogic.engines import Deadline, Term
from cellogic.tasks.cluster.gaussians import Cloud, Gaussians, surprises
from cellogic.tasks.cluster.search import SHRINKAGE, best_fit, chosen_k
from cellogic.tasks.cluster.spreading import Landmarks, second_opinion

_MATRIX = [["<number>"]]
GRAMMAR: Grammar = {
    "<mixture>": [
        Term("mixture", _MATRIX, _MATRIX, ["<number>"]),
        Term("landmarks", "<number>", _MATRIX, _MATRIX, _MATRIX),
    ]
}
_SAMPLE = 2000
_SAMPLE_PER_COLOR = 200
_WIDEST = 100
_SURE = 7.0  # the least cost of a colored row in another cluster: about one in a thousand


@dataclass(frozen=True, eq=False)
class Mixture:
    """Enough to assign new rows."""

    gaussians: Gaussians
    landmarks: Landmarks | None = None

    GRAMMAR: ClassVar[Grammar] = GRAMMAR

    @property
    def k(self) -> int:
        return len(self.gaussians.shares)

    @property
    def width(self) -> int:
        """The number of features that a point has."""
        return len(self.gaussians.metric)

    def costs(self, points: Floats) -> Floats:
        """Rows by clusters: minus the log of the probability that the row belongs there."""
        if points.shape[1] != self.width:
            raise BadInput(f"The model's clusters have {self.width} features, but its columns give {points.shape[1]}.")
        with one_thread():
            costs = surprises(self.gaussians.energies(points))
            return self.landmarks.blended(costs, self.landmarks.members_of(points)) if self.landmarks else costs

    def embedded(self, points: Floats) -> Floats:
        """The rows in the learned metric, where a cluster's deviation is about 1 in every direction."""
        return points @ (self.landmarks or self.gaussians).metric

    def terms(self) -> list[Term]:
        own, marks = self.gaussians, self.landmarks
        terms = [Term("mixture", own.metric.tolist(), own.centers.tolist(), own.shares.tolist())]
        if marks:
            parts = (marks.metric, marks.places, marks.members)
            terms.append(Term("landmarks", marks.trust, *(part.tolist() for part in parts)))
        return terms

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        """Terms of other names are passed over, so a model may give all of its own."""
        found = {term.name: term.args for term in terms}
        if "mixture" not in found:
            raise BadInput("it has no mixture.")
        metric, centers, shares = found["mixture"]
        own = Gaussians(_matrix(metric), _matrix(centers), _matrix([shares])[0])
        k, width = len(own.shares), own.metric.shape[1]
        sound, marks = own.centers.shape == (k, width) and bool((own.shares > 0).all()), None
        if "landmarks" in found:
            trust, *parts = found["landmarks"]
            marks = Landmarks(trust, *map(_matrix, parts))
            count = len(marks.places)
            shapes = (len(marks.metric), marks.places.shape[1], marks.members.shape)
            sound &= shapes == (len(own.metric), marks.metric.shape[1], (count, k))
            sound &= 0 < trust <= 1 and bool((marks.members >= 0).all())
        if not sound:
            raise BadInput("the parts of its mixture do not fit together.")
        return cls(own, marks)


def fit(points: Floats, groups: Sequence[Lines], k: int | None, deadline: Deadline) -> tuple[Mixture, Floats]:
    """The clusters, of which the i-th holds the i-th group, and the costs of these rows in them.

    With no `k` there is a cluster for each group or, with fewer than two groups, as many as the data suggest.
    The search stops early at the deadline, with the best that it has.
    """
    if k is not None and not max(1, len(groups)) <= k <= len(points):
        raise BadInput(f"k must be from {max(1, len(groups))} to {len(points)}, the number of rows, not {k}.")
    known = np.full(len(points), -1)
    for cluster, group in enumerate(groups):
        known[group] = cluster
    rows = _sample(len(points), groups, k or 0)
    with one_thread():
        axes = _main_axes(points[rows])
        cloud = Cloud(points[rows] if axes is None else points[rows] @ axes)
        k = k or (len(groups) if len(groups) > 1 else chosen_k(cloud.points, deadline))
        gaussians, members = best_fit(cloud, known[rows], k, deadline)
        opinion = None if deadline.passed else second_opinion(cloud, known[rows], members)
        landmarks = opinion[0] if opinion else None
        if axes is not None:
            gaussians = replace(gaussians, metric=axes @ gaussians.metric)
            landmarks = landmarks and replace(landmarks, metric=axes @ landmarks.metric)
        mixture = Mixture(gaussians, landmarks)
        costs = mixture.costs(points)
        if opinion:
            costs[rows] = opinion[0].blended(surprises(gaussians.energies(points[rows])), opinion[1])
    colored = np.flatnonzero(known >= 0)
    costs[colored] = np.maximum(costs[colored], _SURE)
    costs[colored, known[colored]] = 0
    return mixture, costs


def refit(mixture: Mixture, points: Floats, labels: Lines) -> Mixture:
    """One M step: the clusters that these labels describe."""
    members = np.eye(mixture.k)[labels]
    rows = _sample(len(points), (), mixture.k)
    with one_thread():
        axes = _main_axes(points[rows])
        gaussians = Cloud(points if axes is None else points @ axes).fitted(members, SHRINKAGE)
        if axes is not None:
            gaussians = replace(gaussians, metric=axes @ gaussians.metric)
        return Mixture(gaussians, mixture.landmarks and mixture.landmarks.relabelled(points[rows], members[rows]))


def _sample(count: int, groups: Sequence[Lines], k: int) -> Lines:
    """The rows to learn from, so that the time to learn does not grow with the table."""
    rng = np.random.default_rng(0)
    drawn = rng.permutation(count)[: max(_SAMPLE, 5 * k)]
    return np.unique(np.concatenate([drawn, *(rng.permutation(group)[:_SAMPLE_PER_COLOR] for group in groups)]))


def _main_axes(points: Floats) -> Floats | None:
    """The principal axes of a table that is too wide for a full covariance."""
    if points.shape[1] <= _WIDEST:
        return None
    axes: Floats = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][:_WIDEST].T
    return axes


def _matrix(rows: Sequence[Sequence[float]]) -> Floats:
    if len(set(map(len, rows))) != 1 or not rows[0] or not np.isfinite(matrix := np.array(rows, float)).all():
        raise BadInput("its mixture holds a matrix that is ragged, empty or not finite.")
    return matrix
