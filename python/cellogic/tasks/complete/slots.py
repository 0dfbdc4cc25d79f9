"""The columns of a workbook as `complete` sees them: which cells are gaps, and what may go in them."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from cellogic import layout
from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.fills import Origin
from cellogic.cells.grid import Lines
from cellogic.cells.lines import difference, intersection
from cellogic.cells.table import Column, Table
from cellogic.core import editing
from cellogic.core.authors import filled_by, formula_cells
from cellogic.core.sketch import guessed
from cellogic.core.workbook import Workbook
from cellogic.tasks.formulas.bands import Band, Vector, typed_band
from cellogic.tasks.formulas.cells import ENDLESS, Cells, Objects, decimals
from cellogic.tasks.predict.features import feature_of

Name = tuple[str, str]  # of a table and a column
Role = Literal["number", "category", "an id", "free text", "a tick", "empty"]

_CODE = re.compile(r"(?:^|[\W_])(?i:code|zip|postcode|zipcode|phone|sku|ref|key|no|nr|isbn|ean|iban|ssn)\W*$")
_TRUTH = {"TRUE": True, "FALSE": False}
_EPOCH = np.datetime64("1899-12-30", "s")
_SECONDS = 86_400
_EXACT_BELOW = 1e15
_SAMPLE = 3000  # rows that tell a column's role
_FEW_VALUES = 12  # a column that keeps to so few numbers gets one of them


class Habits(NamedTuple):
    """What a column's numbers are like. A model keeps this, and not the numbers."""

    scale: float  # they are whole once multiplied by this, or it is 0
    floor: float  # a column that has never been negative is not made so by a guess
    middle: float
    usual: float  # the width of the middle 80%
    steps: tuple[float, ...]  # all its values, if they are few and each comes more than once


@dataclass(frozen=True, eq=False)
class Slot:
    """A column. Its cells are found by place, which is a record's line on the sheet."""

    table: Table
    column: Column
    vector: Vector
    gaps: Lines
    role: Role
    kind: str  # what most of the column holds or, for an empty one, what a model knows it to hold
    remembered: Habits | None = None  # from the table that a model was learned on

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def _numbers(self) -> Floats:
        numbers = self.vector.at(self.vector.band.records).numbers
        return np.sort(numbers[np.isfinite(numbers)])

    @cached_property
    def seen(self) -> Floats:
        """Its numbers, in rising order. Where it has hardly any, a model adds two usual ones."""
        if not self.remembered or len(self._numbers) > 2:
            return self._numbers
        usual = self.remembered.middle + np.array([-0.5, 0.5]) * self.remembered.usual
        return np.sort(np.concatenate([self._numbers, self.rounded(usual.clip(self.floor))]))

    @cached_property
    def habits(self) -> Habits:
        numbers, old = self._numbers, self.remembered
        if not len(numbers):
            return old or Habits(0.0, -np.inf, 0.0, 0.0, ())
        most = int(decimals(numbers[:: len(numbers) // _SAMPLE + 1]).max())
        scale, floor = 10.0**most if most < ENDLESS else 0.0, 0.0 if numbers[0] >= 0 else -np.inf
        if old:
            scale, steps = scale and old.scale and max(scale, old.scale), np.isin(numbers, old.steps).all()
            return old._replace(scale=scale, floor=min(floor, old.floor), steps=old.steps if steps else ())
        values, counts = np.unique(numbers, return_counts=True)
        is_few = 1 < len(values) <= _FEW_VALUES and counts.min() > 1
        usual = float(np.ptp(np.quantile(numbers, [0.1, 0.9]))) if len(numbers) > 2 else 0.0
        return Habits(scale, floor, float(numbers.mean()), usual, tuple(values.tolist()) if is_few else ())

    @property
    def scale(self) -> float:
        return _SECONDS if self.kind in ("datetime", "time", "duration") else self.habits.scale

    def rounded(self, numbers: Floats) -> Floats:
        """To as many decimals as the column's own."""
        return np.rint(numbers * self.scale) / self.scale if self.scale else numbers

    @property
    def floor(self) -> float:
        return self.habits.floor

    def is_round(self, numbers: Floats) -> Mask:
        return np.isclose(self.rounded(numbers), numbers, 1e-11, 1e-9)

    def values_of(self, numbers: Floats) -> "pd.Series[Any]":
        return self.values(Cells.of_numbers(numbers))

    def values(self, cells: Cells) -> "pd.Series[Any]":
        """Cells as the column holds them."""
        numbers = np.where(self.is_round(cells.numbers), self.rounded(cells.numbers), cells.numbers) + 0.0
        kind, like = self.kind, self.column.values
        if cells.is_text.any():
            mixed = pd.Series(np.where(cells.is_text, cells.every_text, numbers), dtype=object)
            return (mixed.map(_TRUTH) if kind == "boolean" else mixed).infer_objects()
        if kind in ("date", "datetime", "time", "duration"):
            spans = np.rint(numbers * _SECONDS).astype("timedelta64[s]")
            if kind == "duration":
                return pd.Series(spans)
            moments = pd.Series(_EPOCH + spans)
            if kind == "time":
                return moments.dt.time
            return moments.dt.date if kind == "date" and like.dtype == object else moments
        is_whole = kind == "integer" and not (numbers % 1).any() and (np.abs(numbers) < _EXACT_BELOW).all()
        return pd.Series(numbers.astype(np.int64) if is_whole else numbers)


def keys_of(cells: Cells) -> Objects:
    """Equal for equal cells, whatever their letter case or float noise, and None for a gap."""
    keys: Objects = np.where(cells.is_number, cells.numbers.round(9), np.array(None))
    if cells.texts is not None:
        codes, texts = pd.factorize(cells.texts[cells.is_text])
        keys[cells.is_text] = np.array([text.strip().casefold() for text in texts], object)[codes]
    return keys


def key_index(cells: Cells) -> "pd.Index[Any]":
    return pd.Index(keys_of(cells), dtype=object)


def without_answers(book: Workbook, verb: str) -> tuple[Workbook, dict[Name, Lines], dict[Name, Lines]]:
    """The workbook without the verb's earlier values, their places, and those of the guesses of `predict`.

    A value that the user has typed over one of them is neither.
    """
    own, predicted = dict[Name, Lines](), dict[Name, Lines]()
    for table in book.tables.values():
        is_marked = any(fill.origin is Origin.FILLED for fill in book.sheets[table.sheet].fills)
        for column in table.columns if is_marked else ():
            ours = guessed(book, table, column)
            for found, whose in ((own, verb), (predicted, "predict")):
                if len(positions := intersection(ours, filled_by(whose, book, table, column))):
                    found[table.name, column.name] = table.lines[positions]
    for table in [table for table in book.tables.values() if any(title == table.name for title, _ in own)]:
        emptied = {n: pd.Series(np.nan, table.positions(at)) for (title, n), at in own.items() if title == table.name}
        book = editing.with_columns(book, table, emptied, verb)
    return book, own, predicted


def find_slots(book: Workbook, left_out: Mapping[Table, Lines], keys: Collection[Name]) -> list[Slot]:
    """Every column that can be read in one way only. `keys` are the tables and columns that refer to another."""
    slots: list[Slot] = []
    for table in (table for table in book.tables.values() if len(table) and table.columns):
        band = typed_band(book, table)
        is_filled = np.any([column.raw.notna().to_numpy() for column in table.columns], axis=0)
        band.records = difference(table.lines[is_filled], left_out.get(table, table.lines[:0]))
        own = list(_slots(book, band, {name for title, name in keys if title == table.name}))
        band.vectors = [slot.vector for slot in own]
        slots += own if len(band.records) else []
    return slots


def _slots(book: Workbook, band: Band, keys: Collection[str]) -> Iterator[Slot]:
    table, vectors, size = band.table, {vector.line: vector for vector in band.vectors}, len(band.places) + 2
    columns = [c for c in table.columns if not c.ambiguity and not getattr(c.values.dtype, "tz", None)]
    for column in columns:
        vector = vectors.get(column.line) or Vector(band, column.line, column.name, blanks(size))
        if column.kind == "boolean":
            texts = np.full(size, None, object)
            texts[table.lines - band.places.start + 1] = column.values.map({True: "TRUE", False: "FALSE"}).to_numpy(
                object
            )
            texts[pd.isna(texts)] = None
            vector = replace(vector, padded=replace(vector.padded, texts=texts))
        if not (np.abs(vector.padded.numbers) >= _EXACT_BELOW).any() or column.kind != "integer":
            gaps = difference(
                band.records[vector.at(band.records).blank], table.lines[formula_cells(book, table, column)]
            )
            role = _role(column, vector, column.name in keys)
            yield Slot(table, column, vector, gaps, role, _kind(column))


def _kind(column: Column) -> str:
    """A few remarks do not change what a column of dates or times holds."""
    if column.kind != "mixed":
        return column.kind
    values = column.values.dropna().iloc[:_SAMPLE]
    types = values.map(type)
    usual = layout.kind_of(values[types.isin(types.value_counts().index[:1])].infer_objects())
    return usual if usual in ("date", "datetime", "time", "duration") else column.kind


def blanks(count: int) -> Cells:
    return Cells(np.full(count, np.nan), np.ones(count, bool))


def _is_personal(cells: Cells, is_code: bool) -> bool:
    """Mail addresses, and codes as long as phone and account numbers, are ids however often they repeat."""
    texts = pd.Series(keys_of(cells)[:200]).astype("str").str.removesuffix(".0")
    return bool((texts.str.contains(r"\w@\w") | (is_code & (texts.str.count(r"\d") >= 7))).mean() > 0.5)


def _role(column: Column, vector: Vector, is_key: bool) -> Role:
    places = vector.filled()
    share, places = len(places) / max(1, len(vector.band.records)), places[:: len(places) // _SAMPLE + 1]
    if not len(places):
        return "empty"
    cells = vector.at(places)
    counts_rows = len(places) >= 4 and cells.dates is None and np.ptp(cells.numbers - places) == 0
    if counts_rows or feature_of(replace(column, values=column.values.iloc[:_SAMPLE])) == "an id":
        return "an id"
    is_code = is_key or bool(_CODE.search(column.name))
    if _is_personal(cells, is_code):
        return "an id"
    if cells.is_number.mean() > 0.8 and not is_code:
        return "number"
    counts = pd.Series(keys_of(cells)).value_counts().to_numpy()
    if len(counts) == 1 and share < 0.7:
        return "a tick"  # whose blanks mean "no"
    # The share of values that come once is the chance that a gap holds one that was never seen.
    is_open = (counts == 1).sum() > 0.5 * len(places) or not len(counts) or len(counts) > 200
    is_prose = np.mean([text.count(" ") >= 4 for text in cells.every_text[:200] if text] or [0]) > 0.5
    if is_open or (is_prose and len(counts) > 12):
        return "an id" if is_code else "free text"
    return "category"
