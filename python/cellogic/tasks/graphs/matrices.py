"""Tables of numbers as graphs: an adjacency matrix, the correlations of series, and the nearest neighbors of rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core.workbook import Workbook
from cellogic.tasks.cluster.neighbors import nearest
from cellogic.tasks.cluster.space import encoding_of
from cellogic.tasks.graphs.graph import Form, Graph, Mentions, Weights, positions_among, strengths, texts, undirected
from cellogic.tasks.graphs.nodes import listed, own_columns, whole_rows

MOST_SERIES = 4000
_LEAST_MOMENTS = 8  # with fewer columns than this, a row is a record and no series
_TIME = re.compile(r"t|time|timestamp|step|tick|date|day|week|month|year|hour|minute|second|period", re.IGNORECASE)
_TICKS = {"x": 1.0, "yes": 1.0, "true": 1.0, "": 0.0, "-": 0.0, "no": 0.0, "false": 0.0}
_NEIGHBORS = 10
_MOST_COMPARED = 4e7  # pairs of points, past which a tree finds the neighbors
_TREE_DIRECTIONS = 12


def _square(table: Table) -> tuple["pd.Index[str]", list[Column], bool] | None:
    """The names of a square table's rows, the column of each, and whether the header names the same nodes."""
    columns = own_columns(table)
    if len(columns) == len(table):
        headers = pd.Index([column.name for column in columns], dtype="str")
        return headers if table.header_lines else texts(pd.Series(range(1, len(table) + 1))), columns, False
    if len(columns) != len(table) + 1 or not (names := texts(columns[0].values)).is_unique:
        return None
    order = positions_among(names, pd.Index([column.name.strip() for column in columns[1:]], dtype="str"))
    is_named = bool((order >= 0).all())
    return names, [columns[1 + place] for place in order] if is_named else columns[1:], is_named


def _ties(columns: Sequence[Column]) -> Floats:
    """A blank is 0 and a tick is 1. Other text is NaN."""
    matrix = np.column_stack([column.numbers for column in columns])
    for place, column in enumerate(columns):
        if (gaps := np.isnan(matrix[:, place])).any():
            matrix[gaps, place] = texts(column.values[gaps]).str.lower().map(_TICKS).to_numpy(float)
    return matrix


def is_adjacency(table: Table) -> bool:
    if len(table) < 2 or (square := _square(table)) is None:
        return False
    if square[2]:
        return True
    matrix = _ties(square[1])
    np.fill_diagonal(matrix, 0)
    is_half = not np.tril(matrix).any() or not np.triu(matrix).any()
    return bool(is_half or np.allclose(matrix, matrix.T) or np.isin(matrix, (0, 1)).all())


def adjacency_graph(book: Workbook, table: Table) -> Graph:
    if (square := _square(table)) is None:
        raise BadInput(f"Table {table.name!r} is no adjacency matrix, which has a row and a column for each node.")
    names, columns, _ = square
    matrix, note = _ties(columns), f"{table.name} was read as an adjacency matrix."
    if np.allclose(matrix.diagonal(), 1) and -1 <= matrix.min() < 0 and matrix.max() <= 1 + 1e-9:
        matrix, note = np.abs(matrix), f"{table.name} was read as correlations, and their signs were left out."
    np.fill_diagonal(matrix, 0)
    for column, values in zip(columns, matrix.T, strict=True):
        strengths(table, column, values)
    weights, notes = undirected(matrix)
    headers = {column.name: node for node, column in enumerate(columns)}
    own = whole_rows(table, np.arange(len(table)))._replace(headers=headers)
    values = pd.Series(names) if len(columns) == len(own_columns(table)) else own_columns(table)[0].values
    return _described(book, "adjacency", weights, values, own, [note, *notes], in_place=True)


def _described(
    book: Workbook,
    form: Form,
    weights: Weights,
    values: "pd.Series[str]",
    own: Mentions,
    notes: list[str],
    in_place: bool,
) -> Graph:
    """The graph in the order of its table of nodes. With none, `in_place` lets its own table take the answer."""
    known = listed(book, own.table, values, only=True)
    if in_place and not known.mentions:
        return Graph(book, form, weights, known.names, own.table, pd.DataFrame({"node": values}), (own,), tuple(notes))
    order, nodes = np.argsort(known.places), known.table
    cells = {name: known.places[found] for name, found in own.cells.items()}
    moved = Mentions(own.table, cells, {name: int(known.places[node]) for name, node in own.headers.items()})
    mentions, said = (moved, *known.mentions), (*notes, *known.notes)
    return Graph(known.book, form, weights[order][:, order], known.names, nodes, nodes.frame, mentions, said)


def _numeric(table: Table, besides: Sequence[str]) -> list[Column]:
    columns = [column for column in own_columns(table) if column.name not in besides]
    return [column for column in columns if 2 * np.isfinite(column.numbers).sum() > column.values.notna().sum()]


def _is_time(column: Column) -> bool:
    return column.kind in ("date", "datetime", "time", "duration") or bool(_TIME.fullmatch(column.name.strip()))


def series_form(table: Table, positions: Sequence[str]) -> Form:
    """Whether the series of a table are its columns or its rows, or it holds records."""
    places = _own(table, positions)
    columns, numeric = own_columns(table), _numeric(table, places)
    if not places and len(numeric) >= 3 and (_is_time(columns[0]) or len(columns) == len(numeric) < len(table)):
        return "columns"
    return "rows" if len(numeric) >= _LEAST_MOMENTS else "neighbors"


def _own(table: Table, names: Sequence[str]) -> list[str]:
    return [column.name for column in table.columns if column.name.lower() in {name.lower() for name in names}]


def column_series(book: Workbook, table: Table) -> Graph:
    columns = [column for column in _numeric(table, ()) if not (column is table.columns[0] and _is_time(column))]
    weights, units = _correlations(table, columns, by_row=False)
    cells = {column.name: np.full(len(table), node) for node, column in enumerate(columns)}
    own = Mentions(table, cells, {column.name: node for node, column in enumerate(columns)})
    note = f"{table.name}: each of {len(columns):,} columns is a series, and a tie is the size of a correlation."
    names = pd.Series(list(cells), dtype="str")
    return replace(_described(book, "columns", weights, names, own, [note], in_place=False), series=units)


def row_series(book: Workbook, table: Table, positions: Sequence[str]) -> Graph:
    places = _own(table, positions)
    columns, key = _numeric(table, places), table.columns[0]
    is_id = key.kind == "integer" and re.search(r"(\b|_)(id|node)$", key.name, re.IGNORECASE)
    if (is_id or key.kind == "text") and (names := texts(key.values)).is_unique:
        columns = [column for column in columns if column is not key]
    else:
        names = texts(pd.Series(table.lines))
    (weights, units), own = _correlations(table, columns, by_row=True), whole_rows(table, np.arange(len(table)))
    span = f"{columns[0].name!r} to {columns[-1].name!r}"
    note = f"{table.name}: each row is a series from {span}, and a tie is the size of a correlation."
    return Graph(book, "rows", weights, names, table, table.frame, (own,), (note,), series=units)


def _correlations(table: Table, columns: Sequence[Column], by_row: bool) -> tuple[Weights, Floats]:
    count, moments = (len(table), len(columns)) if by_row else (len(columns), len(table))
    if not 2 <= count <= MOST_SERIES or moments < 3:
        raise BadInput(
            f"Table {table.name!r} has {count:,} series of {moments:,} numbers. "
            f"Correlations take 2 to {MOST_SERIES:,} series of 3 or more."
        )
    for column in columns:
        column.require_unambiguous()
    values = np.column_stack([column.numbers for column in columns])
    series = np.ma.masked_invalid(values if by_row else values.T)
    centered = (series - series.mean(axis=1, keepdims=True)).filled(0)  # a gap counts as the series' mean
    lengths = np.linalg.norm(centered, axis=1, keepdims=True)
    is_flat = lengths <= 1e-12 * np.abs(series.filled(0)).sum(axis=1, keepdims=True)
    units = centered / np.where(is_flat, np.inf, lengths)
    matrix = np.abs(units @ units.T)
    np.fill_diagonal(matrix, 0)
    return sparse.csr_array(matrix), units


def signal_count(series: Floats) -> int:
    """The eigenvalues of the correlations that noise of the remaining variance would not reach (Marchenko-Pastur)."""
    count, moments = series.shape
    values = np.linalg.eigvalsh(series @ series.T if count < moments else series.T @ series)[::-1]
    rest = np.cumsum(values[::-1])[::-1] / (count - np.arange(len(values)))
    return int(np.argmin(values > 1.05 * rest * (1 + np.sqrt(count / moments)) ** 2 + 1e-9))


def neighbor_graph(book: Workbook, table: Table) -> Graph:
    encoding = encoding_of(replace(table, columns=tuple(own_columns(table))))
    points, count = encoding.points({column.name: column for column in table.columns}), len(table)
    found, closeness = neighbors(points, points, 1 + min(_NEIGHBORS, max(2, count // 5)))
    rows = np.repeat(np.arange(count), found.shape[1])
    ties = sparse.coo_array((closeness.ravel(), (rows, found.ravel())), shape=(count, count))
    note = f"{table.name}: each row is tied to its nearest rows, by {', '.join(encoding.columns)}."
    names, own = texts(pd.Series(table.lines)), whole_rows(table, np.arange(count))
    weights = undirected(ties + ties.T)[0]
    return Graph(book, "neighbors", weights, names, table, table.frame, (own,), (note,), space=(encoding, points))


def neighbors(points: Floats, others: Floats, count: int) -> tuple[Lines, Floats]:
    """As `nearest`, but among many points they are near ones, in the directions in which the points differ most."""
    if len(points) * len(others) <= _MOST_COMPARED or len(others) < count:
        found, closeness = nearest(points, others, count)
        return found, np.sqrt(closeness)  # fading too fast would cut off outlying rows
    centered = others - others.mean(axis=0)
    directions = np.linalg.eigh(centered.T @ centered)[1][:, -_TREE_DIRECTIONS:]
    distances, found = KDTree(others @ directions).query(points @ directions, count, eps=directions.shape[1] / 4)
    return found, np.exp(-2 * (distances / (distances[:, -1:] + 1e-12)) ** 2)
