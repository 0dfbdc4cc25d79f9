"""Refuses the values of a DataFrame or a list that no cell can hold, so that no task has to."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cellogic.cells.address import address
from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import Sheet

_FOREIGN = (list, tuple, set, frozenset, dict, np.ndarray, bytes, bytearray, complex)


def require_cells(sheet: Sheet) -> None:
    for strip in sheet.grid.strips:
        if _needs_a_look(strip.values):
            for row, fault in _faults(strip.values):
                raise BadInput(f"{address(sheet.name, row, strip.column)} holds {fault}")


def _needs_a_look(values: "pd.Series[Any]") -> bool:
    """Most columns are cleared by their type, or by one pass in C."""
    if isinstance(kind := values.dtype, pd.CategoricalDtype):
        return _needs_a_look(values.cat.categories.to_series())
    if isinstance(kind, pd.ArrowDtype):
        return pa.types.is_nested(kind.pyarrow_dtype) or "binary" in str(kind)
    if kind != np.dtype(object):
        return kind.kind in "cSV"
    try:
        found = pa.array(values.to_numpy(), from_pandas=True).type
    except (pa.ArrowException, ValueError, TypeError, OverflowError):
        return True
    return pa.types.is_nested(found) or "binary" in str(found)


def _faults(values: "pd.Series[Any]") -> Iterator[tuple[int, str]]:
    for row, value in zip(values.index, values.tolist(), strict=True):
        if isinstance(value, str):
            try:
                value.encode()
            except UnicodeEncodeError:
                yield row, "half of a character (a lone surrogate). Read the text again, in its own encoding."
        elif isinstance(value, _FOREIGN):
            yield row, f"a value of type {type(value).__name__}, which no cell can. Drop the column, or make it text."
        elif isinstance(value, int) and abs(value) > sys.float_info.max:
            yield row, "a number of over 308 digits, which no cell can. Make it text."
