import numpy as np
import pytest

from cellogic import BadInput, EngineError, OutOfTime
from cellogic.engines import Deadline, Term, solve

PICK = "{ pick(X) : item(X, _) } = k. #minimize { C, X : pick(X), item(X, C) }. #show pick/1."
ITEMS = [Term("item", "a", 3), Term("item", "b", 1), Term("item", "c", 1)]


def test_the_cheapest_model(tmp_path):
    path = tmp_path / "pick.lp"
    path.write_text(PICK)
    seen = []
    result = solve([path], ITEMS, Deadline(30), constants={"k": 2}, on_progress=seen.append)
    assert (result.optimal, result.cut_short, result.best.cost) == (True, False, (2,))
    assert result.best.arguments("pick") == [("b",), ("c",)]
    assert seen[-1] == result.best


def test_all_models_all_optimal_models_and_none():
    def count(rules, k):
        return len(solve([], ITEMS, Deadline(30), rules=rules, constants={"k": k}, all_models=True).models)

    assert [count("{ pick(X) : item(X, _) }.", 0), count(PICK, 1), count(PICK, 4)] == [8, 2, 0]


def test_a_limit_that_is_reached_is_no_proof():
    pigeons = "{ in(P, 1..6) } = 1 :- P = 1..7. :- H = 1..6, 2 { in(P, H) }."
    limited, whole = (solve([], [], Deadline(30), rules=pigeons, options=each) for each in (["--solve-limit=3"], []))
    assert (limited.best, limited.impossible, whole.best, whole.impossible) == (None, False, None, True)
    assert not solve([], [Term("a")], Deadline(30)).impossible


def test_values_come_back_as_they_went():
    fact = Term("p", 'a"). q. %\\n\né', -5, np.int64(2**31 - 1), (1,), (1, "x"), Term("name"))
    assert solve([], [fact], Deadline(30)).best.atoms == (fact,)


@pytest.mark.parametrize("fact", [Term("p", 2**31), Term("p", 0.5), Term("p", "\0"), Term("p", "\udc80"), Term("P")])
def test_what_clingo_would_misread_is_refused(fact):
    with pytest.raises(BadInput):
        solve([], [fact], Deadline(30))


def test_errors_name_their_place(tmp_path):
    with pytest.raises(BadInput, match="line 2"):
        solve([], [], Deadline(30), rules="a.\nb(X).")
    with pytest.raises(BadInput, match="#include"):
        solve([], [], Deadline(30), rules='#include "other.lp".')
    with pytest.raises(EngineError, match=r"missing\.lp"):
        solve([tmp_path / "missing.lp"], [], Deadline(30))


def test_the_deadline_keeps_the_best_model():
    pigeons = "{ in(P, 1..20) } 1 :- P = 1..21. :- H = 1..20, 2 { in(P, H) }. #maximize { 1, P : in(P, _) }."
    solve([], [], Deadline(30))
    result = solve([], [], Deadline(0.5), rules=pigeons)
    assert (result.cut_short, result.optimal, len(result.models)) == (True, False, 1)


def test_endless_grounding_is_killed():
    with pytest.raises(OutOfTime):
        solve([], [], Deadline(0.2), rules="n(0). n(X + 1) :- n(X).")
    assert solve([], [Term("a")], Deadline(30)).best.atoms == (Term("a"),)
