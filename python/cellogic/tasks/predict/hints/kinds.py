"""The hints, as plain data. Rows are positions in the table, and columns are names."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    """A weighted sum of some rows' values lies from `low` to `high`, either of which may be infinite."""

    rows: tuple[int, ...]
    factors: tuple[float, ...]
    low: float
    high: float
    strict: bool = False  # the sum may not equal `low`


@dataclass(frozen=True)
class RowHint:
    """A hard hint. It holds if all the ranges of one of its cases do."""

    text: str
    cases: tuple[tuple[Range, ...], ...]

    @property
    def rows(self) -> tuple[int, ...]:
        return tuple(sorted({row for case in self.cases for part in case for row in part.rows}))


@dataclass(frozen=True)
class Trend:
    text: str
    column: str
    sign: int  # of the trend in the column's feature


@dataclass(frozen=True)
class MattersMore:
    text: str
    column: str
    other: str


@dataclass(frozen=True)
class SameDirection:
    text: str
    column: str
    other: str
    sign: int = 1  # -1 if just one of the two features runs against its column


ColumnHint = Trend | MattersMore | SameDirection
Hint = RowHint | ColumnHint


def hinted_columns(hints: Sequence[Hint]) -> list[str]:
    """The columns that the hints name. A hint on a column that is no input has no effect."""
    named = [[h.column] if isinstance(h, Trend) else [h.column, h.other] for h in hints if not isinstance(h, RowHint)]
    return list(dict.fromkeys(name for names in named for name in names))


def between(text: str, row: int, low: float, high: float) -> RowHint:
    return RowHint(text, ((Range((row,), (1,), low, high),),))


def greater(text: str, row: int, other: int) -> RowHint:
    return RowHint(text, ((_positive((row, other), (1, -1)),),))


def within(text: str, row: int, other: int, most: float) -> RowHint:
    return RowHint(text, ((Range((row, other), (1, -1), -most, most),),))


def closer(text: str, row: int, near: int, far: int) -> RowHint:
    """The row is on the near one's side of their midpoint, whichever of the two is the greater."""
    cases = (
        (_positive((far, near), (side, -side)), _positive((near, far, row), (side, side, -2 * side)))
        for side in (1, -1)
    )
    return RowHint(text, tuple(cases))


def _positive(rows: tuple[int, ...], factors: tuple[float, ...]) -> Range:
    return Range(rows, factors, 0, float("inf"), strict=True)
