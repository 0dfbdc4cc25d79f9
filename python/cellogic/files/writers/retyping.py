"""A text file's numbers and dates as a workbook should hold them: typed, wherever that loses nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.grid import Lines, Strip
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Column, Table

_UNIT = r"[^-+−–\d\s().,'’]+"  # a currency or a percent sign
_LONG = r"[1-9](?:[^\deE]?\d){15}"  # more digits than a spreadsheet keeps


def typed_sheet(sheet: Sheet, tables: Sequence[Table]) -> tuple[Sheet, list[str]]:
    """Titles, notes, codes and words for gaps stay as they were typed, and so does a column that is ambiguous."""
    strips: list[Strip] = []
    notes = []
    for table in tables:
        for column in table.columns:
            if column.ambiguity:
                notes.append(f"{column.ambiguity} It is saved as text.")
            elif column.kind not in ("text", "empty"):
                strips.extend(_typed_strips(table, column))
    return replace(sheet, grid=sheet.grid.plus(strips)), notes


def _typed_strips(table: Table, column: Column) -> Iterator[Strip]:
    places = np.flatnonzero(retyped_cells(column))
    texts, values = column.raw.iloc[places].astype("str"), column.values.iloc[places]
    number_format = None
    if not np.isnan(column.numbers).all():
        if column.kind == "integer" and texts.str.contains(_LONG).any():
            return
        finite = np.isfinite(column.numbers[places])
        places, texts, values = places[finite], texts[finite], values[finite]
        number_format = _number_format(texts, column.numbers[places])
    lines: Lines = table.lines[places]
    if table.by_row:
        for place, line in enumerate(lines.tolist()):
            yield Strip(line, values.iloc[[place]].set_axis([column.line]), number_format)
    else:
        yield Strip(column.line, values.set_axis(pd.Index(lines)), number_format)


def retyped_cells(column: Column) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """The cells that hold text which the column's type turned into a value."""
    return _is_text(column.raw) & ~_is_text(column.values) & column.values.notna().to_numpy()


def _is_text(cells: "pd.Series[Any]") -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    if cells.dtype == object:
        return np.array([isinstance(cell, str) for cell in cells.tolist()], bool)
    return cells.notna().to_numpy() & isinstance(cells.dtype, pd.StringDtype)


def _number_format(texts: "pd.Series[Any]", numbers: np.ndarray[Any, np.dtype[np.float64]]) -> str | None:
    """A format that shows the numbers much as they were typed.

    >>> _number_format(pd.Series(["$1,200.50", "$3"]), np.array([1200.5, 3]))
    '"$"#,##0.00'
    >>> _number_format(pd.Series(["1,50", "2,25"]), np.array([1.5, 2.25]))
    '0.00'
    """
    plain = texts[~texts.str.contains(r"\d[eE][-+]?\d")]
    dressed = plain[plain.str.contains(_UNIT)]
    unit = re.search(_UNIT, dressed.iloc[0]) if len(dressed) else None
    percent = unit is not None and unit[0] == "%"
    shown = np.abs(numbers) * (100 if percent else 1)
    needed = next((n for n in range(10) if np.allclose(shown, shown.round(n), rtol=1e-13, atol=0)), None)
    if needed is None or not len(plain):
        return None
    # Three digits behind a mark may be thousands, so padding to three shows only where the values need it.
    padded = [n for n in (1, 2, 4, 5, 6) if n >= needed and plain.str.contains(rf"[.,]\d{{{n}}}\D*$").all()]
    places = "." + "0" * max([needed, *padded]) if needed or padded else ""
    if percent:
        return f"0{places}%"
    if unit is None:
        return f"0{places}" if padded and plain.str.endswith("0").any() else None
    digits, symbol = f"#,##0{'.00' if places == '.0' else places}", unit[0].replace('"', "")
    if re.search(r"\d", unit.string[: unit.start()]):
        return f'{digits} "{symbol}"'
    return f'"{symbol}{" " if symbol.isalpha() else ""}"{digits}'
