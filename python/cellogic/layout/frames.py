"""A DataFrame as a sheet and a table, taken as it is."""

from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.address import Area
from cellogic.cells.grid import Grid, Strip
from cellogic.cells.sheet import DeclaredTable, Sheet, Structure
from cellogic.cells.table import Column, Kind, Table
from cellogic.layout.names import cell_text, unique_names

_KINDS: dict[str, Kind] = {
    "string": "text",
    "integer": "integer",
    "floating": "number",
    "mixed-integer-float": "number",
    "integer-na": "integer",
    "decimal": "number",
    "boolean": "boolean",
    "date": "datetime",
    "datetime": "datetime",
    "datetime64": "datetime",
    "time": "time",
    "timedelta": "duration",
    "timedelta64": "duration",
    "empty": "empty",
}


def frame_sheet(name: str, frame: pd.DataFrame) -> tuple[Sheet, Table]:
    """The header goes in row 1, and position n in row n + 2. No value is copied or converted."""
    names = unique_names([_label(label) for label in frame.columns])
    rows, header_row = pd.RangeIndex(2, len(frame) + 2), pd.RangeIndex(1, 2)
    columns, strips = [], []
    for line, (header, (_, values)) in enumerate(zip(names, frame.items(), strict=True), start=1):
        values = values.reset_index(drop=True).rename(header)
        columns.append(Column(header, line, kind_of(values), values, values))
        strips += [Strip(line, pd.Series([header], index=header_row, dtype=object)), Strip(line, values.set_axis(rows))]
    declared = (DeclaredTable(name, Area(1, 1, len(frame) + 1, len(names))),) if names else ()
    sheet = Sheet(name, Grid(tuple(strips)), structure=Structure(verbatim=True, tables=declared))
    return sheet, Table(name, name, tuple(columns), np.arange(2, len(frame) + 2), range(1, 2))


def kind_of(values: "pd.Series[Any]") -> Kind:
    """The kind of values that are typed already."""
    if not len(values) or (pd.isna(values.array[0]) is True and values.isna().all()):
        return "empty"
    if isinstance(values.dtype, pd.CategoricalDtype):
        return kind_of(values.cat.categories.to_series())
    inferred = pd.api.types.infer_dtype(values, skipna=True)
    if inferred.startswith("mixed") and values.hasnans:  # pandas skips only the gaps that suit the type
        inferred = pd.api.types.infer_dtype(values.dropna())
    kind = _KINDS.get(inferred, "mixed")
    return "date" if kind == "datetime" and _all_midnight(values) else kind


def _all_midnight(moments: "pd.Series[Any]") -> bool:
    if moments.dtype == object or isinstance(moments.dtype, pd.ArrowDtype):
        parts = ("hour", "minute", "second", "microsecond")
        return not any(getattr(moment, part, 0) for moment in moments.dropna().unique() for part in parts)
    clock = moments.dt.tz_localize(None).to_numpy()
    return all(((part == part.astype("datetime64[D]")) | np.isnat(part)).all() for part in (clock[:100], clock))


def _label(label: object) -> str:
    return " ".join(filter(None, map(cell_text, label))) if isinstance(label, tuple) else cell_text(label)
