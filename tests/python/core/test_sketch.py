from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from cellogic import layout
from cellogic.cells.fills import Fill, Origin
from cellogic.cells.table import Table
from cellogic.core.editing import cleared, sketch_used, tinted, with_values
from cellogic.core.sketch import row_examples, sheet_strokes, strokes


def sales(rows=20):
    numbers = np.arange(rows)
    return cl.Workbook({"s": pd.DataFrame({"id": numbers, "city": numbers % 3, "sold": numbers * 2})})


def found(book, color, *cells):
    """The cells colored as if in a file."""
    old, new = book.sheets["s"].fills, book.paint(color, *cells).sheets["s"].fills
    return book.with_fills("s", [*old, *(replace(fill, origin=Origin.FOUND) for fill in new[len(old) :])])


def rows(*numbers):
    return [f"A{number}:C{number}" for number in numbers]


def read(book, verb="select"):
    """The wanted and the unwanted sheet rows."""
    examples, _ = row_examples(book, verb)
    return [tuple(each.table.lines[side].tolist() for side in (each.wanted, each.unwanted)) for each in examples]


def notes(book, verb="select"):
    return " ".join(row_examples(book, verb)[1])


@pytest.mark.parametrize(
    "blue", ["#0070C0", "#DDEBF7", "#DCE6F1", "#00B0F0", "#002060", "#729FCF", "#DEE6EF", "#CFE2F3"]
)
@pytest.mark.parametrize("red", ["#FF0000", "#FFC7CE", "#C00000", "#FF99CC"])
def test_any_blue_is_wanted_and_any_red_is_not(blue, red):
    assert read(found(found(sales(), blue, "A2", "B5"), red, "C3")) == [([2, 5], [3])]


def test_without_blue_any_other_color_is_wanted():
    book = sales().paint("yellow", "A2", "A4").paint("green", "A6").paint("red", "A3")
    assert read(book) == [([2, 4, 6], [3])]
    assert row_examples(book, "select")[0][0].color == "#FFFF00"
    assert notes(book) == "s: yellow and green rows 2, 4, 6 are wanted. s: red row 3 is not wanted."


def test_beside_blue_other_colors_are_ignored_in_every_table():
    frame = sales().table().frame
    book = cl.Workbook({"s": frame, "t": frame}).paint("blue", "s!A2").paint("yellow", "s!B4", "t!A2")
    assert read(book) == [([2], [])]
    assert row_examples(book, "select")[0][0].columns == ("id",)
    assert "t: yellow row 2 is not read" in notes(book)


def test_a_row_in_both_colors_is_named():
    with pytest.raises(cl.Conflict, match="row 4 is both wanted and not wanted: s!A4 is blue and s!C4 is red"):
        read(sales().paint("blue", "A4:C4", "A2").paint("red", "C4"))


def test_a_later_paint_wins_where_it_covers():
    assert read(sales().paint("blue", "A4:B4", "A2").paint("red", "4:4")) == [([2], [4])]


def test_headers_only_choose_columns():
    [examples], _ = row_examples(sales().paint("blue", "3:3").paint("red", "C1").paint("blue", "A1"), "select")
    assert (examples.wanted.tolist(), examples.unwanted.tolist(), examples.columns) == ([1], [], ("id", "sold"))


def test_a_whole_column_marks_no_rows():
    book = found(found(sales(), "#DDEBF7", "A2:A21"), "yellow", *rows(3, 9))
    assert read(book) == [([3, 9], [])]
    assert read(sales().paint("blue", "B:B", "A4")) == [([4], [])]


def test_a_column_may_label_every_row():
    book = sales(12).paint("blue", "A2:A12").paint("red", "A13")
    assert read(book) == [(list(range(2, 13)), [13])]
    assert read(sales(3).paint("blue", "A2:A4")) == [([2, 3, 4], [])]


@pytest.mark.parametrize(
    "dress",
    [
        [("#FFFFFF", ["A1:C21"])],
        [("#F2F2F2", rows(3, 4, 9)), ("#000000", ["A7"])],
        [("#D6DCE4", rows(3)), ("#ADB9CA", rows(4)), ("#8497B0", rows(9)), ("#44546A", ["A1:B1"])],
        [("#4472C4", ["A1:C1"])],
        [("#C00000", ["1:1"])],
        [("#4472C4", ["A1:C1"]), ("#DDEBF7", rows(*range(2, 22, 2)))],
        [("#FFC7CE", rows(*range(3, 22, 2)))],
        [("#DDEBF7", rows(*range(2, 22, 2))), ("#BDD7EE", rows(*range(3, 22, 2)))],
        [("#DDEBF7", rows(*(n for n in range(2, 22) if n % 4 < 2)))],
        [("#DDEBF7", rows(*range(2, 22, 3)))],
        [("#DDEBF7", rows(2, 4, 6, 8, 10, 13, 15, 17, 19, 21))],  # a row was inserted
        [("#DDEBF7", rows(*range(2, 18, 2)))],  # rows were added
        [("#DDEBF7", ["A1:C21"])],
        [("#FFF2CC", ["A:C"])],
    ],
)
def test_decoration_is_no_sketch(dress):
    book = sales()
    for color, cells in dress:
        book = found(book, color, *cells)
    assert strokes(book, book.table(), "cluster") == []
    book = found(found(book, "yellow", *rows(6, 11)), "red", *rows(12))
    assert read(book) == [([6, 11], [12])]
    answered = sketch_used(
        tinted(book, book.table(), np.arange(10), ["id", "sold"], "#FFFF00", "select"), "select", [book.table()]
    )
    wider = with_values(answered, book.table(), "new", pd.Series([1, 2]), "predict")
    assert read(answered) == read(wider) == read(cleared(wider)) == [([6, 11], [12])]
    assert strokes(wider, wider.table(), "cluster") == []


def test_banding_in_a_color_is_reported():
    assert "blue #DDEBF7 was read as banding" in notes(found(sales(), "#DDEBF7", *rows(*range(2, 22, 2))))


@pytest.mark.parametrize("lines", [[2, 4, 6], [2, 4], [3, 10, 17], list(range(2, 15)), [2, 4, 6, 8, 15]])
def test_a_few_rows_are_no_banding(lines):
    assert read(found(sales(), "#DDEBF7", *rows(*lines))) == [(lines, [])]


def test_alternate_rows_at_the_top_of_a_short_table_are_no_banding():
    assert read(found(sales(12), "blue", *rows(2, 4, 6, 8))) == [([2, 4, 6, 8], [])]
    assert read(found(found(sales(10), "blue", *rows(2, 4, 6)), "red", *rows(8))) == [([2, 4, 6], [8])]


def test_a_table_may_be_all_blue_and_red():
    book = found(found(sales(5), "blue", "A2:C6"), "red", "A3:C3")
    assert read(book) == [([2, 4, 5, 6], [3])]


def test_paint_is_always_a_sketch():
    assert read(sales(6).paint("gray", *rows(2, 4, 6))) == [([2, 4, 6], [])]
    book = sales().paint("blue", "A1:C1")
    assert strokes(book, book.table(), "select")[0].headers == ("id", "city", "sold")


def test_a_recolored_cell_of_a_dressed_header_is_a_sketch():
    book = found(found(sales(), "#4472C4", "A1:C1"), "yellow", "B1")
    assert [(stroke.color, stroke.headers) for stroke in strokes(book, book.table(), "predict")] == [
        ("#FFFF00", ("city",))
    ]


def test_green_inputs_and_a_blue_target_may_fill_the_header():
    book = found(found(sales(), "green", "A1:B1"), "blue", "C1")
    assert [stroke.headers for stroke in strokes(book, book.table(), "predict")] == [("id", "city"), ("sold",)]


def test_a_sketch_belongs_to_the_verb_that_used_it():
    book = sales().paint("red", "3:3").paint("green", "A5")
    book = sketch_used(book, "cluster", [book.table()])
    assert [stroke.positions.tolist() for stroke in strokes(book, book.table(), "cluster")] == [[1], [3]]
    assert read(book) == []
    assert "the colors that cluster used were not read" in notes(book)
    assert read(book.paint("red", "A5")) == [([], [5])]
    assert read(cleared(book, "cluster")) == [([5], [3])]


def test_a_color_on_a_whole_row_keeps_its_owner_in_a_new_column():
    book = sales().paint("red", "3:3")
    book = with_values(sketch_used(book, "select", [book.table()]), book.table(), "new", pd.Series([1, 2]), "transform")
    assert strokes(book, book.table(), "predict") == []


def test_a_sketch_lasts_under_the_tint_of_another_verb():
    book = sales().paint("green", "A5")
    book = tinted(sketch_used(book, "cluster", [book.table()]), book.table(), [3], ["id"], "#0000FF", "select")
    assert book.colors == {"s!A5": "#9999FF"}
    assert [stroke.color for stroke in strokes(book, book.table(), "cluster")] == ["#70C070"]


def test_a_table_laid_out_by_row():
    book = cl.Workbook({"s": [["name", "a", "b", "c", "d"], ["age", 1, 2, 3, 4]]})
    structure, options = book.sheets["s"].structure, book.options
    fields = [("name", 1, list("abcd")), ("age", 2, [1, 2, 3, 4])]
    columns = tuple(layout.typed_column(name, line, pd.Series(raw), structure, options) for name, line, raw in fields)
    table = Table("s", "s", columns, np.arange(2, 6), range(1, 2), by_row=True)
    book = book.with_sheet(book.sheets["s"], [table]).paint("blue", "B2").paint("red", "D:D")
    assert read(book) == [([2], [4])]
    assert "blue column B is wanted" in notes(book)
    book = tinted(book, table, [0, 3], ["age"], "#0000FF", "select")
    assert {cell for cell, color in book.colors.items() if color == "#9999FF"} == {"s!E2"}
    book = with_values(book, table, "twice", pd.Series([2, 4], index=[0, 1]), "transform")
    assert [book.sheets["s"].grid.value(3, column) for column in range(1, 5)] == ["twice", 2, 4, None]


def test_the_tables_of_sheets_with_no_sketch_are_not_looked_for(monkeypatch):
    book = cl.Workbook({"s": sales().table().frame, "plain": [["a"], [1]], "gray": [["a"], [1]]}).paint("blue", "s!A2")
    book = book.with_fills("gray", [Fill("#F2F2F2", range(1, 2), range(1, 2))])
    monkeypatch.delattr(layout, "find_tables")
    assert read(book) == [([2], [])]


def test_strokes_on_a_sheet_with_no_table():
    book = cl.Workbook({"s": [["", "Jun", "Jul"], ["Oslo", 1, 2], ["Rome", 3, 4]]})
    book = found(found(found(book, "red", "B1", "A2:B2"), "green", "C1", "A3", "C3"), "#D9D9D9", "A1")
    assert sheet_strokes(book, "s", "wrangle") == {
        "#FF6666": [(1, 2), (2, 1), (2, 2)],
        "#70C070": [(1, 3), (3, 1), (3, 3)],
    }


def test_a_top_row_in_one_color_is_a_header_unless_the_color_goes_on():
    book = found(cl.Workbook({"s": [["a", "b"], [1, 2], [3, 4]]}), "blue", "A1:B1")
    assert sheet_strokes(book, "s", "wrangle") == {}
    assert sheet_strokes(found(book, "blue", "A2"), "s", "wrangle") == {"#5B9BD5": [(1, 1), (1, 2), (2, 1)]}
