"""Bounds such as 20..25 are typed in the very cell that is then filled. The report keeps them for the next run."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from cellogic.cells.grid import Lines
from cellogic.cells.sheet import REPORT_PREFIX
from cellogic.cells.table import Column, Table
from cellogic.core.workbook import Workbook

_TITLE = "Typed bounds"
_WIDTH = 6  # the title, the table, the column, the sheet row, the value that was filled in, and the bounds


def bound_rows(table: Table, typed: Column, bounded: list[int], values: "pd.Series[Any]") -> Iterator[list[str]]:
    for position in bounded:
        line, value = str(table.lines[position]), str(values[position])
        yield [_TITLE, table.name, typed.name, line, value, str(typed.values.iloc[position])]


def reported_bounds(book: Workbook) -> list[list[str]]:
    report = book.sheets.get(f"{REPORT_PREFIX}predict")
    if report is None:
        return []
    cells = pd.DataFrame(dict(sorted(report.grid.columns.items())[:_WIDTH])).dropna().astype(str)
    return [row for row in cells.to_numpy().tolist() if len(row) == _WIDTH and row[0] == _TITLE]


def with_bounds(book: Workbook, table: Table, column: Column, ours: Lines) -> Column:
    """The column with the bounds back in those cells that still hold our guess. After a sort, its value finds one."""
    kept = [row[3:] for row in reported_bounds(book) if row[1:3] == [table.name, column.name]]
    if not kept or not len(ours):
        return column
    values, guesses = column.values.astype(object), pd.to_numeric(column.values.iloc[ours], errors="coerce")
    for line, value, text in kept:
        alike = guesses.index[(guesses - pd.to_numeric(value, errors="coerce")).abs() <= 1e-14 * guesses.abs()]
        if len(same := alike if len(alike) == 1 else alike[table.lines[alike].astype(str) == line]):
            values.iloc[same[0]] = text
    return replace(column, kind="mixed", values=values)
