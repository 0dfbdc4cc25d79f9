"""The nodes that the user put together, from colors or from arguments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np

from cellogic.cells.arguments import check_whole
from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.grid import Lines
from cellogic.core.sketch import strokes
from cellogic.tasks.cluster.sketch import Group, colored_groups, completed
from cellogic.tasks.graphs.graph import Graph
from cellogic.tasks.graphs.matrices import signal_count

MOST_CLUSTERS = 64


def node_groups(graph: Graph, verb: str, given: Iterable[Iterable[object]] | None) -> list[Group]:
    """A group for each color or, in place of the colors, for each given list of nodes."""
    groups = _colored(graph, verb) if given is None else _given(graph, given)
    owners = np.full(len(graph), -1)
    for number, group in enumerate(groups):
        if len(taken := group.positions[owners[group.positions] >= 0]):
            raise Conflict(
                f"Node {graph.names[taken[0]]} is in two clusters, {groups[owners[taken[0]]].name} and {group.name}. "
                "Give it one color."
            )
        owners[group.positions] = number
    return groups


def _given(graph: Graph, given: Iterable[Iterable[object]]) -> list[Group]:
    lists = list(given) if isinstance(given, Iterable) else []
    if not isinstance(given, Iterable) or any(isinstance(own, str) or not isinstance(own, Iterable) for own in lists):
        raise BadInput("groups is a list of lists of nodes, such as [['Ann', 'Bo'], ['Cy']].")
    named = [list(own) for own in lists]
    found, ends = graph.find(chain.from_iterable(named)), accumulate(map(len, named), initial=0)
    nodes = [np.unique(found[start:stop]) for start, stop in pairwise(ends)]
    if not all(map(len, nodes)):
        raise BadInput("A group has no nodes. Give each at least one.")
    return [group._replace(positions=own) for group, own in zip(completed([], len(nodes)), nodes, strict=True)]


def _colored(graph: Graph, verb: str) -> list[Group]:
    parts: dict[str, list[Lines]] = defaultdict(list)
    for table, cells, headers in graph.mentions:
        for stroke in strokes(graph.book, table, verb):
            # A colored column of a matrix crosses every row, and stands for its own node alone.
            whole = [name for name, rows in stroke.cells.items() if name in headers and len(rows) == len(table)]
            whole = whole if len(whole) < len(headers) else []
            found = [cells[name][rows] for name, rows in stroke.cells.items() if name in cells and name not in whole]
            found += [np.array([headers[name]]) for name in (*stroke.headers, *whole) if name in headers]
            parts[stroke.color] += [nodes[nodes >= 0] for nodes in found if (nodes >= 0).any()]
    return colored_groups({color: np.unique(np.concatenate(found)) for color, found in parts.items() if found})


def known_labels(groups: Sequence[Group], count: int) -> Lines:
    """Each node's group, or -1."""
    labels = np.full(count, -1)
    for number, group in enumerate(groups):
        labels[group.positions] = number
    return labels


def cluster_counts(k: int | None, graph: Graph, groups: Sequence[Group], fewest: int = 2) -> range:
    """The numbers of clusters to choose from: k, or else the number of colors if that is enough, or else any."""
    check_whole("k", k, 1, optional=True)
    if not graph.weights.nnz:
        raise BadInput("The graph has no ties between two nodes, so nothing tells its nodes apart.")
    if k is not None and k < len(groups):
        raise Conflict(f"There are {len(groups)} colors, so k cannot be {k}. Leave out k, or merge colors.")
    room = len(graph) - sum(len(group.positions) - 1 for group in groups)
    least = max(fewest, len(groups)) if k is None else int(k)
    if least > MOST_CLUSTERS:
        raise BadInput(f"A graph is split into at most {MOST_CLUSTERS} clusters, not {least:,}.")
    if least > room:
        raise Conflict(f"{len(graph):,} nodes{', as they are colored,' * bool(groups)} cannot fill {least} clusters.")
    if k or len(groups) >= fewest:
        return range(least, least + 1)
    # Chance correlations have a pattern too, which more clusters would fit.
    signals = room if graph.series is None else signal_count(graph.series)
    return range(least, max(least, min(room, signals, MOST_CLUSTERS)) + 1)


def in_order(labels: Lines, k: int, fixed: int) -> Lines:
    """The clusters as they are to be numbered: the colored ones, and then the others as they first appear."""
    first = np.full(k, len(labels))
    present, places = np.unique(labels, return_index=True)
    first[present] = places
    first[:fixed] = -1
    return np.argsort(first, kind="stable")
