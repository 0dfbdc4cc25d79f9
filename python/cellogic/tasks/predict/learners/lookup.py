"""For a column with too many categories to give each a weight, such as products: each one's mean miss, looked up."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Term
from cellogic.tasks.predict.learners.base import Candidate, Examples, array, require, rounded
from cellogic.tasks.predict.learners.design import Design
from cellogic.tasks.predict.learners.smooth import SMOOTH, Smooth, ridge

LOOKUP = Term("lookup", SMOOTH, "<integer>", [["<number>"]])

_MANY = 200
_MOST_NUMBERS = 500_000
_SHRINKS = (0.001, 0.1, 0.5, 2, 8, 30)  # imagined rows with no miss in each category


@dataclass(frozen=True, eq=False)
class Lookup:
    base: Smooth  # of the other inputs
    feature: int
    shifts: Floats  # by code, and last for an unknown one

    def outputs(self, points: Floats) -> Floats:
        codes = np.fmin(points[:, self.feature], len(self.shifts) - 1).astype(np.int64)
        outputs: Floats = self.base.outputs(points) + self.shifts[codes]
        return outputs

    def check(self, categorical: Mask, width: int) -> None:
        self.base.check(categorical, width)
        require(0 <= self.feature < len(categorical) and bool(categorical[self.feature]))
        require(self.shifts.shape[1:] == (width,))

    @property
    def term(self) -> Term:
        return Term("lookup", self.base.term, self.feature, self.shifts.tolist())

    @classmethod
    def from_term(cls, term: Term) -> Self:
        return cls(Smooth.from_term(term.args[0]), term.args[1], array(term.args[2], 2))


def lookup(examples: Examples) -> Candidate | None:
    wanted = examples.wanted
    others = examples.points[: len(wanted)].copy()
    counts = np.nan_to_num(others).max(axis=0, initial=0) * examples.categorical
    feature, unknown = int(counts.argmax()), int(counts.max()) + 1
    if unknown < _MANY or unknown * wanted.shape[1] > _MOST_NUMBERS:
        return None
    codes = np.fmin(others[:, feature], unknown).astype(np.int64)
    others[:, feature] = np.nan
    design = Design.learn(others, examples.categorical)
    base, guesses = ridge(design, np.zeros((design.width, 0)), others, wanted)
    misses, sizes = wanted - guesses, np.bincount(codes, minlength=unknown + 1)[:, None]
    sums = np.column_stack([np.bincount(codes, column, unknown + 1) for column in misses.T])

    def held_out(shrink: float) -> Floats:
        answers: Floats = guesses + (sums[codes] - misses) / (sizes[codes] - 1 + shrink)
        return answers

    best = min(_SHRINKS, key=lambda shrink: examples.loss(held_out(shrink)))
    member = Lookup(base, feature, rounded(sums / (sizes + best)))
    return Candidate("a mean for each category", member, held_out(best)[: examples.tested])
