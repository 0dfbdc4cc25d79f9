"""Predicts any column of a table from the others, with a probability or an interval for each cell."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from threadpoolctl import ThreadpoolController

from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.features import Quantity
from cellogic.tasks.complete.ensemble import members
from cellogic.tasks.complete.ensemble.gaussian import Gaussian
from cellogic.tasks.complete.ensemble.members import Answers, Problem
from cellogic.tasks.complete.ensemble.mixing import as_chances, mixed, reach, recalibrated
from cellogic.tasks.formulas.cells import Floats, Mask

_MOST_FLAGS = 24  # categories of one input
_MOST_FEATURES = 40  # of one predictor
_FEW = 5  # examples, under which only the simplest members are asked
_FEWEST_FOR_CURVES, _FEWEST_FOR_TREES = 15, 40
_FEWEST_SCORES = 3  # columns
_FARTHEST = 8.0  # spreads


@dataclass(frozen=True)
class Forecast:
    """A number has `middle`, `low` and `high`. A category has `chances`, a column for each of its values."""

    middle: Floats
    low: Floats
    high: Floats
    chances: Floats | None
    inputs: tuple[int, ...]  # the columns that mattered, the most telling first
    error: float  # on held-out rows: the mean miss, or the share of wrong categories
    trivial_error: float
    examples: int

    def shifted(self, by: Floats) -> "Forecast":
        return replace(self, middle=self.middle + by, low=self.low + by, high=self.high + by)

    def part(self, cells: Lines) -> "Forecast":
        chances = None if self.chances is None else self.chances[cells]
        return replace(self, middle=self.middle[cells], low=self.low[cells], high=self.high[cells], chances=chances)


class Forecaster:
    """`examples` has a row per record, NaN at gaps, and a code in each column with `levels` above 0.

    A column that `is_own` is the record's, and not its neighbor's or its parent's.
    """

    def __init__(
        self, examples: Floats, levels: Sequence[int], is_own: Mask, related: Collection[tuple[int, int]]
    ) -> None:
        self._examples, self._levels = examples, np.array(levels, np.int64)
        self._related = {*related, *((other, one) for one, other in related)}
        self._sources = np.repeat(np.arange(len(levels)), self._levels.clip(1, _MOST_FLAGS))
        self.scores = score_columns(examples, is_own & (self._levels == 0))
        self._scales = {at: self._scale(at) for at in np.flatnonzero(self._levels == 0).tolist()}

    def _scale(self, column: int) -> Quantity:
        """A column with few values takes its scale from those like it."""
        values = self._examples[:, column]
        if np.isfinite(values).sum() < 2 * _FEW and len(kin := self._kin(column)):
            seen, theirs = values[np.isfinite(values)], self._examples[:, kin].ravel()
            span = np.fmin.reduce(theirs), np.fmax.reduce(theirs)
            if not len(seen) or 2 * span[0] - span[1] <= seen.mean() <= 2 * span[1] - span[0]:
                values = np.concatenate([seen, theirs])
        seen = values[np.isfinite(values)]
        scale = Quantity.learn("", "number", seen[:: len(seen) // 5000 + 1]) if len(seen) else None
        return scale or Quantity("", "number", 0, 0, float(seen[0]) if len(seen) else 0, 1e-9)

    def _kin(self, column: int) -> Lines:
        related = [other for one, other in sorted(self._related) if one == column]
        peers = np.flatnonzero(self.scores) if self.scores[column] else np.empty(0, np.int64)
        return np.array(related) if related else peers[peers != column]

    def _points(self, rows: Floats) -> Floats:
        parts = []
        for at, values in enumerate(rows.T):
            if at in self._scales:
                parts.append(_standard(self._scales[at], values).clip(-_FARTHEST, _FARTHEST)[:, None])
            else:
                flags = values[:, None] == np.arange(min(self._levels[at], _MOST_FLAGS))
                parts.append(np.where(np.isnan(values)[:, None], np.nan, 1.5 * flags - 1.5 / self._levels[at]))
        return np.hstack(parts)

    @cached_property
    def _known_points(self) -> Floats:
        return self._points(self._examples)

    @cached_property
    def _gaussian(self) -> Gaussian:
        prior = np.diag(np.where(self._levels[self._sources] > 0, 0.3, 1.0))
        scores = self.scores[self._sources].astype(float)
        prior += 0.3 * (np.outer(scores, scores) - np.diag(scores))
        for one, other in self._related:
            pair = np.isin(self._sources, (one, other))
            prior += 0.5 * np.outer(pair, pair)
        return Gaussian.learn(self._known_points, prior)

    def forecast(self, target: int, rows: Floats, unsure: Mask, readable: Mask, deadline: Deadline) -> Forecast:
        """`unsure` marks the cells of `rows` that are gaps, or were until they were predicted."""
        with _threads().limit(limits=1):  # on a busy machine, threads make small products several times slower
            return self._forecast(target, rows, unsure, readable, deadline)

    def _forecast(self, target: int, rows: Floats, unsure: Mask, readable: Mask, deadline: Deadline) -> Forecast:
        points, own = self._points(rows), np.flatnonzero(self._sources == target)
        features = self._features(target, readable[self._sources] & ~np.isnan(points).all(axis=0))
        labelled = np.flatnonzero(np.isfinite(self._examples[:, target]))
        values, seen = self._examples[labelled, target], self._known_points[np.ix_(labelled, features)]
        gaussian, gaps = self._gaussian.part(features), unsure[:, self._sources[features]]
        holed, examples = _rehearsed(seen, gaps), gaussian.filled(seen)
        is_number = target in self._scales
        truth = (
            _standard(self._scales[target], values) if is_number else values[:, None] == np.arange(self._levels[target])
        )
        problem = Problem(
            examples,
            examples if holed is seen else gaussian.filled(holed),
            gaussian.filled(points[:, features]),
            truth.reshape(len(values), max(1, self._levels[target])).astype(float),
        )
        links = self._gaussian.covariance[np.ix_(features, own)]
        slopes = np.linalg.solve(gaussian.covariance, links).astype(float)
        kin = np.flatnonzero(np.isin(self._sources[features], self._kin(target)))
        answers, weight = _members(problem, np.abs(slopes * links).sum(axis=1), kin, deadline)
        by_source = np.bincount(self._sources[features], weight, len(self._levels))
        inputs = tuple(at for at in np.argsort(-by_source, kind="stable")[:4].tolist() if by_source[at] >= 0.08)
        if not is_number:
            return _category(answers, problem.truth, inputs)
        rest = max(float(self._gaussian.covariance[own[0], own[0]] - links[:, 0] @ slopes[:, 0]), 1e-3)
        widths = [np.sqrt(rest + gaussian.variance(mask, slopes[:, 0])) for mask in (np.isnan(holed), gaps)]
        return _number(answers, values, self._scales[target], widths, inputs)

    def _features(self, target: int, usable: Mask) -> Lines:
        own, covariance = self._sources == target, self._gaussian.covariance
        features = np.flatnonzero(usable & ~own)
        strength = (covariance[np.ix_(features, own)] ** 2).sum(axis=1) / np.diag(covariance)[features]
        return np.sort(features[np.argsort(-strength, kind="stable")[:_MOST_FEATURES]])


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()


def score_columns(examples: Floats, is_number: Mask) -> Mask:
    """The columns of numbers that share one scale, such as marks out of 100, if they are most of them."""
    seen = np.isfinite(examples) & is_number
    lows, highs = np.where(seen, examples, np.inf).min(axis=0), np.where(seen, examples, -np.inf).max(axis=0)
    varies: Mask = highs > lows
    if not varies.any():
        return varies
    low, high = np.median(lows[varies]), np.median(highs[varies])
    margin = 0.75 * (high - low)
    alike: Mask = seen.any(axis=0) & (lows >= low - margin) & (highs <= high + margin)
    alike &= (highs - lows >= (high - low) / 3) | (seen.sum(axis=0) < _FEW)
    return alike & bool(alike.sum() >= max(_FEWEST_SCORES, 0.7 * varies.sum()))


def _standard(scale: Quantity, values: Floats) -> Floats:
    bent = np.arcsinh((values - scale.origin) / scale.bend) if scale.bend else values
    return (bent - scale.center) / scale.spread


def _plain(scale: Quantity, standard: Floats) -> Floats:
    bent: Floats = standard.clip(-100, 100) * scale.spread + scale.center
    return np.sinh(bent) * scale.bend + scale.origin if scale.bend else bent


def _rehearsed(examples: Floats, gaps: Mask) -> Floats:
    """Inputs that the questions lack far more often than the examples do are hidden in those too."""
    if not len(examples) or not (lacking := gaps.mean(axis=0) > np.isnan(examples).mean(axis=0) + 0.3).any():
        return examples
    return np.where(gaps[np.arange(len(examples)) % len(gaps)] & lacking, np.nan, examples)


def _members(problem: Problem, weight: Floats, kin: Lines, deadline: Deadline) -> tuple[list[Answers], Floats]:
    """The answers of predictors on different subsets of the inputs, the trivial guess first, and what each weighs."""
    count, width = problem.examples.shape
    answers, weight = [members.offset(problem.on(kin[:0]))], weight / (weight.sum() or 1)
    if len(kin):
        answers.append(members.offset(problem.on(kin)))
    if count < _FEW or not width:
        weight = np.isin(np.arange(width), kin) / max(len(kin), 1)
        return [answers[0], answers[-1]], weight
    answers.append(members.ridge(problem))
    if 0 < len(kin) < width:
        answers.append(members.ridge(problem.on(kin)))
    if count >= _FEWEST_FOR_TREES and not deadline.passed:
        trees, importance = members.forest(problem)
        answers.append(trees)
        weight = (weight + importance) / 2
    ranked = np.argsort(-weight, kind="stable")
    if width > 2:
        answers.append(members.ridge(problem.on(ranked[: max(2, width // 3)])))
    if count >= _FEWEST_FOR_CURVES and not deadline.passed:
        answers.append(members.kernel(problem))
        answers.append(members.kernel(problem.scaled(np.diag(np.sqrt(weight)))))
    return answers, weight


def _category(answers: list[Answers], truth: Floats, inputs: tuple[int, ...]) -> Forecast:
    shares = (truth.sum(axis=0) + 0.5) / (truth.sum() + 0.5 * truth.shape[1])
    trivial = Answers(*(np.tile(shares, (len(side), 1)) for side in answers[0]))
    learned = [as_chances(each, truth) for each in answers[1:]] if len(truth) >= _FEW else []
    mixture = mixed([trivial, *learned], truth)
    held_out, chances = recalibrated(mixture, truth) if learned else mixture
    error = float((held_out.argmax(axis=1) != truth.argmax(axis=1)).mean())
    likeliest = chances.argmax(axis=1).astype(float)
    return Forecast(likeliest, likeliest, likeliest, chances, inputs, error, 1 - truth.mean(axis=0).max(), len(truth))


def _number(
    answers: list[Answers], values: Floats, scale: Quantity, widths: list[Floats], inputs: tuple[int, ...]
) -> Forecast:
    truth = _standard(scale, values)
    # So few examples cannot tell whom to trust, so the columns of its kind are believed.
    mixture = mixed(answers, truth[:, None]) if len(truth) >= _FEW else answers[-1]
    held_out, middle = mixture.held_out[:, 0], mixture.asked[:, 0]
    # Half of the values should lie on each side of a prediction, which a mean of skewed misses does not give.
    lean = float(np.median(truth - held_out)) * len(truth) / (len(truth) + 60) if len(truth) else 0.0
    half = reach((truth - held_out - lean) / widths[0]) * widths[1]
    errors = [np.abs(_plain(scale, guess) - values) for guess in (held_out + lean, answers[0].held_out[:, 0])]
    error, trivial = (float(each.mean()) if len(values) > 1 else np.nan for each in errors)
    low, middle, high = (_plain(scale, middle + lean + side * half) for side in (-1, 0, 1))
    return Forecast(middle, low, high, None, inputs, error, trivial, len(values))
