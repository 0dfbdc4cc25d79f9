"""What the values of columns say about keys. Each figure is computed when first needed, and from a sample if it can."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.table import Column, Table
from cellogic.schema import names
from cellogic.schema.graph import Headers
from cellogic.schema.spelling import Steps, respelled

SAMPLE = 2000
_KEY_KINDS = ("integer", "text", "mixed", "date", "datetime")
# What people and exports write for "no reference". These do not count as dangling.
_NONE = {
    pa.int64(): pa.array([0, -1]),
    pa.large_string(): pa.array(
        ["0", "-", "?", "NULL", "null", "\\N", "NA", "N/A", "n/a", "None", "none"], "large_string"
    ),
}


class Match(NamedTuple):
    """How many of a child's distinct values, and of its filled rows, are found in a parent."""

    found: int
    distinct: int
    row_share: float

    @property
    def share(self) -> float:
        return self.found / self.distinct if self.distinct else 0.0

    @property
    def mostly(self) -> bool:
        """Enough where the names agree: real files have dangling references."""
        return self.share >= 0.7 or (self.share >= 0.5 and self.row_share >= 0.75)

    def __str__(self) -> str:
        return f"{self.found:,} of {self.distinct:,} values match"


class ColumnProfile:
    def __init__(self, table: "TableProfile", column: Column, name: names.Name, position: int) -> None:
        self.table, self.column, self.name, self.position = table, column, name, position
        self.header, self.kind = column.name, "integer" if column.kind == "number" else column.kind
        self._respelled: dict[Steps, ColumnProfile] = {}

    def respelled(self, steps: Steps) -> "ColumnProfile":
        """The column with its values rewritten."""
        if steps and steps not in self._respelled:
            twin = self._respelled[steps] = ColumnProfile(self.table, self.column, self.name, self.position)
            twin.kind, twin.values = "text", respelled(self.values, steps)
        return self._respelled.get(steps, self)

    @cached_property
    def values(self) -> Any:
        """An Arrow array, with a null for each blank."""
        return key_values(self.column)

    @cached_property
    def sample(self) -> Any:
        """The filled cells among the first rows."""
        is_cheap = "values" in vars(self) or self.table.size <= SAMPLE
        return (self.values[:SAMPLE] if is_cheap else _arrow(self.column.values.iloc[:SAMPLE], self.kind)).drop_null()

    @cached_property
    def filled(self) -> int:
        return int(len(self.values) - self.values.null_count)

    @cached_property
    def _ascends(self) -> bool:
        return not self.values.null_count and bool(pc.all(pc.less(self.values[:-1], self.values[1:])).as_py())

    @cached_property
    def _counts(self) -> tuple[Any, Any]:
        if self._ascends:
            return self.values, np.ones(len(self.values), dtype=np.int64)
        if self.values.type == pa.int64() and self.filled and self.bounds[1] - self.bounds[0] < 4 * self.filled:
            tally = np.bincount(self.values.drop_null().to_numpy() - self.bounds[0])  # ten times as fast as hashing
            held = np.flatnonzero(tally)
            return pa.array(held + self.bounds[0]), tally[held]
        counts = pc.value_counts(self.values.drop_null())
        return counts.field("values"), counts.field("counts").to_numpy()

    @property
    def distinct(self) -> Any:
        return self._counts[0]

    @cached_property
    def bounds(self) -> tuple[Any, Any]:
        extremes = pc.min_max(self.values).as_py()
        return extremes["min"], extremes["max"]

    @cached_property
    def may_identify(self) -> bool:
        """Whether the first rows are filled and distinct, but for slips."""
        return len(pc.unique(self.sample)) >= max(1, 0.8 * min(self.table.size, SAMPLE))

    @cached_property
    def is_unique(self) -> bool:
        """No value repeats. A few cells may be blank."""
        if not self.may_identify or len(pc.unique(self.sample)) < len(self.sample):
            return False
        return len(self.distinct) == self.filled >= 0.8 * self.table.size

    @cached_property
    def is_counter(self) -> bool:
        """Whether it holds every integer from its least to its greatest."""
        is_whole = self.values.type == pa.int64() and self.filled > 0
        return is_whole and bool(self.bounds[1] - self.bounds[0] + 1 == len(self.distinct))

    @property
    def seniority(self) -> tuple[bool, bool, int, int]:
        """Of two unique columns with the same values, the senior one is the parent."""
        table = self.table
        owned = self.is_own_id or table.is_called(self.name.plain)
        return owned, self is table.primary, len(self.distinct), -table.order

    @cached_property
    def is_own_id(self) -> bool:
        """Whether it is named as the identifier of its own table."""
        return bool(self.name.mark) and (not self.name.stem or self.table.is_called("".join(self.name.stem)))

    def is_named_after(self, table: "TableProfile") -> bool:
        return names.singular("".join(self.name.stem)) == table.noun

    def compares_with(self, other: "ColumnProfile") -> bool:
        """The number 1 and the text "1" do not join. A mixed column holds both sorts."""
        return self.kind == other.kind or {self.kind, other.kind} in ({"mixed", "text"}, {"mixed", "integer"})

    def rows_equal_to(self, other: "ColumnProfile") -> int:
        """In how many rows another column of the same table has the same value."""
        return int(pc.sum(pc.equal(*alike(self.values, other.values))).as_py() or 0)

    def match(self, parent: "ColumnProfile") -> Match:
        values, counts = self._counts
        if values.type == pa.int64() and parent.is_counter:
            found = (values.to_numpy() >= parent.bounds[0]) & (values.to_numpy() <= parent.bounds[1])
        else:
            found = pc.is_in(*alike(values, parent.distinct)).to_numpy(zero_copy_only=False)
        if len(found) and found.all():
            return Match(len(found), len(found), 1.0)
        counted = found | ~pc.is_in(values, _NONE.get(values.type, values[:0])).to_numpy(zero_copy_only=False)
        return Match(int(found.sum()), int(counted.sum()), float(counts[found].sum() / max(1, counts[counted].sum())))


class TableProfile:
    """A table's columns that could take part in a key: no fractions, truth values or times of day."""

    def __init__(self, table: Table, order: int, declared_key: Headers = ()) -> None:
        self.name, self.size, self.order, self.declared_key = table.name, len(table), order, declared_key
        self.entity = names.entity(table.name)
        self.noun = "".join(self.entity)
        self.headers = [column.name for column in table.columns]
        self.has_header = bool(table.header_lines)
        parsed = names.column_names(self.headers)
        self.layout = frozenset(name.plain for name in parsed)
        self.columns = {
            column.name: ColumnProfile(self, column, name if self.has_header else names.Name((), ""), position)
            for position, (column, name) in enumerate(zip(table.columns, parsed, strict=True))
            if column.kind in _KEY_KINDS or (column.kind == "number" and _is_whole(column.values))
        }

    @property
    def digest(self) -> bytes:
        """Of all that keys depend on."""
        digest = hashlib.sha256(repr((self.name, self.size, self.has_header, self.headers)).encode())
        for column in self.columns.values():
            buffers = [buffer or b"" for buffer in column.values.buffers()]
            digest.update(repr((column.position, column.kind, column.values.offset, *map(len, buffers))).encode())
            for buffer in buffers:
                digest.update(buffer)
        return digest.digest()

    def is_called(self, noun: str) -> bool:
        noun = names.singular(noun)
        return noun in (self.noun, *self.entity[-1:]) or names.abbreviates(noun, "".join(self.entity[-1:]))

    @cached_property
    def primary(self) -> ColumnProfile | None:
        """The column that identifies a row: the declared one, else the table's own id, else the first column."""
        if self.declared_key:
            return self.columns.get(self.declared_key[0]) if len(self.declared_key) == 1 else None
        own = sorted((c for c in self.columns.values() if c.is_own_id), key=_id_rank)
        first = [column for column in self.columns.values() if column.position == 0]
        return next((column for column in (*own, *first) if column.is_unique), None)


def _id_rank(column: ColumnProfile) -> tuple[bool, bool]:
    return bool(column.name.stem) and not column.is_named_after(column.table), not column.name.is_sure_id


def identify_rows(columns: Sequence[ColumnProfile]) -> bool:
    """Whether these columns of one table are filled and together never repeat."""
    size = columns[0].table.size
    for rows in sorted({min(size, SAMPLE), size}):
        parts = [column.sample if rows <= SAMPLE else column.values for column in columns]
        if any(len(part) - part.null_count < rows for part in parts) or not pd.Index(row_codes(parts)).is_unique:
            return False
    return size > 0


def joint_match(child: Sequence[ColumnProfile], parent: Sequence[ColumnProfile]) -> Match:
    """`ColumnProfile.match` for several columns at once. A row with a blank in one of them refers to nothing."""
    size = parent[0].table.size
    codes = row_codes([pa.concat_arrays(alike(p.values, c.values)) for p, c in zip(parent, child, strict=True)])
    counts = pd.Series(codes[size:][codes[size:] >= 0]).value_counts(sort=False)
    found = counts.index.isin(codes[:size])
    return Match(int(found.sum()), len(counts), float(counts[found].sum() / max(1, counts.sum())))


def row_codes(parts: Sequence[Any]) -> Any:
    """An integer per row that is equal where all the parts are, and -1 where one is blank."""
    codes, blank = np.zeros(len(parts[0]), dtype=np.int64), np.zeros(len(parts[0]), dtype=bool)
    for count, part in enumerate(parts):
        encoded = pc.dictionary_encode(part)
        indices = encoded.indices.fill_null(-1).to_numpy()
        codes = (pd.factorize(codes)[0] if count > 1 else codes) * len(encoded.dictionary) + indices
        blank |= indices < 0
    return np.where(blank, -1, codes)


def _is_whole(values: "pd.Series[Any]") -> bool:
    """pandas turns a column of ids into floats as soon as one is blank."""
    numbers = values.to_numpy() if values.dtype == np.float64 else values.to_numpy(float, na_value=np.nan)
    return not any((part > np.floor(part)).any() for part in (numbers[:SAMPLE], numbers))


def alike(one: Any, other: Any) -> list[Any]:
    return [one, other] if one.type == other.type else [one.cast(pa.large_string()), other.cast(pa.large_string())]


def key_values(column: Column) -> Any:
    """Any column as an Arrow array in which 7.0 is 7."""
    return _arrow(column.values, "integer" if column.kind == "number" else column.kind)


def _arrow(values: "pd.Series[Any]", kind: str) -> Any:
    types = {"integer": pa.int64(), "text": pa.large_string(), "date": pa.date32(), "datetime": pa.timestamp("us")}
    try:
        array = pa.array(values, from_pandas=True).cast(types[kind])
    except (KeyError, OverflowError, UnicodeError, pa.ArrowException):  # mixed, or beyond what Arrow holds
        array = pa.array([_spelled(value) for value in values], pa.large_string())
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _spelled(value: Any) -> str | None:
    if pd.isna(value) is True:
        return None
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return text.encode(errors="backslashreplace").decode()
