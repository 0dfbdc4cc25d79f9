import zipfile

import pytest

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def _links(**targets):
    links = "".join(f'<Relationship Id="{k}" Type="{LINKS}/{k}" Target="{v}"/>' for k, v in targets.items())
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{links}</Relationships>'
    )


@pytest.fixture
def handmade(tmp_path):
    """`handmade(rows)` writes a workbook with one sheet, "s", from raw XML. `edit(name, text)` may change any part."""

    def write(rows, *, shared="", before="", edit=lambda name, text: text):
        parts = {
            "_rels/.rels": _links(officeDocument="/book/main.xml"),
            "book/main.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>'
            '<sheet name="s" sheetId="1" r:id="worksheet"/></sheets></workbook>',
            "book/_rels/main.xml.rels": _links(worksheet="../Cells.xml", sharedStrings="text.xml", styles="gone.xml"),
            "cells.xml": f'<worksheet xmlns="{MAIN}">{before}<sheetData>{rows}</sheetData></worksheet>',
            "book/text.xml": f'<sst xmlns="{MAIN}">{shared}</sst>',
        }
        with zipfile.ZipFile(tmp_path / "made.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in parts.items():
                archive.writestr(name, edit(name, text))
        return tmp_path / "made.xlsx"

    return write


@pytest.fixture(scope="session")
def values():
    """`values(sheet)` is every filled cell by its A1 name."""
    from cellogic.cells.address import cell_name

    return lambda sheet: {
        cell_name(row, column): value for column, cells in sheet.grid.columns.items() for row, value in cells.items()
    }
