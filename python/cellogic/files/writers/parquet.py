"""Writes one table as a Parquet file."""

from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet

from cellogic.cells.table import Table
from cellogic.files.writers.text import spelled


def write_parquet(file: BinaryIO, table: Table) -> list[str]:
    """A column that has no one type, or whose type is ambiguous, is written as text. Gives a note on each."""
    arrays, notes = {}, []
    for column in table.columns:
        if column.ambiguity:
            arrays[column.name] = pa.array(spelled(column.raw))
            notes.append(f"{column.ambiguity} It is saved as text.")
            continue
        try:
            array = None if column.kind == "mixed" else pa.array(column.values, from_pandas=True)
        except (pa.ArrowException, OverflowError):
            array = None
        if array is None:
            array = pa.array(spelled(column.values))
            notes.append(f"Column {column.name!r} of {table.name!r} fits no Parquet type, so it is saved as text.")
        arrays[column.name] = array
    pyarrow.parquet.write_table(pa.table(arrays), file)
    return notes
