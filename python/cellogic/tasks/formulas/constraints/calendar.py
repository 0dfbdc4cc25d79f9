"""The constraint that a column's dates exist. One such as 2024-13-45 is read as text, and may take the rest along."""

import datetime
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from cellogic.cells.arrays import Mask
from cellogic.layout.moments import is_date, read_dates
from cellogic.layout.spelling import Conventions
from cellogic.tasks.formulas.constraints.fields import Broken, Candidate, Field

MOST_IMPOSSIBLE = 0.2  # of a column's cells; with more, they are codes that happen to look like dates

_FIRST_LOOK = 30  # cells
_FEWEST = 5
# A day, a month and a year. A remark such as "pending" or "Q3 2024" claims to be no date.
_DATE_SHAPE = re.compile(r"\s*(?:\d+[-./ ]+(?:\d+|[^\W\d]{3,})|[^\W\d]{3,}\.? \d+)[-./, ]+\d+(?:[ T]\d.*)?\s*")


def dated_columns(fields: Sequence[Field]) -> Iterator[Candidate]:
    for field in fields:
        first = field.values.iloc[field.filled[:_FIRST_LOOK]].tolist()
        texts = [value for value in first if isinstance(value, str) and _DATE_SHAPE.fullmatch(value)]
        reading = read_dates(_trimmed(texts), field.column.name, Conventions()) if texts else None
        count = sum(isinstance(value, datetime.date) for value in first) + (reading.fits.sum() if reading else 0)
        if count >= max(_FEWEST, (1 - MOST_IMPOSSIBLE) * len(first)):
            yield [field], ()


def impossible_dates(fields: Sequence[Field]) -> Broken:
    [field] = fields
    if field.column.kind not in ("text", "mixed"):
        return Broken(np.empty(0, np.int64))
    values = field.distinct.tolist()
    codes = [code for code, value in enumerate(values) if isinstance(value, str) and _DATE_SHAPE.fullmatch(value)]
    exists = _exist([values[code] for code in codes])
    return Broken(np.flatnonzero(np.isin(field.codes, np.array(codes)[~exists])))


def _exist(texts: Sequence[str]) -> Mask:
    """A reading of them all is quick, but there is none if most are wrong, or days and months change places."""
    reading = read_dates(_trimmed(texts), "", Conventions()) if texts else None
    return reading.fits if reading else np.array([is_date(text.strip()) for text in texts], bool)


def _trimmed(texts: Sequence[str]) -> pa.Array:
    return pa.array([text.strip() for text in texts], pa.large_string())
