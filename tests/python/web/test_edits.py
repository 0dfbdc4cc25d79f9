"""Typing, erasing and stopping, without the browser."""

import datetime

import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from cellogic.cells.address import parse_area
from cellogic.web import edits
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
    written = saved(edits.typed(book, book, "data", row, column, text), tmp_path)[cell]
    assert (written.value, bool(written.font.i), written.data_type == "f") == (value, False, False)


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
