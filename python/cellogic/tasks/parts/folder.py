"""The folder of a result in parts. It is written under a hidden name, and gets its own only when it is whole."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from cellogic.cells.errors import BadInput
from cellogic.core.workbook import Workbook
from cellogic.files.atomic import atomic_write
from cellogic.files.writers.text import spelled

REPORT = "_cellogic"  # readers of Parquet folders pass over a name that starts so
DOUBTS, RUN = f"{REPORT}/doubts.csv", f"{REPORT}/run.json"
FORMAT_VERSION = 1


def part_name(number: int, count: int, suffix: str) -> str:
    return f"part-{number:0{max(5, len(str(count)))}}{suffix}"


@contextmanager
def drafted(folder: str | os.PathLike[str], inputs: Sequence[Path]) -> Iterator[Path]:
    """An empty folder that takes the place of `folder` when the block ends. Only an earlier result is replaced."""
    target = Path(os.path.realpath(Path(folder).expanduser()))
    if any(target in (real := Path(os.path.realpath(path)), *real.parents, *path.parents) for path in inputs):
        raise BadInput(f"{folder} holds an input. Write to another folder.")
    stem = f".{target.name[:40]}.{secrets.token_hex(4)}"
    draft, old = target.with_name(f"{stem}.unfinished"), target.with_name(f"{stem}.replaced")
    try:
        _require_replaceable(target)
        draft.mkdir()
        if target.exists():
            shutil.copymode(target, draft)
        (draft / REPORT).mkdir()
        yield draft
        for left in [*draft.glob(".*"), *(draft / REPORT).glob(".*")]:  # by a worker that was killed as it wrote
            left.unlink(missing_ok=True)
        _require_replaceable(target)
        try:
            if target.exists():
                target.rename(old)
            draft.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
        shutil.rmtree(old, ignore_errors=True)
    except OSError as error:
        raise BadInput(f"Cannot write {folder}: {error.strerror or error}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _require_replaceable(target: Path) -> None:
    if not target.exists():
        return
    if not target.is_dir():
        raise BadInput(f"{target} is a file, and a result in parts is a folder.")
    try:
        ours = {REPORT, DOUBTS, RUN, *json.loads((target / RUN).read_text())["files"]}
    except (OSError, ValueError, LookupError, TypeError):
        ours = set()
    if other := next((path for path in target.rglob("*") if path.relative_to(target).as_posix() not in ours), None):
        raise BadInput(f"{target} holds {other.name}, which is no part of an earlier result. Name a new folder.")


def write_part(path: Path, frame: pd.DataFrame, *, raw: bool) -> list[str]:
    """Gives notes on what the format could not carry."""
    return Workbook({"result": frame}).save(path, raw=raw)


def filled_types(path: Path) -> dict[str, pa.DataType]:
    """The type of a column that holds only blanks says nothing, so it is given as null."""
    with pyarrow.parquet.ParquetFile(path) as file:
        about, types = file.metadata, {}
        for at, field in enumerate(file.schema_arrow):
            chunks = [about.row_group(number).column(at) for number in range(about.num_row_groups)]
            blanks = sum(chunk.statistics.null_count for chunk in chunks if chunk.statistics)
            types[field.name] = pa.null() if blanks == about.num_rows else field.type
    return types


def common_schema(parts: Sequence[dict[str, pa.DataType]], first: pa.Schema) -> tuple[pa.Schema, list[str]]:
    """A type that holds every part's values, and a note on each column for which only text does."""
    fields, notes = [], []
    for name in first.names:
        types = [pa.schema([(name, own)]) for own in dict.fromkeys(part[name] for part in parts)]
        try:
            common = pa.unify_schemas(types, promote_options="permissive").field(0).type
        except pa.ArrowException:
            common = pa.large_string()
            notes.append(f"Column {name!r} fits no one Parquet type, so it is saved as text.")
        fields.append((name, first.field(name).type if common == pa.null() else common))
    return pa.schema(fields), notes


def conform(path: Path, schema: pa.Schema) -> None:
    """Readers take a folder's types from its first file."""
    if pyarrow.parquet.read_schema(path).equals(schema):
        return
    table = pyarrow.parquet.read_table(path, partitioning=None)
    columns = [_cast(column, field.type) for column, field in zip(table.columns, schema, strict=True)]
    with atomic_write(path) as file:
        pyarrow.parquet.write_table(pa.table(columns, schema=schema), file)


def _cast(column: pa.ChunkedArray, wanted: pa.DataType) -> pa.ChunkedArray | pa.Array:
    if column.null_count == len(column):
        return pa.nulls(len(column), wanted)
    if wanted == pa.large_string() and column.type != wanted:
        return pa.array(spelled(column.to_pandas(integer_object_nulls=True)), wanted)
    try:
        return column.cast(wanted)
    except pa.ArrowException as error:
        raise BadInput(f"The parts of a column fit no one Parquet type ({error}). Use --format csv.") from None
