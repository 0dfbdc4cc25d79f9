"""The rounds of questions, and the values that their answers lead to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput, OutOfTime
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.neighbors import nearest
from cellogic.tasks.predict.hints.design import inputs_of, matrix_of
from cellogic.tasks.predict.questions.cover import covering
from cellogic.tasks.predict.questions.graph import Graph
from cellogic.tasks.predict.questions.leaning import Classes, Numbers

Answer = Callable[[int, list[int]], Sequence[int] | None]
"""From a row and its neighbors to those neighbors, most alike first and without the unlike ones. None stops."""

Picker = Callable[[Lines, Floats, Lines, int, Deadline], list[int]]

_MOST_ROWS = 3000
_ROUND = 4
_WORTH_ONCE_SEEN = 0.3
_FOLDS = 10


@dataclass(frozen=True, eq=False)
class Answered:
    values: Floats  # for each row a number or, for classes, a probability of each
    held_out: Floats  # the same for each labelled row, without its label
    asked: tuple[int, ...]
    cut_short: bool


def by_questions(
    points: Floats,
    truth: Floats,
    classes: int,
    answer: Answer,
    budget: int,
    deadline: Deadline,
    categorical: Mask | None = None,
    pick: Picker = covering,
) -> Answered:
    """`truth` has numbers or, if `classes` is not 0, class codes, and NaN for no label. Rows are positions in `points`.

    The time that the user takes to answer does not count against the deadline.
    """
    labelled = ~np.isnan(truth)
    if not labelled.any() or len(points) < 3:
        raise BadInput("Questions spread known values to other rows. Give three rows or more, and some values.")
    nodes = _nodes(labelled)
    categorical = np.zeros(points.shape[1], bool) if categorical is None else categorical
    inputs = inputs_of(points[nodes], categorical, logged=True)
    places = matrix_of(inputs, points[nodes])
    graph = Graph(places)
    task = Classes(places, truth[nodes], classes) if classes else Numbers(points[nodes], categorical, truth[nodes], {})
    cut_short = _ask(graph, task, partial(_ordered, answer, nodes), min(budget, len(nodes)), deadline, pick)
    if not classes:
        task = Numbers(points[nodes], categorical, truth[nodes], graph.orders)

    values = np.empty((len(points), classes or 1))
    values[nodes] = task.spread(graph)
    if len(others := np.setdiff1d(np.arange(len(points)), nodes)):
        near, weights = nearest(matrix_of(inputs, points[others]), places, 5)
        values[others] = np.einsum("rn,rnk->rk", weights / weights.sum(axis=1, keepdims=True), values[nodes][near])
    held_out, seeds = values.copy(), np.flatnonzero(labelled[nodes])
    for fold in range(min(_FOLDS, len(seeds)) if len(seeds) > 1 else 0):
        hidden = seeds[fold::_FOLDS]
        held_out[nodes[hidden]] = task.spread(graph, hidden)[hidden]
    values[labelled] = truth[labelled, None] == np.arange(classes) if classes else truth[labelled, None]
    shape = (-1, classes) if classes else (-1,)
    asked = tuple(int(nodes[row]) for row in graph.orders)
    return Answered(values.reshape(shape), held_out[labelled].reshape(shape), asked, cut_short)


def _ask(graph: Graph, task: Numbers | Classes, answer: Answer, budget: int, deadline: Deadline, pick: Picker) -> bool:
    """Asks in rounds, and puts the answers in the graph. Says whether time ran out."""
    neighborhoods = np.column_stack([np.arange(len(graph.neighbors)), graph.neighbors])
    while (left := budget - len(graph.orders)) > 0:
        # Where the values of a neighborhood agree, their order changes nothing.
        worths = np.sqrt(task.spread(graph)[neighborhoods].var(axis=1).sum(axis=1))
        worths[neighborhoods[graph.answered]] *= _WORTH_ONCE_SEEN
        try:
            rows = pick(neighborhoods, worths, np.flatnonzero(~graph.answered), min(_ROUND, left), deadline)
        except OutOfTime:
            return True
        if (seconds := deadline.remaining) <= 0:
            return True
        for row in rows:
            if (order := answer(row, graph.neighbors[row].tolist())) is None:
                return False
            graph.obey(row, order)
        deadline = Deadline(seconds)
    return False


def _nodes(labelled: Mask) -> Lines:
    """The rows of the graph. In a long table, labelled rows take up to half of the places before any other."""
    shuffled = np.random.default_rng(0).permutation(len(labelled))
    is_first = labelled[shuffled] & (np.cumsum(labelled[shuffled]) <= _MOST_ROWS // 2)
    return np.sort(shuffled[np.argsort(~is_first, kind="stable")[:_MOST_ROWS]])


def _ordered(answer: Answer, nodes: Lines, row: int, neighbors: list[int]) -> list[int] | None:
    shown = nodes[neighbors].tolist()
    order = answer(int(nodes[row]), list(shown))
    if order is None:
        return None
    if (
        not isinstance(order, Sequence | np.ndarray)
        or any(n not in shown for n in order)
        or len(set(order)) < len(order)
    ):
        raise BadInput("An answer must list neighbors that the question showed, each at most once, or be None to stop.")
    return [neighbors[shown.index(n)] for n in order]
