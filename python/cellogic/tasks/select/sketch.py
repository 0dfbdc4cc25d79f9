"""The examples for `select`, from colors and from arguments."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cellogic.cells.arguments import Rows, several
from cellogic.cells.colors import NAMED
from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core.sketch import Examples, named_rows, row_examples
from cellogic.core.workbook import Workbook
from cellogic.tasks.select.answer import VERB

_NONE = np.empty(0, np.int64)


def read_examples(
    book: Workbook, table: str | None, wanted: Rows, unwanted: Rows, columns: Sequence[str] | str | None
) -> tuple[list[Examples], list[str]]:
    """The colored tables, the one for `result.frame` first, and notes on how the colors were read."""
    colored, notes = row_examples(book, VERB)
    by_table = {examples.table: examples for examples in colored}
    main = book.table(table) if table is not None else None
    # Rows that name no sheet are in the table that was asked for, or else in the only colored one.
    home = colored[0].table if main is None and len(colored) == 1 else main
    for side, rows in (("wanted", wanted), ("unwanted", unwanted)):
        for found, positions in named_rows(book, home, rows):
            by_table[found] = _with_rows(by_table.get(found, _uncolored(found)), side, positions)
    if not any(len(examples.wanted) for examples in by_table.values()):
        hint = "Color a row or two blue, or name them with wanted= or --wanted."
        raise BadInput(" ".join(["No row is marked as wanted.", *notes, hint]))
    ordered = [by_table[found] for found in book.tables.values() if found in by_table]
    first = by_table.get(main, _uncolored(main)) if main is not None else ordered[0]
    others = [examples for examples in ordered if examples is not first]
    if columns is not None:
        first = replace(first, columns=tuple(dict.fromkeys(first.table.column(name).name for name in several(columns))))
    return [replace(each, columns=each.columns or _uncolored(each.table).columns) for each in (first, *others)], notes


def _uncolored(table: Table) -> Examples:
    return Examples(table, _NONE, _NONE, tuple(column.name for column in table.columns), NAMED["blue"])


def _with_rows(examples: Examples, side: str, positions: Lines) -> Examples:
    wanted = np.union1d(examples.wanted, positions) if side == "wanted" else examples.wanted
    unwanted = np.union1d(examples.unwanted, positions) if side == "unwanted" else examples.unwanted
    if len(both := np.intersect1d(wanted, unwanted)):
        table = examples.table
        raise Conflict(f"Row {table.lines[both[0]]} of {table.name} is both wanted and not wanted. Choose one.")
    return replace(examples, wanted=wanted, unwanted=unwanted)
