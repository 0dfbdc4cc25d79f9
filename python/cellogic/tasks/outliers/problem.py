"""What the search is asked, and what it answers."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.core.result import Status

Subspace = tuple[int, ...]
WORTHLESS = -(10**12)


def gap_worth(gap: ArrayLike) -> Lines:
    return np.asarray(np.rint(1000 * np.log(gap)), np.int64)


@dataclass(frozen=True, eq=False)
class Problem:
    normal: Floats  # rows by columns, with NaN for a blank
    red: Floats
    most: int  # neighbors that are counted
    widest: int  # columns in a subspace
    budget: int = 0
    subspaces: int = 1
    column_cost: float = 0.0  # the share by which one more column must widen the gap

    @property
    def column_price(self) -> int:
        return int(gap_worth(1 + self.column_cost))

    def worth(self, gap: ArrayLike, width: ArrayLike) -> Lines:
        """The first two of clingo's preferences, as one number."""
        worth = (gap_worth(np.maximum(gap, 1)) - self.column_price * np.asarray(width)) * 1000 - np.asarray(width)
        return np.where(np.greater(gap, 0), worth, WORTHLESS)

    def sample(self, size: int) -> Self:
        rows = np.random.default_rng(0).permutation(len(self.normal))[:size]
        return replace(self, normal=self.normal[rows], budget=ceil(self.budget * len(rows) / len(self.normal)))


@dataclass(frozen=True, eq=False)
class Description:
    radii: dict[Subspace, float]
    few: int  # no red row has more neighbors, in one subspace at least
    many: int  # no normal row that is kept has fewer, in any
    aside: Lines  # places among the normal rows
    status: Status = "optimal"

    @property
    def gap(self) -> int:
        return self.many - self.few

    @property
    def width(self) -> int:
        return sum(map(len, self.radii))
