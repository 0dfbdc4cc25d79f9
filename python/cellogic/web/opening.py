"""A first state from a file, a folder or a workbook."""

from dataclasses import replace
from pathlib import Path

import cellogic as cl
from cellogic.core.strokes import may_be_sketch
from cellogic.tasks.extract.document import as_document
from cellogic.web.state import Place, State, sheet_names

_FREE_TEXT = (".log", ".text", ".md")


def opened(path: Path) -> State:
    if path.suffix.lower() in _FREE_TEXT:
        lines = [[line] for line in as_document(path).text.split("\n")]
        return replace(first_state(path.name, cl.Workbook({"text": lines})), text=path, verb="extract")
    return first_state(path.resolve().name, cl.read(path))


def first_state(name: str, book: cl.Workbook) -> State:
    """It starts on the first sheet that comes with colors, if there is one."""
    _ = book.tables  # slow on a large file, and better done here than while painting
    names, source = sheet_names(book), book.source
    colored = [sheet for sheet in names if any(may_be_sketch(fill, "") for fill in book.sheets[sheet].fills)]
    is_text = source and len(source.paths) == 1 and book.sheets[names[0]].structure.untyped
    text = source.paths[0] if source and is_text else None
    return State(name, book, Place((colored or names)[0]), text, is_sketched=bool(colored))
