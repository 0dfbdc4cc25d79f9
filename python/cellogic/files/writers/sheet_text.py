"""A worksheet's XML as text, a block of rows at a time, so that memory does not grow with the sheet."""

import codecs
import re
from collections.abc import Iterator
from typing import IO
from xml.sax.saxutils import escape

from cellogic.cells.errors import BadInput

_BLOCK_BYTES = 1 << 18
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
_DATA_START = re.compile(r"<([\w.-]+:|)sheetData(\s[^>]*?)?(/?)>")
_ROOT = re.compile(r"<((?:[\w.-]+:)?worksheet)[\s>]")
_HIDING = re.compile(r"<!--.*?-->|<!\[CDATA\[(.*?)\]\]>", re.DOTALL)  # these can hold what looks like a tag


class SheetText:
    """`shell` is the sheet up to its rows, closed so that it parses. `tail`, the rest, is set once `blocks` ends."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._chunks, self._text, self.tail = _plain(_decoded(stream)), "", ""
        while not (start := _DATA_START.search(self._text)) or not (root := _ROOT.search(self._text)):
            self._read_on()
        self.prefix = start[1]
        self.data_end = f"</{self.prefix}sheetData"
        self.shell = f"{self._text[root.start() : start.start()]}{start[0].rstrip('/>')}/></{root[1]}>"
        self._text = (f"{self.data_end}>" if start[3] else "") + self._text[start.end() :]

    def blocks(self) -> Iterator[str]:
        """Runs of whole rows."""
        while (end := self._text.find(self.data_end)) < 0:
            if (cut := self._text.rfind(f"<{self.prefix}row")) > 0:
                yield self._text[:cut]
                self._text = self._text[cut:]
            self._read_on()
        yield self._text[:end]
        self.tail = self._text[end:] + "".join(self._chunks)

    def _read_on(self) -> None:
        if (chunk := next(self._chunks, None)) is None:
            raise BadInput("The workbook is damaged: one of its sheets has no list of cells.")
        self._text += chunk


def _decoded(stream: IO[bytes]) -> Iterator[str]:
    chunk = stream.read(_BLOCK_BYTES)
    declared = _DECLARED.match(chunk)
    wide = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    decoder = codecs.getincrementaldecoder("utf-16" if wide else declared[1].decode() if declared else "utf-8")()
    while chunk:
        yield decoder.decode(chunk)
        chunk = stream.read(_BLOCK_BYTES)


def _plain(chunks: Iterator[str]) -> Iterator[str]:
    """The same XML without comments, and with CDATA as ordinary text."""
    held = ""
    for chunk in chunks:
        held += chunk
        if "!" in held:
            plain = _HIDING.sub(lambda found: escape(found[1] or ""), held)
            if "<!" in plain:
                continue
            held = plain
        text = held.removesuffix("<")
        held = held[len(text) :]
        yield text
    yield held
