"""Lines of text that hold records, which is what `extract` reads."""

import os
import re
from pathlib import Path

from cellogic.cells.table import Table
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.tasks.extract.document import as_document

LOOKED_AT = 200  # lines
_TOKEN = re.compile(r"(?<!\w)-?\d+(?:[-:./]\d+)*(?!\w)|\w+(?:[-.@]\w+)*")


def log_path(data: Data) -> Path | None:
    """A file that `read` does not take."""
    return Path(data) if isinstance(data, str | os.PathLike) and Path(data).suffix.lower() == ".log" else None


def text_of(data: Data, table: str | None) -> str:
    if path := log_path(data):
        return as_document(path).text
    book = as_workbook(data)
    return as_document(path).text if (path := _text_path(book)) else "\n".join(_cells(book, book.table(table)))


def first_lines(book: Workbook, table: Table) -> list[str]:
    """Of a text file with no header, or of a table that is one column of text. Other tables have none."""
    is_one_column = [column.kind for column in table.columns] == ["text"]
    if (path := _text_path(book)) and (is_one_column or not table.header_lines or _has_phrases_on_top(table)):
        return as_document(path).text.splitlines()[:LOOKED_AT]
    return _cells(book, table, LOOKED_AT) if is_one_column else []


def _has_phrases_on_top(table: Table) -> bool:
    """The first line of a log, cut at its commas and taken for a header."""
    return any(len(_TOKEN.findall(column.name)) > 3 and re.search(r"\d", column.name) for column in table.columns)


def _text_path(book: Workbook) -> Path | None:
    paths = book.source.paths if book.source else ()
    return paths[0] if len(paths) == 1 and paths[0].suffix.lower() == ".txt" else None


def _cells(book: Workbook, table: Table, most: int | None = None) -> list[str]:
    column = table.columns[0]
    is_named = not table.header_lines or len(_TOKEN.findall(column.name)) < 4
    return [column.name] * (not is_named) + [str(cell) for cell in column.raw[:most].dropna()]


def first_records(lines: list[str]) -> list[list[str]]:
    """What varies in the first two lines of the commonest shape, if such lines have fields.

    >>> first_records(["Stock", "06:01 tea at 4 kg", "06:07 rice at 12 kg", "06:09 salt at 7 kg"])
    [['06:01', 'tea', '4'], ['06:07', 'rice', '12']]
    """
    shapes: dict[str, list[list[str]]] = {}
    for line in lines:
        if len(tokens := _TOKEN.findall(line)) >= 3:
            shapes.setdefault(_TOKEN.sub("w", " ".join(line.split())), []).append(tokens)
    alike = max(shapes.values(), key=len, default=[])
    fields = [values for values in zip(*alike, strict=True) if len(set(values)) > 1]
    if len(alike) < max(3, len(lines) // 10) or not any(re.search(r"\d", values[0]) for values in fields):
        return []
    return [[values[record] for values in fields] for record in (0, 1)]
