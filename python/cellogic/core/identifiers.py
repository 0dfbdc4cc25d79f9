"""Tells the columns that name or count the rows from those that say something of them."""

import re

import numpy as np

from cellogic.cells.table import Column

_ID_WORDS = {"id", "uuid", "guid", "key", "index", "idx", "no", "nr", "number", "code", "ref", "row", "serial", "#"}
_SURE_ID_WORDS = {"id", "uuid", "guid"}


def is_named_as_id(name: str) -> bool:
    """
    >>> [is_named_as_id(name) for name in ("Order no.", "customerId", "Year")]
    [True, True, False]
    """
    return _last_word(name) in _ID_WORDS


def is_id(column: Column) -> bool:
    """By its name, or because it counts the rows."""
    last = _last_word(column.name)
    if last in _SURE_ID_WORDS:
        return True
    if column.kind not in ("integer", "number", "text", "mixed"):
        return False
    values = column.values.dropna()
    if column.kind in ("text", "mixed"):
        return last in _ID_WORDS and values.is_unique
    numbers = values.to_numpy(float)
    if not np.isfinite(numbers).all() or (numbers % 1).any() or not values.is_unique:
        return False
    steps = np.diff(numbers)
    counts_rows = len(numbers) >= 4 and (steps == 1).all()
    fills_a_range = len(numbers) >= 20 and np.ptp(numbers) < 1.25 * len(numbers)
    return bool(last in _ID_WORDS or counts_rows or fills_a_range)


def _last_word(name: str) -> str:
    words = re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return str(words[-1]) if words else ""
