"""OpenDocument spreadsheets. Rows and cells may be repeated a million times, so empty runs are never spelled out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from cellogic.cells.address import MAX_COLUMN, MAX_ROW, Area, parse_area, unquoted
from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import DeclaredTable, Sheet, Structure
from cellogic.cells.values import LONGEST_TEXT, CellError, Value
from cellogic.files import limits
from cellogic.files.readers.ods_styles import OFFICE, TABLE, TEXT, Styles
from cellogic.files.readers.styled import ALL_ROWS, NUMBER, Band, CellList, Content, Style, build_sheet, iso_value
from cellogic.files.xlsx_package import Package

_TYPE_IN_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_TYPE, _VALUE, _STYLE_NAME, _FORMULA = f"{OFFICE}value-type", f"{OFFICE}value", f"{TABLE}style-name", f"{TABLE}formula"
_ROW, _REPEATS = f"{TABLE}table-row", f"{TABLE}number-columns-repeated"
_ROWS_SPANNED, _COLUMNS_SPANNED = f"{TABLE}number-rows-spanned", f"{TABLE}number-columns-spanned"
_LONG_RUN = 64  # an empty run of more cells than this becomes a band
_OLD_WIDTH = 1024  # where the sheet of an older LibreOffice ends


def read_ods(content: bytes) -> list[Sheet]:
    package, styles = Package(content), Styles()
    if (manifest := package.find("META-INF/manifest.xml")) and package.xml(manifest).findall(".//{*}encryption-data"):
        raise BadInput("it is encrypted. Save a copy without the password.")
    if part := package.find("styles.xml"):
        for group in package.xml(part).iterfind(f"{OFFICE}styles"):
            styles.add(group)
    sheets: dict[str, Sheet] = {}
    rows = _Rows(styles, 0)
    with package.open("content.xml") as file:
        for _, node in ElementTree.iterparse(file):
            if node.tag == _ROW:
                rows.add(node)
                node.clear()
            elif node.tag == f"{TABLE}table-column":
                rows.add_columns(node)
            elif node.tag == f"{TABLE}table":
                # The cached cells of a linked file are a table too, with no name or one like 'file:///a.ods'#Sheet1.
                if (name := node.get(f"{TABLE}name")) and not re.match("'.*'#", name):
                    sheets[name] = rows.sheet(name, node.get(_STYLE_NAME) in styles.hidden_sheets)
                rows = _Rows(styles, rows.count)
                node.clear()
            elif node.tag == f"{OFFICE}automatic-styles":
                styles.add(node)
            elif node.tag == f"{TABLE}database-range":
                _declare(node, sheets)
    return list(sheets.values())


class _Rows:
    """The rows of one sheet, as they arrive."""

    def __init__(self, styles: Styles, count: int) -> None:
        self.count = count
        self._styles, self._found, self._next_row = styles, CellList(), 1
        self._column_styles: list[str] = []
        self._bands: list[Band] = []
        self._empty_runs: dict[tuple[range, Style], list[int]] = defaultdict(list)  # the rows of each
        self._merged: list[Area] = []

    def add_columns(self, node: Element) -> None:
        name, start = node.get(f"{TABLE}default-cell-style-name", "Default"), len(self._column_styles) + 1
        if columns := _span(start, int(node.get(_REPEATS, 1))):
            self._column_styles += [name] * len(columns)
            index = self._styles.index(name)
            self._bands.append(Band(ALL_ROWS, columns, self._styles.used[index]))

    def add(self, node: Element) -> None:
        rows = range(self._next_row, self._next_row + int(node.get(f"{TABLE}number-rows-repeated", 1)))
        self._next_row, column = rows.stop, 1
        for cell in node:
            repeats = int(cell.get(_REPEATS, 1))
            name = cell.get(_STYLE_NAME) or node.get(f"{TABLE}default-cell-style-name")
            if name or len(cell) or _TYPE in cell.attrib or _FORMULA in cell.attrib:
                self._add_cells(cell, name, rows, range(column, column + repeats))
            if _ROWS_SPANNED in cell.attrib or _COLUMNS_SPANNED in cell.attrib:
                height, width = int(cell.get(_ROWS_SPANNED, 1)), int(cell.get(_COLUMNS_SPANNED, 1))
                if height * width > 1:
                    self._merged.append(Area(rows.start, column, rows.start + height - 1, column + width - 1))
            column += repeats

    def _add_cells(self, cell: Element, name: str | None, rows: range, columns: range) -> None:
        own = self._styles.index(name or self._column_style(columns.start))
        style, size = self._styles.used[own], len(rows) * len(columns)
        kind, number = self._found.coded(_value(cell, "[" in style.number_format))
        if kind < NUMBER and (size > _LONG_RUN or columns.stop > MAX_COLUMN or rows.stop > MAX_ROW + 1):
            rows, columns = range(rows.start, min(rows.stop, MAX_ROW + 1)), _span(columns.start, len(columns))
            if name and columns and len(rows) > _LONG_RUN:
                self._bands.append(Band(rows, columns, style))
            elif name and columns and rows:
                self._empty_runs[columns, style] += rows
            return
        self.count += size
        limits.check_cells(self.count)
        limits.check_columns(columns.stop - 1)
        if rows.stop > MAX_ROW + 1:
            raise BadInput(f"it has a cell in row {rows.stop - 1:,}, and a sheet ends with row {MAX_ROW:,}.")
        formula = _FORMULA in cell.attrib
        if size == 1:
            self._found.records.append((rows.start, columns.start, own, kind, number, formula))
            return
        for column in columns:
            index = self._styles.index(name or self._column_style(column))
            self._found.add_run(rows, column, index, kind, number, formula)

    def _column_style(self, column: int) -> str:
        return self._column_styles[column - 1] if column <= len(self._column_styles) else "Default"

    def sheet(self, name: str, hidden: bool) -> Sheet:
        self._styles.index("Default")
        found = self._found
        bands = self._bands + [Band(np.array(rows), *alike) for alike, rows in self._empty_runs.items()]
        content = Content(found.cells(), found.text_array(), found.others, self._styles.used, bands)
        return build_sheet(name, content, Structure(hidden=hidden, merged=tuple(self._merged)))


def _span(start: int, length: int) -> range:
    """Columns within the sheet. A run that ends where older sheets did is meant to reach the edge."""
    end = start + length - 1
    return range(start, (MAX_COLUMN if end == _OLD_WIDTH and length > _LONG_RUN else min(end, MAX_COLUMN)) + 1)


def _value(cell: Element, is_duration: bool) -> Value | None:
    kind = cell.get(_TYPE)
    if cell.get(_TYPE_IN_CALC) == "error":
        return CellError(_text(cell))
    if kind in ("float", "percentage", "currency") and _VALUE in cell.attrib:
        return float(cell.attrib[_VALUE])
    if kind == "boolean":
        return cell.get(f"{OFFICE}boolean-value") in ("true", "1")
    if kind in ("date", "time"):
        return iso_value(cell.get(f"{OFFICE}{kind}-value", ""), "duration" if is_duration else "time")
    return cell.get(f"{OFFICE}string-value") or (_text(cell) if kind or len(cell) else None)


def _text(cell: Element) -> str:
    return "\n".join("".join(_runs(paragraph)) for paragraph in cell.findall(f"{TEXT}p"))


def _runs(node: Element) -> Iterator[str]:
    yield node.text or ""
    for child in node:
        if child.tag == f"{TEXT}s":
            yield " " * min(int(child.get(f"{TEXT}c", 1)), LONGEST_TEXT)
        elif child.tag in (f"{TEXT}tab", f"{TEXT}line-break"):
            yield "\t" if child.tag.endswith("tab") else "\n"
        elif child.tag.startswith(TEXT) and child.tag != f"{TEXT}ruby-text":
            yield from _runs(child)
        yield child.tail or ""


def _declare(node: Element, sheets: dict[str, Sheet]) -> None:
    """A named database range is what LibreOffice makes of a table object. An unnamed one is only a filter or sort."""
    name, target = node.get(f"{TABLE}name", "__"), node.get(f"{TABLE}target-range-address", "")
    corners = re.fullmatch(r"\$?(.+)\.([$A-Z]+[$\d]+):.*\.([$A-Z]+[$\d]+)", target)
    if corners and not name.startswith("__") and (sheet := sheets.get(unquoted(corners[1]))):
        area = parse_area(f"{corners[2]}:{corners[3]}")
        tables = (*sheet.structure.tables, DeclaredTable(name, area, node.get(f"{TABLE}contains-header") != "false"))
        sheets[sheet.name] = replace(sheet, structure=replace(sheet.structure, tables=tables))
