"""How the columns of a table become the numbers that the learners read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Column
from cellogic.core.grammar import Grammar
from cellogic.core.identifiers import is_id
from cellogic.engines import Term
from cellogic.tasks.cluster.features import Words

MOST_CODES = 250
MOST_INPUT_CODES = 5000  # that `learners` can use
_CYCLES = {"weekday": 21, "month": 540}  # the days that a column must span for each to repeat


@dataclass(frozen=True)
class Amount:
    """A number as it is, or a moment in days or seconds. A date also gives the `cycles` that it goes through."""

    column: str
    unit: str
    cycles: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return 1 + len(self.cycles)

    def points(self, column: Column) -> Floats:
        unit, values = amounts(column)
        if unit != self.unit and column.values.notna().any():
            wanted = {"days": "dates", "seconds": "times"}.get(self.unit, "numbers")
            raise BadInput(f"Column {column.name!r} must hold {wanted}, as it did when the model was learned.")
        if not self.cycles:
            return values[:, None]
        moments = pd.DatetimeIndex(pd.to_datetime(np.floor(values), unit="D"))
        parts = {"weekday": moments.day_of_week, "month": moments.month - 1}
        return np.column_stack([values, *(parts[cycle].to_numpy(float) for cycle in self.cycles)])

    @property
    def term(self) -> Term:
        return Term("amount", self.column, self.unit, list(self.cycles))

    @classmethod
    def from_term(cls, term: Term) -> Self:
        return cls(term.args[0], term.args[1], tuple(term.args[2]))


@dataclass(frozen=True)
class Codes:
    """A category as its place among `values`, commonest first. One value alone is a tick, and a blank is then "no"."""

    column: str
    values: tuple[str, ...]

    width: ClassVar[int] = 1

    def points(self, column: Column) -> Floats:
        codes = pd.Index(self.values).get_indexer(pd.Index(labels(column)))
        return np.where(codes < 0, 1.0 if len(self.values) == 1 else np.nan, codes)[:, None]

    @property
    def term(self) -> Term:
        return Term("codes", self.column, list(self.values))

    @classmethod
    def from_term(cls, term: Term) -> Self:
        column, values = term.args
        if not 0 < len(set(values)) == len(values) <= MOST_INPUT_CODES:
            raise BadInput(f"the categories of column {column!r} are none, too many or not distinct.")
        return cls(column, tuple(values))


Feature = Amount | Codes | Words
_KINDS: dict[str, type[Feature]] = {"amount": Amount, "codes": Codes, "words": Words}


@dataclass(frozen=True)
class Features:
    """The features of the columns that count, and why each other column does not."""

    parts: tuple[Feature, ...]
    ignored: Mapping[str, str]

    GRAMMAR: ClassVar[Grammar] = {
        "<feature>": [
            Term("amount", "<atom>", "<unit>", ["<cycle>"]),
            Term("codes", "<atom>", ["<atom>"]),
            Term("words", "<atom>", ["<atom>"], [["<number>"]]),
            Term("ignored", "<atom>", "<atom>"),
        ],
        "<unit>": ["number", "days", "seconds"],
        "<cycle>": list(_CYCLES),
    }

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(part.column for part in self.parts)

    @property
    def sources(self) -> tuple[str, ...]:
        """The column of each feature."""
        return tuple(part.column for part in self.parts for _ in range(part.width))

    @property
    def categorical(self) -> Mask:
        flags = [
            isinstance(part, Codes) or (isinstance(part, Amount) and number > 0)
            for part in self.parts
            for number in range(part.width)
        ]
        return np.array(flags, bool)

    def points(self, columns: Mapping[str, Column]) -> Floats:
        """Rows by features: NaN for a gap or an unknown category, and a code from 0 for a known one."""
        for name in self.columns:
            columns[name].require_unambiguous()
        rows = max((len(column.values) for column in columns.values()), default=0)
        points, start = np.empty((rows, len(self.sources)), order="F"), 0
        for part in self.parts:
            points[:, start : start + part.width] = part.points(columns[part.column])
            start += part.width
        return points

    def without(self, reasons: Mapping[str, str]) -> "Features":
        return Features(tuple(part for part in self.parts if part.column not in reasons), {**self.ignored, **reasons})

    def terms(self) -> list[Term]:
        return [*(part.term for part in self.parts), *(Term("ignored", *item) for item in self.ignored.items())]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        """Terms of other names are passed over, so a model may give all of its own."""
        parts = tuple(_KINDS[term.name].from_term(term) for term in terms if term.name in _KINDS)
        return cls(parts, {term.args[0]: term.args[1] for term in terms if term.name == "ignored"})


def feature_of(column: Column, asked_for: bool = False, most_codes: int = MOST_CODES) -> Feature | str:
    """The column's feature, or why it has none."""
    filled = int(column.values.notna().sum())
    if not filled:
        return "empty"
    if not asked_for and is_id(column):
        return "an id"
    column.require_unambiguous()
    unit, values = amounts(column)
    if np.isfinite(values).sum() > 0.8 * filled:
        span = np.nanmax(values) - np.nanmin(values)
        cycles = tuple(cycle for cycle, days in _CYCLES.items() if unit == "days" and span >= days and filled >= 30)
        return Amount(column.name, unit, cycles) if span else "constant"
    texts = labels(column)
    counts = texts.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    if len(counts) < 2 and filled == len(texts):
        return "constant"
    is_prose = len(counts) > max(12, filled / 5) and texts.head(2000).str.contains(" ").sum() > min(filled, 2000) / 2
    if is_prose and (words := Words.learn(column.name, texts)):
        return words
    if len(counts) > 1 and counts.iloc[0] == 1:
        return "different in every row"
    # A value that comes once is learned from or asked about, never both, and it would name its row in a saved model.
    return Codes(column.name, tuple(counts.index[: min(most_codes, max(2, int((counts > 1).sum())))]))
