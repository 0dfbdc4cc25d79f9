import base64
import datetime
import json
import zlib
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from cellogic.cells.fills import Fill, Origin
from cellogic.cells.grid import Strip
from cellogic.cells.sheet import Sheet
from cellogic.core.editing import (
    cleared,
    sketch_used,
    tinted,
    tinted_groups,
    untinted,
    with_report,
    with_table_sheet,
    with_values,
)
from cellogic.core.record import _spelling, _spellings
from cellogic.core.sketch import guessed, row_examples

BLUE, TINT = "#0000FF", "#9999FF"


def people(**more):
    return cl.Workbook({"s": pd.DataFrame({"name": ["Ann", "Bo", "Cy", "Di"], "age": [30, 41, 52, 63], **more})})


def fill(book, name, values, verb="predict", table=None):
    return with_values(book, book.table(table), name, pd.Series(values), verb)


def typed(book, column, cells):
    """The workbook after a person typed in these rows of a sheet column, which leaves the marks on."""
    sheet = book.sheets["s"]
    grid = sheet.grid.plus([Strip(column, pd.Series(cells))])
    return book.with_sheet(Sheet("s", grid, sheet.fills, sheet.structure))


def ours(book, name):
    return guessed(book, book.table(), name).tolist()


def test_tints_leave_the_sketch_and_are_no_examples():
    book = people().paint(BLUE, "A2")
    book = tinted(book, book.table(), np.array([0, 2]), ["name", "age"], BLUE, "select")
    assert book.colors == {"s!A2": BLUE, "s!B2": TINT, "s!A4": TINT, "s!B4": TINT}
    assert row_examples(book, "select")[0][0].wanted.tolist() == [0]


def test_a_rerun_replaces_the_verbs_tints_on_that_table_alone():
    book = cl.Workbook({"s": [["a", "", "", "b"], [1, "", "", 3], [2, "", "", 4]]})
    left, right = book.tables.values()
    book = tinted(tinted(book, left, [0], ["a"], BLUE, "select"), right, [0], ["b"], BLUE, "select")
    book = tinted(book, left, [1], ["a"], BLUE, "select")
    assert set(book.colors) == {"s!A3", "s!D2"}
    assert untinted(book, "select").colors == {}
    assert untinted(book, "cluster").colors == book.colors


def test_groups_are_tinted_at_once():
    book = people()
    book = tinted_groups(book, book.table(), {BLUE: [0], "#FF0000": [1], "#00FF00": []}, ["age"], "cluster")
    assert book.colors == {"s!B2": TINT, "s!B3": "#FF9999"}


def test_clearing_restores_fills_and_keeps_values():
    start = people(town=["Oslo", None, None, None]).with_fills("s", [Fill("#F2F2F2", range(3, 4), range(1, 4))])
    start = start.paint("red", "A5")
    book = sketch_used(tinted(start, start.table(), [1, 2], ["age", "town"], BLUE, "select"), "select", [start.table()])
    book = with_report(with_report(fill(book, "town", {1: "Rome", 2: "Bern"}), "select", [["a"]]), "predict", [["b"]])
    assert book.colors["s!C3"] == TINT

    unselected = cleared(book, "select")
    assert unselected.colors == start.colors
    assert ours(unselected, "town") == [1, 2]
    assert set(unselected.sheets) == {"s", "cellogic record", "cellogic predict"}

    bare = cleared(book)
    assert bare.colors == start.colors and list(bare.sheets) == ["s"]
    assert {layer.origin for layer in bare.sheets["s"].fills} == {Origin.FOUND, Origin.PAINTED}
    assert bare.table().frame["town"].tolist()[:3] == ["Oslo", "Rome", "Bern"]


def test_clearing_keeps_a_sheet_that_is_only_named_like_a_report():
    assert list(cleared(cl.Workbook({"cellogic notes": [["mine"]]})).sheets) == ["cellogic notes"]


@pytest.mark.parametrize(
    ("before", "new", "kind"),
    [
        ([1.5, None, None, 4.0], 2, "number"),
        (pd.array([2**60 + 1, None, None, 4]), 2**60 + 3, "integer"),
        (pd.array([2**60 + 1, None, None, 4]), 0.5, "number"),
        (["007", None, None, ""], "012", "text"),
        ([True, None, None, False], True, "boolean"),
        (pd.Categorical(["a", None, None, "b"]), "c", "text"),
        (pd.to_datetime(["2024-01-02", None, None, "2024-03-04"]), pd.Timestamp("2024-05-06"), "date"),
        ([datetime.time(9), None, None, datetime.time(10)], datetime.time(11), "time"),
        (["a", None, None, "b"], 3, "mixed"),
    ],
)
def test_filling_a_cell_leaves_the_others(before, new, kind):
    book = fill(people(x=before), "x", {1: new})
    column, grid = book.table().column("x"), book.sheets["s"].grid
    for cells in (column.values, column.raw):
        assert [cells[0], cells[1], cells[3]] == [before[0], new, before[3]] and pd.isna(cells[2])
    assert column.kind == kind
    assert (grid.value(2, 3), grid.value(3, 3), grid.value(4, 3)) == (before[0], new, None)
    assert ours(book, "x") == [1]


def test_a_text_files_cells_stay_as_typed(tmp_path):
    (tmp_path / "s.csv").write_text("name;price;day\nAnn;1,50;25/12/2024\nBo;;\nCy;2,25;26/12/2024\n")
    book = fill(fill(cl.read(tmp_path / "s.csv"), "price", {1: 3.5}), "day", {1: "01/02/2024"})
    price, day = book.table().columns[1:]
    assert (price.raw.tolist(), price.values.tolist()) == (["1,50", 3.5, "2,25"], [1.5, 3.5, 2.25])
    assert (day.raw[1], day.values[1]) == ("01/02/2024", pd.Timestamp("2024-02-01"))


def test_the_users_own_values_are_not_claimed():
    book = fill(people(x=["a", None, "c", None]), "x", ["a", "b", "c", None])
    assert ours(book, "x") == [1]


def test_a_rerun_can_take_a_value_back():
    book = fill(fill(people(), "x", [1, 2, 3, 4]), "x", pd.Series([None, 7], dtype="Int64"))
    assert book.sheets["s"].grid.value(2, 3) is None
    assert ours(book, "x") == [1, 2, 3]


def test_a_retyped_or_recolored_value_is_the_users():
    book = fill(people(), "x", ["yes", "no", "yes", "no"])
    assert ours(typed(book, 3, {2: "no", 3: "yes"}), "x") == [2, 3]
    assert ours(book.paint("yellow", "C4"), "x") == [0, 1, 3]
    assert ours(tinted(book, book.table(), [0], ["x"], BLUE, "select"), "x") == [0, 1, 2, 3]


def test_a_value_stays_ours_when_its_row_or_header_is_edited():
    book = fill(people(), "x", ["yes", "no", "yes", "no"])
    assert ours(typed(book, 2, {2: 31}), "x") == [0, 1, 2, 3]
    assert ours(typed(typed(book, 2, {2: 31}), 3, {2: "no"}), "x") == [1, 2, 3]
    assert ours(typed(book, 3, {1: "answer", 2: "no"}), "answer") == [1, 2, 3]


def test_filling_a_column_by_which_rows_are_known_keeps_the_record_right():
    book = fill(fill(people(a=[None] * 4, b=[None] * 4), "a", [1, 2, 1, 2]), "b", [5, 6, 7, 8])
    assert ours(typed(book, 3, {2: 2}), "a") == [1, 2, 3]


def test_a_retyped_cell_loses_its_mark_in_the_next_run():
    book = fill(typed(fill(people(), "x", [1, 2, 3, 4]), 3, {2: 9}), "x", {1: 5})
    assert ours(book.without_sheet("cellogic record"), "x") == [1, 2, 3]


def test_a_damaged_record_is_refused_and_can_be_cleared():
    book = fill(people(), "x", [1, 2, 3, 4])
    book = book.with_sheet(cl.Workbook({"cellogic record": [["title"], ["oops"]]}).sheets["cellogic record"])
    with pytest.raises(cl.BadInput, match="'cellogic record' was changed"):
        ours(book, "x")
    assert list(cleared(book).sheets) == ["s"]


@pytest.mark.parametrize(
    ("beside", "line"), [([], 3), (["", "", "c", "d"], 3), (["", "c", "d"], 8)], ids=["alone", "far", "near"]
)
def test_a_new_column_keeps_clear_of_a_neighbor(beside, line):
    other = [cell and 7 for cell in beside]
    book = cl.Workbook({"s": [["a", "b", *beside], ["x", 1, *other], ["y", 2, *other], ["z", 3], ["w", 4], ["v", 5]]})
    name = next(iter(book.tables))
    after = fill(book, "new", [4, 5, 6], table=name)
    assert after.table(name).column("new").line == line
    area = book.sheets["s"].grid.area
    old, new = book.sheets["s"].grid.block(area), after.sheets["s"].grid.block(area)
    assert (old == new)[pd.notna(old)].all()

    reread = after.with_sheet(after.sheets["s"])
    again = fill(reread, "new", [7, 8, 9], table=name)
    assert again.sheets["s"].grid.area == after.sheets["s"].grid.area
    assert [table.frame.shape[1] for table in again.tables.values()] == [3, 2][: len(book.tables)]


def test_a_new_column_does_not_join_two_tables_of_one_length():
    book = cl.Workbook({"s": [["a", "b", "", "", "c", "d"], *([n, 1, "", "", 2, 3] for n in range(30))]})
    after = fill(book, "new", range(30), table=next(iter(book.tables)))
    tables = after.with_sheet(after.sheets["s"]).tables.values()
    assert [list(table.frame) for table in tables] == [["a", "b"], ["c", "d"], ["new"]]


def test_a_new_column_goes_past_a_note_that_touches_the_table(tmp_path):
    (tmp_path / "s.csv").write_text("a,b,\nx,1,ask Bo\ny,2,\n")
    book = fill(cl.read(tmp_path / "s.csv", ranges=("s!A1:B3",)), "new", [4, 5])
    assert book.sheets["s"].grid.value(2, 3) == "ask Bo"
    assert book.table().column("new").line == 6


@pytest.mark.parametrize(
    ("wish", "name"),
    [("S", "S 2"), ("a/b: [c]?", "a b c"), ("'", "table"), ("History", "History 2"), ("x" * 40, "x" * 31)],
)
def test_a_table_sheet_gets_a_free_and_valid_name(wish, name):
    assert list(with_table_sheet(people(), wish, pd.DataFrame({"a": [1]})).tables) == ["s", name]


def test_a_table_sheet_is_never_taken_for_a_report():
    assert len(cleared(with_table_sheet(people(), "cellogic select", pd.DataFrame({"a": [1]}))).tables) == 2


def test_a_report_replaces_the_last_and_is_no_table():
    book = with_report(with_report(people(), "select", [["old"], ["older"]]), "select", [["Rule", "x" * 40_000]])
    grid = book.sheets["cellogic select"].grid
    assert [len(text) for text in grid.block(grid.area).ravel()] == [4, 32_767, 7_233]
    assert list(book.tables) == ["s"]


def test_a_record_of_version_1_stays_readable():
    def checksums(*spellings):
        return [zlib.crc32(spelling.encode()) for spelling in spellings]

    book = fill(people(), "x", [1 / 3, datetime.date(2024, 1, 2), "text", True])
    pairs = zip(checksums("Ann", "Bo", "Cy", "Di"), checksums("30", "41", "52", "63"), strict=True)
    rows = [(name * 1_000_003 + age) % 2**32 for name, age in pairs]
    sums = np.array([rows, checksums("0.333333333333", "2024-01-02", "other", "1")], dtype="<u4").T.tobytes()
    entry = {
        "sheet": "s",
        "table": "s",
        "column": "x",
        "keys": ["name", "age"],
        "sums": base64.b64encode(sums).decode(),
    }
    record = [["title"], [f"|{json.dumps({'version': 1, 'columns': [entry]})}|"]]
    assert ours(book.with_sheet(cl.Workbook({"cellogic record": record}).sheets["cellogic record"]), "x") == [0, 1, 3]


def test_a_column_is_filled_beside_cells_that_have_no_hash():
    tags = [SimpleNamespace(tag=tag) for tag in "ab"]
    book = cl.Workbook({"data": pd.DataFrame({"tags": tags, "n": [1, None]})})
    filled = with_values(book, book.table(), "n", pd.Series({1: 2}), "transform")
    assert filled.table().frame.to_dict("list") == {"tags": tags, "n": [1, 2]}


def test_whole_columns_are_spelled_as_their_cells_are():
    chance = np.random.default_rng(0)
    numbers = chance.normal(size=3000).round(3) * 10.0 ** chance.integers(-18, 18, 3000)
    for values in (pd.Index([*numbers, *numbers.round(2), -0.0, 7.0, np.inf]), pd.Index(["a\r\nb", "é", ""])):
        assert _spellings(values) == [_spelling(value).encode() for value in values.tolist()]
