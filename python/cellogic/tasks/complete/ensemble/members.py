"""The ensemble's predictors. Each also answers for every example as if it had not seen it, which costs no refit."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.cells import Floats

_PENALTIES = 10.0 ** np.arange(-3, 3.1, 0.5)
_LANDMARKS = 80, 200  # for few examples, and for many
_MANY = 1000
_TREES = 32
_MOST_ROWS_OF_A_TREE = 5000
_BLOCK = 20_000  # rows


@dataclass(frozen=True)
class Problem:
    """Points have no gaps. `truth` has one column for a number, and one for each category."""

    examples: Floats
    rehearsed: Floats  # the examples again, with the kinds of gap that the questions have
    questions: Floats
    truth: Floats

    def scaled(self, weights: Floats) -> Self:
        """The problem on other features, each a weighted sum of these."""
        return type(self)(self.examples @ weights, self.rehearsed @ weights, self.questions @ weights, self.truth)

    def on(self, features: Lines) -> Self:
        return self.scaled(np.eye(self.examples.shape[1])[:, features])


class Answers(NamedTuple):
    held_out: Floats
    asked: Floats


def offset(problem: Problem) -> Answers:
    """The mean of the inputs plus a constant, which is taken to be small. With no input, the trivial guess."""
    parts = problem.examples, problem.rehearsed, problem.questions
    examples, rehearsed, questions = (part.sum(axis=1, keepdims=True) / max(1, part.shape[1]) for part in parts)
    rests, count = problem.truth - examples, len(examples) + 0.5 * bool(problem.examples.shape[1])
    total = rests.sum(axis=0)
    return Answers(rehearsed + (total - rests) / max(count - 1, 1), questions + total / max(count, 1))


def ridge(problem: Problem) -> Answers:
    held_out, slopes, intercept = _ridge(problem.examples, problem.rehearsed, problem.truth)
    return Answers(held_out, problem.questions @ slopes + intercept)


def _ridge(examples: Floats, rehearsed: Floats, truth: Floats) -> tuple[Floats, Floats, Floats]:
    """The leave-one-out answers, slopes and intercept, at the penalty that does best on the rows left out."""
    center, level, count = examples.mean(axis=0), truth.mean(axis=0), len(truth)
    variances, axes = np.linalg.eigh((examples - center).T @ (examples - center))
    turned = (examples - center) @ axes
    pulls, shrinks = turned.T @ (truth - level), 1 / (variances.clip(0) + _PENALTIES[:, None])
    room = (1 - 1 / count - turned**2 @ shrinks.T).clip(1e-6)
    misses = [(truth - level - turned @ (s[:, None] * pulls)) / room[:, [at]] for at, s in enumerate(shrinks)]
    best = int(np.argmin([(miss**2).sum() for miss in misses]))
    slopes, others = shrinks[best][:, None] * pulls, (rehearsed - center) @ axes
    own_part = ((others * turned) @ shrinks[best] + 1 / count)[:, None] * misses[best]
    return level + others @ slopes - own_part, axes @ slopes, level - center @ axes @ slopes


def kernel(problem: Problem) -> Answers:
    """A Gaussian process on a few landmark rows, beside a straight line."""
    examples = problem.examples
    count = _LANDMARKS[len(examples) > _MANY]
    marks = examples[np.random.default_rng(0).permutation(len(examples))[:count]]
    reach = np.sqrt(2 * examples.var(axis=0).sum()) or 1.0

    def closeness(points: Floats) -> Floats:
        squares = (points**2).sum(axis=1)[:, None] + (marks**2).sum(axis=1) - 2 * points @ marks.T
        distances = np.sqrt(3 * squares.clip(0)) / reach
        matern: Floats = (1 + distances) * np.exp(-distances)
        return matern

    variances, axes = np.linalg.eigh(closeness(marks))
    whitening = axes[:, variances > 1e-8] / np.sqrt(variances[variances > 1e-8])

    def features(points: Floats) -> Floats:
        return np.hstack([closeness(points) @ whitening, points / reach])

    held_out, slopes, intercept = _ridge(features(examples), features(problem.rehearsed), problem.truth)
    blocks = np.array_split(problem.questions, len(problem.questions) // _BLOCK + 1)
    return Answers(held_out, np.vstack([features(block) @ slopes + intercept for block in blocks]))


def forest(problem: Problem) -> tuple[Answers, Floats]:
    """Randomized trees, judged out of bag, and how much each feature matters to them."""
    from sklearn import config_context
    from sklearn.tree import ExtraTreeRegressor

    parts = problem.examples, problem.rehearsed, problem.questions
    examples, rehearsed, questions = (np.ascontiguousarray(part, np.float32) for part in parts)
    truth, count, random = problem.truth, len(examples), np.random.RandomState(0)
    held_out, asked = np.zeros(truth.shape), np.zeros((len(questions), truth.shape[1]))
    votes, importance = np.zeros((count, 1)), np.zeros(examples.shape[1])
    folds = 4 if count < _MOST_ROWS_OF_A_TREE else 2
    # A forest of scikit-learn's spends most of its time on checks when the table is small.
    with config_context(skip_parameter_validation=True):
        for _ in range(_TREES // 4):
            for out in np.array_split(random.permutation(count), folds):
                inside = np.delete(np.arange(count), out)
                tree = ExtraTreeRegressor(min_samples_leaf=1 + (count > 200), max_features=0.8, random_state=random)
                nodes = tree.fit(examples[inside], truth[inside], check_input=False).tree_
                held_out[out] += nodes.predict(rehearsed[out]).reshape(len(out), -1)
                asked += nodes.predict(questions).reshape(asked.shape)
                votes[out] += 1
                importance += nodes.compute_feature_importances()
    return Answers(held_out / votes, asked / (_TREES // 4 * folds)), importance / (importance.sum() or 1)
