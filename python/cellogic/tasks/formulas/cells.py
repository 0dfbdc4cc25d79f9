"""Many cell values at once, as a spreadsheet computes with them."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Objects = NDArray[np.object_]

_DAY = np.timedelta64(1, "D")
_EPOCH = datetime.datetime(1899, 12, 30)


@dataclass(frozen=True, eq=False)
class Cells:
    """Each cell is a number (a date is its serial), a text, blank, or else an error."""

    numbers: Floats  # NaN where the cell is no number
    blank: Mask
    texts: Objects | None = None  # None where the cell is no text, and as a whole if none is

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Cells":
        """A result of arithmetic, where NaN and infinity are errors."""
        return cls(np.where(np.isfinite(numbers), numbers, np.nan), np.zeros(numbers.shape, bool))

    @classmethod
    def of_texts(cls, texts: Objects) -> "Cells":
        """A result that is text, where None is an error."""
        return cls(np.full(len(texts), np.nan), np.zeros(len(texts), bool), texts)

    @classmethod
    def of_values(cls, values: "pd.Series[Any]") -> "Cells":
        blank = values.isna().to_numpy()
        if values.dtype.kind in "iuf":
            return cls(values.to_numpy(float, na_value=np.nan), blank)
        if values.dtype.kind == "M":
            return cls((values.dt.tz_localize(None).to_numpy() - np.datetime64(_EPOCH)) / _DAY, blank)
        objects = values.to_numpy(object)
        if isinstance(values.dtype, pd.StringDtype):
            return cls(np.full(len(values), np.nan), blank, np.where(blank, np.array(None), objects))
        numbers = np.array([np.nan if gap else _number(v) for v, gap in zip(objects, blank, strict=True)], float)
        texts = np.array([v if isinstance(v, str) else None for v in objects], object)
        return cls(numbers, blank, texts if any(texts) else None)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, places: Any) -> "Cells":
        return Cells(self.numbers[places], self.blank[places], None if self.texts is None else self.texts[places])

    @cached_property
    def is_number(self) -> Mask:
        return ~np.isnan(self.numbers)

    @cached_property
    def is_text(self) -> Mask:
        return np.zeros(len(self), bool) if self.texts is None else pd.notna(self.texts)

    @cached_property
    def is_error(self) -> Mask:
        return ~(self.is_number | self.is_text | self.blank)

    @cached_property
    def operands(self) -> Floats:
        """What arithmetic sees: a blank is 0, and text is an error."""
        return np.where(self.blank, 0.0, self.numbers)

    @property
    def every_text(self) -> Objects:
        return np.full(len(self), None, object) if self.texts is None else self.texts

    def where(self, keep: Mask, other: "Cells") -> "Cells":
        """These cells where `keep` holds, and else the others."""
        is_textless = self.texts is None and other.texts is None
        texts = None if is_textless else np.where(keep, self.every_text, other.every_text)
        return Cells(np.where(keep, self.numbers, other.numbers), np.where(keep, self.blank, other.blank), texts)


def constant(value: float | str, count: int) -> Cells:
    if isinstance(value, str):
        return Cells.of_texts(np.full(count, value, object))
    return Cells.of_numbers(np.full(count, float(value)))


def _number(value: object) -> float:
    match value:
        case bool() | np.bool_():
            return np.nan
        case Real():
            return float(value)
        case datetime.datetime():
            return (value.replace(tzinfo=None) - _EPOCH) / datetime.timedelta(1)
        case datetime.date():
            return (value - _EPOCH.date()).days
        case datetime.time():
            return (datetime.datetime.combine(_EPOCH, value, None) - _EPOCH) / datetime.timedelta(1)
        case datetime.timedelta():
            return value / datetime.timedelta(1)
    return np.nan
