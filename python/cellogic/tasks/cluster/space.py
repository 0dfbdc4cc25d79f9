"""How the columns of a table become the points that are clustered."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Column, Table
from cellogic.core.grammar import Grammar
from cellogic.engines import Term
from cellogic.tasks.cluster.features import Categories, Feature, Quantity, Words, amounts, labels
from cellogic.tasks.cluster.features import Floats as Floats

GRAMMAR: Grammar = {
    "<encoding>": [
        Term("quantity", "<atom>", "<atom>", "<number>", "<number>", "<number>", "<number>"),
        Term("categories", "<atom>", ["<atom>"], ["<number>"]),
        Term("words", "<atom>", ["<atom>"], [["<number>"]]),
        Term("ignored", "<atom>", "<atom>"),
    ]
}
_FEATURES: dict[str, type[Feature]] = {"quantity": Quantity, "categories": Categories, "words": Words}
_ID_WORDS = {"id", "uuid", "guid", "key", "index", "idx", "no", "nr", "number", "code", "ref", "row", "serial", "#"}
_SURE_ID_WORDS = {"id", "uuid", "guid"}


@dataclass(frozen=True)
class Encoding:
    """The features of the columns that count, and why each other column does not."""

    features: tuple[Feature, ...]
    ignored: Mapping[str, str]

    GRAMMAR: ClassVar[Grammar] = GRAMMAR

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(feature.column for feature in self.features)

    def points(self, columns: Mapping[str, Column]) -> Floats:
        """Rows by features, with no NaN. With no feature at all, the rows of any given column are one point."""
        for name in self.columns:
            columns[name].require_unambiguous()
        parts = [feature.points(columns[feature.column]) for feature in self.features]
        if not parts:
            return np.zeros((max((len(column.values) for column in columns.values()), default=0), 1))
        return _with_gaps_filled(np.hstack(parts))

    def terms(self) -> list[Term]:
        return [*(f.term for f in self.features), *(Term("ignored", *item) for item in self.ignored.items())]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        """Terms of other names are passed over, so a model may give all of its own."""
        features = tuple(_FEATURES[term.name].from_term(term) for term in terms if term.name in _FEATURES)
        return cls(features, {term.args[0]: term.args[1] for term in terms if term.name == "ignored"})


def encoding_of(table: Table, columns: Sequence[str] | None = None) -> Encoding:
    """Learn the scales and vocabularies of a table. A column that is asked for by name is never taken for an id."""
    chosen = table.columns if columns is None else tuple(dict.fromkeys(map(table.column, columns)))
    features, ignored = [], {}
    for column in chosen:
        found = _feature(column, asked_for=columns is not None)
        if isinstance(found, str):
            ignored[column.name] = found
        else:
            column.require_unambiguous()
            features.append(found)
    if not features:
        # Where nothing else tells rows apart, a running number is the data.
        if columns is None and "an id" in ignored.values():
            return encoding_of(table, list(ignored))
        reasons = "; ".join(f"{name!r} is {why}" for name, why in list(ignored.items())[:8])
        raise BadInput(f"Table {table.name!r} has no column that tells its rows apart: {reasons or 'none was given'}.")
    return Encoding(tuple(features), ignored)


def _feature(column: Column, asked_for: bool) -> Feature | str:
    """The column's feature, or why it has none."""
    filled = int(column.values.notna().sum())
    if not filled:
        return "empty"
    if not asked_for and _is_id(column):
        return "an id"
    unit, values = amounts(column)
    if np.isfinite(values).sum() > 0.8 * filled:
        return Quantity.learn(column.name, unit, values) or "constant"
    texts = labels(column)
    counts = texts.value_counts()
    if len(counts) < 2 and filled == len(texts):
        return "constant"
    is_prose = len(counts) > min(12, filled / 2) and texts.head(2000).str.contains(" ").sum() > min(filled, 2000) / 2
    if is_prose and (words := Words.learn(column.name, texts)):
        return words
    return Categories.learn(column.name, texts, keep_single=asked_for) or "different in every row"


def _is_id(column: Column) -> bool:
    """By its name, or because it counts the rows."""
    words = re.findall(r"[a-z]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name).lower())
    last = words[-1] if words else ""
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


def _with_gaps_filled(points: Floats) -> Floats:
    """Each gap as the row's other features predict it. Features are centered, so 0 is the guess from nothing."""
    gaps = np.isnan(points)
    points[gaps] = 0
    if not gaps.any() or len(points) < 20:
        return points
    precision = np.linalg.inv(points.T @ points / len(points) + 0.1 * np.eye(points.shape[1]))
    holed = np.flatnonzero(gaps.any(axis=0))
    for _ in range(3):  # Gauss-Seidel sweeps towards the conditional mean of a Gaussian
        for feature in holed:
            rows = np.flatnonzero(gaps[:, feature])
            points[rows, feature] -= points[rows] @ precision[feature] / precision[feature, feature]
    return points
