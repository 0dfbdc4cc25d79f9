"""How the columns of a table become the points that are clustered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Column, Table
from cellogic.core.grammar import Grammar
from cellogic.core.identifiers import is_id, is_named_as_id
from cellogic.engines import Term
from cellogic.tasks.cluster.features import Categories, Feature, Quantity, Words

GRAMMAR: Grammar = {
    "<encoding>": [
        Term("quantity", "<atom>", "<atom>", "<number>", "<number>", "<number>", "<number>"),
        Term("categories", "<atom>", ["<atom>"], ["<number>"]),
        Term("words", "<atom>", ["<atom>"], [["<number>"]]),
        Term("ignored", "<atom>", "<atom>"),
        Term("gaps", [["<number>"]]),
    ]
}
_FEATURES: dict[str, type[Feature]] = {"quantity": Quantity, "categories": Categories, "words": Words}
_WIDEST_FILLED = 100


@dataclass(frozen=True)
class Encoding:
    """The features of the columns that count, and why each other column does not."""

    features: tuple[Feature, ...]
    ignored: Mapping[str, str]
    slopes: tuple[tuple[float, ...], ...] = ()  # each feature's regression on the others, which fills its gaps

    GRAMMAR: ClassVar[Grammar] = GRAMMAR

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(feature.column for feature in self.features)

    def points(self, columns: Mapping[str, Column]) -> Floats:
        """Rows by features, with no NaN. A row's point does not depend on the other rows."""
        for name in self.columns:
            columns[name].require_unambiguous()
        points = np.hstack([feature.points(columns[feature.column]) for feature in self.features])
        gaps = np.isnan(points)
        points[gaps] = 0  # the center
        if self.slopes and len(holed := np.flatnonzero(gaps.any(axis=0))):
            slopes = np.array(self.slopes)
            for feature in np.tile(holed, 3):  # in sweeps, since a row may have several gaps
                points[gaps[:, feature], feature] = points[gaps[:, feature]] @ slopes[feature]
        return points

    def terms(self) -> list[Term]:
        return [
            *(feature.term for feature in self.features),
            *(Term("ignored", *item) for item in self.ignored.items()),
            Term("gaps", [list(row) for row in self.slopes]),
        ]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        """Terms of other names are passed over, so a model may give all of its own."""
        features = tuple(_FEATURES[term.name].from_term(term) for term in terms if term.name in _FEATURES)
        slopes = tuple(tuple(row) for term in terms if term.name == "gaps" for row in term.args[0])
        if not features:
            raise BadInput("it names no column to measure distance by.")
        if slopes and {len(slopes), *map(len, slopes)} != {sum(feature.width for feature in features)}:
            raise BadInput("its rule for gaps does not match its columns.")
        return cls(features, {term.args[0]: term.args[1] for term in terms if term.name == "ignored"}, slopes)


def encoding_of(table: Table, columns: Sequence[str] | None = None) -> Encoding:
    """Learn the scales and vocabularies of a table. A column that is asked for by name is never taken for an id."""
    chosen = table.columns if columns is None else tuple(dict.fromkeys(map(table.column, columns)))
    features, ignored = [], {}
    for column in chosen:
        found = _feature(column, asked_for=columns is not None)
        if isinstance(found, str):
            ignored[column.name] = found
        else:
            features.append(found)
    if not features:
        # Where nothing else tells rows apart, a running number is the data.
        if running := [c.name for c in chosen if ignored[c.name] == "an id" and not is_named_as_id(c.name)]:
            found_again = encoding_of(table, running)
            return replace(found_again, ignored={name: why for name, why in ignored.items() if name not in running})
        reasons = "; ".join(f"{name!r} is {why}" for name, why in list(ignored.items())[:8])
        raise BadInput(f"Table {table.name!r} has no column that tells its rows apart: {reasons or 'none was given'}.")
    encoding = Encoding(tuple(features), ignored)
    return replace(encoding, slopes=_slopes(encoding, table))


def _feature(column: Column, asked_for: bool) -> Feature | str:
    """The column's feature, or why it has none."""
    filled = int(column.values.notna().sum())
    if not filled:
        return "empty"
    if not asked_for and is_id(column):
        return "an id"
    column.require_unambiguous()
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


def _slopes(encoding: Encoding, table: Table) -> tuple[tuple[float, ...], ...]:
    width = sum(feature.width for feature in encoding.features)
    if len(table) < 20 or width > _WIDEST_FILLED:
        return ()
    step = len(table) // 5000 + 1
    points = encoding.points({c.name: replace(c, values=c.values.iloc[::step]) for c in table.columns})
    precision = np.linalg.inv(points.T @ points / len(points) + 0.1 * np.eye(width))
    slopes = np.eye(width) - precision / np.diag(precision)[:, None]
    return tuple(map(tuple, slopes.round(4).tolist()))
