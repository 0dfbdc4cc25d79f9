"""Hints beyond small tables: the relaxation, the fewest moves, conflicts, questions and saved models."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import cellogic as cl
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.exact import Problem
from cellogic.tasks.cluster.constraints.hints import Size
from cellogic.tasks.cluster.constraints.pricing import Relaxation
from cellogic.tasks.cluster.constraints.relaxation import _relaxation


def staff(rows, seed=0):
    rng = np.random.default_rng(seed)
    kind = (rng.random(rows) < 0.7).astype(int)
    team = np.where(rng.random(rows) < 0.25 + 0.4 * kind, "a", "b")
    frame = pd.DataFrame({"x": rng.normal(8 * kind), "age": rng.integers(18, 80, rows), "team": team})
    return frame, np.where(kind, "day", "night")


@pytest.mark.parametrize("rounding", [0, 3])
def test_pricing_reaches_the_optimum_of_the_whole_relaxation(rounding):
    costs = (np.random.default_rng(0).normal(size=(6000, 2)) * 3 + [0, 2]).round(rounding)
    shares = Relaxation(costs, np.ones((1, 6000)), np.full((1, 2), 3000.0)).cheapest(Deadline(20))
    best = costs[:, 0].sum() + np.sort(costs[:, 1] - costs[:, 0])[:3000].sum()
    assert shares.sum(axis=0) == pytest.approx([3000, 3000])
    assert (shares * costs).sum() == pytest.approx(best, abs=0.1)


@pytest.mark.parametrize(("rows", "seed"), [(36, 0), (60, 1), (120, 2), (200, 3)])
def test_the_moves_under_sums_are_as_few_as_by_brute_force(rows, seed):
    frame, shift = staff(rows, seed)
    hints = [f"size({rows * 4 // 10}, {rows})", "balance(team, 0.05)"]
    result = cl.cluster(frame.assign(shift=shift), hints=hints, start="shift")
    is_a = frame.team == "a"
    all_a, all_b, day_a, day_b = is_a.sum(), (~is_a).sum(), is_a[shift == "day"].sum(), (~is_a)[shift == "day"].sum()

    def fits(a, b):
        return a + b >= rows * 4 // 10 and 20 * abs(a * rows - all_a * (a + b)) <= rows * (a + b)

    possible = [(a, b) for a, b in product(range(all_a + 1), range(all_b + 1)) if fits(a, b)]
    fewest = min(abs(a - day_a) + abs(b - day_b) for a, b in possible if fits(all_a - a, all_b - b))
    assert (len(result.moved), result.status) == (fewest, "optimal")


def test_a_result_is_a_start_and_the_report_lists_the_moves():
    frame, shift = staff(30)
    first = cl.cluster(frame, k=2, columns=["x"])
    day, night = np.argmax(shift == "day") + 2, np.argmax(shift == "night") + 2
    result = cl.cluster(frame, hints=[f"must_link({day}, {night})"], start=first)
    (move,) = result.moved
    assert move.row in (day, night)
    assert (move.before, move.after) == (first.frame["cluster"][move.row - 2], result.frame["cluster"][move.row - 2])
    with pytest.raises(cl.BadInput, match="another order"):
        cl.cluster(frame.sort_values("x"), start=first)


def test_new_rows_and_other_spellings_in_a_start_are_no_moves():
    frame, shift = staff(30)
    typed = [None, f" {shift[1].upper()}", *shift[2:]]
    result = cl.cluster(frame.assign(shift=typed), start="shift")
    assert (result.moved, result.frame["cluster"].str.lower().tolist()) == ([], shift.tolist())


def test_a_row_goes_to_the_cluster_of_its_new_color():
    frame, shift = staff(30)
    book = cl.Workbook({"data": frame.assign(shift=np.where(shift == "day", "red", "blue"))})
    row = int(np.argmax(shift == "day")) + 2
    assert cl.cluster(book.paint("blue", f"A{row}"), start="shift").moved == [(row, "red", "blue")]


@pytest.mark.parametrize(
    ("hints", "named"),
    [
        (["balance(team, 0.1)", "diameter(age, 10)"], "diameter(age, 10)"),
        (["size(1, 2999)", "diameter(x, 8)", "size(1500, 1500)"], "diameter(x, 8); size(1500, 1500)"),
        (["must_link(2, 3)", "balance(team, 0.1)", "cannot_link(2, 3)"], "must_link(2, 3); cannot_link(2, 3)"),
    ],
)
def test_a_conflict_on_a_large_table_is_proven(hints, named):
    with pytest.raises(cl.Conflict) as raised:
        cl.cluster(staff(3000)[0], 2, hints)
    assert f"all of: {named}." in str(raised.value)


@pytest.mark.parametrize(
    ("hints", "k"),
    [(["size(10, 10)"], 6), (["diameter(age, 16)"], 4), ([f"cannot_link{p}" for p in [(2, 3), (3, 4), (2, 4)]], 3)],
)
def test_a_chosen_k_leaves_room_for_the_hints(hints, k):
    assert cl.cluster(staff(60)[0], hints=hints, columns=["x"]).frame["cluster"].nunique() == k


def test_rows_with_no_structure_are_not_cut_into_many_clusters():
    noise = pd.DataFrame(np.random.default_rng(0).random((50, 4)), columns=list("abcd"))
    assert cl.cluster(noise).frame["cluster"].nunique() == 2


def test_a_stray_category_does_not_become_the_clusters():
    rng, kind = np.random.default_rng(0), np.arange(1500) % 4
    frame = pd.DataFrame(rng.normal(size=(1500, 2)) + 4 * np.c_[kind % 2, kind // 2], columns=["x", "y"])
    labels = cl.cluster(frame.assign(team=rng.choice(["a", "b"], 1500)), k=4).frame["cluster"]
    assert adjusted_rand_score(kind, labels) > 0.8


def test_answers_and_hints_hold_together():
    (frame, shift), asked = staff(60), []

    def ask(one, other):
        asked.append((one.name - 2, other.name - 2))
        return shift[one.name - 2] == shift[other.name - 2]

    labels = cl.cluster(frame, 2, ["size(30, 30)"], ask=ask, questions=6).frame["cluster"]
    assert labels.value_counts().tolist() == [30, 30] and len(asked) == 6
    assert all((labels[a] == labels[b]) == (shift[a] == shift[b]) for a, b in asked)
    (a, b), asked[:] = asked[0], []
    cl.cluster(frame, 2, [f"must_link({a + 2}, {b + 2})"], ask=ask, questions=3)
    assert len(asked) == 3 and (a, b) not in asked


def test_a_saved_model_keeps_its_hints_for_whole_tables(tmp_path):
    cl.cluster(staff(60)[0], 2, ["size(28, 32)", "cannot_link(2, 3)"], columns=["x"]).model.save(tmp_path / "m.pl")
    model, (other, shift) = cl.load(tmp_path / "m.pl"), staff(200, seed=1)
    assert model.explain().endswith("to meet: size(28, 32).")
    assert model.apply(other[:62]).frame["cluster"].value_counts().between(28, 32).all()
    for rows, note in ((8, "by distance alone"), (200, "size(28, 32) is left out")):
        result = model.apply(other[:rows])
        assert adjusted_rand_score(shift[:rows], result.frame["cluster"]) > 0.95 and note in result.notes[0]


@pytest.mark.parametrize("k", [None, 5])
def test_no_cluster_is_empty(k):
    result = cl.cluster(pd.DataFrame({"x": [1, 9, 5] * 10, "team": ["a", "b", "a"] * 10}), k)
    assert result.frame["cluster"].nunique() == len(result.model.colors) == (k or 3)


@pytest.mark.parametrize(("k", "least", "most"), [(4, 0, 250), (4, 250, 1000), (10, 0, 101), (4, 200, 300)])
def test_the_margin_for_rounding_leaves_room_for_every_row(k, least, most):
    problem = Problem(np.zeros((1000, k)), np.ones((1000, k), bool), [Size("size", least, most)])
    _, upper, lower = _relaxation(problem, problem.costs, 2).limits.sum(axis=1)
    assert -lower <= 1000 <= upper


def test_a_conflict_is_named_among_many_hints():
    frame, _ = staff(200)
    clash = ["must_link(2, 3)", "must_link(3, 4)", "must_link(4, 5)", "cannot_link(2, 5)"]
    with pytest.raises(cl.Conflict) as raised:
        cl.cluster(frame, 2, [*(f"cannot_link({n}, {n + 100})" for n in range(10, 26)), *clash])
    assert f"all of: {'; '.join(clash)}. Loosen" in str(raised.value)
