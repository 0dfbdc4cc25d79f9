"""One workbook, read as written and as LibreOffice saves it in each format."""

import datetime

import openpyxl
import pytest
from openpyxl.styles import Alignment, Color, Font, GradientFill, NamedStyle, PatternFill
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table

import cellogic as cl
from cellogic.cells.address import parse_area
from cellogic.cells.sheet import DeclaredTable
from cellogic.cells.values import CellError

VALUES = {
    "A1": "name",
    "B1": "value",
    "A2": "  two  spaces\nand a line",
    "B2": 1.25,
    "A3": "007",
    "B3": 12,
    "A4": datetime.datetime(2024, 2, 29),
    "B4": datetime.datetime(2024, 2, 29, 13, 45, 10),
    "A5": datetime.time(9, 30),
    "B5": datetime.timedelta(hours=36),
    "A6": True,
    "A8": "merged",
}
MARK = "cellogic-1-F2F2F2-answer.select.BDD7EE"
FILLS = [
    PatternFill("solid", fgColor="FFC000"),
    PatternFill("solid", fgColor="005B9BD5"),
    *(PatternFill("solid", fgColor=Color(theme=n, tint=tint)) for n in range(10) for tint in (0, 0.6, -0.25)),
    *(PatternFill("solid", fgColor=Color(indexed=n)) for n in (2, 10, 13, 22, 44, 63)),
    *(PatternFill(kind, fgColor="FF0000", bgColor="FFFF00") for kind in ("darkGray", "lightUp", "gray125")),
    GradientFill(stop=("FF0000", "0000FF")),
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "values"
    for name, value in VALUES.items():
        sheet[name] = value
    sheet["B6"], sheet["B7"], sheet["A7"] = "=1/0", "=B3*2", '=""'
    sheet["A1"].font, sheet["A3"].alignment = Font(bold=True), Alignment(horizontal="left", indent=2)
    sheet["B2"].number_format = "0.00%"
    sheet.merge_cells("A8:B9")
    sheet.add_table(Table(displayName="Things", ref="A1:B3"))
    sheet = book.create_sheet("fills")
    book._colors = [*COLOR_INDEX[:44], "00123456", *COLOR_INDEX[45:64]]
    for row, fill in enumerate(FILLS, start=1):
        sheet.cell(row, 1, row).fill = fill
    sheet = book.create_sheet("bands")
    sheet.column_dimensions["B"].fill = PatternFill("solid", fgColor="FFFF00")
    sheet.row_dimensions[2].fill = PatternFill("solid", fgColor="00FF00")
    sheet["A1"], sheet["C2"], sheet["B3"], sheet["D4"] = "a", "plain", "plain", "z"
    # Excel shows no fill on a cell that names no style, but LibreOffice shows that of its row, so these name one.
    sheet["C2"].font = sheet["B3"].font = Font(italic=True)
    book.add_named_style(NamedStyle(MARK, fill=PatternFill("solid", fgColor="BDD7EE")))
    book.create_sheet("marked").cell(1, 1, "answer").style = MARK
    book.create_sheet("secret").sheet_state = "hidden"
    path = tmp_path_factory.mktemp("workbooks") / "original.xlsx"
    book.save(path)
    return path


@pytest.fixture(scope="module")
def saved(original, soffice):
    return {suffix: cl.read(soffice(original, suffix)) for suffix in ("xlsx", "xls", "ods")}


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_values_and_structure(saved, values, suffix):
    sheets = saved[suffix].sheets
    assert values(sheets["values"]) == VALUES | {"B6": CellError("#DIV/0!"), "B7": 24}
    structure = sheets["values"].structure
    assert structure.merged == (parse_area("A8:B9"),)
    assert {column: rows.tolist() for column, rows in structure.bold.items()} == {1: [1]}
    assert structure.indents == {1: {3: 2}}
    assert structure.number_formats[2]["0.00%"].tolist() == [2]
    assert not structure.uncomputed
    assert [name for name, sheet in sheets.items() if sheet.structure.hidden] == ["secret"]
    if suffix != "xls":
        assert structure.tables == (DeclaredTable("Things", parse_area("A1:B3")),)
        assert structure.formulas[2].tolist() == [6, 7]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_our_marks_are_told_from_the_users_colors(saved, suffix):
    layers = [(fill.color, fill.origin.value) for fill in saved[suffix].sheets["marked"].fills if fill.color]
    assert layers == [("#F2F2F2", "found"), ("#BDD7EE", "answer")]


def test_formulas_with_no_value_are_blank(original, values):
    sheet = cl.read(original).sheets["values"]
    assert values(sheet) == VALUES
    assert sheet.structure.uncomputed[2].tolist() == [6, 7]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_fills_are_what_libreoffice_shows(original, saved, suffix):
    ours, theirs = cl.read(original).colors, saved[suffix].colors
    for row in range(1, len(FILLS) + 1):
        pairs = zip(*(bytes.fromhex(colors[f"fills!A{row}"][1:]) for colors in (ours, theirs)), strict=True)
        assert max(abs(a - b) for a, b in pairs) <= 2, FILLS[row - 1]
    assert "#123456" in ours.values()


@pytest.mark.parametrize("suffix", [None, "xlsx", "xls", "ods"])
def test_whole_rows_and_columns(original, saved, suffix):
    colors = (saved[suffix] if suffix else cl.read(original)).colors
    shown = {name: colors.get(f"bands!{name}") for name in ("A1", "B1", "A2", "B2", "C2", "D2", "B3", "B4")}
    yellow, green = "#FFFF00", "#00FF00"
    assert list(shown.values()) == [None, yellow, green, green, None, green, None, yellow]


@pytest.mark.parametrize(
    ("from_1904", "number", "number_format", "expected"),
    [
        (False, 59, "d-mmm-yy", datetime.datetime(1900, 2, 28)),
        (False, 60, "d-mmm-yy", "1900-02-29"),
        (False, 61, "d-mmm-yy", datetime.datetime(1900, 3, 1)),
        (True, 0, "yyyy-mm-dd", datetime.datetime(1904, 1, 1)),
        (True, 43889.5, "[$-409]m/d/yy h:mm AM/PM;@", datetime.datetime(2024, 2, 29, 12)),
        (False, -3, "yyyy-mm-dd", -3),
        (False, 1e12, "yyyy-mm-dd", 1e12),
        (False, 0.5, "mm:ss.0", datetime.time(12)),
        (False, 5, '[Red]0 "days"', 5),
        (False, 5, "0.0\\m", 5),
        (False, 5, "0.00E+00", 5),
    ],
)
def test_dates(tmp_path, from_1904, number, number_format, expected):
    book = openpyxl.Workbook()
    if from_1904:
        book.epoch = CALENDAR_MAC_1904
    book.active.cell(1, 1, number).number_format = number_format
    book.save(tmp_path / "dates.xlsx")
    assert cl.read(tmp_path / "dates.xlsx").sheets["Sheet"].grid.value(1, 1) == expected


def test_chart_sheets_are_passed_over(tmp_path):
    book = openpyxl.Workbook()
    book.create_chartsheet("chart", 0).add_chart(openpyxl.chart.BarChart())
    book.save(tmp_path / "chart.xlsx")
    assert list(cl.read(tmp_path / "chart.xlsx").sheets) == ["Sheet"]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_file_cut_short_is_refused(saved, tmp_path, suffix):
    content, path = saved[suffix].source.paths[0].read_bytes(), tmp_path / f"cut.{suffix}"
    for length in range(8, len(content) - 600, 499):
        path.write_bytes(content[:length])
        with pytest.raises(cl.BadInput, match="cut short"):
            cl.read(path)
