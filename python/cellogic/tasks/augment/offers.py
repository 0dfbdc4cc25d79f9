"""The features that a joined table has to offer."""

from collections.abc import Iterator

import numpy as np

from cellogic.cells.table import Column
from cellogic.tasks.augment.joining import Joiner
from cellogic.tasks.augment.paths import Feature, Join, Summary

_COUNTED_VALUES = 8  # of a category, the commonest
_SUMMARIES: dict[str, tuple[Summary, ...]] = {
    "integer": ("mean", "sum", "min", "max"),
    "number": ("mean", "sum", "min", "max"),
    "date": ("min", "max"),
    "datetime": ("min", "max"),
}
_FEWEST_NUMBERED = 20


def features_from(join: Join, joiner: Joiner) -> Iterator[Feature]:
    key, table = join.relationship.right_column, joiner.tables[join.table]
    if join.fanout == "many":
        yield Feature(join, key, "count")
    for column in (column for column in table.columns if column.name not in join.relationship.right_columns):
        if not join.aggregated:
            yield Feature(join, column.name)
        elif column.kind in ("text", "boolean"):
            counts = joiner.categories(column).value_counts().head(_COUNTED_VALUES)
            yield from (Feature(join, column.name, "count_of", value) for value in counts[counts > 1].index.tolist())
        else:
            yield from (Feature(join, column.name, summary) for summary in _SUMMARIES.get(column.kind, ()))


def numbers_rows(column: Column) -> bool:
    """Whether it holds each whole number of a range once, as ids that were given out in turn do."""
    if column.kind not in ("integer", "number") or len(numbers := column.numbers) < _FEWEST_NUMBERED:
        return False
    return bool(np.ptp(numbers) == len(numbers) - 1 and (np.diff(np.sort(numbers)) == 1).all())
