"""The result of both verbs: a row per node with its cluster, the marked workbook and the doubts."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.core import editing
from cellogic.core.report import doubt_lines, report_rows
from cellogic.core.result import Doubt, Status
from cellogic.core.workbook import Workbook
from cellogic.tasks.cluster.answer import Clustered
from cellogic.tasks.cluster.labelling import BORDERLINE, Labelling
from cellogic.tasks.graphs.graph import Graph
from cellogic.tasks.graphs.picture import draw

if TYPE_CHECKING:
    from cellogic.tasks.graphs.model import GraphModel

Learned = TypeVar("Learned", bound="GraphModel")


def answer(
    model: Learned,
    graph: Graph,
    labels: Lines,
    chances: Floats,
    *,
    notes: Sequence[str],
    status: Status,
    warnings: Sequence[tuple[int, str]] = (),
    places: Floats | None = None,
) -> Clustered[Learned]:
    """`warnings` are the first doubts, each on a node. `places` say where to draw the nodes."""
    book, nodes, verb, colors = graph.book, graph.nodes, model.verb, model.members.colors
    names, labelling = list(colors), Labelling(book, nodes, colors, labels, verb)

    def workbook() -> Workbook:
        marked = editing.sketch_used(editing.untinted(book, verb), verb, [own.table for own in graph.mentions])
        if graph.ends:  # a tie between two clusters stays white
            table, first, second = graph.ends
            one, other = np.append(labels, -1)[first], np.append(labels, -1)[second]
            marked = labelling.tinted(marked, table, np.where(one == other, one, -1))
        sections = {"Rule": model.explain().splitlines(), "Prolog": model.prolog.splitlines(), "Notes": result.notes}
        rows = list(report_rows(sections | {"Worth a look": doubt_lines(result.doubts)}))
        mixing = [
            [name, *(f"{value:.3g}" for value in row)] for name, row in zip(names, model.members.mixing, strict=True)
        ]
        return editing.with_report(labelling.written(marked), verb, [*rows, ["Mixing", *names], *mixing])

    def doubts() -> Iterator[Doubt]:
        yield from (Doubt(nodes.address(node, nodes.columns[0]), reason) for node, reason in warnings)
        own = chances[np.arange(len(labels)), labels]
        rivals = np.where(labels[:, None] == np.arange(len(names)), -1, chances).argmax(axis=1)
        is_alone = (graph.degrees == 0) & (own < 1)
        unsure = np.flatnonzero((own < BORDERLINE) | is_alone)
        unsure = unsure[np.argsort(own[unsure], kind="stable")]
        for node, name in zip(unsure.tolist(), graph.names[unsure].tolist(), strict=True):
            why = "but it has no ties" if is_alone[node] else f"but it may be in {names[rivals[node]]}"
            reason = f"Node {name} is in {names[labels[node]]} ({own[node]:.0%}), {why}. Color it to decide."
            yield Doubt(nodes.address(node, nodes.columns[0]), reason)

    result = Clustered(
        model,
        labelling.added_to(graph.frame),
        workbook=workbook,
        table=nodes,
        changes=lambda: labelling.changes(result.workbook),
        doubts=doubts,
        notes=[*graph.notes, *notes, f"Nodes in each cluster: {labelling.sizes}."],
        status=status,
    )
    result.labels, result.moved = labels, []
    result.plot = lambda path: draw(path, graph, labels, colors, model.members.mixing, places)
    return result
