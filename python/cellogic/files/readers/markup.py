"""XML read with whole-array passes, many times faster than a callback per element.

`Stream` reduces a part to plain markup (UTF-8, with no comments, CDATA or prefixes) and cuts it into pieces.
There every `<` opens a tag, so `Markup` finds tags, attributes and text from the places of `<`, `=` and `>` alone.
"""

import codecs
import html
import re
from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.grid import Lines
from cellogic.files import limits

PIECE_BYTES = 1 << 20  # small enough for the passes over a piece to stay in the processor's cache

_OPEN, _EQUALS, _CLOSE, _SPACE = b"<=> "
_ENDS_NAME = np.isin(np.arange(256), list(b" \t\r\n/>"))
_PADDING = bytes(32)  # lets a pass look ahead of the last tag
_ASIDE = re.compile(rb"<(?:!--.*?(-->|\Z)|\?.*?(\?>|\Z)|!\[CDATA\[(.*?)(\]\]>|\Z))", re.DOTALL)
_PREFIX = re.compile(rb"""xmlns:([^\s=]+)\s*=\s*["'][^"']*/spreadsheetml/(?:2006/)?main["']""")
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_ENTITY = re.compile(r"&(?:#(\d+)|#x([0-9A-Fa-f]+)|(\w+));")
_NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_EXCEL_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


class Stream:
    """The content of one long element, in pieces that each begin at an item. `around` gathers the rest of the part."""

    def __init__(self, file: IO[bytes], container: str, item: str) -> None:
        self._file, self._item = file, f"<{item}".encode()
        self._start = re.compile(rb"<%s(?:\s[^<>]*?)?(/?)>" % container.encode())
        self._end = f"</{container}".encode()
        self.around = b""

    def __iter__(self) -> Iterator["Markup"]:
        blocks, held = _plain_blocks(self._file), b""
        while not (start := self._start.search(held)):
            if (block := next(blocks, None)) is None:
                self.around = held
                return
            held = _joined(held, block)
        self.around, held = held[: start.end()], held[start.end() :]
        while (end := 0 if start[1] else held.find(self._end)) < 0:
            if (cut := held.rfind(self._item)) > 0:
                yield Markup(held[:cut])
                held = held[cut:]
            if (block := next(blocks, None)) is None:
                raise EOFError("the markup ends early")
            held = _joined(held, block)
        if end:
            yield Markup(held[:end])
        rest = [self.around, held[end:]]
        for block in blocks:
            rest.append(block)
            limits.check_bytes(sum(map(len, rest)), "the layout of a sheet", limits.MAX_PART_BYTES)
        self.around = b"".join(rest)


class Markup:
    """A piece of plain markup. Tags, closing ones too, are numbered in order, and methods take arrays of numbers."""

    def __init__(self, text: bytes) -> None:
        self._index(text)
        before, after = self.bytes[self._equals - 1], self.bytes[self._equals + 1]
        if (before <= _SPACE).any() or (after <= _SPACE).any():
            self._index(re.sub(rb"<[^>]*>", lambda tag: re.sub(rb"\s*=\s*", b"=", tag[0]), text))

    def _index(self, text: bytes) -> None:
        self._text = text + _PADDING
        self.bytes = np.frombuffer(self._text, np.uint8)
        places = np.flatnonzero(self.bytes - np.uint8(_OPEN) < 3)  # the three signs are neighbors in ASCII
        signs = self.bytes[places]
        is_equals = signs == _EQUALS
        equals, brackets = np.flatnonzero(is_equals), np.flatnonzero(~is_equals)
        opening = signs[brackets] == _OPEN
        opens = np.flatnonzero(opening)
        self._opens = np.append(places[brackets[opens]], len(text))
        self._closes = places[brackets[opens + 1]]
        last_bracket = equals - np.arange(1, len(equals) + 1)
        inside = opening[last_bracket] & (last_bracket >= 0)
        self._equals = places[equals[inside]]
        self._owners = (np.cumsum(opening, dtype=np.int32) - 1)[last_bracket[inside]]
        self._initials = self.bytes[self._opens[:-1] + 1]
        self._finals = self.bytes[self._equals - 1]

    def tags(self, name: str) -> Lines:
        first, *rest = name.encode()
        found = np.flatnonzero(self._initials == first)
        for offset, letter in enumerate(rest, start=2):
            found = found[self.bytes[self._opens[found] + offset] == letter]
        ended: Lines = found[_ENDS_NAME[self.bytes[self._opens[found] + len(name) + 1]]]
        return ended

    def attribute(self, name: str) -> Lines:
        """For every tag, the place where this attribute's value starts. Without one, a place that holds zeros."""
        last, *rest = name.encode()[::-1]
        found = np.flatnonzero(self._finals == last)
        for offset, letter in enumerate(rest, start=2):
            found = found[self.bytes[self._equals[found] - offset] == letter]
        found = found[self.bytes[self._equals[found] - len(name) - 1] <= _SPACE]
        starts = np.full(len(self._closes), self._opens[-1])
        starts[self._owners[found]] = self._equals[found] + 2
        return starts

    def integers(self, starts: Lines) -> Lines:
        """The numbers written at these places, and 0 where there is none."""
        return self._numerals(starts, self.bytes, "0", 10)[0]

    def columns(self, starts: Lines) -> tuple[Lines, Lines]:
        """The numbers of the column letters at these places (0 where there are none), and the places after them."""
        starts = starts + (self.bytes[starts] == ord("$"))
        numbers, ends = self._numerals(starts, self.bytes | np.uint8(32), "a", 26)
        return numbers, ends + (self.bytes[ends] == ord("$"))

    @staticmethod
    def _numerals(starts: Lines, text: NDArray[np.uint8], first: str, base: int) -> tuple[Lines, Lines]:
        numbers, ends = np.zeros(len(starts), np.int64), starts.copy()
        for _ in range(12):
            digits = text[ends] - np.uint8(ord(first))
            if not (going := digits < base).any():
                break
            numbers = np.where(going, numbers * base + digits + (base == 26), numbers)  # letters have no zero
            ends += going
        return numbers, ends

    def text(self, tags: Lines) -> pa.Array:
        """The text that follows each tag, still escaped. An empty element has none."""
        starts = self._closes[tags] + 1
        ends = np.where(self.bytes[starts - 2] == ord("/"), starts, self._opens[tags + 1])
        offsets = np.append(0, np.column_stack([starts, ends]))
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(self._text)]
        spans = pa.Array.from_buffers(pa.large_binary(), 2 * len(tags), buffers)
        return spans.take(np.arange(1, 2 * len(tags), 2)).cast(pa.large_string())

    def rich_text(self, owners: Lines) -> pa.Array:
        """The text in each of these elements: its runs joined, without the phonetic guides."""
        runs = self.tags("t")
        if len(guides := self.tags("rPh")):
            guides = guides[self.bytes[self._closes[guides] - 1] != ord("/")]
            runs = runs[np.searchsorted(guides, runs) == np.searchsorted(self.tags("/rPh"), runs)]
        offsets = np.append(np.searchsorted(runs, owners), len(runs))
        lists = pa.LargeListArray.from_arrays(offsets, self.text(runs))
        return unescaped(pc.binary_join(lists, pa.scalar("", pa.large_string())))


def unescaped(texts: pa.Array) -> pa.Array:
    """Text without XML's escapes (`&amp;`) and Excel's (`_x000D_`)."""
    escaped = pc.match_substring_regex(texts, "&|_x[0-9A-Fa-f]{4}_")
    if not escaped.true_count:
        return texts
    distinct = texts.filter(escaped).dictionary_encode()
    plain = pa.array([_unescaped(text) for text in distinct.dictionary.to_pylist()], texts.type)
    return pc.replace_with_mask(texts, escaped, plain.take(distinct.indices))


def _unescaped(text: str) -> str:
    text = _ENTITY.sub(lambda m: _NAMED.get(m[3], m[0]) if m[3] else chr(int(m[1] or m[2], 10 if m[1] else 16)), text)
    text = _EXCEL_ESCAPE.sub(lambda m: chr(int(m[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Excel escapes an emoji as two halves


def _joined(held: bytes, block: bytes) -> bytes:
    limits.check_bytes(len(held) + len(block), "one row or text", limits.MAX_ROW_BYTES)
    return held + block


def _plain_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Blocks that end between tags."""
    held, prefixes = b"", set()
    for block in _utf8_blocks(file):
        held = _joined(held, block)
        cut = max(held.rfind(b"<"), 0) if block else len(held)
        plain, held = held[:cut], held[cut:]
        if b"\r" in plain:
            plain = plain.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"!" in plain or b"?" in plain:
            plain, unfinished = _without_asides(plain)
            held = unfinished + held
        if b":" in plain:
            prefixes.update(_PREFIX.findall(plain))
        for prefix in prefixes:
            plain = plain.replace(b"<%s:" % prefix, b"<").replace(b"</%s:" % prefix, b"</")
        yield plain


def _without_asides(text: bytes) -> tuple[bytes, bytes]:
    """The text without comments and instructions, and with CDATA as escaped text; then any that has not ended yet."""
    kept, done = [], 0
    for aside in _ASIDE.finditer(text):
        kept.append(text[done : aside.start()])
        if not (aside[1] or aside[2] or aside[4]):
            return b"".join(kept), aside[0]
        kept.append(html.escape((aside[3] or b"").decode(), quote=False).encode())
        done = aside.end()
    return b"".join([*kept, text[done:]]), b""


def _utf8_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """The part in UTF-8, whatever encoding it declares. An empty block comes last."""
    block = file.read(max(PIECE_BYTES, 256))
    declared = _ENCODING.match(block)
    marked = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}.get(block[:2])
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    encoding = marked or (declared[1].decode() if declared and b"utf" not in declared[1].lower() else None)
    decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
    while block:
        if recoded := decoder.decode(block).encode() if decoder else block:
            yield recoded
        block = file.read(PIECE_BYTES)
    yield b""
