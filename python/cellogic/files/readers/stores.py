"""Typed stores: Parquet files and SQLite databases. Each table is a sheet, with its header in row 1."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from cellogic import layout
from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import DeclaredKey, Sheet
from cellogic.cells.sql import quoted
from cellogic.files import limits

_BATCH_ROWS = 20_000
# A missing value would otherwise turn integers into floats, which round long ids.
_WITH_GAPS = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype(), pa.bool_(): pd.BooleanDtype()}


def read_parquet(name: str, content: bytes) -> Sheet:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pa.py_buffer(content))
    about = file.metadata
    limits.check_columns(about.num_columns)
    limits.check_cells(about.num_rows * about.num_columns)
    limits.check_bytes(sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)), "unpacked, it")
    batches, size = [], 0
    for batch in file.iter_batches(_BATCH_ROWS):  # repeated values are stored once, so the stated size is a floor
        limits.check_bytes(size := size + batch.nbytes, "unpacked, it")
        batches.append(batch)
    table = pa.Table.from_batches(batches, file.schema_arrow)
    # pandas stores an index that has no name as a column under a name of its own.
    kept = [n for n, header in enumerate(table.column_names) if not header.startswith("__index_level_")]
    return _sheet(name, [table.column_names[n] for n in kept], [_series(table.column(n)) for n in kept])


def read_sqlite(path: Path) -> list[Sheet]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.execute("BEGIN")  # one snapshot for all tables
            listed = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB 'sqlite_*'"
            names = [name for (name,) in database.execute(listed)]
            headers = {name: _headers(database, name) for name in names}
            limits.check_cells(sum(_row_count(database, name) * len(headers[name]) for name in names))
            return [_sqlite_sheet(database, name, headers) for name in names]
    except sqlite3.Error as error:
        raise BadInput(f"SQLite reports: {' '.join(str(error).split())[:200]}.") from None


def _sqlite_sheet(database: sqlite3.Connection, name: str, headers: dict[str, list[str]]) -> Sheet:
    columns: list[list[Any]] = [[] for _ in headers[name]]
    cursor = database.execute(f"SELECT * FROM {quoted(name)} NOT INDEXED")  # in the order stored
    while batch := cursor.fetchmany(_BATCH_ROWS):
        for column, values in zip(columns, zip(*batch, strict=True), strict=True):
            column += values
    sheet = _sheet(name, headers[name], [_sqlite_series(values) for values in columns])
    return replace(sheet, structure=replace(sheet.structure, keys=tuple(_keys(database, name, headers))))


def _sqlite_series(values: list[Any]) -> "pd.Series[Any]":
    """SQLite lets one column hold values of several types."""
    types = set(map(type, values)) - {type(None)}
    if len(types) <= 1 or (types == {int, float} and all(abs(value or 0) <= 2**53 for value in values)):
        return _series(pa.chunked_array([pa.array(values)]))
    return pd.Series([value.hex() if isinstance(value, bytes) else value for value in values], dtype=object)


def _keys(database: sqlite3.Connection, name: str, headers: dict[str, list[str]]) -> Iterator[DeclaredKey]:
    if primary := _primary_key(database, name):
        yield DeclaredKey(primary)
    links = defaultdict(list)
    listed = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq'
    for link, parent, column, parent_column in database.execute(listed, [name]):
        links[link, parent].append((column, parent_column))
    for (_, parent), pairs in links.items():
        # A reference may spell names in another case, leave out the parent's columns, or lead nowhere.
        if parents := _spelled([parent], list(headers)):
            columns, targets = zip(*pairs, strict=True)
            found = _spelled(targets, headers[parents[0]]) if all(targets) else _primary_key(database, parents[0])
            if len(found) == len(columns):
                yield DeclaredKey(_spelled(columns, headers[name]), parents[0], found)


def _spelled(names: Sequence[str], known: list[str]) -> tuple[str, ...]:
    return tuple(other for name in names for other in known if other.lower() == name.lower())


def _primary_key(database: sqlite3.Connection, name: str) -> tuple[str, ...]:
    listed = database.execute("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", [name])
    return tuple(column for (column,) in listed)


def _headers(database: sqlite3.Connection, name: str) -> list[str]:
    return [column[0] for column in database.execute(f"SELECT * FROM {quoted(name)} LIMIT 0").description]


def _row_count(database: sqlite3.Connection, name: str) -> int:
    return int(database.execute(f"SELECT count(*) FROM {quoted(name)}").fetchone()[0])


def _series(values: pa.ChunkedArray) -> "pd.Series[Any]":
    """No cell holds bytes or a list, so bytes read as hexadecimal text, and nested values as their text."""
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if pa.types.is_integer(values.type) and values.type != pa.uint64():
        values = values.cast(pa.int64())
    elif values.type == pa.float32():  # by way of text, so that 0.1 stays 0.1
        values = values.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_nested(values.type) or "binary" in str(values.type):
        written = [v.hex() if isinstance(v, bytes) else None if v is None else str(v) for v in values.to_pylist()]
        return pd.Series(written, dtype="str")
    series: pd.Series[Any] = values.to_pandas(types_mapper=_WITH_GAPS.get if values.null_count else None)
    return series


def _sheet(name: str, headers: list[str], columns: "list[pd.Series[Any]]") -> Sheet:
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False).set_axis(headers, axis="columns")
    return layout.frame_sheet(name, frame)[0]
