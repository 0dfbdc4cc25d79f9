"""The sums that a table's subtotals state. They belong to one file, so no model keeps them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cellogic.cells.table import Column, Table
from cellogic.core.workbook import Workbook
from cellogic.layout.columns import typed_column
from cellogic.layout.survey import Survey
from cellogic.tasks.formulas.cells import decimals
from cellogic.tasks.formulas.records import TOTAL_WORD

Figures = dict[int, float]  # of one column, by sheet row. A blank cell has none

_GRAND = re.compile(r"(?:grand |overall )?totals?:?|gesamt(?:summe)?:?", re.I)
_MOST_RECORDS = 20_000
_MOST_OPEN = 40  # subtotals that a total may start from


class Subtotal(NamedTuple):
    row: int
    parts: tuple[int, ...]  # the rows of records, or of other subtotals


@dataclass(frozen=True, eq=False)
class Ledger:
    """A column that its subtotals add up. Each comes after those among its parts."""

    table: Table
    column: Column
    figures: Figures
    subtotals: Sequence[Subtotal]
    live: frozenset[int]  # the rows that hold a formula
    unit: float  # its last decimal place, or 0 for whole numbers

    def excess(self, subtotal: Subtotal, mended: Mapping[int, float] | None = None) -> float:
        """By how much it is more than its parts, where a blank is 0. Rounding makes no excess."""
        total, *parts = ((mended or {}).get(r, self.figures.get(r, 0.0)) for r in (subtotal.row, *subtotal.parts))
        excess = total - math.fsum(parts)
        return 0.0 if abs(excess) <= 1e-9 * abs(total) + self.unit * math.sqrt(len(parts)) else round(excess, 9)

    def blanks(self, subtotal: Subtotal) -> list[int]:
        return [row for row in (*subtotal.parts, subtotal.row) if row not in self.figures and row not in self.live]

    def bears_out(self, subtotal: Subtotal) -> bool:
        is_telling = sum(bool(self.figures.get(row)) for row in subtotal.parts) > 1 and subtotal.row in self.figures
        return is_telling and not self.excess(subtotal)

    def is_contradicted(self, subtotal: Subtotal) -> bool:
        """Whether the total over it agrees with its parts, and not with it."""
        excess, over = self.excess(subtotal), [each for each in self.subtotals if subtotal.row in each.parts]
        right = {subtotal.row: self.figures.get(subtotal.row, 0.0) - excess}
        return bool(excess) and any(not self.excess(each, right) for each in over)

    def gaps(self, known: Mapping[int, float] | None = None) -> dict[int, tuple[float, Subtotal]]:
        """The blank cells that follow from the sums and from the `known` values of others, each with its sum."""
        values, found, count = dict(known or {}), dict[int, tuple[float, Subtotal]](), -1
        while len(found) > count:
            count = len(found)
            for subtotal in self.subtotals:
                blanks = [row for row in self.blanks(subtotal) if row not in values]
                if len(blanks) == 1 and (excess := self.excess(subtotal, values)):
                    [row] = blanks
                    if row == subtotal.row or not self.is_contradicted(subtotal):
                        values[row] = -excess if row == subtotal.row else excess
                        found[row] = values[row], subtotal
        return found

    def english(self, subtotal: Subtotal) -> str:
        row, parts = subtotal
        is_run = len(parts) > 2 and not {*parts} & {*self.table.total_lines}
        summed = f"the sum of rows {parts[0]} to {parts[-1]}" if is_run else " + ".join(f"row {at}" for at in parts)
        return f"In {self.table.name}, {self.column.name} in row {row} = {summed}"


def has_subtotals(table: Table) -> bool:
    return not table.by_row and 0 < len(table) <= _MOST_RECORDS and any(t < table.lines[-1] for t in table.total_lines)


def find_ledgers(book: Workbook, table: Table) -> list[Ledger]:
    """A column of prices or shares is left out, since too few of its sums hold."""
    if not has_subtotals(table):
        return []
    columns = list(_columns(book, table))
    rows = Survey(book.sheets[table.sheet]).rows(table.total_lines, [column.line for column in table.columns])
    subtotals = list(_subtotals(table, columns, {row.line: row.lead for row in rows}))
    ledgers = []
    for each in columns:
        tested = [one for one in subtotals if len(one.parts) > 1 and not each.blanks(one)]
        if (held := sum(map(each.bears_out, subtotals))) and 3 * held >= len(tested):
            ledgers.append(Ledger(table, each.column, each.figures, subtotals, each.live, each.unit))
    return ledgers


def _columns(book: Workbook, table: Table) -> Iterator[Ledger]:
    """A word such as "-" counts as 0, as it does in a spreadsheet's sum."""
    sheet, rows = book.sheets[table.sheet], np.union1d(table.lines, table.total_lines)
    for column in table.columns:
        if column.ambiguity or np.isnan(column.numbers).all():
            continue
        cells = sheet.grid.cells(column.line, rows)
        numbers = typed_column(column.name, column.line, cells, sheet.structure, book.options).numbers
        is_filled, is_number = cells.notna().to_numpy(), np.isfinite(numbers)
        if is_number.any() and all(isinstance(cell, str) for cell in cells[is_filled & ~is_number]):  # no error
            figures = dict(zip(rows[is_filled].tolist(), np.nan_to_num(numbers[is_filled]).tolist(), strict=True))
            live = frozenset(sheet.structure.formulas.get(column.line, rows[:0]).tolist())
            shown = int(decimals(numbers[is_number][:200]).max())
            yield Ledger(table, column, figures, (), live, 10.0**-shown if shown else 0.0)


def _subtotals(table: Table, columns: Sequence[Ledger], labels: Mapping[int, str]) -> Iterator[Subtotal]:
    """Each total takes the records since the last one, and as many of the subtotals before them as bears it out."""
    earlier, last = list[int](), 0
    for row in table.total_lines:
        own = table.lines[slice(*table.lines.searchsorted([last, row]))].tolist()
        starts = [*range(len(earlier), max(0, len(earlier) - _MOST_OPEN), -1), 0]
        options = {start: Subtotal(row, (*earlier[start:], *own)) for start in starts}
        votes = {start: sum(each.bears_out(option) for each in columns) for start, option in options.items()}
        start = max(votes, key=votes.__getitem__)
        if not votes[start]:  # its label speaks for it, unless several whole columns speak against it
            start = len(earlier) if own else 0
            is_named = TOTAL_WORD.search(labels[row]) if own else _GRAND.fullmatch(labels[row])
            against = sum(not each.blanks(options[start]) and bool(each.excess(options[start])) for each in columns)
            if not is_named or not options[start].parts or against > (len(options[start].parts) > 1):
                earlier, last = [*earlier, row] if own else earlier, row
                continue
        yield options[start]
        earlier, last = [*earlier[:start], row], row
