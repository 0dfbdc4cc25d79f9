"""Sets of rows or positions, as ascending arrays.

numpy's own set operations hash every value, which takes most of a second for a million rows. Rows nearly always come
in order, and a stable sort of those is one pass.
"""

import numpy as np
from numpy.typing import ArrayLike

from cellogic.cells.grid import Lines


def union(*parts: ArrayLike) -> Lines:
    """
    >>> union([5, 2, 5], [], [3, 2]).tolist()
    [2, 3, 5]
    """
    lines: Lines = np.concatenate([np.asarray(part, np.int64) for part in ((), *parts)])
    lines.sort(kind="stable")
    is_first = np.ones(len(lines), bool)
    is_first[1:] = lines[1:] != lines[:-1]
    return lines[is_first]


def intersection(lines: ArrayLike, others: ArrayLike) -> Lines:
    """
    >>> intersection([5, 2, 5, 7], [7, 9, 5]).tolist()
    [5, 7]
    """
    return (own := union(lines))[np.isin(own, others)]


def difference(lines: ArrayLike, others: ArrayLike) -> Lines:
    """
    >>> difference([5, 2, 5, 7], [7, 9]).tolist()
    [2, 5]
    """
    return (own := union(lines))[~np.isin(own, others)]


def listed(lines: Lines | range) -> Lines:
    """numpy would go through a range one number at a time."""
    return np.arange(lines.start, lines.stop) if isinstance(lines, range) else lines
