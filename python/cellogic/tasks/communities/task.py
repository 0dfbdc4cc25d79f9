"""The verb."""

from collections.abc import Iterable, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.engines import Deadline
from cellogic.tasks.cluster.answer import Clustered
from cellogic.tasks.cluster.constraints.assigning import assign
from cellogic.tasks.cluster.constraints.exact import Problem
from cellogic.tasks.cluster.constraints.hints import Hint, Size
from cellogic.tasks.cluster.sketch import completed
from cellogic.tasks.communities.beliefs import Beliefs, read_graph_hints, with_hard_links
from cellogic.tasks.communities.model import Communities
from cellogic.tasks.communities.propagation import propagated
from cellogic.tasks.communities.search import chosen_count, modularity, rounded
from cellogic.tasks.graphs.answer import answer
from cellogic.tasks.graphs.graph import Form, Graph
from cellogic.tasks.graphs.means import indicator
from cellogic.tasks.graphs.model import Members
from cellogic.tasks.graphs.reading import GraphData, read_graph
from cellogic.tasks.graphs.sketch import cluster_counts, in_order, known_labels, node_groups

_SEARCH_SHARE = 0.8  # of the time, which leaves the rest to the hard hints
_KEPT = 0.75  # the share of the rounding's modularity below which propagation has lost the communities


def communities(
    data: GraphData,
    k: int | None = None,
    hints: Sequence[str] = (),
    *,
    groups: Iterable[Iterable[object]] | None = None,
    threshold: float = 0.75,
    form: Form | None = None,
    edges: Sequence[str] | None = None,
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Clustered[Communities]:
    """Split a graph into communities with few ties between them. Nodes of one color are in one community.

    `data` is an edge table, an adjacency matrix, a networkx graph, or any table, whose rows are then tied to their
    neighbors; `form` and `edges` (the columns of the ends and the weight) settle which. There is a community for each
    color, unless `k` asks for more; with neither, k is chosen. `groups` says the same as colors, by the nodes' names.
    `hints` are those of `cluster`, and soft links such as `must_link(ann, bo, 0.6)`, of whose belief the answer meets
    at least the share `threshold`.

    >>> import pandas as pd
    >>> ties = pd.DataFrame({"from": list("aabcdde"), "to": list("bccdeff")})
    >>> communities(ties).frame["cluster"].tolist()
    ['1', '1', '1', '2', '2', '2']
    """
    deadline = Deadline(timeout)
    graph = read_graph(data, table, form, edges)
    given = node_groups(graph, Communities.verb, groups)
    hard, beliefs = read_graph_hints(hints, graph, threshold)
    known, counts = known_labels(given, len(graph)), _fitting(cluster_counts(k, graph, given), hard, len(graph))
    guides, searching = with_hard_links(beliefs, hard), deadline.branch(_SEARCH_SHARE if hints else 1)
    with threadpool_limits(1):  # on matrices this thin, threads only wait for each other
        k = chosen_count(graph, counts, searching)
        labels, chances = _likeliest(graph, known, guides, k, searching)
    is_cut_short = searching.passed
    notes = [f"Nodes given as {group.name}: {len(group.positions):,}." for group in given]

    soft = beliefs.hint
    if hard or len(beliefs):
        allowed = (known[:, None] < 0) | (indicator(known, k) > 0)
        problem = Problem(-np.log(chances.clip(1e-20)), allowed, [*hard, soft] if len(beliefs) else hard)
        best = assign(problem, deadline)
        labels, is_cut_short = best.labels, is_cut_short or best.cut_short
    if hard:
        notes.append(f"Every hard hint holds: {'; '.join(hint.text for hint in hard)}.")
    broken = np.flatnonzero(soft.broken(labels)).tolist()
    if len(beliefs):
        share = 1 - soft.beliefs[broken].sum() / soft.beliefs.sum()
        notes.append(
            f"{len(beliefs) - len(broken):,} of {len(beliefs):,} soft links hold, with {share:.0%} of the belief."
        )
    notes.append(f"The modularity is {modularity(graph.weights, labels):.2f}.")

    order = in_order(labels, k, len(given))
    labels, chances = np.argsort(order)[labels], chances[:, order]
    colors = {group.name: group.color for group in completed(given, k)}
    warnings = [(int(beliefs.pairs[link, 0]), f"The graph speaks against {beliefs.texts[link]}.") for link in broken]
    model = Communities(Members.of(graph, edges, colors, labels))
    return answer(
        model,
        graph,
        labels,
        chances,
        notes=notes,
        warnings=warnings,
        status="cut short" if is_cut_short else "finished",
    )


def _fitting(counts: range, hints: Sequence[Hint], nodes: int) -> range:
    """The counts that the sizes allow. If they allow none, the assignment says so."""
    sizes = [hint for hint in hints if isinstance(hint, Size)]
    fitting = [k for k in counts if all(size.has_room(nodes, k) for size in sizes)] or [counts[0]]
    return range(fitting[0], fitting[-1] + 1)


def _likeliest(graph: Graph, known: Lines, beliefs: Beliefs, k: int, deadline: Deadline) -> tuple[Lines, Floats]:
    if k == 1:
        return np.zeros(len(graph), np.int64), np.ones((len(graph), 1))
    start = rounded(graph, known, beliefs, k, deadline)
    chances = propagated(graph.weights, start, known, k, beliefs, deadline)
    labels = chances.argmax(axis=1)
    if len(np.unique(labels)) < k or modularity(graph.weights, labels) < _KEPT * modularity(graph.weights, start):
        # The graph has fewer communities than were asked for, so the rounding stands, with no certainty.
        chances = 0.6 * indicator(start, k) + 0.4 * chances
    return chances.argmax(axis=1), chances
