"""Chooses among the features, which come in the order of their joins, from some of the sampled rows."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.engines import Deadline
from cellogic.tasks.augment.boosting import PLENTY, Gains, Matrix, held_out_gains
from cellogic.tasks.augment.joining import Rows
from cellogic.tasks.augment.measures import Measured, tells
from cellogic.tasks.augment.pairs import telling_pairs
from cellogic.tasks.augment.paths import Feature
from cellogic.tasks.augment.settings import Settings

_BATCH = 500  # features that are boosted at once
_MOST_CLASSES = 8  # the commonest, which get trees of their own
_FALSE_SHARE = 0.3  # of the features that pass: a weak one that is lost costs more than a useless one that is kept
_ENOUGH = 0.98  # of the gain
_STRICTER = 10  # for relevance, which has two tails, and is tested beside the gain
_BONUS = 4.0  # variances of the target
_DETERMINED = 0.1  # of the target's variance is left
_CLIFF, _ABOVE_CLIFF = 5, 0.6  # how many times the gain falls, and the share of it that comes before
_MANY = 15  # features that pass
_MEDIAN_ERRORS = 0.674  # standard errors, which half of all chance correlations stay under
_SLIGHT = 0.03  # of the trees' gain: a pair that adds less is their own roughness
_SAME, _REDUNDANT = 0.999, 0.9  # correlations of ranks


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
            most = settings.most_columns(len({(feature.join, feature.column) for feature in offered}))
            method = settings.selection
            passed = self._by_gain(offered, most, deadline) if method == "gain" else self._by_relevance(offered, method)
            self._limit(passed, most, settings.max_per_table)
        return self._selection

    def _by_gain(self, offered: Sequence[Feature], most: int, deadline: Deadline) -> list[Feature]:
        """Features pass by their gain in trees, by their own relevance, or as one of a pair."""
        selection = self._selection
        offered, batch, gains = self._streamed(offered, deadline)
        gain = dict.fromkeys(offered, 0.0) | dict(zip(batch, gains.gain.clip(0).tolist(), strict=True))
        passed = {batch[n] for n in _beyond_chance(gains.sureness, len(offered))}
        # Trees miss weak effects among many columns and few rows. Relevance adds about a standard error at most.
        sureness = self._sureness(offered, relevances := self._relevances(offered))
        for number in _beyond_chance(sureness, _STRICTER * len(offered)):
            gain[offered[number]] += _BONUS * float(self._aims.var(axis=0).sum() * min(sureness[number] / 5, 1) ** 2)
            passed.add(offered[number])
        partners, everything = {}, [*self._own, *offered]
        least = _SLIGHT * float(gains.gain.clip(0).sum())
        for pair in (p for p in telling_pairs(self._ranks(everything), gains.residuals) if p.gain > least):
            first, second = everything[pair.first], everything[pair.second]
            for feature, partner in ((first, second), (second, first)):
                if feature.join:
                    gain[feature] += pair.gain
                    partners[feature] = f", together with {partner.name}"
                    passed.add(feature)
        total, covered, wanted = sum(gain[feature] for feature in offered if feature in passed) or 1.0, 0.0, []
        for feature in sorted(offered, key=lambda feature: -gain[feature]):
            share = selection.weights[feature] = gain[feature] / total
            reason = f"it brings {'only ' * (covered >= _ENOUGH)}{share:.1%} of the gain{partners.get(feature, '')}"
            selection.reasons[feature] = reason if feature in passed else "it helps no more than chance would"
            if feature in passed and covered < _ENOUGH:
                covered += share
                wanted.append(feature)
        if selection.cut_short:
            return wanted
        is_determined = (gains.residuals**2).mean() < _DETERMINED * self._aims.var(axis=0).mean()
        may_be_fewer = len(wanted) > 1 and bool(is_determined or _cliff([gain[feature] for feature in wanted]))
        if len(closer := self._closer(wanted, most, partners, may_be_fewer=may_be_fewer)) < len(wanted):
            return closer
        if not _MANY <= len(wanted) < most:
            return closer
        held_out, own = (dict(zip(batch, each.tolist(), strict=True)) for each in (gains.gain.clip(0), gains.fit))
        clues = [[each.get(feature, 0.0) for feature in offered] for each in (held_out, own)]
        return [*closer, *self._weak_ones(offered, np.array([*clues, relevances**2]), set(wanted), most)]

    def _closer(
        self, wanted: list[Feature], most: int, paired: Collection[Feature], *, may_be_fewer: bool
    ) -> list[Feature]:
        """A closer look takes more trees, so it is had only where it is likely to pay."""
        finalists, is_crowded = wanted[: most * 3 // 2 + 1], len(wanted) > most and len(self._rows) >= PLENTY
        if not (may_be_fewer or is_crowded):
            return wanted
        gains = self._gains(finalists)
        if may_be_fewer and len(fewer := self._trimmed(finalists, gains, paired)) < len(finalists):
            for feature in set(wanted) - set(fewer):
                self._selection.reasons[feature] += ", but the better columns predict as well without it"
            return fewer
        if not is_crowded:
            return wanted
        # With all finalists open to each tree, those that others make up for fall behind.
        order = sorted(range(len(finalists)), key=lambda n: (finalists[n] not in paired, -gains.gain[n]))
        return [*(finalists[number] for number in order), *wanted[len(finalists) :]]

    def _weak_ones(self, offered: Sequence[Feature], clues: Floats, taken: set[Feature], most: int) -> list[Feature]:
        """Where many columns help a little each, few pass a test, though together they count. These fill up.

        Half of all useless columns correlate less than the median of chance, and useful ones seldom do. That says how
        many bear on the target (Storey's estimate), if not which. It falls short for weak ones, so it is doubled.
        """
        amounts = [feature for feature in offered if not self._measured[feature].categorical]
        if not amounts:
            return []
        errors = np.abs(_standard(self._ranks(amounts)) @ _standard(self._aims.T[:1])[0]) * len(self._rows) ** 0.5
        bearing = 1 - 2 * float((errors < _MEDIAN_ERRORS).mean())
        if (bearing - 2 / len(amounts) ** 0.5) * len(offered) <= len(taken):
            return []
        merit = (clues / clues.sum(axis=1, keepdims=True).clip(1e-12)).sum(axis=0)
        others = [offered[n] for n in np.argsort(-merit, kind="stable") if offered[n] not in taken]
        weak = others[: min(most, int(2 * bearing * len(offered))) - len(taken)]
        self._selection.reasons |= dict.fromkeys(weak, "it is weak alone, but one of many that each help a little")
        return weak

    def _streamed(self, offered: Sequence[Feature], deadline: Deadline) -> tuple[list[Feature], list[Feature], Gains]:
        """Boosts a batch at a time, beside the best of the earlier ones. Gives all that it saw, and the last batch."""
        best: list[Feature] = []
        for end in range(_BATCH, len(offered) + _BATCH, _BATCH):
            batch = [*best, *offered[end - _BATCH : end]]
            gains = self._gains(batch, varied=True)
            best = [batch[n] for n in np.argsort(-gains.gain, kind="stable")[: _BATCH // 4] if gains.sureness[n] > 1]
            if deadline.passed and end < len(offered):
                self._selection.reasons |= dict.fromkeys(offered[end:], "the time ran out before its turn")
                self._selection.cut_short = True
                break
        return list(offered[:end]), batch, gains

    def _trimmed(self, wanted: list[Feature], gains: Gains, paired: Collection[Feature]) -> list[Feature]:
        """Drops the tail, at a sharp fall or else by halves, for as long as the rest predicts at least as well."""
        while len(wanted) > 1:
            order = np.argsort(-gains.gain, kind="stable")
            size = _cliff(gains.gain[order].tolist()) or (len(wanted) + 1) // 2
            best = {*(wanted[number] for number in order[:size]), *paired}
            if len(head := [feature for feature in wanted if feature in best]) == len(wanted):
                break
            if ((trial := self._gains(head)).residuals ** 2).sum() > (gains.residuals**2).sum():
                break
            wanted, gains = head, trial
        return wanted

    def _gains(self, batch: Sequence[Feature], *, varied: bool = False) -> Gains:
        columns = [self._measured[feature] for feature in (*self._own, *batch)]
        points = np.array([column.point[self._rows] for column in columns], np.float32).T.copy()
        categorical = [number for number, column in enumerate(columns) if column.categorical]
        gain, sureness, left, fit = held_out_gains(points, categorical, self._aims, varied=varied)
        return Gains(gain[len(self._own) :], sureness[len(self._own) :], left, fit[len(self._own) :])

    def _by_relevance(self, offered: Sequence[Feature], method: str) -> list[Feature]:
        """Takes each table's features as they come. MRMR sets each against those that it has by then."""
        selection, relevance = self._selection, self._relevances(offered)
        selection.weights = dict(zip(offered, relevance.tolist(), strict=True))
        passed = {offered[n] for n in _beyond_chance(self._sureness(offered, relevance), _STRICTER * len(offered))}
        merits: dict[Feature, float] = {}
        for _, arrived in groupby(offered, key=lambda feature: feature.join):
            for feature in sorted(arrived, key=lambda feature: -selection.weights[feature]):
                merit, taken = selection.weights[feature], [*self._own, *merits]
                reason = f"its relevance is {merit:.2f}"
                if feature not in passed:
                    reason += ", which chance could give"
                elif method != "mrmr" or not taken:
                    merits[feature] = merit
                elif (shared := self._correlations(feature, taken)).max() >= _REDUNDANT:
                    reason += f", but it correlates by {shared.max():.2f} with {taken[shared.argmax()].name}"
                else:
                    # Squares stand for mutual information, which they are in proportion to while it is small.
                    merits[feature] = merit**2 - float((shared**2).mean())
                    reason += f", and its redundancy {math.sqrt((shared**2).mean()):.2f}"
                selection.reasons[feature] = reason
        return sorted(merits, key=lambda feature: -merits[feature])

    def _relevances(self, features: Sequence[Feature]) -> Floats:
        """Spearman's correlation, with the class that it tells best. Categories have no order to correlate."""
        aims = self._aims if self._target.categorical else self._target.ranks[self._rows, None]
        aims = _standard(aims.T)

        def relevance(column: Measured) -> float:
            if column.categorical:
                return math.sqrt(tells(column, self._target, self._rows))
            return float(np.abs(aims @ _standard(column.ranks[None, self._rows])[0]).max())

        return np.array([relevance(self._measured[feature]) for feature in features])

    def _sureness(self, features: Sequence[Feature], relevances: Floats) -> Floats:
        """Relevance in standard errors. That of categories is a chi-square, made normal by Fisher's square root."""
        columns = [self._measured[feature] for feature in features]
        freedom = np.array([max(int(c.bins.max()) - 1, 1) if c.categorical else 0 for c in columns])
        squares = relevances**2 * len(self._rows)
        return np.where(freedom, np.sqrt(2 * (squares + freedom)) - np.sqrt((2 * freedom - 1).clip(0)), squares**0.5)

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


def _cliff(gains: Sequence[float]) -> int:
    """How many of the descending gains come before a sharp fall, or 0."""
    heights = np.clip(gains, 1e-3 * max(gains[0], 1e-9), None)
    falls = heights[:-1] / heights[1:] * (np.cumsum(heights)[:-1] >= _ABOVE_CLIFF * heights.sum())
    return int(np.argmax(falls >= _CLIFF)) + 1 if falls.max(initial=0) >= _CLIFF else 0


def _standard(rows: Floats | Matrix) -> Floats:
    centered = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centered / np.linalg.norm(centered, axis=1, keepdims=True).clip(1e-12), float)
