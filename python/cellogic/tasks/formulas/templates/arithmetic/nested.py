"""Nested arithmetic, by meeting in the middle.

To find t = a*b + c, the outer operation is undone (t - c) and looked up among all small expressions (a*b). The key
does not change when a vector is scaled or shifted, so constants need no search, and it moves little under rounding.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.expressions import Expression, evaluate
from cellogic.tasks.formulas.search import Proposal
from cellogic.tasks.formulas.templates.arithmetic.constants import Outline, completed
from cellogic.tasks.formulas.templates.arithmetic.features import ROWS, Features
from cellogic.tasks.formulas.templates.arithmetic.samples import FEWEST_ROWS, Sample, probes
from cellogic.tasks.formulas.templates.arithmetic.writing import minus, plus, times

_NOISE = 2e-11  # relative
_MOST_GOALS = 20_000
_MOST_GOALS_OF_A_TARGET = 5000
_MOST_COMPARISONS = 20_000
_SHORTLIST = 24  # matches of one target whose constants are weighed
_ROUNDING_BITS = 6
_MOST_TRIED, _MOST_PROPOSED = 4, 3  # for one target
_CLOSE_BITS = 5  # a rival that is longer than the best by more is not tried


class Outer(NamedTuple):
    """An outermost operation with one operand, and how to undo it."""

    undo: Callable[[Floats, Floats], Floats]
    build: Callable[[Expression, Expression], Expression]
    bits: float


OUTERS = (
    Outer(np.subtract, lambda inner, x: plus([inner, x]), 1.5),
    Outer(np.add, lambda inner, x: plus([inner, minus(x)]), 2),
    Outer(np.divide, times, 1.7),
    Outer(np.multiply, lambda inner, x: times(inner, Term("divide", 1.0, x)), 2.5),
    Outer(lambda target, x: x / target, lambda inner, x: times(x, Term("divide", 1.0, inner)), 3),
)
_ADDITIVE = 2  # how many of those, from the first, add or subtract


@dataclass(frozen=True, eq=False)
class _Goals:
    """Targets with some outer operations undone."""

    targets: Lines
    values: Floats
    nudged: Floats  # the values, had the target been greater by its unit of rounding
    bits: Floats
    steps: Lines  # for each operation undone, its number and then its operand's among the features

    @classmethod
    def of(cls, sample: Sample, targets: Lines) -> "_Goals":
        values = sample.numbers[targets, :ROWS]
        nudged = values + sample.units[targets, None]
        return cls(targets, values, nudged, np.zeros(len(targets)), np.zeros((len(targets), 0), np.int64))

    def __getitem__(self, which: Lines | Mask) -> "_Goals":
        return _Goals(*(getattr(self, field.name)[which] for field in fields(self)))

    def undone(self, features: Features, operands: Lines) -> "_Goals":
        """Each goal with each outer operation undone, whose operand is the feature at the same index."""
        x, cost = features.values[operands], self.bits + features.bits(operands, self.targets)
        return _Goals(
            np.tile(self.targets, len(OUTERS)),
            np.concatenate([outer.undo(self.values, x) for outer in OUTERS]),
            np.concatenate([outer.undo(self.nudged, x) for outer in OUTERS]),
            np.concatenate([cost + outer.bits for outer in OUTERS]),
            np.concatenate([np.column_stack([self.steps, np.full(len(x), n), operands]) for n in range(len(OUTERS))]),
        )


class _Match(NamedTuple):
    bits: float
    target: int
    is_backwards: bool
    steps: list[int]
    feature: int


def nested(sample: Sample, is_settled: Callable[[int], bool]) -> Iterator[Proposal]:
    """Formulas of up to three operands for every target, and longer ones for those that still have none."""
    if len(sample.places) < FEWEST_ROWS:
        return
    features = Features.of(sample)
    index, goals = _Index(features), _Goals.of(sample, sample.targets)
    once = _extended(goals, features, features.cells, _MOST_GOALS // (1 if sample.is_main else 3), both_sides=True)
    yield from _proposals(features, [*index.matches(goals), *index.matches(once)])
    left = np.array(
        [target for target in sample.targets[sample.is_varied[sample.targets]] if not is_settled(target)], np.int64
    )
    if not len(left) or len(sample.places) <= FEWEST_ROWS + 1:
        return
    goals, budget = _Goals.of(sample, left), min(_MOST_GOALS, _MOST_GOALS_OF_A_TARGET * len(left))
    # A table on its side, or a lesser group of its vectors, is far less likely to hold a long formula.
    budget //= 1 if sample.is_main else 6
    width = int((budget / 2 / len(left)) ** 0.5)
    once = _extended(goals, features, features.factors, width * len(left))
    twice = _extended(once, features, features.factors, budget // 2)
    paired = _extended(goals, features, features.nesting, budget // 2)
    yield from _proposals(features, [*index.matches(paired), *index.matches(twice)])


def _extended(goals: _Goals, features: Features, operands: Lines, most: int, both_sides: bool = False) -> _Goals:
    """Each goal, undone by as many of its likeliest operands as the budget allows."""
    targets, which = np.unique(goals.targets, return_inverse=True)
    each = most // (len(OUTERS) * max(1, len(goals.targets)))
    count = len(features.sample.vectors)
    cost = features.bits(operands[None], targets[:, None])
    cost[features.reads(operands[None], targets[:, None])] = np.inf
    # Of previous cells, only the target's own is worth undoing.
    ends = np.maximum(features.first[operands], features.second[operands])
    cost[(ends >= count) & (ends != targets[:, None] + count)] = np.inf
    if not both_sides:
        cost[features.last_read(operands) > targets[:, None]] = np.inf
    best = np.argsort(cost, axis=1)[:, :each]
    rows, ranks = np.nonzero(np.isfinite(np.take_along_axis(cost, best, axis=1))[which])
    return goals[rows].undone(features, operands[best[which[rows], ranks]])


def _centered(values: Floats) -> tuple[Floats, Floats]:
    """The values about their mean, and how far they spread: NaN if they do not."""
    rows = values.shape[1]
    mean = values @ np.full(rows, 1 / rows)
    centered = values - mean[:, None]
    spread = np.sqrt(np.einsum("ij,ij->i", centered, centered))
    return centered, np.where(spread > 1e-9 * np.abs(mean), spread, np.nan)


def _keys(values: Floats) -> tuple[Floats, Floats]:
    centered, spread = _centered(values)
    return np.abs(probes(values.shape[1]).T @ centered.T) / spread, spread


class _Index:
    """The features, in order of their keys."""

    def __init__(self, features: Features) -> None:
        self._features = features
        keys, _ = _keys(features.values)
        self._order = np.argsort(keys[0])[: np.count_nonzero(np.isfinite(keys[0]))]
        self._keys, self._first_keys = keys[:, self._order], keys[0]

    def matches(self, goals: _Goals) -> Iterator[_Match]:
        features, (keys, spread) = self._features, _keys(goals.values)
        errors = np.abs(goals.nudged - goals.values)
        exact = 1e-10 + _NOISE * np.abs(goals.values[:, 0]) / spread
        loose = np.sqrt(np.einsum("ij,ij->i", errors, errors) / errors.shape[1]) / spread
        # What is rounded coarsely is like too much else, unless nothing was undone.
        is_rounded = (loose < (0.03 if goals.steps.shape[1] else 0.25)) & (len(errors.T) > FEWEST_ROWS)
        goal, found, is_rounded = self._near(keys, exact, is_rounded * loose)
        keep = ~features.reads(found, goals.targets[goal])
        goal, found = goal[keep], found[keep]
        if not len(goal):
            return
        is_exact = np.abs(keys[0, goal] - self._first_keys[found]) <= exact[goal]
        guess = goals.bits[goal] + features.bits(found, goals.targets[goal]) + _ROUNDING_BITS * ~is_exact
        parts = (found, *goals.steps[goal].T[1::2])
        is_backwards = np.any([features.last_read(part) > goals.targets[goal] for part in parts], axis=0)
        # Each direction has its own quota, or later formulas read backwards would crowd out the target's own.
        quota = 2 * goals.targets[goal] + is_backwards
        best = _cheapest(quota, np.where(is_backwards & ~is_exact, np.inf, guess), 3 * _SHORTLIST)
        best = best[~_is_roundabout(features, goals.targets[goal[best]], goals.steps[goal[best]], found[best])]
        best = best[_cheapest(quota[best], guess[best], _SHORTLIST)]
        if not len(best):
            return
        goal, found, quota = goal[best], found[best], quota[best]
        goals, x = goals[goal], features.values[found]
        noise = _NOISE * (np.abs(goals.values) + spread[goal, None])
        cost = _constant_bits(goals.values, x, noise)
        # A formula that reads later vectors is mostly some other formula backwards, so it must be plain.
        may_scale = (features.kinds[found] == 0) & (not goals.steps.size)
        # Any two series are a constant apart, which shows nothing.
        is_plain = (quota % 2 == 1) | features.sample.is_series[goals.targets]
        cost[is_plain & (cost > 14 * may_scale)] = np.inf
        if (rough := is_rounded[goal] & ~is_plain & ~(cost < 12)).any():
            rounding = _constant_bits(goals.values[rough], x[rough], (noise + errors[goal])[rough]) + _ROUNDING_BITS
            cost[rough] = np.fmin(cost[rough], rounding)
        cost += goals.bits + features.bits(found, goals.targets)
        for at in _cheapest(quota, cost, _MOST_TRIED):
            yield _Match(
                cost[at], int(goals.targets[at]), bool(quota[at] % 2), goals.steps[at].tolist(), int(found[at])
            )

    def _near(self, keys: Floats, exact: Floats, loose: Floats) -> tuple[Lines, Lines, Mask]:
        """Pairs of a goal and a feature with like keys, and which goals could afford a loose look."""
        order = np.argsort(keys[0])[: np.count_nonzero(np.isfinite(keys[0]))]  # sorted look-ups are far quicker

        def windows(widths: Floats) -> tuple[Lines, Lines]:
            low, high = (np.searchsorted(self._keys[0], keys[0, order] + sign * widths[order]) for sign in (-1, 1))
            return low, high - low

        widths = exact + np.nan_to_num(loose)
        low, counts = windows(widths)
        if counts.sum() > _MOST_COMPARISONS:
            widths[order] = np.where(_is_affordable(counts), widths[order], exact[order])
            low, counts = windows(widths)
            counts[~_is_affordable(counts)] = 0
        goal = np.repeat(order, counts)
        at = np.arange(len(goal)) + np.repeat(low - np.cumsum(counts) + counts, counts)
        for key, own in zip(keys[1:], self._keys[1:], strict=True):
            keep = np.abs(key[goal] - own[at]) <= widths[goal]
            goal, at = goal[keep], at[keep]
        return goal, self._order[at], widths > exact


def _cheapest(groups: Lines, cost: Floats, most: int) -> Lines:
    """Which entries are among the cheapest few of their group."""
    order = np.lexsort((cost, groups))
    order = order[np.isfinite(cost[order])]
    cheapest: Lines = order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < most]
    return cheapest


def _is_roundabout(features: Features, targets: Lines, steps: Lines, found: Lines) -> Mask:
    """Formulas that hold only because a plainer one does, and that nobody would write."""
    count, parts = len(features.sample.vectors), [found, *steps.T[1::2]]
    ends = np.array([side[part] for part in parts for side in (features.first, features.second)])
    # With t = k*a, also t = (previous t) * a / (previous a).
    is_own = ends == targets + count
    is_roundabout: Mask = is_own.any(axis=0) & ((ends >= count) & ~is_own).any(axis=0)
    # With t = a*1.2, also t = a*0.2 + a. With t = a + c, also t = SUM(a:c) - b, and t = a*(1 + c/a).
    for step in range(steps.shape[1] // 2):
        operand = parts[step + 1]
        is_roundabout |= features.is_reciprocal(found) & features.reads(operand, features.first[found])
        for other in (found, *parts[step + 2 :]):
            is_sum = (steps[:, 2 * step] < _ADDITIVE) & features.is_linear(operand) & features.is_linear(other)
            for one, two in ((operand, other), (other, operand)):
                for side in (features.first, features.second):
                    is_roundabout |= is_sum & features.reads(one, side[two])
    return is_roundabout


def _is_affordable(counts: Lines) -> Mask:
    order, is_affordable = np.argsort(counts), np.zeros(len(counts), bool)
    is_affordable[order] = np.cumsum(counts[order]) <= _MOST_COMPARISONS
    return is_affordable


def _constant_bits(y: Floats, x: Floats, errors: Floats) -> Floats:
    """About what the constants cost in y = k*x + c, or infinity where no constants will do."""
    weights = errors**-2.0
    weights /= weights.sum(axis=1, keepdims=True)

    def dot(one: Floats, other: Floats) -> Floats:
        product: Floats = np.einsum("ij,ij,ij->i", one, other, weights)
        return product

    def holds(rest: Floats) -> Mask:
        return np.asarray((np.abs(rest) <= errors).all(axis=1))

    ones, error = np.ones_like(x), np.sqrt(dot(errors, errors)) / 2
    mean_x, mean_y = dot(x, ones), dot(y, ones)
    dx, dy = x - mean_x[:, None], y - mean_y[:, None]
    slope, ratio = dot(dx, dy) / dot(dx, dx), dot(x, y) / dot(x, x)
    is_ratio = holds(y - ratio[:, None] * x)
    factor, doubt = np.where(is_ratio, ratio, slope), error / np.sqrt(np.where(is_ratio, dot(x, x), dot(dx, dx)))
    offset, offset_doubt = mean_y - slope * mean_x, error + doubt * np.abs(mean_x)
    cost = np.where(np.abs(np.abs(factor) - 1) <= doubt, 0, 4 + 3.3 * _digits(factor, doubt, or_inverse=True))
    cost += np.where(np.abs(offset + factor) <= offset_doubt, 3, 4 + 3.3 * _digits(offset, offset_doubt)) * ~is_ratio
    cost = np.where(is_ratio | holds(dy - slope[:, None] * dx), cost + (factor < 0), np.inf)
    return np.where(holds(y - x), 0.0, cost)


def _digits(numbers: Floats, doubt: Floats, or_inverse: bool = False) -> Floats:
    """How many digits each number needs. Past six, it is no typed constant, but may be a total or the like."""
    scale = 10.0 ** np.arange(6)[:, None] / 10.0 ** np.floor(np.log10(np.abs(numbers)))
    needed: Floats = 1.0 + (np.abs(np.rint(numbers * scale) / scale - numbers) > doubt).sum(axis=0)
    return np.minimum(needed, _digits(1 / numbers, doubt / numbers**2)) if or_inverse else needed


def _proposals(features: Features, matches: list[_Match]) -> Iterator[Proposal]:
    groups: dict[tuple[int, bool], list[_Match]] = {}
    for match in sorted(matches):
        groups.setdefault((match.target, match.is_backwards), []).append(match)
    # Later vectors are likelier to be computed, so they go first in case time runs out.
    for (target, _), own in sorted(groups.items(), reverse=True):
        limit, proposed = np.inf, set[frozenset[int]]()
        for match in own[:_MOST_TRIED]:
            parts = [match.feature, *match.steps[1::2]]
            read = frozenset([*features.first[parts].tolist(), *features.second[parts].tolist()])
            if match.bits > limit or len(proposed) == _MOST_PROPOSED or read in proposed:
                continue
            for expression in completed(features.sample, target, _outline(features, match)):
                match expression:
                    case Term("add", (Term("cell"), 1)) if len(own) > 1 and features.sample.units[target] < 1:
                        continue  # a ratio, which nobody computes as a percent change plus one
                    case Term("cell"):
                        limit = match.bits
                limit = min(limit, match.bits + _CLOSE_BITS)
                proposed.add(read)
                yield Proposal(features.sample.vectors[target], expression)


def _outline(features: Features, match: _Match) -> Outline:
    steps = [(OUTERS[n], features.expression(x)) for n, x in zip(match.steps[::2], match.steps[1::2], strict=True)]
    operands = [evaluate(operand, features.sample.places).numbers for _, operand in steps]

    def undo(values: Floats) -> Floats:
        for (outer, _), operand in zip(steps, operands, strict=True):
            values = outer.undo(values, operand)
        return values

    def build(inner: Expression) -> Expression:
        for outer, operand in reversed(steps):
            inner = outer.build(inner, operand)
        return inner

    return Outline(features.expression(match.feature), undo, build)
