"""Cells as the text that programs read, and their answers as cells again."""

import datetime
import json
import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column
from cellogic.cells.values import CellError
from cellogic.engines import TextColumn
from cellogic.layout import kind_of

Texts = Any  # an Arrow array of large strings
AnswerKind = Literal["text", "number", "date", "time", "duration", "boolean"]

TEXT = pa.large_string()
_LONGEST_SHOWN = 60
_DIGITS = 15  # what a spreadsheet's numbers hold
_NUMBER = re.compile(r"-?(0?[0-9]|[1-9][0-9]*)(\.[0-9]+)?").fullmatch  # 07 is a month, and 007 a code
_MOMENT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?)?").fullmatch
_CLOCK = re.compile(r"(-?)([0-9]+):([0-5][0-9]):([0-5][0-9](?:\.[0-9]+)?)").fullmatch
_ANSWER_KINDS: dict[str, AnswerKind] = {
    **dict.fromkeys(["integer", "number"], "number"),
    **dict.fromkeys(["date", "datetime"], "date"),
    "time": "time",
    "duration": "duration",
    "boolean": "boolean",
}


def cell_texts(cells: "pd.Series[Any]", *, with_clock: bool = False) -> Texts:
    """Text as it is, and other values in one spelling each. A blank is "", and an error is missing.

    >>> cell_texts(pd.Series(["007", 0.1 + 0.2, 4.0, datetime.datetime(2024, 3, 1), None, True])).to_pylist()
    ['007', '0.3', '4', '2024-03-01', '', 'TRUE']
    """
    kind = cells.dtype.kind
    if isinstance(cells.dtype, pd.StringDtype) or (cells.dtype == object and _all_text(cells)):
        texts = arrow_texts(TextColumn(cells).series)
    elif kind in "iu":
        texts = pc.cast(pa.array(cells, from_pandas=True), TEXT)
    elif kind == "f":
        texts = pc.cast(pa.array(cells, from_pandas=True), TEXT)
        if len(noisy := np.flatnonzero(mask(pc.match_substring_regex(texts, r"e|^-0$|.{16}")))):
            texts = with_texts(texts, noisy, [_spelled(float(text), False) for text in texts.take(noisy).to_pylist()])
    elif isinstance(cells.dtype, np.dtype) and kind == "M" and not cells.dt.microsecond.any():
        moments = pa.array(cells.dt.as_unit("s"), from_pandas=True)
        texts = pc.cast(moments if with_clock or kind_of(cells) != "date" else pc.cast(moments, pa.date32()), TEXT)
    else:
        gaps = cells.isna().tolist()
        return arrow_texts(
            TextColumn(["" if gap else _spelled(c, with_clock) for c, gap in zip(cells, gaps, strict=True)]).series
        )
    return texts.fill_null("") if texts.null_count else texts


def column_texts(column: Column) -> Texts:
    return cell_texts(column.raw, with_clock=column.kind == "datetime")


def _all_text(cells: "pd.Series[Any]") -> bool:
    return pd.api.types.infer_dtype(cells, skipna=True) in ("string", "empty")


def is_typed(column: Column) -> bool:
    """Whether the cells hold numbers, dates and the like, and not text that may spell them."""
    return kind_of(column.raw) in _ANSWER_KINDS


def is_iso_date(text: str) -> bool:
    return bool(_MOMENT(text))


def _spelled(value: object, with_clock: bool) -> str | None:
    match value:
        case str():
            return value
        case CellError():
            return None
        case bool() | np.bool_():
            return "TRUE" if value else "FALSE"
        case datetime.datetime():
            return value.replace(tzinfo=None).isoformat(" ").removesuffix("" if with_clock else " 00:00:00")
        case datetime.time():
            return value.replace(tzinfo=None).isoformat()
        case datetime.timedelta():
            minutes, seconds = divmod(abs(round(value.total_seconds())), 60)
            return f"{'-' * (value.total_seconds() < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case Integral():
            return str(value)
        case Decimal():
            return f"{value:f}"
        case Real() if math.isfinite(value):
            return f"{Decimal(f'{float(value) + 0.0:.{_DIGITS}g}'):f}"
    return str(value)


def quoted(text: str | None) -> str:
    """For a message."""
    if not text:
        return "nothing"
    return json.dumps(text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + "...", ensure_ascii=False)


def arrow_texts(texts: "pd.Series[Any]") -> Texts:
    array = pa.array(texts.array, TEXT)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def text_series(texts: Texts) -> "pd.Series[Any]":
    series: pd.Series[Any] = pd.Series(texts, dtype="str")
    return series


def mask(truths: Any) -> Mask:
    array: Mask = (truths.fill_null(False) if truths.null_count else truths).to_numpy(zero_copy_only=False)
    return array


def blank(texts: Texts) -> Mask:
    return mask(pc.or_(pc.equal(pc.binary_length(texts), 0), pc.utf8_is_space(texts)))


def with_texts(texts: Texts, positions: Lines, others: Sequence[str | None]) -> Texts:
    """The texts with the others at these ascending positions."""
    chosen = np.zeros(len(texts), dtype=bool)
    chosen[positions] = True
    return pc.replace_with_mask(texts, pa.array(chosen), pa.array(others, TEXT))


def without(texts: Texts, gaps: Mask) -> Texts:
    return pc.if_else(pa.array(gaps), pa.scalar(None, TEXT), texts) if gaps.any() else texts


def row_codes(columns: Sequence[Texts]) -> tuple[Lines, Lines]:
    """A number for each row, the same for equal rows, and the first row that has each number."""
    codes = np.zeros(len(columns[0]), dtype=np.int64)
    for number, column in enumerate(columns):
        encoded = pc.dictionary_encode(column, null_encoding="encode")
        codes = codes * len(encoded.dictionary) + encoded.indices.to_numpy()
        if number:
            codes = pd.factorize(codes)[0]
    return codes, np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def answer_kind(examples: "pd.Series[Any]") -> AnswerKind:
    """What answers are to be: text, unless examples are typed."""
    kind = kind_of(examples)
    if kind == "mixed":
        kind = kind_of(examples[[not isinstance(cell, str) for cell in examples]])
    return _ANSWER_KINDS.get(kind, "text")


def typed_answers(texts: Texts, kind: AnswerKind) -> NDArray[np.object_]:
    """Values of the kind. Text that spells none stays text, but a date that does not exist is no answer.

    >>> typed_answers(pa.array(["2.50", "07", "007", "n/a", None], TEXT), "number").tolist()
    [2.5, 7, '007', 'n/a', None]
    """
    encoded, read = pc.dictionary_encode(texts), _READERS[kind]
    values = np.array([*(read(text) if text else None for text in encoded.dictionary.to_pylist()), None], dtype=object)
    answers: NDArray[np.object_] = values[encoded.indices.fill_null(-1).to_numpy()]
    return answers


def _number(text: str) -> object:
    if not _NUMBER(text) or len(text.partition(".")[0].lstrip("-")) > _DIGITS:
        return text
    return float(text) if "." in text else int(text)


def _moment(text: str) -> object:
    try:
        return datetime.datetime.fromisoformat(text) if _MOMENT(text) else text
    except ValueError:
        return None


def _duration(text: str) -> object:
    if not (parts := _CLOCK(text)) or len(parts[2]) > 9:
        return text
    length = datetime.timedelta(hours=int(parts[2]), minutes=int(parts[3]), seconds=float(parts[4]))
    return -length if parts[1] else length


def _time(text: str) -> object:
    since = _duration(text)
    in_a_day = isinstance(since, datetime.timedelta) and since.days == 0
    return (datetime.datetime.min + since).time() if in_a_day and isinstance(since, datetime.timedelta) else text


_READERS: dict[AnswerKind, Callable[[str], object]] = {
    "text": str,
    "number": _number,
    "date": _moment,
    "time": _time,
    "duration": _duration,
    "boolean": lambda text: {"TRUE": True, "FALSE": False}.get(text, text),
}


def typed_series(values: NDArray[np.object_]) -> "pd.Series[Any]":
    """The values, with None for a blank, in the plainest dtype that holds them."""
    series: pd.Series[Any] = pd.Series(values, dtype=object)
    if pd.api.types.infer_dtype(series, skipna=True) in ("integer", "boolean") and series.hasnans:
        return series.convert_dtypes()
    inferred: pd.Series[Any] = pd.Series(values.tolist())
    return inferred
