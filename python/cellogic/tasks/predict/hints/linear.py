"""The fitted model: plain numbers that predict in numpy."""

from dataclasses import astuple, dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.core.grammar import Grammar
from cellogic.engines import Term
from cellogic.tasks.predict.hints.design import Input, matrix_of
from cellogic.tasks.predict.hints.groups import GROUPS, Groups
from cellogic.tasks.predict.learners.base import array

_BLOCK = 20_000


def amounts_of(lines: Floats, spreads: Floats, ceiling: float | None) -> tuple[Floats, Floats]:
    """A line's values and their spreads in the target's own unit. With a `ceiling`, the line gives logarithms.

    Past the ceiling, growth is straight, and slower: compounding it far beyond the labels gives absurd values.
    """
    if ceiling is None:
        return lines, spreads
    slopes = np.exp(np.minimum(lines, ceiling))
    amounts = slopes * (1 + np.maximum(lines - ceiling, 0) / 2)
    return amounts, amounts * spreads


@dataclass(frozen=True, eq=False)
class Line:
    """A linear model of the target or, if it has a ceiling, of the target's logarithm."""

    share: float
    inputs: tuple[Input, ...]
    weights: Floats  # the intercept comes last
    wavering: Floats  # a square root of the weights' covariance
    noise: float
    ceiling: float | None

    def guesses(self, points: Floats) -> tuple[Floats, Floats]:
        matrix = matrix_of(self.inputs, points)
        spreads = np.sqrt(((matrix @ self.wavering) ** 2).sum(axis=1) + self.noise**2)
        return amounts_of(matrix @ self.weights, spreads, self.ceiling)

    def term(self) -> Term:
        inputs = [Term("input", *astuple(one)) for one in self.inputs]
        scale = "plain" if self.ceiling is None else Term("log", self.ceiling)
        return Term("line", self.share, inputs, self.weights.tolist(), self.wavering.tolist(), self.noise, scale)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        parts: Any = term.args
        share, terms, weights, wavering, noise, scale = parts
        inputs = tuple(Input(*one.args) for one in terms)
        is_square = {len(weights), len(wavering), *map(len, wavering)} == {len(inputs) + 1}
        if (
            not is_square
            or share <= 0
            or any(one.scale <= 0 or (one.form == "log" and one.constant <= 0) for one in inputs)
        ):
            raise BadInput("the numbers of its linear model do not agree.")
        ceiling = None if scale == "plain" else scale.args[0]
        return cls(share, inputs, array(weights), array(wavering, 2), noise, ceiling)


@dataclass(frozen=True, eq=False)
class Linear:
    """A blend of lines, corrected for each group of rows."""

    GRAMMAR: ClassVar[Grammar] = {
        "<few>": [Term("few", ["<line>"], [GROUPS])],
        "<line>": [
            Term("line", "<number>", ["<line input>"], ["<number>"], [["<number>"]], "<number>", "<line scale>")
        ],
        "<line input>": [
            Term("input", range(2**20), form, "<number>", "<number>", "<number>") for form in ("plain", "log", "is")
        ],
        "<line scale>": ["plain", Term("log", "<number>")],
    }

    lines: tuple[Line, ...]
    groups: Groups | None = None
    # Of the rows that it was fitted on, and not saved:
    held_out: Floats = field(default_factory=lambda: np.empty(0))  # for each label, the guess without it
    values: Floats = field(default_factory=lambda: np.empty(0))  # for each row: its label, or a guess that meets hints

    def predict(self, points: Floats) -> Floats:
        return self.guesses(points)[0]

    def spread(self, points: Floats) -> Floats:
        """The standard deviation of each guess's miss."""
        return self.guesses(points)[1]

    def guesses(self, points: Floats) -> tuple[Floats, Floats]:
        shares = np.array([line.share for line in self.lines])
        means, spreads = np.empty((2, len(points)))
        for start in range(0, len(points), _BLOCK):
            block = slice(start, start + _BLOCK)
            each = np.array([line.guesses(points[block]) for line in self.lines])
            means[block] = shares @ each[:, 0]
            spreads[block] = np.sqrt(shares @ (each[:, 1] ** 2 + (each[:, 0] - means[block]) ** 2))
            if self.groups:
                means[block] = self.groups.corrected(points[block], means[block])
        return means, spreads

    def terms(self) -> list[Term]:
        return [Term("few", [line.term() for line in self.lines], [self.groups.term()] if self.groups else [])]

    @classmethod
    def from_terms(cls, terms: list[Term]) -> Self:
        """From the `few` term among terms that fit the grammar."""
        lines, groups = next((term.args for term in terms if term.name == "few"), ([], []))
        if not lines:
            raise BadInput("it has no linear model.")
        return cls(tuple(map(Line.from_term, lines)), Groups.from_term(groups[0]) if groups else None)
