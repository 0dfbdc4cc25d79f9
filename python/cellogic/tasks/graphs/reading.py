"""Finds the graph in what a user gives."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Union, get_args

import numpy as np
import pandas as pd
from scipy import sparse

from cellogic.cells.arguments import several
from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.tasks.graphs import matrices
from cellogic.tasks.graphs.edges import edge_columns, edge_graph
from cellogic.tasks.graphs.graph import Form, Graph, strengths, texts, undirected
from cellogic.tasks.graphs.nodes import own_columns, whole_rows

if TYPE_CHECKING:
    import networkx as nx

GraphData: TypeAlias = Union[Data, "nx.Graph[Any]"]


def read_graph(
    data: GraphData,
    table: str | None = None,
    form: Form | None = None,
    edges: Sequence[str] | None = None,
    series: bool = False,
    positions: Sequence[str] = (),
) -> Graph:
    """A table that holds no ties gives the correlations of its `series` if that is set, or else its neighbor graph."""
    if form not in (None, *get_args(Form)):
        raise BadInput(f"form must be one of {', '.join(get_args(Form))}, not {form!r}.")
    if edges is not None and (len(edges := several(edges)) not in (2, 3) or form not in (None, "edges")):
        raise BadInput("edges names the columns of an edge table: the two ends and, if it has one, the weight.")
    if not isinstance(data, pd.DataFrame) and hasattr(data, "adjacency"):
        return _from_networkx(data)
    book = as_workbook(data)
    found = _table(book, table)
    if not len(found) or not own_columns(found):
        raise BadInput(f"Table {found.name!r} has no rows.")
    if edges is not None:
        return edge_graph(book, found, [found.column(name) for name in edges])
    if form == "adjacency" or (form is None and matrices.is_adjacency(found)):
        return matrices.adjacency_graph(book, found)
    if form in (None, "edges") and (columns := edge_columns(found)):
        return edge_graph(book, found, columns)
    if form == "edges":
        if len(found.columns) < 2:
            raise BadInput(f"Table {found.name!r} has one column, and a tie has two ends.")
        return edge_graph(book, found, found.columns[:2])
    match form or (matrices.series_form(found, positions) if series else "neighbors"):
        case "columns":
            return matrices.column_series(book, found)
        case "rows":
            return matrices.row_series(book, found, positions)
    return matrices.neighbor_graph(book, found)


def _table(book: Workbook, name: str | None) -> Table:
    """The named table, or else the only one that holds ties and is no list of another's nodes."""
    tables = list(book.tables.values())
    if name is not None or len(tables) < 2:
        return book.table(name)
    tables = [table for table in tables if len(table) and not _lists_columns(table, tables)]
    tied = [table for table in tables if matrices.is_adjacency(table) or edge_columns(table)]
    if len(tied) > 1:  # a list of nodes with one attribute looks like ties between two kinds of node
        tied = [table for table in tied if matrices.is_adjacency(table) or not table.columns[0].values.is_unique]
    return only[0] if len(only := tied or tables) == 1 else book.table(None)


def _lists_columns(table: Table, tables: Sequence[Table]) -> bool:
    names = set(texts(table.columns[0].values.head(matrices.MOST_SERIES)))
    headers = ({column.name for column in other.columns} for other in tables if other is not table)
    return any(2 * len(names & own) > max(len(own), 2) for own in headers)


def _from_networkx(given: Any) -> Graph:
    """A workbook with a table of the nodes and their attributes, and one of the ties."""
    places = {node: place for place, node in enumerate(given)}
    values = pd.Series([node if isinstance(node, str | int | np.integer) else str(node) for node in places])
    if not len(values) or not (names := texts(values)).is_unique:
        raise BadInput("The graph needs nodes, and no two that are written alike, such as 1 and '1'.")
    attributes = pd.DataFrame([{str(k): _plain(v) for k, v in own.items()} for _, own in given.nodes(data=True)])
    frame = pd.concat([values.rename("node"), attributes.drop(columns="node", errors="ignore")], axis=1)
    ties = pd.DataFrame(iter(given.edges(data="weight", default=1)), columns=["source", "target", "weight"])
    first, second = (np.fromiter(map(places.__getitem__, ties[end]), int, len(ties)) for end in ("source", "target"))
    ties = ties.assign(source=values.array[first], target=values.array[second])
    book = Workbook({"nodes": frame, "edges": ties})
    nodes, edges = book.tables["nodes"], book.tables["edges"]
    strength = strengths(edges, edges.column("weight"), edges.column("weight").numbers)
    weights, notes = undirected(sparse.coo_array((strength, (first, second)), shape=(len(names), len(names))))
    mentions = (whole_rows(nodes, np.arange(len(names))),)
    return Graph(book, "edges", weights, names, nodes, nodes.frame, mentions, tuple(notes), (edges, first, second))


def _plain(value: object) -> object:
    return value if pd.api.types.is_scalar(value) else str(value)
