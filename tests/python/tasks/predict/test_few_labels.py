"""Regression from few labels, and every kind of hint."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import scale

import cellogic as cl
from cellogic.core.grammar import checked
from cellogic.engines import Deadline
from cellogic.tasks.predict.hints import Linear, fit_few, held, kinds, read_hints, typed_bounds


def fit(points, truth, hints=(), categorical=None):
    categorical = np.zeros(points.shape[1], bool) if categorical is None else np.array(categorical)
    return fit_few(points, categorical, [f"x{n}" for n in range(points.shape[1])], truth, hints, Deadline(60))


def first(values, count):
    return np.where(np.arange(len(values)) < count, values, np.nan)


def made(seed, rows=120):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rows, 5))
    return points, points @ [3, 2, -2, 1, 0] + rng.normal(size=rows)


def table_of(**columns):
    return cl.Workbook({"data": pd.DataFrame(columns)}).tables["data"]


def test_ten_labels_beat_ridge_and_signs_beat_that():
    points, truth = load_diabetes(return_X_y=True)
    trends = np.corrcoef(points.T, truth)[-1, :-1]
    signs = [kinds.Trend("", f"x{n}", int(np.sign(r))) for n, r in enumerate(trends) if abs(r) > 0.1]
    errors = np.zeros(3)
    for seed in range(6):
        known = np.random.default_rng(seed).permutation(len(truth)) < 10
        ridge = RidgeCV(np.logspace(-2, 3, 20)).fit(scale(points)[known], truth[known]).predict(scale(points))
        guesses = [ridge, *(fit(points, np.where(known, truth, np.nan), hints).values for hints in ([], signs))]
        errors += [np.mean((guess - truth)[~known] ** 2) for guess in guesses]
    assert errors[0] > errors[1] > errors[2]


ROW_HINTS = {
    "between": lambda y, a, b, c: kinds.between("", a, y[a] - 1, y[a] + 2),
    "greater": lambda y, a, b, c: kinds.greater("", *sorted((a, b), key=lambda row: -y[row])),
    "closer": lambda y, a, b, c: kinds.closer("", a, *sorted((b, c), key=lambda row: abs(y[row] - y[a]))),
    "within": lambda y, a, b, c: kinds.within("", a, b, abs(y[a] - y[b]) + 0.5),
}


@pytest.mark.parametrize("kind", ROW_HINTS)
def test_row_hints_hold_and_help_the_other_rows(kind):
    errors = np.zeros(2)
    for seed in range(2):
        points, truth = made(seed)
        rng = np.random.default_rng(seed)
        hints = [ROW_HINTS[kind](truth, *rng.choice(60, 3, replace=False).tolist()) for _ in range(40)]
        plain, hinted = (fit(points, first(truth, 4), given).values for given in ([], hints))
        errors += [np.mean((values - truth)[60:] ** 2) for values in (plain, hinted)]
        assert (hinted[:4] == truth[:4]).all()
        for hint in hints:
            sums = [[(p, hinted[list(p.rows)] @ p.factors) for p in case] for case in hint.cases]
            assert any(all(p.low - 1e-7 <= total <= p.high + 1e-7 for p, total in case) for case in sums)
    assert errors[1] < 0.8 * errors[0]


def slopes(hints, labels=3):
    """The fitted effects of two columns that the labelled rows cannot tell apart."""
    points = np.random.default_rng(0).normal(size=(80, 2))
    points[:labels] = np.linspace(-1, 1, labels)[:, None]
    model = fit(points, first(points[:, 0], labels), hints)
    return model.predict(np.eye(2)) - model.predict(np.zeros((1, 2)))


def test_column_hints_settle_what_the_labels_leave_open():
    one, other = slopes([kinds.MattersMore("", "x1", "x0")])
    assert other > one + 0.3
    assert slopes([kinds.Trend("", "x0", -1)])[0] < 0
    together, opposed = (slopes([kinds.Trend("", "x0", 1), kinds.SameDirection("", "x0", "x1", s)]) for s in (1, -1))
    assert together[1] > 0 > opposed[1]


def test_enough_labels_overrule_a_wrong_trend():
    points, truth = made(0)
    model = fit(points, first(truth, 60), [kinds.Trend("", "x0", -1)])
    assert np.mean((model.values - truth)[60:] ** 2) < 1.6


def test_ranges_alone_are_enough_but_comparisons_are_not():
    points, truth = made(1)
    ranges = [kinds.between("", row, 3 * (truth[row] // 3), 3 * (truth[row] // 3) + 3) for row in range(20)]
    assert np.mean((fit(points, first(truth, 0), ranges).values - truth)[20:] ** 2) < 0.2 * truth.var()
    with pytest.raises(cl.BadInput, match="how large"):
        fit(points, first(truth, 0), [kinds.greater("", 0, 1)])


@pytest.mark.parametrize("law", [lambda a, b: 2 * a - 3 * b + 50, lambda a, b: a * a * b])
def test_sums_and_products_are_found_exactly(law):
    points = np.random.default_rng(0).lognormal(1, 0.4, (100, 2))
    truth = law(*points.T)
    assert fit(points, first(truth, 10)).values == pytest.approx(truth, rel=0.01)


def test_spreads_and_held_out_errors_are_honest():
    inside, ratios = [], []
    for seed in range(8):
        points, truth = made(seed)
        model = fit(points, first(truth, 12))
        misses = (model.values - truth)[12:]
        inside.append(np.mean(abs(misses) < 1.2816 * model.spread(points[12:])))
        ratios.append(np.mean((model.held_out - truth[:12]) ** 2) / np.mean(misses**2))
    assert 0.7 < np.mean(inside) < 0.92
    assert 0.6 < np.median(ratios) < 2.5


@pytest.mark.parametrize(("width", "labels"), [(0, 5), (3, 1), (3, 2), (130, 4)])
def test_odd_shapes_give_finite_values(width, labels):
    rng = np.random.default_rng(0)
    points = np.where(rng.random((30, width)) < 0.2, np.nan, rng.normal(size=(30, width)))
    model = fit(points, first(rng.normal(size=30), labels))
    assert np.isfinite([model.values, model.spread(points)]).all()
    assert len(model.held_out) == labels


def test_categories_count_and_the_model_replays_from_its_terms():
    codes = np.arange(60.0)[:, None] % 3
    truth = np.array([10, 30, 20])[codes[:, 0].astype(int)] + np.random.default_rng(0).normal(0, 0.3, 60)
    model = fit(codes, first(truth, 9), categorical=[True])
    assert model.values == pytest.approx(truth, abs=1.5)
    twin = Linear.from_terms(checked({"<statement>": ["<few>"], **Linear.GRAMMAR}, model.terms()))
    assert np.array_equal(twin.guesses(codes), model.guesses(codes))


@pytest.mark.parametrize(
    "culprits",
    [
        [kinds.greater("A", 2, 3), kinds.greater("B", 3, 4), kinds.greater("C", 4, 2)],
        [kinds.closer("A", 2, 3, 4), kinds.closer("B", 2, 4, 3)],
        [kinds.between("A", 2, 5, 6), kinds.within("B", 2, 0, 1)],
        [kinds.greater("A", 0, 1)],
    ],
)
def test_a_conflict_names_only_the_hints_at_fault(culprits):
    innocent = [kinds.greater("X", 5, 2), kinds.within("Y", 5, 6, 1), kinds.closer("Z", 6, 5, 7)]
    with pytest.raises(cl.Conflict) as refusal:
        held([*innocent, *culprits], first(np.arange(8.0), 2), np.ones(8), np.ones(8), Deadline(10))
    assert {c for c in "ABCXYZ" if c in str(refusal.value).replace("Change", "")} == {h.text for h in culprits}


@pytest.mark.parametrize(
    ("cell", "bounds"),
    [
        ("20..25", (20, 25)),
        (" 25 .. 20 ", (20, 25)),
        ("-1.5…2", (-1.5, 2)),
        ("2,5..3,5", (2.5, 3.5)),
        ("$1,200.50..$1,300", (1200.5, 1300)),
        ("20..", (20, np.inf)),
        ("..25", (-np.inf, 25)),
        ("...", None),
        ("wait..", None),
    ],
)
def test_bounds_as_people_type_them(cell, bounds):
    assert typed_bounds(table_of(y=[1, cell, None, 4], x=[1, 2, 3, 4]).column("y")).get(1) == bounds


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        ("rises(x)", "none of"),
        ("raises(z)", "no column"),
        ("raises(y)", "column to predict"),
        ("lowers(town)", "no direction"),
        ("greater(2, 2)", "twice"),
        ("greater(2, 99)", "not in table"),
        ("between(2, 5, 1)", "low bound first"),
        ("within(2, 3, -1)", "zero or more"),
    ],
)
def test_bad_hints_are_refused_by_name(hint, message):
    table = table_of(x=[1, 2, 3, 5], town=["a", "b", "a", "c"], y=[1, 2, None, 4])
    with pytest.raises(cl.BadInput, match=message):
        read_hints([hint], table, table.column("y"))


def test_opposite_trends_conflict():
    table = table_of(x=[1, 2, 3], y=[1, 2, None])
    with pytest.raises(cl.Conflict, match="contradict"):
        read_hints(["raises(x)", "lowers(X)"], table, table.column("y"))


@pytest.mark.parametrize("lift", [["yes", "no", "no"], ["yes", "no", "yes"], [True, False, True]])
def test_a_yes_raises_whether_it_is_common_or_rare(lift):
    lifts = [lift[0]] * 3 + lift * 5
    flats = pd.DataFrame({"lift": lifts, "rent": [500, 600, 700] + [None] * 15})
    rents = cl.predict(flats, target="rent", hints=["raises(lift)"]).frame["rent"]
    assert rents[3] > rents[4]
