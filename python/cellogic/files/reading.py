"""Opens a file, a folder or standard input, and hands it to the reader for its format."""

import io
import os
import struct
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import ParseError

from cellogic.cells.errors import BadInput
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Sheet
from cellogic.files import limits
from cellogic.files.source import Source

_TEXT, _WORKBOOK, _PARQUET, _SQLITE = "text", "a workbook", "a Parquet file", "an SQLite database"
_BY_SUFFIX = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xltx", ".xltm", ".xls", ".ods"], _WORKBOOK),
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], _TEXT),
    **dict.fromkeys([".sqlite", ".sqlite3", ".db"], _SQLITE),
    ".parquet": _PARQUET,
}
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BARE_XLS = (b"\x09\x00\x04\x00", b"\x09\x02\x06\x00", b"\x09\x04\x06\x00", b"\x09\x08\x08\x00", b"\x09\x08\x10\x00")
_SIGNATURES = {
    _WORKBOOK: (_ZIP, _COMPOUND, *_BARE_XLS),
    _PARQUET: (b"PAR1\x15",),
    _SQLITE: (b"SQLite format 3\0",),
}
_FORMATS = ".xlsx, .xlsm, .xls, .ods, .csv, .tsv, .txt, .parquet and .sqlite"
# What zipfile, the XML parsers, xlrd and Arrow raise on bytes that are not as their format says.
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, ParseError, EOFError, ValueError, LookupError, OverflowError)


def read(path: str | os.PathLike[str], options: ReadOptions) -> Source:
    """The sheets of a file, or of the files in a folder. "-" is standard input."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise BadInput(f"Expected the path of a file or a folder, not {path!r:.60}.")
    if path == "-":
        with _refusals("standard input"):
            content = _content(sys.stdin.buffer)
            if (found := _format_of(content)) != _TEXT:
                raise BadInput(f"it is {found}, and only text can be piped. Give the file's path.")
            return Source((), (_text_sheet("data", content, options),))
    with _refusals(os.fspath(path)):
        file = Path(path).expanduser()
        members = _members(file) if file.is_dir() else None
    return _read_file(file, options) if members is None else _read_folder(members, options)


@contextmanager
def _refusals(name: str) -> Iterator[None]:
    """Whatever goes wrong becomes one line that names the file."""
    lead = f"Cannot read {name if name.isprintable() else repr(name)}"
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{lead}: {error}") from None
    except MemoryError:
        raise BadInput(f"{lead}: there is not enough memory for it. Split it.") from None
    except (OSError, NotImplementedError, *_DAMAGE) as error:
        if isinstance(error, OSError) and error.strerror:
            raise BadInput(f"{lead}: {error.strerror.lower()}.") from None
        raise BadInput(f"{lead}: it is damaged or cut short. Save or download it again.") from error


def _read_file(path: Path, options: ReadOptions) -> Source:
    package, suffix = None, path.suffix.lower()
    with _refusals(str(path)), path.open("rb") as file:
        limits.check_bytes(path.stat().st_size)
        found = _checked_format(file.peek(64), suffix)
        if found == _TEXT:
            sheets = [_text_sheet(path.stem, _content(file), options, "\t" if suffix in (".tsv", ".tab") else None)]
        elif found == _WORKBOOK:
            sheets, package = _workbook(_content(file))
        else:
            from cellogic.files.readers import stores

            sheets = stores.read_sqlite(path) if found == _SQLITE else [stores.read_parquet(path.stem, _content(file))]
        if not sheets:
            raise BadInput("it holds no sheet or table.")
        if len({sheet.name for sheet in sheets}) < len(sheets):
            raise BadInput("it is damaged: two sheets have the same name.")
    return Source((path.absolute(),), tuple(sheets), package)


def _content(file: BinaryIO) -> bytes:
    """Read in blocks, since a pipe does not tell its size."""
    content = io.BytesIO()
    while block := file.read(1 << 20):
        content.write(block)
        limits.check_bytes(content.tell())
    if not content.tell():
        raise BadInput("it is empty.")
    return content.getvalue()


def _format_of(start: bytes) -> str:
    return next((name for name, signatures in _SIGNATURES.items() if start.startswith(signatures)), _TEXT)


def _checked_format(start: bytes, suffix: str) -> str:
    """The format of a file, on which its name and its first bytes must agree."""
    if not start:
        raise BadInput("it is empty.")
    found, named = _format_of(start), _BY_SUFFIX.get(suffix)
    if named is None and suffix and found == _TEXT:
        raise BadInput(f"{suffix} is not among the formats, which are {_FORMATS}.")
    if named is None or named == found:
        return found
    if found != _TEXT:
        raise BadInput(f"it is {found}, but its name ends in {suffix}. Rename it.")
    if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        raise BadInput(f"it is a web page or XML, but its name ends in {suffix}. Open it and save it as .xlsx.")
    raise BadInput(f"it is not {named}, though its name ends in {suffix}. If it is text, rename it to .csv.")


def _text_sheet(name: str, content: bytes, options: ReadOptions, separator: str | None = None) -> Sheet:
    from cellogic.files.readers.text import read_text

    return read_text(name, content, options, separator)


def _workbook(content: bytes) -> tuple[list[Sheet], bytes | None]:
    """The sheets, and the package if it can be patched. The content says which kind of workbook it is."""
    if not content.startswith(_ZIP):
        from cellogic.files.readers.xls import read_xls

        return read_xls(content), None
    archive = zipfile.ZipFile(io.BytesIO(content))
    if any(member.flag_bits & 1 or member.filename == "encrypted-package" for member in archive.infolist()):
        raise BadInput("it is encrypted. Save a copy without the password.")
    if "content.xml" in archive.namelist():
        from cellogic.files.readers.ods import read_ods

        return read_ods(content), None
    from cellogic.files.readers.xlsx import read_xlsx

    return read_xlsx(content), content


def _members(folder: Path) -> list[Path]:
    """The data files in a folder, without hidden ones and the locks of open workbooks."""
    paths = [path for path in folder.iterdir() if not path.name.startswith((".", "~$"))]
    members = sorted(path for path in paths if path.suffix.lower() in _BY_SUFFIX and path.is_file())
    if not (members := [path for path in members if path.name.lower() != "thumbs.db"]):
        raise BadInput(f"the folder holds no file of a known format ({_FORMATS}).")
    return members


def _read_folder(paths: list[Path], options: ReadOptions) -> Source:
    """A sheet is named by its file's stem. The name grows only where that would not tell two sheets apart."""
    stems, sheets = Counter(path.stem for path in paths), []
    for path in paths:
        found = _read_file(path, options).sheets
        stem = path.stem if stems[path.stem] == 1 else path.name
        data = [sheet.name for sheet in found if not sheet.is_report]
        names = {sheet.name: f"{sheet.name} {stem}" for sheet in found}  # a report is known by how its name begins
        names |= {name: stem if len(data) == 1 else f"{stem} {name}" for name in data}
        sheets += [_renamed(sheet, names) for sheet in found]
    if twice := [name for name, count in Counter(sheet.name for sheet in sheets).items() if count > 1]:
        raise BadInput(f"Cannot read {paths[0].parent}: two files give a sheet named {twice[0]!r}. Rename one.")
    declared = Counter(table.name for sheet in sheets for table in sheet.structure.tables)
    return Source(tuple(path.absolute() for path in paths), tuple(_told_apart(sheet, declared) for sheet in sheets))


def _told_apart(sheet: Sheet, declared: Counter[str]) -> Sheet:
    """Every workbook has its own Table1."""
    tables = tuple(
        replace(table, name=f"{sheet.name} {table.name}") if declared[table.name] > 1 else table
        for table in sheet.structure.tables
    )
    return replace(sheet, structure=replace(sheet.structure, tables=tables))


def _renamed(sheet: Sheet, names: dict[str, str]) -> Sheet:
    name, structure = names[sheet.name], sheet.structure
    tables = tuple(replace(table, name=name) if table.name == sheet.name else table for table in structure.tables)
    keys = tuple(replace(key, parent=names[key.parent]) if key.parent else key for key in structure.keys)
    return replace(sheet, name=name, structure=replace(structure, tables=tables, keys=keys))
