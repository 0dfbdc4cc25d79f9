"""Chooses among the features, which come in the order of their joins, from some of the sampled rows."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from cellogic.engines import Deadline
from cellogic.tasks.augment.boosting import Gains, Matrix, held_out_gains
from cellogic.tasks.augment.joining import Rows
from cellogic.tasks.augment.measures import Measured, tells
from cellogic.tasks.augment.pairs import telling_pairs
from cellogic.tasks.augment.paths import Feature
from cellogic.tasks.augment.settings import Settings
from cellogic.tasks.cluster.features import Floats

_BATCH = 500  # features that are boosted at once
_MOST_CLASSES = 8  # the commonest, which get trees of their own
_FALSE_SHARE = 0.3  # of the features that pass: a weak one that is lost costs more than a useless one that is kept
_ENOUGH = 0.98  # of the gain
_SAME = 0.999  # a correlation of ranks


@dataclass
class Selection:
    kept: list[Feature] = field(default_factory=list)  # best first
    weights: dict[Feature, float] = field(default_factory=dict)  # a share of the gain, or a correlation
    reasons: dict[Feature, str] = field(default_factory=dict)
    cut_short: bool = False


class Selector:
    """Sees the target in `rows` of the sample, and nowhere else."""

    def __init__(
        self, measured: Mapping[Feature, Measured], own: Sequence[Feature], target: Measured, rows: Rows
    ) -> None:
        self._measured, self._own, self._target, self._rows = measured, list(own), target, rows
        self._aims = _aims(target, rows)
        self._selection = Selection()

    def select(self, offered: Sequence[Feature], settings: Settings, deadline: Deadline) -> Selection:
        if offered:
            by_gain = settings.selection == "gain"
            passed = self._by_gain(offered, deadline) if by_gain else self._by_relevance(offered, settings.selection)
            columns = len({(feature.join, feature.column) for feature in offered})
            self._limit(passed, settings.most_columns(columns), settings.max_per_table)
        return self._selection

    def _by_gain(self, offered: Sequence[Feature], deadline: Deadline) -> list[Feature]:
        """Boosts a batch at a time, beside the base table's columns and the best of the earlier batches."""
        selection, best = self._selection, list[Feature]()
        for start in range(0, len(offered), _BATCH):
            batch = [*best, *offered[start : start + _BATCH]]
            gains = self._gains(batch)
            best = [batch[n] for n in np.argsort(-gains.gain, kind="stable")[: _BATCH // 4] if gains.sureness[n] > 1]
            if deadline.passed and start + _BATCH < len(offered):
                selection.reasons |= dict.fromkeys(offered[start + _BATCH :], "the time ran out before its turn")
                offered, selection.cut_short = offered[: start + _BATCH], True
                break
        gain = dict.fromkeys(offered, 0.0) | dict(zip(batch, gains.gain.clip(0).tolist(), strict=True))
        passed = {batch[n] for n in _beyond_chance(gains.sureness, len(offered))}
        partners = {}
        everything = [*self._own, *offered]
        for pair in telling_pairs(self._ranks(everything), gains.residuals):
            first, second = everything[pair.first], everything[pair.second]
            for feature, partner in ((first, second), (second, first)):
                if feature.join:
                    gain[feature] += pair.gain
                    partners[feature] = f", together with {partner.name}"
                    passed.add(feature)
        total, covered, wanted = sum(gain[feature] for feature in offered if feature in passed) or 1.0, 0.0, []
        for feature in sorted(offered, key=lambda feature: -gain[feature]):
            share = selection.weights[feature] = gain[feature] / total
            if feature not in passed:
                selection.reasons[feature] = "on held-out rows, it helps no more than chance"
            elif covered >= _ENOUGH:
                selection.reasons[feature] = f"it brings only {share:.1%} of the gain on held-out rows"
            else:
                selection.reasons[feature] = f"it brings {share:.1%} of the gain on held-out rows"
                selection.reasons[feature] += partners.get(feature, "")
                covered += share
                wanted.append(feature)
        return wanted

    def _gains(self, batch: Sequence[Feature]) -> Gains:
        columns = [self._measured[feature] for feature in (*self._own, *batch)]
        points = np.array([column.point[self._rows] for column in columns], np.float32).T.copy()
        gain, sureness, left = held_out_gains(points, [n for n, c in enumerate(columns) if c.categorical], self._aims)
        return Gains(gain[len(self._own) :], sureness[len(self._own) :], left)

    def _by_relevance(self, offered: Sequence[Feature], method: str) -> list[Feature]:
        """Takes each table's features as they come. MRMR sets each against those that it has by then."""
        selection, taken = self._selection, list(self._own)
        relevance = np.array([self._relevance(self._measured[feature]) for feature in offered])
        selection.weights = dict(zip(offered, relevance.tolist(), strict=True))
        passed = {offered[n] for n in _beyond_chance(relevance * math.sqrt(len(self._rows)), 2 * len(offered))}
        for _, arrived in groupby(offered, key=lambda feature: feature.join):
            for feature in sorted(arrived, key=lambda feature: -selection.weights[feature]):
                reason = f"its relevance is {selection.weights[feature]:.2f}"
                if feature not in passed:
                    reason += ", which chance could give"
                elif method == "mrmr" and taken:
                    redundancy = float(self._correlations(feature, taken).mean())
                    reason += f", and its redundancy {redundancy:.2f}"
                    taken += [feature] if selection.weights[feature] > redundancy else []
                else:
                    taken.append(feature)
                selection.reasons[feature] = reason
        return sorted(taken[len(self._own) :], key=lambda feature: -selection.weights[feature])

    def _relevance(self, column: Measured) -> float:
        """Spearman's correlation, with the class that it tells best. Categories have no order to correlate."""
        if column.categorical:
            return math.sqrt(tells(column, self._target, self._rows))
        aims = self._aims if self._target.categorical else self._target.ranks[self._rows, None]
        return float(np.abs(_standard(aims.T) @ _standard(column.ranks[None, self._rows])[0]).max())

    def _limit(self, passed: Sequence[Feature], most: int, most_per_table: int) -> None:
        selection, per_table = self._selection, Counter[object]()
        for feature in passed:
            if len(selection.kept) >= most:
                selection.reasons[feature] += f", but {most} better columns fill the limit"
            elif per_table[feature.join] >= most_per_table:
                selection.reasons[feature] += f", but {most_per_table} better columns of its table fill the limit"
            elif twin := self._twin(feature, [*self._own, *selection.kept]):
                selection.reasons[feature] = f"it says the same as {twin.name}"
            else:
                selection.kept.append(feature)
                per_table[feature.join] += 1

    def _twin(self, feature: Feature, others: Sequence[Feature]) -> Feature | None:
        ranks = self._measured[feature].ranks
        return next((o for o in others if abs(float(ranks @ self._measured[o].ranks)) >= _SAME * len(ranks)), None)

    def _correlations(self, feature: Feature, others: Sequence[Feature]) -> Floats:
        ranks = self._measured[feature].ranks
        return np.abs([float(ranks @ self._measured[other].ranks) / len(ranks) for other in others])

    def _ranks(self, features: Sequence[Feature]) -> Matrix:
        return np.array([self._measured[feature].ranks[self._rows] for feature in features])


def _aims(target: Measured, rows: Rows) -> Floats:
    """What the trees predict: whether a row is in each class, or its number with the wildest ones drawn in."""
    truth = target.numbers[rows]
    if not target.categorical:
        truth = truth.clip(*np.quantile(truth, [0.005, 0.995], method="nearest")) if len(set(truth)) > 20 else truth
        return np.asarray((truth - truth.mean()) / (truth.std() or 1))[:, None]
    classes, counts = np.unique(truth, return_counts=True)
    commonest = classes[np.argsort(-counts, kind="stable")[: _MOST_CLASSES if len(classes) > 2 else 1]]
    return np.asarray(truth[:, None] == commonest, float)


def _beyond_chance(sureness: Floats, tried: int) -> list[int]:
    """Benjamini and Hochberg's test, which is lenient where much helps and strict in a lake of noise."""
    order = np.argsort(-sureness, kind="stable")
    chances = np.array([math.erfc(z / math.sqrt(2)) / 2 for z in sureness[order]])
    passing = np.flatnonzero(chances <= _FALSE_SHARE * np.arange(1, len(order) + 1) / tried)
    return [int(n) for n in order[: passing.max(initial=-1) + 1]]


def _standard(rows: Floats | Matrix) -> Floats:
    centered = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centered / np.linalg.norm(centered, axis=1, keepdims=True).clip(1e-12), float)
