"""The columns that predictors read, and where each is found in a workbook."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.core.grammar import Grammar
from cellogic.engines import Term
from cellogic.schema import ForeignKey
from cellogic.tasks.complete.logic.deriving import levels_of
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.slots import Habits, Name, Slot, key_index, keys_of
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.predict.learners.base import array, require

SOURCE_GRAMMAR: Grammar = {
    "<source>": [Term("source", "<reading>", "<atom>", "<atom>", range(2), "<holding>")],
    "<reading>": ["own", "above", "below", Term("via", "<atom>", "<atom>", "<atom>")],
    "<holding>": [Term("numbers", *["<number>"] * 4, ["<number>"]), Term("categories", ["<level>"], range(2))],
    "<level>": ["<atom>", "<number>"],
}

_SAMPLE = 10_000  # rows that tell whether neighbors are alike
_NEAR = 3  # rows: a cell further up or down says nothing
_SURE = 4.5  # deviations from what a shuffled column would give


@dataclass(frozen=True)
class Source:
    """A column in the record itself, in the nearest one above or below, or `via(Key, Table, ItsKey)` in a parent."""

    reading: str | Term
    column: str
    kind: str
    is_input: bool
    habits: Habits | None = None  # of a number
    levels: tuple[str | float, ...] = ()  # of a category: the values that come more than once
    has_others: bool = False  # one more code stands for all the rest
    rare: tuple[str | float, ...] = ()  # that rest, which a model does not keep, since each tells of one row

    @property
    def english(self) -> str:
        if isinstance(self.reading, Term):
            return f"{self.column} of {self.reading.args[1]}"
        return self.column if self.reading == "own" else f"the {self.column} {self.reading}"

    @property
    def cells(self) -> Cells:
        return Cells.of_objects(np.array([*self.levels, *self.rare], object))

    def chances(self, by_code: Floats) -> tuple[Floats, Floats]:
        """The chance of each of its `cells`, and that of a value that is not among them."""
        others, count = by_code[:, len(self.levels) :].sum(axis=1), len(self.rare)
        each = np.repeat(others[:, None] / max(count, 1), count, axis=1)
        return np.hstack([by_code[:, : len(self.levels)], each]), others * (not count)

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
        codes = key_index(self.cells[np.arange(len(self.levels))]).get_indexer(key_index(cells))
        is_other = (cells.is_number | cells.is_text) & self.has_others
        return np.where(codes < 0, np.where(is_other, len(self.levels), np.nan), codes)

    @property
    def term(self) -> Term:
        holding = Term("categories", list(self.levels), int(self.has_others))
        if self.habits:
            holding = Term("numbers", *self.habits[:-1], list(self.habits.steps))
        return Term("source", self.reading, self.column, self.kind, int(self.is_input), holding)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        reading, column, kind, is_input, holding = term.args
        if holding.name == "numbers":
            scale, floor, middle, usual, steps = holding.args
            require(bool((array([scale, usual, abs(middle)]) >= 0).all()) and floor in (0, -np.inf))
            habits = Habits(scale, floor, middle, usual, tuple(array(steps).tolist()))
            return cls(reading, column, kind, bool(is_input), habits)
        own = cls(reading, column, kind, bool(is_input), None, tuple(holding.args[0]), bool(holding.args[1]))
        require(0 < len(own.levels) == len(set(keys_of(own.cells))))
        return own


def own_number(sources: Sequence[Source], column: str) -> int | None:
    return next((n for n, source in enumerate(sources) if (source.reading, source.column) == ("own", column)), None)


def read_all(table: str, sources: Sequence[Source], slots: Mapping[Name, Slot], known: Known, places: Lines) -> Floats:
    return np.column_stack([source.read(table, slots, known, places) for source in sources])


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
    cells = known.at(slot.vector, known.given(slot.vector)[:_SAMPLE])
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


def sources_of(
    table: str, slots: Mapping[Name, Slot], known: Known, keys: Sequence[ForeignKey], may_read: Callable[[Slot], bool]
) -> Iterator[Source]:
    """Of the numbers and categories among `slots`."""
    usable = {name: slot for name, slot in slots.items() if slot.role in ("number", "category")}
    for slot in (slot for (title, _), slot in usable.items() if title == table):
        readings = ("own", "above", "below") if _follows_order(slot, known) else ("own",)
        yield from (_source(reading, slot, known, may_read(slot)) for reading in readings)
    for key in (key for key in keys if key.child == table != key.parent and len(key.child_columns) == 1):
        via = Term("via", key.child_columns[0], key.parent, key.parent_columns[0])
        yield from (_source(via, s, known, may_read(s)) for (title, _), s in usable.items() if title == key.parent)


def _source(reading: str | Term, slot: Slot, known: Known, is_input: bool) -> Source:
    if slot.role == "number":
        return Source(reading, slot.name, slot.kind, is_input, slot.habits)
    cells, counts = levels_of(slot.vector, known)
    values = tuple(np.where(cells.is_text, cells.every_text, cells.numbers).tolist())
    common = max(1, int((counts > 1).sum()))
    return Source(reading, slot.name, slot.kind, is_input, None, values[:common], common < len(values), values[common:])
