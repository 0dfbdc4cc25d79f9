"""Tells a value that we filled in from one that the user has typed over it since.

Retyping keeps a cell's style, so the mark alone cannot. A hidden sheet holds two checksums per filled cell: one of its
value, and one of other cells of its row, by which the row is known after a sort. docs/colors.md has the format.
"""

import base64
import datetime
import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.errors import BadInput
from cellogic.cells.fills import Origin
from cellogic.cells.grid import Grid, Lines
from cellogic.cells.sheet import REPORT_PREFIX, Sheet, Structure
from cellogic.cells.table import Column, Table
from cellogic.core.canvas import Canvas
from cellogic.core.workbook import Workbook

RECORD_SHEET = REPORT_PREFIX + "record"
VERSION = 1

Sums = NDArray[np.uint32]

_TITLE = "cellogic keeps checksums of the values that it filled in here. `cellogic clear` removes this sheet."
_CELL_LENGTH = 32_000  # a cell holds 32,767 characters
_FEWEST_KEYS, _MOST_KEYS = 3, 8
_HALF_SECOND = datetime.timedelta(seconds=0.5)
_MIXER = np.uint32(1_000_003)


@dataclass(frozen=True, eq=False)
class Entry:
    """The filled cells of one column."""

    sheet: str
    table: str
    column: str
    keys: tuple[str, ...]  # the columns by which a row is known
    sums: Sums  # a line per cell: the checksums of its row and of its value


def guessed(book: Workbook, table: Table, column: Column | str) -> Lines:
    """The positions whose value is our own earlier answer: marked as filled, and not recolored or retyped since."""
    column = table.column(column) if isinstance(column, str) else column
    positions = _marked(book, table, column)
    positions = positions[column.raw.iloc[positions].notna().to_numpy()]
    if not len(positions) or not (candidates := _entries_for(book, table, column)):
        return positions
    values = _checksums(book, table, column, positions)
    ours = np.zeros(len(positions), dtype=bool)
    for entry in candidates:
        rows = _row_sums(book, table, [c for key in entry.keys for c in table.columns if c.name == key], positions)
        now, then = _pairs(rows, values), _pairs(entry.sums[:, 0], entry.sums[:, 1])
        # A row whose other cells were edited is unknown. Its value is ours if no known row accounts for that value.
        unclaimed = entry.sums[~_among(entry.sums[:, 0], rows), 1]
        ours |= _among(now, then) | (~_among(rows, entry.sums[:, 0]) & _among(values, unclaimed))
    return positions[ours]


def recorded(before: Workbook, old: Table, after: Workbook, new: Table, ours: Mapping[str, Lines]) -> Workbook:
    """`after`, whose record says that we filled these positions of these columns, which have changed since `before`."""
    columns, kept = dict(ours), []
    names = {column.name for column in old.columns}
    for entry in _entries(before):
        if (entry.sheet, entry.table) != (new.sheet, new.name) or ours.keys().isdisjoint((entry.column, *entry.keys)):
            kept.append(entry)
        elif entry.column not in ours and entry.column in names:  # its rows were known by a column that changed
            columns[entry.column] = guessed(before, old, entry.column)
    filled = {new.column(name): positions for name, positions in columns.items() if len(positions)}
    keys = _keys(after, new) if filled else []
    return _with_entries(after, kept + [_entry(after, new, *each, keys) for each in filled.items()])


def pruned(book: Workbook) -> Workbook:
    """The workbook without its record, if no cell is marked as filled any more."""
    needed = any(fill.origin is Origin.FILLED for sheet in book.sheets.values() for fill in sheet.fills)
    return book if needed else _with_entries(book, ())


def _marked(book: Workbook, table: Table, column: Column) -> Lines:
    fills = book.sheets[table.sheet].fills
    canvas = Canvas(table.lines, np.array([column.line]), table.by_row)
    positions = canvas.touched(fill for fill in fills if fill.origin is Origin.FILLED)
    deciding = [fill for fill in fills if fill.origin not in (Origin.ANSWER, Origin.USED)]
    return positions[canvas.part(positions).codes(deciding, lambda fill: fill.origin is Origin.FILLED)[:, 0] > 0]


def _entries_for(book: Workbook, table: Table, column: Column) -> list[Entry]:
    """The column's entries or, if it or its sheet was renamed or copied, those that may be its."""
    entries, names = _entries(book), {c.name for c in table.columns}
    named = [entry for entry in entries if entry.column == column.name]
    orphans = [e for e in entries if e.column not in names and (e.sheet == table.sheet or e.sheet not in book.sheets)]
    return [entry for entry in named if entry.sheet == table.sheet] or named + orphans


def _keys(book: Workbook, table: Table) -> list[Column]:
    """The columns by which a row may be known. A formula may change in a sort, and a filled cell is likely retyped."""
    sheet = book.sheets[table.sheet]
    formulas = {} if table.by_row else sheet.structure.formulas
    marks = Canvas.body(table).codes([fill for fill in sheet.fills if fill.origin is Origin.FILLED], lambda _: 1)
    ranked = (table.columns[at] for at in np.argsort(marks.sum(axis=0), kind="stable"))
    return [column for column in ranked if column.line not in formulas]


def _entry(book: Workbook, table: Table, column: Column, positions: Lines, candidates: Sequence[Column]) -> Entry:
    keys: list[str] = []
    rows = np.zeros(len(positions), dtype=np.uint32)
    for other in (other for other in candidates if other is not column):
        is_unique = bool(keys) and pd.Index(rows).is_unique
        if len(keys) == _MOST_KEYS or (is_unique and (len(keys) >= _FEWEST_KEYS or len(_marked(book, table, other)))):
            break
        keys.append(other.name)
        rows = rows * _MIXER + _checksums(book, table, other, positions)
    sums = np.column_stack([rows, _checksums(book, table, column, positions)])
    return Entry(table.sheet, table.name, column.name, tuple(keys), sums)


def _row_sums(book: Workbook, table: Table, keys: Iterable[Column], positions: Lines) -> Sums:
    rows = np.zeros(len(positions), dtype=np.uint32)
    for key in keys:
        rows = rows * _MIXER + _checksums(book, table, key, positions)
    return rows


def _checksums(book: Workbook, table: Table, column: Column, positions: Lines) -> Sums:
    # What a saved workbook's cells will hold: a text file's cells are saved as their column types them.
    cells = (column.values if book.sheets[table.sheet].structure.untyped else column.raw).iloc[positions]
    if column.kind == "mixed":  # a frame's cell may be an object that has no hash
        cells = cells.map(lambda cell: cell if pd.api.types.is_hashable(cell) else str(cell))
    codes, distinct = pd.factorize(cells)
    return np.array([*map(zlib.crc32, _spellings(distinct)), 0], dtype=np.uint32)[codes]  # a blank has the code -1


def _spellings(values: "pd.Index[Any]") -> list[bytes]:
    """The `_spelling` of each. Arrow gives it at once for text and for short numbers."""
    texts: list[bytes]
    if isinstance(values.dtype, pd.StringDtype) and values.dtype.storage == "pyarrow":
        texts = pc.replace_substring(pa.array(values), "\r", "").cast(pa.large_binary()).to_pylist()
    elif values.dtype == np.float64:
        numbers = values.to_numpy() + 0.0  # which makes -0 into 0
        spelled, sizes = pa.array(numbers).cast(pa.large_string()), np.abs(numbers)
        texts = spelled.cast(pa.large_binary()).to_pylist()
        for at in np.flatnonzero((pc.binary_length(spelled).to_numpy() > 12) | (sizes < 1e-3) | (sizes >= 1e9)):
            texts[at] = _spelling(float(numbers[at])).encode()
    else:
        # pandas' own timestamps are much slower to spell than Python's.
        items = values.to_pydatetime() if isinstance(values, pd.DatetimeIndex) else values.tolist()
        texts = [text.encode(errors="replace") for text in map(str if values.dtype.kind in "iu" else _spelling, items)]
    return texts


def _spelling(value: object) -> str:
    """A value as text that a save in any spreadsheet leaves as it is."""
    match value:
        case str():
            return value.replace("\r", "")
        case float() if not value.is_integer():
            return f"{float(f'{value:.15g}'):.12g}"  # spreadsheets keep 15 digits, and may differ in the last
        case float() if abs(value) >= 1e15:
            return str(int(Decimal(f"{value:.15g}")))
        case datetime.datetime() if value.tzinfo:  # a workbook holds it as this text
            return value.isoformat()
        case datetime.datetime():
            return (value + _HALF_SECOND).isoformat()[:19].removesuffix("T00:00:00")
        case float() | bool() | np.bool_() | Integral():
            return str(int(value))
        case Real() | Decimal():
            return _spelling(float(value))
        case datetime.time():
            return f"{round(3600 * value.hour + 60 * value.minute + value.second + value.microsecond / 1e6)}s"
        case datetime.timedelta():
            return f"{round(value.total_seconds())}s"
    return str(value)


def _pairs(rows: Sums, values: Sums) -> NDArray[np.uint64]:
    return rows.astype(np.uint64) << np.uint64(32) | values


def _among(items: Sums | NDArray[np.uint64], others: Sums | NDArray[np.uint64]) -> NDArray[np.bool_]:
    return pd.Index(items).isin(others)


def _record_sheets(book: Workbook) -> list[Sheet]:
    """Each workbook of a folder brings its own, with its file's name added."""
    sheets = book.sheets.values()
    return [s for s in sheets if s.name == RECORD_SHEET or (s.structure.hidden and s.name.startswith(RECORD_SHEET))]


def _entries(book: Workbook) -> list[Entry]:
    return [entry for sheet in _record_sheets(book) for entry in _entries_on(sheet)]


def _entries_on(sheet: Sheet) -> list[Entry]:
    try:
        record = json.loads("".join(cell[1:-1] for cell in sheet.grid.columns[1].loc[2:]))
        if record["version"] > VERSION:
            raise BadInput("This workbook was marked by a newer cellogic. Upgrade cellogic to go on with it.")
        return [
            Entry(e["sheet"], e["table"], e["column"], tuple(e["keys"]), _unpacked(e["sums"]))
            for e in record["columns"]
        ]
    except (ValueError, KeyError, TypeError):
        raise BadInput(
            f"The hidden sheet {sheet.name!r} was changed, so filled values cannot be told from typed ones. "
            "Delete that sheet, or run `cellogic clear`."
        ) from None


def _with_entries(book: Workbook, entries: Sequence[Entry]) -> Workbook:
    for sheet in _record_sheets(book):
        if sheet.name != RECORD_SHEET or not entries:
            book = book.without_sheet(sheet.name)
    if not entries:
        return book
    columns = [{**vars(entry), "sums": _packed(entry.sums)} for entry in entries]
    text = json.dumps({"version": VERSION, "columns": columns})
    # The bars keep a piece from being trimmed, or taken for a number.
    rows = [[_TITLE], *([f"|{text[n : n + _CELL_LENGTH]}|"] for n in range(0, len(text), _CELL_LENGTH))]
    return book.with_sheet(Sheet(RECORD_SHEET, Grid.from_rows(rows), (), Structure(verbatim=True, hidden=True)), ())


def _packed(sums: Sums) -> str:
    return base64.b64encode(sums.astype("<u4").tobytes()).decode()


def _unpacked(text: str) -> Sums:
    return np.frombuffer(base64.b64decode(text), dtype="<u4").reshape(-1, 2)
