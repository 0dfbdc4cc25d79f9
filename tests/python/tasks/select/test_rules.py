"""Each kind of rule is learned, and its Prolog, its SQL and its saved form select the same rows."""

import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from benchmarks.selection import correct, true_rows
from benchmarks.shop import QUERIES, shop

TABLES = shop(400)
MORE = [
    ("orders", "substr(ordered, 6, 2) = '12'"),
    ("orders", "ordered >= '2023-04-01' AND ordered < '2023-07-01'"),
    ("orders", "order_id IN (SELECT order_id FROM lines WHERE quantity >= 20 AND discount = 0.05)"),
    ("customers", "customer_id NOT IN (SELECT customer_id FROM orders WHERE channel = 'web')"),
    ("products", "name LIKE 'S%'"),
]
CASES = QUERIES + MORE


@pytest.fixture(scope="module")
def book():
    return cl.Workbook(TABLES)


@pytest.fixture(scope="module")
def databases():
    lite, duck = sqlite3.connect(":memory:"), duckdb.connect()
    for name, frame in TABLES.items():
        numbered = frame.assign(position=range(len(frame)))
        numbered.to_sql(name, lite, index=False)
        duck.register(name, numbered)
    yield lite, duck
    lite.close()
    duck.close()


@pytest.mark.parametrize(
    ("case", "truth"), list(zip(CASES, true_rows(TABLES, CASES), strict=True)), ids=map(str, CASES)
)
def test_a_few_corrections_reach_the_query(book, databases, tmp_path, case, truth):
    table, results = case[0], []

    def learn(table, wanted, unwanted):
        result = cl.select(book, table=table, wanted=np.add(wanted, 2), unwanted=np.add(unwanted, 2))
        assert set(wanted) <= set(result.frame.index)
        assert not set(unwanted) & set(result.frame.index)
        results.append(result)
        return result.frame.index.to_numpy()

    assert correct(learn, table, len(TABLES[table]), truth, seed=1)[0] == 1
    for result in results:
        for database in databases:
            assert sorted(row[-1] for row in database.execute(result.model.sql).fetchall()) == list(result.frame.index)
    model = results[-1].model
    assert sorted(cl.kb(book).add(model).query(f"selected_{table}(Row)")["Row"].unique() - 2) == list(truth)
    model.save(tmp_path / "rule.pl")
    loaded = cl.load(tmp_path / "rule.pl")
    assert (loaded.prolog, loaded.sql, loaded.explain()) == (model.prolog, model.sql, model.explain())
    assert list(loaded.apply(book).frame.index) == list(truth)


def test_random_colors_are_honored_and_the_sql_agrees(book, databases):
    rng = np.random.default_rng(0)
    for table in ["orders", "customers", "products", "lines"] * 3:
        rows = rng.choice(len(TABLES[table]), rng.integers(2, 12), replace=False)
        result = cl.select(book, table=table, wanted=rows[::2] + 2, unwanted=rows[1::2] + 2)
        assert set(rows) & set(result.frame.index) == set(rows[::2])
        for database in databases:
            assert sorted(row[-1] for row in database.execute(result.model.sql).fetchall()) == list(result.frame.index)


def test_joins_reach_three_deep():
    ids = np.arange(1, 41)
    book = cl.Workbook(
        {
            "desk": pd.DataFrame({"desk_id": np.arange(200), "room_id": np.arange(200) * 7 % 40 + 1}),
            "room": pd.DataFrame({"room_id": ids, "house_id": ids % 20 + 1}),
            "house": pd.DataFrame({"house_id": ids[:20], "town_id": ids[:20] % 10 + 1}),
            "town": pd.DataFrame({"town_id": ids[:10], "coast": ["yes"] * 3 + ["no"] * 7}),
        }
    )
    rooms = book.tables["desk"].frame.room_id
    coastal = rooms.index[(rooms % 20 + 1) % 10 < 3]
    result = cl.select(book, table="desk", wanted=coastal[:7] + 2, unwanted=rooms.index.difference(coastal)[:4] + 2)
    assert result.model.explain() == """Select the rows of desk where its room's house's town's coast is "yes"."""
    assert list(result.frame.index) == list(coastal)


def test_thousands_of_related_rows_do_not_blow_up_the_lgg():
    rng = np.random.default_rng(0)
    visits = pd.DataFrame({"site_id": np.arange(36_000) % 12 + 1, "page": rng.choice(list("abcdefgh"), 36_000)})
    visits.loc[[0, 1, 2, 3], "page"] = "admin"
    book = cl.Workbook({"site": pd.DataFrame({"site_id": range(1, 13), "name": list("qwertyuiopas")}), "visit": visits})
    result = cl.select(book, table="site", wanted=[2, 3, 5], unwanted=[8, 11])
    assert 'page is "admin"' in result.model.explain()
    assert (result.status, list(result.frame.index)) == ("finished", [0, 1, 2, 3])


def test_odd_text_stays_text_in_prolog_and_sql(tmp_path):
    odd = 'x\'); DROP TABLE t; --\n\\ "é😀" %_'
    frame = pd.DataFrame({'a "b"': [odd, "p", odd, "q", odd, "r"], "select": [1, 1, 2, 2, 3, 3]})
    book = cl.Workbook({"member": frame})
    model = cl.select(book, wanted=[2, 4], unwanted=[3, 5]).model
    model.save(tmp_path / "odd.pl")
    assert list(cl.load(tmp_path / "odd.pl").apply(book).frame.index) == [0, 2, 4]
    assert len(cl.kb(book).add(model).query("selected_member(Row)")) == 3
    with duckdb.connect() as database:
        database.register("member", frame)
        assert database.execute(model.sql).fetchall() == [(odd, 1), (odd, 2), (odd, 3)]
