"""The verb: colors, hints, the fewest moves, questions and the model."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.assigning import assign
from cellogic.tasks.cluster.constraints.exact import Problem
from cellogic.tasks.cluster.constraints.hints import read_hints
from cellogic.tasks.cluster.descriptions import describe


def blobs(rows, seed=0):
    rng = np.random.default_rng(seed)
    kind = (np.arange(rows) % 5 < 3).astype(int)
    frame = pd.DataFrame({"x": rng.normal(8 * kind), "age": rng.integers(20, 60, rows) + 10 * kind})
    return frame.assign(team=np.where(rng.random(rows) < 0.3 + 0.4 * kind, "a", "b")), kind


def test_colors_name_the_clusters_and_a_rerun_takes_no_tint_for_a_sketch(tmp_path):
    frame, kind = blobs(60)
    result = cl.cluster(cl.Workbook({"data": frame}).paint("red", "A2:C3").paint("blue", "A5", "A6"))
    assert result.frame["cluster"].tolist() == np.where(kind, "red", "blue").tolist()
    assert any(change.cell == "data!D4" and change.after == "red" for change in result.changes)
    result.workbook.save(tmp_path / "out.xlsx")
    again = cl.cluster(tmp_path / "out.xlsx")
    assert list(again.frame.columns) == ["x", "age", "team", "cluster"]
    assert "data: 2 of the rows were given as red." in again.notes


def test_the_model_describes_saves_and_assigns_new_rows(tmp_path):
    frame, _ = blobs(80)
    model = cl.cluster(frame, groups=[[2, 3], [5, 6]]).model
    model.save(tmp_path / "kinds.pl")
    loaded, (other, kind) = cl.load(tmp_path / "kinds.pl"), blobs(40, seed=1)
    assert (loaded.explain(), loaded.prolog) == (model.explain(), model.prolog)
    assert loaded.apply(other).frame["cluster"].tolist() == np.where(kind, "1", "2").tolist()
    typical = cl.kb(frame).add(model).query("typical_of(Row, '1')")
    assert 40 <= typical["Row"].nunique() <= 52


@pytest.mark.parametrize("seed", range(30))
def test_the_optimum_equals_brute_force(seed):
    rng, k = np.random.default_rng(seed), 2 + seed % 2
    frame = pd.DataFrame({"age": rng.integers(0, 9, 6), "team": rng.choice(["a", "b"], 6)})
    texts = ["size(2, 4)", "balance(team, 0.34)", "diameter(age, 5)", "density(1, 1, [team])", "must_link(2, 3)"]
    chosen = rng.choice([*texts, "cannot_link(4, 5)"], 2, replace=False).tolist()
    start = rng.permutation(np.arange(6) % k) if seed % 3 == 0 else None
    hints = read_hints(chosen, cl.Workbook({"data": frame}).table())
    problem = Problem(rng.integers(0, 20, (6, k)).astype(float), np.ones((6, k), bool), hints, start)

    def price(labels):
        return 0 if start is None else (labels != start).sum(), problem.costs[np.arange(6), labels].sum()

    possible = [labels for labels in map(np.array, product(range(k), repeat=6)) if problem.is_met_by(labels)]
    if not possible:
        with pytest.raises(cl.Conflict):
            assign(problem, Deadline(20))
    else:
        found = assign(problem, Deadline(20))
        assert (found.optimal, price(found.labels)) == (True, min(map(price, possible)))


@pytest.mark.parametrize("rows", [200, 4000])
def test_hints_hold_on_a_large_table(rows):
    frame, _ = blobs(rows)
    least, most = rows * 48 // 100, rows * 52 // 100
    hints = [f"size({least}, {most})", "balance(team, 0.1)", "diameter(age, 40)", "cannot_link(3, 4)"]
    frame.loc[:3, "age"] = 45  # an age that either cluster can hold
    labels = cl.cluster(frame, hints=hints, groups=[[2], [5]]).frame["cluster"]
    is_a, ages = frame.team == "a", frame.age.groupby(labels)
    assert labels.value_counts().between(least, most).all()
    assert ((is_a.groupby(labels).mean() - is_a.mean()).abs() <= 0.1 + 1e-12).all()
    assert (ages.max() - ages.min()).max() <= 40
    assert (labels[0], labels[3]) == ("1", "2") and labels[1] != labels[2]


def test_the_fewest_rows_move():
    frame, kind = blobs(30)
    result = cl.cluster(frame.assign(shift=np.where(kind, "day", "night")), hints=["size(15, 15)"], start="shift")
    assert (result.frame["cluster"] != result.frame["shift"]).sum() == 3
    changed = result.frame.index[result.frame["cluster"] != result.frame["shift"]]
    assert result.moved == [(row + 2, "day", "night") for row in changed]


@pytest.mark.parametrize(
    ("hints", "named"),
    [
        (["size(2, 18)", "must_link(7, 8)", "cannot_link(7, 8)"], "must_link(7, 8); cannot_link(7, 8)."),
        (["size(2, 18)", "must_link(2, 5)"], "must_link(2, 5); the colors."),
        (["must_link(7, 8)", "size(1, 5)"], "size(1, 5)."),
    ],
)
def test_a_conflict_names_the_fewest_hints(hints, named):
    with pytest.raises(cl.Conflict) as raised:
        cl.cluster(blobs(20)[0], hints=hints, groups=[[2], [5]])
    assert f"all of: {named}" in str(raised.value)


@pytest.mark.parametrize("hint", ["size(5)", "size(", "diameter(team, 3)", "balance(height, 0.1)", "must_link(2, 99)"])
def test_a_bad_hint_is_named(hint):
    with pytest.raises(cl.BadInput) as raised:
        cl.cluster(blobs(20)[0], k=2, hints=[hint])
    assert str(raised.value).startswith(f"Hint {hint}: ")


def test_a_row_with_two_colors_is_a_conflict():
    with pytest.raises(cl.Conflict, match="Row 2 of data is in two clusters"):
        cl.cluster(cl.Workbook({"data": blobs(20)[0]}).paint("red", "A2").paint("blue", "B2"))


def test_questions_find_the_clusters():
    frame, kind = blobs(60)
    result = cl.cluster(frame, ask=lambda one, other: kind[one.name - 2] == kind[other.name - 2], questions=12)
    assert (pd.factorize(result.frame["cluster"])[0] == pd.factorize(kind)[0]).all()


def test_a_column_of_the_users_is_not_written_over():
    frame = blobs(20)[0].assign(cluster="mine")
    result = cl.cluster(frame, k=2)
    assert set(result.workbook.table().frame["cluster"]) == {"mine"}
    assert result.frame["cluster 2"].nunique() == 2


def test_own_rules_hold_and_cell_text_stays_text():
    odd = 'x"). :- in_cluster(_, _). %'
    frame = blobs(20)[0].assign(note=[odd, "plain"] * 10)
    rules = ':- in_cluster(Row, 1), cell(Row, "note", Note), Note != "plain", Row > 2.'
    labels = cl.cluster(frame, groups=[[2], [5]], columns=["x"], rules=rules).frame["cluster"]
    assert set(labels[2::2]) == {"2"}
    with pytest.raises(cl.Conflict, match="your own rules"):
        cl.cluster(frame, k=2, rules=":- in_cluster(2, _).")
    with pytest.raises(cl.BadInput):
        cl.cluster(frame, k=2, rules=":- in_cluster(")


def test_the_plot_names_each_cluster(tmp_path):
    cl.cluster(blobs(50)[0], groups=[[2], [5]]).plot(tmp_path / "clusters.svg")
    picture = (tmp_path / "clusters.svg").read_text()
    assert "1 (30 rows)" in picture and "2 (20 rows)" in picture


def test_colors_hold_when_rows_are_moved():
    frame, kind = blobs(30)
    book = cl.Workbook({"data": frame.assign(shift=np.where(kind, "day", "night"))})
    labels = cl.cluster(book.paint("red", "A2", "A5").paint("blue", "A3"), start="shift").frame["cluster"]
    assert labels[0] == labels[3] != labels[1]


def test_an_earlier_answer_is_no_input():
    again = cl.cluster(cl.cluster(blobs(30)[0], k=2).frame, k=2)
    assert "cluster" not in again.model.encoding.columns


def test_changes_name_the_column_of_their_own_table(tmp_path):
    (path := tmp_path / "two.csv").write_text(
        "a,cluster\n1,x\n2,y\n3,x\n\n\n\nlength,width,height\n11,1,4\n52,9,30\n9,2,5\n48,8,33\n"
    )
    book = cl.read(path)
    result = cl.cluster(book, 2, table=list(book.tables)[1])
    assert [c.cell for c in result.changes if c.after in ("1", "2")] == [f"two!D{row}" for row in range(9, 13)]


def test_a_result_of_another_verb_is_no_start():
    frame, _ = blobs(40)
    with pytest.raises(cl.BadInput, match="a result of cluster"):
        cl.cluster(frame, start=cl.communities(frame, 2))


def test_a_wide_table_is_described_by_the_columns_that_tell_its_clusters_apart():
    rng, group = np.random.default_rng(0), np.arange(240) % 3
    frame = pd.DataFrame(rng.normal(size=(240, 40)).round(2)).add_prefix("noise ")
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(300, size=240), "D")
    frame["kind"] = np.where(group == 0, "oak", rng.choice(["elm", "ash"], 240))
    frame["height"] = np.array([20, 10, 30])[group] + rng.normal(size=240).round(1)
    table = cl.Workbook({"trees": frame}).tables["trees"]
    found = describe(table, list(frame), ["1", "2", "3"], group, np.ones(240))
    assert [(each.precision, each.coverage) for each in found] == [(1, 1)] * 3
