"""Types a column as a whole."""

from contextlib import suppress
from typing import Any

import pandas as pd

from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Structure
from cellogic.cells.table import Column
from cellogic.layout.frames import kind_of


def typed_column(name: str, line: int, raw: "pd.Series[Any]", structure: Structure, options: ReadOptions) -> Column:
    values = raw.infer_objects()
    if not structure.verbatim and kind_of(values) == "text":
        with suppress(ValueError):
            values = pd.to_numeric(values)
    return Column(name, line, kind_of(values), values, raw)
