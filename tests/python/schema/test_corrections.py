import gc
import sqlite3
import weakref
from contextlib import closing

import pandas as pd
import pytest

import cellogic as cl


@pytest.fixture
def book():
    orders = {"id": [1, 2, 3, 4], "customer_id": [1, 1, 2, 2], "how": [1, 2, 2, 1], "note": list("wxyz")}
    tables = {"orders": orders, "customers": {"id": [1, 2]}, "v1.boats": {"id": [1, 2], "size, m": [70, 80]}}
    return cl.Workbook({name: pd.DataFrame(columns) for name, columns in tables.items()})


def links(book):
    return [str(key) for key in book.schema.foreign_keys]


def test_the_user_sees_each_link_with_its_reason(book):
    reason = "named after customers; 2 of 2 values match"
    assert list(book.schema.graph.edges(data="reason")) == [("orders", "customers", reason)]
    assert list(book.schema.graph) == ["orders", "customers", "v1.boats"]
    assert str(book.schema).splitlines()[:2] == ["orders: key id", f"  orders.customer_id -> customers.id  ({reason})"]


def test_corrections_make_a_new_workbook_and_outlast_paint_and_edits(book):
    corrected = book.link("Orders.HOW", "v1.boats.id").unlink("orders.customer_id")
    edited = corrected.paint("blue", "orders!A2").with_sheet(book.sheets["orders"])
    assert links(corrected) == links(edited) == ["orders.how -> v1.boats.id"]
    assert links(book) == ["orders.customer_id -> customers.id"]
    assert links(corrected.without_sheet("v1.boats")) == []


def test_a_link_replaces_the_one_found_and_can_be_undone(book):
    relinked = book.link("orders.customer_id", "v1.boats.id")
    assert links(relinked) == ["orders.customer_id -> v1.boats.id"]
    assert links(relinked.unlink("orders.customer_id")) == []


def test_a_link_of_two_columns(book):
    linked = book.link("orders.id, how", "orders.how,customer_id")
    assert "orders.id,how -> orders.how,customer_id" in links(linked)
    assert links(linked.unlink("orders.how,id")) == links(book)


@pytest.mark.parametrize(
    ("child", "parent", "message"),
    [
        ("how", "customers.id", "names no table and column"),
        ("order.how", "customers.id", "no table 'order'"),
        ("orders.why", "customers.id", "no column 'why'"),
        ("orders.how,id", "customers.id", "as many columns"),
        ("orders.id", "orders.id", "itself"),
        ("orders.note", "customers.id", "never equal"),
        ("orders.how", "v1.boats.size, m", "no value in common"),
    ],
)
def test_a_link_that_cannot_hold_is_refused(book, child, parent, message):
    with pytest.raises(cl.BadInput, match=message):
        book.link(child, parent)


def test_unlinking_what_is_not_linked_lists_the_links(book):
    with pytest.raises(cl.BadInput, match=r"orders\.customer_id -> customers\.id"):
        book.unlink("orders.how")


def test_the_schema_is_found_once_and_freed_with_the_tables(book):
    own = cl.Workbook({"t": pd.DataFrame({"id": [1]})})
    schema, table = weakref.ref(own.paint("red", "t!A2").schema), weakref.ref(own.tables["t"])
    assert own.schema is schema()
    del own
    gc.collect()
    assert schema() is None
    assert table() is None


def test_declared_keys_need_no_evidence_and_overrule_it(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.sqlite")) as database:
        database.executescript("""
            create table boats (size int, nr int primary key);
            create table customers (id int primary key);
            create table orders (id int primary key, customer_id int references BOATS);
            insert into boats values (7, 1), (8, 2);
            insert into customers values (1), (2);
            insert into orders values (1, 1), (2, 2), (3, 2);
        """)
    book = cl.read(tmp_path / "shop.sqlite")
    assert [(str(key), key.reason) for key in book.schema.foreign_keys] == [
        ("orders.customer_id -> boats.nr", "declared")
    ]
    assert book.schema.keys["boats"] == (("nr",),)
    assert links(book.unlink("orders.customer_id")) == []
