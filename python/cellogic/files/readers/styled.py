"""What the spreadsheet formats share: cells that point at styles, and how those become a Sheet."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from cellogic.cells.address import MAX_COLUMN, MAX_ROW
from cellogic.cells.fills import Fill
from cellogic.cells.grid import Grid, Lines, Strip
from cellogic.cells.sheet import Sheet, Structure
from cellogic.cells.values import Value
from cellogic.files import marks
from cellogic.files.number_formats import format_kind

# EMPTY_TEXT is the result of a formula such as ="". The last three are numbers, told apart by their format.
BLANK, EMPTY_TEXT, NUMBER, TEXT, BOOLEAN, OTHER, DATE, TIME, DURATION = range(9)
ALL_ROWS, ALL_COLUMNS = range(1, MAX_ROW + 1), range(1, MAX_COLUMN + 1)

_FORMAT_KINDS = {"number": NUMBER, "date": DATE, "time": TIME, "duration": DURATION}
_DAY = 86_400_000  # in milliseconds, the finest time that a spreadsheet shows
_END_OF_9999 = 2_958_466
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900


class Style(NamedTuple):
    color: str | None = None
    mark: str | None = None  # the named style, if it is one of ours
    bold: bool = False
    indent: int = 0
    number_format: str = "General"


class Band(NamedTuple):
    """A style on a rectangle, such as whole columns. It shows where no later band and no cell lies."""

    rows: Lines | range
    columns: range
    style: Style


class Cells(NamedTuple):
    """Parallel arrays, with an entry for each cell that the file lists."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int16]
    styles: NDArray[np.int32]
    kinds: NDArray[np.int8]
    numbers: NDArray[np.float64]  # the value or, for TEXT and OTHER, its index in `Content.texts` or `Content.others`
    formulas: NDArray[np.bool_]

    @classmethod
    def of(cls, *arrays: Any) -> "Cells":
        types = np.int32, np.int16, np.int32, np.int8, np.float64, np.bool_
        return cls._make(np.asarray(array, dtype) for array, dtype in zip(arrays, types, strict=True))

    @classmethod
    def joined(cls, parts: "Sequence[Cells]") -> "Cells":
        return cls._make(map(np.concatenate, zip(*parts, strict=True))) if parts else cls.of(*[()] * len(cls._fields))


@dataclass(frozen=True)
class Content:
    """A sheet as its file describes it."""

    cells: Cells
    texts: pa.Array
    others: Sequence[Value]
    styles: Sequence[Style]
    bands: Sequence[Band] = ()
    dates_from_1904: bool = False


@dataclass
class CellList:
    """Gathers the cells of a format that is read one cell at a time."""

    records: list[tuple[float, ...]] = field(default_factory=list)  # each has the fields of `Cells`
    texts: list[str] = field(default_factory=list)
    others: list[Value] = field(default_factory=list)
    _runs: list[Cells] = field(default_factory=list)

    def add_run(self, rows: range, *alike: float) -> None:
        """Cells that differ only in their row."""
        if len(rows) == 1:
            self.records.append((rows.start, *alike))
        else:
            self._runs.append(Cells.of(np.arange(rows.start, rows.stop), *(np.full(len(rows), part) for part in alike)))

    def coded(self, value: Value | None) -> tuple[int, float]:
        """The value's kind and number, as `Cells` holds them."""
        if value is None or value == "":
            return BLANK if value is None else EMPTY_TEXT, 0
        if isinstance(value, bool | float):
            return BOOLEAN if isinstance(value, bool) else NUMBER, value
        if isinstance(value, str):
            self.texts.append(value)
            return TEXT, len(self.texts) - 1
        self.others.append(value)
        return OTHER, len(self.others) - 1

    def cells(self) -> Cells:
        single = Cells.of(*np.array(self.records, np.float64).reshape(-1, len(Cells._fields)).T)
        return Cells.joined([single, *self._runs])

    def text_array(self) -> pa.Array:
        return pa.array(self.texts, pa.large_string())


def build_sheet(name: str, content: Content, structure: Structure) -> Sheet:
    """The sheet, with what the styles say added to its structure."""
    styles = content.styles
    style_kinds = np.array([_FORMAT_KINDS[format_kind(style.number_format)] for style in styles], np.int8)
    is_bold, depths = np.array([style.bold for style in styles]), np.array([style.indent for style in styles])
    format_codes, format_names = _coded(style.number_format for style in styles)
    look_codes, looks = _coded((style.mark, style.color) for style in styles)
    bands = _band_fills(content.bands)
    strips: list[Strip] = []
    spans: dict[tuple[int, bytes], list[int]] = {}
    bold, indents, formulas, uncomputed, formats = {}, {}, {}, {}, {}
    for column, cells in _by_column(content.cells):
        rows = cells.rows.astype(np.int64)
        kinds = np.where(cells.kinds == NUMBER, style_kinds[cells.styles], cells.kinds)
        strips += (Strip(column, values) for values in _values(rows, kinds, cells.numbers, content))
        for look, places in _groups(look_codes[cells.styles]):
            if any(looks[look]) or bands:
                shown = rows[places] if any(looks[look]) else _under(bands, rows[places], column)
                spans.setdefault((look, shown.tobytes()), []).append(column)
        if cells.formulas.any():
            formulas[column] = rows[cells.formulas]
        if (waiting := cells.formulas & (kinds == BLANK)).any():
            uncomputed[column] = rows[waiting]
        rows, used = rows[kinds >= NUMBER], cells.styles[kinds >= NUMBER]
        if (heavy := is_bold[used]).any():
            bold[column] = rows[heavy]
        if (indented := depths[used] > 0).any():
            indents[column] = dict(zip(rows[indented].tolist(), depths[used[indented]].tolist(), strict=True))
        named = {format_names[code]: rows[places] for code, places in _groups(format_codes[used])}
        named.pop("General", None)
        if named:
            formats[column] = named
    fills = list(bands)
    for (look, packed), columns in spans.items():
        for span in _runs(columns) if packed else ():
            rows = np.frombuffer(packed, np.int64)
            mark, color = looks[look]
            fills += marks.layers(mark, color, rows, span) or [Fill(None, rows, span)]
    structure = replace(
        structure, bold=bold, indents=indents, formulas=formulas, uncomputed=uncomputed, number_formats=formats
    )
    return Sheet(name, Grid(tuple(strips)), tuple(fills), structure)


def row_bands(rows: Lines, row_styles: Lines, styles: Sequence[Style]) -> list[Band]:
    """The bands of rows, given in ascending order, that have a style of their own."""
    codes, looks = _coded(Style(style.color, style.mark) for style in styles)
    return [Band(rows[places], ALL_COLUMNS, looks[code]) for code, places in _groups(codes[row_styles])]


def _band_fills(bands: Iterable[Band]) -> list[Fill]:
    """A band with no fill matters only where it hides a fill of whole columns."""
    fills: list[Fill] = []
    hides = False
    for rows, columns, style in bands:
        layers = marks.layers(style.mark, style.color, rows, columns)
        whole_columns = isinstance(rows, range) and rows == ALL_ROWS
        fills += layers or ([Fill(None, rows, columns)] if hides and not whole_columns else [])
        hides |= whole_columns and bool(layers)
    return fills


def _under(fills: Iterable[Fill], rows: Lines, column: int) -> Lines:
    covered = np.zeros(len(rows), bool)
    for fill in fills:
        if fill.color and column in fill.columns:
            covered[fill.places(rows)] = True
    return rows[covered]


def _by_column(cells: Cells) -> Iterator[tuple[int, Cells]]:
    """Each column's cells by ascending row. Of a cell that is listed twice, the last holds."""
    for column, places in _groups(cells.columns):
        if (np.diff(rows := cells.rows[places]) <= 0).any():
            places = places[::-1][np.unique(rows[::-1], return_index=True)[1]]
        yield column, Cells._make(array[places] for array in cells)


def _groups(codes: NDArray[Any]) -> Iterator[tuple[int, Lines]]:
    """Each distinct code, and its places in ascending order."""
    if len(codes):
        order = np.argsort(codes, kind="stable")
        for places in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
            yield int(codes[places[0]]), places


def _coded(items: Iterable[Any]) -> tuple[NDArray[Any], list[Any]]:
    known: dict[Any, int] = {}
    codes = [known.setdefault(item, len(known)) for item in items]
    return np.array(codes, np.int16 if len(known) < 2**15 else np.int32), list(known)


def _runs(columns: list[int]) -> Iterator[range]:
    for run in np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1):
        yield range(int(run[0]), int(run[-1]) + 1)


def _values(
    rows: Lines, kinds: NDArray[np.int8], numbers: NDArray[np.float64], content: Content
) -> "Iterator[pd.Series[Any]]":
    """A series for each kind of value in a column."""
    if (timed := kinds >= DATE).any():
        kinds[timed] = _clock_kinds(kinds[timed], numbers[timed], content.dates_from_1904)
        if not content.dates_from_1904 and (unreal := (kinds == DATE) & (np.floor(numbers) == _FALSE_LEAP_DAY)).any():
            kinds = np.where(unreal, BLANK, kinds)
            yield pd.Series("1900-02-29", index=rows[unreal], dtype="str")
    for kind, places in _groups(kinds):
        if kind >= NUMBER:
            values = _decoded(kind, numbers[places], content)
            yield pd.Series(values, index=rows[places], dtype=values.dtype, copy=False)


def _clock_kinds(kinds: NDArray[np.int8], days: NDArray[np.float64], from_1904: bool) -> NDArray[np.int8]:
    """A format is only a way to show a number: a date may hold just a time, and a time a date, or neither."""
    return np.select(
        [
            ~(np.abs(days) < _END_OF_9999) | (kinds == DATE) & (days < 0),
            kinds == DURATION,
            (days >= 0) & (days < 1) & ((kinds == TIME) | (not from_1904)),
            (kinds == TIME) & (days < 366),
        ],
        [NUMBER, DURATION, TIME, DURATION],
        DATE,
    ).astype(np.int8)


def _decoded(kind: int, numbers: NDArray[np.float64], content: Content) -> Any:
    if kind == NUMBER:
        whole = (np.abs(numbers) <= 2**53).all() and (numbers == np.floor(numbers)).all()
        return numbers.astype(np.int64) if whole else numbers
    if kind == TEXT:
        return pd.array(content.texts.take(numbers.astype(np.int64)), dtype="str")
    if kind == BOOLEAN:
        return numbers != 0
    if kind == OTHER:
        return np.array([content.others[index] for index in numbers.astype(np.int64).tolist()], object)
    spans = np.rint(numbers * _DAY).astype("timedelta64[ms]").astype("timedelta64[us]")
    if kind == DURATION:
        return spans
    if kind == TIME:
        return pd.DatetimeIndex(np.datetime64("2000-01-01") + spans).time
    if content.dates_from_1904:
        return np.datetime64("1904-01-01") + spans
    return np.datetime64("1899-12-30") + (numbers < _FALSE_LEAP_DAY).astype("timedelta64[D]") + spans


def iso_value(text: str, clock: Literal["time", "duration"] = "time") -> Value:
    """A date, a time or a duration in ISO 8601. What is none of these stays text.

    >>> iso_value("2024-02-29"), iso_value("PT10H30M"), iso_value("PT36H")
    (datetime.datetime(2024, 2, 29, 0, 0), datetime.time(10, 30), datetime.timedelta(days=1, seconds=43200))
    """
    try:
        if parts := re.fullmatch(r"(-)?P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?", text):
            days, hours, minutes, seconds = (float(part or 0) for part in parts.groups()[1:])
            span = datetime.timedelta(days, round(seconds, 3), hours=hours, minutes=minutes) * (-1 if parts[1] else 1)
            return (datetime.datetime.min + span).time() if clock == "time" and span.days == 0 else span
        if ":" in text[:4]:
            return datetime.time.fromisoformat(text).replace(tzinfo=None)
        return datetime.datetime.fromisoformat(text).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return text
