"""What is known of the cells at one moment. Trying a value makes a copy, so nothing is ever undone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.cells.lines import difference, union
from cellogic.tasks.complete.slots import Slot
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells


@dataclass(frozen=True)
class Known:
    """A gap is an error to the operators of formulas, and so spreads to all that is computed from it."""

    now: Mapping[Vector, Vector]  # by the vector as it was read
    gaps: Mapping[Vector, Lines]

    @classmethod
    def of(cls, slots: Iterable[Slot]) -> Self:
        now, gaps = {}, {}
        for slot in slots:
            vector, blank = slot.vector, slot.vector.padded.blank.copy()
            unknown = union(slot.gaps, difference(slot.table.lines, vector.band.records))
            blank[unknown - vector.band.places.start + 1] = False
            now[vector], gaps[vector] = replace(vector, padded=replace(vector.padded, blank=blank)), slot.gaps
        return cls(now, gaps)

    def at(self, vector: Vector, places: Lines) -> Cells:
        return self.now[vector].at(places)

    def given(self, vector: Vector) -> Lines:
        """The records at which the vector holds a number or a text."""
        cells = self.at(vector, records := vector.band.records)
        return records[cells.is_number | cells.is_text]

    def plus(self, vector: Vector, places: Lines, cells: Cells) -> Self:
        """With these cells filled, but for those that are errors."""
        if cells.is_error.any():
            places, cells = places[~cells.is_error], cells[~cells.is_error]
        if not len(places):
            return self
        old, offsets = self.now[vector].padded, places - vector.band.places.start + 1
        numbers, blank, texts = old.numbers.copy(), old.blank.copy(), old.texts
        numbers[offsets], blank[offsets] = cells.numbers, cells.blank
        if cells.texts is not None:
            texts = old.every_text.copy()
            texts[offsets] = cells.texts
        is_filled = np.zeros(len(old), bool)
        is_filled[offsets] = True
        gaps = self.gaps[vector][~is_filled[self.gaps[vector] - vector.band.places.start + 1]]
        new = replace(vector, padded=Cells(numbers, blank, texts, old.dates))
        return type(self)({**self.now, vector: new}, {**self.gaps, vector: gaps})
