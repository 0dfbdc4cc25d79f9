"""The learners of `predict`, on different subsets of the inputs. Each answers for every example as if it were new."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.complete.ensemble.joint import FEW
from cellogic.tasks.predict.learners.design import Design
from cellogic.tasks.predict.learners.forest import TURNS, Growth, grown
from cellogic.tasks.predict.learners.smooth import Smooth, ridge, waves_of
from cellogic.tasks.predict.learners.trees import Trees

_FEWEST_FOR_CURVES, _FEWEST_FOR_TREES = 15, 40
_MOST_CLASSES_FOR_TREES = 40
_WAVES, _TREES = 96, 32  # at full effort
_MOST_LEAVES = 400
_TAIL = 8  # degrees of freedom


class Fitted(NamedTuple):
    member: Smooth | Trees
    held_out: Floats


@dataclass(frozen=True)
class Problem:
    """Points have no gaps. `truth` has one column for a number, and one for each category."""

    examples: Floats
    rehearsed: Floats | None  # the examples again, if the cells to fill have other kinds of gap
    truth: Floats
    is_number: bool
    effort: float  # up to 1

    def offset(self, features: Lines) -> Fitted:
        """The mean of the inputs plus a constant, which is taken to be small. With no input, the trivial guess."""
        weights = np.full((len(features), self.truth.shape[1]), 1 / max(1, len(features)))
        rests, count = self.truth - self.examples[:, features] @ weights, len(self.truth) + 0.5 * bool(len(features))
        total, asked = rests.sum(axis=0), self.examples if self.rehearsed is None else self.rehearsed
        member = Smooth(Design.plain(features), np.zeros((len(features), 0)), weights, total / max(count, 1))
        return Fitted(member, asked[:, features] @ weights + (total - rests) / max(count - 1, 1))

    def line(self, features: Lines) -> Fitted:
        return self._ridge(features, np.zeros((len(features), 0)))

    def curve(self, stretch: Floats, reach: float) -> Fitted:
        """Waves whose lengths have a long tail stand for a Matérn kernel, which follows steps as well as curves."""
        random, count = np.random.default_rng(0), int(_WAVES * self.effort**0.5)
        directions = random.normal(size=(len(stretch), count)) / np.sqrt(random.chisquare(_TAIL, count) / _TAIL)
        return self._ridge(np.arange(len(stretch)), waves_of(directions, self.examples.var(axis=0), stretch, reach))

    def forest(self) -> tuple[Fitted, Floats]:
        """Also how much each input matters to the trees."""
        width = self.examples.shape[1]
        trees = TURNS * max(3, round(_TREES / TURNS * self.effort))
        growth = Growth(trees, _MOST_LEAVES, max(1, round(0.8 * width)), by_median=self.is_number)
        found = grown(Design.plain(np.arange(width)), self.examples, self.truth, growth, self.rehearsed)
        return Fitted(found.member, found.held_out), found.importance

    def _ridge(self, features: Lines, waves: Floats) -> Fitted:
        return Fitted(*ridge(Design.plain(features), waves, self.examples, self.truth, self.rehearsed))


def members(problem: Problem, weight: Floats, kin: Lines, deadline: Deadline) -> tuple[list[Fitted], Floats]:
    """The trivial guess first. `weight` is a first idea of what each input matters, and a better one is given back."""
    (count, width), weight = problem.examples.shape, weight / (weight.sum() or 1)
    found = [problem.offset(kin[:0]), *([problem.offset(kin)] if len(kin) else [])]
    if count < FEW or not width:
        return found, np.isin(np.arange(width), kin) / max(len(kin), 1)
    found.append(problem.line(np.arange(width)))
    if 0 < len(kin) < width:
        found.append(problem.line(kin))
    if count >= _FEWEST_FOR_TREES and problem.truth.shape[1] <= _MOST_CLASSES_FOR_TREES and not deadline.passed:
        trees, importance = problem.forest()
        found.append(trees)
        weight = (weight + importance) / 2
    if width > 2:
        found.append(problem.line(np.argsort(-weight, kind="stable")[: max(2, width // 3)]))
    if count >= _FEWEST_FOR_CURVES and not deadline.passed:
        found += [problem.curve(np.ones(width), 1.5), problem.curve(np.sqrt(weight), 0.8)]
    return found, weight
