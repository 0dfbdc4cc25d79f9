"""Workbooks of Excel 2003 and earlier, through xlrd."""

import io

import numpy as np
import xlrd
from xlrd.biffh import XLRDError
from xlrd.compdoc import CompDocError

from cellogic.cells.address import MAX_COLUMN, Area
from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import Sheet, Structure
from cellogic.cells.values import CellError, Value
from cellogic.files import limits, marks
from cellogic.files.number_formats import BUILT_IN_FORMATS
from cellogic.files.readers import palette
from cellogic.files.readers.styled import ALL_ROWS, Band, CellList, Content, Style, build_sheet, row_bands

_LAST_COLUMN = 256
_SHARES = dict(enumerate(palette.PATTERNS.values()))
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")  # such a file is wrapped in the container of an .xls


def read_xls(content: bytes) -> list[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=content,
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),
            ignore_workbook_corruption=True,  # only skips a check on shared sectors, which some exporters write
        )
    except (XLRDError, CompDocError, AssertionError, AttributeError, TypeError) as error:
        if "encrypted" in str(error) or _ENCRYPTED_XLSX in content:
            raise BadInput("it is encrypted. Save a copy without the password.") from None
        raise ValueError(error) from None
    limits.check_cells(sum(sheet.row_len(row) for sheet in book.sheets() for row in range(sheet.nrows)))
    styles = _styles(book)
    return [_sheet(sheet, styles, bool(book.datemode)) for sheet in book.sheets()]


def _styles(book: xlrd.Book) -> list[Style]:
    ours = {index: name for name, (_, index) in book.style_name_map.items() if marks.is_ours(name)}
    formats = BUILT_IN_FORMATS | {key: entry.format_str for key, entry in book.format_map.items() if entry.format_str}
    bold = {index for index, font in enumerate(book.font_list) if font.weight > 500}
    styles = []
    for entry in book.xf_list:
        fill, color = entry.background, None
        if fill and (share := _SHARES.get(fill.fill_pattern)):
            ink = book.colour_map.get(fill.pattern_colour_index) or palette.BLACK
            color = palette.mixed(ink, book.colour_map.get(fill.background_colour_index) or palette.WHITE, share)
        mark, number_format = ours.get(entry.parent_style_index), formats.get(entry.format_key, "General")
        indent = entry.alignment.indent_level if entry.alignment else 0
        styles.append(Style(color, mark, entry.font_index in bold, indent, number_format))
    return [*styles, Style()]


def _sheet(sheet: xlrd.sheet.Sheet, styles: list[Style], dates_from_1904: bool) -> Sheet:
    found, last_style = CellList(), len(styles) - 1
    for row in range(sheet.nrows):
        for column, (kind, value) in enumerate(zip(sheet.row_types(row), sheet.row_values(row), strict=True)):
            if kind != xlrd.XL_CELL_EMPTY:
                style = min(sheet.cell_xf_index(row, column), last_style)
                found.records.append((row + 1, column + 1, style, *found.coded(_value(kind, value)), False))
    bands: list[Band] = []
    for column, info in sorted(sheet.colinfo_map.items()):
        style_of_column, start = styles[min(info.xf_index, last_style)], column + 1
        if bands and bands[-1].style == style_of_column and bands[-1].columns.stop == start:
            start = bands.pop().columns.start
        end = MAX_COLUMN if column + 1 >= _LAST_COLUMN else column + 1
        bands.append(Band(ALL_ROWS, range(start, end + 1), style_of_column))
    styled = sorted((row + 1, info.xf_index) for row, info in sheet.rowinfo_map.items() if info.has_default_xf_index)
    rows, row_styles = np.array(styled, np.int64).reshape(-1, 2).T
    bands += row_bands(rows, np.minimum(row_styles, last_style), styles)
    merged = tuple(Area(top + 1, left + 1, bottom, right) for top, bottom, left, right in sheet.merged_cells)
    content = Content(found.cells(), found.text_array(), found.others, styles, bands, dates_from_1904)
    return build_sheet(sheet.name, content, Structure(hidden=bool(sheet.visibility), merged=merged))


def _value(kind: int, value: str | float) -> Value:
    if kind == xlrd.XL_CELL_ERROR:
        return CellError(xlrd.error_text_from_code.get(int(value), "#N/A"))
    if kind == xlrd.XL_CELL_BOOLEAN:
        return bool(value)
    return value if isinstance(value, str) else float(value)
