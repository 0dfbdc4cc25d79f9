"""Marks through the real writer, LibreOffice and the real reader."""

import datetime
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font, PatternFill

import cellogic as cl
from cellogic.core.editing import cleared, sketch_used, tinted, with_report, with_values
from cellogic.core.sketch import guessed, row_examples, strokes

HEADER, BAND, BLUE, TINT = "#4472C4", "#DDEBF7", "#0000FF", "#9999FF"
GUESSES = {
    "size": ["big", "small"] * 5,
    "share": [n / 7 for n in range(10)],
    "due": [datetime.date(2024, 1, n + 1) for n in range(10)],
    "paid": [True, False] * 5,
    "code": [f"00{n}" for n in range(10)],
}

# What a person does to the answer. The sort reverses the rows, so id n moves from row n + 2 to row 11 - n.
MACRO = """
Sub Edit(source, xlsx, ods)
    Dim hidden(0) As New com.sun.star.beans.PropertyValue
    hidden(0).Name = "Hidden" : hidden(0).Value = True
    book = StarDesktop.loadComponentFromURL(source, "_blank", 0, hidden())
    sheet = book.Sheets.getByName("s")
    Dim keys(0) As New com.sun.star.table.TableSortField
    keys(0).Field = 0 : keys(0).IsAscending = False
    Dim order(1) As New com.sun.star.beans.PropertyValue
    order(0).Name = "SortFields" : order(0).Value = keys()
    order(1).Name = "BindFormatsToContent" : order(1).Value = True
    sheet.getCellRangeByName("A2:H11").sort(order())
    sheet.getCellRangeByName("A7:C7").CellBackColor = RGB(255, 0, 0)
    sheet.getCellRangeByName("D2").String = "big"
    sheet.getCellRangeByName("E3").Value = 0.5
    sheet.getCellRangeByName("F4").CellBackColor = RGB(217, 217, 217)
    sheet.getCellRangeByName("B5").String = "Paris"
    Dim format(0) As New com.sun.star.beans.PropertyValue
    format(0).Name = "FilterName" : format(0).Value = "Calc MS Excel 2007 XML"
    book.storeToURL(xlsx, format())
    format(0).Value = "calc8"
    book.storeToURL(ods, format())
    book.close(True)
End Sub
"""


def paint(cells, color):
    for cell in cells:
        cell.fill = PatternFill("solid", fgColor=color[1:])


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A dressed table of ten rows, in which id 1 is colored."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "s"
    for row in [("id", "city", "sold"), *((n, f"town {n % 3}", n * 1.5) for n in range(10))]:
        sheet.append(row)
    paint(sheet[1], HEADER)
    for row in range(2, 12, 2):
        paint(sheet[row], BAND)
    paint(sheet[3], BLUE)
    sheet["B4"].font = Font(bold=True)
    path = tmp_path_factory.mktemp("marks") / "original.xlsx"
    book.save(path)
    return path


@pytest.fixture(scope="module")
def answered(original):
    book = cl.read(original)
    for name, values in GUESSES.items():
        book = with_values(book, book.table(), name, pd.Series(values), "predict")
    book = tinted(book, book.table(), [1, 2, 3, 4], ["id", "city", "sold", "size"], BLUE, "select")
    book = with_report(sketch_used(book, "select", [book.table()]), "select", [["Rule"]])
    book.save(path := original.with_name("answered.xlsx"))
    return path


@pytest.fixture(scope="module")
def edited(answered, tmp_path_factory):
    """The answer after MACRO, saved by LibreOffice in both formats."""
    if not (program := shutil.which("soffice") or shutil.which("libreoffice")):
        pytest.skip("LibreOffice is not installed")
    profile = tmp_path_factory.mktemp("profile")
    command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    subprocess.run([*command, "--terminate_after_init"], check=True, timeout=120)
    (profile / "user/basic/Standard/Module1.xba").write_text(
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        f'script:language="StarBasic">{MACRO}</script:module>'
    )
    saved = {suffix: answered.with_name(f"edited.{suffix}") for suffix in ("xlsx", "ods")}
    arguments = ",".join(f'"{path.as_uri()}"' for path in (answered, *saved.values()))
    subprocess.run([*command, f"macro:///Standard.Module1.Edit({arguments})"], check=True, timeout=120)
    return saved


def ids(book, positions):
    return sorted(book.table().frame["id"].iloc[positions])


def typed_ids(book, name):
    return sorted(set(range(10)) - set(ids(book, guessed(book, book.table(), name))))


def test_a_saved_answer_is_read_as_ours(answered):
    book = cl.read(answered)
    assert list(book.table().frame.columns) == ["id", "city", "sold", *GUESSES]
    [examples], _ = row_examples(book, "select")
    assert examples.wanted.tolist() == [1]
    assert strokes(book, book.table(), "cluster") == []
    assert [typed_ids(book, name) for name in GUESSES] == [[]] * 5


def test_a_saved_answer_shows_tints_and_italics(answered):
    book = openpyxl.load_workbook(answered)
    sheet = book["s"]
    assert sheet["B4"].fill.fgColor.rgb.endswith(TINT[1:]) and sheet["B4"].font.b and not sheet["B4"].font.i
    assert sheet["D4"].font.i and sheet["E9"].font.i
    assert book["cellogic record"].sheet_state == "hidden"


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_marks_survive_a_sort_and_edits_in_libreoffice(edited, suffix):
    book = cl.read(edited[suffix])
    assert book.table().frame["id"].tolist() == list(range(9, -1, -1))
    [examples], _ = row_examples(book, "select")
    assert (ids(book, examples.wanted), ids(book, examples.unwanted)) == ([1], [4])
    assert [typed_ids(book, name) for name in GUESSES] == [[9], [8], [7], [], []]


def test_clearing_gives_back_the_fills_of_the_original(original, answered, tmp_path):
    cleared(cl.read(answered)).save(tmp_path / "clear.xlsx")
    book = cl.read(tmp_path / "clear.xlsx")
    assert {cell: color for cell, color in book.colors.items() if cell[2] in "ABC"} == cl.read(original).colors
    assert book.table().frame.equals(cl.read(answered).table().frame)
    assert openpyxl.load_workbook(tmp_path / "clear.xlsx")["s"]["B4"].font.b


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_clearing_after_libreoffice_leaves_no_mark(edited, suffix, tmp_path):
    cleared(cl.read(edited[suffix])).save(tmp_path / "clear.xlsx")
    book = openpyxl.load_workbook(tmp_path / "clear.xlsx")
    assert book.sheetnames == ["s"]
    cells = [cell for row in book["s"].iter_rows() for cell in row]
    assert not [cell.coordinate for cell in cells if cell.font.i or cell.style.startswith("cellogic")]
    colors = cl.read(tmp_path / "clear.xlsx").colors
    assert [colors.get(f"s!A{row}") for row in range(7, 12)] == ["#FF0000", None, BAND, BLUE, BAND]
    assert (book["s"]["D2"].value, book["s"]["D3"].value) == ("big", "big")


def test_values_filled_into_a_text_file_are_ours_in_the_saved_workbook(tmp_path):
    (tmp_path / "s.csv").write_text("day;price;size\n25/12/2024;1,50;\n26/12/2024;2,25;2,5\n27/12/2024;3,00;\n")
    book = cl.read(tmp_path / "s.csv")
    with_values(book, book.table(), "size", pd.Series({0: "1,50", 2: "7"}), "transform").save(tmp_path / "s.xlsx")
    book = cl.read(tmp_path / "s.xlsx")
    assert book.table().frame["size"].tolist() == [1.5, 2.5, 7]
    assert guessed(book, book.table(), "size").tolist() == [0, 2]


def test_values_that_a_workbook_holds_as_text_stay_ours(tmp_path):
    book = cl.Workbook({"s": pd.DataFrame({"id": range(4)})})
    values = [pd.Timestamp("2024-01-02 03:00", tz="UTC"), 2**60 + 1, datetime.date(1850, 1, 1), "#N/A"]
    with_values(book, book.table(), "x", pd.Series(values), "predict").save(tmp_path / "s.xlsx")
    book = cl.read(tmp_path / "s.xlsx")
    assert guessed(book, book.table(), "x").tolist() == [0, 1, 2, 3]


def test_a_record_of_many_cells_survives_libreoffice(soffice, tmp_path):
    book = cl.Workbook({"s": pd.DataFrame({"id": range(4000)})})
    with_values(book, book.table(), "x", pd.Series(range(4000)) / 3, "predict").save(tmp_path / "s.xlsx")
    book = cl.read(soffice(tmp_path / "s.xlsx", "ods"))
    assert len(guessed(book, book.table(), "x")) == 4000
