"""Workbooks whose names, formulas or styles could mislead a reader or a writer."""

import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from openpyxl.styles import Font

import cellogic as cl
from cellogic.core.editing import cleared, tinted, with_table_sheet, with_values

ROWS = [["city", "units", "price"], ["Oslo", 3, 2], ["Rome", 4, 5], ["Bern", 9, 1]]


def workbook(path, build=lambda book, sheet: None):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("s")
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
        build(book, sheet)
    return path


def doubling(values):
    def build(book, sheet):
        sheet.write("D1", "twice")
        for row, value in enumerate(values, start=2):
            sheet.write_formula(f"D{row}", f"=B{row}*2", None, value)

    return build


def test_table_names_are_unique_across_sheets():
    book = cl.Workbook({"s": [*ROWS, [], ["item", "stock"], ["nut", 1], ["pin", 2]], "s_2": ROWS})
    assert list(book.tables) == ["s", "s_3", "s_2"]
    assert len(with_table_sheet(book, "s_3", pd.DataFrame({"a": [1]})).tables) == 4


def test_table_objects_of_one_name_in_a_folder(tmp_path):
    def build(book, sheet):
        sheet.add_table("A1:C4", {"columns": [{"header": name} for name in ROWS[0]]})
        sheet.add_table("F1:G3", {"data": [[1, 2], [3, 4]]})

    for name in "abc":
        workbook(tmp_path / f"{name}.xlsx", build)
    assert list(cl.read(tmp_path).tables) == [f"{name} Table{n}" for name in "abc" for n in (1, 2)]


def test_a_range_must_name_a_sheet_that_exists(tmp_path):
    path = workbook(tmp_path / "a.xlsx")
    assert cl.read(path, ranges="'S'!A1:B3").table().frame.shape == (2, 2)
    with pytest.raises(cl.BadInput, match="no sheet 'sales'"):
        cl.read(path, ranges="sales!A1:B3")


def test_a_read_me_sheet_holds_no_table(tmp_path):
    def build(book, sheet):
        book.add_worksheet("Read me").write_column(0, 0, ["Exported from the shop", "Exported on 3 May"])

    assert list(cl.read(workbook(tmp_path / "a.xlsx", build)).tables) == ["s"]


@pytest.mark.parametrize(("value", "cause"), [("", "s!D2 that was saved with no value"), (0, "out of date")])
def test_formulas_that_were_never_computed(tmp_path, value, cause):
    book = cl.read(workbook(tmp_path / "a.xlsx", doubling([value] * 3)))
    assert cause in book.table().column("twice").ambiguity
    assert not book.table().column("units").ambiguity
    assert "Recalculate" in book.save(tmp_path / "a.csv")[-1]


@pytest.mark.parametrize(("column", "is_stale"), [("units", True), ("price", False), ("new", False)])
def test_formulas_that_read_a_changed_column(tmp_path, column, is_stale):
    book = cl.read(workbook(tmp_path / "a.xlsx", doubling([6, 8, 18])))
    book = with_values(book, book.table(), column, pd.Series([7], index=[1]), "predict")
    assert bool(book.save(tmp_path / "b.xlsx")) == is_stale
    for changed in (book, cl.read(tmp_path / "b.xlsx")):
        assert bool(changed.tables["s"].column("twice").ambiguity) == is_stale


def test_a_new_sheet_is_plain_where_the_first_fill_is_solid(tmp_path):
    with zipfile.ZipFile(workbook(tmp_path / "a.xlsx")) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'patternType="none"', b'patternType="solid"'))
    with_table_sheet(cl.read(tmp_path / "b.xlsx"), "t", pd.DataFrame({"a": [1]})).save(tmp_path / "c.xlsx")
    assert {cell.partition("!")[0] for cell in cl.read(tmp_path / "c.xlsx").colors} == {"s"}


def test_clear_restores_a_named_style_and_italics(tmp_path):
    original = openpyxl.load_workbook(workbook(tmp_path / "a.xlsx"))
    original["s"]["B2"].style = "Calculation"
    original["s"]["B3"].font = Font(italic=True)
    original.save(tmp_path / "a.xlsx")
    book = cl.read(tmp_path / "a.xlsx")
    with_values(book, book.table(), "units", pd.Series([7, 7, 7]), "predict").save(tmp_path / "b.xlsx")
    book = cl.read(tmp_path / "b.xlsx")
    tinted(book, book.table(), [0, 1, 2], ["units"], "#0000FF", "select").save(tmp_path / "c.xlsx")
    cleared(cl.read(tmp_path / "c.xlsx")).save(tmp_path / "d.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "d.xlsx")["s"]["B"][1:]
    assert [(cell.style, cell.font.i) for cell in cells] == [
        ("Calculation", False),
        ("Normal", True),
        ("Normal", False),
    ]
