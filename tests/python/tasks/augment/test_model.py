import json
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest

import cellogic as cl

EVERY_KIND = (
    "towns.wealth",
    "people.title",
    "orders.customer_id (count)",
    "orders.amount (mean)",
    "orders.amount (min)",
    "orders.status (count of it's lost)",
    "products.price (sum)",
    "products.price (max)",
)


@pytest.fixture(scope="module")
def untidy(shop_tables):
    """Keys that are blank, unknown or spelled otherwise, and a table that lists some rows twice."""
    customers, shops, people = (shop_tables[name].copy() for name in ("customers", "shops", "people"))
    customers["shop_id"] = customers.shop_id.astype("Int64")
    customers.loc[:1, "shop_id"] = [None, 999]
    people["customer_id"] = " " + people.customer_id.str.lower()
    orders = shop_tables["orders"].copy()
    orders.loc[::2, "status"] = orders.status[::2].str.upper() + " "
    shops = pd.concat([shops, shops.head(2)], ignore_index=True)
    tables = shop_tables | {"customers": customers, "shops": shops, "orders": orders, "people": people.iloc[5:]}
    return tables, cl.augment(cl.Workbook(tables), target="churn").keep(*EVERY_KIND)


def assert_same(rows, result):
    wanted = result.frame[[feature.name for feature in result.model.features]]
    got = pd.DataFrame([row[-wanted.shape[1] :] for row in rows], columns=wanted.columns).replace("", None)
    for name, cells in wanted.items():
        if name == "people.title":
            assert got[name].fillna("").tolist() == cells.fillna("").tolist()
        else:
            np.testing.assert_allclose(got[name].astype(float), cells.astype(float), err_msg=name)


def rule_goal(result):
    return f"""use_module(library(cellogic/augment/joins)), use_module(library(http/json)),
        length(Cells, {len(result.model.features)}), Goal =.. [augmented_customers, _|Cells],
        findall(Cells, Goal, Rows), json_write(current_output, Rows)"""


def test_sql_gives_the_frame_in_sqlite_and_duckdb(untidy):
    tables, result = untidy
    lite, duck = sqlite3.connect(":memory:"), duckdb.connect(config={"threads": 1})
    for name, frame in tables.items():
        frame.to_sql(name, lite, index=False)
        duck.from_df(frame).create(name)
    for database in (lite, duck):
        assert_same(database.execute(result.model.sql).fetchall(), result)
        database.close()


def test_the_rule_gives_the_frame_in_plain_prolog(untidy, swipl, tmp_path):
    tables, result = untidy
    cl.kb(cl.Workbook(tables)).add(result.model).save(tmp_path / "kb.pl")
    assert_same(json.loads(swipl(rule_goal(result), tmp_path / "kb.pl")), result)


@pytest.mark.parametrize("spelled", [str, str.lower])
def test_a_path_ends_where_a_row_is_missing_in_the_rule_too(shop_tables, swipl, tmp_path, spelled):
    """The orders are reached by the key of people, who lack some of the customers."""
    people = shop_tables["people"].iloc[20:].assign(customer_id=lambda frame: frame.customer_id.map(spelled))
    book = cl.Workbook({name: shop_tables[name] for name in ("customers", "orders")} | {"people": people})
    result = cl.augment(book, target="churn").add_relationship("people.customer_id", "orders.customer_id")
    result = result.remove_relationship("customers.customer_id", "orders.customer_id")
    result = result.drop(*(feature.name for feature in result.model.features)).keep(EVERY_KIND[2])
    assert [join.table for join in result.model.joins] == ["people", "orders"]
    cl.kb(book).add(result.model).save(tmp_path / "kb.pl")
    assert_same(json.loads(swipl(rule_goal(result), tmp_path / "kb.pl")), result)


def test_a_value_is_counted_however_it_is_typed(untidy, shop_tables):
    lost = (shop_tables["orders"].status == "it's lost").sum()
    assert untidy[1].frame["orders.status (count of it's lost)"].sum() == lost


def test_keys_that_find_no_row_are_doubts(untidy):
    _, result = untidy
    assert result.frame["towns.wealth"].isna().tolist()[:3] == [True, True, False]
    assert [doubt.cell for doubt in result.doubts if doubt.reason.startswith("shops has no row")] == ["customers!B3"]


def test_a_saved_model_replays_on_new_rows(untidy, tmp_path):
    tables, result = untidy
    result = result.keep("orders.day (max)")
    result.model.save(tmp_path / "model.pl")
    loaded = cl.load(tmp_path / "model.pl")
    assert (loaded.sql, loaded.prolog) == (result.model.sql, result.model.prolog)
    rows = tables["customers"].iloc[[7, 3, 1], [1, 0]].rename(columns=str.upper)
    wanted = result.frame.iloc[[7, 3, 1], 4:].reset_index(drop=True)
    last = tables["orders"].groupby("customer_id").day.max()
    assert wanted["orders.day (max)"].tolist() == last.reindex(rows.CUSTOMER_ID).tolist()
    for replayed in (
        result.model.apply(rows),
        loaded.apply(rows, tables=cl.Workbook(tables)),
        loaded.apply(cl.Workbook(tables | {"customers": rows})),
    ):
        pd.testing.assert_frame_equal(replayed.frame.iloc[:, 2:], wanted, check_dtype=False)
    assert result.model.apply(rows.head(0)).frame.shape == (0, 2 + wanted.shape[1])
    with pytest.raises(cl.BadInput, match="needs the table"):
        loaded.apply(rows)


def test_replay_never_multiplies_rows(result, shop_tables):
    towns = pd.concat([shop_tables["towns"], shop_tables["towns"].head(1).assign(wealth=0)])
    with pytest.raises(cl.BadInput, match="towns!A32 repeats a key"):
        result.model.apply(cl.Workbook(shop_tables | {"towns": towns}))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wealth, value", "wealth, halt", "not of a form"),
        ("wealth, value", "money, value", "does not declare"),
        ("amount, sum", "amount, value", "does not suit"),
        ("from(shops", "from(malls", "before joining"),
    ],
)
def test_a_damaged_model_is_refused(result, tmp_path, old, new, message):
    result.model.save(path := tmp_path / "model.pl")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(cl.BadInput, match=message):
        cl.load(path)


def test_equal_rows_of_a_counted_table_each_count_on_new_data():
    rng = np.random.default_rng(0)
    calls = rng.integers(1, 7, 60)
    shops = pd.DataFrame({"shop_id": range(60), "cones": 10 * calls + rng.normal(size=60)})
    visits = pd.DataFrame({"shop_id": np.repeat(range(60), calls), "paid": rng.integers(1, 99, calls.sum())})
    learned = cl.augment(cl.Workbook({"shops": shops, "visits": visits}), target="cones")
    names = ["visits.shop_id (count)", "visits.paid (sum)"]
    today = cl.Workbook({"shops": shops[:2], "visits": pd.DataFrame({"shop_id": [0, 0, 1], "paid": [5, 5, 7]})})
    assert learned.keep(*names).model.apply(today).frame[names].to_numpy().tolist() == [[2, 10], [1, 7]]
