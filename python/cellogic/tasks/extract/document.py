"""The text to extract from."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from cellogic.cells.errors import BadInput
from cellogic.core.workbook import Workbook
from cellogic.engines import TextColumn
from cellogic.files import limits
from cellogic.files.readers.dialect import decoded

MAX_BYTES = 256 * 1024**2  # Prolog holds the text, its lines and the records at once
# These would be taken for separators on the way to Prolog.
_CONTROLS = ("\0", "\x1e", "\x1f")


@dataclass(frozen=True)
class Document:
    text: str
    notes: tuple[str, ...] = ()

    def for_prolog(self) -> TextColumn:
        return TextColumn([self.text])


def plain(text: str) -> str:
    """With one kind of line end, and a space for each control character that separates."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for control in _CONTROLS:
        text = text.replace(control, " ")
    return text


def as_document(source: object, encoding: str | None = None) -> Document:
    """A str is the text itself. A path is read, and so is the file that a workbook came from."""
    if isinstance(source, Document):
        return source
    if isinstance(source, Workbook) and source.source and len(source.source.paths) == 1 and not source.source.package:
        return _read(source.source.paths[0], source.options.encoding)
    if isinstance(source, os.PathLike):
        return _read(Path(source), encoding)
    if not isinstance(source, str):
        raise BadInput(f"Expected a text or the Path of a text file, not {type(source).__name__}.")
    limits.check_bytes(len(source), "The text", MAX_BYTES)
    return Document(plain(source.removeprefix("\ufeff")).removesuffix("\n"))


def _read(path: Path, encoding: str | None) -> Document:
    try:
        if str(path) == "-":
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            path = path.expanduser()
            limits.check_bytes(path.stat().st_size, limit=MAX_BYTES)
            content = path.read_bytes()
        limits.check_bytes(len(content), limit=MAX_BYTES)
        text, doubt = decoded(content, encoding) if content else ("", None)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {str(error.strerror).lower()}.") from None
    except (BadInput, LookupError) as error:
        raise BadInput(f"Cannot read {path}: {error}") from None
    return Document(as_document(text).text, (f"{path} {doubt}",) if doubt else ())
