"""What a workbook's file already says: where it has formulas, what they may read, and how it numbers its days."""

from collections import defaultdict

from cellogic.cells.grid import Lines
from cellogic.cells.lines import union
from cellogic.cells.sheet import Sheet
from cellogic.core.workbook import Workbook
from cellogic.files.xlsx_package import Package


def formula_rows(sheet: Sheet) -> dict[int, Lines]:
    """The rows of each column that hold a formula, from the file or from an earlier task."""
    found = defaultdict(list, {column: [rows] for column, rows in sheet.structure.formulas.items()})
    for strip in sheet.grid.strips:
        if strip.formulas is not None:
            found[strip.column].append(strip.formulas.dropna().index.to_numpy())
    return {column: union(*parts) for column, parts in found.items()}


def may_be_read(book: Workbook, sheet: str, columns: list[int]) -> bool:
    """Whether a formula that is already there may read one of these columns."""
    if any(strip.formulas is not None for other in book.sheets.values() for strip in other.grid.strips):
        return True
    return book.source is not None and book.source.formulas_read(sheet, columns)


def counts_from_1904(book: Workbook) -> bool:
    return bool(book.source and book.source.package and Package(book.source.package).dates_from_1904)
