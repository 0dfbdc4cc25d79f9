"""Conformal intervals: a new row is taken to miss as the held-out rows did, in proportion to its expected miss."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Term
from cellogic.tasks.predict.learners.base import array, require
from cellogic.tasks.predict.learners.design import Design
from cellogic.tasks.predict.learners.smooth import SMOOTH, Smooth, ridge

MARGINS = Term("margins", ["<number>"], ["<number>"], [SMOOTH], "<number>", "<number>")

_LEVELS = np.r_[np.linspace(0.02, 0.98, 49), 0.99, 0.995, 0.999]
_LEAST_ROWS = 60  # to learn where the misses are large
_CHUNK = 65_536


@dataclass(frozen=True, eq=False)
class Margins:
    levels: Floats
    widths: Floats  # the half width at each level, in expected misses
    scale: Smooth | None = None  # the expected miss, from the inputs and the prediction; else it is 1
    least: float = 1.0
    most: float = 1.0

    @classmethod
    def learn(cls, points: Floats, categorical: Mask, truth: Floats, held_out: Floats) -> Self:
        misses = np.abs(truth - held_out)
        if len(misses) >= _LEAST_ROWS and misses.any():
            both, sizes = np.column_stack([points, held_out]), misses.clip(max=np.quantile(misses, 0.99))[:, None]
            design = Design.learn(both, np.r_[categorical, False])
            scale, expected = ridge(design, np.zeros((design.width, 0)), both, sizes)
            least, most = float(sizes.mean() / 4), float(sizes.max() * 3)
            if least and np.square(expected.clip(least, most) - sizes).mean() < 0.97 * sizes.var():
                return cls(_LEVELS, _widths(misses / expected[:, 0].clip(least, most)), scale, least, most)
        return cls(_LEVELS, _widths(misses))

    def interval(self, points: Floats, values: Floats, level: float) -> tuple[Floats, Floats]:
        half = np.full(len(values), np.interp(level, self.levels, self.widths))
        for start in range(0, len(values), _CHUNK) if self.scale else ():
            part = slice(start, start + _CHUNK)
            half[part] *= self._expected(np.column_stack([points[part], values[part]]))
        return values - half, values + half

    def _expected(self, both: Floats) -> Floats:
        assert self.scale is not None
        return self.scale.outputs(both)[:, 0].clip(self.least, self.most)

    def check(self, categorical: Mask) -> None:
        require(len(self.levels) == len(self.widths) > 0)
        if self.scale:
            self.scale.check(np.r_[categorical, False], 1)

    @property
    def term(self) -> Term:
        scale = [self.scale.term] if self.scale else []
        return Term("margins", self.levels.tolist(), self.widths.tolist(), scale, self.least, self.most)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        levels, widths, scale, least, most = term.args
        return cls(array(levels), array(widths), Smooth.from_term(scale[0]) if scale else None, least, most)


def _widths(misses: Floats) -> Floats:
    """A new miss is under the kth of n with chance k / (n + 1). Past the largest, the tail is taken as exponential."""
    count = len(misses)
    seen = np.quantile(misses, _LEVELS, method="weibull")
    beyond = -np.log((1 - _LEVELS) * (count + 1)) * misses.mean()
    widths: Floats = seen + beyond.clip(0)
    return widths
