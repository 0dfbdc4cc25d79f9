"""Typing, pasting, erasing, formats and stopping, without the browser."""

import datetime

import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from cellogic.cells.address import parse_area
from cellogic.web import edits, windows
from cellogic.web.formats import formatted
from cellogic.web.jobs import Job


@pytest.fixture
def book(tmp_path):
    rows = [["n", "code", "day", "new"], [1, "a1", datetime.date(2026, 1, 1)], [2, "b2", datetime.date(2026, 1, 2)]]
    cl.Workbook({"data": rows}).paint("blue", "A2:C3").save(tmp_path / "in.xlsx")
    return cl.read(tmp_path / "in.xlsx")


def saved(book, tmp_path):
    book.save(tmp_path / "out.xlsx")
    return openpyxl.load_workbook(tmp_path / "out.xlsx")["data"]


@pytest.mark.parametrize(
    ("cell", "text", "value"),
    [
        ("A2", "3.50", 3.5),
        ("A2", "", None),
        ("A2", "'12", "12"),
        ("B2", "12", "12"),
        ("C2", "2026-03-04", datetime.datetime(2026, 3, 4)),
        ("D2", "007", "007"),
        ("D2", "7", 7),
        ("G9", "=1+1", "=1+1"),
    ],
)
def test_an_entry_is_read_as_its_column_is_and_is_the_users(book, tmp_path, cell, text, value):
    row, column, *_ = parse_area(cell)
    written = saved(edits.typed(book, book, "data", {(row, column): text}), tmp_path)[cell]
    assert (written.value, bool(written.font.i), written.data_type == "f") == (value, False, False)


def test_a_pasted_block_may_reach_past_the_table(book, tmp_path):
    entries = edits.pasted('7\t"a\tb"\r\n\t5" nail\r\n9\tz\r\n', parse_area("A2"))
    sheet = saved(edits.typed(book, book, "data", entries), tmp_path)
    assert [row[:2] for row in sheet.values][1:] == [(7, "a\tb"), (None, '5" nail'), (9, "z")]
    assert edits.pasted('"open\nnext', parse_area("A1")) == {(1, 1): '"open', (2, 1): "next"}
    assert edits.pasted("x\n", parse_area("B1:B2")) == {(1, 2): "x", (2, 2): "x"}
    with pytest.raises(cl.BadInput, match="At most 2,000 cells"):
        edits.pasted("", parse_area("A1:Z100000"))


NOON = datetime.datetime(2026, 3, 4, 13, 5, 9)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.256, "0.0%", "25.6%"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$(5.00)"),
        (-5, "#,##0_);[Red](#,##0)", "(5)"),
        (42, "00000", "00042"),
        (0.5, "#.##", ".5"),
        (1_250_000, '0.0,,"M"', "1.3M"),
        (12345, "0.00E+00", "1.23E+04"),
        (7, ";;;", "7"),
        (7, "[>5]0.0;0", "7"),
        (5551234, "000-0000", "5551234"),
        (7, "@", "7"),
        (NOON, "dd.mm.yyyy", "04.03.2026"),
        (NOON, "[$-409]d\\-mmm\\-yy;@", "4-Mar-26"),
        (NOON, "dddd h:mm AM/PM", "Wednesday 1:05 PM"),
        (NOON.time(), "mm:ss", "05:09"),
        (NOON.date(), "mm-dd-yy", "2026-03-04"),
    ],
)
def test_number_formats(value, code, shown):
    assert formatted(value, code) == shown


def test_a_window_has_the_formats_of_the_file(tmp_path):
    file = openpyxl.Workbook()
    for row in (["share"], [0.25], [0.5]):
        file.active.append(row)
    file.active["A3"].number_format = "0%"
    file.save(tmp_path / "shares.xlsx")
    rows = windows.window(cl.read(tmp_path / "shares.xlsx"), "Sheet", 2, 2, {})
    assert [(row[1]["text"], row[1].get("shown")) for row in rows] == [("0.25", None), ("0.5", "50%")]


def test_an_erased_color_is_gone_from_the_file(book, tmp_path):
    sheet = saved(edits.erased(book, "data", parse_area("A2:B2")), tmp_path)
    assert [cell.fill.fill_type for cell in sheet[2][:3]] == [None, None, "solid"]


def test_stopping_a_job_ends_its_search():
    base = cl.kb(pd.DataFrame({"n": [1]}))
    job = Job(lambda _: base.query("between(1, inf, _), fail", timeout=600))
    job.wait(0.3)
    job.stop()
    job.wait(30)
    with pytest.raises(cl.OutOfTime):
        job._future.result(timeout=0)
