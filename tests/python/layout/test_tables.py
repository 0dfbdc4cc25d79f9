import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellogic.cells.address import parse_area
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Grid, Strip
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import DeclaredTable, Sheet, Structure
from cellogic.layout import find_tables

HEAD, BODY = "city,units,price", "Oslo,3,1.5 / Rome,4,2.25 / Bern,9,4"
SALES = f"{HEAD} / {BODY}"
RECORDS = [["Oslo", 3, 1.5], ["Rome", 4, 2.25], ["Bern", 9, 4]]
both_sources = pytest.mark.parametrize("untyped", [True, False], ids=["text file", "workbook"])


def tables(drawing, options=None, taken=(), **structure):
    """Slashes part the rows, and commas the cells."""
    rows = [row.strip().split(",") for row in drawing.split("/")]
    sheet = Sheet("s", Grid.from_rows(rows), structure=Structure(**structure))
    return find_tables(sheet, options or ReadOptions(), taken)


def records(table):
    return [[None if pd.isna(cell) else cell for cell in row] for row in table.frame.to_numpy(object)]


def outline(found):
    return [(list(table.frame), table.lines.tolist()) for table in found]


@both_sources
@pytest.mark.parametrize(
    "drawing",
    [
        SALES,
        f"Sales report / {SALES}",
        f"Sales report / Second quarter / / {SALES}",
        f",Sales report / {SALES}",
        f"Printed:,2024-05-03 / By:,Ann / / {SALES}",
        f"Report,Sales / Year,2024 / Region,North / Pages,3 / {SALES}",
        f"Report:,Sales / Year:,2024 / Region:,North / Pages:,3 / / {SALES}",
        f",16,7.75 / {SALES}",
        "# a comment / " * 60 + SALES,
        f"{HEAD} / / {BODY}",
        f"{HEAD} / , ,  , / {BODY} / , , ,",
        f"```csv / {SALES} / ```",
        f"{HEAD} / ,-,$ / {BODY}",
        f"{HEAD} / (name),(n),(EUR) / {BODY}",
        f"{HEAD} / ----,-----,----- / {BODY}",
        f"Place,Figures, / {SALES}",
        f"{SALES} / Total,16,all of them",
        f"{HEAD} / Oslo,3,1.5 / / / Rome,4,2.25 / Bern,9,4",
        SALES.replace("/", "/ /"),
        f"{HEAD} / Oslo,3,1.5 / {HEAD} / Rome,4,2.25 / Bern,9,4",
        f"{SALES} / Total,16,7.75",
        f"{SALES} / ,16,7.75",
        f"{SALES} / / Total,16, / Average,5.33,2.58 / / Source: our own books",
        f"{SALES} / Total of all cities,16,",
        f"{SALES} / / All figures are provisional",
        f"{SALES} / (3 rows affected)",
        f"{SALES} / / Exported by:,Ann",
        f"{HEAD} / Oslo,3,1.5 / Rome,4,2.25 / Subtotal,7,3.75 / Bern,9,4 / Subtotal,9,4 / Grand Total,16,7.75",
        "Report / / ,,city,units,price / ,,Oslo,3,1.5 / ,,Rome,4,2.25 / ,,Bern,9,4",
        "city,,units,price / Oslo,,3,1.5 / Rome,,4,2.25 / Bern,,9,4",
        "city,units,,price / Oslo,3,,1.5 / Rome,4,,2.25 / Bern,9,,4",
    ],
)
def test_a_dressed_table_reads_like_a_plain_one(drawing, untyped):
    [table] = tables(drawing, untyped=untyped)
    assert (table.name, list(table.frame), records(table)) == ("s", HEAD.split(","), RECORDS)


@both_sources
@pytest.mark.parametrize(
    "drawing",
    [
        "name,initials / Ann Lee,A.L. / Bo Ek, / Juan Carlos de la Cruz Ortega,",
        "name, / Ann Lee,A.L. / Bo Ek, / Cy Young,",
        "name,age,team / Ann,31,red / Bo,40,blue / Cy,,",
        "name,score / Ann,3 / Bo,9 / Max,9",
        "film,score / Up,3 / Heat,9 / Total Recall,7",
        "sex,n / Male,1 / Total,3 / Male,2 / Total,5",
        "name,score / Ann,absent / Bo,9 / Cy,7 / Di,2",
        "name,maths,art / Ann,absent,absent / Bo,9,1 / Cy,7,2 / Di,2,3",
        "name,maths,art / Bo,9,1 / Ann,absent,absent / Cy,7,2",
        "a,b / 1,1 / 2,2 / 3,3",
        "a,b,, / w,x,y,z / p,q,r,s",
        "name / Ann Lee / Bo Ek",
        "country,2019,2020 / Norway,5,6 / Chad,7,8",
        "region,2024 / North,5 / South,7",
        "0,1,2 / 5,3,8 / 1,9,4",
        "text,month / Paid 3 May,May / Sent 4 June, / Due 9 July, / Created on 5 March,",
        ",value / a,1 / b,2",
        "# of items,price / 1,2.5 / 2,3.5",
        "only,a,header",
    ],
)
def test_no_record_is_lost(drawing, untyped):
    [table] = tables(drawing, untyped=untyped)
    assert table.lines.tolist() == list(range(2, drawing.count("/") + 2))


@both_sources
def test_text_records_go_on_after_an_empty_row(untyped):
    assert outline(tables("a,b / p,q / / r,s / t,u", untyped=untyped)) == [(["a", "b"], [2, 4, 5])]
    assert outline(tables("a,b / p,1 / / r,unknown / t,2 / u,3", untyped=untyped)) == [(["a", "b"], [2, 4, 5, 6])]


def test_a_closing_balance_is_no_record():
    [table] = tables("day,text,sum / 2024-05-03,rent,-5 / 2024-05-04,pay,9 / / Balance,,104", untyped=True)
    assert (len(table), table.total_lines, table.columns[0].kind) == (2, (5,), "date")


@both_sources
def test_stacked_tables(untyped):
    found = tables(f"{SALES} / Total,16,7.75 / / Staff / / name,age / Ann,31 / Bo,40", untyped=untyped)
    assert outline(found) == [(HEAD.split(","), [2, 3, 4]), (["name", "age"], [10, 11])]
    assert [(table.name, table.total_lines) for table in found] == [("s", (5,)), ("s_2", ())]


def test_tables_side_by_side_under_a_wide_one():
    found = tables("a,b,c,d,e / 1,2,3,4,5 / / id,n,,name,age / 1,5,,Ann,31 / 2,6,,Bo,40", taken=["s", "s_2"])
    assert [(table.name, *table.frame) for table in found] == [
        ("s", *"abcde"),
        ("s_3", "id", "n"),
        ("s_4", "name", "age"),
    ]


def test_a_text_file_with_an_empty_column_is_one_table():
    [table] = tables("id,n,,name,age / 1,5,,Ann,31 / 2,6,,Bo,40 / 3,7,,,", untyped=True)
    assert table.frame.shape == (3, 4)


@pytest.mark.parametrize(
    ("drawing", "merged", "names"),
    [
        (
            "city,2023,,2024, / ,Q1,Q2,Q1,Q2",
            ["A1:A2", "B1:C1", "D1:E1"],
            ["city", "2023 Q1", "2023 Q2", "2024 Q1", "2024 Q2"],
        ),
        (",Sales,,Costs, / city,Q1,Q2,Q1,Q2", [], ["city", "Sales Q1", "Sales Q2", "Costs Q1", "Costs Q2"]),
        ("city,Sales,,Costs, / ,Q1,Q2,Q1,Q2", [], ["city", "Sales Q1", "Sales Q2", "Costs Q1", "Costs Q2"]),
        (",Sales,,, / city,Q1,Q2,Q1,age", ["B1:C1"], ["city", "Sales Q1", "Sales Q2", "Q1", "age"]),
        ("Report / city,a,b,c,d", ["A1:E1"], ["city", "a", "b", "c", "d"]),
        ("city,w,h,d,age / ,(kg),(m),(m),", [], ["city", "w", "h", "d", "age"]),
        ("city,a,a,,a_2", [], ["city", "a", "a_3", "column_D", "a_2"]),
        (" city ,unit\nprice,b,c,d", [], ["city", "unit price", "b", "c", "d"]),
    ],
)
def test_headers(drawing, merged, names):
    [table] = tables(f"{drawing} / Oslo,3,1,4,1 / Rome,5,9,2,6", merged=tuple(map(parse_area, merged)))
    assert (list(table.frame), len(table)) == (names, 2)


def test_no_header():
    assert outline(tables(BODY)) == [(["column_A", "column_B", "column_C"], [1, 2, 3])]
    assert len(tables("Ann,ann@example.org / Bo,bo@example.org")[0]) == 2
    assert list(tables(BODY, ReadOptions(header=True))[0].frame) == ["Oslo", "3", "1.5"]
    assert len(tables("a,b / c,d", ReadOptions(header=False))[0]) == 2


def test_a_cell_merged_down_belongs_to_each_record():
    [table] = tables("region,n / North,1 / ,2 / ,3", merged=(parse_area("A2:A3"),))
    assert records(table) == [["North", 1], ["North", 2], [None, 3]]


def test_a_format_that_adds_zeros_makes_codes():
    grid = Grid.from_rows([["branch", "n"], [412.0, 1], [None, 2], [21005.0, 3]])
    structure = Structure(number_formats={1: {"00000": np.array([2, 4])}})
    [table] = find_tables(Sheet("s", grid, structure=structure), ReadOptions())
    assert records(table) == [["00412", 1], [None, 2], ["21005", 3]]


def test_a_table_laid_out_by_row():
    [table] = tables("name,Ann,Bo,Cy / age,31,40,22 / city,Oslo,Rome,Bern / member,true,false,true")
    assert records(table)[1] == ["Bo", 40, "Rome", False]
    assert table.address(1, table.column("city")) == "s!C3"
    assert not tables("item,Jan,Feb / tea,1,2 / rye,3,4")[0].by_row


def test_declared_tables_keep_their_bounds_and_names():
    declared = (DeclaredTable("left", parse_area("A1:B3")), DeclaredTable("right", parse_area("C1:C2")))
    found = tables("a,b,c / 1,2,3 / 4,5, / Total,7,", tables=declared)
    assert [(table.name, table.frame.shape) for table in found] == [("left", (2, 2)), ("right", (1, 1))]


def test_a_named_range_is_the_table():
    drawing = f"{SALES} / Total,16,7.75"
    assert outline(tables(drawing, ReadOptions(ranges=("'S'!A:B",)))) == [(["city", "units"], [2, 3, 4, 5])]
    assert len(tables(drawing, ReadOptions(ranges=("other!A:B",)))[0]) == 3
    with pytest.raises(BadInput, match="s!H1:J9 is empty"):
        tables(drawing, ReadOptions(ranges=("H1:J9",)))


@pytest.mark.parametrize("column", [1, 16_384])
def test_a_stray_far_cell_is_no_record(column):
    grid = Grid.from_rows([HEAD.split(","), *RECORDS]).plus([Strip(column, pd.Series([7], index=[1_048_576]))])
    [table] = find_tables(Sheet("s", grid), ReadOptions())
    assert records(table) == RECORDS


CELLS = st.sampled_from(
    ["", "", "", " ", "a", "b c", "Total", "x:", "NA", "1", "2020", "2021", "1,5", "3 May 2024", 2.5, True]
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(CELLS, max_size=6), max_size=9), st.booleans())
def test_tables_never_overlap_and_point_at_their_cells(rows, untyped):
    sheet = Sheet("s", Grid.from_rows(rows), structure=Structure(untyped=untyped))
    seen = set()
    for table in find_tables(sheet, ReadOptions()):
        assert table.frame.columns.is_unique
        assert (np.diff(table.lines) > 0).all()
        for column in table.columns:
            for line, raw in zip(table.lines, column.raw, strict=True):
                place = table.place(line, column)
                assert place not in seen
                seen.add(place)
                assert sheet.grid.value(*place) == raw


@pytest.mark.parametrize(
    "second",
    [
        "item,place,stock,weight / nut,Oslo,30,2.5 / pin,Rome,3,2",
        "item,place,stock / nut,x,30 / pin,y,3",
        "item,stock,price / nut,30,2.5 / pin,3,2",
    ],
)
def test_tables_stacked_with_no_empty_row(second):
    names = second.split(" / ")[0].split(",")
    assert outline(tables(f"{SALES} / {second}", untyped=True)) == [(HEAD.split(","), [2, 3, 4]), (names, [6, 7])]


def test_remarks_among_records_start_no_table():
    [table] = tables(f"{SALES} / Graz,sick,away / Linz,1,2 / Pisa,3,4 / Nice,5,6", untyped=True)
    assert (len(table), table.by_row) == (7, False)


@pytest.mark.parametrize(
    "drawing",
    [
        "Account,Main / Currency,EUR / name,city,team / Ann,Oslo,x / Bob,Rome,y / Eve,Rome,x",
        "Account,Main,Year,2024 / Currency,EUR,Month,5 / name,day,team,n / "
        "Ann,2024-01-02,x,1 / Bob,2024-01-02,y,3 / Eve,2024-01-03,x,4",
    ],
)
def test_labelled_values_right_above_the_header(drawing):
    [table] = tables(drawing, untyped=True)
    assert (table.columns[0].name, table.lines.tolist()) == ("name", [4, 5, 6])


@both_sources
@pytest.mark.parametrize("label", ["Total {},", "{} subtotal,", ",Subtotal", "Summe {},"])
def test_subtotals_speak_for_one_that_a_gap_has_spoiled(label, untyped):
    staff, site = label.format("staff"), label.format("site")
    drawing = f"kind,item,cost / a,x,70 / a,y, / {staff},95 / b,x,40 / b,y,8 / {site},48 / c,ads,5 / c,web,6"
    [table] = tables(drawing, untyped=untyped)
    assert (table.total_lines, len(table)) == ((4, 7), 6)


def test_a_name_that_starts_with_total_is_a_record():
    [table] = tables("film,seats / Alien,70 / Heat,31 / Total Recall,95 / Jaws,40 / Up,8")
    assert (table.total_lines, len(table)) == ((), 5)


def test_the_headings_of_sections_are_no_records():
    [table] = tables(
        "item,Q1,Q2 / Staff / pay,7,8 / trips,2,3 / Subtotal,9,11 / Site / rent,4,4 / power,1,2 / Subtotal,5,6"
    )
    assert (table.heading_lines, table.lines.tolist()) == ((2, 6), [3, 4, 7, 8])
    waiting = "item,Q1,Q2 / pay,7,8 / trips / rent,4,4 / power,1,2"
    assert tables(waiting)[0].heading_lines == ()
    assert tables(waiting, bold={1: np.array([3])})[0].heading_lines == (3,)


def test_a_title_over_a_labelled_date_is_no_table():
    merged = (parse_area("A1:C1"),)
    [table] = tables(f"Sales by city / Printed:,2026-04-02 / / {SALES}", merged=merged, bold={1: np.array([1])})
    assert table.frame.to_numpy().tolist() == RECORDS
