"""All that is learned for one target, and its guesses for some rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import ClassVar, NamedTuple, Self

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.core.grammar import Grammar
from cellogic.engines import Term
from cellogic.tasks.predict.features import Features
from cellogic.tasks.predict.few import Few
from cellogic.tasks.predict.hints import Linear
from cellogic.tasks.predict.learners import Blend
from cellogic.tasks.predict.learners.base import array, require
from cellogic.tasks.predict.stand_ins import STAND_INS, StandIns
from cellogic.tasks.predict.target import Target

_NAMED = 12  # inputs that a sentence lists


class Validation(NamedTuple):
    """An error is a root mean square for a number, and the share of wrong answers for a category."""

    method: str
    rows: int  # that were learned from
    tested: int  # of those, the ones that were scored while held out; with none, the errors mean nothing
    error: float
    trivial_error: float  # of always guessing the mean, or the commonest category


@dataclass(frozen=True, eq=False)
class Guesses:
    """Numbers or codes, with the bounds of each number or the chances of each code."""

    values: Floats
    lows: Floats | None = None
    highs: Floats | None = None
    chances: Floats | None = None  # rows by classes


@dataclass(frozen=True, eq=False)
class ColumnModel:
    target: Target
    features: Features
    stand_ins: StandIns
    predictor: Blend | Few
    validation: Validation
    ranges: Floats  # the lowest and the highest that each feature was in the rows learned from
    shares: dict[str, float]  # how much of the answers' variation comes from each input, largest first

    GRAMMAR: ClassVar[Grammar] = {
        **Target.GRAMMAR,
        **Features.GRAMMAR,
        **Blend.GRAMMAR,
        **Linear.GRAMMAR,
        "<column model>": [Term("predicts", "<target>", ["<part>"])],
        "<part>": [
            Term("validation", "<atom>", "<integer>", "<integer>", "<number>", "<number>"),
            Term("ranges", [["<number>"]]),
            Term("share", "<atom>", "<number>"),
            STAND_INS,
            *("<feature>", "<predictor>", "<few>"),
        ],
    }

    def guess(self, points: Floats, confidence: float) -> Guesses:
        filled, holed = self.stand_ins.filled(points), self.stand_ins.holed(points)
        outputs = self.predictor.outputs(filled)
        # Where an input is a stand-in, the answers for other numbers in its place tell what is lost with it.
        strays = self.stand_ins.strays() if len(holed) else ()
        others = np.array([self.predictor.outputs(self.stand_ins.filled(points[holed], each)) for each in strays])
        if self.target.classes:
            outputs[holed] = others.mean(axis=0) if len(holed) else 0
            return Guesses(outputs.argmax(axis=1).astype(float), chances=outputs)
        values, more = outputs[:, 0], np.zeros(len(points))
        if len(holed):
            more[holed] = NormalDist().inv_cdf((1 + confidence) / 2) * others[..., 0].std(axis=0, ddof=1)
        low, high = self.predictor.interval(filled, values, confidence)
        bounds = values - np.hypot(values - low, more), values + np.hypot(high - values, more)
        values, lows, highs = map(self.target.tidied, (values, *bounds))
        return Guesses(values, lows, highs)

    def explain(self) -> str:
        inputs, (method, rows, tested, error, trivial) = self.features.columns, self.validation
        listed = ", ".join(inputs[:_NAMED]) + (f" and {len(inputs) - _NAMED} more" if len(inputs) > _NAMED else "")
        lines = [f"Predict {self.target.column} from {listed or 'no column'}, by {method}, learned on {rows:,} rows."]
        if not tested:
            lines.append("That is too few rows to validate it.")
        elif self.target.classes:
            lines.append(
                f"On rows that it did not see, {1 - error:.1%} of its answers are right, "
                f"against {1 - trivial:.1%} for the commonest value."
            )
        else:
            own, plain = self.target.distance(error), self.target.distance(trivial)
            lines.append(f"On rows that it did not see, it typically misses by {own}, against {plain} for the mean.")
        if len(inputs) > 1 and (most := [f"{c} ({s:.0%})" for c, s in self.shares.items() if s >= 0.05][:5]):
            lines.append(f"It leans most on {', '.join(most)}.")
        return "\n".join(lines)

    def facts(self) -> list[Term]:
        name, (method, _, tested, error, trivial) = self.target.column, self.validation
        errors = [Term("prediction_error", name, float(f"{error:.4g}"), float(f"{trivial:.4g}"))] if tested else []
        return [Term("predicted_from", name, list(self.features.columns)), Term("predicted_by", name, method), *errors]

    @property
    def term(self) -> Term:
        shares = [Term("share", *item) for item in self.shares.items()]
        about = [Term("validation", *self.validation), *shares, Term("ranges", self.ranges.tolist())]
        return Term(
            "predicts", self.target.term, [*about, self.stand_ins.term, *self.features.terms(), *self.predictor.terms()]
        )

    @classmethod
    def from_term(cls, term: Term) -> Self:
        target, parts = Target.from_term(term.args[0]), term.args[1]
        features, named = Features.from_terms(parts), {part.name: part.args for part in parts}
        require({"validation", "ranges", "stand_ins"} <= set(named))
        predictor, ranges = (Few if "few" in named else Blend).from_terms(parts), array(named["ranges"][0], 2)
        require(predictor.classes == target.classes and ranges.shape == (2, len(features.sources)))
        predictor.check(features.categorical)
        shares = dict(part.args for part in parts if part.name == "share")
        stand_ins = StandIns.from_term(Term("stand_ins", *named["stand_ins"]), len(features.sources))
        validation = Validation(*named["validation"])
        require(validation.rows > 0 or not (ranges[0] < ranges[1]).any())
        return cls(target, features, stand_ins, predictor, validation, ranges, shares)


def shares_of(predictor: Blend | Few, sources: Sequence[str], points: Floats) -> dict[str, float]:
    """By how far the answers move when one input is shuffled."""
    columns, random = list(dict.fromkeys(sources))[:200], np.random.default_rng(0)
    if not columns:
        return {}
    count = int(np.clip(2400 // len(columns), 10, 150))
    rows, others = (points[random.integers(len(points), size=count)] for _ in range(2))
    shuffled = np.vstack([np.where(np.array(sources) == column, others, rows) for column in columns])
    moves = predictor.outputs(shuffled).reshape(len(columns), count, -1) - predictor.outputs(rows)
    sizes = np.square(moves).sum(axis=(1, 2))
    ranked = np.argsort(-sizes, kind="stable")
    return {columns[number]: round(float(sizes[number] / (sizes.sum() or 1)), 3) for number in ranked}
