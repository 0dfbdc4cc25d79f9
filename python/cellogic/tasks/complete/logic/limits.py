"""What learned constraints say about gaps: some give a value, and the others rule values out."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.cells.lines import difference
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.logic.ties import Exclusion, Tie, dependency
from cellogic.tasks.complete.slots import Name, Slot, keys_of
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.constraints.search import Constraint


def ties_of(constraints: Sequence[Constraint], slots: Mapping[Name, Slot]) -> Iterator[Tie]:
    for each in constraints:
        if all((each.table, name) in slots for name in each.columns):
            vectors = tuple(slots[each.table, name].vector for name in each.columns)
            if each.kind == "functional_dependency":
                yield dependency(vectors[-1], vectors[:-1])
            elif each.kind == "mutual_exclusion":
                yield from (Exclusion(v, each.english, tuple(o for o in vectors if o is not v)) for v in vectors)


class Limits:
    def __init__(self, constraints: Sequence[Constraint], slots: Mapping[Name, Slot]) -> None:
        self._slots = slots
        self._own = {
            (slots[each.table, each.columns[0]], each.kind): each
            for each in constraints
            if len(each.columns) == 1 and (each.table, each.columns[0]) in slots
        }

    def is_unique(self, slot: Slot) -> bool:
        return (slot, "all_different") in self._own or (slot, "permutation") in self._own

    def bounds(self, slot: Slot, known: Known, places: Lines) -> tuple[Floats, Floats]:
        """The least and the greatest number that each of these cells may hold."""
        least, most = self._own[slot, "range"].parameters if (slot, "range") in self._own else (slot.floor, np.inf)
        low, high = np.full(len(places), float(least)), np.full(len(places), float(most))
        if sign := self.direction(slot):
            given = difference(known.given(slot.vector), places)
            rising = np.pad(sign * known.at(slot.vector, given).numbers, 1, constant_values=(-np.inf, np.inf))
            at = np.searchsorted(given, places)
            ends = sign * rising[at], sign * rising[at + 1]
            low, high = np.fmax(low, np.fmin(*ends)), np.fmin(high, np.fmax(*ends))
        return low, np.fmax(low, high)

    def direction(self, slot: Slot) -> int:
        """1 for a column that rises, -1 for one that falls, and else 0."""
        ordered = self._own.get((slot, "ordered"))
        return 0 if ordered is None else 1 if ordered.parameters[0] == "ascending" else -1

    def allows(self, slot: Slot, levels: Cells, known: Known) -> Mask:
        """A misspelling, or a key with no record behind it, is not copied into a gap."""
        allowed, keys = np.ones(len(levels), bool), pd.Index(keys_of(levels))
        if listed := self._own.get((slot, "allowed_values")):
            allowed &= keys.isin(keys_of(Cells.of_texts(np.array(listed.parameters[0], object))))
        if (key := self._own.get((slot, "foreign_key"))) and (
            parent := self._slots.get((key.parameters[0], key.parameters[1][0]))
        ):
            allowed &= keys.isin(keys_of(known.at(parent.vector, parent.table.lines)))
        return allowed if allowed.any() else ~allowed
