"""One column's ensemble: fitted numbers that give a probability or an interval for each cell."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline, Term
from cellogic.tasks.complete.ensemble.joint import FEW, Joint
from cellogic.tasks.complete.ensemble.members import Problem, members
from cellogic.tasks.complete.ensemble.mixing import mixed_chances, mixed_numbers, reach
from cellogic.tasks.predict.learners import Blend
from cellogic.tasks.predict.learners.base import array, require

FITTED = Term("fitted", "<integer>", ["<integer>"], ["<predictor>"], ["<number>"], ["<integer>"], "<integer>")

_FULL_EFFORT = 1_500_000  # examples times inputs times columns, past which a table's members are made smaller


@dataclass(frozen=True)
class Forecast:
    """A number has `middle`, `low` and `high`. A category has `chances`, a column for each of its values."""

    middle: Floats
    low: Floats
    high: Floats
    chances: Floats | None
    by: "Predictor"

    def shifted(self, by: Floats) -> Self:
        return replace(self, middle=self.middle + by, low=self.low + by, high=self.high + by)

    def part(self, cells: Lines) -> Self:
        chances = None if self.chances is None else self.chances[cells]
        return replace(self, middle=self.middle[cells], low=self.low[cells], high=self.high[cells], chances=chances)


@dataclass(frozen=True, eq=False)
class Predictor:
    target: int
    features: Lines
    blend: Blend
    inputs: tuple[int, ...]  # the columns that mattered, the most telling first
    examples: int
    error: float = 0.0  # on held-out rows: the mean miss, or the share of wrong categories
    trivial_error: float = 0.0
    lean: float = 0.0  # from the blend's number to the median
    reach: float = 0.0  # of an interval to each side, in the joint model's spreads

    def forecast(self, joint: Joint, rows: Floats, unsure: Mask) -> Forecast:
        """`unsure` marks the cells of `rows` that are gaps, or were until they were predicted."""
        outputs = self.blend.outputs(joint.gaussian.part(self.features).filled(joint.points(rows)[:, self.features]))
        if self.blend.classes:
            likeliest = outputs.argmax(axis=1).astype(float)
            return Forecast(likeliest, likeliest, likeliest, outputs, self)
        half = self.reach * joint.spreads(self.target, self.features, unsure[:, joint.columns[self.features]])
        middle, low, high = (joint.scales[self.target].plain(outputs[:, 0] + self.lean + n * half) for n in (0, -1, 1))
        return Forecast(middle, low, high, None, self)

    @property
    def term(self) -> Term:
        figures = np.nan_to_num([self.error, self.trivial_error, self.lean, self.reach]).tolist()
        features, inputs = self.features.tolist(), list(self.inputs)
        return Term("fitted", self.target, features, self.blend.terms(), figures, inputs, self.examples)

    @classmethod
    def from_term(cls, term: Term, joint: Joint) -> Self:
        target, features, parts, figures, inputs, examples = term.args
        require(all(0 <= column < len(joint.levels) for column in (target, *inputs)) and len(figures) == 4)
        require(features == sorted(set(features)) and all(0 <= feature < len(joint.columns) for feature in features))
        blend = Blend.from_terms(parts, with_margins=False)
        require(blend.classes == joint.levels[target])
        blend.check(np.zeros(len(features), bool))
        return cls(target, np.array(features, np.int64), blend, tuple(inputs), examples, *array(figures).tolist())


def fitted(
    joint: Joint, rows: Floats, target: int, features: Lines, kin: Lines, unsure: Mask, deadline: Deadline
) -> Predictor:
    """From these example `rows`, for rows whose gaps are as in `unsure`. `kin` are the columns of the target's kind."""
    effort = min(1.0, _FULL_EFFORT / (rows.size * max(1, len(features))))
    rows, columns = rows[np.isfinite(rows[:, target])], joint.columns[features]
    values, seen, gaussian = rows[:, target], joint.points(rows)[:, features], joint.gaussian.part(features)
    holed, classes, scale = _rehearsed(seen, unsure[:, columns]), int(joint.levels[target]), joint.scales[target]
    truth = (values[:, None] == np.arange(classes)).astype(float) if classes else scale.standard(values)[:, None]
    problem = Problem(
        gaussian.filled(seen), None if holed is seen else gaussian.filled(holed), truth, not classes, effort
    )
    links, slopes = joint.regression(target, features)
    found, weight = members(
        problem, np.abs(slopes * links).sum(axis=1), np.flatnonzero(np.isin(columns, kin)), deadline
    )
    by_column = np.bincount(columns, weight, len(joint.levels))
    inputs = tuple(at for at in np.argsort(-by_column, kind="stable")[:4].tolist() if by_column[at] >= 0.08)
    if classes:
        blend, held_out = mixed_chances(found[1:] if len(truth) >= FEW else [], truth)
        error, trivial = float((held_out.argmax(axis=1) != values).mean()), float(1 - truth.mean(axis=0).max())
        return Predictor(target, features, blend, inputs, len(values), error, trivial)
    # So few examples cannot tell whom to trust, so the columns of its kind are believed.
    blend, held_out = mixed_numbers(found if len(truth) >= FEW else found[-1:], truth)
    misses = (truth - held_out)[:, 0]
    # Half of the values should lie on each side of a prediction, which a mean of skewed misses does not give.
    lean = float(np.median(misses)) * len(misses) / (len(misses) + 60) if len(misses) else 0.0
    guesses = held_out[:, 0] + lean, found[0].held_out[:, 0]
    error, trivial = (float(np.abs(scale.plain(guess) - values).sum() / max(1, len(values))) for guess in guesses)
    half = reach((misses - lean) / joint.spreads(target, features, np.isnan(holed)))
    return Predictor(target, features, blend, inputs, len(values), error, trivial, lean, half)


def _rehearsed(examples: Floats, gaps: Mask) -> Floats:
    """Inputs that the cells to fill lack far more often than the examples do are hidden in those too."""
    if not len(examples) or not (lacking := gaps.mean(axis=0) > np.isnan(examples).mean(axis=0) + 0.3).any():
        return examples
    return np.where(gaps[np.arange(len(examples)) % len(gaps)] & lacking, np.nan, examples)
