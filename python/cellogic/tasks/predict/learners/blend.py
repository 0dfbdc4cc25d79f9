"""The predictor that is kept: a weighted mean of fitted models, with calibrated chances or intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.core.grammar import Grammar
from cellogic.engines import Term
from cellogic.tasks.predict.learners.base import Member, require, softmax
from cellogic.tasks.predict.learners.intervals import MARGINS, Margins
from cellogic.tasks.predict.learners.lookup import LOOKUP, Lookup
from cellogic.tasks.predict.learners.smooth import SMOOTH, Smooth
from cellogic.tasks.predict.learners.trees import TREES, Trees

_CHUNK = 16_384  # rows at a time, which stay in the cache
_MEMBERS: dict[str, type[Smooth | Trees | Lookup]] = {"lookup": Lookup, "smooth": Smooth, "trees": Trees}


@dataclass(frozen=True, eq=False)
class Blend:
    members: tuple[tuple[float, Member], ...]  # each with its weight
    classes: int  # 0 for a number
    floor: float = 0.0  # for classes: chances are lifted by this,
    power: float = 1.0  # and raised to this, so that they come true as often as they say
    margins: Margins | None = None  # for a number

    GRAMMAR: ClassVar[Grammar] = {
        "<predictor>": [
            Term("member", "<number>", "<member>"),
            Term("chances", range(1, 10_000), "<number>", "<number>"),
            MARGINS,
        ],
        "<member>": [SMOOTH, TREES, LOOKUP],
        "<joining>": ["<link>", "median"],
        "<link>": ["identity", "exp", "softmax"],
    }

    def outputs(self, points: Floats) -> Floats:
        """One column for a number, or the chance of each class."""
        mixed = np.zeros((len(points), self.classes or 1))
        for start in range(0, len(points), _CHUNK):
            for weight, member in self.members:
                mixed[start : start + _CHUNK] += weight * member.outputs(points[start : start + _CHUNK])
        return softmax(self.power * np.log(mixed.clip(0) + self.floor)) if self.classes else mixed

    def predict(self, points: Floats) -> Floats:
        """Each row's number, or the code of its likeliest class."""
        outputs = self.outputs(points)
        return outputs.argmax(axis=1).astype(float) if self.classes else outputs[:, 0]

    def interval(self, points: Floats, values: Floats, level: float) -> tuple[Floats, Floats]:
        """Bounds around the predicted numbers that hold the truth this often."""
        assert self.margins is not None, "only a number has an interval"
        return self.margins.interval(points, values, level)

    def check(self, categorical: Mask) -> None:
        """Raises BadInput unless it reads points with such features."""
        for _, member in self.members:
            member.check(categorical, self.classes or 1)
        if self.margins:
            self.margins.check(categorical)

    def terms(self) -> list[Term]:
        last = [self.margins.term] if self.margins else []
        last += [Term("chances", self.classes, self.floor, self.power)] if self.classes else []
        return [*(Term("member", weight, member.term) for weight, member in self.members), *last]

    @classmethod
    def from_terms(cls, terms: Sequence[Term], with_margins: bool = True) -> Self:
        """Terms of other names are passed over. A number needs margins, unless its intervals come from elsewhere."""
        weighted = [term.args for term in terms if term.name == "member"]
        members = tuple((weight, _MEMBERS[term.name].from_term(term)) for weight, term in weighted)
        last = [term for term in terms if term.name in ("chances", "margins")]
        require(bool(members) and all(0 < weight <= 1 for weight, _ in members))
        if not last and not with_margins:
            return cls(members, 0)
        require(len(last) == 1)
        if last[0].name == "margins":
            return cls(members, 0, margins=Margins.from_term(last[0]))
        require(0 < last[0].args[1] < 1 and 0 < last[0].args[2] < 100)
        return cls(members, *last[0].args)
