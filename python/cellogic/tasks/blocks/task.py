"""The verb."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from cellogic.cells.arguments import several
from cellogic.cells.errors import BadInput, NoProgram
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.engines import Deadline, warm_up
from cellogic.tasks.blocks.fit import Fit, chances_of
from cellogic.tasks.blocks.model import Blocks
from cellogic.tasks.blocks.search import Search
from cellogic.tasks.blocks.shapes import CORE, FEWEST_BLOCKS, MOST_BLOCKS, shape_named, spoken
from cellogic.tasks.blocks.space import pieces, places_of
from cellogic.tasks.cluster.answer import Clustered
from cellogic.tasks.cluster.sketch import completed
from cellogic.tasks.graphs.answer import answer
from cellogic.tasks.graphs.graph import Form
from cellogic.tasks.graphs.model import Members
from cellogic.tasks.graphs.reading import GraphData, read_graph
from cellogic.tasks.graphs.sketch import cluster_counts, in_order, known_labels, node_groups

_CLEAR = 3.0  # standard errors by which a link must stand out


def blocks(
    data: GraphData,
    k: int | None = None,
    shape: str | None = None,
    *,
    groups: Iterable[Iterable[object]] | None = None,
    positions: Sequence[str] = (),
    contiguity: float = 0.5,
    form: Form | None = None,
    edges: Sequence[str] | None = None,
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Clustered[Blocks]:
    """Split a graph into blocks of nodes with like ties, and find the mixing matrix: how the blocks are tied.

    `data`, `k`, `groups`, `form` and `edges` are as for `communities`, and a table of time series gives the graph of
    their correlations. `shape` is that of the graph between the blocks: "ring", "hierarchy", "stick", "star" or
    "core-periphery". `positions` names columns that say where each node lies. Each block is then in one piece, and
    `contiguity` weighs a short border against a good fit.

    >>> import pandas as pd
    >>> ties = pd.DataFrame({"from": list("aaabbb"), "to": list("xyzxyz")})
    >>> blocks(ties, 2).model.mixing.to_numpy().tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    deadline, positions = Deadline(timeout), several(positions or ())
    if isinstance(contiguity, bool) or not isinstance(contiguity, int | float) or not 0 <= contiguity < np.inf:
        raise BadInput(f"contiguity must be a number, 0 or more, not {contiguity!r}.")
    if shape is not None:
        shape = shape_named(shape, k)
        warm_up()
    graph = read_graph(data, table, form, edges, series=True, positions=positions)
    given = node_groups(graph, Blocks.verb, groups)
    known, counts = known_labels(given, len(graph)), cluster_counts(k, graph, given, FEWEST_BLOCKS.get(shape or "", 2))
    if shape and not (counts := range(counts[0], min(counts[-1], MOST_BLOCKS) + 1)):
        raise BadInput(f"A shape has at most {MOST_BLOCKS} blocks. Lower k, or leave out the shape.")
    counts = counts[:1] if shape == CORE else counts  # one core and one periphery, unless the user asks for more
    places = places_of(graph, positions) if positions else None
    with threadpool_limits(1):  # on matrices this thin, threads only wait for each other
        fit = Search(graph, known, shape, places, contiguity, deadline).best(counts)
    is_cut_short = deadline.passed

    order = in_order(fit.labels, fit.k, len(given))
    fit = Fit(fit.problem, np.argsort(order)[fit.labels], fit.image[order][:, order], fit.links[order][:, order])
    colors = {group.name: group.color for group in completed(given, fit.k)}
    names = list(colors)
    if shape and fit.missing.any() and not is_cut_short:
        one, other = np.argwhere(fit.missing)[0]
        raise NoProgram(
            f"The graph has no {spoken(shape)} of {fit.k} blocks{' with these colors' * bool(given)}. In the nearest, "
            f"the blocks of nodes {graph.names[fit.labels == one][0]} and {graph.names[fit.labels == other][0]} must "
            "be linked, but are tied no more than unlinked blocks are. Try another shape or k, or no shape."
        )

    notes = [f"Nodes given as {group.name}: {len(group.positions):,}." for group in given]
    notes.append(f"The blocks explain {fit.share:.0%} of the variance of the ties.")
    links = [(names[one], names[other]) for one, other in np.argwhere(np.triu(fit.links))]
    noise = fit.noise * float(graph.weights.max()) ** 2
    model = Blocks(Members.of(graph, edges, colors, fit.labels), shape, links, noise, positions)
    return answer(
        model,
        graph,
        fit.labels,
        chances_of((fit.exact_costs if fit.is_small else fit.costs) / 2, fit.noise, known),
        notes=notes,
        status="cut short" if is_cut_short else "finished",
        warnings=[*_misfits(fit, names, shape), *_broken(fit, names)],
        places=places,
    )


def _misfits(fit: Fit, names: Sequence[str], shape: str | None) -> Iterator[tuple[int, str]]:
    """Where the graph speaks against the shape: links that hardly stand out, and unlinked blocks that do."""
    if shape is None:
        return
    own = fit.sums / fit.pairs.clip(1)
    scores = (own - fit.background) * np.sqrt(fit.pairs / fit.noise)
    weakest = own[fit.links & (fit.pairs > 0)].min()
    for one, other in np.argwhere(np.triu(fit.pairs > 0)).tolist():
        node, pair = int(np.argmax(fit.labels == one)), f"Blocks {names[one]} and {names[other]}"
        if fit.links[one, other] and scores[one, other] < _CLEAR:
            yield node, f"{pair} are linked in the {spoken(shape)}, but are hardly more tied than unlinked blocks."
        elif (
            not fit.image[one, other] and scores[one, other] > _CLEAR and 2 * own[one, other] > weakest + fit.background
        ):
            yield node, f"{pair} are not linked in the {spoken(shape)}, but are clearly tied."


def _broken(fit: Fit, names: Sequence[str]) -> Iterator[tuple[int, str]]:
    if fit.problem.borders is not None:
        firsts = np.unique(pieces(fit.problem.borders, fit.labels), return_index=True)[1]
        for node in firsts[np.bincount(fit.labels[firsts])[fit.labels[firsts]] > 1].tolist():
            yield node, f"Block {names[fit.labels[node]]} is in pieces, since its colored nodes lie apart. Here is one."
