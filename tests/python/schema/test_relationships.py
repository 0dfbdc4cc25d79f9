"""The scored multigraph: what is in it, how keys are spelled, and the user's edits."""

import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest

from benchmarks import lakes
from cellogic import BadInput, Workbook
from cellogic.schema import Relationship, Spelling, matches, relationships
from cellogic.schema.candidates import namesakes, pairs_by_name
from cellogic.schema.profiles import TableProfile
from cellogic.schema.spelling import LOOSENINGS


def tables_of(**tables):
    return Workbook({name: pd.DataFrame(columns) for name, columns in tables.items()}).tables


def found(**tables):
    return {str(each) for each in relationships(tables_of(**tables))}


@pytest.mark.parametrize("lake", [lakes.split(200, 41, 120), lakes.planted(120, 200)], ids=["split", "planted"])
def test_overlapping_integers_give_no_false_pair(lake):
    ends = {each.ends for each in relationships(Workbook(lake.tables).tables)}
    assert lake.joins <= ends <= lake.valid


def test_numbers_in_a_name_do_not_run_together():
    keys = np.arange(50)
    assert (
        found(a={"Key_1_11": keys, "x": keys / 7}, b={"Key_11_1": keys, "y": keys / 7}, c={"Key_2_11": keys}) == set()
    )


def test_many_tables_with_one_key_form_a_star_for_each_set_of_values():
    tables = tables_of(
        **{f"extract {n}": {"customer_id": np.arange(30) + 100 * (n % 3), f"x{n}": 0.5} for n in range(150)}
    )
    profiles = [TableProfile(table, order) for order, table in enumerate(tables.values())]
    assert len([*pairs_by_name(profiles), *namesakes(profiles)]) < 25 * len(tables)
    graph = relationships(tables).graph
    hubs = [name for name, degree in graph.degree if len(set(graph[name])) == 49]
    assert {int(name.split()[1]) % 3 for name in hubs} == {0, 1, 2}
    assert graph.number_of_edges() < 5 * len(tables)


def test_two_roles_are_two_edges():
    airports = {"code": ["OSL", "FCO", "LIM"], "height": [208, 4, 34]}
    flights = {"origin": ["OSL", "OSL", "LIM"], "destination": ["FCO", "LIM", "FCO"], "late": [3, 0, 9]}
    graph = relationships(tables_of(airports=airports, flights=flights))
    assert graph.graph.number_of_edges("airports", "flights") == 2
    assert {(each.left, each.right_column) for each in graph.of("airports")} == {
        ("airports", "origin"),
        ("airports", "destination"),
    }


def test_a_base_that_is_a_sample_joins_its_children():
    orders = {"customer_id": np.arange(2000) % 500, "total": 1.5}
    assert found(customers={"id": np.arange(20), "age": 30}, orders=orders) == {"orders.customer_id = customers.id"}


def test_the_score_falls_with_the_overlap():
    def score(shift):
        tables = tables_of(a={"shop_id": np.arange(100), "x": 0.5}, b={"shop_id": np.arange(100) + shift, "y": 0.5})
        return max((each.score for each in relationships(tables, 0)), default=0)

    assert score(0) > score(20) > score(50) > 0.5 > score(90) > score(100) == 0


def test_repeated_keys_join_directly_only_without_their_parent():
    children = {"orders": {"user_id": [1, 1, 2, 3], "x": 0.5}, "tickets": {"user_id": [3, 2, 2, 1], "y": 0.5}}
    assert len(found(**children)) == 1
    assert found(users={"id": [1, 2, 3]}, **children) == {"orders.user_id = users.id", "tickets.user_id = users.id"}


def test_bare_ids_join_only_where_they_are_more_than_row_numbers():
    def count(ours, theirs):
        return len(found(train={"id": ours, "x": 0.5}, extra={"id": theirs, "y": 0.5}))

    assert count(np.arange(60), np.arange(60)[::-1]) == count(np.arange(9) * 977, np.arange(12) * 977) == 1
    assert count(np.arange(60), np.arange(80)) == count(np.arange(5), np.arange(5)) == 0


def test_a_sheet_per_month_is_no_relationship():
    month = {"order_id": np.arange(40), "total": 0.5}
    assert found(january=month, february=month) == set()


def test_keys_in_another_case_spacing_or_padding_join_on_every_row():
    lake = lakes.untidy(300)
    tables = Workbook(lake.tables).tables
    joined = {each.right: each for each in relationships(tables).of("sales")}
    assert {name: str(each.spelling) for name, each in joined.items()} == {
        "towns": "ignoring case and spacing",
        "vans": "ignoring case and spacing",
        "shops": "ignoring case, spacing and leading zeros",
        "parts": "ignoring case, spacing and separators",
    }
    assert all((matches(each, tables["sales"], tables[name])[0] >= 0).all() for name, each in joined.items())


def test_case_counts_where_the_parent_tells_keys_apart_by_it():
    tables = tables_of(links={"id": ["aB", "Ab", "cd", "ef"]}, clicks={"link_id": ["aB", "aB", "Ab", "cd", "ef", "EF"]})
    [each] = relationships(tables).of("clicks")
    assert matches(each, tables["clicks"], tables["links"])[0].tolist() == [0, 0, 1, 2, 3, -1]


def test_blanks_match_nothing_and_whole_floats_match_integers():
    tables = tables_of(a={"k": [7.0, None, 9.0, 5.0]}, b={"k": pd.array([9, None, 7, 9], "Int64")})
    ours, theirs = matches(Relationship("a", "k", "b", "k"), tables["a"], tables["b"])
    assert (ours.tolist(), theirs.tolist()) == ([1, -1, 0, -1], [0, -1, 1, 0])


@pytest.mark.parametrize("connect", [sqlite3.connect, duckdb.connect])
@pytest.mark.parametrize("step", LOOSENINGS.values(), ids=str)
def test_sql_joins_the_same_rows(connect, step):
    keys = ["Ab 1", "ab1", "A-B/1", "007", "7", "0", "00", "\u00a07\t", "-", "(.)", "o'k", None]
    tables, spelling = tables_of(a={"k": keys}, b={"k": keys}), Spelling((step,), (step,))
    ours, theirs = matches(Relationship("a", "k", "b", "k", spelling=spelling), tables["a"], tables["b"])
    database = connect(":memory:")
    database.execute("CREATE TABLE t (n INTEGER, k TEXT)")
    database.executemany("INSERT INTO t VALUES (?, ?)", list(enumerate(keys)))
    rows = database.execute("SELECT a.n, b.n FROM t a JOIN t b ON " + " = ".join(spelling.sql("a.k", "b.k"))).fetchall()
    database.close()
    assert set(rows) == {(n, m) for n, one in enumerate(ours) for m, other in enumerate(theirs) if one == other >= 0}
    assert (0, 1) in rows


def test_the_cache_follows_the_content_of_the_keys():
    def first(ids, weight):
        return next(iter(relationships(tables_of(vans={"id": ids, "kg": weight}, trips={"van_id": [4, 4, 5, 6]}))))

    assert first([4, 5, 6], 0.5) is first([4, 5, 6], 2.5)
    assert first([4, 5, 7], 0.5).reasons == ("named after vans", "2 of 3 values match")


def test_edits_give_new_graphs():
    graph = relationships(tables_of(vans={"id": [4, 5], "seats": [2, 3]}, trips={"van_id": [4, 4, 5], "crew": 2}))
    [link], own = graph, Relationship("trips", "crew", "vans", "seats")
    assert list(graph.with_(own)) == [own, link]
    assert not list(graph.without(link.flipped))
    lowered = graph.rescored(link, 0.2)
    assert (len(lowered), len(lowered.at(0.1)), len(lowered.rescored(link, 0.9)), len(graph)) == (0, 1, 1, 1)
    with pytest.raises(BadInput, match=r"no relationship trips\.crew = vans\.seats"):
        graph.without(own)
    with pytest.raises(BadInput, match="no table 'cars'"):
        graph.with_(Relationship("trips", "crew", "cars", "seats"))
    for score in (1.5, "high", float("nan")):
        with pytest.raises(BadInput, match="from 0 to 1"):
            graph.rescored(link, score)


def test_empty_and_odd_tables_are_passed_over():
    odd = {
        "van_id": [2**70, "x", None],
        "note": [None] * 3,
        "far": [np.inf, 1e300, 2.0],
        "wide": [-(2**63), 2**63 - 1, 0],
    }
    assert (
        found(vans={"id": pd.Series([], dtype=int)}, trips={"van_id": [1, 2, 3], "wide": [4, 5, 6]}, odd=odd) == set()
    )
