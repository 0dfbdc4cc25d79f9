"""Active learning from the order of a row's neighbors."""

import numpy as np
import pytest
from sklearn.datasets import load_wine

import cellogic as cl
from cellogic.engines import Deadline
from cellogic.tasks.predict.questions import by_questions
from cellogic.tasks.predict.questions.cover import covering
from cellogic.tasks.predict.questions.graph import Graph

POINTS, CLASSES = load_wine(return_X_y=True)
SEEDS = np.where(np.isin(np.arange(len(CLASSES)), [0, 1, 60, 61, 131, 132]), CLASSES, np.nan)


def alike(row, neighbors):
    return [other for other in neighbors if CLASSES[other] == CLASSES[row]]


def test_answers_lower_the_error_for_classes():
    before, after = (by_questions(POINTS, SEEDS, 3, alike, budget, Deadline(30)) for budget in (0, 20))
    assert len(set(after.asked)) == 20
    assert after.values.sum(axis=1) == pytest.approx(1)
    assert after.held_out.shape == (6, 3)
    assert (after.values.argmax(axis=1) != CLASSES).sum() < 0.6 * (before.values.argmax(axis=1) != CLASSES).sum()


def test_answers_lower_the_error_for_numbers():
    points = np.random.default_rng(0).normal(size=(100, 5))
    truth = points @ [3, 2, -2, 1, 0]
    labels = np.where(np.arange(100) < 4, truth, np.nan)

    def by_value(row, neighbors):
        return sorted(neighbors, key=lambda other: abs(truth[other] - truth[row]))

    before, after = (by_questions(points, labels, 0, by_value, budget, Deadline(30)).values for budget in (0, 8))
    assert (after[:4] == truth[:4]).all()
    assert np.mean((after - truth) ** 2) < 0.7 * np.mean((before - truth) ** 2)


def test_the_weights_obey_an_order():
    graph = Graph(np.random.default_rng(0).normal(size=(30, 3)))
    graph.obey(0, graph.neighbors[0][[5, 3, 4]].tolist())
    weights = graph.weights[0]
    assert weights[5] > weights[3] >= weights[4] >= 0
    assert weights[:3].sum() == 0
    assert weights.sum() == pytest.approx(1)


def test_the_cover_is_the_best_one_and_not_the_greedy_one():
    neighborhoods = np.array([[1, 2, 3, 4], [0, 1, 2, 6], [3, 4, 5, 7]])
    worths = np.array([0.9, 1, 1, 1, 1, 0.9, 0, 0])
    assert sorted(covering(neighborhoods, worths, np.arange(3), 2, Deadline(10))) == [1, 2]


def test_none_stops_the_questions():
    answers = iter([[], [], None])
    found = by_questions(POINTS, SEEDS, 3, lambda row, neighbors: next(answers), 20, Deadline(30))
    assert len(found.asked) == 2
    assert not found.cut_short


@pytest.mark.parametrize("answer", [lambda row, near: [row], lambda row, near: near * 2, lambda row, near: True])
def test_a_bad_answer_is_refused(answer):
    with pytest.raises(cl.BadInput, match="must list neighbors"):
        by_questions(POINTS, SEEDS, 3, answer, 1, Deadline(30))


def test_rows_past_the_graph_take_their_neighbors_values():
    sides = np.arange(3500) % 2
    points = np.random.default_rng(0).normal(size=(3500, 2)) + 8 * sides[:, None]
    found = by_questions(points, np.where(np.arange(3500) < 4, sides, np.nan), 2, alike, 0, Deadline(30))
    assert (found.values.argmax(axis=1) == sides).all()
