"""The conditions that a rule may put on one column, and the cuts that give them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count, pairwise
from math import ceil, floor, log10
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Column
from cellogic.engines import Term
from cellogic.tasks.cluster.features import Feature, Quantity

Cut = tuple[float, Callable[[], tuple[Mask, Mask]]]  # what it explains, and the codes on each side, which few need

_MOST_VALUES = 50  # of a text column; the rarer ones go together
_SHORT_LIST = 3


@dataclass(frozen=True, eq=False)
class Scale:
    """An ordered column. Code 0 is a blank, and the others are its distinct values, ascending."""

    column: Column
    codes: Lines
    rows: Lines  # for each code from 1, a row of the table that has it

    @property
    def size(self) -> int:
        return len(self.rows) + 1

    def blank_cut(self, is_blank: Mask, points: Floats, least: int) -> Iterator[Cut]:
        """The blanks against the rest."""
        if least <= is_blank.sum() <= len(points) - least and not self._has_strays:
            yield _gain(points[is_blank]) + _gain(points[~is_blank]), lambda: (self._span(0, 1), self._span(1))

    def sides(self, low: int, high: int) -> tuple[Mask, Mask]:
        """A threshold between two codes goes in the widest stretch that no row of the table has."""
        first = low + 1 + int(np.diff(self._line[low - 1 : high]).argmax())
        return self._span(1, first), self._span(first)

    def condition(self, allowed: Mask) -> Term:
        low, high = np.flatnonzero(allowed)[[0, -1]].tolist()
        tests = [Term("at_least", self._below(low))] if low > 1 else []
        tests += [Term("less_than", self._below(high + 1))] if 0 < high < self.size - 1 else []
        test = Term("both", *tests) if len(tests) > 1 else tests[0] if tests else "filled" if high else "blank"
        return Term("value", self.column.name, test)

    def _span(self, start: int, stop: int | None = None) -> Mask:
        allowed = np.zeros(self.size, bool)
        allowed[start:stop] = True
        return allowed

    @cached_property
    def _has_strays(self) -> bool:
        """Whether code 0 also stands for words among the numbers, which are not blank."""
        return bool(self.column.values[self.codes == 0].notna().any())

    @cached_property
    def _line(self) -> Floats:
        return _ordered(self.column)[self.rows]

    def _below(self, code: int) -> Any:
        """A threshold that this value meets and the one before does not."""
        if self.column.kind in ("integer", "number", "mixed"):
            return roundest(*self._line[code - 2 : code].tolist())
        value = self.column.values.iloc[self.rows[code - 1]]
        if isinstance(value, pd.Timestamp):
            return value.date() if self.column.kind == "date" else value.floor("s").to_pydatetime()
        return value.to_pytimedelta() if isinstance(value, pd.Timedelta) else value


@dataclass(frozen=True, eq=False)
class Kinds:
    """A column of categories. Code 0 is a blank, and the last one is every rare value."""

    column: Column
    codes: Lines
    spellings: list[list[object]]  # for each code between those

    @property
    def size(self) -> int:
        return len(self.spellings) + 2

    def cuts(self, rows: Lines, points: Floats, least: int) -> Iterator[Cut]:
        """The best value against the rest, and the best two groups of values."""
        present, codes, counts = np.unique(self.codes[rows], return_inverse=True, return_counts=True)
        if len(present) < 2:
            return
        sums = np.column_stack([np.bincount(codes, column) for column in points.T])
        alone = (sums**2).sum(axis=1) / counts + ((sums.sum(axis=0) - sums) ** 2).sum(axis=1) / (len(rows) - counts)
        means = sums / counts[:, None] - points.mean(axis=0)
        order = np.argsort(means @ np.linalg.svd(means * np.sqrt(counts)[:, None], full_matrices=False)[2][0])
        grouped = _gains(sums[order].cumsum(axis=0), counts[order].cumsum(), least)
        alone[(counts < least) | (len(rows) - counts < least)] = -1
        for gains, side in ((alone, [alone.argmax()]), (grouped, order[: grouped.argmax() + 1])):
            if gains.max() >= 0:
                inside = np.isin(np.arange(self.size), present[side])
                outside = np.isin(np.arange(self.size), present) & ~inside
                shorter, longer = sorted((inside, outside), key=np.sum)
                yield float(gains.max()), partial(_listed_sides, shorter, longer)

    def condition(self, allowed: Mask) -> Term:
        if not allowed[1:].any() or (allowed[1:].all() and not allowed[0]):
            return Term("value", self.column.name, "blank" if allowed[0] else "filled")
        named = ~allowed if allowed[-1] else allowed
        values = [_as_fact(value) for code in np.flatnonzero(named[1:-1]) for value in self.spellings[code]]
        values += [""] * int(named[0])
        test = Term("value", self.column.name, Term("one_of", values) if len(values) > 1 else Term("equal", *values))
        return Term("not", test) if allowed[-1] else test


Attribute = Scale | Kinds


def _listed_sides(shorter: Mask, longer: Mask) -> tuple[Mask, Mask]:
    """A short list is named. Of two long ones, the longer is "the others"."""
    return shorter, longer if longer.sum() <= _SHORT_LIST else ~shorter


def thresholds(codes: Lines, points: Floats, least: int) -> Iterator[tuple[int, float, int, int]]:
    """For all scales at once: each one that can be cut, what its best cut explains, and the codes next to that.

    `codes` are scales by rows, and `points` rows by directions.
    """
    if (count := len(points)) < 2 * least:
        return
    order = np.argsort(codes, axis=1, kind="stable")
    codes = np.sort(codes, axis=1, kind="stable")
    # A run is the rows that share a code on a scale. One sparse product sums them all.
    begins = np.flatnonzero(np.diff(codes.astype(np.int32), axis=1, prepend=-1))
    runs = sparse.csr_array((np.ones(order.size), order.ravel(), np.append(begins, order.size)), (len(begins), count))
    is_filled = codes.ravel()[begins] > 0  # a blank is on neither side
    before = np.zeros((len(begins) + 1, points.shape[1]))
    np.cumsum(runs @ points, axis=0, out=before[1:])
    firsts = np.searchsorted(begins, np.arange(len(codes) + 1) * count)
    starts, scales = firsts[:-1] + ~is_filled[firsts[:-1]], begins // count
    below, above = begins - np.append(begins, 0)[starts][scales], (scales + 1) * count - begins
    lower = before[:-1] - before[starts].take(scales, axis=0)
    upper = before[firsts[1:]].take(scales, axis=0) - before[:-1]
    can_cut = is_filled & (below >= least) & (above >= least)
    gains = np.where(can_cut, _squares(lower) / below.clip(1) + _squares(upper) / above, -1)
    for scale, (first, stop) in enumerate(pairwise(firsts.tolist())):
        if can_cut[run := first + int(gains[first:stop].argmax())]:
            yield scale, float(gains[run]), int(codes.flat[begins[run] - 1]), int(codes.flat[begins[run]])


def attribute_of(feature: Feature, column: Column) -> Attribute:
    if isinstance(feature, Quantity):
        line = _ordered(column)
        filled = np.flatnonzero(np.isfinite(line))
        _, first, ranks = np.unique(line[filled], return_index=True, return_inverse=True)
        codes = np.zeros(len(line), np.int64)
        codes[filled] = ranks + 1
        return Scale(column, codes, filled[first])
    texts = labels(column)
    common = texts.value_counts().sort_index().sort_values(ascending=False, kind="stable").index[:_MOST_VALUES]
    places = common.sort_values().get_indexer(pd.Index(texts))
    codes = np.where(texts.isna(), 0, np.where(places < 0, len(common), places) + 1)
    return Kinds(column, codes, [column.values[codes == n + 1].drop_duplicates().tolist() for n in range(len(common))])


def roundest(low: float, high: float) -> float:
    """A short number above `low` and at most `high`: near their middle, unless they are whole numbers in a row.

    >>> roundest(1.9, 3.0), roundest(3, 4), roundest(0.121, 0.139), roundest(1020, 4990)
    (2.5, 4, 0.13, 3000)
    """
    if high - low == 1 and high % 1 == 0:
        return int(high)
    margin = (high - low) / 4
    for digits in count(-ceil(log10(high - low)) - 1):
        if low + margin <= (short := round(low / 2 + high / 2, digits)) <= high - margin and short > low:
            return int(short) if short == floor(short) and abs(short) < 2**53 else short
        if digits > 330:
            break
    return high


def _ordered(column: Column) -> Floats:
    """As a rule compares the values: an infinite number is no blank."""
    unit, values = amounts(column)
    return column.numbers.clip(-1e150, 1e150) if unit == "number" else values


def _as_fact(value: object) -> object:
    """In a table's facts, a whole float is an integer."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**63 else value


def _squares(sums: Floats) -> Floats:
    found: Floats = np.einsum("ij,ij->i", sums, sums)
    return found


def _gain(points: Floats) -> float:
    return float((points.sum(axis=0) ** 2).sum() / len(points))


def _gains(sums: Floats, counts: Lines, least: int) -> Floats:
    """The squares that each cut explains, from running totals, or -1 where a side is too small."""
    if len(counts) < 2:
        return np.empty(0)
    below, above = counts[:-1], counts[-1] - counts[:-1]
    rest = sums[-1] - sums[:-1]
    gains = _squares(sums[:-1]) / below + _squares(rest) / above
    return np.where((below >= least) & (above >= least), gains, -1)
