"""The blank cells of subtotals and totals, which are no records."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from cellogic.cells.address import address
from cellogic.cells.fills import Fill, Origin
from cellogic.cells.grid import Strip
from cellogic.core.marking import reseated
from cellogic.core.workbook import Workbook
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.slots import Slot
from cellogic.tasks.formulas.subtotals import find_ledgers


class Total(NamedTuple):
    slot: Slot
    row: int
    value: object
    source: str

    @property
    def cell(self) -> str:
        return address(self.slot.table.sheet, self.row, self.slot.column.line)


def blank_totals(book: Workbook, slots: Iterable[Slot], known: Known) -> Iterator[Total]:
    """Only those that follow exactly, since the next run takes them for facts."""
    by_column = {slot.column: slot for slot in slots}
    for table in dict.fromkeys(slot.table for slot in by_column.values()):
        for ledger in (ledger for ledger in find_ledgers(book, table) if ledger.column in by_column):
            slot = by_column[ledger.column]
            derived = np.setdiff1d(slot.gaps, known.gaps[slot.vector])
            values = dict(zip(derived.tolist(), known.at(slot.vector, derived).operands.tolist(), strict=True))
            for row, (number, subtotal) in ledger.gaps(values).items():
                if row in table.total_lines:
                    [value] = slot.values_of(np.array([number])).tolist()
                    yield Total(slot, row, value, ledger.english(subtotal))


def with_totals(book: Workbook, totals: Iterable[Total], verb: str) -> Workbook:
    for slot, row, value, _ in totals:
        sheet, column = book.sheets[slot.table.sheet], slot.column.line
        mark = Fill(None, np.array([row]), range(column, column + 1), Origin.FILLED, verb)
        grid = sheet.grid.plus([Strip(column, pd.Series([value], index=[row]))])
        filled = replace(sheet, grid=grid, fills=tuple(reseated([*sheet.fills, mark])))
        book = book.with_sheet(filled, book.tables_on(sheet.name))
    return book
