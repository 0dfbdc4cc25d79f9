"""Keys in formats that have to be learned."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from cellogic.core.grammar import checked
from cellogic.engines import Deadline, Term
from cellogic.schema import Relationship, matches, relationships
from cellogic.schema.pairing import may_be_made
from cellogic.tasks.augment.formats import SPELLING_GRAMMAR, reformatted, spelling_from_term, with_listed_keys

FIRST = pd.Series(["Ada", "Alan", "Grace", "Edsger", "Frances", "Niklaus"] * 4)
LAST = pd.Series(
    [start + end for start in ("Bar", "Kel", "Mor", "Tan") for end in ["ton", "vik", "sen", "ley", "man", "ford"]]
)
NUMBERS = pd.Series(np.arange(24) * 37 + 5)
CODES = "CUST-" + NUMBERS.astype(str).str.zfill(5)
PICKS = np.arange(48) * 7 % 24


def lake(own, written, column="customer_id"):
    visits = pd.DataFrame({"spent": PICKS / 7, column: written.to_numpy()[PICKS]})
    return cl.Workbook({"customers": pd.DataFrame({"id": own, "age": 0.5}), "visits": visits}).tables


def learned(tables, seconds=20):
    return reformatted(tables, relationships(tables), Deadline(seconds))


@pytest.mark.parametrize(
    ("own", "written", "column"),
    [
        (NUMBERS, CODES, "customer_id"),
        (CODES, NUMBERS, "customer_id"),
        (FIRST + " " + LAST, LAST + ", " + FIRST, "who"),
        (FIRST + " " + LAST, (FIRST + "." + LAST + "@mail.example").str.lower(), "who"),
    ],
)
def test_each_row_finds_its_own_parent(own, written, column):
    [each] = learned(tables := lake(own, written, column))
    ours, theirs = matches(each, tables["visits"], tables["customers"])
    assert ours.tolist() == theirs[PICKS].tolist() == PICKS.tolist()


def test_shared_names_and_chance_numbers_are_no_format():
    assert learned(lake(FIRST + " " + LAST, LAST + ", " + np.roll(FIRST, 1), "who")) == []
    assert learned(lake(NUMBERS, CODES, "ticket")) == []


def test_a_format_that_would_merge_two_keys_is_refused():
    visits = pd.DataFrame({"spent": 0.5, "customer_id": [*CODES, *CODES, CODES[0].replace("CUST", "LEAD")]})
    tables = cl.Workbook({"customers": pd.DataFrame({"id": NUMBERS}), "visits": visits}).tables
    [each] = learned(tables)  # the other way round: ids are written out as codes
    assert matches(each, tables["visits"], tables["customers"])[0].tolist() == [*range(24), *range(24), -1]


def test_a_passed_deadline_gives_nothing_more():
    assert learned(lake(NUMBERS, CODES), 1e-9) == []


def test_a_stored_format_replays_on_new_keys():
    [each] = learned(lake(NUMBERS, CODES))
    [stored] = checked({**SPELLING_GRAMMAR, "<statement>": ["<spelling>"]}, [each.spelling.term])
    assert spelling_from_term(stored) == each.spelling
    new = cl.Workbook({"a": pd.DataFrame({"k": ["CUST-00002", None, "none"]}), "b": pd.DataFrame({"k": [1, 2]})}).tables
    replayed = Relationship("a", "k", "b", "k", spelling=spelling_from_term(stored))
    assert matches(replayed, new["a"], new["b"])[0].tolist() == [1, -1, -1]


def test_a_stored_format_runs_only_declared_primitives():
    spelling = spelling_from_term(Term("spelling", [Term("reformat", Term("call", "writeln", ["x"]), "")], []))
    tables = lake(NUMBERS, CODES)
    with pytest.raises(cl.BadInput, match="writeln"):
        matches(Relationship("visits", "customer_id", "customers", "id", spelling=spelling), *reversed(tables.values()))


@pytest.mark.parametrize("connect", [sqlite3.connect, duckdb.connect])
def test_sql_joins_the_same_rows(connect):
    written = "O'" + CODES
    [each] = learned(tables := lake(NUMBERS, written))
    each = with_listed_keys(each, tables)
    with closing(connect(":memory:")) as database:
        database.execute("CREATE TABLE t (id INTEGER, code TEXT)")
        database.executemany("INSERT INTO t VALUES (?, ?)", list(zip(NUMBERS.tolist(), written, strict=True)))
        condition = " = ".join(each.spelling.sql("v.code", "c.id"))
        rows = database.execute(f"SELECT v.id, c.id FROM t v LEFT JOIN t c ON {condition} ORDER BY 1").fetchall()
    assert rows == [(number, number) for number in NUMBERS]


def test_declared_keys_and_corrections_count(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "port.sqlite")) as database:
        database.executescript("""
            CREATE TABLE boats (id INTEGER PRIMARY KEY, seats INTEGER);
            CREATE TABLE trips (how INTEGER REFERENCES boats, boat_id INTEGER, crew INTEGER);
            INSERT INTO boats VALUES (1, 4), (2, 6);
            INSERT INTO trips VALUES (1, 2, 4), (1, 2, 4), (2, 1, 6);
        """)
    book = cl.read(path)
    assert [(each.left_column, each.score == 1) for each in book.relationships()] == [
        ("how", True),
        ("boat_id", False),
    ]
    corrected = book.unlink("trips.boat_id").link("trips.crew", "boats.seats").relationships()
    assert {each.left_column: each.reasons for each in corrected} == {"how": ("declared",), "crew": ("linked by you",)}


def test_an_unlinked_column_is_not_joined_by_a_format_either():
    tables = lake(CODES, CODES)
    book = cl.Workbook({name: table.frame for name, table in tables.items()}).unlink("visits.customer_id")
    assert list(known := book.relationships()) == reformatted(book.tables, known, Deadline(20)) == []


def test_no_format_is_sought_where_a_twin_holds_more_than_its_key():
    assert may_be_made(list(zip(NUMBERS.astype(str), CODES, strict=True)))
    assert not may_be_made(list(zip(FIRST, FIRST + " " + LAST, strict=True)))


def test_a_saved_model_holds_no_keys(tmp_path):
    ages = np.random.default_rng(0).normal(size=24)
    visits = pd.DataFrame({"spent": ages[PICKS] + np.arange(48) % 5 / 5, "who": (LAST + ", " + FIRST)[PICKS].tolist()})
    tables = {"visits": visits, "customers": pd.DataFrame({"id": FIRST + " " + LAST, "age": ages})}
    result = cl.augment(cl.Workbook(tables), target="spent")
    result.model.save(path := tmp_path / "model.pl")
    assert "reformat" in path.read_text()
    assert not any(name in path.read_text() for name in (*FIRST, *LAST))
    replayed = cl.load(path).apply(cl.Workbook(tables))
    with closing(sqlite3.connect(":memory:")) as database:
        for name, frame in tables.items():
            frame.to_sql(name, database, index=False)
        for each in (result, replayed):
            assert each.frame["customers.age"].tolist() == ages[PICKS].tolist()
            assert [row[-1] for row in database.execute(each.model.sql)] == ages[PICKS].tolist()
        with pytest.raises(sqlite3.OperationalError, match="no such function"):
            database.execute(cl.load(path).sql)
