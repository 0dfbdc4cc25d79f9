import datetime as dt
from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellogic.cells.errors import BadInput
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Structure
from cellogic.cells.values import CellError
from cellogic.layout import typed_column
from cellogic.layout.columns import RawColumn, typed_columns

TEXT_FILE = Structure(untyped=True)
MAY_3, MAY_13 = dt.datetime(2024, 5, 3), dt.datetime(2024, 5, 13)


def column(cells, name="x", structure=TEXT_FILE, **options):
    return typed_column(name, 1, pd.Series(cells, dtype=object), structure, ReadOptions(**options))


def values(typed):
    return (
        typed.values.to_numpy(object, na_value=None).tolist()
        if typed.values.dtype == object
        else [None if pd.isna(value) else value for value in typed.values]
    )


READINGS = [
    (["1", "-2", "0"], "integer", [1, -2, 0]),
    ([" 1 ", None, "NA", "-", "#DIV/0!", "4"], "integer", [1, None, None, None, None, 4]),
    (["１２．５", "3"], "number", [12.5, 3]),
    (["$ -", "$ 5.00", "$ (3.00)"], "integer", [0, 5, -3]),
    (['="007"', '="12"'], "text", ["007", "12"]),
    (["1.0", "2.0"], "integer", [1, 2]),
    (["+5", "−3", "7-"], "integer", [5, -3, -7]),
    (["1.5", ".25", "1e-3", "2E3"], "number", [1.5, 0.25, 0.001, 2000]),
    (["0.30000000000000004", "+1.2345678901234567"], "number", [0.30000000000000004, 1.2345678901234567]),
    (["1.5", "-inf"], "number", [1.5, -float("inf")]),
    (["4,75", "1.249,90", "1.000"], "number", [4.75, 1249.9, 1000]),
    (["1,234,567", "1,000"], "integer", [1234567, 1000]),
    (["1 234,5", "12\u202f000"], "number", [1234.5, 12000]),
    (["1'234.50", "12,34,567.25"], "number", [1234.5, 1234567.25]),
    (["$1,200", "($300)", "-$5", "$-6"], "integer", [1200, -300, -5, -6]),
    (["12,50 €", "-3,00 €"], "number", [12.5, -3]),
    (["EUR 5", "EUR 7.5"], "number", [5, 7.5]),
    (["7%", "12.3 %", "(1.1%)"], "number", [0.07, 0.123, -0.011]),
    (["1,250", "980"], "integer", [1250, 980]),
    (["0.125", "1.234"], "number", [0.125, 1.234]),
    (["TRUE", "false", None, "NA"], "boolean", [True, False, None, None]),
    (["1", "2.5", "pending", "4"], "mixed", [1, 2.5, "pending", 4]),
    (["3", "<1", "4"], "mixed", [3, "<1", 4]),
    (["2024-05-03", "n/a", "2024-05-13 00:00:00"], "date", [MAY_3, None, MAY_13]),
    (["03/05/2024", "13/05/2024"], "date", [MAY_3, MAY_13]),
    (["5/3/24", "5/13/24"], "date", [MAY_3, MAY_13]),
    (["03.05.2024"], "date", [MAY_3]),
    (["3 May 2024", "May 13th, 2024", "03-MAY-24", "13MAY2024"], "date", [MAY_3, MAY_13] * 2),
    (["Friday, May 3, 2024", "13. Mai 2024", "2024/5/3", "2024年5月13日"], "date", [MAY_3, MAY_13] * 2),
    (
        ["5/13/2024 12:05 AM", "5/3/2024 1:00:30 pm"],
        "datetime",
        [MAY_13.replace(minute=5), MAY_3.replace(hour=13, second=30)],
    ),
    (["2024-05-03T00:00:00.25"], "datetime", [MAY_3.replace(microsecond=250000)]),
    (
        ["2024-05-03T02:30:00Z", "2024-05-03T00:00-02:30"],
        "datetime",
        [dt.datetime(2024, 5, 3, 2, 30, tzinfo=dt.UTC)] * 2,
    ),
    (["9999-12-31", "1500-01-01"], "date", [dt.datetime(9999, 12, 31), dt.datetime(1500, 1, 1)]),
    (["9:30", "2:15:10 PM", "9am"], "time", [dt.time(9, 30), dt.time(14, 15, 10), dt.time(9)]),
    (["25:30:00", "-0:15"], "duration", [dt.timedelta(hours=25.5), dt.timedelta(minutes=-15)]),
    ([" a ", " ", "#N/A"], "text", ["a", None, None]),
    ([None, " "], "empty", [None, None]),
]


@pytest.mark.parametrize("times", [1, 250], ids=["short", "long"])
@pytest.mark.parametrize(("cells", "kind", "wanted"), READINGS)
def test_a_column_is_read_as_a_whole(cells, kind, wanted, times):
    typed = column(cells * times)
    assert (typed.kind, values(typed), typed.ambiguity) == (kind, wanted * times, None)
    assert typed.raw.tolist() == cells * times


@pytest.mark.parametrize("times", [1, 250], ids=["short", "long"])
@pytest.mark.parametrize(
    "cells",
    [
        ["00412", "21005"],
        ["1234567890123456789", "7"],
        ["4111 1111 1111 1111"],
        ["12E3", "45E1", "100"],
        ["12", "13", "14", "12A"],
        ["NA", "NO", "KE"],
        ["NA", "NA"],
        ["None", "Mild", "null"],
        ["yes", "no"],
        ["+4915112345678", "+15551234567"],
        ["555 123 456", "601 234 567"],
        ["555-1234", "(555) 123-4567"],
        ["192.168.100.200"],
        ["1.2.10", "1.3.11"],
        ["SEPT2", "MARCH1", "DEC1"],
        ["1-2", "3/4"],
        ["0x1F", "0x20"],
        ["$5", "€5"],
        ["CAD101", "CAD102"],
        ["1.5", "2,5"],
        ["13/01/2024", "01/13/2024"],
        ["2024-02-30", "2024-02-01"],
        ["2024-05-03T10:00Z", "2024-05-03T10:00"],
        ["١٢", "３"],
    ],
    ids=str,
)
def test_codes_stay_text(cells, times):
    typed = column(cells * times)
    assert (typed.kind, values(typed)) == ("text", cells * times)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("ZipCode", ["21005", "90210"], "text"),
        ("phone_number", ["5551234567"], "text"),
        ("phone sales", ["5551"], "integer"),
        ("version", ["1.10", "1.1"], "text"),
        ("order date", ["20240503"], "date"),
        ("Due date", ["45306"], "date"),
        ("Sales to date", ["45306"], "integer"),
        ("order", ["20240503"], "integer"),
    ],
)
def test_the_header_tells_codes_from_quantities(name, cells, kind):
    assert column(cells, name).kind == kind


def test_serial_numbers_count_days_as_a_spreadsheet_does():
    assert values(column(["45415.5", None], "date")) == [MAY_3.replace(hour=12), None]


def test_one_late_cell_counts():
    assert column([*map(str, range(5000)), "007", "8"]).kind == "text"
    assert column(["01/02/2024"] * 5000 + ["13/02/2024", "01/02/2024"]).values[0] == dt.datetime(2024, 2, 1)


def test_a_rare_slip_does_not_make_a_column_text():
    assert values(column(["1.5"] * 30 + ["1..5"]))[-2:] == [1.5, "1..5"]
    assert values(column(["2024-05-03"] * 30 + ["2024-02-30"]))[-2:] == [MAY_3, "2024-02-30"]


def test_whole_numbers_with_gaps_stay_integers():
    assert column(["1", None]).values.dtype == "Int64"
    assert column([1.0, None], structure=Structure()).values.dtype == "Int64"


def test_an_ambiguous_column_names_the_option_that_settles_it():
    with pytest.raises(BadInput, match=r"'due'.*'01/02/2024'.*--dayfirst"):
        column(["01/02/2024"], "due").require_unambiguous()
    assert "--decimal" in column(["1.234"]).ambiguity
    for typed, wanted in [
        (column(["01/02/2024"], dayfirst=True), dt.datetime(2024, 2, 1)),
        (column(["01/02/2024"], dayfirst=False), dt.datetime(2024, 1, 2)),
        (column(["02/02/2024"]), dt.datetime(2024, 2, 2)),
        (column(["1.234"], decimal=","), 1234),
        (column(["1,234"], decimal=","), 1.234),
    ]:
        assert (values(typed), typed.ambiguity) == ([wanted], None)


def test_other_columns_settle_an_ambiguous_one_if_they_agree():
    def first(*cells):
        raws = [RawColumn(f"c{n}", n, pd.Series([cell], dtype="str")) for n, cell in enumerate(cells)]
        typed = typed_columns(raws, TEXT_FILE, ReadOptions())[0]
        return "ambiguous" if typed.ambiguity else typed.values[0]

    assert first("1.234", "2,5") == 1234
    assert first("1.234", "2.5") == 1.234
    assert first("1.234", "2.5", "2,5") == "ambiguous"
    assert first("03/05/2024", "13/05/2024") == first("05/03/2024", "05/13/2024") == MAY_3


@pytest.mark.parametrize(
    ("cells", "kind", "wanted"),
    [
        ([1.0, "2", "n/a", CellError("#REF!")], "integer", [1, 2, None, None]),
        ([1.5, 2.0, "soon"], "mixed", [1.5, 2, "soon"]),
        ([1.5, "３"], "number", [1.5, 3]),
        ([1.5, "3", "soon"], "mixed", [1.5, 3, "soon"]),
        ([21005.0, "00412"], "text", ["21005", "00412"]),
        ([12.0, 13.0, "12A"], "text", ["12", "13", "12A"]),
        ([12.0, "NA", "NO", "KE"], "text", ["12", "NA", "NO", "KE"]),
        ([dt.date(2024, 5, 3), "13/05/2024"], "date", [MAY_3, MAY_13]),
        (["a", CellError("#N/A")], "text", ["a", None]),
        ([CellError("#N/A")], "mixed", [CellError("#N/A")]),
        ([True, None], "boolean", [True, None]),
        ([True, 2.0], "mixed", [True, 2]),
        ([2**62 + 1, None], "integer", [2**62 + 1, None]),
        ([Decimal("1.5"), Decimal(2)], "number", [1.5, 2]),
    ],
)
def test_cells_of_a_workbook(cells, kind, wanted):
    typed = column(cells, structure=Structure())
    assert (typed.kind, values(typed)) == (kind, wanted)


def test_text_from_python_stays_text():
    verbatim = Structure(verbatim=True)
    assert values(column([" 1", "2"], structure=verbatim)) == [" 1", "2"]
    assert values(column([1, "2", "NA"], structure=verbatim)) == [1, "2", "NA"]


def test_numbers_leave_out_the_stray_word():
    assert pd.Series(column(["1", "soon", "3"]).numbers).fillna(0).tolist() == [1, 0, 3]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_formatted_amounts_come_back(cents, marks):
    texts = [f"{n / 100:,.2f}".translate(str.maketrans(",.", marks)) for n in cents]
    assert values(column(texts)) == [n / 100 for n in cents]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d %H:%M"]),
)
def test_dates_come_back_or_are_called_ambiguous(days, spelling):
    typed = column([day.strftime(spelling) for day in days])
    assert typed.kind == "date"
    assert typed.ambiguity or typed.values.dt.date.tolist() == days
