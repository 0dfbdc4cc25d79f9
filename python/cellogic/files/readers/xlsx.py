"""Workbooks in Office Open XML: .xlsx and .xlsm, transitional or strict."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
import pyarrow as pa

from cellogic.cells.address import MAX_COLUMN, parse_area
from cellogic.cells.sheet import DeclaredTable, Sheet, Structure
from cellogic.files import limits
from cellogic.files.readers.markup import Stream
from cellogic.files.readers.styled import ALL_ROWS, NUMBER, Band, Cells, Content, Style, build_sheet, row_bands
from cellogic.files.readers.xlsx_cells import SheetData
from cellogic.files.readers.xlsx_styles import read_styles
from cellogic.files.xlsx_package import Package

_SHORTEST_CELL = len("<c/>")


def read_xlsx(content: bytes) -> list[Sheet]:
    package = Package(content)
    _count_ahead(package)
    styles, shared = read_styles(package), _shared_texts(package)
    calculation = package.xml(package.workbook_part).find("{*}calcPr")
    sheets, count = [], 0
    for name, part, hidden in package.sheets:
        data = SheetData(shared, len(styles))
        with package.open(part) as file:
            for piece in (stream := Stream(file, "sheetData", "row")):
                data.add(piece)
                limits.check_cells(count + data.count)
        count += data.count
        layout = ElementTree.fromstring(stream.around)
        rows, row_styles = np.array(sorted(data.styled_rows.items()), np.int64).reshape(-1, 2).T
        bands = [*_column_bands(layout, styles), *row_bands(rows, row_styles, styles)]
        cells, texts = Cells.joined(data.parts), pa.concat_arrays(data.texts) if data.texts[1:] else shared
        data.parts.clear()
        merged = (node.get("ref", "") for node in layout.iterfind("{*}mergeCells/{*}mergeCell"))
        structure = Structure(
            hidden=hidden,
            stale=_is_stale(calculation, cells),
            merged=tuple(parse_area(cells) for cells in merged if ":" in cells),
            tables=tuple(_table(package.xml(link.part)) for link in package.links(part) if link.kind == "table"),
        )
        described = Content(cells, texts, data.others, styles, bands, package.dates_from_1904)
        sheets.append(build_sheet(name, described, structure))
    return sheets


def _is_stale(calculation: Element | None, cells: Cells) -> bool:
    """Whether the file says that it awaits a calculation. Some libraries ask for one, and save 0 for each formula."""
    if calculation is None or not cells.formulas.any():
        return False
    zeros = (cells.kinds[cells.formulas] == NUMBER).all() and not cells.numbers[cells.formulas].any()
    asks = calculation.get("fullCalcOnLoad") in ("1", "true")
    return calculation.get("calcCompleted") in ("0", "false") or (asks and bool(zeros))


def _count_ahead(package: Package) -> None:
    """Where there is room for too many cells, count them before any memory is spent on them."""
    parts = [sheet.part for sheet in package.sheets]
    size = sum(package.zip.getinfo(part).file_size for part in parts)
    limits.check_bytes(size, "unpacked, it")
    count = 0
    for part in parts if size > _SHORTEST_CELL * limits.MAX_CELLS else ():
        with package.open(part) as file:
            while block := file.read(1 << 20):
                count += block.count(b"<c")
                limits.check_cells(count)


def _shared_texts(package: Package) -> pa.Array:
    texts, count = [pa.array([], pa.large_string())], 0
    if part := package.part("sharedStrings") or package.find("xl/sharedStrings.xml"):
        with package.open(part) as file:
            for piece in Stream(file, "sst", "si"):
                texts.append(piece.rich_text(piece.tags("si")))
                limits.check_cells(count := count + len(texts[-1]))
    return pa.concat_arrays(texts)


def _column_bands(layout: Element, styles: Sequence[Style]) -> Iterator[Band]:
    for node in layout.iterfind("{*}cols/{*}col"):
        columns = range(max(1, int(node.get("min", 1))), min(int(node.get("max", 0)), MAX_COLUMN) + 1)
        if columns and 0 <= (style := int(node.get("style") or 0)) < len(styles):
            yield Band(ALL_ROWS, columns, styles[style])


def _table(node: Element) -> DeclaredTable:
    area = parse_area(node.get("ref", ""))
    body = area._replace(bottom=max(area.top, area.bottom - int(node.get("totalsRowCount", 0))))
    return DeclaredTable(node.get("displayName") or node.get("name", ""), body, node.get("headerRowCount") != "0")
