"""The files that a pattern names, cut into slices that each fit in memory."""

import codecs
import glob
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from cellogic import layout
from cellogic.cells.errors import BadInput
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table
from cellogic.files.readers.stores import read_parquet
from cellogic.files.readers.text import read_text
from cellogic.layout.columns import RawColumn, typed_columns
from cellogic.tasks.parts.part import Part

PARQUET, TEXT = ".parquet", (".csv", ".tsv", ".tab", ".txt")
MOST_ROWS, MOST_CELLS, MOST_BYTES = 250_000, 2_500_000, 8 * 2**20  # of a slice; the bytes are those of text

_MOST_PARQUET_BYTES = 64 * 2**20
_LONGEST_RECORD = 16 * 2**20
_HEAD_RECORDS = 5  # that are repeated with the header, so that every slice is laid out as the first
# A quote opens a field only at its start. The last line break may be half of a \r\n that is cut in two.
_RECORD = rb'(?:[^"\r\n]++|(?<![^,;|\t\r\n])"(?:[^"]++|"")*+"|(?<=[^,;|\t\r\n])")*+(?:\r?\n|\r(?=[^\n]))'
_RECORDS = re.compile(rb"(?:%s)*+" % _RECORD)
_DECLARATION = re.compile(rb'(?:\xef\xbb\xbf)?"?sep=', re.IGNORECASE)  # a first line that is no row


@dataclass(frozen=True)
class Slice:
    path: Path
    origin: str
    start: int  # rows of a Parquet file, and bytes of a text file
    stop: int
    options: ReadOptions
    head: bytes = b""  # of a text file in several slices: its header and first records
    head_rows: int = 0
    separator: str | None = None

    def read(self) -> Part:
        with _refusals(self.path):
            return self._parquet() if self.path.suffix.lower() == PARQUET else self._text()

    def _parquet(self) -> Part:
        with pyarrow.parquet.ParquetFile(self.path, buffer_size=2**20, pre_buffer=False) as file:
            groups, skipped, position = [], 0, 0
            for number in range(file.num_row_groups):
                size = file.metadata.row_group(number).num_rows
                if position + size <= self.start:
                    skipped += size
                elif position < self.stop:
                    groups.append(number)
                position += size
            batches, position = [], skipped
            for batch in file.iter_batches(row_groups=groups, use_threads=False) if groups else ():
                if position + len(batch) > self.start:
                    batches.append(batch[max(0, self.start - position) : self.stop - position])
                if (position := position + len(batch)) >= self.stop:
                    break
            rows, content = pa.Table.from_batches(batches, file.schema_arrow), pa.BufferOutputStream()
        # As a file of their own, the rows are read just as a whole file is.
        pyarrow.parquet.write_table(rows, content, compression="none", use_dictionary=False, write_statistics=False)
        sheet = read_parquet(self.origin, content.getvalue())
        return Part(str(self.path), self.origin, self._table(sheet), sheet.structure, len(rows))

    def _text(self) -> Part:
        with self.path.open("rb") as file:
            file.seek(self.start)
            content = file.read(self.stop - self.start)
        if not self.head:
            sheet = read_text(self.origin, content, self.options, self.separator)
            return Part(str(self.path), self.origin, self._table(sheet), sheet.structure, 0)
        # Between the head and a copy of its last record, no row can be taken for a line of units or a closing note.
        skipped, is_last = self.head_rows if self.start else 0, self.stop >= self.path.stat().st_size
        closing = b"" if is_last else re.findall(_RECORD, self.head + b" ")[-1]
        sheet = read_text(self.origin, self.head * bool(self.start) + content + closing, self.options, self.separator)
        table = self._table(sheet)
        end = sheet.grid.area.bottom + is_last if sheet.grid.area else 0
        own = slice(*table.lines.searchsorted([skipped + 1, end]).tolist())
        raws = [RawColumn(c.name, c.line, c.raw[own].reset_index(drop=True)) for c in table.columns]
        columns = typed_columns(raws, sheet.structure, self.options)
        totals = tuple(line for line in table.total_lines if line > skipped)
        table = replace(table, columns=columns, lines=table.lines[own] - skipped, total_lines=totals)
        return Part(str(self.path), self.origin, table, sheet.structure, end - 1 - skipped)

    def _table(self, sheet: Sheet) -> Table:
        tables = layout.find_tables(sheet, self.options)
        if len(tables) != 1 or tables[0].by_row:
            raise BadInput("a part must hold one table, with a record in each row. See it with `cellogic tables`.")
        return tables[0]


def matching_files(pattern: str) -> list[Path]:
    """In the order in which a person would number them. Names that start with "." or "_" hold no data."""
    expanded = Path(pattern).expanduser()
    if expanded.is_dir():
        raise BadInput(f"{pattern} is a folder. Name its parts with a pattern, such as '{expanded / '*.parquet'}'.")
    found = [expanded] if expanded.exists() else map(Path, glob.glob(str(expanded), recursive=True))  # noqa: PTH207
    paths = [path.absolute() for path in found if path.is_file() and (path == expanded or not _is_aside(path))]
    if not paths:
        raise BadInput(f"No file matches {pattern}.")
    for path in paths:
        if path.suffix.lower() not in (PARQUET, *TEXT):
            raise BadInput(f"{path} cannot be a part: parts are .parquet, .csv, .tsv or .txt files.")
    if len({path.suffix.lower() == PARQUET for path in paths}) > 1:
        raise BadInput(f"{pattern} matches both Parquet and text files. The parts of a table must be of one kind.")
    return sorted(paths, key=lambda path: (re.sub(r"[0-9]+", lambda digits: digits[0].zfill(30), str(path)), path))


def _is_aside(path: Path) -> bool:
    return path.name.startswith(("_", ".", "~$")) or path.parent.name == "_cellogic"


def slices_of(path: Path, origin: str, options: ReadOptions) -> list[Slice]:
    with _refusals(path):
        whole = Slice(path, origin, 0, path.stat().st_size, options, separator=_implied_separator(path))
        if not whole.stop:
            raise BadInput("it is empty.")
        return list(_parquet_slices(whole) if path.suffix.lower() == PARQUET else _text_slices(whole))


def _implied_separator(path: Path) -> str | None:
    return "\t" if path.suffix.lower() in (".tsv", ".tab") else None


def _parquet_slices(whole: Slice) -> Iterator[Slice]:
    about = pyarrow.parquet.read_metadata(whole.path)
    size = sum(about.row_group(number).total_byte_size for number in range(about.num_row_groups))
    shares = about.num_rows / MOST_ROWS, about.num_rows * about.num_columns / MOST_CELLS, size / _MOST_PARQUET_BYTES
    step = max(1, math.ceil(about.num_rows / max(1, math.ceil(max(shares)))))
    for start in range(0, max(1, about.num_rows), step):
        yield replace(whole, start=start, stop=min(start + step, about.num_rows))


def _text_slices(whole: Slice) -> Iterator[Slice]:
    if whole.stop <= MOST_BYTES:
        yield whole
        return
    with whole.path.open("rb") as file:
        if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) or b"\0" in file.read(2):
            raise BadInput(f"UTF-16 text of over {MOST_BYTES >> 20} MB cannot be cut into parts. Save it as UTF-8.")
        start, size = 0, MOST_BYTES
        while start < whole.stop:
            file.seek(start)
            block = file.read(size)
            length = len(block) if start + size >= whole.stop else _whole_records(block)
            if not length:
                if (size := 2 * size) > 2 * _LONGEST_RECORD:
                    raise BadInput(f"a quote after byte {start:,} is never closed, or a record is too long.")
                continue
            if not start:
                whole = _with_head(whole, block[:length])
            yield replace(whole, start=start, stop=start + length)
            start, size = start + length, MOST_BYTES


def _whole_records(block: bytes) -> int:
    if b'"' not in block and (end := block.rfind(b"\n")) >= 0:
        return end + 1
    found = _RECORDS.match(block)
    return found.end() if found else 0


def _with_head(whole: Slice, block: bytes) -> Slice:
    first = replace(whole, stop=len(block)).read()
    if not len(lines := first.table.lines[:_HEAD_RECORDS]):
        raise BadInput(f"its first {len(block):,} bytes hold no record.")
    rows = int(lines[-1])
    head = re.match(rb"(?:%s){%d}" % (_RECORD, rows + bool(_DECLARATION.match(block))), block + b" ")
    if head is None:
        raise BadInput("its quotes do not show where its records end. Save it again as CSV or Parquet.")
    return replace(whole, head=head[0], head_rows=rows, separator=first.structure.separator or whole.separator)


@contextmanager
def _refusals(path: Path) -> Iterator[None]:
    lead = f"Cannot read {path}: "
    try:
        yield
    except BadInput as error:
        raise BadInput(lead + str(error).removeprefix(lead)) from None
    except (OSError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise BadInput(f"{lead}{cause}.") from None
