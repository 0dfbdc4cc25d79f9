"""The Bayesian regression of `hints`, as a predictor like the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Term
from cellogic.tasks.predict.hints import Linear
from cellogic.tasks.predict.learners.base import require


@dataclass(frozen=True, eq=False)
class Few:
    linear: Linear
    classes = 0

    def outputs(self, points: Floats) -> Floats:
        return self.linear.predict(points)[:, None]

    def interval(self, points: Floats, values: Floats, level: float) -> tuple[Floats, Floats]:
        from scipy.special import ndtri

        half = ndtri((1 + level) / 2) * self.linear.spread(points)
        return values - half, values + half

    def check(self, categorical: Mask) -> None:
        read = [line.inputs for line in self.linear.lines] + ([self.linear.groups.inputs] if self.linear.groups else [])
        require(all(one.feature < len(categorical) for inputs in read for one in inputs))
        require(all(np.isfinite(line.weights).all() for line in self.linear.lines))

    def terms(self) -> list[Term]:
        return self.linear.terms()

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        return cls(Linear.from_terms(list(terms)))
