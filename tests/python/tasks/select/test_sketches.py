"""What colors mean to `select`, and what it gives back."""

import sqlite3

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from benchmarks.shop import shop

FLAVORS, CITIES = ["Vanilla", "Chocolate", "Banana", "Mint", "Lemon"], ["Florence", "Oslo", "Bern", "Porto"]


@pytest.fixture(scope="module")
def ice_cream():
    """Sales, and the providers of each flavor in each city, as in the VisualSynth chapter (Gautrais et al.)."""
    rng = np.random.default_rng(3)
    sales = pd.DataFrame([(flavor, city) for flavor in FLAVORS for city in CITIES], columns=["Type", "City"])
    sales = sales.assign(June=rng.integers(10, 90, 20) * 10, Profit=rng.choice(["YES", "NO"], 20))
    provider = sales[["Type", "City"]].loc[np.repeat(range(20), 3)].reset_index(drop=True)
    provider = provider.assign(
        Price=["Cheap", "Regular", "Expensive"] * 20, Quality=rng.choice(["Good", "Average", "Bad"], 60)
    )
    return cl.Workbook({"sales": sales, "provider": provider})


@pytest.fixture(scope="module")
def two_queries(ice_cream):
    sales, provider = (ice_cream.tables[name].frame for name in ("sales", "provider"))
    both = provider.merge(sales, how="left")
    cheap, good = (
        both.eval("Price == 'Cheap' and Profit == 'YES'"),
        both.eval("Price == 'Regular' and Quality == 'Good'"),
    )
    wanted = [*both.index[cheap][::2], *both.index[good][:5]]
    unwanted = [
        *both.query("Price == 'Cheap' and Profit == 'NO'").index[:2],
        *both.query("Price == 'Regular' and Quality != 'Good'").index[:3],
        *both.query("Price == 'Expensive' and Quality == 'Good'").index[:2],
    ]
    answers = both[cheap | good]
    sale_rows = sales.reset_index().merge(answers[["Type", "City"]].drop_duplicates())["index"]
    book = ice_cream.paint("blue", f"sales!A{sale_rows.iloc[-1] + 2}:D{sale_rows.iloc[-1] + 2}")
    book = book.paint("blue", *(f"provider!A{n + 2}:D{n + 2}" for n in wanted))
    return book.paint("pink", *(f"provider!C{n + 2}" for n in unwanted)), list(sale_rows), list(answers.index)


def test_the_two_queries_of_the_sales_and_provider_example(two_queries):
    book, sales, providers = two_queries
    result = cl.select(book)
    clauses = {" ".join(clause.split()) for clause in result.model.prolog.split(".\n")}
    assert "selected_provider(Row) :- provider(Row, Type, City, 'Cheap', _), sales(_, Type, City, _, 'YES')" in clauses
    assert "selected_provider(Row) :- provider(Row, _, _, 'Regular', 'Good')" in clauses
    assert list(result.frame.index) == sales
    assert list(cl.select(book, table="provider").frame.index) == providers
    assert {f"provider!A{n + 2}" for n in providers} <= set(result.workbook.colors)
    database = sqlite3.connect(":memory:")
    for name, table in book.tables.items():
        table.frame.to_sql(name, database, index=False)
    assert [len(database.execute(sql).fetchall()) for sql in result.model.statements.values()] == [
        len(sales),
        len(providers),
    ]
    database.close()


def test_plain_swipl_learns_the_same_query_and_selects_the_same_rows(two_queries, swipl, tmp_path):
    book, sales, providers = two_queries
    cl.kb(book).save(tmp_path / "kb.pl")
    learn = "use_module(library(cellogic)), learn_selection(user, Q), print_selection(user, Q)"
    printed = swipl(f"{learn}, selected_rows(user, Q, Rows), print(Rows)", tmp_path / "kb.pl")
    rows = f"[provider-{[n + 2 for n in providers]},sales-{[n + 2 for n in sales]}]".replace(" ", "")
    assert printed == cl.select(book).model.prolog + rows


def test_only_colored_columns_and_tables_come_back(ice_cream):
    result = cl.select(ice_cream.paint("blue", "sales!B3", "sales!B7"))
    assert result.frame.to_dict("list") == {"City": ["Oslo"] * 5}
    assert list(result.frame.index) == [1, 5, 9, 13, 17]
    assert {change.cell for change in result.changes} == {"sales!B11", "sales!B15", "sales!B19"}
    assert set(result.workbook.colors) == {f"sales!B{row}" for row in (3, 7, 11, 15, 19)}


@pytest.mark.parametrize(("cell", "rule"), [("A2", 'Type is "Vanilla"'), ("B2", 'City is "Florence"')])
def test_one_yellow_cell_asks_for_its_value(ice_cream, cell, rule):
    assert rule in cl.select(ice_cream.paint("yellow", f"sales!{cell}")).model.explain()


def test_a_colored_parent_stands_for_the_rows_below_it():
    tables = shop(200)
    book = cl.Workbook(tables).paint("blue", "categories!B3").paint("red", "products!A2:D2")
    assert tables["products"].category_id[0] != 2
    result = cl.select(book, table="products")
    assert list(result.frame.index) == list(tables["products"].query("category_id == 2").index)


def test_coloring_the_first_matches_does_not_give_a_rule_about_the_first_rows():
    orders = shop(3000)["orders"].sort_values("ordered", ignore_index=True).assign(order_id=range(3000))
    by_app = orders.index[orders.channel == "app"]
    assert list(cl.select(orders, wanted=by_app[:4] + 2).frame.index) == list(by_app)


def test_letter_case_makes_no_other_value_unless_the_colors_say_so():
    frame = pd.DataFrame({"city": ["Oslo", "Rome", "Oslo", "oslo", "Bern", "OSLO", "Oslo", "Rome"]})
    assert list(cl.select(frame, wanted=[2, 4], unwanted=[3]).frame.index) == [0, 2, 3, 5, 6]
    assert list(cl.select(frame, wanted=[2, 4], unwanted=[5]).frame.index) == [0, 2, 6]


def test_tables_that_are_not_joined_get_a_rule_each():
    pets = pd.DataFrame({"kind": ["cat", "dog"] * 4, "name": list("abcdefgh")})
    cars = pd.DataFrame({"fuel": ["gas", "gas", "volt"] * 3, "plate": list("rstuvwxyz")})
    result = cl.select(cl.Workbook({"pets": pets, "cars": cars}), wanted=["pets!A2", "pets!A4", "cars!A4", "cars!A7"])
    assert result.model.explain().splitlines() == [
        'Select the rows of pets where kind is "cat".',
        'Select the rows of cars where fuel is "volt".',
    ]


def test_doubts_hold_every_row_on_which_equally_good_rules_differ():
    frame = pd.DataFrame({"size": list("LLLLSSSSLS") + ["M"] * 6, "shade": list("xxxyxyyyyx") + ["z"] * 6})
    result = cl.select(frame, wanted=[2, 3], unwanted=[7, 8, 12])
    assert {"data!A5", "data!A6", "data!A10", "data!A11"} <= {doubt.cell for doubt in result.doubts}
    assert "settle the most" in result.doubts[0].reason
    settled = cl.select(frame, wanted=[2, 3, 4, 5, 10], unwanted=[6, 7, 8, 11, 12])
    assert (list(settled.frame.index), settled.doubts) == ([0, 1, 2, 3, 8], [])


def test_a_row_on_the_bound_is_a_doubt_although_the_sample_missed_it():
    values = np.random.default_rng(0).uniform(0, 130, 30_000).round(4)
    values[12_345] = 100
    high, low = (np.flatnonzero(rows)[:4] + 2 for rows in (values > 100, (values > 90) & (values < 100)))
    result = cl.select(pd.DataFrame({"weight": values}), wanted=high, unwanted=low)
    assert "data!A12347" in {doubt.cell for doubt in result.doubts}


def test_rows_that_nothing_tells_apart_are_named():
    with pytest.raises(cl.Conflict, match=r"Rows 2 \(wanted\) and 4 \(not wanted\) of data"):
        cl.select(pd.DataFrame({"a": [1, 2, 1], "b": ["x", "y", "x"]}), wanted=[2, 3], unwanted=[4])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "No row is marked as wanted"),
        ({"wanted": [99], "table": "sales"}, "Row 99 is not in table 'sales'"),
        ({"wanted": [2]}, "several tables"),
        ({"wanted": ["sales!Z9"]}, "not in a row of any table"),
        ({"wanted": ["sales!A2"], "columns": ["Flavor"]}, "no column 'Flavor'"),
        ({"wanted": ["sales!A2"], "unwanted": ["sales!B2"]}, "Row 2 of sales is both"),
        ({"wanted": [2.5], "table": "sales"}, "not a sheet row"),
    ],
)
def test_refusals_name_the_cause(ice_cream, options, message):
    with pytest.raises(cl.Error, match=message):
        cl.select(ice_cream, **options)


def test_blank_keys_do_not_join():
    boss = pd.DataFrame({"code": ["a", "b", None], "floor": [1, 2, 1]})
    staff = pd.DataFrame({"code": ["a", "b", "a", "b", "a", None], "name": list("uvwxyz")})
    learned = cl.Workbook({"staff": staff, "boss": boss[:2]}).link("staff.code", "boss.code")
    model = cl.select(learned, table="boss", wanted=["boss!A2", "staff!A2", "staff!A4"], unwanted=["staff!A3"]).model
    assert list(model.apply(cl.Workbook({"staff": staff, "boss": boss})).frame.index) == [0]


def test_a_second_run_corrects_the_first_through_libreoffice(ice_cream, soffice, tmp_path):
    first = cl.select(ice_cream.paint("blue", "sales!A2:D3"))
    assert list(first.frame.index) == [0, 1, 2, 3]
    first.workbook.save(tmp_path / "first.xlsx")
    saved = soffice(tmp_path / "first.xlsx", "xlsx")
    shown = openpyxl.load_workbook(saved)
    assert shown["cellogic select"]["B1"].value == 'Select the rows of sales where Type is "Vanilla".'
    assert shown["sales"]["A5"].fill.fgColor.rgb[2:] == first.workbook.colors["sales!A5"][1:]
    second = cl.select(cl.read(saved).paint("red", "sales!A4:D4"))
    assert "blue rows 2, 3 are wanted" in " ".join(second.notes)
    assert 2 not in second.frame.index


def test_a_rule_on_an_ambiguous_date_is_refused(tmp_path):
    days = [
        f"{day:02}/{month:02}/{year}" for year in (2022, 2023, 2024) for day, month in ((3, 7), (11, 2), (5, 5), (1, 9))
    ]
    (tmp_path / "days.csv").write_text("day\n" + "\n".join(days))
    with pytest.raises(cl.BadInput, match="dayfirst"):
        cl.select(tmp_path / "days.csv", wanted=[6, 7, 9], unwanted=[2, 11])
    assert len(cl.select(cl.read(tmp_path / "days.csv", dayfirst=True), wanted=[6, 7, 9], unwanted=[2, 11]).frame) == 4
