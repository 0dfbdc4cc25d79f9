"""Saves sheets in the format that a path names. Each writer is imported when it is first needed."""

import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table
from cellogic.files.atomic import atomic_write
from cellogic.files.source import Source
from cellogic.files.writers import losses

TablesOn = Callable[[str], Sequence[Table]]
Writer = Callable[[BinaryIO], list[str] | None]  # gives its notes

_WORKBOOKS = (".xlsx", ".xlsm")
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
_KEPT_SEPARATORS = {".csv": (";", "|"), ".txt": (",", ";", "|")}


def write(
    path: str | os.PathLike[str],
    sheets: Sequence[Sheet],
    source: Source | None,
    tables_on: TablesOn,
    *,
    overwrite: bool = False,
    raw: bool = False,
) -> list[str]:
    """Write atomically, and give notes on what the format could not carry.

    A folder gets a CSV file for each sheet, and "-" is CSV on standard output.
    """
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise BadInput(f"Expected the path to save to, not {path!r:.60}.")
    target = Path(path).expanduser()
    suffix = target.suffix.lower()
    if suffix not in (*_WORKBOOKS, *_SEPARATORS, ".parquet"):
        if suffix and not os.path.isdir(target):  # noqa: PTH112 (Path.is_dir raises where it has no access)
            raise BadInput(f"Cannot write {path}: the formats are .xlsx, .xlsm, .csv, .tsv, .txt and .parquet.")
        suffix = ".csv"
    inputs = source.paths if source and not overwrite else ()
    _refuse_inputs([target], inputs)
    try:
        if suffix in _WORKBOOKS:
            return _write_workbook(target, sheets, source, tables_on)
        writers, notes = _plain_writers(suffix, sheets, tables_on, raw)
        notes += losses.in_plain_format(suffix, sheets, source)
        if not writers:
            raise BadInput(f"Cannot write {path}: there is no table to save. An .xlsx file can hold any sheet.")
        if path == "-":
            return notes + _write_stream(writers)
        if len(writers) == 1 and target.suffix.lower() == suffix and not target.is_dir():
            return notes + _write_files({target: next(iter(writers.values()))})
        return notes + _write_folder(target, suffix, writers, inputs)
    except UnicodeEncodeError as error:
        half = error.object[error.start : error.end]
        raise BadInput(f"Cannot write {path}: a cell holds {half!a}, which is half of a character.") from None
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror or error}.") from error


def _refuse_inputs(targets: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Files are compared by identity, so a link or another spelling of the path is the same file."""
    for target in targets:
        for given in inputs:
            with suppress(OSError):  # one of them is not there
                if target.samefile(given):
                    raise BadInput(f"{target} is the input. Choose another name, or pass overwrite=True (--overwrite).")


def _write_workbook(target: Path, sheets: Sequence[Sheet], source: Source | None, tables_on: TablesOn) -> list[str]:
    from cellogic.files.writers import retyping, xlsx

    package, before = (source.package, source.sheets) if source and source.package else (None, ())
    notes, typed = [] if package else losses.in_new_workbook(sheets, source), []
    for sheet in sheets:
        if sheet.structure.untyped:
            sheet, found = retyping.typed_sheet(sheet, tables_on(sheet.name))
            notes += found
        typed.append(sheet)
    try:
        archive, found = xlsx.patched(package, before, typed, target.suffix.lower())
    except (SyntaxError, zipfile.BadZipFile, zlib.error, ValueError, OverflowError) as error:
        if not package or isinstance(error, UnicodeEncodeError):
            raise
        # In a part that reading did not need, or in a number that it passed over.
        raise BadInput(f"Cannot write {target}: the input is damaged. Repair it in a spreadsheet first.") from error
    return notes + found + _write_files({target: archive.write})


def _plain_writers(
    suffix: str, sheets: Sequence[Sheet], tables_on: TablesOn, raw: bool
) -> tuple[dict[str, Writer], list[str]]:
    """A writer for each file, by the name of its sheet or table, and notes."""
    from cellogic.files.writers.text import write_text

    writers: dict[str, Writer] = {}
    notes: list[str] = []
    for sheet in (sheet for sheet in sheets if sheet.grid.area and not sheet.is_report):
        if suffix == ".parquet":
            from cellogic.files.writers.parquet import write_parquet

            notes += losses.outside_tables(sheet, tables := tables_on(sheet.name))
            for table in tables:
                name = f"{sheet.name} {table.name}" if table.name in writers else table.name
                writers[name] = partial(write_parquet, table=table)
        else:
            is_edited = sheet.structure.untyped and any(strip.values.dtype != "str" for strip in sheet.grid.strips)
            tables = tables_on(sheet.name) if is_edited else ()
            separator = _separator(suffix, sheet.structure.separator)
            writers[sheet.name] = partial(write_text, sheet=sheet, tables=tables, separator=separator, raw=raw)
    return writers, notes


def _separator(suffix: str, own: str) -> str:
    """A text file keeps its separator, if the new name allows it and a reader would find it again."""
    return own if own in _KEPT_SEPARATORS.get(suffix, ()) else _SEPARATORS[suffix]


def _write_stream(writers: dict[str, Writer]) -> list[str]:
    if len(writers) > 1:
        raise BadInput(f"Standard output takes one sheet, and there are {len(writers)}. Save to a file or a folder.")
    sys.stdout.flush()
    notes = next(iter(writers.values()))(sys.stdout.buffer)
    sys.stdout.buffer.flush()
    return notes or []


def _write_files(writers: dict[Path, Writer]) -> list[str]:
    """No file is replaced until all of them are written."""
    notes = []
    with ExitStack() as stack:
        for path, writer in writers.items():
            file = stack.enter_context(atomic_write(path))
            notes += writer(file) or []
            file.flush()
    return notes


def _write_folder(folder: Path, suffix: str, writers: dict[str, Writer], inputs: Sequence[Path]) -> list[str]:
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"Cannot write {folder}: it is a file, and these sheets need a folder. Or save them as .xlsx.")
    files: dict[Path, Writer] = {}
    for name, writer in writers.items():
        stem = re.sub(r'^[.~]|[\x00-\x1f\\/:*?"<>|]', "_", name).encode()[:200].decode(errors="ignore") or "_"
        while stem.casefold() in {path.stem.casefold() for path in files}:
            stem += "_"
        files[folder / f"{stem}{suffix}"] = writer
    _refuse_inputs(list(files), inputs)
    is_new = not folder.exists()
    folder.mkdir(exist_ok=True)
    try:
        notes = _write_files(files)
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
    return [*notes, f"{folder} is a folder, with a file for each table: {', '.join(path.name for path in files)}."]
