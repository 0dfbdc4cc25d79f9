"""Left joins as arrays of row numbers. Learning and replay both get their values here."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Column, Table
from cellogic.schema import Relationship, matches
from cellogic.tasks.augment.paths import Fanout, Feature, Join

Rows = NDArray[np.intp]

_GLANCE = 500  # rows that show, as a rule, that a table does not merely repeat itself
_SECONDS_A_DAY = 86_400


class Joiner:
    """Joins tables to one base table, and keeps what it has matched. No join is ever written out row by row."""

    def __init__(self, tables: Mapping[str, Table], base: Table, counted: Collection[Relationship] = ()) -> None:
        """`counted` are known to lead to many rows, so there two equal rows are two events, not one written twice."""
        self.tables, self.base, self._counted = tables, base, counted
        self._matched: dict[Relationship, tuple[Rows, Rows, Fanout]] = {}
        self._rows: dict[Join, Rows] = {}
        self._categories: dict[Column, pd.Series[Any]] = {}

    def fanout(self, relationship: Relationship) -> Fanout:
        return self._match(relationship)[2]

    def repeating(self, relationship: Relationship) -> float:
        """The share of the joined table's rows whose key an earlier row has too."""
        return float(_repeats(self._match(relationship)[1]).mean())

    def clash(self, relationship: Relationship) -> str:
        """The address of the first such key."""
        table, position = self.tables[relationship.right], int(_repeats(self._match(relationship)[1]).argmax())
        return table.address(position, table.column(relationship.right_column))

    def rows(self, join: Join) -> Rows:
        """For each base row, its one row in the joined table, or -1."""
        if join not in self._rows:
            left, right, _ = self._match(join.relationship)
            row_of = np.full(len(right) + 1, -1)
            row_of[right[right >= 0]] = np.flatnonzero(right >= 0)
            self._rows[join] = row_of[left] if join.parent is None else _take(row_of[left], self.rows(join.parent), -1)
        return self._rows[join]

    def reached(self, join: Join) -> Mask:
        """Which base rows have a row in the joined table."""
        if join.aggregated:
            return self._total(join, np.ones(len(self.tables[join.table]))) > 0
        return self.rows(join) >= 0

    def source(self, feature: Feature) -> Column:
        return (self.tables[feature.join.table] if feature.join else self.base).column(feature.column)

    def categories(self, column: Column) -> "pd.Series[Any]":
        """The cells as they are counted: text in lower case, and without outer spaces."""
        if column not in self._categories:
            self._categories[column] = (labels(column) if column.kind == "text" else column.values).astype("category")
        return self._categories[column]

    def values(self, feature: Feature) -> "pd.Series[Any]":
        """The feature's column, as the user gets it."""
        column = self.source(feature)
        if feature.join is None:
            return column.values
        if feature.summary == "value":
            rows, cells = self.rows(feature.join), column.values
            if cells.dtype.kind in "iub" and (rows < 0).any():  # a gap must not turn whole numbers into floats
                cells = cells.convert_dtypes()
            return pd.Series(cells.array.take(rows, allow_fill=True), name=feature.name)
        numbers = pd.Series(self.summary(feature), name=feature.name)
        if feature.summary in ("count", "count_of"):
            return numbers.astype("int64")
        if column.kind in ("date", "datetime"):
            moments = pd.to_datetime((numbers * _SECONDS_A_DAY).round(), unit="s")
            zone = getattr(column.values.dtype, "tz", None)
            return moments.dt.tz_localize("UTC").dt.tz_convert(zone) if zone else moments
        return numbers

    def summary(self, feature: Feature) -> Floats:
        """An aggregate over the rows that each base row reaches. Dates are in days."""
        join, column = feature.join, self.source(feature)
        assert join is not None
        if feature.summary == "count":
            return self._total(join, np.ones(len(column.values)))
        if feature.summary == "count_of":
            return self._total(join, np.asarray(self.categories(column) == feature.value, float))
        numbers = amounts(column)[1]
        if feature.summary in ("min", "max"):
            return self._folded(join, numbers, np.fmin if feature.summary == "min" else np.fmax, np.nan)
        total, count = self._total(join, np.nan_to_num(numbers)), self._total(join, np.isfinite(numbers).astype(float))
        return np.where(count > 0, total / (count.clip(1) if feature.summary == "mean" else 1), np.nan)

    def _total(self, join: Join, numbers: Floats) -> Floats:
        return self._folded(join, numbers, np.add, 0.0)

    def _folded(self, join: Join, numbers: Floats, combine: np.ufunc, nothing: float) -> Floats:
        """Combines by key from the far end back, so the work is the sum of the tables and not their product."""
        for step in reversed(join.path):
            left, right, _ = self._match(step.relationship)
            by_key = np.full(len(right) + 1, nothing)
            combine.at(by_key, right, numbers)
            by_key[-1] = nothing  # where the rows with no key went
            numbers = by_key[left]
        return numbers

    def _match(self, relationship: Relationship) -> tuple[Rows, Rows, Fanout]:
        if relationship not in self._matched:
            table = self.tables[relationship.right]
            left, right = matches(relationship, self.tables[relationship.left], table)
            fanout: Fanout = "one"
            if np.count_nonzero(right >= 0) > right.max(initial=-1) + 1:
                again = _repeats(right)
                # Rows that hold nothing but a key are events to count, such as the ids of visits.
                may_repeat = len(table.columns) > len(relationship.pairs) and relationship not in self._counted
                is_copy = may_repeat and all(_are_copies(table.frame, rows) for rows in (again[:_GLANCE], again))
                fanout, right = ("repeated", np.where(again, -1, right)) if is_copy else ("many", right)
            self._matched[relationship] = left, right, fanout
        return self._matched[relationship]


def _repeats(keys: Rows) -> Mask:
    return np.asarray(pd.Series(keys).duplicated().to_numpy() & (keys >= 0))


def _are_copies(frame: pd.DataFrame, again: Mask) -> bool:
    return bool(frame.iloc[: len(again)].duplicated().to_numpy()[again].all())


def _take(values: NDArray[Any], rows: Rows, missing: float) -> NDArray[Any]:
    return np.append(values, missing)[rows]
