"""The column to fill: its cells as the numbers or codes that are learned, and the way back."""

import datetime
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Column
from cellogic.core.grammar import Grammar
from cellogic.engines import Term
from cellogic.tasks.predict.features import MOST_CODES

_DAY = 86_400
_MOMENTS = ("date", "datetime", "time", "duration")
_MOST_DECIMALS = 15
_DAYS = (-106_000, 2_932_896)  # from 1679 to 9999


@dataclass(frozen=True)
class Target:
    column: str
    kind: str  # "category", "number", or a kind of moment
    values: tuple[Any, ...] = ()  # the categories, as they are most often spelled
    decimals: int = 0
    signed: bool = True  # whether an answer may be below zero

    GRAMMAR: ClassVar[Grammar] = {
        "<target>": [Term("target", "<atom>", "<answers>", ["<cell>"], range(_MOST_DECIMALS + 1), "<sign>")],
        "<answers>": ["category", "number", *_MOMENTS],
        "<sign>": ["signed", "unsigned"],
    }

    @classmethod
    def amount(cls, column: Column, known: Mask) -> Self:
        seen = amounts(column)[1][known]
        seen = seen[np.isfinite(seen)]
        kind = column.kind if column.kind in _MOMENTS else "number"
        signed = kind in ("date", "datetime") or len(seen) < 5 or bool(seen.min() < 0)
        return cls(column.name, kind, (), _decimals(seen[:5000]), signed)

    @classmethod
    def category(cls, column: Column, known: Mask) -> Self:
        spellings = column.values[known].astype(object).value_counts(sort=False)
        spellings = spellings.sort_values(ascending=False, kind="stable")
        cells = pd.Series(spellings.index.tolist(), dtype=object)
        values = cells[~_keys(cells).duplicated()].tolist()
        if len(values) > MOST_CODES:
            raise BadInput(f"Column {column.name!r} has {len(values):,} categories, over the limit of {MOST_CODES}.")
        whole = all(isinstance(value, float) and value.is_integer() for value in values)
        return cls(column.name, "category", tuple(map(int, values) if whole else values))

    @property
    def classes(self) -> int:
        return len(self.values)

    def truth(self, column: Column) -> Floats:
        """Each cell's number or code, and NaN where it has none."""
        if not self.classes:
            return amounts(column)[1]
        if column.kind in ("integer", "number") and not pd.Index(np.array(self.values, float)).is_unique:
            # Floats do not tell such long codes apart.
            codes = pd.Index(self.values, dtype=object).get_indexer(pd.Index(column.values, dtype=object))
        elif column.kind in ("integer", "number"):
            codes = pd.Index(np.array(self.values, float)).get_indexer(pd.Index(column.numbers))
        else:
            codes = pd.Index(_keys(pd.Series(self.values, dtype=object))).get_indexer(pd.Index(labels(column)))
        return np.where(codes < 0, np.nan, codes)

    def tidied(self, numbers: Floats) -> Floats:
        """With the column's decimals, and on its side of zero."""
        return (numbers if self.signed else numbers.clip(0)).round(self.decimals) + 0.0

    def cells(self, numbers: Floats) -> "pd.Series[Any]":
        """The values that these numbers or codes stand for."""
        if self.classes:
            return pd.Series(self.values, dtype=object).infer_objects().iloc[numbers.astype(int)].reset_index(drop=True)
        if self.kind == "number":
            is_whole = not self.decimals and not (numbers % 1).any() and np.abs(numbers).max(initial=0) < 2**53
            return pd.Series(numbers.astype(np.int64) if is_whole else numbers)
        if self.kind in ("date", "datetime"):
            days = numbers.clip(*_DAYS)
            seconds = (days.round() if self.kind == "date" else days) * _DAY
            return pd.Series(seconds.round().astype(np.int64).astype("datetime64[s]").astype("datetime64[us]"))
        if self.kind == "duration":
            return pd.Series(pd.to_timedelta(numbers.clip(-9e9, 9e9).round(), unit="s"))
        return pd.Series(pd.to_datetime(numbers.clip(0, _DAY - 1).round(), unit="s").time)

    def shown(self, numbers: Floats) -> list[str]:
        cells = self.cells(numbers)
        return [str(cell) for cell in (cells.dt.date if self.kind == "date" else cells).tolist()]

    def distance(self, size: float) -> str:
        """A miss, for people."""
        if self.kind in ("time", "duration"):
            return str(datetime.timedelta(seconds=round(size)))
        text = f"{size:,.0f}" if 100 <= size < 1e15 else f"{size:.3g}"
        return text if self.kind == "number" else f"{text} days"

    @property
    def term(self) -> Term:
        sign = "signed" if self.signed else "unsigned"
        return Term("target", self.column, self.kind, list(self.values), self.decimals, sign)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        column, kind, values, decimals, sign = term.args
        if bool(values) != (kind == "category"):
            raise BadInput(f"the categories of column {column!r} do not match its kind.")
        return cls(column, kind, tuple(values), decimals, sign == "signed")


def _keys(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    return labels(Column("", 0, "mixed", cells, cells))


def _decimals(seen: Floats) -> int:
    """As many as the known values have, but no more than it takes to show their spread to six digits."""
    if not len(seen):
        return 2
    most = int(np.clip(6 - np.floor(np.log10(np.ptp(seen) or np.abs(seen).max() or 1)), 2, _MOST_DECIMALS))
    return next((places for places in range(most) if np.allclose(seen.round(places), seen, 1e-12, 0)), most)
