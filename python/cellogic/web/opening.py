"""A first state from a file, a folder or a workbook."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import cellogic as cl
from cellogic.core.strokes import may_be_sketch
from cellogic.tasks.extract.document import as_document
from cellogic.web.state import Place, State, sheet_names

_FREE_TEXT = (".log", ".text", ".md")


def opened(path: Path, **options: Any) -> State:
    """The options are those of `cl.read`."""
    if path.suffix.lower() in _FREE_TEXT:
        lines = [[line] for line in as_document(path).text.split("\n")]
        return replace(first_state(path.name, cl.Workbook({"text": lines})), path=path, is_text=True, verb="extract")
    book = cl.read(path, **options)
    is_text = path.is_file() and all(sheet.structure.untyped for sheet in book.sheets.values())
    return replace(first_state(path.resolve().name, book), path=path, is_text=is_text)


def first_state(name: str, book: cl.Workbook) -> State:
    """It starts on the first sheet that comes with colors, if there is one."""
    _ = book.tables  # slow on a large file, and better done here than while painting
    names = sheet_names(book)
    colored = [sheet for sheet in names if any(may_be_sketch(fill, "") for fill in book.sheets[sheet].fills)]
    return State(name, book, Place((colored or names)[0]), is_sketched=bool(colored))
