"""Types a column as a whole: one reading holds for all its cells, or they stay as they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.grid import Lines
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Structure
from cellogic.cells.table import Column, Kind
from cellogic.cells.values import CellError
from cellogic.layout.frames import kind_of
from cellogic.layout.moments import dated_serials, read_dates, read_times
from cellogic.layout.names import cell_text
from cellogic.layout.numbers import NUMBER, read_numbers, whole_if_possible
from cellogic.layout.spelling import (
    BOOLEANS,
    ERROR_CODES,
    GAP_WORDS,
    Conventions,
    Reading,
    as_mask,
    matches,
    sample,
)

_BLANKS = pa.array(["", *ERROR_CODES], pa.large_string())
_GAPS = pa.array(GAP_WORDS, pa.large_string())
_BOOLEANS = pa.array(list(BOOLEANS), pa.large_string())
_QUOTED = r'^="([^"]*)"$'  # how exports keep a spreadsheet from reading a code as a number
Cells = NDArray[np.object_]


@dataclass(frozen=True)
class RawColumn:
    name: str
    line: int
    cells: "pd.Series[Any]"


@dataclass(frozen=True)
class _Typed:
    values: "pd.Series[Any]"
    shown: Conventions = Conventions()  # noqa: RUF009 (frozen)
    doubt: str | None = None


def typed_column(name: str, line: int, raw: "pd.Series[Any]", structure: Structure, options: ReadOptions) -> Column:
    """
    >>> typed_column("n", 1, pd.Series(["(1,200.50)", "NA", "$3"]), Structure(), ReadOptions()).values.tolist()
    [-1200.5, nan, 3.0]
    """
    return typed_columns([RawColumn(name, line, raw.reset_index(drop=True))], structure, options)[0]


def typed_columns(raws: Sequence[RawColumn], structure: Structure, options: ReadOptions) -> tuple[Column, ...]:
    """A table's columns. One that can be read in two ways follows the others, if they agree."""
    given = Conventions(options.decimal, options.dayfirst)
    first = [_typed(raw, structure, given) for raw in raws]
    decimals = {typed.shown.decimal for typed in first} - {None}
    orders = {typed.shown.dayfirst for typed in first} - {None}
    known = Conventions(
        given.decimal or (decimals.pop() if len(decimals) == 1 else None if decimals else _usual_decimal(structure)),
        orders.pop() if given.dayfirst is None and len(orders) == 1 else given.dayfirst,
    )
    columns = []
    for raw, typed in zip(raws, first, strict=True):
        if typed.doubt and known != given:
            typed = _typed(raw, structure, known)
        if not structure.verbatim:
            typed = replace(typed, values=dated_serials(typed.values, raw.name))
        doubt = structure.doubts.get(raw.line) or typed.doubt
        ambiguity = doubt and f"Column {raw.name!r} {doubt}"
        columns.append(Column(raw.name, raw.line, kind_of(typed.values), typed.values, raw.cells, ambiguity))
    return tuple(columns)


def _usual_decimal(structure: Structure) -> str | None:
    """Where the comma is the decimal mark, spreadsheets separate fields with something else."""
    return "." if structure.separator == "," else None


def _typed(raw: RawColumn, structure: Structure, known: Conventions) -> _Typed:
    cells = raw.cells
    if structure.verbatim and cells.dtype != object:
        return _Typed(cells)
    if isinstance(cells.dtype, pd.StringDtype) or (cells.dtype.kind in "OU" and kind_of(cells) == "text"):
        return _Typed(cells.astype("str")) if structure.verbatim else _from_text(cells, raw.name, known)
    filled = np.flatnonzero(~np.asarray(cells.array.isna()))
    stored = cells if len(filled) == len(cells) else cells.iloc[filled]
    if (values := _in_one_dtype(stored)) is not None:
        return _Typed(_spread(values, filled, len(cells)))
    return _from_assorted(cells.to_numpy(object), filled, raw.name, structure, known)


def _from_text(cells: "pd.Series[Any]", header: str, known: Conventions) -> _Typed:
    texts = pa.array(cells, pa.large_string(), from_pandas=True)
    texts = pc.utf8_trim_whitespace(texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts)
    blank = as_mask(pc.is_in(texts, _BLANKS)) | as_mask(texts.is_null())
    places = np.flatnonzero(~(blank | as_mask(pc.is_in(texts, _GAPS))))
    telling = texts if len(places) == len(texts) else texts.take(places)
    if len(places) and sample(telling, 1)[0].startswith('="') and matches(telling, _QUOTED).all():
        texts = pc.replace_substring_regex(texts, _QUOTED, r"\1")
    elif len(places) and (reading := _best_reading(_narrowed(telling), header, known)):
        values = reading.values
        if not reading.fits.all():
            values = values.astype(object).mask(~reading.fits, pd.Series(telling.to_pylist(), dtype=object))
        return _Typed(_spread(values, places, len(texts)), reading.shown, reading.doubt)
    values = pd.Series(pc.if_else(blank, None, texts) if blank.any() else texts, dtype="str")
    return _Typed(values.str.normalize("NFC") if _has_loose_accents(texts) else values)


def _has_loose_accents(texts: pa.Array) -> bool:
    """A Mac may store "é" as "e" and an accent, which looks the same and compares as different."""
    if pc.all(pc.string_is_ascii(texts)).as_py() is not False:
        return False
    return bool(pc.any(pc.match_substring_regex(texts, "[\u0300-\u036f\u1160-\u11ff\u3099\u309a]")).as_py())


def _narrowed(texts: pa.Array) -> pa.Array:
    """East Asian keyboards type digits and marks at full width."""
    wide = not pc.all(pc.string_is_ascii(texts)).as_py() and matches(texts, "[０-９]").any()
    return pc.utf8_normalize(texts, "NFKC") if wide else texts


def _best_reading(texts: pa.Array, header: str, known: Conventions) -> Reading | None:
    for read in (_read_booleans, read_dates, read_numbers, read_times):
        reading = read(texts, header, known)
        if reading and (reading.fits.all() or _are_strays(texts.filter(~reading.fits), len(texts))):
            return reading
    return None


def _read_booleans(texts: pa.Array, header: str, known: Conventions) -> Reading | None:
    if not all(text.lower() in BOOLEANS for text in sample(texts)):
        return None
    places = pc.index_in(pc.utf8_lower(texts), _BOOLEANS)
    truths = np.array(list(BOOLEANS.values()))[places.fill_null(0).to_numpy()]
    return Reading(pd.Series(truths), as_mask(places.is_valid()))


def _are_strays(misfits: pa.Array, total: int) -> bool:
    """Whether these few texts are remarks ("pending", "<5") or rare slips ("1..5"), and not codes ("12A")."""
    if 3 * len(misfits) > total:
        return False
    one_word_with_digits = matches(misfits, r"^[^<>~≤≥ ]*\d\S*$")
    lettered = (one_word_with_digits & matches(misfits, "[A-Za-z]")).any()
    return not lettered and 20 * int(one_word_with_digits.sum()) <= total


def _in_one_dtype(stored: "pd.Series[Any]") -> "pd.Series[Any] | None":
    """Filled cells that a file holds as values, in the dtype that suits them. None if they are of several kinds."""
    kind = kind_of(stored)
    try:
        if kind == "integer":
            return stored.astype(np.int64)
        if kind == "number":
            numbers = stored.to_numpy(float)
            rounded = stored.dtype == object and any(type(n) is int for n in stored[np.abs(numbers) > 2**53])
            return stored if rounded else whole_if_possible(numbers)
        if kind in ("date", "datetime"):
            return pd.to_datetime(stored, cache=False).dt.as_unit("us")
    except (OverflowError, ValueError):  # past 64 bits, or in several time zones
        return stored
    if kind == "mixed":
        return None
    dtypes: dict[Kind, Any] = {"boolean": bool, "duration": "timedelta64[us]", "text": "str"}
    return stored.astype(dtypes[kind]) if kind in dtypes else stored


def _from_assorted(cells: Cells, filled: Lines, header: str, structure: Structure, known: Conventions) -> _Typed:
    """Stored values beside text or errors, as where some numbers of a workbook were typed as text."""
    is_text = np.array([isinstance(cell, str) for cell in cells[filled]])
    is_error = np.array([isinstance(cell, CellError) for cell in cells[filled]])
    if is_error.all():
        return _Typed(pd.Series(cells, dtype=object))
    text_places, stored_places = filled[is_text], filled[~is_text & ~is_error]
    merged = np.full(len(cells), None)
    merged[filled[~is_error]] = cells[filled[~is_error]]
    typed = _Typed(pd.Series(merged, dtype=object))
    if len(text_places) and not structure.verbatim:
        if not len(stored_places):
            return _from_text(typed.values, header, known)
        words = pd.Series(cells[text_places], dtype="str").str.strip()
        words = words.mask(words.isin(GAP_WORDS | ERROR_CODES | {""}))
        remarks = np.zeros(len(words), bool)
        if numeric := kind_of(pd.Series(cells[stored_places], dtype=object)) in ("integer", "number"):
            remarks = words.notna().to_numpy() & ~matches(_narrowed(pa.array(words.fillna("").tolist())), NUMBER)
        typed = _from_text(words.mask(remarks), header, known)
        are_strays = _are_strays(pa.array(words[remarks].tolist()), len(stored_places) + words.count())
        if numeric and (kind_of(typed.values) == "text" or not are_strays):  # 21005 beside "00412" is a code too
            return _Typed(_as_text(merged))
        merged[text_places] = np.where(remarks, words.to_numpy(object), typed.values.to_numpy(object))
        merged[pd.isna(merged)] = None
    places = np.flatnonzero(pd.notna(merged))
    values = _in_one_dtype(pd.Series(merged[places], dtype=object))
    whole = pd.Series(merged, dtype=object) if values is None else _spread(values, places, len(cells))
    return replace(typed, values=whole)


def _as_text(cells: Cells) -> "pd.Series[Any]":
    return pd.Series([cell_text(cell).strip() or None for cell in cells], dtype="str")


def _spread(values: "pd.Series[Any]", places: Lines, length: int) -> "pd.Series[Any]":
    """The values at these positions of a longer series. Whole numbers and booleans keep their type around the gaps."""
    if len(places) == length:
        return values.reset_index(drop=True)
    if values.dtype == object:
        cells = np.full(length, None)
        cells[places] = values.to_numpy()
        return pd.Series(cells, dtype=object)
    if values.dtype.kind in "ib":
        values = values.astype(pd.Int64Dtype() if values.dtype.kind == "i" else pd.BooleanDtype())
    sources = np.full(length, -1)
    sources[places] = np.arange(len(places))
    return pd.Series(values.array.take(sources, allow_fill=True))
