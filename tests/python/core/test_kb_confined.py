import pandas as pd
import pytest

import cellogic as cl
from cellogic.engines import Deadline, Term, Variable, ask, read_terms


@pytest.fixture(scope="module")
def base():
    sales = pd.DataFrame({"city": ["Oslo", "Oslo", "Rome"], "sold": [5, 9, 7]})
    return cl.kb(cl.Workbook({"sales": sales, "open": pd.DataFrame({"door": [1]})}))


def test_tables_and_pure_predicates_answer(base):
    goal = """aggregate(sum(_N), _R^sales(_R, City, _N), Sum), at_least(Sum, 8), maplist(upcase_atom, [City], [Loud]),
              \\+ value(open, _, door, 2), forall(cell(sales, _, 2, _V), _V \\== 0)"""
    assert base.query(goal, confined=True).to_numpy().tolist() == [["Oslo", 14, "OSLO"]]


def test_a_forbidden_goal_is_refused_before_any_of_it_runs(base, tmp_path):
    target = tmp_path / "made.txt"
    with pytest.raises(cl.BadInput, match="tell/1 is not allowed"):
        base.query(f"findall(_, (true ; tell('{target}'), told), _)", confined=True)
    assert not target.exists()


FORBIDDEN = {
    "assertz(x)": "assertz",
    "open(notes, write, _, [])": "open",
    "system:true": ":",
    "maplist(system:succ, [1], _)": ":",
    "maplist(sleep, [1])": "sleep",
    "setof(X, Y^sleep(Y), X)": "sleep",
    "(fail -> true ; \\+ once(halt))": "halt",
    "catch(true, _, true)": "catch",
    "call(sleep, 1)": "call",
    "G = halt, G": "variable",
    "maplist(call, [halt])": "variable",
    "maplist(findall(x), [halt], _)": "variable",
    "maplist(G, [1])": "variable",
    "format('~@', [halt])": "format",
}


@pytest.mark.parametrize(("goal", "culprit"), FORBIDDEN.items())
def test_the_check_finds_a_goal_however_it_is_wrapped(base, goal, culprit):
    (term,) = read_terms(f"{goal}.")
    found = ask("tables/allowed", Term("forbidden", base._database, term), Deadline(30)).value
    assert not isinstance(found, Variable)
    assert (found if isinstance(found, str) else found.args[0]) == culprit


def test_time_is_limited(base):
    with pytest.raises(cl.OutOfTime):
        base.query("between(1, inf, _), fail", timeout=1, confined=True)


ONE_MEGABYTE = "length(_Xs, 100000), maplist(=(abcdefghij), _Xs), atomic_list_concat(_Xs, _Text)"


@pytest.mark.parametrize(
    "goal",
    ["length(_, 40000000)", f"{ONE_MEGABYTE}, length(_L, 1500), maplist(=(_Text), _L), atomic_list_concat(_L, _)"],
)
def test_memory_is_limited_on_the_stacks_and_off_them(base, goal):
    with pytest.raises(cl.EngineError, match="memory"):
        base.query(goal, confined=True)


def test_answers_are_limited_in_size(base):
    with pytest.raises(cl.BadInput, match="million characters"):
        base.query(f"{ONE_MEGABYTE}, atom_concat(_Text, _Text, Long)", confined=True)
