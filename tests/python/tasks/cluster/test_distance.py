import datetime
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

import cellogic as cl
from cellogic.cells.errors import BadInput
from cellogic.core.grammar import checked
from cellogic.engines import Deadline, Term
from cellogic.tasks.cluster.mixture import Mixture, fit, refit
from cellogic.tasks.cluster.space import Encoding, encoding_of


def table_of(data):
    return cl.Workbook(
        {"data": pd.DataFrame(data).rename(columns=lambda c: c if isinstance(c, str) else f"c{c}")}
    ).table()


def columns_of(table):
    return {column.name: column for column in table.columns}


def points_of(data):
    table = table_of(data)
    return encoding_of(table).points(columns_of(table))


def colored(classes, each=3):
    return [np.flatnonzero(classes == c)[:each] for c in range(classes.max() + 1)]


def agreement(data, classes, groups=None, k=None):
    _, costs = fit(points_of(data), colored(classes) if groups is None else groups, k, Deadline(30))
    return adjusted_rand_score(classes, costs.argmin(axis=1))


def blobs(count=300):
    classes = np.arange(count) % 3
    return np.random.default_rng(0).normal(size=(count, 3)) + 6 * np.eye(3)[classes], classes


def everything(count=90):
    rng, classes = np.random.default_rng(0), np.arange(count) % 3
    topics = ["late parcel courier delay lost box", "invoice refund charge card twice bill", "login reset app crash"]
    frame = pd.DataFrame(
        {
            "Order ID": rng.permutation(count) * 7,
            "n": np.arange(count),
            "email": [f"p{n}@example.org" for n in range(count)],
            "same": 1,
            "amount": np.exp(rng.normal(3 * classes, 0.3)),
            "region": np.array(["north", "south", "east"])[classes],
            "paid": classes == 1,
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(classes * 200 + rng.integers(30, size=count), "D"),
            "at": [datetime.time(4 + 6 * c, int(rng.integers(60))) for c in classes],
            "took": pd.to_timedelta(classes * 100 + rng.integers(20, size=count), "min"),
            "note": ["the " + " ".join(rng.choice(topics[c].split(), 4)) for c in classes],
        }
    )
    return frame, classes


def test_ids_and_constants_are_ignored_unless_asked_for():
    table = table_of(everything()[0])
    assert encoding_of(table).ignored == {
        "Order ID": "an id",
        "n": "an id",
        "email": "different in every row",
        "same": "constant",
    }
    assert encoding_of(table, ["n", "paid"]).columns == ("n", "paid")


@pytest.mark.parametrize("name", ["amount", "region", "day", "at", "took", "note"])
def test_each_kind_of_column_is_enough_alone(name):
    frame, classes = everything()
    assert agreement(frame[[name]], classes) > 0.9


def test_gaps_are_filled_from_the_row_alone():
    frame, classes = everything()
    frame = frame.drop(columns=["n", "paid"])
    frame = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.15)
    assert agreement(frame, classes) > 0.95
    encoding = encoding_of(table_of(frame))
    assert np.allclose(encoding.points(columns_of(table_of(frame[:9]))), points_of(frame)[:9])


def test_refusals_name_the_column():
    table = table_of({"x": [1.5, 2.5, 9.0]})
    with pytest.raises(BadInput, match="day or month"):
        encoding_of(replace(table, columns=(replace(table.columns[0], ambiguity="day or month first"),)))
    with pytest.raises(BadInput, match="'x' must hold numbers"):
        encoding_of(table).points(columns_of(table_of({"x": ["a", "b"]})))
    with pytest.raises(BadInput, match="'x' is constant"):
        encoding_of(table_of({"x": [1, 1, 1]}))


def test_irrelevant_and_correlated_columns_do_not_mislead():
    points, classes = blobs()
    rng = np.random.default_rng(1)
    assert agreement(np.c_[points + 6 * rng.normal(size=(300, 1)), rng.normal(size=(300, 8))], classes) > 0.95


def test_rings_are_followed_for_new_rows_too():
    points, classes = datasets.make_circles(5000, noise=0.05, factor=0.5, random_state=0)
    mixture, _ = fit(points[:400], colored(classes), None, Deadline(30))
    assert (mixture.costs(points).argmin(axis=1) == classes).mean() > 0.99


def test_clusters_without_a_color_are_found():
    points, classes = blobs()
    assert agreement(points, classes, colored(classes, 1)) > 0.95
    assert agreement(points, classes, colored(classes)[:2], 3) > 0.95
    assert agreement(points, classes, []) > 0.95


def test_costs_are_probabilities_that_match_how_often_they_are_right():
    classes = np.arange(4000) % 2
    points = np.random.default_rng(0).normal(size=(4000, 3)) + 2.5 * np.eye(3)[0] * classes[:, None]
    _, costs = fit(points, colored(classes, 10), None, Deadline(30))
    assert np.exp(-costs.min(axis=1)).mean() == pytest.approx((costs.argmin(axis=1) == classes).mean(), abs=0.04)


@pytest.mark.parametrize(("shape", "k"), [((1, 1), 1), ((2, 1), 2), ((7, 2), 7), ((50, 1), 1), ((40, 300), 3)])
def test_odd_shapes(shape, k):
    points = np.random.default_rng(0).normal(size=shape)
    mixture, costs = fit(points, [], k, Deadline(30))
    assert len(set(costs.argmin(axis=1))) == k
    assert np.isfinite(refit(mixture, points, np.zeros(len(points), int)).costs(points)).all()
    assert np.isfinite(fit(np.zeros(shape), [], k, Deadline(30))[1]).all()


def test_terms_give_back_the_same_costs():
    table = table_of(everything()[0])
    encoding = encoding_of(table)
    grammar = {"<statement>": [*Encoding.GRAMMAR["<encoding>"], *Mixture.GRAMMAR["<mixture>"]]}
    assert Encoding.from_terms(checked(grammar, encoding.terms())) == encoding
    points, classes = datasets.make_circles(300, noise=0.05, factor=0.5, random_state=0)
    mixture, _ = fit(points, colored(classes), None, Deadline(30))
    assert np.allclose(Mixture.from_terms(checked(grammar, mixture.terms())).costs(points), mixture.costs(points))
    with pytest.raises(BadInput, match="do not fit"):
        Mixture.from_terms([Term("mixture", [[1.0]], [[0.0], [1.0]], [1.0])])
