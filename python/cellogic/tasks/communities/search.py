"""From a graph to communities: the relaxation, its rounding, and the number of communities."""

from collections.abc import Iterator

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.communities.beliefs import Beliefs
from cellogic.tasks.communities.patches import is_map_like, patches_of
from cellogic.tasks.communities.spectral import Relaxed, Wishes, relax
from cellogic.tasks.graphs.graph import Graph, Weights
from cellogic.tasks.graphs.means import indicator, seeded_means

_FAINT, _STRONG = 1e-3, 1.0  # ties among all nodes, as a share of the mean degree
_TOO_FEW_TO_TELL, _MOST_TRIED_TWICE = 200, 2000  # nodes
_FIRST_LOOK = 8  # communities, when their number is chosen
_TRIES = 6


def modularity(weights: Weights, labels: Lines) -> float:
    """The share of the ties that lie inside communities, less the share that would by chance."""
    members = indicator(labels, int(labels.max()) + 1)
    shares = members.T @ (weights @ members) / weights.sum()
    return float(shares.trace() - (shares.sum(axis=0) ** 2).sum())


def _relaxations(graph: Graph, wishes: Wishes, width: int, deadline: Deadline) -> Iterator[Relaxed]:
    """Strong ties among all suit a noisy graph, and faint ones a map-like graph. A small map gets both."""
    is_small, patches = len(graph) <= _MOST_TRIED_TWICE, patches_of(graph.weights)
    is_map = bool(graph.space) or len(graph) <= _TOO_FEW_TO_TELL or is_map_like(graph.weights, patches)
    if not graph.space and (is_small or not is_map):
        yield relax(graph.weights, wishes, width, _STRONG, deadline)
    if is_map:
        yield relax(graph.weights, wishes, width, min(_FAINT, 2 / len(graph)), deadline, None if is_small else patches)


def rounded(graph: Graph, known: Lines, beliefs: Beliefs, k: int, deadline: Deadline) -> Lines:
    relaxations = _relaxations(graph, Wishes.of(known, beliefs, k), k - 1, deadline)
    found = [_labels(relaxed.points, known, k) for relaxed in relaxations]
    return max(found, key=lambda labels: (beliefs.hint.holds(labels, k), modularity(graph.weights, labels)))


def _labels(points: Floats, known: Lines, k: int) -> Lines:
    """A node's direction tells its community, and its length mostly its degree."""
    points = np.c_[points, np.full(len(points), 0.5)]
    directions = points / np.linalg.norm(points, axis=1, keepdims=True)
    return seeded_means(directions, known, k, np.random.default_rng(0), _TRIES)


def chosen_count(graph: Graph, counts: range, deadline: Deadline) -> int:
    """The count with the highest modularity or, since any piece of a neighbor graph is modular, the widest eigengap."""
    free, most = np.full(len(graph), -1), counts[0] + _FIRST_LOOK - 2
    while len(counts) > 1:
        tried = range(counts[0], min(most, counts[-1]) + 1)
        width, wishes = min(tried[-1], len(graph) - 1), Wishes.of(free, Beliefs.none(), 2)
        points, cuts, _ = next(_relaxations(graph, wishes, width, deadline))
        if graph.space:
            scores = [cuts[min(k, width) - 1] / cuts[k - 2] for k in tried]
        else:
            scores = [modularity(graph.weights, _labels(points[:, : k - 1], free, k)) for k in tried]
        best = tried[int(np.argmax(scores))]
        if best < tried[-1] - 1 or tried[-1] == counts[-1] or deadline.passed:
            return best
        most *= 2
    return counts[0]
