"""Whether a workbook's formulas read a column. Where that cannot be told from their text, they are taken to."""

import html
import re
from collections.abc import Collection, Iterator

from cellogic.cells.address import column_number, unquoted
from cellogic.files.xlsx_package import Package

_FORMULA = re.compile(rb"<(?:\w+:)?f(\s[^>]*)?(?<!/)>([^<]*)")
_SHARED_AREA = re.compile(rb"""\sref=["']([A-Z]+)\d+:([A-Z]+)""")
_CELL = r"\$?([A-Z]{1,3})\$?"
_TOKEN = re.compile(
    r""""[^"]*"|"""
    rf"(?:(?P<sheet>'(?:[^']|'')*'|[\w.]+)!)?(?:{_CELL}\d+(?::{_CELL}\d+)?|{_CELL}:{_CELL})(?![\w.(])|"
    r"(?P<unknown>\[|:|(?:INDIRECT|OFFSET)\(|(?!TRUE\b|FALSE\b)[^\W\d][\w.]*+(?!\())|[\w.]+"
)


def formulas_read(package: Package, sheet: str, columns: Collection[int]) -> bool:
    """Whether a formula on any sheet reads one of these columns of this sheet."""
    return any(
        formula_reads(formula, spread, entry.name, sheet, columns)
        for entry in package.sheets
        for formula, spread in _formulas(package, entry.part)
    )


def _formulas(package: Package, part: str) -> Iterator[tuple[str, int]]:
    """Each formula once for a whole column of its like, and across how many more columns it is shared."""
    seen, rest = set[tuple[bytes, int]](), b""
    with package.open(part) as file:
        while block := file.read(1 << 20):
            whole, end, rest = (rest + block).rpartition(b"row>")
            for attributes, text in _FORMULA.findall(whole + end):
                area = _SHARED_AREA.search(attributes)
                spread = column_number(area[2].decode()) - column_number(area[1].decode()) if area else 0
                if (key := (text if b"!" in text else text.translate(None, b"0123456789"), spread)) not in seen:
                    seen.add(key)
                    yield html.unescape(text.decode(errors="replace")), spread


def formula_reads(formula: str, spread: int, home: str, sheet: str, columns: Collection[int]) -> bool:
    """Whether a formula on the sheet `home`, shared across `spread` more columns, reads one of these columns.

    >>> texts = "SUM(B2:D2)", 'LOG10(A2)&"C2"', "t!C2", "Rate*2", "T[x]"
    >>> [formula_reads(text, 0, "s", "s", [3]) for text in texts]
    [True, False, False, True, True]
    """
    for token in _TOKEN.finditer(formula):
        if token["unknown"]:
            return True
        ends = [column_number(letters) for letters in token.groups()[1:5] if letters]
        is_there = unquoted(token["sheet"] or home).casefold() == sheet.casefold()
        if ends and is_there and any(min(ends) <= column <= max(ends) + spread for column in columns):
            return True
    return False
