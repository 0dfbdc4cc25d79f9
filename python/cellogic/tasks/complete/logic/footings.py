"""The totals and subtotals of a table, which say what the gaps of a column add up to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.cells.lines import difference, intersection
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline
from cellogic.tasks.complete.logic.deriving import Derivation
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.logic.ties import Tie, unknown
from cellogic.tasks.complete.slots import Slot, blanks
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.rules import sure_bands
from cellogic.tasks.formulas.subtotals import Ledger, find_ledgers, has_subtotals


@dataclass(frozen=True, eq=False)
class Footing(Tie):
    total: float
    rows: Lines  # those that add up to it
    is_spent: bool = False  # the filled cells do so already, so the blanks are no gaps

    @property
    def reads(self) -> frozenset[Vector]:
        return frozenset()

    def gaps(self, known: Known) -> Lines:
        return intersection(known.gaps[self.target], self.rows)

    def rest(self, known: Known) -> float:
        """What is left for the gaps."""
        places = difference(self.rows, known.gaps[self.target])
        return self.total - float(known.at(self.target, places).operands.sum())

    def value(self, known: Known, places: Lines) -> Cells:
        gaps = self.gaps(known)
        if self.is_spent:
            return blanks(len(places)).where(np.isin(places, gaps), unknown(len(places)))
        rest = self.rest(known) if len(gaps) == 1 else np.nan
        return Cells.of_numbers(np.where(np.isin(places, gaps[:1]), rest, np.nan))


def with_footings(book: Workbook, done: Derivation, deadline: Deadline) -> Derivation:
    """Settled, with the totals among its ties. They belong to one file, so no model keeps them."""
    done = done.settled(deadline)
    found = list(_footings(book, list(done.slots.values()), done.known))
    for table in dict.fromkeys(slot.table for slot in done.slots.values() if len(done.known.gaps[slot.vector])):
        own = {slot.column: slot for slot in done.slots.values() if slot.table is table}
        for ledger in (ledger for ledger in find_ledgers(book, table) if ledger.column in own):
            found += _sections(ledger, own[ledger.column], done.known)
    return replace(done, ties=[*done.ties, *found]).settled(deadline) if found else done


def _sections(ledger: Ledger, slot: Slot, known: Known) -> Iterator[Footing]:
    """A subtotal that is a formula was computed without the gaps, and one that its total disowns may be mistyped."""
    totals = set(ledger.table.total_lines)
    figures = ledger.figures | {row: value for row, (value, _) in ledger.gaps().items() if row in totals}
    disowned = {
        row
        for over in ledger.subtotals
        if ledger.excess(over, figures) and not {*ledger.blanks(over)} - {*figures}
        if not any(ledger.is_contradicted(each) for each in ledger.subtotals if each.row in over.parts)
        for row in over.parts
    }
    for subtotal in (each for each in ledger.subtotals if each.row not in ledger.live | disowned):
        inner = totals.intersection(subtotal.parts)
        if figures.keys() >= {subtotal.row, *inner}:
            total = figures[subtotal.row] - sum(figures[row] for row in inner)
            tie = Footing(slot.vector, ledger.english(subtotal), total, difference(subtotal.parts, [*inner, 0]))
            is_spent = abs(rest := tie.rest(known)) <= 1e-9 * abs(total)
            if len(tie.gaps(known)) and (is_spent or rest >= slot.floor):
                yield replace(tie, is_spent=is_spent)


def _footings(book: Workbook, slots: Sequence[Slot], known: Known) -> Iterator[Footing]:
    """A figure is taken for its column's sum if all that can be tested on its line are sums.

    One that the filled cells already add up to was computed without the gaps, and so says nothing of them.
    """
    tables = {slot.table for slot in slots if slot.table.total_lines and len(known.gaps[slot.vector])}
    tables = {table for table in tables if not has_subtotals(table)}
    for foot in sure_bands(book) if tables else ():
        table = foot.table
        if table in tables and not foot.by_row and len(foot.places) == 1 and foot.places.start > table.lines[-1]:
            totals = {vector.line: float(vector.cells.numbers[0]) for vector in foot.vectors if not len(vector.live)}
            own = [s for s in slots if s.table is table and s.role == "number" and s.column.line in totals]
            ties = [
                Footing(s.vector, f"In {table.name}, {s.name} adds up to its total", totals[s.column.line], table.lines)
                for s in own
            ]
            is_met = {tie: abs(tie.rest(known)) <= 1e-9 * abs(tie.total) for tie in ties}
            tested = [is_met[tie] for tie in ties if not len(known.gaps[tie.target])]
            if tested and all(tested):
                yield from (
                    tie
                    for tie, slot in zip(ties, own, strict=True)
                    if not is_met[tie] and tie.rest(known) >= slot.floor
                )
