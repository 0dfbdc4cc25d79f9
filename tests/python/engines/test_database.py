import gc
import weakref

import numpy as np
import pytest

from cellogic import BadInput, EngineError, OutOfTime
from cellogic.engines import Database, Relation, Term, database_text, shut_down


@pytest.fixture(autouse=True, scope="module")
def one_worker():
    shut_down()


def stored(call):
    return set(call("run", "findall(M, stored(M), A)").value)


def clause_of(call, db):
    return call("run", db, "clause(t(2, _), true, A)").value


def test_a_table_is_loaded_once_and_freed_with_its_objects(call, table):
    gc.collect()
    before = stored(call)
    sales = table(a=[1, 2])
    first = Database([Relation("t", sales)])
    name, clause = first.module, clause_of(call, first)
    call("watch", first)
    del first
    assert len(stored(call) - before) == 1
    assert call("run", f"released({name}), A = yes").value == "yes"
    assert clause_of(call, Database([Relation("t", sales)])) == clause
    [module] = stored(call) - before
    del sales
    gc.collect()
    assert stored(call) == before
    assert call("rows", module, "t", 2).value == []


def test_a_database_outlives_its_table_without_holding_it(call, table):
    sales = table(a=[7])
    db, alive = Database([Relation("t", sales)]), weakref.ref(sales)
    del sales
    gc.collect()
    assert alive() is None
    assert call("rows", db, "t", 2).value == [[2, 7]]


@pytest.mark.parametrize("name", ["member", "last", "length", "name", "table", "My sheet"])
def test_a_table_may_have_any_name(call, table, name):
    db = Database([Relation(name, table(a=["x"]))])
    assert call("rows", Database(base=db), name, 2).value == [[2, "x"]]
    assert call("run", "member(A, [1]), last([A], A), length([A], A)").value == 1


def test_a_database_adds_to_its_base(call, table):
    base = Database([Relation("t", table(a=[5]))], [Term("k", 1)], ":- dynamic none/1.")
    more = Database(facts=[Term("k", 2)], clauses="both(K, V) :- k(K), t(_, V), \\+ none(K).", base=base)
    assert call("rows", more, "both", 2).value == [[1, 5], [2, 5]]
    assert call("rows", base, "k", 1).value == [[1]]


def test_an_empty_table_has_no_rows(call, table):
    assert call("rows", Database([Relation("t", table(a=[]))]), "t", 2).value == []


def test_a_database_is_loaded_again_after_a_crash(call, table):
    db = Database([Relation("t", table(a=[5]))])
    with pytest.raises(EngineError):
        call("run", db, "halt")
    assert call("rows", db, "t", 2).value == [[2, 5]]


def test_a_load_that_ran_out_of_time_is_finished_later(call, table):
    db = Database([Relation("t", table(a=np.arange(300_000)))])
    call("echo", 1)
    with pytest.raises(OutOfTime):
        call("echo", db, seconds=0.01)
    assert call("run", db, "aggregate_all(count, t(_, _), A)").value == 300_000


def test_bad_clauses_fail_every_time(call):
    db = Database(clauses="a. b(.")
    for _ in range(2):
        with pytest.raises(EngineError, match="Syntax error"):
            call("echo", db)


def test_too_many_columns_are_refused(call, table):
    widest = table(**{f"c{n}": [n] for n in range(1023)})
    assert call("rows", Database([Relation("t", widest)]), "t", 1024).value == [[2, *range(1023)]]
    with pytest.raises(BadInput, match="1,024 columns"):
        Relation("t", table(**{f"c{n}": [n] for n in range(1024)}))


def test_plain_prolog_reads_the_same_facts(call, table, swipl, tmp_path):
    sales = table(a=["O'Neil\n", "é\\", None], b=[1.0, 2.5, None])
    base = Database([Relation("t", sales), Relation("none", table(a=[]))], [Term("k", 1), Term("j", 1)])
    db = Database(facts=[Term("k", 2)], clauses="p(X) :- k(X).", base=base)
    path = tmp_path / "kb.pl"
    path.write_text(database_text(db), encoding="utf-8")
    goal = "findall(R-X-Y-K, (t(R, X, Y), p(K), \\+ none(_, _)), L), length(L, 6), format(atom(A), '~q', [L])"
    assert swipl(f"{goal}, write(A)", path) == call("run", db, goal).value
