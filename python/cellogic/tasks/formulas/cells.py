"""Many cell values at once, as a spreadsheet computes with them."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from types import NoneType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellogic.cells.arrays import Floats, Mask

Objects = NDArray[np.object_]

ENDLESS = 9  # decimals
EPOCH = datetime.datetime(1899, 12, 30)  # day 0 of a date's serial

_TYPE = np.frompyfunc(type, 1, 1)
_LARGEST = 1e100  # a stored number beyond this counts as an error, since products of it would overflow
_FIRST_SURE_DAY = 61  # before March 1900, Excel and LibreOffice number the days differently
_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True, eq=False)
class Cells:
    """Each cell is a number (a date is its serial), a text, blank, or else an error."""

    numbers: Floats  # NaN where the cell is no number
    blank: Mask
    texts: Objects | None = None  # None where the cell is no text, and as a whole if none is
    dates: Mask | None = None  # of stored cells: which numbers are dates; None if none is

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
        blank = np.asarray(values.array.isna())
        if values.dtype.kind in "iuf":
            numbers = values.to_numpy(float, na_value=np.nan)
            return cls(np.where(np.abs(numbers) < _LARGEST, numbers, np.nan), blank)
        if values.dtype.kind == "M":
            days = (values.dt.tz_localize(None).to_numpy() - np.datetime64(EPOCH)) / _DAY
            return cls(np.where(days < _FIRST_SURE_DAY, np.nan, days), blank, None, ~blank)
        objects = values.to_numpy(object)
        if blank.any():
            objects = np.where(blank, np.array(None), objects)
        if isinstance(values.dtype, pd.StringDtype):
            return cls(np.full(len(values), np.nan), blank, objects)
        return cls.of_objects(objects)

    @classmethod
    def of_objects(cls, objects: Objects) -> "Cells":
        """Stored values in an array of any shape, where None is blank."""
        kinds: Any = _TYPE(objects)
        numbers, dates = np.full(objects.shape, np.nan), np.zeros(objects.shape, bool)
        blank, is_text = dates.copy(), dates.copy()
        for kind in set(kinds.flat):
            these = kinds == np.array([kind], object)
            if kind is NoneType:
                blank = these
            elif issubclass(kind, str):
                is_text |= these
            elif issubclass(kind, Real) and kind is not bool:
                numbers[these] = objects[these]
            else:
                numbers[these] = [_serial(value) for value in objects[these]]
                dates[these] = issubclass(kind, datetime.date)
        numbers[(dates & (numbers < _FIRST_SURE_DAY)) | (np.abs(numbers) >= _LARGEST)] = np.nan
        texts = np.where(is_text, objects, np.array(None)) if is_text.any() else None
        return cls(numbers, blank, texts, dates if dates.any() else None)

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        """The parts end to end."""
        numbers, blank = np.concatenate([p.numbers for p in parts]), np.concatenate([p.blank for p in parts])
        has_texts, has_dates = any(p.texts is not None for p in parts), any(p.dates is not None for p in parts)
        texts = np.concatenate([p.every_text for p in parts]) if has_texts else None
        return cls(numbers, blank, texts, np.concatenate([p.is_date for p in parts]) if has_dates else None)

    def plain(self) -> "Cells":
        """The same cells, without `texts` or `dates` if none of them is one."""
        texts, dates = self.texts if self.is_text.any() else None, self.dates if self.is_date.any() else None
        return Cells(self.numbers, self.blank, texts, dates)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, places: Any) -> "Cells":
        texts = None if self.texts is None else self.texts[places]
        return Cells(
            self.numbers[places], self.blank[places], texts, None if self.dates is None else self.dates[places]
        )

    @cached_property
    def is_number(self) -> Mask:
        return ~np.isnan(self.numbers)

    @cached_property
    def is_text(self) -> Mask:
        return np.zeros(self.blank.shape, bool) if self.texts is None else np.not_equal(self.texts, np.array(None))

    @property
    def is_date(self) -> Mask:
        return np.zeros(self.blank.shape, bool) if self.dates is None else self.dates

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


def decimals(numbers: Floats) -> NDArray[np.int64]:
    """How many decimals each number has, float noise aside. One that goes on and on has ENDLESS.

    >>> decimals(np.array([20, 0.1 + 0.2, 1.25, 1 / 3])).tolist()
    [0, 1, 2, 9]
    """
    scaled = np.abs(numbers)[:, None] * 10.0 ** np.arange(ENDLESS)
    is_whole = np.abs(scaled - np.rint(scaled)) <= np.minimum(scaled * 1e-12, 1e-3)
    return np.where(is_whole.any(axis=1), is_whole.argmax(axis=1), ENDLESS)


def digits(number: float) -> int:
    """How many significant digits it has, float noise aside."""
    return len(f"{abs(number):.12e}".partition("e")[0].replace(".", "").rstrip("0"))


def _serial(value: object) -> float:
    match value:
        case datetime.datetime():
            return (value.replace(tzinfo=None) - EPOCH) / datetime.timedelta(1)
        case datetime.date():
            return (value - EPOCH.date()).days
        case datetime.time():
            return (datetime.datetime.combine(EPOCH, value, None) - EPOCH) / datetime.timedelta(1)
        case datetime.timedelta():
            return value / datetime.timedelta(1)
    return np.nan
