import datetime

import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Alignment, Font, PatternFill

import cellogic as cl
from cellogic.cli.demo import ice_cream
from cellogic.layout.names import cell_text
from cellogic.tasks.wrangle.raw import Block

WIDE = [["Flavor", "Jun", "Jul", "Aug"], ["Lemon", 61, 74, 58], ["Mint", 38, 45, 47], ["Fig", 12, 19, 23]]
LONG = [[row[0], month, sold] for row in WIDE[1:] for month, sold in zip(WIDE[0][1:], row[1:], strict=True)]
TWO_ROWS = ["A2,B1:B2", "A3,C1,C3"]


def book_of(rows):
    return cl.Workbook({"raw": rows})


def rows_of(result):
    return result.frame.to_numpy(object).tolist()


def test_colors_addresses_and_typed_rows_say_the_same():
    colored = book_of(WIDE).paint("red", "A2", "B1:B2").paint("yellow", "A3", "C1", "C3")
    assert rows_of(cl.wrangle(colored)) == LONG
    assert rows_of(cl.wrangle(book_of(WIDE), together=TWO_ROWS)) == LONG
    assert rows_of(cl.wrangle(book_of(WIDE), [LONG[0], LONG[4]])) == LONG
    assert rows_of(cl.wrangle(book_of(WIDE), LONG, exact=True)) == LONG


def test_the_table_goes_on_a_new_sheet_and_each_value_knows_its_cell():
    result = cl.wrangle(book_of(WIDE), together=TWO_ROWS)
    assert list(result.workbook.sheets) == ["raw", "tidy", "cellogic wrangle"]
    assert result.workbook.tables["tidy"].frame.equals(result.frame)
    assert result.sources.iloc[5].tolist() == ["raw!A3", "raw!D1", "raw!D3"]
    assert result.dropped.empty


def test_an_earlier_answer_is_not_stacked_or_replaced():
    first = cl.wrangle(book_of(WIDE).paint("blue", "A2", "B1:B2").paint("red", "A3", "C1", "C3"))
    again = cl.wrangle(first.workbook)
    assert rows_of(again) == LONG
    assert {"tidy", "tidy 2"} < set(again.workbook.sheets)


def test_a_tidy_table_is_left_alone():
    frame = ice_cream.sales().tables["sales"].frame.astype({"City": "category", "Tubs": float})
    result = cl.wrangle(frame)
    assert result.frame.equals(frame)
    assert "tidy" not in result.workbook.sheets
    assert any("tidy already" in note for note in result.notes)


def test_a_report_loses_only_its_title_totals_and_note():
    result = cl.wrangle(ice_cream.colored_season())
    assert list(result.frame.columns) == ["City", "Flavor", "month", "value"]
    assert (len(result.frame), result.frame["value"].sum()) == (20, 3070)
    totals = {f"season!{column}11": "total" for column in "ACDE"}
    assert dict(result.dropped[["cell", "kind"]].to_numpy()) == {"season!A1": "title", **totals, "season!A13": "note"}
    assert "Totals that agree with the tidy table: 3 of 3." in result.notes


def test_a_total_that_is_off_is_a_doubt():
    result = cl.wrangle(book_of([*WIDE, ["Total", 111, 138, 130]]), together=TWO_ROWS)
    assert rows_of(result) == LONG
    assert result.doubts[0] == cl.Doubt("raw!D5", "This total is 130, but its parts in the tidy table add up to 128.")


def test_data_that_typed_rows_leave_out_is_a_doubt():
    rows = [[*row, extra] for row, extra in zip(WIDE, ["Maker", "Ada", "Bo", "Cy"], strict=True)]
    result = cl.wrangle(book_of(rows), WIDE[1:3])
    assert rows_of(result) == WIDE[1:]
    assert {"raw!E2", "raw!E3", "raw!E4"} <= {doubt.cell for doubt in result.doubts}


def test_the_keys_that_a_pivot_merges_are_no_doubt():
    long = [["Year", "Measure", "Amount"]]
    long += [[2020 + n, name, 7 * n + len(name)] for n in range(4) for name in ("sold", "price", "wasted")]
    result = cl.wrangle(book_of(long), [[2020, 4, 5, 6], [2021, 11, 12, 13]])
    assert result.frame.shape == (4, 4)
    assert set(result.dropped["kind"]) == {"repeated header"}


def test_an_alternative_can_be_picked():
    result = cl.wrangle(book_of(WIDE))
    other = result.alternatives[0]
    assert other.preview.equals(cl.wrangle(book_of(WIDE), pick=1).frame.head())
    assert other.model.prolog != result.model.prolog
    with pytest.raises(cl.BadInput, match="no alternative 9"):
        cl.wrangle(book_of(WIDE), pick=9)


def test_a_long_sheet_is_previewed_from_its_top():
    rows = [WIDE[0], *([f"No. {n}", n % 7, n % 11, n % 13] for n in range(5100))]
    other = cl.wrangle(book_of(rows)).alternatives[0]
    assert other.preview.equals(other.model.apply(book_of(rows)).frame.head())


def test_colors_that_cannot_hold_are_named():
    book = book_of([["Ada", "Rome"]]).paint("blue", "A1").paint("red", "B1")
    with pytest.raises(cl.Conflict, match=r"group 1 \(raw!A1\) and group 2 \(raw!A1\)"):
        cl.wrangle(book, together=["A1", "A1"])


def months():
    later = [["Flavor", "Jul", "Aug", "Sep"], ["Plum", 5, 6, 7]]
    return cl.Workbook({"Rome": WIDE, "staff": [["Flavor", "Maker"], ["Fig", "Ada"]], "Milan": later})


def test_like_sheets_are_stacked():
    result = cl.wrangle(months(), together=["Rome!A2,B1:B2", "A3,C1,C3"])
    milan = [["Milan", "Plum", "Jul", 5], ["Milan", "Plum", "Aug", 6], ["Milan", "Plum", "Sep", 7]]
    assert rows_of(result) == [*(["Rome", *row] for row in LONG), *milan]
    assert result.sources["value"].iloc[-1] == "Milan!D2"
    assert rows_of(cl.wrangle(months(), [["Rome", *LONG[0]], milan[1]])) == rows_of(result)
    assert rows_of(result.model.apply(cl.Workbook({"Oslo": WIDE}))) == [["Oslo", *row] for row in LONG]
    assert rows_of(cl.wrangle(months(), together=TWO_ROWS, sheet="rome")) == LONG


def test_a_typed_row_that_another_sheet_does_not_give_is_refused():
    with pytest.raises(cl.NoProgram, match="Plum"):
        cl.wrangle(months(), [["Rome", *LONG[0]], ["Rome", *LONG[4]], ["Milan", "Plum", "Jul", 7]])


def test_a_range_is_wrangled_alone():
    rows = [["x"], [], *([None, None, *row] for row in WIDE)]
    result = cl.wrangle(book_of(rows), LONG[:2], table="raw!C3:F6")
    assert (rows_of(result), result.sources.iloc[0, 2], len(result.dropped)) == (LONG, "raw!D4", 0)


def test_a_workbook_keeps_its_types_and_formats(tmp_path):
    days = [datetime.datetime(2026, month, 1) for month in (6, 7, 8)]
    file = openpyxl.Workbook()
    for row in [["Code", *days], ["007", 0.61, 0.74, 0.58], ["012", 0.38, 0.45, 0.47], ["=x", 0.12, 0.19, 0.23]]:
        file.active.append(row)
    file.active["A4"].data_type = "s"
    for cell in (cell for row in file.active["B1:D4"] for cell in row):
        cell.number_format = "mmm yy" if cell.row == 1 else "0.0%"
    for color, cells in {"FFFF00": ["A2", "B1", "B2"], "FF0000": ["A3", "C1", "C3"]}.items():
        for cell in cells:
            file.active[cell].fill = PatternFill("solid", fgColor=color)
    file.save(tmp_path / "in.xlsx")
    cl.wrangle(tmp_path / "in.xlsx").workbook.save(tmp_path / "out.xlsx")
    tidy = openpyxl.load_workbook(tmp_path / "out.xlsx")["tidy"]
    assert [(cell.value, cell.number_format) for cell in tidy[2][1:]] == [(days[0], "mmm yy"), (0.61, "0.0%")]
    assert [(tidy[cell].value, tidy[cell].data_type) for cell in ("A2", "A10")] == [("007", "s"), ("=x", "s")]


def test_merged_cells_bold_and_indents_reach_the_program(tmp_path):
    file = openpyxl.Workbook()
    for row in [["City", "Flavor", "Tubs"], ["Rome", "Lemon", 6], [None, "Mint", 3], ["Oslo", "Fig", 8]]:
        file.active.append(row)
    file.active.merge_cells("A2:A3")
    file.active["B2"].font, file.active["B3"].alignment = Font(bold=True), Alignment(indent=2)
    file.save(tmp_path / "in.xlsx")
    result = cl.wrangle(tmp_path / "in.xlsx", together=["A3:C3"])
    assert result.sources["City"].tolist() == ["Sheet!A2", "Sheet!A2", "Sheet!A4"]
    assert not any("tidy already" in note for note in result.notes)
    styles = "raw_sheet(_Db, 'Sheet', table(_, _Rows)), member([_, cell(Text, _, _, style(Bold, Indent)), _], _Rows)"
    found = cl.kb(tmp_path / "in.xlsx").query(f"knowledge_base(_Db), {styles}")
    assert found.to_numpy().tolist() == [["Lemon", "true", 0], ["Mint", "false", 2]]


@pytest.mark.parametrize(
    ("cells", "first"),
    [("1;2;3", 1), ("1,5;2,25;3", 1.5), ("1;n/a;3", "1"), ("$1;$2;$3", "$1"), ("01;02;03", "01")],
)
def test_a_text_file_is_typed_where_that_loses_nothing(tmp_path, cells, first):
    (tmp_path / "in.csv").write_text(f"Flavor;Jun;Jul;Aug\nLemon;{cells}\nMint;{cells}\n")
    frame = cl.wrangle(tmp_path / "in.csv", together=TWO_ROWS).frame
    assert (len(frame), frame.iloc[0, 2]) == (6, first)


def test_prolog_sees_each_value_as_it_is_spelled():
    values = [0, -0.0, 2.0, 0.1 + 0.2, 1e-5, 10**9 - 1, 12345678901.5, 10**300, True, pd.Timestamp("2026-01-02"), "x"]
    block = Block(0, book_of([values]).sheets["raw"])
    assert block.texts.to_pylist() == [cell_text(value) for value in values]


@pytest.mark.parametrize(
    ("rows", "arguments", "message"),
    [
        ([], {}, "empty"),
        ([[" "]], {}, "only spaces"),
        (WIDE, {"example": "Lemon"}, "list of output rows"),
        (WIDE, {"exact": True}, "none were typed"),
        (WIDE, {"together": ["Z9"]}, "holds no value"),
        (WIDE, {"sheet": "other"}, "no sheet"),
    ],
)
def test_bad_input_is_named(rows, arguments, message):
    with pytest.raises(cl.BadInput, match=message):
        cl.wrangle(book_of(rows), **arguments)
