"""Notes on what a format cannot carry. They name only what these sheets really have."""

from collections.abc import Sequence

import numpy as np

from cellogic.cells.address import column_letters
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table
from cellogic.files.source import Source

_RICH_SUFFIXES = (".xls", ".ods", ".xlsx", ".xlsm")


def in_plain_format(suffix: str, sheets: Sequence[Sheet], source: Source | None) -> list[str]:
    """Of a format that holds values alone."""
    data = [sheet for sheet in sheets if not sheet.is_report]
    kinds = {
        "colors": any(fill.color for sheet in data for fill in sheet.fills),
        "the marks on filled values": any(fill.is_machines and not fill.color for s in data for fill in s.fills),
        "formulas (their values are kept)": any(map(_has_formulas, data)),
        "merged cells": any(sheet.structure.merged for sheet in data),
        "formatting, charts or comments": _is_rich(source),
        "the report": any(sheet.is_report and not sheet.structure.hidden for sheet in sheets),
    }
    lost = ", ".join(kind for kind, present in kinds.items() if present)
    notes = [f"A {suffix} file cannot carry {lost}. Save as .xlsx to keep more."] if lost else []
    return notes + unsure_values(data)


def unsure_values(sheets: Sequence[Sheet]) -> list[str]:
    """Of a new file that holds the values as they were read, and nothing by which to mend them."""
    notes = []
    for sheet in sheets:
        structure = sheet.structure
        if structure.uncomputed or structure.stale:
            state = "no saved value" if structure.uncomputed else "saved values that may be out of date"
            notes.append(f"Sheet {sheet.name!r} has formulas with {state}. Recalculate it in a spreadsheet first.")
        for column, doubt in list(structure.doubts.items())[:1]:
            notes.append(f"Column {column_letters(column)} of {sheet.name!r} {doubt}")
    return notes


def in_new_workbook(sheets: Sequence[Sheet], source: Source | None) -> list[str]:
    """Of a workbook that is built from values and fills, and not patched."""
    notes = unsure_values([sheet for sheet in sheets if not sheet.structure.untyped])  # text is noted as it is typed
    if _is_rich(source):
        notes.append(
            "The new workbook has the values, colors and merged cells of the input, but not its formulas, charts, "
            "comments or other formatting. To keep those, start from a single .xlsx file."
        )
    if any(sheet.structure.keys for sheet in sheets):
        notes.append("A workbook cannot carry the database's keys.")
    return notes


def outside_tables(sheet: Sheet, tables: Sequence[Table]) -> list[str]:
    """Of a format that holds only tables."""
    for column, rows in sheet.grid.rows.items():
        for table in tables:
            lines, fields = np.concatenate([table.lines, table.header_lines]), [c.line for c in table.columns]
            if column in (lines if table.by_row else fields):
                rows = rows[~np.isin(rows, fields if table.by_row else lines)]
        if len(rows):
            return [f"Sheet {sheet.name!r} has cells outside its tables, such as titles or totals. They are left out."]
    return []


def _has_formulas(sheet: Sheet) -> bool:
    return bool(sheet.structure.formulas) or any(strip.formulas is not None for strip in sheet.grid.strips)


def _is_rich(source: Source | None) -> bool:
    return source is not None and any(path.suffix.lower() in _RICH_SUFFIXES for path in source.paths)
