"""Columns as numbers on the sampled rows, and how much one of them says about another."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellogic.cells.arrays import Floats
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Column

_BINS = 32
_MOST_CATEGORIES = 200
_FEWEST_SHARED = 10  # rows in which two columns both have a value, to be compared
_COMPARED = 2000  # rows: enough to tell a stand-in
_SAME_CATEGORIES, _SAME_ORDER = 0.9, 0.995


def encoded(column: Column) -> tuple[Floats, bool]:
    """The values, with NaN for a gap, and whether they are codes of categories, the commonest first."""
    numbers = amounts(column)[1]
    is_amount = column.kind not in ("text", "boolean", "mixed")
    if is_amount or (column.kind == "mixed" and 2 * np.isfinite(numbers).sum() > column.values.count()):
        return numbers, False
    codes, names = pd.factorize(labels(column))
    places = np.argsort(np.argsort(-np.bincount(codes[codes >= 0], minlength=len(names)), kind="stable"))
    return np.append(places, np.nan)[codes], True


@dataclass(frozen=True, eq=False)
class Measured:
    numbers: Floats
    categorical: bool

    @cached_property
    def _places(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Each row's place among the distinct values, or -1, and how many rows each value has."""
        known = ~np.isnan(self.numbers)
        places = np.full(len(known), -1)
        _, places[known], counts = np.unique(self.numbers[known], return_inverse=True, return_counts=True)
        return places, counts

    @property
    def distinct(self) -> int:
        return len(self._places[1])

    @property
    def present(self) -> int:
        return int(self._places[1].sum())

    @cached_property
    def ranks(self) -> NDArray[np.float32]:
        """With mean 0 and deviation 1, and 0 at a gap."""
        places, counts = self._places
        ranks = np.append(np.cumsum(counts) - (counts + self.present) / 2, 0)[places]
        return np.asarray(ranks / (ranks.std() or 1), np.float32)

    @cached_property
    def bins(self) -> NDArray[np.int16]:
        """Categories, or ranges with about as many rows each, from 1 up. A gap is 0."""
        places, counts = self._places
        if self.categorical or len(counts) <= _BINS:
            return (places + 1).clip(max=_MOST_CATEGORIES).astype(np.int16)
        return np.append(1 + (np.cumsum(counts) - counts) * _BINS // self.present, 0)[places].astype(np.int16)

    @property
    def point(self) -> Floats:
        """As boosting takes it: rare categories are one, and numbers are ranks, which cannot overflow."""
        if self.categorical:
            return self.numbers.clip(max=_MOST_CATEGORIES)
        return np.where(np.isnan(self.numbers), np.nan, self.ranks)


def tells(one: Measured, other: Measured, rows: Any = slice(_COMPARED)) -> float:
    """The share of the other's variation that knowing one explains, less what chance would: from 0 to 1.

    This is Goodman and Kruskal's tau for categories, and the correlation ratio of the ranks for numbers.
    """
    groups = one.bins[rows].astype(np.intp)
    sizes = np.bincount(groups)
    total, used = len(groups), np.count_nonzero(sizes)
    if other.categorical:
        kinds = other.bins[rows]
        width = int(kinds.max()) + 1
        sums = np.bincount(groups * width + kinds, minlength=len(sizes) * width).reshape(-1, width).astype(float)
        squares = float(total)
    else:
        ranks = other.ranks[rows].astype(float)
        sums, squares = np.bincount(groups, ranks)[:, None], float(ranks @ ranks)
    spread = squares - (sums.sum(axis=0) ** 2).sum() / total
    unexplained = squares - ((sums**2).sum(axis=1) / sizes.clip(1)).sum()
    if spread < 1e-9 or total <= used:
        return 0.0
    return float(np.clip(1 - unexplained / (total - used) / (spread / (total - 1)), 0, 1))


def is_copy(one: Measured, other: Measured, *, recoded: bool = True) -> bool:
    """Whether each gives the other away, whatever the labels or the unit, and but for a few cells.

    Without `recoded`, only numbers in the same order count.
    """
    fewer, more = sorted((one.distinct, other.distinct))
    if more > 2 * fewer + 2 and fewer <= _BINS:
        return False
    shared = np.flatnonzero((one.bins > 0) & (other.bins > 0))  # all rows, or a rare class might not be among them
    if len(shared) < _FEWEST_SHARED:
        shared = shared[:0]
    if not one.categorical and not other.categorical and len(shared):
        first, second = (each.ranks[shared] - each.ranks[shared].mean() for each in (one, other))
        if float(first @ second) ** 2 > _SAME_ORDER * float(first @ first) * float(second @ second):
            return True
    if not recoded or (not one.categorical and not other.categorical):
        return False
    # As categories, with the gaps counted (a tick or a blank) and without them (a copy of some rows).
    one, other = (each if each.categorical else Measured(each.numbers, True) for each in (one, other))
    choices = [slice(None), *([shared] if 0 < len(shared) < len(one.bins) else [])]
    return any(min(tells(one, other, rows), tells(other, one, rows)) >= _SAME_CATEGORIES for rows in choices)
