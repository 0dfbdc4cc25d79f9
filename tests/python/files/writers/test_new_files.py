"""Files that are written from values: new workbooks, text and Parquet."""

import datetime
import os
import time
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cellogic as cl
from cellogic.cells.address import Area, cell_name
from cellogic.cells.values import CellError
from cellogic.core.editing import with_report, with_values

AWKWARD = st.sampled_from([*"='+-@ \r\n\t\",;<&\x01é1", "_x000D_", "_x0041"])
TEXTS = st.text(min_size=1) | st.lists(AWKWARD, min_size=1).map("".join)
MOMENTS = st.datetimes(datetime.datetime(1900, 1, 1), datetime.datetime(2200, 1, 1))
VALUES = st.one_of(
    st.none(),
    TEXTS,
    st.booleans(),
    st.integers(-(10**15) + 1, 10**15 - 1),
    st.floats(allow_nan=False, allow_infinity=False),
    MOMENTS.map(lambda moment: moment.replace(microsecond=0)),
    st.times().map(lambda clock: clock.replace(microsecond=0)),
    st.integers(86_400, 10**7).map(lambda seconds: datetime.timedelta(seconds=seconds)),
    st.just(CellError("#N/A")),
)
CORNERS = st.builds(cell_name, st.integers(1, 6), st.integers(1, 5))
AREAS = CORNERS | st.builds("{}:{}".format, CORNERS, CORNERS) | st.sampled_from(["B:B", "C:D", "2:2", "4:5"])
STROKES = st.lists(st.tuples(st.sampled_from(["red", "blue", "#123456"]), AREAS), max_size=3)


def grid(book):
    def plain(value):
        is_day = isinstance(value, datetime.date) and not isinstance(value, datetime.datetime)
        return datetime.datetime.combine(value, datetime.time()) if is_day else value

    return [list(map(plain, row)) for row in book.sheets["s"].grid.block(Area(1, 1, 5, 4))]


def rows_of(values):
    return st.lists(st.lists(values, min_size=1, max_size=4), min_size=1, max_size=5)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("round trips")


@settings(max_examples=60)
@given(rows_of(VALUES))
def test_values_come_back_from_a_workbook(scratch, rows):
    book = cl.Workbook({"s": rows})
    book.save(scratch / "s.xlsx")
    assert grid(cl.read(scratch / "s.xlsx")) == grid(book)


@settings(max_examples=30)
@given(STROKES, STROKES)
def test_colors_come_back_through_two_saves(scratch, first, second):
    book = cl.Workbook({"s": [["a"], [], [None, 1], [], [], [], [None] * 5 + ["z"]]})
    for strokes in (first, second):
        for color, area in strokes:
            book = book.paint(color, f"s!{area}")
        book.save(scratch / "s.xlsx", overwrite=True)
        wanted, book = book.colors, cl.read(scratch / "s.xlsx")
        assert book.colors == wanted


@settings(max_examples=60)
@given(rows_of(st.none() | TEXTS), st.sampled_from([(".csv", ","), (".tsv", "\t")]))
def test_text_comes_back_from_a_text_file(scratch, rows, kind):
    book = cl.Workbook({"s": [["head"], *rows]})
    book.save(path := scratch / f"s{kind[0]}")
    assert grid(cl.read(path, separator=kind[1], encoding="utf-8")) == grid(book)


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".tsv", ".parquet"])
def test_a_frame_comes_back_and_gives_the_same_bytes(tmp_path, monkeypatch, suffix):
    frame = pd.DataFrame(
        {
            "name": ["Åse", "=1+1", None],
            "id": [1234567890123456789, 2, 3],
            "units": pd.array([1, None, 3], "Int64"),
            "price": np.array([0.1, 2.5, -1e-5]),
            "paid": [True, False, True],
            "day": pd.to_datetime(["2024-02-29", None, "1999-12-31"]),
            "at": pd.to_datetime(["2024-02-29 13:45:10", "2024-03-01 00:00:00", None]),
        }
    )
    book = cl.Workbook({"s": frame})
    book.save(first := tmp_path / f"s{suffix}")
    back = cl.read(first).table().frame
    assert back["id"].astype(str).tolist() == frame["id"].astype(str).tolist()
    pd.testing.assert_frame_equal(back.drop(columns="id"), frame.drop(columns="id"), check_dtype=False)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    book.save(second := tmp_path / f"later{suffix}")
    assert first.read_bytes() == second.read_bytes()


def test_what_a_workbook_cannot_hold_becomes_text_with_a_note(out):
    zoned = datetime.datetime(2024, 1, 2, 3, tzinfo=datetime.UTC)
    row = [
        10**20 + 1,
        Decimal("0.12345678901234567891"),
        float("inf"),
        datetime.date(1850, 1, 2),
        zoned,
        Decimal("1.1"),
    ]
    assert len(cl.Workbook({"s": [row]}).save(out)) == 4
    assert next(openpyxl.load_workbook(out).active.values) == (
        *("100000000000000000001", "0.12345678901234567891", "inf", "1850-01-02", "2024-01-02T03:00:00+00:00"),
        1.1,
    )


def test_text_never_becomes_a_formula(out):
    cl.Workbook({"s": [["=1+1", "#N/A"]]}).save(out)
    sheet = openpyxl.load_workbook(out).active
    assert sheet["A1"].data_type == sheet["B1"].data_type == "s" and sheet["A1"].quotePrefix


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ([["a"], ["b", "😀" * 16_384]], "s!B2 holds more than 32,767 characters"),
        (pd.DataFrame({"n": np.zeros(1_048_576)}), "has 1,048,577 rows"),
    ],
)
def test_limits_are_refused_by_name(out, sheet, message):
    with pytest.raises(cl.Error, match=message):
        cl.Workbook({"s": sheet}).save(out)
    assert not list(out.parent.iterdir())


def test_sheet_names_are_made_valid(out):
    names = ["a/b", "A_B", "x" * 40, "x" * 41, "'q'", "History", 'R&D "1"']
    assert len(cl.Workbook({name: [[1]] for name in names}).save(out)) == 6
    assert list(cl.read(out).sheets) == ["a_b", "A_B 2", "x" * 31, "x" * 29 + " 2", "q", "History 2", 'R&D "1"']


def test_a_text_file_is_typed_where_nothing_is_lost(tmp_path, soffice, out):
    (path := tmp_path / "s.csv").write_text(
        "A long title for the sales of the spring\n\n"
        "zip,price,share,day,unclear,weight\n"
        '00412,"$1,200.50",12.5%,2024-03-01,01/02/2024,1.50\n'
        "10115,$3.00,7%,2024-03-02,03/04/2024,NA\n"
    )
    [note] = (book := cl.read(path)).save(out)
    sheet = openpyxl.load_workbook(out).active
    assert "'unclear'" in note and sheet["A1"].value.startswith("A long title") and sheet["F5"].value == "NA"
    assert [cell.value for cell in sheet[4]] == [
        "00412",
        1200.5,
        0.125,
        datetime.datetime(2024, 3, 1),
        "01/02/2024",
        1.5,
    ]
    assert sheet.column_dimensions["A"].width < 15 and sheet.column_dimensions["D"].width >= 12
    as_shown = soffice(out, "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true")
    assert as_shown.read_text().splitlines()[3] == path.read_text().splitlines()[3]
    pd.testing.assert_frame_equal(cl.read(out).table().frame, book.table().frame)


def test_a_report_is_readable(out):
    with_report(cl.Workbook({"s": [[1]]}), "select", [["Rule"], ["word " * 60]]).save(out)
    sheet = openpyxl.load_workbook(out)["cellogic select"]
    assert sheet["A1"].font.b and sheet["A2"].alignment.wrap_text and sheet.column_dimensions["A"].width > 80


def test_text_is_saved_as_typed_and_new_numbers_follow_it(tmp_path):
    (path := tmp_path / "s.csv").write_text("code;price\n007;1,50\n=A1;\n012;2,25\n")
    book = cl.read(path)
    book = with_values(book, book.table(), "price", pd.Series([1.75], index=[1]), "predict")
    book.save(tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text() == "code\tprice\n007\t1,50\n'=A1\t1,75\n012\t2,25\n"
    book.save(tmp_path / "out.tsv", raw=True)
    assert "\n=A1\t" in (tmp_path / "out.tsv").read_text()


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out"])
def test_several_sheets_give_a_folder(tmp_path, name):
    frame = pd.DataFrame({"city": ["Oslo", "Rome"], "n": [1, 2]})
    book = with_report(cl.Workbook({"a": frame, "../b": frame}).paint("red", "a!A2"), "select", [["why"]])
    lost, folder = book.save(tmp_path / name)
    assert "colors, the report" in lost and "is a folder" in folder
    tables = cl.read(tmp_path / name).tables
    assert set(tables) == {"a", "_._b"} and all(table.frame.equals(frame) for table in tables.values())


def test_parquet_says_what_it_leaves_out(tmp_path):
    rows = [["Spring sales"], [], ["city", "n"], ["Oslo", 1], ["Rome", "few"], ["Bern", 2], ["Graz", 4]]
    outside, mixed = cl.Workbook({"s": rows}).save(path := tmp_path / "s.parquet")
    assert "titles" in outside and "'n'" in mixed and pd.read_parquet(path)["n"].tolist() == ["1", "few", "2", "4"]


def test_the_input_is_replaced_only_when_asked(tmp_path):
    (folder := tmp_path / "data").mkdir()
    for name in ("a.csv", "b.csv"):
        (folder / name).write_text("x;y\n1;2\n")
    (tmp_path / "link.csv").symlink_to(folder / "a.csv")
    os.link(folder / "a.csv", tmp_path / "hard.csv")
    targets = ["data", "data/a.csv", "data/../data/a.csv", "link.csv", "hard.csv"]
    for source in (folder, folder / "a.csv"):
        for target in targets:
            with pytest.raises(cl.Error, match="is the input"):
                cl.read(source).save(tmp_path / target)
    assert {path.read_text() for path in folder.iterdir()} == {"x;y\n1;2\n"}
    cl.read(folder).save(folder, overwrite=True)
    assert {path.read_text() for path in folder.iterdir()} == {"x;y\n1;2\n"}
    assert not (folder / "a.csv").samefile(tmp_path / "hard.csv")


@pytest.mark.parametrize(
    ("rows", "name", "message"),
    [
        ([[1]], "out.xls", "the formats are"),
        ([[]], "out.csv", "no table"),
        ([["\ud800"]], "o.csv", "half of a character"),
    ],
)
def test_refusals_leave_no_file(tmp_path, rows, name, message):
    with pytest.raises(cl.Error, match=message):
        cl.Workbook({"s": rows}).save(tmp_path / name)
    assert not list(tmp_path.iterdir())
