"""Whole columns as Prolog text, written by Arrow. The result reads back as what terms.py writes for each cell."""

import datetime
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column
from cellogic.engines.decoding import BLANK_MARK, SEPARATOR
from cellogic.engines.terms import BLANK, Encoder, atom, not_unicode, quoted

_TEXT = pa.large_string()
_WHOLE_BELOW = 2.0**63  # a larger float stays one: as an integer, most of its digits would be noise


def facts_text(name: str, lines: Lines, columns: Sequence[Column], rows: slice, between: str) -> str:
    """The facts name(Line, V1, ..., Vn) for a run of rows."""
    parts = [pc.cast(pa.array(lines[rows]), _TEXT)]
    for column in columns:
        try:
            parts.append(_literals(column.values.iloc[rows], column.kind == "date").fill_null(BLANK))
        except BadInput as error:
            raise BadInput(f"Column {column.name!r}: {error}") from None
    return _joined(_enclosed(f"{atom(name)}(", parts, ")"), between)


def _literals(values: "pd.Series[Any]", as_dates: bool) -> Any:
    if isinstance(values.dtype, pd.StringDtype):
        return _atoms(_arrow(text_series(values)))
    kind = values.dtype.kind
    if kind in "iu":
        return pc.cast(_arrow(values), _TEXT)
    if kind == "b":
        return _enclosed("bool(", [pc.cast(_arrow(values), _TEXT)], ")")
    if kind == "f":
        return _numbers(values.to_numpy(dtype=np.float64, na_value=np.nan))
    if kind == "M" and values.dt.tz is None and not values.dt.microsecond.any():
        return _moments(_arrow(values), as_dates)
    return _cells(values.tolist(), as_dates)


def _atoms(texts: Any) -> Any:
    if _holds_control_characters(texts):
        return pa.array([None if text is None else quoted(text, "'") for text in texts.to_pylist()], _TEXT)
    content = _content(texts)
    for special in "\\'":
        if special.encode() in content:
            texts = pc.replace_substring(texts, special, "\\" + special)
    return _enclosed("'", [texts], "'")


def _content(texts: Any) -> bytes:
    """The bytes of a run of texts, without those of the column that it was cut from."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, dtype=np.int64)
    return bytes(memoryview(data or b"")[bounds[texts.offset] : bounds[texts.offset + len(texts)]])


def _holds_control_characters(texts: Any) -> bool:
    return bool((np.frombuffer(_content(texts), dtype=np.uint8) < 32).any())


def _numbers(values: Any) -> Any:
    if np.isinf(values).any() or (np.abs(values) >= _WHOLE_BELOW).any():
        return _cells(values.tolist(), as_dates=False)
    whole = values == np.floor(values)
    integers = pc.cast(pa.array(np.where(whole, values, 0).astype(np.int64)), _TEXT)
    return pc.if_else(whole, integers, pc.cast(pa.array(values, from_pandas=True), _TEXT))


def _moments(moments: Any, as_dates: bool) -> Any:
    fields = ["year", "month", "day"] + ([] if as_dates else ["hour", "minute", "second"])
    parts = [pc.cast(pc.call_function(field, [moments]), _TEXT) for field in fields]
    return _enclosed("date(" if as_dates else "datetime(", parts, ")")


def _cells(cells: list[Any], as_dates: bool) -> Any:
    text = Encoder().text
    literals = []
    for cell in cells:
        if isinstance(cell, float | np.floating) and cell.is_integer() and abs(float(cell)) < _WHOLE_BELOW:
            cell = int(cell)
        elif as_dates and isinstance(cell, datetime.datetime) and not pd.isna(cell):
            cell = cell.date()
        literals.append(text(cell))
    return pa.array(literals, _TEXT)


def _arrow(values: "pd.Series[Any]") -> Any:
    array = pa.array(values, _TEXT if isinstance(values.dtype, pd.StringDtype) else None, from_pandas=True)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _enclosed(before: str, parts: list[Any], after: str) -> Any:
    """Row by row, the parts with commas between them. A row with a missing part is missing."""
    inner = pc.binary_join_element_wise(*parts, pa.scalar(", ", _TEXT)) if len(parts) > 1 else parts[0]
    return pc.binary_join_element_wise(pa.scalar(before, _TEXT), inner, pa.scalar(after, _TEXT), pa.scalar("", _TEXT))


def _joined(texts: Any, between: str) -> str:
    one_list = pa.LargeListArray.from_arrays([0, len(texts)], texts)
    return str(pc.binary_join(one_list, pa.scalar(between, _TEXT))[0].as_py())


def text_series(texts: "pd.Series[Any] | Iterable[str | None]") -> "pd.Series[Any]":
    try:
        return pd.Series(texts, dtype=pd.StringDtype("pyarrow", na_value=np.nan))
    except UnicodeEncodeError as error:
        raise not_unicode(error.object, error.start) from None


def join_bulk(values: "pd.Series[Any]") -> tuple[str, bool] | None:
    """The texts as one string, and whether any is missing. None if Prolog could not split it again."""
    texts = _arrow(values)
    if not len(texts):
        return None
    content = _content(texts)
    if any(mark.encode() in content for mark in (SEPARATOR, BLANK_MARK, "\0")):  # split_string/4 cuts at NUL too
        return None
    return _joined(texts.fill_null(BLANK_MARK), SEPARATOR), texts.null_count > 0


def split_bulk(bulk: str) -> Any:
    texts = pc.split_pattern(pa.array([bulk], _TEXT), SEPARATOR).flatten()
    if BLANK_MARK in bulk:
        texts = pc.if_else(pc.equal(texts, BLANK_MARK), pa.scalar(None, _TEXT), texts)
    return texts.to_pandas()
