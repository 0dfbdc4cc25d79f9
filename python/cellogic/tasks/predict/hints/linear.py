"""The fitted model: plain numbers that predict in numpy."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from cellogic.cells.errors import BadInput
from cellogic.core.grammar import Grammar
from cellogic.engines import Term
from cellogic.tasks.cluster.features import Floats
from cellogic.tasks.predict.hints.design import Input, matrix_of


@dataclass(frozen=True, eq=False)
class Linear:
    GRAMMAR: ClassVar[Grammar] = {
        "<few>": [Term("few", ["<few input>"], ["<number>"], [["<number>"]], "<number>")],
        "<few input>": [Term("input", range(2**20), ["<number>"], ["<number>"])],
    }

    inputs: tuple[Input, ...]
    weights: Floats  # the intercept comes last
    wavering: Floats  # a square root of the weights' covariance
    noise: float
    # Of the rows that it was fitted on, and not saved:
    held_out: Floats = field(default_factory=lambda: np.empty(0))  # for each label, the guess without it
    values: Floats = field(default_factory=lambda: np.empty(0))  # for each row: its label, or a guess that meets hints

    def predict(self, points: Floats) -> Floats:
        guesses: Floats = matrix_of(self.inputs, points) @ self.weights[:-1] + self.weights[-1]
        return guesses

    def spread(self, points: Floats) -> Floats:
        """The standard deviation of each guess's miss."""
        parts = matrix_of(self.inputs, points) @ self.wavering[:-1] + self.wavering[-1]
        spreads: Floats = np.sqrt((parts**2).sum(axis=1) + self.noise**2)
        return spreads

    def terms(self) -> list[Term]:
        inputs = [Term("input", one.feature, one.knots.tolist(), one.values.tolist()) for one in self.inputs]
        return [Term("few", inputs, self.weights.tolist(), self.wavering.tolist(), self.noise)]

    @classmethod
    def from_terms(cls, terms: list[Term]) -> Self:
        """From the `few` term among terms that fit the grammar."""
        parts: Any = next((term.args for term in terms if term.name == "few"), ([], [], [], 0))
        lines, weights, wavering, noise = parts
        inputs = tuple(Input(line.args[0], *(np.array(part, float) for part in line.args[1:])) for line in lines)
        is_whole = len(weights) == len(wavering) == len(inputs) + 1 and len(set(map(len, wavering))) == 1
        if not is_whole or not all(0 < len(one.knots) == len(one.values) for one in inputs):
            raise BadInput("the sizes of its linear model do not agree.")
        return cls(inputs, np.array(weights, float), np.array(wavering, float), float(noise))
