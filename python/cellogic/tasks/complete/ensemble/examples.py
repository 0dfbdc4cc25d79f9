"""The rows that predictors learn from, and where each of their columns is read in a workbook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.core.grammar import Grammar
from cellogic.engines import Term
from cellogic.schema import ForeignKey
from cellogic.tasks.complete.ensemble.forecasts import Forecaster
from cellogic.tasks.complete.logic.deriving import levels_of
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.slots import Name, Slot, key_index, keys_of
from cellogic.tasks.formulas.cells import Cells, Floats

EXAMPLES_GRAMMAR: Grammar = {
    "<examples>": [Term("examples", "<atom>", ["<source>"], [["<entry>"]], [["<integer>"]])],
    "<source>": [Term("source", "<reading>", "<atom>", "<atom>", ["<level>"])],
    "<reading>": ["own", "above", "below", Term("via", "<atom>", "<atom>", "<atom>")],
    "<level>": ["<atom>", "<number>"],
    "<entry>": ["<number>", "gap"],
}

_MOST_ROWS, _MOST_CELLS = 10_000, 300_000
_SPARSE = 300  # rows: a column with fewer in the sample brings more of its own
_NEAR = 3  # rows: a cell further up or down says nothing
_SURE = 4.5  # deviations from what a shuffled column would give


@dataclass(frozen=True)
class Source:
    """A column in the record itself, in the nearest one above or below, or `via(Key, Table, ItsKey)` in a parent."""

    reading: str | Term
    column: str
    kind: str
    levels: tuple[str | float, ...]  # none for a number

    @property
    def english(self) -> str:
        if isinstance(self.reading, Term):
            return f"{self.column} of {self.reading.args[1]}"
        return self.column if self.reading == "own" else f"the {self.column} {self.reading}"

    @property
    def cells(self) -> Cells:
        return Cells.of_objects(np.array(self.levels, object))

    def home(self, table: str) -> Name:
        return self.reading.args[1] if isinstance(self.reading, Term) else table, self.column

    def read(self, table: str, slots: Mapping[Name, Slot], known: Known, places: Lines) -> Floats:
        if (slot := slots.get(self.home(table))) is None:
            return np.full(len(places), np.nan)
        if isinstance(self.reading, Term):
            places = _parents(slots, known, (table, self.reading.args[0]), self.reading.args[1:], places)
        elif self.reading != "own":
            given = np.pad(known.given(slot.vector), 1) if _follows_order(slot, known) else np.zeros(2, np.int64)
            before, after = (np.searchsorted(given[1:-1], places, side) for side in ("left", "right"))
            nearest = given[before if self.reading == "above" else after + 1]
            places = np.where(np.abs(nearest - places) <= _NEAR, nearest, 0)
        return self.codes(known.at(slot.vector, places))

    def codes(self, cells: Cells) -> Floats:
        if not self.levels:
            return cells.numbers
        codes = key_index(self.cells).get_indexer(key_index(cells))
        return np.where(codes < 0, np.nan, codes)


def _parents(slots: Mapping[Name, Slot], known: Known, key: Name, parent: Sequence[str], places: Lines) -> Lines:
    """The place of each record's parent, or 0."""
    if key not in slots or (theirs := slots.get((parent[0], parent[1]))) is None:
        return np.zeros(len(places), np.int64)
    given = known.given(theirs.vector)
    homes = key_index(known.at(theirs.vector, given))
    is_first = ~homes.duplicated()
    found = homes[is_first].get_indexer(key_index(known.at(slots[key].vector, places)))
    return np.append(given[is_first], 0)[found]


def _follows_order(slot: Slot, known: Known) -> bool:
    """Whether neighbors are alike, as in a sorted sheet or a series in time."""
    cells = known.at(slot.vector, known.given(slot.vector)[:_MOST_ROWS])
    if (count := len(cells)) < 12:
        return False
    if slot.role == "number":
        ranks = pd.Series(cells.numbers).rank().to_numpy()
        ranks = np.nan_to_num(ranks - np.nanmean(ranks))
        likeness = ranks[1:] @ ranks[:-1] / (ranks @ ranks or 1)
        return bool(abs(likeness) > max(0.3, min(0.7, _SURE / np.sqrt(count))))
    codes, _ = pd.factorize(keys_of(cells))
    by_chance = ((np.bincount(codes) / count) ** 2).sum()
    excess = abs((codes[1:] == codes[:-1]).mean() - by_chance)
    return bool(excess > max(0.1, _SURE * np.sqrt(by_chance * (1 - by_chance) / count)))


@dataclass(frozen=True, eq=False)
class Examples:
    table: str
    sources: tuple[Source, ...]
    rows: Floats
    related: tuple[tuple[int, int], ...] = ()

    @classmethod
    def learn(
        cls,
        table: str,
        slots: Mapping[Name, Slot],
        known: Known,
        keys: Sequence[ForeignKey],
        guesses: Mapping[Slot, Lines],
    ) -> Self:
        """Of the columns among `slots`. Another task's `guesses` are no examples."""
        records = next(slot.vector.band.records for (title, _), slot in slots.items() if title == table)
        sources = tuple(_sources(table, slots, known, keys))
        most = min(_MOST_ROWS, _MOST_CELLS // max(1, len(sources)))
        places = records[np.sort(np.random.default_rng(0).permutation(len(records))[:most])]
        for slot in (slots[table, source.column] for source in sources if source.reading == "own"):
            given = known.given(slot.vector)
            if len(records) > most and np.isin(given, places).sum() < _SPARSE:
                places = np.union1d(places, given[:: len(given) // _SPARSE + 1])
        own = cls(table, sources, np.empty((0, len(sources))))
        rows = own.read(slots, known, places)
        for at, source in enumerate(sources):
            if source.reading == "own":
                rows[np.isin(places, guesses.get(slots[table, source.column], [])), at] = np.nan
        return replace(own, rows=rows)

    def read(self, slots: Mapping[Name, Slot], known: Known, places: Lines) -> Floats:
        columns = [source.read(self.table, slots, known, places) for source in self.sources]
        return np.column_stack(columns) if columns else np.empty((len(places), 0))

    def number(self, column: str) -> int | None:
        return next((n for n, s in enumerate(self.sources) if (s.reading, s.column) == ("own", column)), None)

    @cached_property
    def forecaster(self) -> Forecaster:
        is_own = np.array([source.reading == "own" for source in self.sources])
        return Forecaster(self.rows, [len(source.levels) for source in self.sources], is_own, self.related)

    @property
    def term(self) -> Term:
        sources = [Term("source", s.reading, s.column, s.kind, list(s.levels)) for s in self.sources]
        rows = [
            ["gap" if np.isnan(n) else int(n) if n.is_integer() and abs(n) < 1e15 else n for n in row]
            for row in self.rows.tolist()
        ]
        return Term("examples", self.table, sources, rows, [list(pair) for pair in self.related])

    @classmethod
    def from_term(cls, term: Term) -> Self:
        table, listed, entries, pairs = term.args
        sources = tuple(Source(how, name, kind, tuple(levels)) for how, name, kind, levels in (s.args for s in listed))
        refusal = BadInput(f"the examples of table {table!r} do not match their columns.")
        if not entries or {len(row) for row in entries} != {len(sources)}:
            raise refusal
        rows = np.array([[np.nan if entry == "gap" else entry for entry in row] for row in entries], float)
        for values, source in zip(rows.T, sources, strict=True):
            seen, count = values[~np.isnan(values)], len(source.levels)
            is_valid = np.isin(seen, range(count)) if count else np.abs(seen) < 1e100
            if not is_valid.all() or len(set(keys_of(source.cells))) != count:
                raise refusal
        if any(
            len(pair) != 2 or not all(0 <= n < len(sources) and not sources[n].levels for n in pair) for pair in pairs
        ):
            raise refusal
        return cls(table, sources, rows, tuple(map(tuple, pairs)))


def _sources(table: str, slots: Mapping[Name, Slot], known: Known, keys: Sequence[ForeignKey]) -> Iterator[Source]:
    usable = {name: slot for name, slot in slots.items() if slot.role in ("number", "category")}
    for slot in (slot for (title, _), slot in usable.items() if title == table):
        readings = ("own", "above", "below") if _follows_order(slot, known) else ("own",)
        yield from (_source(reading, slot, known) for reading in readings)
    for key in (key for key in keys if key.child == table != key.parent and len(key.child_columns) == 1):
        via = Term("via", key.child_columns[0], key.parent, key.parent_columns[0])
        yield from (_source(via, slot, known) for (title, _), slot in usable.items() if title == key.parent)


def _source(reading: str | Term, slot: Slot, known: Known) -> Source:
    if slot.role == "number":
        return Source(reading, slot.name, slot.kind, ())
    levels, _ = levels_of(slot.vector, known)
    return Source(
        reading, slot.name, slot.kind, tuple(np.where(levels.is_text, levels.every_text, levels.numbers).tolist())
    )
