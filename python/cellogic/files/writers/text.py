"""Writes one sheet as delimited text. Each cell keeps its address, and text stays as it was typed."""

import codecs
import datetime
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Column, Table
from cellogic.files import limits
from cellogic.files.csv_guard import guarded
from cellogic.files.writers.changes import objects
from cellogic.files.writers.retyping import retyped_cells

_BLOCK_CELLS = 1 << 20
_SAMPLE = 2000


def write_text(file: BinaryIO, sheet: Sheet, tables: Sequence[Table], separator: str, *, raw: bool) -> None:
    """`tables` tell which columns spell their numbers with a decimal comma, so that new numbers follow suit."""
    if (area := sheet.grid.area) is None:
        return
    if area.bottom * area.right > 4 * limits.MAX_CELLS:
        raise BadInput(f"As text, sheet {sheet.name!r} would need a field for each cell of {area}. Save it as .xlsx.")
    commas = {c.line for table in tables if not table.by_row for c in table.columns if _has_decimal_commas(c)}
    if separator != "," and commas:  # new columns have no spelling of their own
        commas |= {c.line for table in tables for c in table.columns if not retyped_cells(c).any()}
    if separator != "\t" and not all(_is_ascii(strip.values) for strip in sheet.grid.strips):
        file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
    tops = {*range(1, area.bottom + 1, _BLOCK_CELLS // area.right + 1), area.bottom + 1}
    # Apart from its header, a long column has one type, and is spelled all at once.
    tops.add(min((int(s.values.index[0]) for s in sheet.grid.strips if len(s.values) > _SAMPLE), default=1))
    for top, end in pairwise(sorted(tops)):
        rows, fields = np.arange(top, end), []
        for column in range(1, area.right + 1):
            texts = spelled(cells := sheet.grid.cells(column, rows), "," if column in commas else ".")
            is_safe = raw or (cells.dtype.kind in "iuf" and not np.isinf(cells).any())
            fields.append(_quoted(texts if is_safe else guarded(texts), separator, alone=area.right == 1))
        lines = pc.binary_join_element_wise(*fields, pa.scalar(separator, pa.large_string()))
        block = pa.LargeListArray.from_arrays([0, len(lines)], lines)
        file.write(pc.binary_join(block, pa.scalar("\n", lines.type))[0].as_buffer())
        file.write(b"\n")


def spelled(cells: "pd.Series[Any]", decimal: str = ".") -> "pd.Series[Any]":
    """Each value as text that reads back as the same value. Blanks stay missing."""
    if isinstance(cells.dtype, pd.StringDtype) or cells.dtype.kind in "iu":
        return cells.astype("str")
    if cells.dtype == np.float64:
        return _numbers(cells.to_numpy(), decimal)
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind == "M" and _are_plain(known := cells.dropna()):
        moments = pa.array(cells.dt.as_unit("s"), from_pandas=True)
        shown = pc.cast(moments, pa.date32()) if known.dt.normalize().equals(known) else moments
        return _series(pc.cast(shown, pa.large_string()))
    values = objects(cells).tolist()
    clocked = any(isinstance(value, datetime.datetime) and value.time() != datetime.time() for value in values)
    return pd.Series(
        [v if v is None or type(v) is str else _spelling(v, decimal, clocked) for v in values], dtype="str"
    )


def _series(texts: pa.Array) -> "pd.Series[Any]":
    series: pd.Series[Any] = pd.Series(texts, dtype="str")
    return series


def _numbers(numbers: NDArray[np.float64], decimal: str) -> "pd.Series[Any]":
    """Arrow gives the digits that Python does, but turns to an exponent at other sizes."""
    texts, sizes = pc.cast(pa.array(numbers, from_pandas=True), pa.large_string()), np.abs(numbers)
    if (is_extreme := (sizes >= 1e9) | ((sizes > 0) & (sizes < 1e-3))).any():
        extremes = [_spelling(number, ".", False) for number in numbers[is_extreme].tolist()]
        texts = pc.replace_with_mask(texts, pa.array(is_extreme), pa.array(extremes, texts.type))
    return _series(texts if decimal == "." else pc.replace_substring(texts, ".", decimal))


def _are_plain(moments: "pd.Series[Any]") -> bool:
    """Whole seconds, in years of four digits."""
    return bool((moments.dt.floor("s") == moments).all() and moments.dt.year.between(1000, 9999).all())


def _spelling(value: object, decimal: str, clocked: bool) -> str:
    match value:
        case float():
            return float.__repr__(value).removesuffix(".0").replace(".", decimal)
        case bool() | np.bool_():
            return "TRUE" if value else "FALSE"
        case datetime.datetime():
            return value.isoformat(" ") if clocked or value.tzinfo else value.date().isoformat()
        case datetime.timedelta():
            minutes, rest = divmod(abs(value), datetime.timedelta(minutes=1))
            seconds = f"{rest.total_seconds():09.6f}".rstrip("0").rstrip(".")
            return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds}"
    return str(value)


def _quoted(texts: "pd.Series[Any]", separator: str, alone: bool) -> pa.Array:
    """In a file of one column, any separator could be taken for the file's own, and an empty line for no record."""
    fields = pa.array(texts.fillna(""), pa.large_string())
    if isinstance(fields, pa.ChunkedArray):
        fields = fields.combine_chunks()
    needs = pc.match_substring_regex(fields, '[",;|\t\r\n]|^$' if alone else f'["{separator}\r\n]')
    if not pc.any(needs).as_py():
        return fields
    quote, nothing = pa.scalar('"', fields.type), pa.scalar("", fields.type)
    wrapped = pc.binary_join_element_wise(quote, pc.replace_substring(fields, '"', '""'), quote, nothing)
    return pc.if_else(needs, wrapped, fields)


def _is_ascii(cells: "pd.Series[Any]") -> bool:
    if isinstance(cells.dtype, pd.StringDtype):
        return bool(cells.dropna().str.isascii().all())
    return cells.dtype.kind not in "OU" or all(cell.isascii() for cell in cells.tolist() if isinstance(cell, str))


def _has_decimal_commas(column: Column) -> bool:
    if column.kind not in ("integer", "number", "mixed"):
        return False
    places = np.flatnonzero(retyped_cells(column) & np.isfinite(column.numbers))[:_SAMPLE]
    for text, number in zip(column.raw.iloc[places].tolist(), np.abs(column.numbers[places]).tolist(), strict=True):
        if mark := re.search(r"([.,])(\d+)\D*$", text):
            is_decimal = len(mark[2]) != 3 or number != float(re.sub(r"\D", "", text))
            return (mark[1] == ",") == is_decimal
    return False
