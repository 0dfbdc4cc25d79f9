"""A column as the learners compare its cells: as amounts on one line, or as labels."""

from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.cells.table import Column


def amounts(column: Column) -> tuple[str, Floats]:
    """What the column measures, and its values on that line, with NaN for all else."""
    if column.kind in ("date", "datetime"):
        moments = pd.to_datetime(column.values, errors="coerce", utc=True).dt.tz_localize(None)
        days = (moments.to_numpy("datetime64[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "D")
        return "days", np.asarray(days, np.float64)
    if column.kind in ("time", "duration"):
        spans = column.values if column.kind == "duration" else column.values.astype("str")
        return "seconds", np.asarray(pd.to_timedelta(spans, errors="coerce").dt.total_seconds(), np.float64)
    return "number", np.where(np.abs(column.numbers) < 1e150, column.numbers, np.nan)


def labels(column: Column) -> "pd.Series[Any]":
    """The cells as text, alike whatever their letter case and outer spaces."""
    return column.values.astype("str").str.strip().str.lower()
