"""Tables and sketches that are tiny, wide, large, mixed or senseless."""

import datetime
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from benchmarks.shop import shop
from cellogic.core.knowledge import book_database
from cellogic.core.signature import Signature
from cellogic.engines import Deadline, Term, ask
from cellogic.tasks.select.model import Selection

MIXED = [1, 5.5, -3, 12, 100, "n/a", "x1", "-", "1.2.3", None, True, False, datetime.time(9, 30)]
MIXED += [datetime.date(2020, 1, 15), datetime.datetime(2021, 3, 1, 8)]


@pytest.mark.parametrize(
    ("test", "rows"),
    [
        (Term("equal", 1), [0]),
        (Term("equal", True), [10]),
        (Term("one_of", [5.5, "n/a"]), [1, 5]),
        (Term("at_least", 5), [1, 3, 4]),
        (Term("both", Term("at_least", -5), Term("less_than", 12)), [0, 1, 2]),
        (Term("at_least", datetime.date(2020, 6, 1)), [14]),
        (Term("less_than", datetime.time(10)), [12]),
        (Term("during", Term("year", 2020)), [13]),
        (Term("during", datetime.date(2021, 3, 1)), [14]),
        (Term("contains", "1"), [6, 8]),
        ("blank", [9]),
    ],
    ids=str,
)
def test_sql_and_prolog_agree_on_a_mixed_column(test, rows):
    book = cl.Workbook({"data": pd.DataFrame({"n": range(len(MIXED)), "a": MIXED})})
    engines = [sqlite3.connect(":memory:"), duckdb.connect()]
    for engine in engines:
        engine.execute("CREATE TABLE data (n INTEGER, a TEXT)")
        engine.executemany(
            "INSERT INTO data VALUES (?, ?)", [(n, v if v is None else str(v)) for n, v in enumerate(MIXED)]
        )
    condition, others = Term("value", "a", test), sorted(set(range(len(MIXED))) - set(rows))
    for conditions, expected in (([condition], rows), ([Term("not", condition)], others)):
        query = Term("query", "data", [conditions], [])
        model = Selection([query], {"data": Signature.of(book.table())}, {"data": ["n"]})
        assert model.apply(book).frame["n"].tolist() == expected
        for engine in engines:
            assert [n for (n,) in engine.execute(model.sql).fetchall()] == expected


def test_a_period_is_found_among_dates_with_stray_words():
    days = [datetime.date(2020 + n % 5, 1 + n % 12, 1 + n % 28) if n % 7 else "pending" for n in range(200)]
    result = cl.select(pd.DataFrame({"due": days}), wanted=[4, 39, 94, 144, 199], unwanted=[2, 3, 5])
    assert result.model.explain() == "Select the rows of data where due is in 2022."


@pytest.mark.parametrize(("frame", "rows"), [({"a": [1], "b": ["x"]}, 1), ({"a": [None] * 4}, 4)])
def test_one_row_or_only_blanks_selects_everything(frame, rows):
    assert len(cl.select(pd.DataFrame(frame), wanted=2).frame) == rows


def test_wanting_all_rows_needs_no_condition():
    assert cl.select(pd.DataFrame({"a": [1, 2, 3]}), wanted=[2, 3, 4]).model.explain() == "Select every row of data."


def test_a_flag_is_compared_for_equality_on_one_line():
    frame = pd.DataFrame({f"note {n}": "" for n in range(30)} | {"active": [int(n % 9 > 0) for n in range(90)]})
    model = cl.select(frame, wanted=[2, 38, 83], unwanted=[3]).model
    assert model.explain() == "Select the rows of data where active is 0."
    assert len(model.prolog.splitlines()) == 2


def test_a_row_number_is_in_the_only_colored_table():
    tables = {"shops": pd.DataFrame({"city": ["Oslo", "Rome"]}), "tubs": pd.DataFrame({"flavor": list("abcab")})}
    book = cl.Workbook(tables).paint("blue", "tubs!A2")
    result = cl.select(book, wanted=3, unwanted="A4")
    assert result.table is book.tables["tubs"] and list(result.frame.index) == [0, 1, 3, 4]


def test_a_sampled_table_does_not_favor_leaving_out_just_the_red_rows():
    tables = shop(100_000, seed=100_000)
    del tables["lines"]
    returned = tables["orders"]["status"] == "returned"
    blue, red = (list(returned[rows].sample(3, random_state=1).index + 2) for rows in (returned, ~returned))
    result = cl.select(cl.Workbook(tables), table="orders", wanted=blue, unwanted=red)
    assert result.model.explain() == 'Select the rows of orders where status is "returned".'


def test_no_path_leads_down_from_a_parent_that_half_the_rows_share():
    def tables_reached(rentals):
        tables = {
            "store": {"store_id": [1, 2]},
            "customer": {"customer_id": range(1, 41), "store_id": [1, 2] * 20},
            "rental": {"rental_id": range(1, rentals + 1), "store_id": [1, 2] * (rentals // 2)},
        }
        book = cl.Workbook({name: pd.DataFrame(columns) for name, columns in tables.items()})
        return str(ask("select/features", Term("table_tree", book_database(book), "customer"), Deadline(20)).value)

    assert "node(rental" in tables_reached(20)
    assert "node(rental" not in tables_reached(2000)


def test_a_rule_for_random_colors_comes_with_a_warning():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 1000, (300, 3)), columns=list("abc"))
    rows = (rng.permutation(300) + 2).tolist()
    assert any("by chance" in note for note in cl.select(frame, wanted=rows[:15], unwanted=rows[15:30]).notes)
    high, low = (list(frame.index[side][:15] + 2) for side in (frame["a"] > 500, frame["a"] <= 500))
    assert not any("by chance" in note for note in cl.select(frame, wanted=high, unwanted=low).notes)


def test_running_out_of_time_names_the_limit_that_was_given():
    with pytest.raises(cl.OutOfTime, match=r"limit of 0\.002 s"):
        cl.select(cl.Workbook(shop(5000)), table="orders", wanted=[2, 900], timeout=0.002)
