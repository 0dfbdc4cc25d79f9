"""What each row leans on besides its neighbors. A few labels alone flatten out, and miss parts of the graph."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.gaussians import squared_distances, surprises
from cellogic.tasks.predict.hints.fitting import Fitter
from cellogic.tasks.predict.hints.kinds import closer
from cellogic.tasks.predict.questions.graph import Graph

# How hard a row is pulled toward what it leans on. Its links together pull with about 2.
_TOWARD_LINE = 2
_TOWARD_AVERAGES = 0.01


class Numbers:
    """Numbers lean on a regression line, to which the orderings are `closer` hints."""

    def __init__(self, points: Floats, categorical: Mask, truth: Floats, orders: Mapping[int, Sequence[int]]) -> None:
        hints = [closer("", row, *pair) for row, order in orders.items() for pair in combinations(order, 2)]
        self._points, self._truth = points, truth
        self._fitter = Fitter(points, categorical, [""] * len(categorical), truth, hints, Deadline(np.inf))

    def spread(self, graph: Graph, hidden: Lines | None = None) -> Floats:
        known = self._truth[:, None].copy()
        if hidden is not None:
            known[hidden] = np.nan
        return graph.spread(known, self._fitter.fitted(hidden).predict(self._points)[:, None], _TOWARD_LINE)


class Classes:
    """Classes lean on how near the average of each one's labelled rows is."""

    def __init__(self, places: Floats, truth: Floats, classes: int) -> None:
        self._places, self._truth, self._classes = places, truth, classes

    def spread(self, graph: Graph, hidden: Lines | None = None) -> Floats:
        free = np.isnan(self._truth)
        if hidden is not None:
            free[hidden] = True
        members = (self._truth[:, None] == np.arange(self._classes)) & ~free[:, None]
        sizes = members.sum(axis=0)
        distances = squared_distances(self._places, members.T @ self._places / sizes.clip(1)[:, None])
        distances[:, sizes == 0] = np.inf
        prior = np.exp(-surprises(3 * distances / (distances.min(axis=1).mean() or 1)))
        found = graph.spread(np.where(free[:, None], np.nan, members), prior, _TOWARD_AVERAGES).clip(0)
        if free.any():  # a label that sits among many links would otherwise flood the graph with its class
            found[free] *= sizes / found[free].mean(axis=0).clip(1e-12)
        shares: Floats = found / found.sum(axis=1, keepdims=True)
        return shares
