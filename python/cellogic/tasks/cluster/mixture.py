"""The learned distance, and what each row costs in each cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.core.grammar import Grammar
from cellogic.engines import Deadline, Term
from cellogic.tasks.cluster.features import Floats as Floats
from cellogic.tasks.cluster.gaussians import Cloud, Gaussians, surprises

_MATRIX = [["<number>"]]
GRAMMAR: Grammar = {"<mixture>": [Term("mixture", _MATRIX, _MATRIX, ["<number>"])]}


@dataclass(frozen=True, eq=False)
class Mixture:
    gaussians: Gaussians

    GRAMMAR: ClassVar[Grammar] = GRAMMAR

    @property
    def k(self) -> int:
        return len(self.gaussians.shares)

    def costs(self, points: Floats) -> Floats:
        return surprises(self.gaussians.energies(points))

    def embedded(self, points: Floats) -> Floats:
        return points @ self.gaussians.metric

    def terms(self) -> list[Term]:
        g = self.gaussians
        return [Term("mixture", g.metric.tolist(), g.centers.tolist(), g.shares.tolist())]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        for term in terms:
            if term.name == "mixture":
                return cls(Gaussians(*(np.array(part, float) for part in term.args)))
        raise BadInput("it has no mixture.")


def fit(points: Floats, groups: Sequence[Lines], k: int | None, deadline: Deadline) -> tuple[Mixture, Floats]:
    known = np.full(len(points), -1)
    for cluster, rows in enumerate(groups):
        known[rows] = cluster
    cloud = Cloud(points)
    start = cloud.seeded(known, k or max(2, len(groups)), np.random.default_rng(0))
    mixture = Mixture(cloud.settled(start, known, 0.3)[0])
    return mixture, mixture.costs(points)


def refit(mixture: Mixture, points: Floats, labels: Lines) -> Mixture:
    return Mixture(Cloud(points).fitted(np.eye(mixture.k)[labels], 0.3))
