"""Pairs of columns that help only together. No tree starts such a split on purpose, so all products are tried."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.tasks.augment.boosting import Matrix

_WORK = 1e11  # multiplications, which take a few seconds; fewer rows are used to stay within them
_FEWEST_ROWS = 500
_BLOCK = 1000
_MOST_PAIRS = 20
_FALSE_ALARMS = 0.01  # the chance that any pair is found in noise


class Pair(NamedTuple):
    first: int
    second: int
    gain: float  # in squared error


def telling_pairs(ranks: Matrix, residuals: Floats) -> Iterator[Pair]:
    """The pairs whose product explains residuals beyond chance, best first. `ranks` has a row for each column."""
    width, aims = len(ranks), residuals.shape[1]
    rows = min(len(residuals), max(_FEWEST_ROWS, int(2 * _WORK / (width * width * aims))))
    ranks = ranks[:, :rows]
    bar = np.sqrt(2 * np.log(width * width * aims / _FALSE_ALARMS))
    for left in residuals[:rows].T.astype(np.float32):
        left = left - left.mean()
        for first, second in _strongest(ranks, left, 0.7 * bar * float(np.sqrt(left @ left))):
            product = ranks[first] * ranks[second]
            product -= product.mean()
            found = float(product @ left)
            if abs(found) > bar * np.sqrt(float(((product * left) ** 2).sum())):
                yield Pair(first, second, found**2 / float(product @ product) * len(residuals) / rows)
                left = left - product * (found / float(product @ product))


def _strongest(ranks: Matrix, residuals: Matrix, least: float) -> list[tuple[int, int]]:
    found: list[tuple[float, int, int]] = []
    for start in range(0, len(ranks), _BLOCK):
        sums = np.triu(np.abs((ranks[start : start + _BLOCK] * residuals) @ ranks[start:].T), 1)
        firsts, seconds = np.nonzero(sums > least)
        best = np.argsort(-sums[firsts, seconds], kind="stable")[:_MOST_PAIRS]
        found += [(-float(sums[firsts[n], seconds[n]]), start + int(firsts[n]), start + int(seconds[n])) for n in best]
    return [(first, second) for _, first, second in sorted(found)[:_MOST_PAIRS]]
