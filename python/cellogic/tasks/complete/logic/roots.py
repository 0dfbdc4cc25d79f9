"""Where a function of each gap is zero, among the numbers that its column could hold."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.tasks.complete.slots import Slot

Misses = Callable[[Floats], Floats]  # a number for each gap; NaN gives NaN

_MOST_SOLUTIONS = 3
_STEPS = 80
_TINY = 1e-7  # of a column's size: solutions as close as this are one


class Solutions(NamedTuple):
    """Stretches of numbers: a row for each, a column for each gap, and NaN where a gap has fewer."""

    low: Floats
    high: Floats

    @property
    def only(self) -> Floats:
        """The number, where there is just one."""
        low, high = np.fmin.reduce(self.low), np.fmax.reduce(self.high)
        return np.where(low == high, low, np.nan)

    def part(self, gaps: Lines) -> "Solutions":
        return Solutions(self.low[:, gaps], self.high[:, gaps])

    def nearest(self, numbers: Floats) -> Floats:
        """Each number moved to the closest solution, if its gap has any."""
        inside = np.clip(numbers, self.low, self.high)
        closest = np.nan_to_num(np.abs(inside - numbers), nan=np.inf).argmin(axis=0)
        moved = inside[closest, np.arange(len(numbers))]
        return np.where(np.isnan(moved), numbers, moved)

    def within(self, other: "Solutions") -> "Solutions":
        """Those that the other has too. Where the two share none, these stand."""
        low, high = np.maximum(self.low[:, None], other.low), np.minimum(self.high[:, None], other.high)
        is_shared = (low <= high + 1e-9 * np.abs(high)).reshape(-1, low.shape[2])
        sides = []
        for both, own, theirs in ((np.minimum(low, high), self.low, other.low), (high, self.high, other.high)):
            alone = np.vstack([own, np.where(np.isnan(own).all(axis=0), theirs, np.nan)])
            shared = np.where(is_shared, both.reshape(is_shared.shape), np.nan)
            sides.append(np.vstack([shared, np.where(is_shared.any(axis=0), np.nan, alone)]))
        is_used = ~np.isnan(sides[0]).all(axis=1) | (np.arange(len(sides[0])) == 0)
        return Solutions(sides[0][is_used], sides[1][is_used])


def solve(misses: Misses, slot: Slot, count: int) -> Solutions:
    """A negative solution counts only if the column has such numbers, or if there is no other."""
    seen = slot.seen if len(slot.seen) else np.array([0.0, 1.0])
    size = float(np.ptp(seen) or abs(seen[0]) or 1)
    inner, steps = np.quantile(seen, [0, 0.25, 0.5, 0.75, 1], method="nearest"), size * np.array([1, 1e3])
    is_positive = seen[0] >= 0
    below = [0.0, (seen[0] or size) * 1e-6] if is_positive else seen[0] - steps
    found = _scan(misses, slot, np.unique([*below, *inner, *(seen[-1] + steps)]), np.ones(count, bool), size)
    if is_positive and (is_left := np.isnan(found.low).all(axis=0) & ~np.isnan(misses(np.full(count, inner[2])))).any():
        negative = _scan(misses, slot, np.array([-1e3 * size, -size, -1e-6 * size, 0.0]), is_left, size)
        return Solutions(np.vstack([found.low, negative.low]), np.vstack([found.high, negative.high]))
    return found


def _scan(misses: Misses, slot: Slot, marks: Floats, asked: Mask, size: float) -> Solutions:
    values = np.array([misses(np.where(asked, mark, np.nan)) for mark in marks])
    signs, gaps = np.sign(values), np.arange(len(asked))
    starts = (signs == 0) & ~np.vstack([np.zeros_like(asked), signs[:-1] == 0])
    starts[:-1] |= signs[:-1] * signs[1:] < 0
    is_crowded, stretches = starts.sum(axis=0) > _MOST_SOLUTIONS, []
    for _ in range(int(np.clip(starts.sum(axis=0).max(), 1, _MOST_SOLUTIONS))):
        at, has = starts.argmax(axis=0), starts.any(axis=0)
        starts[at, gaps] = False
        after = np.minimum(at + 1, len(marks) - 1)
        root = _root(misses, np.where(has, marks[at], np.nan), marks[after], values[at, gaps], values[after, gaps])
        stretches.append(_stretch(misses, slot, root, marks, signs, size))
    low, high = (np.array(side) for side in zip(*stretches, strict=True))
    high[-1, is_crowded], low[-1, is_crowded] = np.inf, marks[0]
    return Solutions(low, high)


def _root(misses: Misses, left: Floats, right: Floats, at_left: Floats, at_right: Floats) -> Floats:
    """False position, which is done in one step if the formula is linear, and bisection in turn with it."""
    root = np.where(at_left == 0, left, np.nan)
    is_open = ~np.isnan(left) & np.isnan(root)
    for step in range(_STEPS):
        if not is_open.any():
            break
        with np.errstate(all="ignore"):
            share = 0.5 if step % 2 else at_left / (at_left - at_right)
        middle = np.where(is_open, left + share * (right - left), np.nan)
        miss = misses(middle)
        root = np.where(is_open & (miss == 0), middle, root)
        is_left = miss * at_left > 0
        left, at_left = np.where(is_left, middle, left), np.where(is_left, miss, at_left)
        right, at_right = np.where(is_left, right, middle), np.where(is_left, at_right, miss)
        is_open &= (np.abs(miss) > 0) & (right - left > 1e-14 * np.abs(right))
    return root


def _stretch(
    misses: Misses, slot: Slot, root: Floats, marks: Floats, signs: Floats, size: float
) -> tuple[Floats, Floats]:
    """The ends of the solutions around a root. If any has the column's own decimals, only such ones count."""
    if np.isnan(root).all():
        return root, root
    step = np.full(len(root), _TINY * size)
    is_round = np.zeros(len(root), bool)
    if slot.scale:
        nearest = slot.rounded(root)
        is_round = misses(nearest) == 0
        if not (is_round | np.isnan(root)).all():
            other = slot.rounded(nearest + np.sign(root - nearest) / slot.scale)
            nearest = np.where(is_round, nearest, other)
            is_round = misses(nearest) == 0
        root, step = np.where(is_round, nearest, root), np.where(is_round, 1 / slot.scale, step)
    ends = []
    for way in (-1, 1):
        beyond = np.where((way * (marks[:, None] - root) > 0) & (signs != 0), way * marks[:, None], np.inf)
        reach = _last_zero(misses, root, way * step, np.ceil((beyond.min(axis=0) - way * root) / step))
        end = root + way * step * reach
        ends.append(np.where(is_round, slot.rounded(end), end))
    return ends[0], ends[1]


def _last_zero(misses: Misses, root: Floats, step: Floats, outside: Floats) -> Floats:
    """How many steps from the root still solve, given a count that does not."""
    inside: Floats = (misses(root + step) == 0).astype(float)
    outside = np.where(inside > 0, outside, 1.0)
    inside[np.isinf(outside)] = np.inf
    while len(open_gaps := _apart(inside, outside)):
        middle = np.full(len(root), np.nan)
        # Rounding leaves only a few steps, so those are tried first.
        middle[open_gaps] = np.minimum((inside[open_gaps] + outside[open_gaps]) // 2, 4 * inside[open_gaps])
        solves = misses(root + step * middle) == 0
        inside = np.where(solves, middle, inside)
        outside = np.where(solves | np.isnan(middle), outside, middle)
    return inside


def _apart(inside: Floats, outside: Floats) -> Lines:
    return np.flatnonzero(outside > inside + 1)
