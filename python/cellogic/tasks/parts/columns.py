"""One type for each column, whatever a part taken alone would make of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cellogic import layout
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Structure
from cellogic.cells.table import Column, Kind
from cellogic.layout.moments import read_dates
from cellogic.layout.numbers import read_numbers
from cellogic.layout.spelling import GAP_WORDS, Conventions, matches
from cellogic.tasks.wrangle.tidy import says_all

Value = TypeVar("Value")

_EXAMPLES = 3
_TEXT = Structure(untyped=True)
_WIDER: dict[frozenset[Kind], Kind] = {
    frozenset({"integer", "number"}): "number",
    frozenset({"date", "datetime"}): "datetime",
}


@dataclass(frozen=True)
class Look:
    """What one part shows of a column."""

    part: str
    kind: Kind
    dtype: Any
    filled: int
    has_gaps: bool
    is_whole: bool = False  # floats, but only because of their gaps
    ambiguity: str | None = None
    shown: Conventions = Conventions()  # noqa: RUF009 (frozen)
    marked: str | None = None  # a number with a point or a comma
    is_words: bool = False  # text without a digit, such as a remark among numbers
    examples: tuple[str, ...] = ()
    is_plain: bool = True  # a reshaping would take its text for numbers or dates


@dataclass(frozen=True)
class Settled:
    """How a column is read in every part."""

    kind: Kind
    dtype: Any
    ambiguity: str | None = None
    options: ReadOptions | None = None  # for the columns of text files
    note: str | None = None
    is_plain: bool = False

    def cells(self, raw: "pd.Series[Any]") -> "pd.Series[Any]":
        """Cells of any part, in a dtype in which they can be joined to those of another."""
        return in_dtype(raw, "str" if self.options else self.dtype)

    def column(self, name: str, line: int, cells: "pd.Series[Any]") -> Column:
        values = cells
        if self.options and self.kind == "text":
            # Beside as many words, the cells are text to the reader too, and are tidied as text is.
            padded = pd.concat([cells, pd.Series("word", range(len(cells) + 1), "str")], ignore_index=True)
            values = layout.typed_column(name, line, padded, _TEXT, self.options).values[: len(cells)]
        elif self.options:
            values = layout.typed_column(name, line, cells, _TEXT, self.options).values
            if isinstance(values.dtype, pd.StringDtype):
                values = values.mask(values.isin(GAP_WORDS))
            values = in_dtype(values, self.dtype)
        return Column(name, line, self.kind, values, cells, self.ambiguity)


def in_dtype(values: "pd.Series[Any]", dtype: Any) -> "pd.Series[Any]":
    if values.dtype == dtype:
        return values
    if values.isna().all():
        return pd.Series(None if pd.api.types.is_object_dtype(dtype) else np.nan, values.index, object).astype(dtype)
    if pd.api.types.is_object_dtype(dtype):
        return values.astype(object).where(values.notna(), None)
    if isinstance(dtype, pd.DatetimeTZDtype) and isinstance(values.dtype, pd.DatetimeTZDtype):
        values = values.dt.tz_convert(dtype.tz)
    return values.astype(dtype)


def look_at(column: Column, part: str, *, is_text_file: bool, is_reshaped: bool) -> Look:
    values, filled = column.values, int(column.values.count())
    look = Look(part, column.kind, values.dtype, filled, filled < len(values), ambiguity=column.ambiguity)
    if not is_text_file:
        numbers = column.numbers if values.dtype.kind == "f" else np.array([0.5])
        is_whole = np.all(np.isnan(numbers) | ((numbers == np.trunc(numbers)) & (np.abs(numbers) <= 2**53)))
        return replace(look, is_whole=bool(is_whole) and look.has_gaps)
    if is_reshaped:
        typed = column.raw.astype("str").str.strip()
        look = replace(look, is_plain=(typed := typed[typed > ""]).empty or says_all(column, typed))
    if not filled:
        return look
    texts = pc.unique(pc.utf8_trim_whitespace(pa.array(column.raw[values.notna()], pa.large_string())))
    if column.kind == "text":
        if len(texts) <= len(GAP_WORDS) and GAP_WORDS.issuperset(texts.to_pylist()):
            return replace(look, filled=0, has_gaps=True)
        return replace(look, is_words=not matches(texts, r"\d").any())
    shown, marked = Conventions(), None
    if column.kind in ("date", "datetime", "mixed") and (dates := read_dates(texts, column.name, Conventions())):
        shown = dates.shown
    elif column.kind in ("integer", "number", "mixed") and len(marks := texts.filter(matches(texts, r"\d[.,]|[.,]\d"))):
        reading = read_numbers(marks, column.name, Conventions())
        shown, marked = reading.shown if reading else shown, marks[0].as_py()
    examples = () if column.kind == "mixed" else tuple(texts[:_EXAMPLES].to_pylist())
    return replace(look, shown=shown, marked=marked, examples=examples)


def settled_stored(name: str, looks: Sequence[Look]) -> Settled:
    """For parts that hold typed values. Text stays text."""
    telling = [look for look in looks if look.filled]
    if not telling:
        return Settled("empty", looks[0].dtype)
    if any(look.kind == "integer" for look in telling):  # pandas stores whole numbers with gaps as floats
        telling = [replace(look, kind="integer", dtype=pd.Int64Dtype()) if look.is_whole else look for look in telling]
    kind, dtype = _common_kind(telling), _common_dtype(telling, any(look.has_gaps for look in looks))
    if kind is None and len({str(look.dtype) for look in telling}) > 1:
        return Settled("mixed", np.dtype(object), f"{_clash(name, telling)} Store it as one type.")
    return Settled(kind or "mixed", dtype)


def settled_texts(looks: Mapping[str, Sequence[Look]], given: ReadOptions, separator: str) -> dict[str, Settled]:
    """For text files. The evidence counts as it does within one file: the column, the option, the other columns."""
    shown = [look.shown for own in looks.values() for look in own]
    decimals, orders = {each.decimal for each in shown} - {None}, {each.dayfirst for each in shown} - {None}
    decimal: Any = given.decimal
    decimal = decimal or _only(decimals) or ("." if separator == "," and not decimals else None)
    known = Conventions(decimal, _only(orders) if given.dayfirst is None else given.dayfirst)
    return {name: _settled_text(name, own, known) for name, own in looks.items()}


def _settled_text(name: str, looks: Sequence[Look], known: Conventions) -> Settled:
    telling = [look for look in looks if look.filled]
    decimals = {look.shown.decimal: look for look in telling if look.shown.decimal}
    orders = {look.shown.dayfirst: look for look in telling if look.shown.dayfirst is not None}
    mark: Any = next(iter(decimals), known.decimal)
    options = ReadOptions(decimal=mark, dayfirst=next(iter(orders), known.dayfirst))
    as_text = Settled("text", pd.StringDtype(na_value=np.nan), _open_question(name, looks, options, False), options)
    if all(look.kind == "text" for look in telling):
        return as_text if any(look.kind == "text" for look in looks) else replace(as_text, kind="empty")
    for what, ways in (("decimal marks", decimals), ("orders of day and month", orders)):
        if len(ways) > 1:
            one, other = (look.part for look in ways.values())
            return replace(as_text, ambiguity=f"Column {name!r} has different {what} in {one} and in {other}.")
    strays = [look for look in telling if look.is_words]
    typed = [look for look in telling if not look.is_words]
    pure = [look for look in typed if look.kind != "mixed"]
    kind = _common_kind(pure) if pure else "mixed"
    remarks = sum(look.filled for look in strays)
    most_remarks = 0 if kind == "boolean" else sum(look.filled for look in typed) // 2
    if kind in (None, "text") or remarks > most_remarks:
        return replace(as_text, note=f"{_clash(name, telling)} It is read as text throughout.")
    examples = pd.Series([text for look in pure for text in look.examples], dtype="str")
    if len(pure) > 1 and layout.typed_column(name, 1, examples, _TEXT, options).kind == "text":
        return replace(as_text, note=f"The parts differ in the unit or zone of column {name!r}. It is read as text.")
    ambiguity = _open_question(name, looks, options, True)
    if len(pure) < len(telling) or kind is None:
        return Settled("mixed", np.dtype(object), ambiguity, options)
    dtype = _common_dtype(pure, any(look.has_gaps for look in looks))
    return Settled(kind, dtype, ambiguity, options, is_plain=not ambiguity and all(look.is_plain for look in looks))


def common_options(columns: Iterable[Settled]) -> ReadOptions:
    """How the plain columns write numbers and dates, as far as they agree."""
    plain = [(each.kind, each.options) for each in columns if each.is_plain and each.options]
    orders = {options.dayfirst for kind, options in plain if kind in ("date", "datetime")}
    mark: Any = _only({options.decimal for _, options in plain})
    return ReadOptions(decimal=mark, dayfirst=_only(orders))


def _open_question(name: str, looks: Sequence[Look], options: ReadOptions, is_typed: bool) -> str | None:
    """A part's doubt that no other part has settled."""
    for look in (look for look in looks if look.ambiguity):
        doubt = str(look.ambiguity)
        if "--dayfirst" in doubt and (not is_typed or options.dayfirst is not None or options.decimal == ","):
            continue
        if not ("--decimal" in doubt and (not is_typed or options.decimal)):
            return doubt
    marked = [look for look in looks if look.marked]
    if is_typed and len(marked) > 1 and not options.decimal:  # each part would make its own guess
        return f"Column {name!r} holds {marked[0].marked!r}. Name the decimal mark with --decimal."
    return None


def _common_kind(looks: Sequence[Look]) -> Kind | None:
    kinds = frozenset(look.kind for look in looks)
    return _only(kinds) or _WIDER.get(kinds)


def _common_dtype(looks: Sequence[Look], has_gaps: bool) -> Any:
    # Each part may have categories of its own, so their values count.
    dtypes = list(dict.fromkeys(getattr(look.dtype, "categories", look).dtype for look in looks))
    if len(dtypes) > 1 and all(isinstance(dtype, pd.DatetimeTZDtype) for dtype in dtypes):
        return pd.DatetimeTZDtype("us", "UTC")
    if len(dtypes) > 1 and {dtype.kind for dtype in dtypes} in ({"i", "f"}, {"u", "f"}):
        return np.dtype(float)
    dtype = pd.concat([pd.Series([], dtype=dtype) for dtype in dtypes]).dtype
    return with_room_for_gaps(dtype) if has_gaps else dtype


def with_room_for_gaps(dtype: Any) -> Any:
    if isinstance(dtype, np.dtype) and dtype.kind in "iub":
        return pd.array(np.zeros(0, dtype)).dtype
    return dtype


def _clash(name: str, looks: Sequence[Look]) -> str:
    first = {look.kind: look.part for look in reversed(looks)}
    return f"Column {name!r} holds {' and '.join(f'{kind} values in {part}' for kind, part in first.items())}."


def _only(values: Iterable[Value]) -> Value | None:
    values = list(values)
    return values[0] if len(values) == 1 else None
