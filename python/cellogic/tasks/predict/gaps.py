"""Which cells of a target are to be filled, and which can be learned from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cellogic import layout
from cellogic.cells.arrays import Mask
from cellogic.cells.table import Column, Table
from cellogic.core.authors import filled_by, formula_cells
from cellogic.core.sketch import guessed
from cellogic.core.workbook import Workbook
from cellogic.tasks.predict.bounds import with_bounds
from cellogic.tasks.predict.hints import typed_bounds

VERB = "predict"


@dataclass(frozen=True, eq=False)
class Gaps:
    column: Column  # blank in every gap, and typed by what is left
    empty: Mask  # the cells to fill
    known: Mask  # the user's own values
    bounded: tuple[int, ...]  # the gaps that hold bounds, such as 20..25
    typed: Column  # with those bounds in it


def gaps_of(book: Workbook, table: Table, column: Column) -> Gaps:
    """A gap is a blank, a question mark, typed bounds or an earlier prediction. A cell with a formula is never one."""
    empty, guesses = column.values.isna().to_numpy(copy=True), guessed(book, table, column)
    ours = np.intersect1d(guesses, filled_by(VERB, book, table, column))
    typed = with_bounds(book, table, column, ours)
    bounded = tuple(typed_bounds(typed))
    empty[[*bounded, *ours]] = True
    if column.kind in ("text", "mixed"):
        empty |= (column.values.astype("str").str.strip() == "?").to_numpy()
    blanked = _without(book, table, column, empty, bool(bounded))
    empty = blanked.values.isna().to_numpy()  # among numbers, "n/a" is a blank too
    known = ~empty
    known[np.intersect1d(guesses, filled_by("complete", book, table, column))] = False
    return Gaps(blanked, empty & ~formula_cells(book, table, column), known, bounded, typed)


def _without(book: Workbook, table: Table, column: Column, empty: Mask, holds_numbers: bool) -> Column:
    if column.values[empty].isna().all():
        return column
    structure, values = book.sheets[table.sheet].structure, column.values.mask(empty)
    if column.kind not in ("text", "mixed"):
        return replace(column, values=values)
    if not structure.verbatim:
        return layout.typed_column(column.name, column.line, column.raw.mask(empty), structure, book.options)
    if holds_numbers and (numbers := pd.to_numeric(values, errors="coerce")).count() == values.count():
        values = numbers
    values = values.infer_objects()
    return replace(column, kind=layout.kind_of(values), values=values)
