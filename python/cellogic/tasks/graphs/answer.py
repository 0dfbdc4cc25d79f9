"""The result of both verbs: a row per node with its cluster, the marked workbook and the doubts."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd

from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.changes import fill_changes
from cellogic.core.report import doubt_lines, report_rows
from cellogic.core.result import Change, Doubt, Status
from cellogic.core.workbook import Workbook
from cellogic.tasks.cluster.answer import Clustered, result_column
from cellogic.tasks.cluster.features import Floats
from cellogic.tasks.graphs.graph import Graph
from cellogic.tasks.graphs.picture import draw

if TYPE_CHECKING:
    from cellogic.tasks.graphs.model import GraphModel

Learned = TypeVar("Learned", bound="GraphModel")
_BORDERLINE = 0.8  # a node whose cluster is less likely than this is a doubt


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
    names, column = np.array(list(colors), object), result_column(book, nodes)
    values = pd.Series(names[labels], dtype="str")

    def tinted(marked: Workbook, table: Table, clusters: Lines) -> Workbook:
        shown = np.array([*colors.values(), ""])[clusters]
        tints = {color: np.flatnonzero(shown == color) for color in colors.values()}
        return editing.tinted_groups(marked, table, tints, [c.name for c in table.columns], verb)

    def workbook() -> Workbook:
        marked = editing.sketch_used(editing.untinted(book, verb), verb, [own.table for own in graph.mentions])
        if graph.ends:  # a tie between two clusters stays white
            table, first, second = graph.ends
            one, other = np.append(labels, -1)[first], np.append(labels, -1)[second]
            marked = tinted(marked, table, np.where(one == other, one, -1))
        marked = editing.with_values(tinted(marked, nodes, labels), nodes, column, values, verb)
        sections = {"Rule": model.explain().splitlines(), "Prolog": model.prolog.splitlines(), "Notes": result.notes}
        rows = list(report_rows(sections | {"Worth a look": doubt_lines(result.doubts)}))
        mixing = [
            [name, *(f"{value:.3g}" for value in row)] for name, row in zip(names, model.members.mixing, strict=True)
        ]
        return editing.with_report(marked, verb, [*rows, ["Mixing", *names], *mixing])

    def changes() -> Iterator[Change]:
        after = next(t for t in result.workbook.tables_on(nodes.sheet) if t.name == nodes.name).column(column)
        before = nodes.frame.get(column, pd.Series(None, values.index, object))
        for position, (old, new) in enumerate(zip(before, values, strict=True)):
            if pd.isna(old) or old != new:
                yield Change(nodes.address(position, after), None if pd.isna(old) else old, new)
        yield from fill_changes(book, result.workbook)

    def doubts() -> Iterator[Doubt]:
        yield from (Doubt(nodes.address(node, nodes.columns[0]), reason) for node, reason in warnings)
        own = chances[np.arange(len(labels)), labels]
        rivals = np.where(labels[:, None] == np.arange(len(names)), -1, chances).argmax(axis=1)
        is_alone = (graph.degrees == 0) & (own < 1)
        unsure = np.flatnonzero((own < _BORDERLINE) | is_alone)
        unsure = unsure[np.argsort(own[unsure], kind="stable")]
        for node, name in zip(unsure.tolist(), graph.names[unsure].tolist(), strict=True):
            why = "but it has no ties" if is_alone[node] else f"but it may be in {names[rivals[node]]}"
            reason = f"Node {name} is in {names[labels[node]]} ({own[node]:.0%}), {why}. Color it to decide."
            yield Doubt(nodes.address(node, nodes.columns[0]), reason)

    sizes = ", ".join(f"{name} has {(labels == number).sum():,}" for number, name in enumerate(names))
    result = Clustered(
        model,
        graph.frame.copy().assign(**{column: values}),  # pandas warns of a wide frame that is not in one block
        workbook=workbook,
        table=nodes,
        changes=changes,
        doubts=doubts,
        notes=[*graph.notes, *notes, f"Nodes in each cluster: {sizes}."],
        status=status,
    )
    result.plot = lambda path: draw(path, graph, labels, colors, model.members.mixing, places)
    return result
