import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier

import cellogic as cl


def added(result):
    return [feature.name for feature in result.model.features]


def reasons(result):
    return {each.name: each.reason for each in (*result.steps, *result.features)}


def noise(rows, tables, columns=10, seed=0):
    random, ids = np.random.default_rng(seed), {"case_id": np.arange(rows)}
    parts = (pd.DataFrame(random.normal(size=(rows, columns))).add_prefix(f"x{n}_") for n in range(tables))
    return {"base": pd.DataFrame(ids | {"y": random.integers(0, 2, rows)})} | {
        f"t{number}": part.assign(**ids) for number, part in enumerate(parts)
    }


def test_it_passes_through_a_useless_table_and_aggregates_many_rows(result, shop_tables):
    assert set(added(result)[:2]) == {"towns.wealth", "orders.amount (sum)"}
    customers, orders = shop_tables["customers"], shop_tables["orders"]
    pd.testing.assert_frame_equal(result.frame[customers.columns], customers)
    spent = customers.customer_id.map(orders.groupby("customer_id").amount.sum(min_count=1))
    np.testing.assert_allclose(result.frame["orders.amount (sum)"], spent)
    assert {step.table: step.outcome for step in result.steps}["shops"] == "passed through"


def test_trees_shrink_and_are_scored_beside_the_base_table(result):
    sizes = [len(tree.model.joins) for tree in result.trees]
    assert result.trees[0] is result
    assert sizes == sorted(set(sizes), reverse=True)
    assert len(sizes) == 3
    assert result.score.is_gain
    assert result.score.value > result.trees[-1].score.value > result.score.base
    assert (result.score.metric, result.score.rows) == ("accuracy", 270)
    assert json.loads(json.dumps(result.data))["trees"][0]["shown"]


def test_a_choice_among_noise_does_not_inflate_the_score():
    tables = noise(120, 2, 150)
    # The user picks the path, so that each fold must take the column that looks best in its own rows.
    result = cl.augment(cl.Workbook(tables), target="y", selection="spearman").add_path("t0").add_path("t1")
    assert len(added(result)) >= 2
    assert result.score.value < 0.58
    assert not result.score.is_gain


def test_large_tables_are_scored_on_rows_beyond_the_sample(monkeypatch):
    monkeypatch.setattr("cellogic.tasks.augment.sample._MOST_ROWS", 500)
    tables = noise(2600, 1)
    tables["base"]["y"] = 3 * tables["t0"].x0_4 + np.random.default_rng(1).normal(size=2600)
    result = cl.augment(cl.Workbook(tables), target="y")
    assert added(result) == ["t0.x0_4"]
    assert (result.score.metric, result.score.rows) == ("R²", 2100)
    assert result.score.value == pytest.approx(0.9, abs=0.03)


def test_columns_that_help_only_together_are_found_across_batches(monkeypatch):
    monkeypatch.setattr("cellogic.tasks.augment.selection._BATCH", 40)
    tables = noise(400, 10)
    tables["base"]["y"] = (tables["t0"].x0_3 > 0) != (tables["t9"].x9_7 > 0)
    result = cl.augment(cl.Workbook(tables), target="y")
    assert set(added(result)) == {"t0.x0_3", "t9.x9_7"}
    assert "together with t9.x9_7" in reasons(result)["t0.x0_3"]
    assert not {"t0.x0_3", "t9.x9_7"} & set(added(cl.augment(cl.Workbook(tables), target="y", selection="mrmr")))


def test_mrmr_drops_what_spearman_keeps_twice():
    tables = noise(300, 2, 3)
    tables["t1"]["echo"] = tables["t0"].x0_0 + tables["t1"].x1_0 / 5
    tables["base"]["y"] = pd.cut(tables["t0"].x0_0 + tables["t0"].x0_1, 4, labels=list("abcd")).astype(str)
    book = cl.Workbook(tables)
    assert "t1.echo" in added(cl.augment(book, target="y", selection="spearman"))
    assert set(added(cl.augment(book, target="y", selection="mrmr"))) == {"t0.x0_0", "t0.x0_1"}
    assert len(added(cl.augment(book, target="y", max_columns=1))) == 1
    assert sum(name.startswith("t0") for name in added(cl.augment(book, target="y", max_per_table=1))) == 1


def test_a_table_is_joined_once_for_each_part_that_it_plays():
    random = np.random.default_rng(0)
    airports = pd.DataFrame({"code": [f"A{n:02}" for n in range(40)], "fog": random.random(40).round(2)})
    ends = random.integers(0, 40, (2, 300))
    flights = pd.DataFrame({"origin": airports.code.array[ends[0]], "destination": airports.code.array[ends[1]]})
    flights["delay"] = airports.fog.to_numpy()[ends].sum(axis=0) + random.normal(0, 0.1, 300)
    result = cl.augment(cl.Workbook({"flights": flights, "airports": airports}), target="delay")
    assert sorted(join.relationship.left_column for join in result.model.joins) == ["destination", "origin"]
    assert len(set(added(result))) == 2


def test_pruning_is_explained(shop_tables):
    few = shop_tables["people"].head(60)
    book = cl.Workbook(shop_tables | {"people": few, "menu": pd.DataFrame({"dish": ["soup", "pie"]})})
    why = reasons(cl.augment(book, target="churn", min_match=0.5, depth=1))
    assert why["people"] == "it matches 20% of the rows, and min_match is 50%"
    assert why["towns"] == "it is more than 1 join away"
    assert why["menu"] == "it has no relationship to a joined table"


def test_a_copy_of_the_target_is_left_out_and_reported(result):
    assert reasons(result)["people.left"] == "it copies the target"
    assert "Left out as copies of churn: people.left." in result.notes
    assert [doubt.cell for doubt in result.doubts if "copies the target" in doubt.reason] == ["people!E1"]


def test_the_users_estimator_gives_the_scores(book, result):
    stump = cl.augment(book, target="churn", estimator=DecisionTreeClassifier(max_depth=1))
    assert added(stump) == added(result)
    assert stump.score.base < stump.score.value < result.score.value
    with pytest.raises(cl.BadInput, match="Pass a classifier"):
        cl.augment(book, target="churn", estimator=LinearRegression()).score  # noqa: B018


def test_a_time_out_gives_what_there_is(book):
    result = cl.augment(book, target="churn", timeout=1e-6)
    assert (result.status, len(result.frame), result.score.cut_short) == ("cut short", 300, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "No column is marked as the target"),
        ({"target": "profit"}, "No table has a column 'profit'"),
        ({"target": "shop_id"}, "Several tables"),
        ({"target": "customers.customer_id"}, "300 different texts"),
        ({"target": "churn", "barred": ["salary"]}, "Cannot bar 'salary'"),
        ({"target": "churn", "selection": "best"}, "gain, mrmr, spearman"),
        ({"target": "churn", "top": 0}, "top must be"),
        ({"target": "churn", "threshold": 7}, "threshold must be"),
        ({"target": "churn", "estimator": DecisionTreeClassifier}, "estimator must be"),
    ],
)
def test_refusals(book, arguments, message):
    with pytest.raises(cl.BadInput, match=message):
        cl.augment(book, **arguments)


@pytest.mark.parametrize(("bearing", "least", "most"), [(150, 70, 74), (20, 15, 35)])
def test_many_weak_columns_fill_the_limit_and_noise_does_not(bearing, least, most):
    points = (random := np.random.default_rng(0)).normal(size=(1000, 150))
    base = pd.DataFrame({"case_id": range(1000), "y": points[:, :bearing].sum(axis=1)})
    base["y"] += random.normal(size=1000) * bearing / 15
    wide = pd.DataFrame(points).add_prefix("v").assign(case_id=range(1000))
    result = cl.augment(cl.Workbook({"base": base, "wide": wide}), target="y", max_per_table=150)
    assert least <= len(result.model.features) <= most
    assert any("weak alone" in each.reason for each in result.features) == (bearing == 150)
