"""What the learners share: the rows to learn from, a fitted candidate, and numbers in a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput
from cellogic.engines import Term

Integers = NDArray[np.int64]

FOLDS = 5
MOST_DENSE_ROWS = 20_000  # that are tested, or given to a linear or kernel model: more add little


class Member(Protocol):
    """A fitted model. It gives a column for a number, and a column of chances for each class."""

    def outputs(self, points: Floats) -> Floats: ...

    def check(self, categorical: Mask, width: int) -> None:
        """Raises BadInput unless it reads such points and gives that many columns."""

    @property
    def term(self) -> Term: ...


class Candidate(NamedTuple):
    name: str
    member: Member
    held_out: Floats  # its outputs for the tested rows, each made without that row


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled rows in a shuffled order. The first `tested` of them are the ones that every candidate is scored on."""

    points: Floats
    categorical: Mask
    truth: Floats
    classes: int  # 0 for a number
    tested: int

    def __len__(self) -> int:
        return len(self.truth)

    @cached_property
    def wanted(self) -> Floats:
        """The outputs of a perfect model, for the first rows."""
        truth = self.truth[:MOST_DENSE_ROWS, None]
        return (truth == np.arange(self.classes)).astype(float) if self.classes else truth

    def head(self, rows: int) -> "Examples":
        if rows >= len(self):
            return self
        return Examples(self.points[:rows], self.categorical, self.truth[:rows], self.classes, min(self.tested, rows))

    def loss(self, held_out: Floats) -> float:
        """The mean squared error, which for classes is the Brier score."""
        return float(np.square(held_out - self.wanted[: len(held_out)]).sum(axis=1).mean())


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return chances


def sharpness(scores: Floats, wanted: Floats, tried: Floats) -> float:
    """The factor on held-out scores at which their softmax comes true.

    A few rows tell it only roughly, so the factors are averaged by likelihood, with a slight lean to the low ones
    and one imagined miss.
    """
    scores, wanted = scores[:3000], wanted[:3000]
    slip = 1 / (len(wanted) + 2)
    softened = wanted * (1 - slip) + slip / wanted.shape[1]
    evidence = np.array([(softened * np.log(softmax(factor * scores) + 1e-300)).sum() for factor in tried])
    return float(np.exp(softmax(evidence - np.log(tried) / 4) @ np.log(tried)))


def rounded(values: Floats) -> Floats:
    """To seven digits, which keeps a file short. A model rounds as it is fitted, so it replays exactly."""
    unit = 10.0 ** (6 - np.floor(np.log10(np.abs(values).clip(1e-16))))
    short: Floats = np.round(values * unit) / unit
    return short


def array(values: Sequence[Any], dimensions: int = 1) -> Floats:
    """Finite numbers from a model's file."""
    try:
        numbers = np.array(values, np.float64)
    except (ValueError, OverflowError):
        raise BadInput("its lists of numbers differ in length, or hold one that is too large.") from None
    require(bool(np.isfinite(numbers).all()))
    return numbers if numbers.size or dimensions == 1 else numbers.reshape(len(values), 0)


def require(holds: bool) -> None:
    if not holds:
        raise BadInput("its numbers do not fit its columns or each other.")
