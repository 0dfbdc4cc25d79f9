import datetime
import sqlite3
from contextlib import closing

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import cellogic as cl
from cellogic.cells.sheet import DeclaredKey

SHOP = '''
CREATE TABLE "a ""maker""" (Id INTEGER PRIMARY KEY AUTOINCREMENT, zip TEXT, logo BLOB);
CREATE TABLE item (maker REFERENCES "A ""MAKER""", n INTEGER, note, gone REFERENCES nowhere, PRIMARY KEY (n, maker));
CREATE VIEW everything AS SELECT * FROM item;
INSERT INTO "a ""maker""" VALUES (1, '007', x'00ff');
INSERT INTO item VALUES (1, 1234567890123456789, 'x', NULL), (1, NULL, 2.5, NULL);
'''


@pytest.fixture
def shop(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop #1?.sqlite")) as database:
        database.executescript(SHOP)
    return tmp_path / "shop #1?.sqlite"


def test_sqlite(shop):
    book = cl.read(shop)
    assert list(book.tables) == ['a "maker"', "item"]
    assert book.tables['a "maker"'].frame.iloc[0].tolist() == [1, "007", "00ff"]
    assert book.tables["item"].frame["n"][0] == 1234567890123456789
    assert book.tables["item"].frame["note"].tolist() == ["x", 2.5]
    keys = DeclaredKey(("n", "maker")), DeclaredKey(("maker",), 'a "maker"', ("Id",))
    assert book.sheets["item"].structure.keys == keys


def test_keys_follow_their_tables_in_a_folder(shop):
    assert cl.read(shop.parent).sheets["shop #1? item"].structure.keys[1].parent == 'shop #1? a "maker"'


def test_sqlite_cut_short(shop):
    shop.write_bytes(shop.read_bytes()[:5000])
    with pytest.raises(cl.BadInput, match="malformed"):
        cl.read(shop)


def test_parquet(tmp_path):
    columns = {
        "id": [1234567890123456789, None],
        "zip": pa.array(["007", "NA"]).dictionary_encode(),
        "share": pa.array([0.1, 2], pa.float32()),
        "day": [datetime.date(2024, 2, 29), None],
        "tags": [[1, 2], None],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "t.parquet")
    first = cl.read(path).tables["t"].frame.astype(object).iloc[0].tolist()
    assert [*first[:3], str(first[3])[:10], first[4]] == [1234567890123456789, "007", 0.1, "2024-02-29", "[1, 2]"]
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(cl.BadInput, match="cut short"):
        cl.read(path)


def test_an_unnamed_pandas_index_is_no_column(tmp_path):
    pd.DataFrame({"a": [1, 2, 3]}, index=[7, 3, 4]).to_parquet(tmp_path / "t.parquet")
    assert cl.read(tmp_path / "t.parquet").tables["t"].frame.to_dict("list") == {"a": [1, 2, 3]}
