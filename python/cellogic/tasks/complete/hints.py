"""An expert's hints on a table of scores: stronger(Row, Row) and related(Column, Column)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.table import Table
from cellogic.core.hints import hinted_column, parse_hints
from cellogic.engines import Term

Pair = tuple[int, int]

_SHARED = 0.4  # the correlation of the misses in one row, whose level is itself unsure
_SWEEPS = 20


@dataclass
class Hints:
    stronger: list[Pair] = field(default_factory=list)  # sheet rows
    related: list[tuple[str, str]] = field(default_factory=list)


def read_hints(texts: Iterable[str] | str, table: Table) -> Hints:
    hints = Hints()
    parse_hints(texts, partial(_add, hints, table))
    return hints


def _add(hints: Hints, table: Table, _: str, term: object) -> None:
    match term:
        case Term(name="stronger", args=(int(strong), int(weak))):
            table.positions([strong, weak])
            hints.stronger.append((strong, weak))
        case Term(name="related", args=(one, other)):
            columns = hinted_column(table, one), hinted_column(table, other)
            for column in columns:
                column.require_unambiguous()
                if column.kind not in ("integer", "number", "mixed", "empty"):
                    raise BadInput(f"column {column.name!r} holds no numbers.")
            if columns[0] is columns[1] or {column.kind for column in columns} == {"empty"}:
                raise BadInput("name two columns, of which one at least has values.")
            hints.related.append((columns[0].name, columns[1].name))
        case _:
            raise BadInput("`complete` takes stronger(Row, Row) with sheet rows, and related(Column, Column).")


def ranked(
    pairs: Sequence[Pair],
    rows: Sequence[int],
    scores: Floats,
    spreads: Floats,
    bounds: tuple[Floats, Floats],
    scales: Floats,
) -> Floats:
    """The scores of these sheet rows, moved so that no stronger row adds up to less than a weaker one.

    A known score has no spread, and is its own bounds. The others are whole once multiplied by their `scales`.
    """
    import networkx as nx

    at = {row: number for number, row in enumerate(rows)}
    graph = nx.DiGraph([(at[strong], at[weak]) for strong, weak in pairs])
    if not nx.is_directed_acyclic_graph(graph):
        cycle = min(nx.simple_cycles(graph, length_bound=3), key=len, default=None) or [
            e[0] for e in nx.find_cycle(graph)
        ]
        raise Conflict(f"These hints go round in a circle: {_named([*cycle, cycle[0]], rows)}. Drop one.")
    least, most = (side.sum(axis=1) for side in bounds)
    paths = (path for _, ends in nx.all_pairs_shortest_path(graph) for path in ends.values())
    if clash := min((path for path in paths if most[path[0]] < least[path[-1]] - 1e-9), key=len, default=None):
        raise Conflict(
            f"{_named(clash, rows)} cannot hold: however the gaps are filled, the scores of row {rows[clash[0]]} "
            f"add up to less than those of row {rows[clash[-1]]}."
        )
    pulls = spreads * ((1 - _SHARED) * spreads + _SHARED * spreads.sum(axis=1, keepdims=True))
    variances = pulls.sum(axis=1) + 1e-12
    shifts = _believed(list(graph.edges), scores.sum(axis=1), variances) - scores.sum(axis=1)
    scores = np.rint(np.clip(scores + pulls * (shifts / variances)[:, None], *bounds) * scales) / scales
    np.clip(scores, *bounds, out=scores)
    for row in nx.topological_sort(graph):
        ceiling = min((scores[above].sum() for above in graph.predecessors(row)), default=np.inf)
        floor = max((least[below] for below in nx.descendants(graph, row)), default=-np.inf)
        _spend(scores[row], min(max(scores[row].sum(), floor), ceiling), bounds[0][row], bounds[1][row], scales)
    return np.asarray(scores, float)


def _named(path: Sequence[int], rows: Sequence[int]) -> str:
    return ", ".join(f"stronger({rows[strong]}, {rows[weak]})" for strong, weak in pairwise(path))


def _believed(pairs: Sequence[Pair], means: Floats, variances: Floats) -> Floats:
    """The expected totals, given that the first of each pair is the greater, by expectation propagation."""
    normal, natural = NormalDist(), np.array([1 / variances, means / variances])
    messages = np.zeros((len(pairs), 2, 2))
    for number in list(range(len(pairs))) * _SWEEPS:
        pair = list(pairs[number])
        cavity = natural[:, pair] - messages[number]
        mean, variance = cavity[1] / cavity[0], 1 / cavity[0]
        lead = max((mean[0] - mean[1]) / np.sqrt(variance.sum()), -5.0)
        lift = normal.pdf(lead) / normal.cdf(lead)
        mean = mean + np.array([1, -1]) * variance * lift / np.sqrt(variance.sum())
        variance = variance * (1 - variance / variance.sum() * lift * (lift + lead))
        natural[:, pair] = 1 / variance, mean / variance
        messages[number] = natural[:, pair] - cavity
    believed: Floats = natural[1] / natural[0]
    return believed


def _spend(scores: Floats, total: float, low: Floats, high: Floats, scales: Floats) -> None:
    """Moves a row's free scores, evenly as far as their bounds allow, until they add up to the total."""
    way = np.sign(total - scores.sum())
    free = np.flatnonzero(high > low)
    free = free[np.argsort((high - scores if way > 0 else scores - low)[free], kind="stable")]
    for done, at in enumerate(free.tolist()):
        share = max(way * (total - scores.sum()), 0) / (len(free) - done)
        scores[at] = np.clip(scores[at] + way * np.ceil(share * scales[at] - 1e-6) / scales[at], low[at], high[at])
