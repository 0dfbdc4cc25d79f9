import io
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
import xlsxwriter

from cellogic.cells.address import parse_area
from cellogic.cells.grid import Strip


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.xlsx"


@pytest.fixture
def made(tmp_path):
    """`made(build)` saves a workbook laid out as Excel does, whose sheet "s" is filled by `build(book, sheet)`."""

    def make(build, name="in.xlsx", **options):
        with xlsxwriter.Workbook(tmp_path / name, options) as book:
            build(book, book.add_worksheet("s"))
        return tmp_path / name

    return make


@pytest.fixture
def parts():
    def read(path):
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    return read


@pytest.fixture
def edited(parts):
    """`edited(path, edit)` rewrites a package after `edit` has changed its dict of parts."""

    def rewrite(path, edit):
        found, content = parts(path), io.BytesIO()
        edit(found)
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in found.items():
                archive.writestr(name, data)
        path.write_bytes(content.getvalue())
        return path

    return rewrite


@pytest.fixture
def put():
    """`put(book, "B2", values)` writes values downwards on the sheet "s"."""

    def write(book, cell, values, formulas=None, number_format=None):
        area, sheet = parse_area(cell), book.sheets["s"]
        rows = pd.RangeIndex(area.top, area.top + len(values))
        formulas = formulas and pd.Series(formulas, index=rows)
        strip = Strip(area.left, pd.Series(values, index=rows, dtype=object), number_format, formulas)
        return book.with_sheet(replace(sheet, grid=sheet.grid.plus([strip])))

    return write
